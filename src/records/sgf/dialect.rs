//! What Go servers mean by their komi, their handicaps and their names for rules.

use crate::board::Colour;
use crate::records::{Entry, Record};

/// The Fox server's name in `AP`.
pub(super) const FOX: &str = "foxwq";

/// Gives a record the komi in points, and the handicap that it was played with.
pub(super) fn translate(record: &mut Record) {
    if record.is_saved() {
        return;
    }
    let is_fox = record.properties.iter().any(|(name, value)| name == "AP" && value == FOX);
    let counts_stones = is_fox && record.property("rules").is_some_and(|rules| rules.eq_ignore_ascii_case("chinese"));
    let written = record.property("komi").and_then(|komi| komi.replace(',', ".").parse::<f64>().ok());
    if let Some(komi) = written.map(|komi| points(komi, is_fox, counts_stones)).filter(|&komi| Some(komi) != written) {
        record.set_property("komi", komi.to_string());
    }
    // Fox writes handicap stones as black's moves or as a node each, and may leave `HA` at 0.
    let is_stone = |entry: &&Entry| match entry {
        Entry::Move(Colour::First, point) | Entry::Stones(Some(Colour::First), point) => point.len() == 2,
        _ => false,
    };
    let stones = record.entries.iter().take_while(is_stone).count();
    let sets_up_more = matches!(record.entries.get(stones), Some(Entry::Stones(..)));
    if is_fox && stones >= 2 && !sets_up_more && handicap(record) < 2 {
        record.set_property("handicap", stones.to_string());
    }
}

/// Fox writes hundredths. Chinese counting gives stones, of two points each: 375 and 3.75 are both 7.5 points.
fn points(written: f64, is_fox: bool, counts_stones: bool) -> f64 {
    let in_hundredths = written % 25.0 == 0.0 && (is_fox || (200.0..=1000.0).contains(&written));
    let komi = if in_hundredths { written / 100.0 } else { written };
    let in_stones = (2.0..4.0).contains(&komi) && (komi % 0.5 == 0.25 || in_hundredths && counts_stones);
    if in_stones { 2.0 * komi } else { komi }
}

fn handicap(record: &Record) -> usize {
    record.property("handicap").and_then(|text| text.parse().ok()).unwrap_or(0)
}

/// How many of the first moves are handicap stones: some servers write those as a run of black moves.
pub(super) fn handicap_moves(record: &Record) -> usize {
    let moves = record.entries.iter().filter(|entry| matches!(entry, Entry::Move(..)));
    let run = moves.take_while(|entry| matches!(entry, Entry::Move(Colour::First, _))).count();
    Some(handicap(record)).filter(|&stones| stones >= 2 && run >= stones).unwrap_or(0)
}

/// The parameters of Go that `RU` sets. Rules whose superko depends on the mover are read under simple ko, which
/// allows all that they do.
pub(super) fn rules(record: &Record) -> Vec<(&'static str, String)> {
    let name =
        record.property("rules").unwrap_or("").to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let is_tromp_taylor = ["tt", "tromptaylor"].contains(&name.as_str());
    // KataGo spells its rules out, as in `koPOSITIONALscoreAREAtaxNONEsui1`.
    let suicide = is_tromp_taylor
        || ["nz", "newzealand", "goe", "ing", "ings", "ingsst", "应氏", "應氏"].contains(&name.as_str())
        || name.starts_with("ko") && name.contains("sui1");
    let superko = is_tromp_taylor || name.starts_with("kopositional");
    let settings = [suicide.then_some(("suicide", "true")), superko.then_some(("ko", "superko"))];
    settings.into_iter().flatten().map(|(name, value)| (name, value.into())).collect()
}
