//! Positions as text: the board, the mover, and then whatever else is not as at the start.

use crate::board::{CellSet, Colour};
use crate::engine::game::Game;
use crate::engine::state::{Move, Position, Seat};
use crate::engine::state::{Phase, read_set, write_set};
use crate::language::compound::Items;
use crate::language::description::{Role, Variable};
use crate::language::diagram::Diagram;
use crate::language::tree::{Action, Script, Type, UNIT, find};
use crate::language::{decimal, diagram, did_you_mean, listed};
use crate::{Error, Result, limits};
use std::sync::Arc;

/// The decimal places of a stored fraction.
const PLACES: usize = UNIT.ilog10() as usize;

/// Leaves out the assignments to variables that are given.
fn spare(script: &mut Script, given: &[bool]) {
    script.retain(|statement| !matches!(statement.action, Action::Assign(variable, _) if given[variable]));
    script.iter_mut().flat_map(|statement| statement.action.scripts_mut()).for_each(|inner| spare(inner, given));
}

impl Game {
    pub(in crate::engine) fn owned_name(&self, name: &str, owner: Option<Colour>) -> String {
        owner.map_or(name.to_owned(), |owner| format!("{}.{name}", self.colour_name(owner)))
    }

    pub(in crate::engine) fn variable_name(&self, index: usize) -> String {
        let variable = &self.description().variables[index];
        self.owned_name(&variable.name, variable.owner)
    }

    pub(super) fn cells_text(&self, cells: &CellSet) -> String {
        if cells.is_empty() {
            "none".to_owned()
        } else {
            cells.iter().map(|cell| self.board().name(cell)).collect::<Vec<_>>().join(",")
        }
    }

    fn variable_text(&self, words: &[u64], index: usize) -> String {
        let (variable, at) = (&self.description().variables[index], self.fixed.fields.variable(index));
        if let Some(of) = variable.items {
            return self.description().item_name(of, words[at.start] as i64);
        }
        match variable.of {
            Type::Set => match read_set(words, at) {
                // Names of points are read in any case, and `none` is no point.
                cells if self.board().cell("none").is_some_and(|none| cells.contains(none)) => {
                    self.cells_text(&cells).to_ascii_uppercase()
                }
                cells => self.cells_text(&cells),
            },
            Type::Truth => (words[at.start] != 0).to_string(),
            Type::Number if variable.fraction => decimal::write(words[at.start] as i64, PLACES),
            Type::Number => (words[at.start] as i64).to_string(),
        }
    }

    /// Each variable's name and value, as a position's text has them.
    pub fn variables(&self, position: &Position) -> Vec<(String, String)> {
        self.variables_where(position, |variable| variable.role != Role::Mark)
    }

    /// The same, without the numbers on cells.
    pub(crate) fn off_board(&self, position: &Position) -> Vec<(String, String)> {
        self.variables_where(position, |variable| ![Role::Mark, Role::Digit].contains(&variable.role))
    }

    /// A compound stands in place of its first variable. A mark that is zero is always left out.
    fn variables_where(&self, position: &Position, keep: impl Fn(&Variable) -> bool) -> Vec<(String, String)> {
        let description = self.description();
        let named = |(index, variable): (usize, &Variable)| {
            let is_set = || position.words[self.fixed.fields.variable(index)].iter().any(|word| *word != 0);
            if variable.role == Role::Declared || variable.role == Role::Mark && is_set() {
                return Some((self.variable_name(index), self.variable_text(&position.words, index)));
            }
            let compound = description.compounds.iter().find(|compound| compound.parts.start == index)?;
            Some((self.owned_name(&compound.name, compound.owner), self.compound_text(position, compound)))
        };
        description.variables.iter().enumerate().filter(|(_, variable)| keep(variable)).filter_map(named).collect()
    }

    /// A position on one line, such as `X../.O./... x moves=2`. Earlier positions are not part of it.
    pub fn position_text(&self, position: &Position) -> String {
        let description = self.description();
        let mut parts = vec![self.diagram(position).write(&description.board, &description.kinds)];
        parts.push(position.mover.map_or("both", |colour| self.colour_name(colour)).to_owned());
        parts.extend(
            self.variables_where(position, |_| true).into_iter().map(|(name, value)| format!("{name}={value}")),
        );
        parts.extend(
            (position.moves > 0 || self.would_infer_moves(position)).then(|| format!("moves={}", position.moves)),
        );
        let flags = [
            (position.swapped, "swapped"),
            (position.may_swap, "may_swap"),
            (self.fixed.facts.has_start && position.phase == Phase::Choose, "rolled"),
            (position.mover.is_none() && position.phase == Phase::Roll(Colour::Second), "half_rolled"),
        ];
        parts.extend(flags.into_iter().filter(|(set, _)| *set).map(|(_, flag)| flag.to_owned()));
        if let Some(pending) = &position.pending {
            let choosing = Position { phase: Phase::Choose, ..position.clone() };
            parts.push(format!("announced={}", position.announced));
            let [first, second] = Seat::BOTH.map(|seat| {
                let name = |(at, &chosen): (usize, &Move)| {
                    let name = self.move_name(&choosing, chosen);
                    let reads_back = self.read_pending(&choosing, seat, at, &name).is_ok_and(|read| read == chosen);
                    if reads_back { name } else { self.pinned_name(chosen) }
                };
                pending[seat.index()].iter().enumerate().map(name).collect::<Vec<_>>().join(",")
            });
            parts.push(format!("conflict={first}/{second}"));
        }
        parts.join(" ")
    }

