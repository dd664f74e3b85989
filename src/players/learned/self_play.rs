//! Games that the network plays against itself, and the examples that they give, by TD(λ).

use super::knob; // KNOB
use super::network::{Head, Network};
use super::sample::step_at_random;
use super::search::{Search, Thought};
use super::weights::Example;
use crate::Result;
use crate::engine::{Node, Outcome, Position, Rng, Seat};

/// A game is left after so many steps, and is then worth what the network says.
const LONGEST: usize = 600;
/// Up to so many of a game's first moves are random.
const OPENING: usize = 6;
/// The most moves that are valued in one position.
const BREADTH: usize = 256;

/// A position of the game in hand.
struct Visit {
    /// None where the network is never asked.
    example: Option<Example>,
    sign: f32,
    /// What the search made of it, for the first seat.
    value: f32,
    /// Whether what followed says nothing of it, since the move was random.
    strayed: bool,
}

/// A run of games, which goes on from round to round.
pub(super) struct SelfPlay {
    /// None between games.
    position: Option<Position>,
    visits: Vec<Visit>,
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
    pub parts: [u64; 4], // KNOB
}

impl SelfPlay {
    pub fn new(rng: Rng) -> SelfPlay {
        SelfPlay { position: None, visits: Vec::new(), opening: 0, rng }
    }

    /// Plays on for so many ticks, of which making and reading one position takes `position_ticks`.
    pub fn play(&mut self, network: &Network, start: &Position, ticks: u64, position_ticks: u64) -> Result<Harvest> {
        let (game, layout) = (&network.wiring.game, &network.wiring.layout);
        let knobs = [knob("TVAL", 0.0), knob("EPS", 0.04), knob("LAMBDA", 0.75), knob("GAMMA", 0.0)];
        let (mut search, mut harvest, mut visits) = (Search::new(game, network), Harvest::default(), 0);
        while harvest.ticks < ticks {
            let mut position = self.position.take().unwrap_or_else(|| start.clone());
            match position.node() {
                Node::Over(outcome) => {
                    self.finish(Some((outcome, layout.worth(game, &position, outcome))), &mut harvest, knobs);
                }
                _ if self.visits.len() >= LONGEST => self.finish(None, &mut harvest, knobs),
                _ => {
                    self.step(&mut position, &mut search, knobs)?;
                    self.position = Some(position);
                }
            }
            visits += 1;
            let reading = search.view.touched() + search.valuations * (30 + 3 * layout.numbers.len() as u64);
            let noting = visits * (100 + layout.patterns.len() as u64);
            harvest.parts = [(search.made + visits) * position_ticks, reading, noting, search.steps]; // KNOB
            harvest.ticks = 3 * ((search.made + visits) * position_ticks + reading + noting + 2 * search.steps) / 2;
        }
        Ok(Harvest { valuations: search.valuations, ..harvest })
    }

    fn step(&mut self, position: &mut Position, search: &mut Search, knobs: [f64; 4]) -> Result<()> {
        let (game, rng, head) = (search.game, &mut self.rng, Head::index(position));
        let is_chance = position.node() == Node::Chance;
        let example = (position.contested().is_none() && !position.offers_swap()).then(|| Example {
            rows: search.view.active(position),
            head,
            value: 0.0,
            is_drawn: false,
        });
        let thought = Thought {
            valuations: if is_chance { 0 } else { knobs[0] as u64 },
            breadth: BREADTH,
            exploration: 0.1,
            whim: 0.01,
        };
        let value = search.run(position, thought, rng)?;
        let strayed = !is_chance && (self.visits.len() < self.opening || !search.is_exact() && rng.unit() < knobs[1]);
        self.visits.push(Visit { example, sign: search.view.sign(head, position), value, strayed });
        match position.node() {
            Node::Choice(_) if !strayed => game.play_unchecked(position, search.choice()),
            Node::Joint if !strayed => {
                let [first, second] = Seat::BOTH.map(|seat| search.best(seat, rng));
                game.play_joint(position, [&first, &second]);
            }
            _ => _ = step_at_random(game, position, rng)?,
        }
        Ok(())
    }

    /// Gives each position a blend of the values after it. `end` is the outcome and its worth, if the game is over.
    fn finish(&mut self, end: Option<(Outcome, f32)>, harvest: &mut Harvest, knobs: [f64; 4]) {
        let (lambda, haste) = (knobs[2] as f32, 1.0 - knobs[3] as f32 / (self.visits.len() + 10) as f32);
        let (mut later, is_drawn) = (end.map(|(_, worth)| worth), !matches!(end, Some((Outcome::Win(_), _))));
        for visit in self.visits.drain(..).rev() {
            let blend = |later: f32| lambda * later + (1.0 - lambda) * visit.value;
            let value = haste * later.filter(|_| !visit.strayed).map_or(visit.value, blend);
            harvest.examples.extend(visit.example.map(|it| Example { value: visit.sign * value, is_drawn, ..it }));
            later = Some(value);
        }
        harvest.games += 1;
        self.opening = self.rng.below(OPENING + 1);
    }
}
