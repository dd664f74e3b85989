//! How numbered actions become the choices of a batch.

use gamelab::{Batch, Node, Planes, Result, Rng, Seat};

/// A batch, and the node of each lane as the last step left it. No lane waits for chance.
pub struct Lanes {
    pub batch: Batch,
    pub nodes: Vec<Node>,
    /// Who acts next in each lane, or acted last if its game is over.
    pub seats: Vec<Seat>,
    /// The number of actions.
    pub actions: usize,
}

impl Lanes {
    pub fn is_live(&self, lane: usize) -> bool {
        !matches!(self.nodes[lane], Node::Over(_))
    }

    pub fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&lane| self.is_live(lane))
    }
}

/// An error from any of these is a fault of the rules.
pub trait Choosing: Send {
    /// Forgets all that was begun.
    fn clear(&mut self);

    /// Catches up after the batch has moved on.
    fn open(&mut self, lanes: &mut Lanes) -> Result<()>;

    /// Sets the legal actions in the rows of the live lanes, which are all false.
    fn fill_mask(&mut self, lanes: &mut Lanes, out: &mut [bool]) -> Result<()>;

    /// For each lane, the next action of a move that is drawn uniformly. It is the same until the next step.
    fn draw(&mut self, lanes: &mut Lanes, rng: &Rng) -> Result<Vec<i64>>;

    /// Takes an action in each live lane. If one is illegal it takes none, and gives that lane.
    fn act(&mut self, lanes: &mut Lanes, actions: &[i64]) -> Result<Option<usize>>;

    /// Adds to an observation what a seat has chosen so far.
    fn mark(&self, _: &Lanes, _: &Planes, _lane: usize, _: Seat, _out: &mut [f32]) {}
}
