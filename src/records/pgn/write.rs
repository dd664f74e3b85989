//! A game as PGN, PDN or PTN.

use super::moves::{moves_before, number, set_up_tag};
use super::{GAME, Games, NAMES, POSITION, SETTING};
use crate::board::Colour;
use crate::engine::{Game, Movetext, Node, Outcome, Position, Step, Token, is_result};
use crate::records::Replay;
use crate::records::format::Format;
use crate::records::record::MARK;
use crate::records::selection::side_names;
use crate::records::text::one_line;
use crate::{Error, Result};

const LINE_WIDTH: usize = 79;
/// Other programs mind the case of these, which a move list loses.
const USUAL_TAGS: &str = "WhiteElo BlackElo WhiteTitle BlackTitle WhiteRatingDiff BlackRatingDiff WhiteFideId BlackFideId \
    WhiteTeam BlackTeam ECO ECOUrl EventDate EventType EventCountry UTCDate UTCTime TimeControl PlyCount GameId";

fn unfit(what: &str) -> Error {
    Error::new(format!("PGN, PDN and PTN cannot hold {what}"))
        .help("give a name that ends in .moves, to write a move list")
}

/// Fails unless players move in turn, and chance does no more than choose the start.
pub(in crate::records) fn check_fit(game: &Game) -> Result<()> {
    let always_rolls = game.description().sides.iter().any(|side| side.always_rolls());
    match game.is_simultaneous() || always_rolls {
        true => Err(unfit(&format!("{}, which has dice or simultaneous turns", game.name()))),
        false => Ok(()),
    }
}

/// A property's name as that of a tag: `white_elo` is `WhiteElo`.
fn tag_name(name: &str) -> Option<String> {
    let capital = |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
    let tag: String = name.split(['_', ' ', '-']).map::<String, _>(capital).collect();
    let mut known = NAMES.iter().map(|(tag, _)| *tag).chain(USUAL_TAGS.split(' '));
    let tag = known.find(|known| known.eq_ignore_ascii_case(&tag)).map_or(tag, str::to_owned);
    (tag.starts_with(char::is_alphabetic) && tag.chars().all(char::is_alphanumeric)).then_some(tag)
}

/// The record's own result if it has one, since a game may be resigned. The first colour's score comes first.
fn result(replay: &Replay, end: &Position) -> String {
    let reached = match end.node() {
        Node::Over(Outcome::Win(seat)) => ["1-0", "0-1"][end.colour(seat).index()],
        Node::Over(Outcome::Draw) => "1/2-1/2",
        _ => "*",
    };
    // A move list's result is by seat.
    let stated = replay.property("result").filter(|_| end.colour(crate::Seat::First) == Colour::First);
    stated.map_or(reached, |it| if ["½-½", "1/2", "0.5-0.5"].contains(&it) { "1/2-1/2" } else { it }).to_owned()
}

/// The tags of a game whose moves begin at `start`.
fn tags(replay: &Replay, [start, end]: [&Position; 2], name: &str, format: Format) -> Vec<(String, String)> {
    let (game, mut tags) = (replay.game(), Vec::<(String, String)>::new());
    let mut add = |name: &str, value: &str| {
        let name = tag_name(name).filter(|name| tags.iter().all(|(known, _)| !known.eq_ignore_ascii_case(name)));
        tags.extend(name.map(|name| (name, one_line(value))));
    };
    for (tag, unknown) in [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?")] {
        add(tag, replay.property(tag).unwrap_or(unknown));
    }
    for colour in Colour::BOTH {
        let side =
            if format == Format::Ptn { ["Player1", "Player2"][colour.index()] } else { game.colour_name(colour) };
        let keys = [["first", "second"][end.seat(colour).index()], side, side_names(game)[colour.index()]];
        add(side, keys.into_iter().find_map(|key| replay.property(key)).unwrap_or("?"));
    }
    add("Result", &result(replay, end));
    for (tag, values) in &game.notation().tags {
        replay.property(tag).or(values.first().map(String::as_str)).into_iter().for_each(|value| add(tag, value));
    }
    for parameter in game.parameters().iter().filter(|_| format == Format::Ptn) {
        if parameter.name == "size" || parameter.name == "komi" && parameter.value.number() != Some(0.0) {
            add(&parameter.name, &parameter.value.to_string());
        }
    }
    let (own, source) = (game.position_text(start), game.source());
    let is_set_up = own != game.position_text(&game.start());
    // Other programs know only the usual start of the usual game.
    let is_usual = source.lineage().count() == 1 && (source.settings().is_empty() || format == Format::Ptn);
    let foreign = game.position_in_notation(start).filter(|_| is_set_up || !is_usual);
    if let Some(text) = &foreign {
        add("SetUp", "1");
        add(set_up_tag(game), text);
    }
    let says_all = |text: &String| game.parse_position(text).is_ok_and(|read| game.position_text(&read) == own);
    if foreign.as_ref().map_or(is_set_up, |text| !says_all(text)) {
        add(POSITION, &own);
    }
    add(MARK.0, MARK.1);
    add(GAME, name);
    for (index, (name, value)) in source.settings().iter().enumerate() {
        add(&format!("{SETTING}{}", index + 1), &format!("{name}={value}"));
    }
    let is_free = |name: &str| {
        let tag = tag_name(name).unwrap_or_default().to_lowercase();
        !["first", "second", "fen", "setup", &set_up_tag(game).to_lowercase()].contains(&&*tag)
            && !tag.starts_with("gamelab")
    };
    replay.properties.iter().filter(|(name, _)| is_free(name)).for_each(|(name, value)| add(name, value));
    tags
}

