//! Moves as text.

use super::notation::Transcript;
use super::readings::{Readings, digits_meet, same_but_for_case};
use crate::board::Colour;
use crate::engine::game::Game;
use crate::engine::state::{Move, Node, Pick, Position, Seat, Step};
use crate::language::description::Rule;
use crate::language::{did_you_mean, listed, suggest};
use crate::{Error, Result};

impl Game {
    /// A word's move number, as in `12.` or `12...e5`, and the rest of it.
    pub(crate) fn split_number(word: &str) -> (Option<usize>, &str) {
        match word.split_once('.').and_then(|(digits, rest)| Some((digits.parse().ok()?, rest))) {
            Some((number, rest)) => (Some(number), rest.trim_start_matches('.')),
            None => (None, word),
        }
    }

    /// Whether a board's columns are labelled by number: some move names a column, and none names a cell.
    pub(crate) fn numbers_columns(&self) -> bool {
        let rules = &self.description().rules;
        let picks = |index: usize| self.takes_picks(Colour::First, &Move::of(index));
        rules.iter().any(|rule| rule.by_column) && (0..rules.len()).all(|index| rules[index].by_column || !picks(index))
    }

    fn pick_name(&self, rule: &Rule, pick: Pick) -> String {
        match pick {
            Pick::Cell(cell) if rule.by_column => (self.board().column_and_row(cell).0 + 1).to_string(),
            Pick::Cell(cell) => self.board().name(cell).to_owned(),
            Pick::Option(option) => self.description().options[option].clone(),
        }
    }

    /// A move's picks, or its rule's name if it has none.
    pub(crate) fn short_name(&self, chosen: Move) -> String {
        let Some(rule) = chosen.rule().map(|rule| &self.description().rules[rule]) else { return "swap".to_owned() };
        let picks: Vec<String> = self.shown_picks(chosen).into_iter().map(|pick| self.pick_name(rule, pick)).collect();
        if picks.is_empty() { rule.name.clone() } else { picks.join(&rule.join) }
    }

    /// The rule's name and the picks joined by `-`, which no other legal move of the same player shares.
    pub(crate) fn full_name(&self, chosen: Move) -> String {
        let Some(rule) = chosen.rule().map(|rule| &self.description().rules[rule]) else { return "swap".to_owned() };
        let in_full = Rule { by_column: false, ..rule.clone() };
        let picks: Vec<String> = chosen.picks().map(|pick| self.pick_name(&in_full, pick)).collect();
        format!("{}:{}", rule.name, picks.join("-"))
    }

    /// A move's name where none of its rivals is legal: the moves that share the name, and those of other rules that
    /// it could be read as. A name with too many readings to list is always given in full.
    ///
    /// With it a front end can make each name once: where a rival is legal too, [`Game::move_name`] is needed.
    pub fn name_and_rivals(&self, chosen: Move) -> (String, Vec<Move>) {
        let (name, description) = (self.short_name(chosen), self.description());
        if let [only] = description.rules.as_slice()
            && (only.join == "-" && !only.by_column && description.options.is_empty())
            && [&only.name, "swap"].iter().all(|word| self.board().cell(word).is_none())
            && !name.eq_ignore_ascii_case("swap")
        {
            return (name, Vec::new());
        }
        let mut readings = self.readings(&name);
        let is_rival =
            |other: &Move| other.rule() != chosen.rule() || same_but_for_case(&self.short_name(*other), &name);
        readings.moves.retain(|other| *other != chosen && is_rival(other));
        // A shape's cells also read as so many picks, and it is costly to find that each such move is illegal.
        if !description.placements.is_empty() {
            readings.moves.retain(|other| !self.is_misshapen(*other));
        }
        (if readings.are_all { name } else { self.full_name(chosen) }, readings.moves)
    }

    /// A move's name, such as `c3`, `a1xc3xe5` or `pass`. If two legal moves would share it, the rule's name
    /// and a colon come first.
    pub fn move_name(&self, position: &Position, chosen: Move) -> String {
        let (name, rivals) = self.name_and_rivals(chosen);
        let is_legal = |rival: &Move| Colour::BOTH.iter().any(|&colour| self.is_legal(position, colour, *rival));
        if !name.contains(':') && rivals.iter().any(is_legal) { self.full_name(chosen) } else { name }
    }

    /// A step as `--moves` takes it: `c3`, `a1,b2/c3,d4` or `?both`.
    pub fn step_name(&self, position: &Position, step: &Step) -> String {
        let list =
            |moves: &[Move]| moves.iter().map(|&chosen| self.move_name(position, chosen)).collect::<Vec<_>>().join(",");
        match step {
            Step::Move(chosen) => self.move_name(position, *chosen),
            Step::Joint([first, second]) => format!("{}/{}", list(first), list(second)),
            Step::Chance(index) => format!("?{}", self.chances(position).get(*index).map_or("", |chance| &chance.name)),
        }
    }

