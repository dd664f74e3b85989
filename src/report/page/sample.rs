//! The sample game, which a reader can step through.

use crate::Result;
use crate::board::Cell;
use crate::engine::{Game, Node, Outcome, Position, Seat, Step};
use crate::lab::Evaluation;
use crate::report::board_svg::film;
use crate::report::charts::sample_chances;
use crate::report::markup::escape;

/// A longer sample game is shown this far.
const SAMPLE_STEPS: usize = 600;

pub(super) fn sample(game: &Game, start: &Position, evaluation: &Evaluation) -> Result<String> {
    let names = &evaluation.sample.steps[..evaluation.sample.steps.len().min(SAMPLE_STEPS)];
    let (mut position, mut frames) = (start.clone(), vec![(start.clone(), Vec::new())]);
    let mut buttons = String::from("<button>start</button>\n");
    for name in names {
        let step = game.parse_step(&position, name)?;
        game.apply(&mut position, &step)?;
        let changed = |&cell: &Cell| game.contents(&position, cell) != game.contents(&frames[frames.len() - 1].0, cell);
        let marked = match step {
            // A column's top cell is not where the piece went.
            _ if game.description().rules.iter().any(|rule| rule.by_column) => {
                game.board().cells().iter().filter(changed).collect()
            }
            Step::Move(made) => made.cells().collect(),
            Step::Joint(announced) => announced.iter().flatten().flat_map(|made| made.cells()).collect(),
            Step::Chance(_) => frames[frames.len() - 1].1.clone(),
        };
        frames.push((position.clone(), marked));
        buttons += &format!("<button>{}</button>\n", escape(name));
    }
    let ending = match position.node() {
        Node::Over(Outcome::Win(seat)) => {
            let place = if seat == Seat::First { "first" } else { "second" };
            format!("The {place} player ({}) wins.", game.colour_name(position.colour(seat)))
        }
        Node::Over(Outcome::Draw) => "The game is drawn.".into(),
        Node::Over(Outcome::Unfinished) => "The game is stopped unfinished.".into(),
        _ => format!("Only the first {SAMPLE_STEPS} steps are shown."),
    };
    Ok(format!(
        "<div class=\"panels sample\">\n<div>{}<p class=\"controls\">\
         <button data-by=\"-1\" aria-label=\"Back\">&lsaquo;</button>\
         <input type=\"range\" aria-label=\"Step\" min=\"0\" max=\"{steps}\" value=\"{steps}\">\
         <button data-by=\"1\" aria-label=\"Forward\">&rsaquo;</button><output></output></p></div>\n\
         <div>{}<p class=\"steps\">\n{buttons}</p>\n<p class=\"note\">{}</p>\n</div>\n</div>\n",
        film(game, &frames),
        sample_chances(evaluation).unwrap_or_default(),
        escape(&ending),
        steps = names.len(),
    ))
}
