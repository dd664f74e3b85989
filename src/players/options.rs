//! A player as users write it: `name:option=value:option=value`.

use crate::language::suggest;
use crate::{Error, Result, limits};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

/// A player's name and options. A value in parentheses may hold `:` and `,`.
pub(crate) struct Options<'a> {
    spec: &'a str,
    name: &'a str,
    values: Vec<(&'a str, &'a str)>,
}

/// Cuts at each separator that is outside parentheses.
pub(super) fn split(text: &str, separator: char) -> Result<Vec<&str>> {
    let (mut pieces, mut start, mut open) = (Vec::new(), 0, 0_usize);
    for (at, letter) in text.char_indices() {
        match letter {
            '(' => open += 1,
            ')' => open = open.saturating_sub(1),
            _ if letter == separator && open == 0 => {
                pieces.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    if open > 0 {
        return Err(Error::new(format!("a `(` is never closed in the player `{text}`")));
    }
    pieces.push(text[start..].trim());
    Ok(pieces)
}

/// An option's value without the parentheses around it.
pub(crate) fn unquoted(value: &str) -> &str {
    value.strip_prefix('(').and_then(|value| value.strip_suffix(')')).unwrap_or(value)
}

/// The files that a list of players or predictors reads, through players within players too.
///
/// Only the options `model` and `file` may name one: results are tied to these files, and outputs are kept off them.
pub(crate) fn files_read(specs: &str) -> Vec<&str> {
    let (mut files, mut open) = (Vec::new(), vec![(specs, 0)]);
    while let Some((specs, depth)) = open.pop() {
        let players = split(specs, ',').unwrap_or_default().into_iter().flat_map(Options::parse);
        for (key, value) in players.flat_map(|options| options.values) {
            match key {
                "model" | "file" => files.push(value),
                _ if depth <= limits::BRACKETS + 1 => open.push((value, depth + 1)),
                _ => {}
            }
        }
    }
    files
}

impl<'a> Options<'a> {
    pub(super) fn parse(spec: &'a str) -> Result<Options<'a>> {
        let spec = spec.trim();
        let pieces = split(spec, ':')?;
        let mut options = Options { spec, name: pieces[0], values: Vec::new() };
        for piece in &pieces[1..] {
            let (key, value) = piece.split_once('=').unwrap_or((piece, ""));
            let (key, value) = (key.trim(), value.trim());
            if options.text(key).is_some() {
                return Err(options.error(format!("`{key}` is given twice")));
            }
            options.values.push((key, unquoted(value)));
        }
        Ok(options)
    }

    /// Refuses any option that is not one of these, or that has no value.
    pub(super) fn allow(&self, known: &[&str]) -> Result<()> {
        for &(key, value) in &self.values {
            if !known.contains(&key) {
                let help = match (suggest(key, known), known.first()) {
                    (_, None) => format!("`{}` takes no options", self.name),
                    (Some(near), _) => format!("did you mean `{near}`?"),
                    (_, Some(first)) if key.parse::<f64>().is_ok() => format!("write `{}:{first}={key}`", self.name),
                    _ => format!("its options are {}; put a value that holds `:` in parentheses", known.join(", ")),
                };
                return Err(self.error(format!("there is no option `{key}`")).help(help));
            }
            if value.is_empty() {
                return Err(self.error(format!("`{key}` has no value")).help(format!("write `{key}=VALUE`")));
            }
        }
        Ok(())
    }

    /// The whole text, which is the player's name in reports.
    pub fn spec(&self) -> &'a str {
        self.spec
    }

    pub(super) fn name(&self) -> &'a str {
        self.name
    }

    /// An error that names this player.
    pub fn error(&self, message: impl AsRef<str>) -> Error {
        Error::new(format!("player `{}`: {}", self.spec, message.as_ref()))
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.values.iter().find(|(known, _)| *known == key).map(|&(_, value)| value)
    }

    /// The option `model`, which [`files_read`] knows of.
    pub fn model(&self) -> Option<&'a Path> {
        self.text("model").map(Path::new)
    }

    pub fn whole(&self, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        self.number(key, range, "a whole number")
    }

    pub fn decimal(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.number(key, range, "a number")
    }

    /// The option `seconds`.
    pub fn time(&self) -> Result<Option<Duration>> {
        Ok(self.decimal("seconds", 0.001..=limits::THINKING_SECONDS)?.map(Duration::from_secs_f64))
    }

    fn number<T>(&self, key: &str, range: RangeInclusive<T>, what: &str) -> Result<Option<T>>
    where
        T: std::str::FromStr + PartialOrd + std::fmt::Display,
    {
        let Some(text) = self.text(key) else { return Ok(None) };
        match text.replace('_', "").parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(self.error(format!("`{key}` is {what} from {} to {}, not `{text}`", range.start(), range.end()))),
        }
    }
}
