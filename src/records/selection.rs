//! Choosing and grouping records by their properties.

use super::{Found, Strength, quote, sgf};
use crate::board::Colour;
use crate::{Error, Game, Result};
use std::cmp::Ordering;
use std::str::FromStr;

const SIGNS: [char; 5] = ['=', '!', '<', '>', '~'];

/// Which colour records call black and which white. Black is the first, unless the game has it otherwise.
pub(crate) fn side_names(game: &Game) -> [&'static str; 2] {
    let [first, second] = Colour::BOTH.map(|colour| game.colour_name(colour).to_lowercase());
    if first == "white" || second == "black" { ["white", "black"] } else { ["black", "white"] }
}

/// A property of a game as it is filtered and grouped. `rank`, `rating` and `player` are those of `side`.
pub(crate) fn property(found: &Found, name: &str, side: Colour) -> Option<String> {
    let of_record = |name: &str| found.record.property(name).map(str::to_string);
    let of_side = |names: [&str; 2]| names[side.index()].to_string();
    let of_colour =
        |ending: &str| found.colours[side.index()].iter().find_map(|it| of_record(&format!("{it}{ending}")));
    let file_name = |path: &std::path::Path| Some(path.file_name()?.to_string_lossy().into_owned());
    match sgf::long_name(name).to_lowercase().as_str() {
        "index" => Some(found.index.to_string()),
        "file" => file_name(&found.file),
        "folder" => file_name(found.file.parent()?),
        "game" => found.record.game.clone(),
        "year" => {
            let date = of_record("date").or_else(|| of_record("UTCDate"))?;
            date.split(|letter: char| !letter.is_ascii_digit()).find(|digits| digits.len() == 4).map(str::to_string)
        }
        "handicap" => of_record("handicap").or(Some("0".into())),
        "player" => of_colour("")
            .or_else(|| of_record(&of_side(["first", "second"])))
            .or_else(|| of_record(&of_side(["Player1", "Player2"]))),
        name @ ("rating" | "elo") => (["Elo", "Rating"].into_iter().find_map(of_colour))
            .or_else(|| of_record(&of_side(["Rating1", "Rating2"])))
            .or_else(|| of_record(name)),
        "place" => of_record("place").or_else(|| of_record("site")),
        "rank" => of_colour("_rank").or_else(|| of_record("rank")).map(tidy_rank),
        name @ ("black_rank" | "white_rank") => of_record(name).map(tidy_rank),
        "komi" => of_record("komi").map(|komi| komi.replace(',', ".")),
        name => of_record(name),
    }
}

fn tidy_rank(text: String) -> String {
    Strength::parse(&text).map_or(text, |rank| rank.to_string())
}

/// What a value is compared as.
#[derive(PartialEq, PartialOrd)]
enum Value {
    Rank(Strength),
    Number(f64),
    Text(String),
}

impl Value {
    fn of(text: &str) -> Value {
        let number = || text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number);
        Strength::parse(text).map(Value::Rank).or_else(number).unwrap_or_else(|| Value::Text(text.to_lowercase()))
    }
}

/// Orders ranks from the weakest, then numbers, then other text without regard to case.
pub(crate) fn compare_values(left: &str, right: &str) -> Ordering {
    Value::of(left).partial_cmp(&Value::of(right)).unwrap_or(Ordering::Equal)
}

/// A test of a record's property, such as `rank>=5d`, `event~meijin` or `handicap=0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    name: String,
    operator: &'static str,
    value: String,
}

impl Condition {
    /// Whether the moves of one side of a game pass. A record without the property passes only `!=`.
    pub(crate) fn holds(&self, found: &Found, side: Colour) -> bool {
        let actual = property(found, &self.name, side).unwrap_or_default();
        // A date such as 2020.??.?? passes if its first and last days do.
        let is_partial = actual.ends_with(".??") && self.operator != "~" && !self.value.contains('?');
        let day = |end: &str| actual.replace("??.??", end).replace("??", &end[3..]);
        if is_partial { ["01.01", "12.31"].iter().all(|end| self.admits(&day(end))) } else { self.admits(&actual) }
    }

