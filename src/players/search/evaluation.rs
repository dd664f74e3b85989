//! What a position is worth where the search stops. Values are for the first seat.

use super::connection::Connection;
use super::context::for_seat;
use super::lines::open_lines;
use crate::board::Colour;
use crate::engine::{Children, Game, Measure, Node, Outcome, Policy, Position, Rng};
use crate::language::description::Verdict;
use crate::language::did_you_mean;
use crate::language::tree::{Expr, Operator, Term, Type, UNIT};
use crate::players::play::draw_chance;
use crate::{Error, Result};

/// The value of a win, before its margin. No evaluation reaches a third of it.
pub(crate) const WIN: f64 = 1_000_000.0;

/// Added to a win for each move of depth left, so that of equal wins the sooner is better.
const HASTE: f64 = 1.0 / (1 << 24) as f64;

const NAMES: [&str; 7] = ["estimate", "score", "distance", "lines", "material", "mobility", "none"];

/// Something that a colour has more or less of.
enum Feature {
    /// A number of the rules, and how many of it make 1.
    Counted(Measure, f64),
    /// The cells that it needs for the nearest of its connections.
    Distance(Vec<Connection>),
    Mobility,
}

/// A weighted sum of features, each the first seat's less the second's.
pub(crate) struct Evaluation {
    terms: Vec<(&'static str, Feature, f64)>,
    /// 1 if a high score is good, -1 if a low one is, and 0 if there is no score.
    score_sign: f64,
}

impl Evaluation {
    /// The evaluation of that name, or else the best that the description offers.
    pub fn new(game: &Game, name: Option<&str>) -> Result<Evaluation> {
        let description = game.description();
        let side = description.side(Colour::First);
        let lowest = description.ends.iter().any(|end| end.verdict == Verdict::LowestScore);
        let score_sign = side.score.as_ref().map_or(0.0, |_| if lowest { -1.0 } else { 1.0 });
        let counted = |of: &dyn Fn(Colour) -> Option<Expr>, unit: i64| {
            Some(Feature::Counted(game.measure([of(Colour::First)?, of(Colour::Second)?]), unit as f64))
        };
        let term = |name: &str| {
            let (feature, weight) = match name {
                "estimate" => (counted(&|colour| description.side(colour).estimate.clone(), UNIT)?, 1.0),
                "score" => (counted(&|colour| description.side(colour).score.clone(), UNIT)?, score_sign),
                "distance" => Connection::all(game).map(|(goals, sign)| (Feature::Distance(goals), -sign))?,
                "lines" => open_lines(game).map(|(lines, sign)| (Feature::Counted(lines, 1.0), sign))?,
                "material" => {
                    let pieces = |colour| Some(Expr::new(Term::Pieces(colour), Type::Set).count());
                    (counted(&pieces, 1)?, having(game).or(moving(game)).unwrap_or(1.0))
                }
                _ => (Feature::Mobility, moving(game).unwrap_or(1.0)),
            };
            Some((*NAMES.iter().find(|known| **known == name)?, feature, weight))
        };
        let terms = match name {
            None => match ["estimate", "score", "distance", "lines"].into_iter().find_map(term) {
                Some(term) => vec![term],
                None => {
                    let sample = Sample::of(game);
                    let material = term("material").filter(|_| sample.captures);
                    let mobility = moving(game).filter(|_| sample.blocks);
                    let weight = if material.is_some() { 1.0 / 16.0 } else { 1.0 };
                    material
                        .into_iter()
                        .chain(mobility.map(|sign| ("mobility", Feature::Mobility, sign * weight)))
                        .collect()
                }
            },
            Some("none") => Vec::new(),
            Some(name) if NAMES.contains(&name) => vec![term(name).ok_or_else(|| {
                let lack = match name {
                    "distance" => "goal of connecting sides".into(),
                    "lines" => "goal of making a line".into(),
                    _ => format!("`{name}`"),
                };
                Error::new(format!("{} has no {lack} to evaluate by", game.name()))
                    .help("leave the evaluation out, and one is drawn from the rules")
            })?],
            Some(name) => {
                return Err(Error::new(format!("there is no evaluation `{name}`")).help(did_you_mean(name, NAMES)));
            }
        };
        Ok(Evaluation { terms, score_sign })
    }

