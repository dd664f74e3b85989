//! People's ranked guesses, from CSV as spreadsheets save it.

use crate::records::{decode, quote};
use crate::{Error, Result};
use std::collections::BTreeMap;

const PERSON: [&str; 5] = ["person", "name", "participant", "player", "id"];
const STRENGTH: [&str; 4] = ["strength", "rank", "grade", "level"];
const RECORD: [&str; 3] = ["record", "game", "file"];
const MOVE: [&str; 3] = ["move", "movenumber", "moveno"];

/// The answers to a questionnaire: who guessed what at which move of which record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Answers {
    pub(super) rows: Vec<Answer>,
    /// Each person's strength, as written; empty if it is not given.
    pub(super) strengths: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Answer {
    pub line: usize,
    pub person: String,
    pub record: String,
    pub move_number: u64,
    /// Best first. An empty one was left blank.
    pub guesses: Vec<String>,
}

/// Which column holds what.
struct Columns {
    person: usize,
    strength: Option<usize>,
    record: usize,
    move_number: usize,
    guesses: Vec<usize>,
    titled: Vec<bool>,
}

impl Columns {
    fn find(row: &[String]) -> Option<Columns> {
        let plain = |title: &String| title.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let titles: Vec<String> = row.iter().map(plain).collect();
        let column = |names: &[&str]| names.iter().find_map(|name| titles.iter().position(|title| title == name));
        let place = |title: &str| match title.strip_prefix("guess")? {
            "" | "es" => Some(0),
            number => number.parse::<usize>().ok(),
        };
        let mut guesses: Vec<(usize, usize)> =
            titles.iter().zip(0..).filter_map(|(title, at)| Some((place(title)?, at))).collect();
        guesses.sort_unstable();
        let guesses: Vec<usize> = guesses.into_iter().map(|(_, at)| at).collect();
        let (person, record, move_number) = (column(&PERSON)?, column(&RECORD)?, column(&MOVE)?);
        let titled = row.iter().map(|title| !title.is_empty()).collect();
        (!guesses.is_empty()).then_some(Columns {
            person,
            strength: column(&STRENGTH),
            record,
            move_number,
            guesses,
            titled,
        })
    }

    /// A cell with no title that could be a guess. Those to the left, such as the rows' numbers, could not.
    fn stray<'a>(&self, row: &'a [String]) -> Option<(&'a String, usize)> {
        let mut cells = row.iter().zip(0..).skip(self.guesses[0]);
        cells.find(|(cell, at)| !cell.is_empty() && self.titled.get(*at) != Some(&true))
    }
}

/// The rows that are not blank, each with its line.
fn rows(text: &str, separator: u8) -> Vec<(usize, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let row = |row: csv::StringRecord| {
        // The position is that of the blank lines before the row, if there are any.
        let (line, byte) = row.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        (line + blank, row.iter().map(|field| field.trim().trim_matches('"').trim().to_string()).collect::<Vec<_>>())
    };
    reader
        .into_records()
        .flatten()
        .map(row)
        .filter(|(_, fields)| fields.iter().any(|field| !field.is_empty()))
        .collect()
}

impl Answers {
    /// Reads CSV with the columns `person`, `strength`, `record`, `move` and `guess1`, `guess2` and so on.
    /// The encoding and the separator are told from the bytes, and rows above the titles are skipped.
    pub fn from_bytes(bytes: &[u8]) -> Result<Answers> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::new("this is a spreadsheet's own format").help("save it as CSV"));
        }
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let table = [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
            let mut rows = rows(&text, separator);
            let (titles, columns) =
                rows.iter().enumerate().find_map(|(at, (_, row))| Some((at, Columns::find(row)?)))?;
            Some((columns, rows.split_off(titles + 1)))
        });
        let needed = "name the columns person, strength, record, move, guess1, guess2, ...";
        let (mut columns, rows) = table.ok_or_else(|| Error::new("no row holds the columns' titles").help(needed))?;
        let mut answers = Answers::default();
        let mut answered = BTreeMap::new();
        for (line, row) in rows.iter().filter(|(_, row)| !row[0].starts_with("# ")) {
            // Files that were joined have several rows of titles.
            if let Some(next) = Columns::find(row) {
                columns = next;
                continue;
            }
            let answer = answers.read_row(*line, row, &columns).map_err(|error| error.at(format!("line {line}")))?;
            if let Some(earlier) =
                answered.insert((answer.person.clone(), answer.record.clone(), answer.move_number), line)
            {
                return Err(Error::new(format!(
                    "line {line}: {} answered this on line {earlier}",
                    quote(&answer.person)
                )));
            }
            answers.rows.push(answer);
        }
        if answers.rows.is_empty() {
            return Err(Error::new("there are no rows below the titles"));
        }
        Ok(answers)
    }

    fn read_row(&mut self, line: usize, row: &[String], columns: &Columns) -> Result<Answer> {
        if let Some((cell, at)) = columns.stray(row) {
            let error = Error::new(format!("{} is in column {}, which has no title", quote(cell), at + 1));
            return Err(error
                .help("title each guess's column guess1, guess2, ..., or part the guesses by spaces in one column"));
        }
        let field = |column: usize| row.get(column).map_or("", String::as_str);
        let filled = |column: usize, title: &str| match field(column) {
            "" => Err(Error::new(format!("the {title} is missing"))),
            text => Ok(text.to_string()),
        };
        let (person, record, number) = (
            filled(columns.person, "person")?,
            filled(columns.record, "record")?,
            filled(columns.move_number, "move")?,
        );
        let whole = number
            .split_once(['.', ','])
            .filter(|(_, zeros)| ["0", "00"].contains(zeros))
            .map_or(number.as_str(), |(whole, _)| whole);
        let move_number = whole.parse().ok().filter(|&number| number > 0);
        let move_number = move_number
            .ok_or_else(|| Error::new(format!("the move {} is not a move's number, from 1", quote(&number))))?;

        let strength = columns.strength.map_or("", field);
        let known = self.strengths.entry(person.clone()).or_default();
        if known.is_empty() {
            *known = strength.into();
        } else if !strength.is_empty() && !known.eq_ignore_ascii_case(strength) {
            return Err(Error::new(format!(
                "{} is {} here and {} above",
                quote(&person),
                quote(strength),
                quote(known)
            )));
        }
        let guesses = match columns.guesses[..] {
            [only] => {
                field(only).split_whitespace().map(|guess| guess.trim_end_matches([',', ';']).to_string()).collect()
            }
            _ => columns.guesses.iter().map(|&column| field(column).to_string()).collect(),
        };
        Ok(Answer { line, person, record, move_number, guesses })
    }
}