    pub(crate) fn could_name_a_move(&self, text: &str) -> bool {
        self.could_be_own_name(text) || self.fits_notation(text)
    }

    /// The same, by gamelab's own names alone.
    pub(crate) fn could_be_own_name(&self, text: &str) -> bool {
        let readings = self.readings(text);
        !readings.are_all || readings.moves.into_iter().any(|reading| !self.is_misshapen(reading))
    }

    /// Keeps the readings that fit a text best: as gamelab writes them, then in another case, then with other joins.
    pub(super) fn keep_closest(&self, text: &str, readings: &mut Vec<Move>) {
        readings.sort();
        readings.dedup();
        if readings.len() < 2 {
            return;
        }
        let distance = |chosen: &Move| {
            let names = [self.full_name(*chosen), self.short_name(*chosen)];
            let exactly = names.iter().position(|name| name == text);
            let fit = exactly.or_else(|| Some(2 + names.iter().position(|name| same_but_for_case(name, text))?));
            (fit.unwrap_or(4), self.runs_digits_together(*chosen))
        };
        let least = readings.iter().map(distance).min();
        readings.retain(|reading| Some(distance(reading)) == least);
    }

    /// Whether two picks look like one number in a move's name, as 1 and 2 do in `12`.
    fn runs_digits_together(&self, chosen: Move) -> bool {
        chosen.rule().map(|rule| &self.description().rules[rule]).is_some_and(|rule| {
            let picks: Vec<String> = chosen.picks().map(|pick| self.pick_name(rule, pick)).collect();
            rule.join.is_empty() && picks.windows(2).any(|pair| digits_meet(&pair[0], &pair[1]))
        })
    }

    /// The legal move of a seat that a text names, in upper or lower case, or gives in the game's notation. The error
    /// says which rule forbids it.
    pub fn parse_move(&self, position: &Position, seat: Seat, text: &str) -> Result<Move> {
        let (colour, text) = (position.colour(seat), text.trim());
        if let Some(read) = self.read_in_notation(position, colour, text) {
            return read;
        }
        let Readings { moves: readings, are_all } = self.readings(text);
        let mut legal: Vec<Move> = match are_all {
            true => readings.iter().copied().filter(|&reading| self.is_legal(position, colour, reading)).collect(),
            false => self.readings_among(text, self.legal_moves(position, seat)?),
        };
        self.keep_closest(text, &mut legal);
        let name = |chosen: &Move| self.move_name(position, *chosen);
        match legal.as_slice() {
            [only] => Ok(*only),
            [] if matches!(position.node(), Node::Over(_)) => {
                Err(Error::new(format!("`{text}` comes after the end of the game")))
            }
            [] if !position.chooses(colour) => {
                Err(Error::new(format!("it is not {}'s move", self.colour_name(colour))))
            }
            [] => {
                let mut moves = self.legal_moves(position, seat)?;
                moves.sort();
                let names: Vec<String> = moves.iter().map(|&chosen| self.short_name(chosen)).collect();
                let near = suggest(text, &names).filter(|_| readings.is_empty() && text.len() > 3);
                // Another notation, such as `Nf3` or `e4`, probably ends in the same cell.
                let is_foreign = !readings.is_empty() && !self.could_name_a_move(text);
                let goal = readings
                    .first()
                    .filter(|it| is_foreign || it.picks().count() == 1)
                    .and_then(|it| it.cells().last());
                let ends_there = |chosen: &&Move| goal.is_some() && chosen.cells().last() == goal;
                let alike: Vec<String> = moves.iter().filter(ends_there).take(4).map(name).collect();
                let help = match near {
                    Some(near) => format!("did you mean `{near}`?"),
                    None if !alike.is_empty() => format!("write moves like {}", listed(&alike)),
                    None if self.notation().rewrites_moves() => {
                        format!(
                            "{} can play {}",
                            self.colour_name(colour),
                            listed(self.moves_in_notation(position, &moves))
                        )
                    }
                    None => format!("{} can play {}", self.colour_name(colour), listed(&names)),
                };
                let reasons =
                    if is_foreign || !are_all { Vec::new() } else { self.objections(position, colour, &readings) };
                let message = match reasons.as_slice() {
                    [] if !are_all => format!("`{text}` is not legal"),
                    [] => format!("`{text}` is not a move of {}", self.name()),
                    [only] => format!("`{text}` is not legal: {only}"),
                    _ => format!("`{text}` is not legal:\n    {}", reasons.join("\n    ")),
                };
                Err(Error::new(message).help(help))
            }
            several => Err(Error::new(format!("`{text}` could be several moves"))
                .help(format!("write {}", listed(several.iter().map(name))))),
        }
    }

