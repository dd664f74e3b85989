//! A board as SVG, drawn from its geometry and the file's `[look]`.

use super::look::{is_light, lines, paints};
use super::markup::{circle, label, line, points, rectangle, svg, with_tip};
use super::numbers::{interval, value};
use crate::board::{Board, Cell, Colour, Tiling};
use crate::engine::{Game, Position};
use crate::lab::{FirstMove, Unit};
use crate::language::description::Contents;
use std::collections::BTreeMap;

/// The distance between neighbours.
const PITCH: f64 = 40.0;
const INK: &str = "#5c4a2a";
const MARK: &str = "fill=\"none\" stroke=\"#d55e00\" stroke-width=\"2.5\"";

/// A position as a whole SVG document, with a ring round each marked cell.
pub fn board_svg(game: &Game, position: &Position, marked: &[Cell]) -> String {
    let drawing = Drawing::new(game);
    let rings: String = marked.iter().map(|&cell| drawing.ring(cell)).collect();
    svg(drawing.bounds(), game.name(), &(drawing.board() + &drawing.pieces(position) + &rings))
}

/// A whole game in one picture. Each part says from which step to which it is seen, and the last step is showing.
pub(super) fn film(game: &Game, frames: &[(Position, Vec<Cell>)]) -> String {
    let drawing = Drawing::new(game);
    let mut body = drawing.board();
    let mut show = |from: usize, to: usize, shapes: String| {
        let hidden = if to + 1 == frames.len() { "" } else { " display=\"none\"" };
        if !shapes.is_empty() {
            body += &format!("<g data-from=\"{from}\" data-to=\"{to}\"{hidden}>{shapes}</g>");
        }
    };
    for cell in game.board().cells().iter() {
        let history: Vec<Contents> = frames.iter().map(|(position, _)| game.contents(position, cell)).collect();
        history.chunk_by(|a, b| a == b).fold(0, |from, run| {
            show(from, from + run.len() - 1, drawing.piece(cell, run[0]));
            from + run.len()
        });
    }
    for (step, (_, marked)) in frames.iter().enumerate() {
        show(step, step, marked.iter().map(|&cell| drawing.ring(cell)).collect());
    }
    svg(drawing.bounds(), "The sample game", &body)
}

/// Each cell in the colour of the best first move that lands on it. `None` if no move lands on a cell.
pub(super) fn heat_map(game: &Game, start: &Position, moves: &[FirstMove], subtitle: &str) -> Option<String> {
    let drawing = Drawing::new(game);
    let landing = moves.iter().rev().filter_map(|it| Some((game.board().cell(it.cell.as_ref()?)?, it)));
    let best: BTreeMap<Cell, &FirstMove> = landing.collect();
    let middle = best.values().map(|it| it.wins.mean).sum::<f64>() / best.len() as f64;
    // Full colour needs a gap well beyond the intervals, so that noise stays pale.
    let reach =
        best.values().map(|it| (it.wins.mean - middle).abs().max(it.wins.high - it.wins.low)).reduce(f64::max)?;
    let mut body = drawing.board() + &drawing.pieces(start);
    for (&cell, first) in &best {
        let heat = (first.wins.mean - middle) / reach;
        let full = if heat > 0.0 { [240.0, 130.0, 50.0] } else { [80.0, 155.0, 215.0] };
        let [red, green, blue] = full.map(|channel: f64| (250.0 + (channel - 250.0) * heat.abs()) as u8);
        let tile = drawing.tile(cell, 1.0, &format!("fill=\"#{red:02x}{green:02x}{blue:02x}\" stroke=\"{INK}\""));
        let text =
            label(drawing.centre(cell), "middle", "font-size=\"13\"", &format!("{:.0}", 100.0 * first.wins.mean));
        let tip = format!("{}: {} ({})", first.name, value(first.wins, Unit::Share), interval(first.wins, Unit::Share));
        body += &with_tip(&tip, &(tile + &text));
    }
    let [left, top, width, height] = drawing.bounds();
    let (title, wide) = ("Wins after each first move, in %", width.max(480.0));
    let margin = best.values().map(|it| (it.wins.high - it.wins.low) * 50.0).fold(0.0, f64::max);
    let left = left - (wide - width) / 2.0;
    body += &label((left + 16.0, top - 34.0), "start", "font-size=\"15\" font-weight=\"600\"", title);
    let subtitle = format!("{subtitle}, good to {margin:.0} points. Orange is above the mean.");
    body += &label((left + 16.0, top - 14.0), "start", "fill=\"#57606a\"", &subtitle);
    Some(svg([left, top - 54.0, wide, height + 54.0], title, &body))
}

