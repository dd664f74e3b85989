//! Random playouts of a game that only fills its board (see `analysis::filling`).
//!
//! The order of play is a shuffle of the empty cells, and a bisection finds the first finished position in it.
//! So the ends are tested a few times a game, not after every move.

use super::transfer::outcome;
use super::{Block, Done, Playout, Run, Starts, Stop};
use crate::Result;
use crate::board::{CellSet, Colour, bits_of};
use crate::engine::compiler::{Pass, Queue, Register};
use crate::engine::machine::{QUEUES, Registers};
use crate::engine::state::{Node, Outcome, Position, Rng, scale};

/// The first test comes no later than this, so that a short game on a large board is not shuffled whole.
const FIRST_TEST: usize = 48;
/// The queues of a game that `Pass::Glance` or `Pass::Judge` finds to be over, or maybe over.
const ENDS: [Queue; 5] =
    [Queue::Won(Colour::First), Queue::Won(Colour::Second), Queue::Drawn, Queue::Unfinished, Queue::Judge];

/// One game. Counts are of the stones added to its start.
struct Filling {
    index: usize,
    rng: Rng,
    mover: Colour,
    moves: u32,
    is_swapped: bool,
    /// The stones after which the second player swaps, if the game gets so far.
    swap: Option<usize>,
    /// The empty cells; the first `shuffled` are in the order of play.
    order: Vec<u16>,
    shuffled: usize,
    on_board: usize,
    /// The game goes on after `open` stones, and after `over` it is in this queue.
    open: usize,
    over: usize,
    end: Option<Queue>,
}

impl Filling {
    /// `order` holds the empty cells.
    fn new(index: usize, start: &Position, mut rng: Rng, order: Vec<u16>, cap: u32) -> Filling {
        let (mover, room) = (start.mover.unwrap_or(Colour::First), cap.saturating_sub(start.moves).max(1) as usize);
        let before = usize::from(mover == Colour::First);
        let swaps = start.may_swap && before < room.min(order.len()) && rng.below(order.len() - before + 1) == 0;
        Filling {
            index,
            rng,
            mover,
            moves: start.moves,
            is_swapped: start.swapped,
            swap: swaps.then_some(before),
            shuffled: 0,
            on_board: 0,
            open: 0,
            over: order.len().min(room - usize::from(swaps)) + 1,
            end: None,
            order,
        }
    }

    fn shuffle_to(&mut self, count: usize) {
        let (mut rng, order) = (self.rng.clone(), &mut self.order[..]);
        let mut at = self.shuffled;
        // Each word of the stream serves two cells, or one if the next is past the end.
        while at < count {
            let word = rng.next_u64();
            for half in [word as u32, (word >> 32) as u32] {
                if let Some(offset) =
                    Some(order.len() - at).filter(|left| *left > 0).and_then(|left| scale(half, left as u32))
                {
                    order.swap(at, at + offset as usize);
                    at += 1;
                }
            }
        }
        (self.rng, self.shuffled) = (rng, at);
    }

    /// Adds or takes back stones until `count` are on the board. Each colour's stones take `width` registers.
    #[inline]
    fn show(&mut self, count: usize, registers: Registers<'_>, width: usize, lane: usize) {
        self.shuffle_to(count);
        let first = count.min(self.on_board);
        let mut plane = (self.mover.index() + first) % 2 * width;
        for &cell in &self.order[first..count.max(self.on_board)] {
            let register = plane + usize::from(cell / 64);
            registers.set(register, lane, registers.get(register, lane) ^ 1 << (cell % 64));
            plane = width - plane;
        }
        self.on_board = count;
    }

    fn stones(&self) -> usize {
        if self.end.is_some() { self.over } else { self.open }
    }

    /// Whether it has swapped, once its length is known.
    fn swaps(&self) -> bool {
        self.swap.is_some_and(|before| self.open >= before)
    }