    /// The features in use, such as `material + mobility`.
    pub fn name(&self) -> String {
        let names = self.terms.iter().map(|(name, ..)| *name);
        if self.terms.is_empty() { "none".into() } else { names.collect::<Vec<_>>().join(" + ") }
    }

    /// Whether it counts both colours' moves, which costs more the more there are.
    pub fn counts_moves(&self) -> bool {
        self.terms.iter().any(|(_, feature, _)| matches!(feature, Feature::Mobility))
    }

    /// The value of an unfinished game.
    pub(super) fn of(&self, game: &Game, position: &Position) -> Result<f64> {
        game.check(position)?;
        let mut sum = 0.0;
        for (_, feature, weight) in &self.terms {
            sum += weight * feature.lead(feature.read(game, position)?);
        }
        Ok(for_seat(position.seat(Colour::First), compress(sum)))
    }

    /// Whether `of_each` can work out the values of many positions at once.
    pub(super) fn is_parallel(&self) -> bool {
        let is_path = |goals: &[Connection]| matches!(goals, [Connection::Path(_)]);
        self.terms.iter().all(|(_, feature, _)| !matches!(feature, Feature::Distance(goals) if !is_path(goals)))
    }

    /// Puts into `values` the value of each open child for the first colour, just as `of` would find it.
    pub(super) fn of_each(&self, children: &mut Children<'_>, values: &mut [f64]) -> Option<()> {
        values.fill(0.0);
        for (_, feature, weight) in &self.terms {
            let mut add = |child: usize, numbers: [i64; 2]| values[child] += weight * feature.lead(numbers);
            match feature {
                Feature::Counted(measure, _) => measure.read_each(children, add)?,
                Feature::Distance(goals) => match &goals[..] {
                    [Connection::Path(measure)] => measure.read_each(children, add)?,
                    _ => return None,
                },
                Feature::Mobility => {
                    let counts = [children.count_moves(Colour::First)?, children.count_moves(Colour::Second)?];
                    (0..children.count)
                        .for_each(|child| add(child, [counts[0][child] as i64, counts[1][child] as i64]));
                }
            }
        }
        values.iter_mut().for_each(|value| *value = compress(*value));
        Some(())
    }

    /// The value of a game that ended with `depth` moves of the search left.
    pub(super) fn of_end(&self, game: &Game, position: &Position, outcome: Outcome, depth: u32) -> f64 {
        let Outcome::Win(winner) = outcome else { return 0.0 };
        let score = |seat| game.score(position, seat).unwrap_or(0.0);
        let margin = compress(self.score_sign * (score(winner) - score(winner.other())));
        for_seat(winner, WIN + margin + HASTE * f64::from(depth))
    }

    /// Whether a deeper search cannot change this value of a game without chance. A margin can still change.
    pub(super) fn is_final(&self, value: f64) -> bool {
        self.score_sign == 0.0 && value.abs() >= WIN
    }
}

impl Feature {
    /// By colour.
    #[inline]
    fn read(&self, game: &Game, position: &Position) -> Result<[i64; 2]> {
        match self {
            Feature::Counted(measure, _) => measure.read(game, position),
            Feature::Distance(goals) => goals.iter().try_fold([i64::MAX; 2], |nearest, goal| {
                goal.distances(game, position).map(|[first, second]| [first.min(nearest[0]), second.min(nearest[1])])
            }),
            // Before the dice fall, nobody has a move.
            Feature::Mobility if position.node() == Node::Chance => Ok([0; 2]),
            Feature::Mobility => Ok(Colour::BOTH.map(|colour| game.mobility(position, colour) as i64)),
        }
    }