    fn admits(&self, actual: &str) -> bool {
        let order = self.order(actual);
        match self.operator {
            "~" => actual.to_lowercase().contains(&self.value.to_lowercase()),
            "=" | "==" => order == Some(Ordering::Equal),
            "!=" => order != Some(Ordering::Equal),
            _ if actual.is_empty() => false,
            "<" => order.is_some_and(Ordering::is_lt),
            "<=" => order.is_some_and(Ordering::is_le),
            ">" => order.is_some_and(Ordering::is_gt),
            _ => order.is_some_and(Ordering::is_ge),
        }
    }

    /// How a record's value stands to the condition's, if they are of one kind.
    fn order(&self, actual: &str) -> Option<Ordering> {
        let parts = |text: &str| text.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>();
        // Round 1.10 comes after round 1.9.
        if sgf::long_name(&self.name).eq_ignore_ascii_case("round")
            && let Some((left, right)) = parts(actual).zip(parts(&self.value))
        {
            return Some(left.cmp(&right));
        }
        match (Value::of(actual), Value::of(&self.value)) {
            (left, right) if std::mem::discriminant(&left) == std::mem::discriminant(&right) => {
                left.partial_cmp(&right)
            }
            // A date against a year.
            (Value::Text(date), Value::Number(_)) if date.starts_with(char::is_numeric) => Some(date.cmp(&self.value)),
            _ => None,
        }
    }
}

/// Whether a condition has met a record that it says something about. If not, it is probably mistyped.
pub(super) struct Relevance<'a> {
    condition: &'a Condition,
    /// The first value that a record had.
    example: Option<String>,
    has_applied: bool,
}

impl<'a> Relevance<'a> {
    pub fn new(condition: &'a Condition) -> Relevance<'a> {
        Relevance { condition, example: None, has_applied: false }
    }

    pub fn meet(&mut self, found: &Found) {
        let test = self.condition;
        for actual in Colour::BOTH.into_iter().filter_map(|side| property(found, &test.name, side)) {
            self.has_applied |= test.operator == "~" || test.value.is_empty() || test.order(&actual).is_some();
            self.example.get_or_insert(actual);
        }
    }

    pub fn doubt(&self) -> Option<String> {
        let Condition { name, value, .. } = self.condition;
        (!self.has_applied).then(|| match &self.example {
            None => format!("no record has the property `{name}`"),
            Some(example) => {
                format!("{} cannot be compared with any record's `{name}`, such as {}", quote(value), quote(example))
            }
        })
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Condition> {
        let parts = text.find(SIGNS).map(|at| text.split_at(at)).and_then(|(name, rest)| {
            let operator =
                ["!=", "<=", ">=", "==", "=", "<", ">", "~"].into_iter().find(|sign| rest.starts_with(sign))?;
            Some(Condition { name: name.trim().into(), operator, value: rest[operator.len()..].trim().into() })
        });
        let wrong =
            || format!("{} is not a property, one of = != < <= > >= ~, and a value, as in `rank>=5d`", quote(text));
        let condition = parts.filter(|condition| !condition.name.is_empty()).ok_or_else(|| Error::new(wrong()))?;
        let Condition { operator, value, .. } = &condition;
        let (extra, _) = value.split_at(value.len() - value.trim_start_matches(SIGNS).len());
        let pointed = value.replace(',', ".");
        match *operator {
            _ if !extra.is_empty() => {
                Err(Error::new(format!("there is no operator `{operator}{extra}`; use one of = != < <= > >= ~")))
            }
            "~" => Ok(condition),
            _ if pointed != *value && pointed.parse::<f64>().is_ok() => {
                Err(Error::new(format!("write one number, with a decimal point and not a comma: {pointed}")))
            }
            "<" | "<=" | ">" | ">=" if value.is_empty() => Err(Error::new(wrong())),
            _ => Ok(condition),
        }
    }
}