    fn length(&self) -> u32 {
        self.moves + self.stones() as u32 + u32::from(self.swaps())
    }
}

impl Run<'_> {
    pub(super) fn fill(&self, mut block: Block, cells: &CellSet, starts: Starts<'_, '_>, done: Done<'_>) -> Result<()> {
        let (width, lanes) = (self.compiled.plan.fields.width, block.registers().lanes);
        let (mut starts, mut games) = (starts.enumerate().fuse(), Vec::<Filling>::with_capacity(lanes));
        let (mut spare, mut board, mut empty) = (Vec::<Vec<u16>>::new(), Vec::new(), Vec::new());
        loop {
            self.watcher.map_or(Ok(()), crate::Progress::check)?;
            while games.len() < lanes
                && let Some((index, (start, rng))) = starts.next()
            {
                self.check(start)?;
                if let Node::Over(outcome) = start.node() {
                    done(index, Playout { outcome, moves: start.moves });
                    continue;
                }
                block.lane(games.len()).show(start);
                if board[..] != start.words[..] {
                    let open = |word: usize| cells.word(word) & !start.words[word] & !start.words[width + word];
                    board = start.words.to_vec();
                    empty.clear();
                    (0..width).for_each(|word| empty.extend(bits_of(open(word)).map(|bit| (64 * word + bit) as u16)));
                }
                let mut order = spare.pop().unwrap_or_default();
                order.clone_from(&empty);
                games.push(Filling::new(index, start, rng, order, self.cap));
            }
            if games.is_empty() {
                return Ok(());
            }
            find_ends(&mut block, &mut games).map_err(|stop| self.stopped(&block, stop))?;
            for game in games.drain(..) {
                let outcome = game.end.and_then(|end| outcome(end, game.is_swapped || game.swaps()));
                done(game.index, Playout { outcome: outcome.unwrap_or(Outcome::Unfinished), moves: game.length() });
                spare.push(game.order);
            }
        }
    }
}

/// Leaves each game's last position in `open` or `over`, and in `end` the queue of its outcome.
fn find_ends(block: &mut Block, games: &mut [Filling]) -> std::result::Result<(), Stop> {
    let width = block.compiled.plan.fields.width;
    let select = |games: &[Filling], test: fn(&Filling) -> bool| {
        games.iter().enumerate().fold(0, |lanes, (lane, game)| lanes | u64::from(test(game)) << lane)
    };
    while let lanes @ 1.. = select(games, |game| game.open + 1 < game.over) {
        for lane in bits_of(lanes) {
            let game = &mut games[lane];
            let count = game.open.midpoint(game.over).min(game.open + game.open.max(FIRST_TEST));
            game.show(count, block.registers(), width, lane);
        }
        block.run(Pass::Glance, lanes)?;
        let mut going = lanes;
        for end in ENDS {
            going &= !block.waiting(end);
            bits_of(block.take(end))
                .for_each(|lane| (games[lane].over, games[lane].end) = (games[lane].on_board, Some(end)));
        }
        bits_of(going).for_each(|lane| games[lane].open = games[lane].on_board);
    }
    let unsure = select(games, |game| game.end.is_none_or(|end| end == Queue::Judge));
    for lane in bits_of(unsure) {
        let game = &mut games[lane];
        game.show(game.stones(), block.registers(), width, lane);
        block.lane(lane).set(Register::Mover, ((game.mover.index() + game.stones()) % 2) as u64);
        block.lane(lane).set(Register::Moves, game.length().into());
    }
    block.run(Pass::Judge { is_stuck: false }, unsure)?;
    for end in ENDS {
        for lane in bits_of(block.take(end)) {
            (games[lane].over, games[lane].end) = (games[lane].stones(), Some(end));
        }
    }
    // A game that is still not over has filled its board.
    let full = std::mem::replace(&mut block.queues, [0; QUEUES]).into_iter().fold(0, |all, lanes| all | lanes);
    block.blocked(full)
}
