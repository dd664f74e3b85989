//! Bringing the first game of a move list up to date, and keeping all else that the file holds.

use super::RESULTS;
use super::line::{Line, bare, comment_start};
use super::write::{append, headings, version_line};
use crate::records::text::decode;
use crate::records::{Entry, Record};

/// The headings that a sitting may change.
const RENEWED: [&str; 6] = ["game", "set", "written_by", "first", "second", "played_by"];

/// A line of the game.
struct Row<'a> {
    bytes: &'a [u8],
    /// A heading's key and value, but for a position's.
    heading: Option<(String, String)>,
    /// Its moves, or its position, as they are written.
    entries: Vec<String>,
    comment: &'a [u8],
    has_result: bool,
}

/// The file, with `new` for its first game, which was `old`. They begin with `shared` steps in common.
pub(in crate::records) fn amend(file: &[u8], old: &Record, new: &Record, shared: usize) -> Vec<u8> {
    let (rows, length) = first_game(file, old.entries.len());
    let mut steps = (0..old.entries.len()).filter(|&at| matches!(old.entries[at], Entry::Step(_)));
    let positions = |entries: &[Entry]| entries.iter().filter(|entry| matches!(entry, Entry::Position(_))).count();
    let kept = steps.nth(shared).unwrap_or(old.entries.len());
    let skipped = kept - positions(&old.entries[..kept]) + positions(&new.entries);
    let is_same = kept == old.entries.len() && skipped == new.entries.len();

    let opening = rows.iter().take_while(|row| row.entries.is_empty() && !row.has_result).count();
    let (header, body) = rows.split_at(rows.iter().rposition(|row| row.heading.is_some()).map_or(opening, |at| at + 1));
    let mut lines = Vec::from_iter((!old.is_versioned).then(|| version_line(new).into_bytes()));
    renew_header(header, new, is_same, &mut lines);
    if is_same && old.is_versioned {
        lines.extend(body.iter().map(|row| row.bytes.to_vec()));
    } else {
        let in_header: usize = header.iter().map(|row| row.entries.len()).sum();
        let open = keep_moves(body, kept.saturating_sub(in_header), &mut lines);
        let mut added = Vec::from_iter(open);
        append(new, skipped, !added.is_empty(), &mut added);
        lines.extend(added.into_iter().map(String::into_bytes));
    }
    let ending: &[u8] = if file.windows(2).any(|pair| pair == b"\r\n") { b"\r\n" } else { b"\n" };
    // Without a version line the other games need no results, so they cannot stand under one.
    [lines.join(ending).as_slice(), ending, if old.is_versioned { &file[length..] } else { b"" }].concat()
}

/// The lines of a first game of so many entries, and their length in bytes.
fn first_game(file: &[u8], mut entries: usize) -> (Vec<Row<'_>>, usize) {
    let (mut rows, mut length) = (Vec::new(), 0);
    for bytes in file.split_inclusive(|&byte| byte == b'\n') {
        let text = decode(bytes);
        let line = bytes.trim_ascii_end();
        let comment = &line[comment_start(line).unwrap_or(line.len())..];
        let mut row = Row { bytes: line, heading: None, entries: Vec::new(), comment, has_result: false };
        match Line::parse(&text) {
            Line::Heading { key, value } if key == "position" => row.entries.push(format!("position: {value}")),
            Line::Heading { .. } if rows.iter().any(Row::has_moves) => break,
            Line::Heading { key, value } => row.heading = Some((key, value.into())),
            Line::Words(words) => {
                let mut words = words.into_iter().filter(|word| bare(word).is_some());
                row.entries.extend(words.by_ref().take(entries).map(str::to_owned));
                match words.next().and_then(bare) {
                    Some(word) if RESULTS.contains(&word) => row.has_result = true,
                    Some(_) => break,
                    None => {}
                }
            }
            Line::Blank | Line::Version { .. } => {}
        }
        (entries, length) = (entries.saturating_sub(row.entries.len()), length + bytes.len());
        let ends = row.has_result;
        rows.push(row);
        if ends {
            break;
        }
    }
    (rows, length)
}

impl Row<'_> {
    fn has_moves(&self) -> bool {
        self.entries.first().is_some_and(|entry| !entry.starts_with("position: "))
    }
}

/// Adds the old headings, but with the new values of those that have changed.
fn renew_header(rows: &[Row], new: &Record, is_same: bool, lines: &mut Vec<Vec<u8>>) {
    let mut missing = headings(new);
    missing.retain(|(key, _)| RENEWED.contains(key));
    // Each parameter has a heading of its own.
    let subject = |key: &str, value: &str| {
        (
            key.to_owned(),
            if key == "set" { value.split('=').next().unwrap_or("").trim().to_owned() } else { String::new() },
        )
    };
    let mut last_heading = lines.len();
    for row in rows {
        let is_blank = row.bytes.is_empty() || row.bytes.starts_with(b"#");
        let Some((key, value)) = &row.heading else {
            lines.push(row.bytes.to_vec());
            last_heading = if is_blank { last_heading } else { lines.len() };
            continue;
        };
        let at = missing.iter().position(|(name, text)| subject(name, text) == subject(key, value));
        match at.map(|at| missing.remove(at).1) {
            Some(text) if text != *value => {
                lines.push(format!("{key}: {text}").into_bytes());
                lines.extend((!row.comment.is_empty()).then(|| row.comment.to_vec()));
            }
            None if key == "result" && !is_same => {}
            _ => lines.push(row.bytes.to_vec()),
        }
        last_heading = lines.len();
    }
    let added = missing.into_iter().map(|(key, value)| format!("{key}: {value}").into_bytes());
    lines.splice(last_heading..last_heading, added);
}

/// Adds the lines of the first `kept` entries, and every comment. Where comments speak of moves that are taken back, those
/// moves become comments too. Returns the last line, if more moves may be put on it.
fn keep_moves(rows: &[Row], mut kept: usize, lines: &mut Vec<Vec<u8>>) -> Option<String> {
    let mut open: Option<String> = None;
    let last_comment = rows.iter().rposition(|row| !row.comment.is_empty());
    let mut is_annotated = false;
    for (index, row) in rows.iter().enumerate() {
        let (ours, undone) = row.entries.split_at(kept.min(row.entries.len()));
        kept -= ours.len();
        is_annotated |= !undone.is_empty() && Some(index) <= last_comment;
        let joined =
            |parts: &[&[u8]]| parts.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(&b' ');
        let (ours, undone) = (ours.join(" "), undone.join(" "));
        let is_whole = undone.is_empty() && !row.has_result;
        let own = match (is_whole, undone.is_empty()) {
            (true, _) => Some(row.bytes.to_vec()),
            (false, true) => Some(joined(&[ours.as_bytes(), row.comment])).filter(|line| !line.is_empty()),
            (false, false) => Some(ours.clone().into_bytes()).filter(|line| !line.is_empty()),
        };
        if let Some(own) = own {
            lines.extend(open.take().map(String::into_bytes));
            match String::from_utf8(own) {
                Ok(text) if row.has_moves() && !ours.is_empty() && comment_start(text.as_bytes()).is_none() => {
                    open = Some(text)
                }
                text => lines.push(text.map_or_else(|error| error.into_bytes(), String::into_bytes)),
            }
        }
        if is_annotated && !undone.is_empty() {
            lines.extend(open.take().map(String::into_bytes));
            lines.push(joined(&[b"# taken back:", undone.as_bytes(), row.comment]));
        }
    }
    open
}