    /// The first colour's less the second's.
    #[inline]
    fn lead(&self, [first, second]: [i64; 2]) -> f64 {
        (first as f64 - second as f64) / if let Feature::Counted(_, unit) = self { *unit } else { 1.0 }
    }
}

/// Keeps the order of values, and holds the largest far below a win.
fn compress(value: f64) -> f64 {
    const LINEAR: f64 = WIN / 10.0;
    if value.abs() <= LINEAR {
        value
    } else {
        (LINEAR + LINEAR / 10.0 * libm::log(value.abs() / LINEAR)).copysign(value)
    }
}

/// The plain conditions in a colour's ends, each with 1 if it leads to a win and -1 if to a loss.
pub(super) fn conditions(game: &Game, colour: Colour) -> Vec<(&Term, f64)> {
    fn gather<'a>(condition: &'a Expr, sign: f64, found: &mut Vec<(&'a Term, f64)>) {
        match condition.term() {
            Term::Not(inner) => gather(inner, -sign, found),
            Term::Binary(Operator::And | Operator::Or, a, b) => [a, b].into_iter().for_each(|c| gather(c, sign, found)),
            term => found.push((term, sign)),
        }
    }
    let (description, mut found) = (game.description(), Vec::new());
    for (end, condition) in description.ends.iter().zip(&description.side(colour).ends) {
        match end.verdict {
            Verdict::Win => gather(condition, 1.0, &mut found),
            Verdict::Lose => gather(condition, -1.0, &mut found),
            _ => {}
        }
    }
    found
}

/// 1 if the ends reward having a move, and -1 if they reward having none.
fn moving(game: &Game) -> Option<f64> {
    conditions(game, Colour::First).into_iter().find_map(|(term, sign)| match term {
        Term::Stuck(colour) => Some(-own(*colour) * sign),
        Term::Can(colour, _) => Some(own(*colour) * sign),
        _ => None,
    })
}

/// 1 if the ends reward having a piece, and -1 if they reward having none.
fn having(game: &Game) -> Option<f64> {
    conditions(game, Colour::First).into_iter().find_map(|(term, sign)| match term {
        Term::Any(set) => match set.term() {
            Term::Pieces(colour) => Some(own(*colour) * sign),
            _ => None,
        },
        _ => None,
    })
}

fn own(colour: Colour) -> f64 {
    if colour == Colour::First { 1.0 } else { -1.0 }
}

/// What happens in a few fixed random games. Rules can say it in too many ways to read.
#[derive(Default)]
struct Sample {
    /// Some move takes an opponent's piece.
    captures: bool,
    /// Some game is ended by a rule about having a move.
    blocks: bool,
}

impl Sample {
    fn of(game: &Game) -> Sample {
        let (rng, mut position, mut sample) = (&mut Rng::new(0), game.start(), Sample::default());
        let ends = &game.description().side(Colour::First).ends;
        for _ in 0..1000 {
            match position.node() {
                Node::Choice(seat) => {
                    let Ok(&[chosen]) = game.announce(&position, seat, Policy::Random, rng).as_deref() else { break };
                    let opponent = position.colour(seat).other();
                    let before = game.pieces(&position, opponent).len();
                    game.play_unchecked(&mut position, chosen);
                    sample.captures |= game.pieces(&position, opponent).len() < before;
                }
                Node::Chance => {
                    let index = draw_chance(game, &position, rng);
                    game.play_chance(&mut position, index);
                }
                Node::Joint | Node::Over(_) => {
                    let about_moves = |term: &Term| matches!(term, Term::Stuck(_) | Term::Can(..));
                    sample.blocks |= position.end_reached().is_some_and(|end| ends[end].mentions(&about_moves));
                    position = game.start();
                }
            }
        }
        sample
    }
}
