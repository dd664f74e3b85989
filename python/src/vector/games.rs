//! Many games that are stepped together by numbered actions, with their chance, their ends and their restarts.

use super::choosing::{Choosing, Lanes};
use super::spelled::Spelled;
use super::whole::Whole;
use gamelab::{Alphabet, Batch, Error, Game, Node, Outcome, Planes, Position, Result, Rng, Seat};

/// What a seed's streams are for. Chance has its own, so that the same actions meet the same dice however they
/// were found.
const CHANCE: u64 = 0;
const DRAWS: u64 = 1;

pub struct Games {
    lanes: Lanes,
    choosing: Box<dyn Choosing>,
    planes: Planes,
    start: Position,
    auto_reset: bool,
    rng: Rng,
    /// The steps and resets since the seed was given.
    time: u64,
    /// For each lane, the end that a step has reported, and the time of that step.
    ends: Vec<Option<(Outcome, u64)>>,
    /// The fault of the rules that stopped play.
    fault: Option<Error>,
}

impl Games {
    pub fn new(game: &Game, games: usize, seed: u64, auto_reset: bool) -> Result<Games> {
        let (start, rng, alphabet) = (game.start(), Rng::new(seed), Alphabet::new(game));
        if matches!(start.node(), Node::Over(_)) {
            return Err(Error::new("the game is over before its first move"));
        }
        let choosing: Box<dyn Choosing> = match game.moves_by_action().filter(|_| !game.is_simultaneous()) {
            Some(moves) => Box::new(Whole::new(alphabet, moves)),
            None => Box::new(Spelled::new(alphabet, games, game.moves_per_turn())),
        };
        let lanes = Lanes {
            batch: Batch::new(game, games, &rng),
            nodes: vec![start.node(); games],
            seats: vec![Seat::First; games],
            // The last is PettingZoo's `wait`, which is never needed here.
            actions: game.actions().len() + 1,
        };
        let (planes, ends) = (Planes::new(game), vec![None; games]);
        let mut made = Games { lanes, choosing, planes, start, auto_reset, rng, time: 0, ends, fault: None };
        made.reset(Some(seed)).map(|()| made)
    }

    /// Does work that may meet a fault, after which the lanes mean nothing.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Games) -> Result<T>) -> Result<T> {
        self.sound()?;
        work(self).inspect_err(|error| self.fault = Some(error.clone()))
    }

    fn sound(&self) -> Result<()> {
        self.fault.clone().map_or(Ok(()), Err)
    }

    fn seed_lanes(&mut self) {
        let rng = self.rng.stream(CHANCE).stream(self.time);
        (0..self.ends.len()).for_each(|lane| self.lanes.batch.seed(lane, &rng.stream(lane as u64)));
    }

    /// Without a seed, the games go on from the last one.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        (self.rng, self.time) = seed.map_or((self.rng.clone(), self.time + 1), |seed| (Rng::new(seed), 0));
        self.fault = None;
        self.ends.fill(None);
        self.lanes.seats.fill(Seat::First);
        self.choosing.clear();
        self.seed_lanes();
        (0..self.ends.len()).for_each(|lane| self.lanes.batch.load(lane, &self.start));
        self.guarded(|games| games.settle().and_then(|()| games.choosing.open(&mut games.lanes)))
    }

    /// Lets chance decide wherever it must, and notes the nodes.
    fn settle(&mut self) -> Result<()> {
        let Lanes { batch, nodes, .. } = &mut self.lanes;
        batch.roll()?;
        nodes.iter_mut().enumerate().for_each(|(lane, node)| *node = batch.node(lane));
        Ok(())
    }

    pub fn step(&mut self, actions: &[i64]) -> Result<()> {
        if actions.len() != self.ends.len() {
            return Err(Error::new(format!("{} games need as many actions, not {}", self.ends.len(), actions.len())));
        }
        if let Some(lane) = self.guarded(|games| games.choosing.act(&mut games.lanes, actions))? {
            let names = self.lanes.batch.game().actions();
            let name = usize::try_from(actions[lane]).ok().and_then(|action| names.get(action));
            let name = name.map_or(String::new(), |name| format!(" (`{name}`)"));
            let error = Error::new(format!("action {}{name} is not legal in game {lane}", actions[lane]));
            return Err(error.help("see its legal_action_mask; no game was stepped"));
        }
        self.guarded(Games::advance)
    }

    fn advance(&mut self) -> Result<()> {
        self.time += 1;
        if self.lanes.batch.game().has_chance() {
            self.seed_lanes();
        }
        self.lanes.batch.apply()?;
        self.settle()?;
        for (lane, (node, end)) in self.lanes.nodes.iter_mut().zip(&mut self.ends).enumerate() {
            match *node {
                Node::Over(outcome) if self.auto_reset => {
                    self.lanes.batch.load(lane, &self.start);
                    (*node, *end) = (self.start.node(), Some((outcome, self.time)));
                }
                Node::Over(outcome) => *end = end.or(Some((outcome, self.time))),
                _ => *end = None,
            }
        }
        if self.start.node() == Node::Chance {
            // A game that its first roll ends is reported by the next step.
            self.settle()?;
        }
        self.choosing.open(&mut self.lanes)
    }

    pub fn random_actions(&mut self) -> Result<Vec<i64>> {
        self.guarded(|games| games.choosing.draw(&mut games.lanes, &games.rng.stream(DRAWS).stream(games.time)))
    }

    /// `out` must be all false. A game that is over takes any action.
    pub fn fill_mask(&mut self, out: &mut [bool]) -> Result<()> {
        self.guarded(|games| games.choosing.fill_mask(&mut games.lanes, out))?;
        let rows = out.chunks_exact_mut(self.lanes.actions).enumerate();
        rows.filter(|(lane, _)| !self.lanes.is_live(*lane)).for_each(|(_, row)| row.fill(true));
        Ok(())
    }

    /// What a seat sees in each game; by default the one that acts there.
    pub fn fill_observation(&mut self, seat: Option<Seat>, out: &mut [f32]) -> Result<()> {
        self.sound()?;
        for (lane, out) in out.chunks_exact_mut(self.planes.shape().iter().product()).enumerate() {
            let seat = seat.unwrap_or(self.lanes.seats[lane]);
            self.planes.fill_lane(&self.lanes.batch, lane, seat, out);
            self.choosing.mark(&self.lanes, &self.planes, lane, seat, out);
        }
        Ok(())
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> {
        self.lanes.seats.iter().copied()
    }

    /// The ends that steps have reported; with `fresh`, only those of the last step.
    pub fn outcomes(&self, fresh: bool) -> impl Iterator<Item = Option<Outcome>> {
        self.ends.iter().map(move |end| end.filter(|(_, time)| !fresh || *time == self.time).map(|(it, _)| it))
    }

    pub fn position(&self, lane: usize) -> Result<Position> {
        self.sound().map(|()| self.lanes.batch.position(lane))
    }
}
