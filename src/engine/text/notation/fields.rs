//! Foreign positions, such as FEN. Each is turned into gamelab's own text, field by field, or made from it.

use super::boards::{Foreign, split_digits};
use crate::board::{Cell, CellSet, Colour};
use crate::engine::game::Game;
use crate::engine::state::Position;
use crate::language::listed;
use crate::language::notation::Field;
use crate::{Error, Result, limits};

/// No hand holds more of one kind.
const MOST_IN_HAND: usize = 255;

impl Foreign<'_> {
    /// The fields of a text, which may still stand in its tag or after an engine's command.
    fn split(self, text: &str) -> Vec<&str> {
        let mut text = text.trim().trim_start_matches('[').trim_end_matches(']');
        for word in ["position", &self.layout.name] {
            let opens = |(head, rest): &(&str, &str)| head.eq_ignore_ascii_case(word) && rest.starts_with([' ', ':']);
            text = text.split_at_checked(word.len()).filter(opens).map_or(text, |(_, rest)| rest[1..].trim_start());
        }
        let text = text.trim().trim_matches(['"', '“', '”']).trim().trim_end_matches(';');
        match self.layout.separator {
            Some(separator) => text.trim_end_matches('.').split(separator).map(str::trim).collect(),
            None => text.split_whitespace().collect(),
        }
    }

    fn mover(self, word: &str) -> Option<Colour> {
        let is_named =
            |colour: &Colour| self.layout.movers[colour.index()].iter().any(|it| it.eq_ignore_ascii_case(word));
        Colour::BOTH.into_iter().find(is_named)
    }

    fn field(self, texts: &[&str], test: fn(&Field) -> bool) -> Vec<String> {
        let fields = self.layout.fields.iter().zip(texts);
        fields.filter(|(field, _)| test(field)).map(|(_, text)| text.to_string()).collect()
    }

    fn board(self, texts: &[&str]) -> Result<String> {
        let lists = self.field(texts, |field| matches!(field, Field::Pieces(_)));
        let board = self.layout.fields.iter().zip(texts).find_map(|(field, text)| match field {
            Field::Rows => Some(self.read_rows(text)),
            Field::Cells => Some(self.read_cells(text)),
            Field::Stacks => Some(self.read_stacks(text)),
            Field::Pieces(_) if lists.len() == 2 => Some(self.read_lists(&[&lists[0], &lists[1]])),
            _ => None,
        });
        board.unwrap_or_else(|| Err(Error::new("it ends before it has given the pieces")))
    }

    /// Whether a text that fails to read was meant as one of these, and not as gamelab's own.
    fn is_meant(self, text: &str) -> bool {
        let texts = self.split(text);
        let is_own =
            |word: &str| word.contains('=') || Colour::BOTH.iter().any(|&it| self.game.colour_name(it) == word);
        let has_mover =
            self.field(&texts, |field| matches!(field, Field::Mover)).iter().any(|it| self.mover(it).is_some());
        let has_board = || self.board(&texts).is_ok_and(|board| self.game.read_position(&board).is_ok());
        texts.len() > 1 && !text.split_whitespace().any(is_own) && (has_mover || texts.len() > 2 && has_board())
    }

    /// A colour's king, and its rooks in the king's row to the east and to the west, the outermost first.
    fn wings(self, position: &Position, colour: Colour, [king, rook]: [usize; 2]) -> [Vec<Cell>; 2] {
        let (game, pieces) = (self.game, self.game.pieces(position, colour));
        let of_kind = |kind| pieces.iter().filter(move |&cell| game.contents(position, cell).kind == Some(kind));
        let place = |cell| game.board().column_and_row(cell);
        let Some((column, row)) = of_kind(king).next().map(place) else { return Default::default() };
        [true, false].map(|is_east| {
            let is_beside = |&cell: &Cell| place(cell).1 == row && (place(cell).0 > column) == is_east;
            let mut rooks: Vec<Cell> = of_kind(rook).filter(is_beside).collect();
            rooks.sort_by_key(|&cell| std::cmp::Reverse(place(cell).0.abs_diff(column)));
            rooks
        })
    }

    fn column_letter(self, cell: Cell) -> char {
        self.game.board().name(cell).chars().next().unwrap_or(' ').to_ascii_lowercase()
    }

    /// `K` and `Q` are the outermost rooks, and another letter is a rook's column. A right with no rook is dropped.
    fn read_rights(self, text: &str, board: &Position, kinds: [usize; 2]) -> Result<CellSet> {
        let mut rooks = CellSet::default();
        for letter in text.chars().filter(|_| text != "-") {
            let colour = if letter.is_uppercase() { Colour::First } else { Colour::Second };
            let ([east, west], small) = (self.wings(board, colour, kinds), letter.to_ascii_lowercase());
            let in_column = |cell: &Cell| self.column_letter(*cell) == small;
            let rook = match small {
                'k' => east.first().copied(),
                'q' => west.first().copied(),
                _ if self.game.board().cells().iter().any(|it| in_column(&it)) => {
                    east.into_iter().chain(west).find(in_column)
                }
                _ => return Err(Error::new(format!("`{text}` is not a list of rights to castle, like `KQkq` or `-`"))),
            };
            rook.into_iter().for_each(|rook| rooks.insert(rook));
        }
        Ok(rooks)
    }

    fn write_rights(self, rooks: &CellSet, position: &Position, kinds: [usize; 2]) -> String {
        let mut text = String::new();
        for colour in Colour::BOTH {
            for (wing, outermost) in self.wings(position, colour, kinds).into_iter().zip(['k', 'q']) {
                for (at, rook) in wing.into_iter().enumerate().filter(|(_, rook)| rooks.contains(*rook)) {
                    let letter = if at == 0 { outermost } else { self.column_letter(rook) };
                    text.push(if colour == Colour::First { letter.to_ascii_uppercase() } else { letter });
                }
            }
        }
        text
    }

    fn read_cells_of(self, text: &str) -> Result<CellSet> {
        let cell = |name: &str| {
            self.game.cell_written(name).ok_or_else(|| Error::new(format!("this board has no cell `{name}`")))
        };
        text.split(',').filter(|name| !["-", "none"].contains(name)).map(cell).collect()
    }

    fn read_hands(self, text: &str, name: &str) -> Result<String> {
        let (mut hands, mut rest) = (<[Vec<String>; 2]>::default(), if text == "-" { "" } else { text });
        while !rest.is_empty() {
            let (digits, after) = split_digits(rest);
            let count = if digits.is_empty() { Some(1) } else { digits.parse().ok().filter(|it| *it <= MOST_IN_HAND) };
            let count = count.filter(|_| !after.is_empty() && text.len() <= MOST_IN_HAND);
            let count =
                count.ok_or_else(|| Error::new(format!("`{text}` is not a list of pieces in hand, like `2Pb`")))?;
            let (piece, after) = self.split_piece(after)?;
            hands[piece.0.index()].extend(vec![self.sign((Colour::Second, piece.1)).to_string(); count]);
            rest = after;
        }
        let hand = |colour: Colour| {
            let pieces = &hands[colour.index()];
            format!(
                "{}.{name}={}",
                self.game.colour_name(colour),
                if pieces.is_empty() { "none".into() } else { pieces.join(",") }
            )
        };
        Ok(Colour::BOTH.map(hand).join(" "))
    }

    fn write_hands(self, value: impl Fn(&str) -> Option<String>, name: &str, order: &[usize]) -> Option<String> {
        let mut text = String::new();
        for colour in Colour::BOTH {
            let hand = value(&self.game.owned_name(name, Some(colour)))?;
            for &kind in order {
                let count = |item: &str| {
                    let (letter, count) = item.split_once('*').unwrap_or((item, "1"));
                    count
                        .parse::<usize>()
                        .ok()
                        .filter(|_| letter.parse() == Ok(self.sign((Colour::Second, Some(kind)))))
                };
                let spelling = &self.spellings((colour, Some(kind)))[0];
                match hand.split(',').filter_map(count).sum() {
                    0 => {}
                    1 => text += spelling,
                    count => text += &format!("{count}{spelling}"),
                }
            }
        }
        Some(text)
    }

    fn read(self, text: &str) -> Result<Position> {
        let (game, mut texts) = (self.game, self.split(text));
        // Some programs add fields with a letter and a count, such as `H0`.
        while self.layout.separator.is_some() && texts.len() > self.layout.fields.len() {
            let is_count = |text: &&str| text.get(1..).is_some_and(|count| count.bytes().all(|it| it.is_ascii_digit()));
            let Some(_) = texts.pop_if(|text| text.is_empty() || is_count(&*text)) else { break };
        }
        if let Some(extra) = texts.get(self.layout.fields.len()) {
            return Err(Error::new(format!(
                "`{extra}` comes after the last of its {} fields",
                self.layout.fields.len()
            )));
        }
        let mover = self.field(&texts, |field| matches!(field, Field::Mover)).first().map(|word| {
            let known = listed(self.layout.movers.concat());
            self.mover(word).ok_or_else(|| Error::new(format!("the player to move is {known}, not `{word}`")))
        });
        let mover = mover.transpose()?.unwrap_or(Colour::First);
        let mut parts = vec![self.board(&texts)?];
        parts.extend((!game.is_simultaneous()).then(|| game.colour_name(mover).to_owned()));
        let board = game.read_position(&parts.join(" "))?;
        for (field, &text) in self.layout.fields.iter().zip(&texts) {
            let before = || match text.parse::<u32>() {
                Ok(number) if number <= limits::HIGHEST_MOVE_CAP / 2 => Ok(number.saturating_sub(1)),
                _ => Err(Error::new(format!("`{text}` is not the number of a move"))),
            };
            parts.push(match field {
                Field::Turn => format!("moves={}", 2 * before()? + mover.index() as u32),
                Field::Ply => format!("moves={}", before()?),
                Field::Hands(name, _) => self.read_hands(text, name)?,
                Field::Variable { name, rights, within } if game.is_set(name) => {
                    let mut cells =
                        rights.map_or_else(|| self.read_cells_of(text), |it| self.read_rights(text, &board, it))?;
                    if let Some(within) = within {
                        cells = &cells & &game.fixed.plain.cells(&board, &within[mover.index()]);
                    }
                    format!("{name}={}", game.cells_text(&cells))
                }
                Field::Variable { name, .. } if text != "-" => format!("{name}={text}"),
                _ => continue,
            });
        }
        game.read_position(&parts.join(" "))
    }

    fn write(self, position: &Position) -> Option<String> {
        let (game, own) = (self.game, self.game.position_text(position));
        let (diagram, variables) = (own.split(' ').next()?, game.variables(position));
        let value = |name: &str| variables.iter().find(|(known, _)| known == name).map(|(_, value)| value.clone());
        let field = |field: &Field| {
            let text = match field {
                Field::Rows => self.write_rows(diagram)?,
                Field::Cells => self.write_cells(diagram)?,
                Field::Stacks => self.write_stacks(diagram)?,
                Field::Pieces(colour) => self.write_list(position, Colour::BOTH[*colour]),
                Field::Mover => self.layout.movers[position.mover?.index()][0].clone(),
                Field::Turn => (position.moves / 2 + 1).to_string(),
                Field::Ply => (position.moves + 1).to_string(),
                Field::Ignored(text) => text.clone(),
                Field::Hands(name, order) => self.write_hands(value, name, order)?,
                Field::Variable { name, rights, .. } if game.is_set(name) => {
                    let cells: CellSet = value(name)?.split(',').filter_map(|name| game.board().cell(name)).collect();
                    let names = || cells.iter().map(|cell| game.cell_in_notation(cell)).collect::<Vec<_>>().join(",");
                    rights.map_or_else(names, |kinds| self.write_rights(&cells, position, kinds))
                }
                Field::Variable { name, .. } => value(name)?,
            };
            Some(if text.is_empty() { "-".to_owned() } else { text })
        };
        let fields = self.layout.fields.iter().map(field).collect::<Option<Vec<_>>>()?;
        Some(fields.join(&self.layout.separator.unwrap_or(' ').to_string()))
    }
}

