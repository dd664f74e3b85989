//! Games that the network plays against itself, and the examples that they give, by TD(λ).

use super::network::{Head, Network};
use super::sample::step_at_random;
use super::search::{Search, Thought};
use super::weights::Example;
use crate::Result;
use crate::engine::{Game, Node, Outcome, Position, Rng, Seat};

/// A game is left after so many steps, and is then worth what the network says.
const LONGEST: usize = 600;
/// Up to so many of a game's first moves are random.
const OPENING: usize = 6;
/// It looks one step ahead.
const GLANCE: Thought = Thought { valuations: 0, breadth: 256, whim: 0.01 };
/// The share of its later moves that are random.
const STRAYING: f64 = 0.04;

/// A position of the game in hand.
struct Visit {
    /// None where the network is never asked.
    example: Option<Example>,
    sign: f32,
    /// What the search made of it, for the first seat.
    value: f32,
    /// Whether what followed says nothing of it, since the move was random.
    strayed: bool,
    /// Whether its move was taken back, so that the search's value was a mistake.
    is_mended: bool,
}

/// A run of games, which goes on from round to round.
pub(super) struct SelfPlay {
    /// None between games.
    position: Option<Position>,
    /// The position before the last move, if that may be taken back.
    before: Option<Position>,
    visits: Vec<Visit>,
    /// The positions that were taken back.
    lost: Vec<Example>,
    opening: usize,
    rng: Rng,
}

/// What one round gives.
#[derive(Default)]
pub(super) struct Harvest {
    pub examples: Vec<Example>,
    pub games: u64,
    pub valuations: u64,
    pub ticks: u64,
}

impl SelfPlay {
    pub fn new(rng: Rng) -> SelfPlay {
        SelfPlay { position: None, before: None, visits: Vec::new(), lost: Vec::new(), opening: 0, rng }
    }

    /// Plays on for so many ticks, of which making and reading one position takes `position_ticks`.
    pub fn play(&mut self, network: &Network, start: &Position, ticks: u64, position_ticks: u64) -> Result<Harvest> {
        let (game, layout) = (&network.wiring.game, &network.wiring.layout);
        let (mut search, mut harvest, mut visits) = (Search::new(game, network), Harvest::default(), 0);
        while harvest.ticks < ticks {
            let mut position = self.position.take().unwrap_or_else(|| start.clone());
            match position.node() {
                Node::Over(outcome) => {
                    self.finish(Some((outcome, layout.worth(game, &position, outcome))), layout.lambda, &mut harvest);
                }
                _ if self.visits.len() >= LONGEST => self.finish(None, layout.lambda, &mut harvest),
                _ => {
                    self.step(&mut position, &mut search)?;
                    self.position = Some(position);
                }
            }
            visits += 1;
            let reading = search.view.touched() + search.valuations * (30 + 3 * layout.numbers.len() as u64);
            let noting = visits * (100 + layout.patterns.len() as u64);
            harvest.ticks = 3 * ((search.made + visits) * position_ticks + reading + noting + 2 * search.steps) / 2;
        }
        Ok(Harvest { valuations: search.valuations, ..harvest })
    }

    fn step(&mut self, position: &mut Position, search: &mut Search) -> Result<()> {
        let (game, rng, head) = (search.game, &mut self.rng, Head::index(position));
        let is_chance = position.node() == Node::Chance;
        let example = (position.contested().is_none() && !position.offers_swap()).then(|| Example {
            rows: search.view.active(position),
            head,
            value: 0.0,
            is_drawn: false,
        });
        let value = search.run(position, GLANCE, rng)?;
        let before = self.before.take().filter(|_| search.is_exact());
        if let Some(blocked) = before.and_then(|before| blocked(game, before, position, search, value)) {
            self.lost.extend(example.map(|it| Example { value: search.view.sign(head, position) * value, ..it }));
            self.visits.last_mut().into_iter().for_each(|visit| visit.is_mended = true);
            *position = blocked;
            return Ok(());
        }
        let strayed = !is_chance && (self.visits.len() < self.opening || !search.is_exact() && rng.unit() < STRAYING);
        self.visits.push(Visit { example, sign: search.view.sign(head, position), value, strayed, is_mended: false });
        match position.node() {
            Node::Choice(_) if !strayed => {
                self.before = Some(position.clone());
                game.play_unchecked(position, search.choice());
            }
            Node::Joint if !strayed => {
                let [first, second] = Seat::BOTH.map(|seat| search.best(seat, rng));
                game.play_joint(position, [&first, &second]);
            }
            _ => _ = step_at_random(game, position, rng)?,
        }
        Ok(())
    }

    /// Gives each position a blend of the values after it. `end` is the outcome and its worth, if the game is over.
    fn finish(&mut self, end: Option<(Outcome, f32)>, lambda: f32, harvest: &mut Harvest) {
        let (mut later, is_drawn) = (end.map(|(_, worth)| worth), !matches!(end, Some((Outcome::Win(_), _))));
        for visit in self.visits.drain(..).rev() {
            let lambda = if visit.is_mended { 1.0 } else { lambda };
            let blend = |later: f32| lambda * later + (1.0 - lambda) * visit.value;
            let value = later.filter(|_| !visit.strayed).map_or(visit.value, blend);
            harvest.examples.extend(visit.example.map(|it| Example { value: visit.sign * value, is_drawn, ..it }));
            later = Some(value);
        }
        harvest.examples.append(&mut self.lost);
        (harvest.games, self.before) = (harvest.games + 1, None);
        self.opening = self.rng.below(OPENING + 1);
    }
}

/// Where the last move allowed a win at once: the position after making that very move instead, if it is legal.
/// One step ahead shows no threat, so without this the games would teach nothing of defence.
fn blocked(game: &Game, mut before: Position, now: &Position, search: &Search, value: f32) -> Option<Position> {
    let wins = now.node() == Node::Choice(if value > 0.0 { Seat::First } else { Seat::Second }) && value != 0.0;
    (wins && before.node() != now.node() && game.play_if_legal(&mut before, search.choice())).then_some(before)
}