    /// Reads [`Game::position_text`]. Only the board is needed: the first colour is then to move, and the
    /// variables are as the file's `infer` sets them, or else as at the start. The game's notation is read too.
    pub fn parse_position(&self, text: &str) -> Result<Position> {
        let position = self.read_position(text).or_else(|own| self.read_foreign(text, own));
        let position = position.map_err(|error| error.at("in the position"))?;
        self.check(&position).map(|()| position)
    }

    /// Whether a position has the board of a text, and whatever else the text gives.
    pub(crate) fn shows(&self, position: &Position, text: &str) -> Result<bool> {
        if let Err(Ok(foreign)) = self.read_position(text).map_err(|own| self.read_foreign(text, own)) {
            let written = |it| self.position_in_notation(it).unwrap_or_else(|| self.position_text(it));
            return Ok(written(&foreign) == written(position));
        }
        let (slots, extras) = self.read_board(text)?;
        let actual = self.position_text(position).to_lowercase();
        let has = |extra: &str| {
            // A bag or a number on each cell can be written in several ways.
            let (mut words, (name, value)) = (position.words.clone(), extra.split_once('=').unwrap_or_default());
            let is_same =
                self.read_compounds(&mut words, name, value).is_ok_and(|it| !it.is_empty()) && words == position.words;
            is_same || actual.split(' ').skip(1).any(|part| part == extra.to_lowercase())
        };
        Ok(slots == self.diagram(position) && extras.split_whitespace().all(has))
    }