impl Game {
    fn foreign(&self) -> Option<Foreign<'_>> {
        self.notation().position.as_ref().map(|layout| Foreign { game: self, layout })
    }

    fn is_set(&self, name: &str) -> bool {
        self.description().variables.iter().any(|it| it.name == name && it.of == crate::language::tree::Type::Set)
    }

    /// A position in the game's notation, such as FEN, if the file gives one that can hold it.
    /// [`Game::parse_position`] reads it. A variable that has no field is left out.
    pub fn position_in_notation(&self, position: &Position) -> Option<String> {
        self.foreign().filter(|_| !self.fixed.fields.is_dealing(&position.words))?.write(position)
    }

    /// The `size` that a foreign position's rows tell, where that is the number of rows and they have another.
    pub(crate) fn size_implied(&self, text: &str) -> Option<(String, String)> {
        let foreign = self.foreign().filter(|foreign| foreign.is_meant(text))?;
        let board = foreign.field(&foreign.split(text), |field| matches!(field, Field::Rows | Field::Stacks)).pop()?;
        let (theirs, ours) = (board.split('/').count(), self.board().size().1);
        let size = self.parameters().iter().find(|it| it.name == "size" && it.value.number() == Some(ours as f64))?;
        (theirs != ours && size.read(&theirs.to_string()).is_ok()).then(|| (size.name.clone(), theirs.to_string()))
    }

    /// The position of a text that is not one of gamelab's own, for which `own` is the error.
    pub(in crate::engine::text) fn read_foreign(&self, text: &str, own: Error) -> Result<Position> {
        match self.foreign().map(|foreign| (foreign, foreign.read(text))) {
            Some((_, Ok(position))) => Ok(position),
            Some((foreign, Err(error))) if foreign.is_meant(text) => {
                let error = error.at(format!("as {}", foreign.layout.name));
                let help = self.position_in_notation(&self.start()).map(|it| format!("the start is written \"{it}\""));
                Err(help.into_iter().fold(error, Error::help))
            }
            _ if self.is_transcript(text.trim()) => self.after(&self.start(), text),
            _ => Err(own),
        }
    }
}