struct Drawing<'a> {
    game: &'a Game,
    board: &'a Board,
    /// Whether pieces stand where lines cross.
    on_points: bool,
    paints: [&'a str; 2],
}

impl Drawing<'_> {
    fn new(game: &Game) -> Drawing<'_> {
        let on_points =
            game.board().tiling() == Tiling::Graph || game.description().look.style.as_deref() == Some("points");
        Drawing { game, board: game.board(), on_points, paints: paints(game) }
    }

    fn centre(&self, cell: Cell) -> (f64, f64) {
        let ((x, y), pitch) =
            (self.board.centre(cell), if self.board.tiling() == Tiling::Pits { 1.2 * PITCH } else { PITCH });
        (x * pitch, y * pitch)
    }

    /// Left, top, width and height, with room for the labels.
    fn bounds(&self) -> [f64; 4] {
        let span = |of: fn((f64, f64)) -> f64| {
            let values = || self.board.cells().iter().map(|cell| of(self.centre(cell)));
            let least = values().fold(f64::MAX, f64::min);
            (least - 1.3 * PITCH, values().fold(least, f64::max) - least + 2.6 * PITCH)
        };
        let ((left, width), (top, height)) = (span(|at| at.0), span(|at| at.1));
        [left, top, width, height]
    }

    fn tile(&self, cell: Cell, scale: f64, style: &str) -> String {
        let ((x, y), half) = (self.centre(cell), scale * PITCH / 2.0);
        match self.board.tiling() {
            Tiling::Pits if Colour::BOTH.iter().any(|&colour| self.board.store(colour) == Some(cell)) => {
                rectangle([x - half, y - 2.2 * half, 2.0 * half, 4.4 * half], &format!("rx=\"{half}\" {style}"))
            }
            Tiling::Hexagons if !self.on_points => {
                let rise = half / 3_f64.sqrt();
                let corners = [(0.0, -2.0), (1.0, -1.0), (1.0, 1.0), (0.0, 2.0), (-1.0, 1.0), (-1.0, -1.0)];
                format!(
                    "<polygon points=\"{}\" {style}/>\n",
                    points(corners.map(|(dx, dy)| (x + dx * half, y + dy * rise)))
                )
            }
            Tiling::Squares if !self.on_points => rectangle([x - half, y - half, 2.0 * half, 2.0 * half], style),
            _ => circle((x, y), half * 0.95, style),
        }
    }

    /// Everything that never changes.
    fn board(&self) -> String {
        let (look, cells) = (&self.game.description().look, self.board.cells());
        let wood = look.board.as_deref().unwrap_or("#e8cf9b");
        let ink = if is_light(wood) { INK } else { "#14181c" };
        let (mut under, mut tiles, mut over) = (String::new(), String::new(), String::new());
        if self.on_points || self.board.tiling() == Tiling::Pits {
            let ([left, top, width, height], inset) = (self.bounds(), 0.65 * PITCH);
            let plate = [left + inset, top + inset, width - 2.0 * inset, height - 2.0 * inset];
            under += &rectangle(plate, &format!("rx=\"8\" fill=\"{wood}\""));
        }
        if self.on_points {
            let stroke = format!("stroke=\"{ink}\"");
            tiles.extend(lines(self.board).map(|[from, to]| line(self.centre(from), self.centre(to), &stroke)));
        }
        for cell in cells.iter() {
            let (at, (column, row)) = (self.centre(cell), self.board.column_and_row(cell));
            if self.on_points {
                tiles.extend(
                    (self.board.tiling() == Tiling::Graph).then(|| circle(at, 4.0, &format!("fill=\"{ink}\""))),
                );
                continue;
            }
            tiles += &self.tile(cell, 1.0, &format!("fill=\"{wood}\" stroke=\"{ink}\""));
            let shaded = look.style.as_deref() == Some("checkered") && (column + self.board.size().1 - row) % 2 == 1;
            if shaded || self.board.tiling() == Tiling::Pits {
                tiles += &self.tile(cell, 1.0, "fill=\"#3d2600\" opacity=\".22\"");
            }
        }
        for (region, name) in &look.marks {
            let owner = Colour::BOTH.into_iter().find(|&colour| self.game.colour_name(colour) == name);
            let fill = format!(
                "fill=\"{}\"",
                super::markup::escape(owner.map_or(name.as_str(), |colour| self.paints[colour.index()]))
            );
            let on_rim = self.board.regions().get("edge").is_some_and(|edge| (region - edge).is_empty());
            for cell in region.iter().filter(|&cell| cells.contains(cell)) {
                match owner.is_some() && on_rim && !self.on_points {
                    true => under += &self.tile(cell, 1.24, &format!("{fill} stroke=\"{ink}\"")),
                    false => over += &self.tile(cell, 0.9, &format!("{fill} opacity=\".4\"")),
                }
            }
        }
        under + &tiles + &over + &self.labels()
    }

    fn labels(&self) -> String {
        let text = |cell: Cell, (dx, dy): (f64, f64), text: &str| {
            let (x, y) = self.centre(cell);
            label((x + dx * PITCH, y + dy * PITCH), "middle", "fill=\"#57606a\"", text)
        };
        let cells = || self.board.cells().iter();
        let Some(grid) = self.board.grid() else {
            let offset = |cell: Cell| match self.board.tiling() {
                Tiling::Pits => (0.0, 1.8 * (self.board.centre(cell).1 - 0.5)),
                _ => (0.4, -0.4),
            };
            return cells()
                .filter(|&cell| offset(cell).1 != 0.0)
                .map(|cell| text(cell, offset(cell), self.board.name(cell)))
                .collect();
        };
        let below = if self.board.tiling() == Tiling::Hexagons { (0.52, 0.92) } else { (0.0, 0.9) };
        let name = |column: usize| {
            if self.game.numbers_columns() { (column + 1).to_string() } else { grid.column_label(column) }
        };
        let lowest: BTreeMap<usize, Cell> = cells().map(|cell| (self.board.column_and_row(cell).0, cell)).collect();
        let columns = lowest.into_iter().map(|(column, cell)| text(cell, below, &name(column)));
        let rows =
            self.board.rows().into_iter().map(|row| {
                text(row[0], (-0.95, 0.0), &grid.row_label(self.board.column_and_row(row[0]).1).to_string())
            });
        columns.chain(rows).collect()
    }

    fn pieces(&self, position: &Position) -> String {
        self.board.cells().iter().map(|cell| self.piece(cell, self.game.contents(position, cell))).collect()
    }

    fn piece(&self, cell: Cell, contents: Contents) -> String {
        let ((x, y), radius, description) = (self.centre(cell), 0.39 * PITCH, self.game.description());
        let mut shapes = String::new();
        let mut ink = "#24292f";
        for colour in Colour::BOTH.into_iter().filter(|colour| contents.colours[colour.index()]) {
            let style = format!("fill=\"{}\" stroke=\"#24292f\"", self.paints[colour.index()]);
            ink = if is_light(self.paints[colour.index()]) { "#24292f" } else { "#fafafa" };
            // A shared cell shows half of each stone.
            shapes += &match shapes.is_empty() {
                true => circle((x, y), radius, &style),
                false => format!(
                    "<path d=\"M{x:.1} {:.1}a{radius:.1} {radius:.1} 0 0 1 0 {:.1}z\" {style}/>",
                    y - radius,
                    2.0 * radius
                ),
            };
        }
        let symbol = contents.kind.map(|kind| &description.kinds[kind]).map(|kind| {
            let symbols = description.look.symbols.get(&kind.name);
            symbols
                .map_or(kind.letter.to_uppercase().to_string(), |pair| pair[usize::from(!contents.colours[0])].clone())
        });
        let seeds = (contents.seeds > 0).then(|| contents.seeds.to_string());
        let style = format!(
            "font-size=\"{}\" fill=\"{ink}\"",
            if symbol.as_ref().is_some_and(|it| !it.is_ascii()) { 24 } else { 17 }
        );
        shapes + &symbol.or(seeds).map(|text| label((x, y), "middle", &style, &text)).unwrap_or_default()
    }

    fn ring(&self, cell: Cell) -> String {
        circle(self.centre(cell), 0.44 * PITCH, MARK)
    }
}