    /// The legal step that a text names.
    pub fn parse_step(&self, position: &Position, text: &str) -> Result<Step> {
        let text = text.trim();
        match position.node() {
            Node::Over(_) => Err(Error::new(format!("`{text}` comes after the end of the game"))),
            Node::Chance => {
                let names: Vec<String> =
                    self.chances(position).iter().map(|chance| format!("?{}", chance.name)).collect();
                let index = names.iter().position(|name| name.to_lowercase() == text.to_lowercase());
                let index = index.or_else(|| self.throw_of_every_die(position, text));
                let help = if text.starts_with('?') {
                    did_you_mean(text, &names)
                } else {
                    format!("first write {}", listed(&names))
                };
                index.map(Step::Chance).ok_or_else(|| {
                    Error::new(format!("chance decides here, and `{text}` is not one of its outcomes")).help(help)
                })
            }
            _ if text.starts_with('?') => {
                Err(Error::new(format!("`{text}` is an outcome of chance, but chance does not decide here")))
            }
            Node::Choice(seat) => self.parse_move(position, seat, text).map(Step::Move),
            Node::Joint => {
                let example = if self.moves_per_turn() == 1 { "a1/c3" } else { "a1,b2/c3,d4" };
                let unjoined = || {
                    Error::new(format!("both players move here, but `{text}` has no `/`"))
                        .help(format!("write a joint turn like {example}"))
                };
                let sides: [&str; 2] = text.split_once('/').ok_or_else(unjoined)?.into();
                let [first, second] = Seat::BOTH.map(|seat| {
                    let names = sides[seat.index()].split(',').filter(|name| !name.trim().is_empty());
                    let moves = names.map(|name| self.parse_move(position, seat, name)).collect::<Result<Vec<_>>>()?;
                    self.check_announcement(position, seat, &moves).map(|()| moves)
                });
                Ok(Step::Joint([first?, second?]))
            }
        }
    }

    /// The value of each die, if a text gives one for every `roll` in the file. Records of format 1 are written so.
    fn every_die(&self, text: &str) -> Option<Vec<i64>> {
        let values: Vec<i64> = text.strip_prefix('?')?.split('+').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let dice = &self.description().dice;
        let are_faces = || {
            values
                .iter()
                .zip(dice)
                .all(|(value, die)| die.faces.iter().any(|(face, chance)| face == value && *chance > 0.0))
        };
        (values.len() == dice.len() && self.description().dealing.is_none() && are_faces()).then_some(values)
    }

    /// The outcome in which each roll that is reached has its value from such a text.
    fn throw_of_every_die(&self, position: &Position, text: &str) -> Option<usize> {
        let values = self.every_die(text).filter(|_| !position.is_mid_turn())?;
        let throws = self.fixed.dice.throws(position);
        let fits = |(dice, rolled): (&Vec<usize>, &Vec<i64>)| dice.iter().map(|&die| &values[die]).eq(rolled);
        throws.dice.iter().zip(&throws.values).position(fits)
    }

    /// Whether a word is such a text, for a turn that reached none of its rolls. It then stands for no step.
    pub(crate) fn names_unreached_dice(&self, position: &Position, word: &str) -> bool {
        self.fixed.dice.fixed.is_none() && position.node() != Node::Chance && self.every_die(word).is_some()
    }

    /// The position after steps that are parted by white space or commas, and may be numbered, as in `1. e2e4 e7e5`.
    pub fn after(&self, position: &Position, moves: &str) -> Result<Position> {
        let mut position = position.clone();
        self.follow(&mut position, moves).map(|_| position)
    }

    /// Takes the steps that `after` does, and gives them.
    pub(crate) fn follow(&self, position: &mut Position, moves: &str) -> Result<Vec<Step>> {
        let (mut steps, mut transcript) = (Vec::new(), Transcript::default());
        for word in self.main_line(moves)?.split_whitespace() {
            // Punctuation may be part of a move's name.
            let is_whole = !word.contains(['.', ',', ';']) || self.parse_step(position, word).is_ok();
            let bare = if is_whole { word } else { Game::split_number(word).1.trim_matches([',', ';']) };
            let parts = |letter| !is_whole && !self.is_simultaneous() && matches!(letter, ',' | ';');
            for text in bare.split(parts).filter(|text| !text.is_empty()) {
                if self.names_unreached_dice(position, text) {
                    continue;
                }
                let place = |steps: &[Step]| format!("move {}", steps.len() + 1);
                for text in transcript.steps(self, position, text).map_err(|error| error.at(place(&steps)))? {
                    let taken = self.take_written(position, &text, &mut steps);
                    taken.map_err(|error| transcript.explain(error).at(place(&steps)))?;
                }
            }
        }
        Ok(steps)
    }

    /// Takes the step of a text and adds it to `steps`, after the forced pass that the text may leave out.
    pub(crate) fn take_written(&self, position: &mut Position, text: &str, steps: &mut Vec<Step>) -> Result<()> {
        let step = self.parse_step(position, text).or_else(|error| {
            let pass = self.forced_pass(position).ok_or(error)?;
            self.play_unchecked(position, pass);
            steps.push(Step::Move(pass));
            self.parse_step(position, text)
        })?;
        self.play_step(position, &step);
        self.check(position).map(|()| steps.push(step))
    }
}