    fn colour_named(&self, word: &str) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|&colour| self.colour_name(colour).to_lowercase() == word.to_lowercase())
    }

    /// The contents of each slot, and the rest of the text.
    fn read_board<'a>(&self, text: &'a str) -> Result<(Diagram, &'a str)> {
        let description = self.description();
        let is_extra = |word: &str| {
            word.contains('=')
                || self.colour_named(word).is_some()
                || ["both", "swapped", "may_swap", "rolled", "half_rolled"].contains(&word)
        };
        // A player called `x` or `o` looks like a cell, so the longest board that reads wins.
        let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
        let mut ends: Vec<usize> =
            text.split_whitespace().skip(1).filter(|word| is_extra(word)).map(offset).take(2 * limits::CELLS).collect();
        ends.push(text.len());
        // A last word that means nothing is likelier a wrong name than part of the board.
        let stray = text.split_whitespace().skip(1).last().filter(|word| !word.contains(['/', '.'])).map(offset);
        let read = |end: usize| {
            diagram::read(&text[..end], &description.board, &description.kinds, description.stacks.as_ref())
                .map(|slots| (slots, &text[end..]))
        };
        ends.iter().rev().chain(&stray).find_map(|&end| read(end).ok()).map_or_else(|| read(ends[0]), Ok).map_err(
            |(_, message)| {
                Error::new(message).help(format!("the start is written \"{}\"", self.position_text(&self.start())))
            },
        )
    }

    pub(super) fn read_position(&self, text: &str) -> Result<Position> {
        let (description, fields, (slots, extras)) = (self.description(), &self.fixed.fields, self.read_board(text)?);
        let mut position = self.bare(fields.pack(&slots.tops), Colour::First);
        // The stacks are the diagram's, and the set-up is done unless the text says otherwise.
        let stacked =
            description.stacks.iter().flat_map(|stacks| stacks.columns.last()).map(|(_, layers)| layers.end).sum();
        for index in (stacked..description.variables.len()).filter(|&it| description.variables[it].role != Role::Mark) {
            position.words[fields.variable(index)].copy_from_slice(&self.fixed.setup[fields.variable(index)]);
        }
        for (cell, covered) in &slots.covered {
            let variables = description.stacks.iter().flat_map(|stacks| stacks.holding(covered));
            variables.for_each(|variable| fields.write(&mut position.words, variable, *cell, 1));
        }
        let (mut phase, mut conflict) = (None, None);
        // For each variable, and last for the moves made.
        let mut given = vec![false; description.variables.len() + 1];
        for word in extras.split_whitespace() {
            let (name, value) = word.split_once('=').unwrap_or_default();
            let parts = self.read_compounds(&mut position.words, name, value)?;
            if !parts.is_empty() {
                parts.into_iter().for_each(|part| given[part] = true);
                continue;
            }
            // A variable that shares its name with a part of the text comes first, and once.
            let variable = |name: &str| {
                let index = self.whole_variables().find(|&index| self.variable_name(index) == name)?;
                (!given[index] || !["moves", "announced", "conflict"].contains(&name)).then_some(index)
            };
            match (word, word.split_once('='), self.colour_named(word)) {
                (_, Some((name, value)), _) => match (variable(name), name) {
                    (Some(index), _) => {
                        self.read_variable(&mut position.words, index, value)?;
                        given[index] = true;
                    }
                    (_, "moves") => {
                        given[description.variables.len()] = true;
                        let moves = value.parse().ok().filter(|moves| *moves <= limits::HIGHEST_MOVE_CAP);
                        position.moves =
                            moves.ok_or_else(|| Error::new(format!("`{value}` is not a number of moves")))?;
                    }
                    (_, "announced") if self.is_simultaneous() && extras.contains("conflict=") => {
                        position.announced =
                            value.parse().map_err(|_| Error::new(format!("`{value}` is not a number of moves")))?;
                    }
                    (_, "conflict") if self.is_simultaneous() => conflict = Some(value),
                    // A player's own variable, with no player named, is both players'.
                    _ if self.whole_variables().any(|index| description.variables[index].name == name) => {
                        for index in
                            (0..description.variables.len()).filter(|&it| description.variables[it].name == name)
                        {
                            self.read_variable(&mut position.words, index, value)?;
                            given[index] = true;
                        }
                    }
                    _ => {
                        let known = self.variables(&position).into_iter().map(|it| it.0).chain(["moves".to_owned()]);
                        return Err(
                            Error::new(format!("there is no variable `{name}`")).help(did_you_mean(name, known))
                        );
                    }
                },
                (_, _, Some(colour)) => position.mover = position.mover.and(Some(colour)),
                ("both", ..) if self.is_simultaneous() => {}
                ("swapped", ..) if description.swap => position.swapped = true,
                ("may_swap", ..) if description.swap => position.may_swap = true,
                ("rolled", ..) if self.fixed.facts.has_start => phase = Some(Phase::Choose),
                ("half_rolled", ..) if self.is_simultaneous() && !description.dice.is_empty() => {
                    phase = Some(Phase::Roll(Colour::Second))
                }
                _ => {
                    return Err(Error::new(format!("`{word}` has no meaning in this game"))
                        .help(did_you_mean(word, &description.players)));
                }
            }
        }
        if fields.is_dealing(&position.words) {
            self.rules.await_roll(&mut position, Colour::First);
            let is_sound =
                position.mover != Some(Colour::Second) && self.chances(&position).iter().all(|it| !it.name.is_empty());
            return if is_sound {
                Ok(position)
            } else {
                Err(Error::new("the set-up never comes to this `setup.step`"))
            };
        }
        self.infer(&mut position, &given)?;
        if phase.is_none() && conflict.is_none() {
            self.rules.open(&mut position, self.cap);
            return Ok(position);
        }
        if self.keeps_history() {
            position.history.push(fields.keys(&position.words, position.mover));
        }
        match conflict {
            Some(pending) => self.read_conflict(&mut position, pending)?,
            // The ends are not tested between the two players' rolls.
            None if phase == Some(Phase::Roll(Colour::Second)) => self.rules.await_roll(&mut position, Colour::Second),
            None => self.rules.judge(&mut position, self.cap),
        }
        Ok(position)
    }

    /// The variables that are no part of a compound or a stack.
    fn whole_variables(&self) -> impl Iterator<Item = usize> {
        let variables = &self.description().variables;
        (0..variables.len()).filter(|&index| matches!(variables[index].role, Role::Declared | Role::Mark))
    }

    /// Gives a value to each compound of a name, and returns their variables.
    fn read_compounds(&self, words: &mut [u64], name: &str, value: &str) -> Result<Vec<usize>> {
        let mut parts = Vec::new();
        for compound in &self.description().compounds {
            if compound.name == name || self.owned_name(&compound.name, compound.owner) == name {
                self.read_compound(words, compound, value)?;
                parts.extend(compound.parts.clone());
            }
        }
        Ok(parts)
    }

    /// Sets what is not given by the file's `infer`. The start needs none.
    fn infer(&self, position: &mut Position, given: &[bool]) -> Result<()> {
        let mut scripts = self.description().sides.each_ref().map(|side| side.infer.clone());
        scripts.iter_mut().for_each(|script| spare(script, given));
        let is_start =
            position.words == self.fixed.setup && position.mover != Some(Colour::Second) && position.moves == 0;
        let Some(span) = scripts.iter().flatten().next().map(|first| first.span).filter(|_| !is_start) else {
            return Ok(());
        };
        let (words, moves) = self
            .fixed
            .plain
            .infer(position, &scripts)
            .map_err(|fault| self.error_before_play(fault, "in the given position"))?;
        let Some(moves) = u32::try_from(moves).ok().filter(|moves| *moves <= limits::HIGHEST_MOVE_CAP) else {
            let message =
                format!("`infer` makes `moves_made` {moves}, but it must be from 0 to {}", limits::HIGHEST_MOVE_CAP);
            return Err(self.source().error(span, message, None).into());
        };
        (position.words, position.moves) = (words, moves);
        Ok(())
    }

    /// Whether a text that gave all the variables, and no moves, would be read with some made.
    fn would_infer_moves(&self, position: &Position) -> bool {
        let (description, moves) = (self.description(), self.description().variables.len());
        let assigns = |action: &Action| matches!(action, Action::Assign(variable, _) if *variable == moves);
        description.sides.iter().any(|side| find(&side.infer, &assigns).is_some()) && {
            let (mut read, given) = (position.clone(), (0..=moves).map(|index| index < moves).collect::<Vec<_>>());
            self.infer(&mut read, &given).is_err() || read.moves > 0
        }
    }

    /// The first move of a side that waits for chance is legal here; later ones need only have been so.
    fn read_pending(&self, position: &Position, seat: Seat, at: usize, name: &str) -> Result<Move> {
        let pinned = self
            .read_pinned(name)
            .filter(|&it| at > 0 || self.rules.attempt(position, position.colour(seat), it) != Ok(None));
        pinned.map_or_else(|| self.parse_move(position, seat, name), Ok).or_else(|error| {
            let mut readings = self.readings(name).moves;
            readings.retain(|&reading| at > 0 && !reading.is_swap() && !self.is_misshapen(reading));
            self.keep_closest(name, &mut readings);
            readings.first().copied().ok_or(error)
        })
    }

    fn read_conflict(&self, position: &mut Position, text: &str) -> Result<()> {
        let sides: [&str; 2] = text.split_once('/').unwrap_or((text, "")).into();
        let [first, second] = Seat::BOTH.map(|seat| {
            let read = |(at, name)| self.read_pending(position, seat, at, name);
            sides[seat.index()].split(',').take(self.moves_per_turn()).enumerate().map(read).collect::<Result<Vec<_>>>()
        });
        (position.phase, position.pending) = (Phase::Conflict, Some(Arc::new([first?, second?])));
        Ok(())
    }

    fn read_variable(&self, words: &mut [u64], index: usize, text: &str) -> Result<()> {
        let (variable, at) = (&self.description().variables[index], self.fixed.fields.variable(index));
        let (word, wanted) = match variable.of {
            Type::Set => {
                let names = text.split(',').filter(|name| !["", "none"].contains(name));
                let cells = names.map(|name| {
                    self.board().cell(name).ok_or_else(|| Error::new(format!("this board has no cell `{name}`")))
                });
                return cells.collect::<Result<CellSet>>().map(|cells| write_set(words, at, &cells));
            }
            _ if variable.items.is_some() => {
                let description = self.description();
                let kinds = (0..=description.kinds.len() as i64).map(|kind| description.item_name(Items::Kinds, kind));
                let names = match variable.items {
                    Some(Items::Words) => &description.words,
                    Some(Items::Kinds) => &kinds.collect(),
                    _ => &description.shapes,
                };
                (names.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|at| at as i64), listed(names))
            }
            Type::Truth => (text.parse::<bool>().ok().map(|truth| -i64::from(truth)), "true or false".to_owned()),
            Type::Number if variable.fraction => (
                decimal::read(text, PLACES).and_then(|units| units.try_into().ok()),
                format!("a number from -{0} to {0}", i64::MAX / UNIT),
            ),
            Type::Number if text.parse::<f64>().is_ok_and(|number| number.abs() >= i64::MAX as f64) => {
                (text.parse().ok(), format!("a whole number from {} to {}", i64::MIN, i64::MAX))
            }
            Type::Number => (text.parse().ok(), "a whole number".to_owned()),
        };
        words[at.start] =
            word.ok_or_else(|| Error::new(format!("`{}` takes {wanted}, not `{text}`", variable.name)))? as u64;
        Ok(())
    }
}