/// Whether a move's text is read as one word, and as no result.
fn is_one_word(text: &str) -> bool {
    let is_safe = !is_result(text) && text != "--" && !text.starts_with('%');
    is_safe && Movetext::default().line(text) == [Token::Word(text.into())]
}

/// A game with its tags. `name` is that of its game's file.
pub(in crate::records) fn write(replay: &Replay, name: &str, format: Format) -> Result<String> {
    let (game, positions) = (replay.game(), replay.positions().collect::<Vec<_>>());
    // Dice that choose the start become part of it.
    let positions =
        &positions[positions.iter().take_while(|(_, step)| matches!(step, Some(Step::Chance(_)))).count()..];
    let (start, end) = (&positions[0].0, &positions[positions.len() - 1].0);
    let tag = |(name, value): (String, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let mut lines = vec![tags(replay, [start, end], name, format).into_iter().map(tag).collect(), String::new()];
    let mut add = |text: String, opens_line: bool| match lines.last_mut() {
        Some(line) if line.is_empty() => *line = text,
        Some(line) if !opens_line && line.len() + text.len() < LINE_WIDTH => line.extend([" ", &text]),
        _ => lines.push(text),
    };
    for (index, pair) in positions.windows(2).enumerate() {
        let (position, Some(&Step::Move(chosen))) = (&pair[0].0, pair[0].1) else {
            return Err(unfit("dice or simultaneous turns"));
        };
        let mut after = position.clone();
        game.play_unchecked(&mut after, chosen);
        if after != pair[1].0 && game.position_text(&after) != game.position_text(&pair[1].0) {
            return Err(unfit("a position that is set up in the course of a game"));
        }
        let text = Some(game.move_in_notation(position, chosen)).filter(|text| is_one_word(text));
        let text = text.or_else(|| Some(game.full_name(chosen)).filter(|text| is_one_word(text)));
        let text = text.ok_or_else(|| unfit(&format!("the move `{}`", game.move_name(position, chosen))))?;
        let moves = moves_before(start) + index;
        match (moves.is_multiple_of(2), index, format) {
            (true, ..) => add(format!("{} {text}", number(moves)), format == Format::Ptn),
            (false, 0, Format::Ptn) => add(format!("{} -- {text}", number(moves - 1)), true),
            (false, 0, _) => add(format!("{} {text}", number(moves)), true),
            (false, ..) => add(text, false),
        }
    }
    match result(replay, end) {
        result if is_result(&result) && (result != "*" || format != Format::Ptn) => add(result, false),
        // PTN has no word for a game that goes on.
        _ if format == Format::Ptn => {}
        _ => add("*".to_owned(), false),
    }
    Ok(lines.join("\n") + "\n")
}

/// A file with another first game, which keeps the tags of the old one. `None` if that has notes, which would be lost.
pub(in crate::records) fn amend(file: &[u8], new: &Replay, name: &str, format: Format) -> Option<Vec<u8>> {
    let (old, second) = Games::new(file).split_first().filter(|(old, _)| !old.has_notes)?;
    let renewed = ["result", "player1", "player2", "plycount", "termination"];
    let is_kept = |(name, _): &(String, String)| {
        let is_side = Colour::BOTH.iter().any(|&it| new.game().colour_name(it).eq_ignore_ascii_case(name));
        new.property(name).is_none() && !is_side && !renewed.contains(&name.to_lowercase().as_str())
    };
    let mut tagged = new.clone();
    tagged.properties.extend(old.properties.into_iter().filter(is_kept));
    let rest = second.map_or(Vec::new(), |at| [b"\n", &file[at..]].concat());
    Some([write(&tagged, name, format).ok()?.into_bytes(), rest].concat())
}
