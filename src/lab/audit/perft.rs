//! Counting move sequences, the standard check of a move generator.

use crate::{Error, Game, Move, Node, Position, Progress, Result, Seat, Step};
use rayon::prelude::*;

/// Deeper than any count that could finish, except in a game of forced moves.
const DEEPEST: usize = 200;
/// More ways to set a game up than any count could go through.
const STARTS: usize = 1_000_000_000;
/// Positions one move on that are held at once, for the threads to share.
const BRANCHES: usize = 4096;

/// The number of move sequences of each length from 1 to `depth`.
///
/// A joint announcement is one move, chance branches without using depth, and a finished game has no moves.
///
/// ```
/// let game = gamelab::Game::load("tictactoe")?;
/// assert_eq!(gamelab::lab::perft(&game, &game.start(), 3, &Default::default())?, [9, 72, 504]);
/// # Ok::<(), gamelab::Error>(())
/// ```
pub fn perft(game: &Game, start: &Position, depth: usize, progress: &Progress) -> Result<Vec<u64>> {
    if depth > DEEPEST {
        return Err(Error::new(format!("a depth of {depth} is past the limit of {DEEPEST}")));
    }
    check_starts(game, start)?;
    let (mut first, mut later) = (vec![0; depth], vec![0_u64; depth.saturating_sub(1)]);
    let mut count_below = |branches: &mut Vec<Position>| -> Result<()> {
        progress.add_work(branches.len() as u64);
        let below = branches.par_drain(..).map(|position| {
            progress.check()?;
            let mut counts = vec![0; depth - 1];
            count(game, &position, &mut counts, &mut Vec::new())?;
            progress.advance(1);
            Ok(counts)
        });
        for more in below.collect::<Vec<Result<Vec<u64>>>>() {
            later.iter_mut().zip(more?).for_each(|(count, more)| *count = count.saturating_add(more));
        }
        Ok(())
    };
    let mut branches = Vec::new();
    visit(game, start, &mut first, &mut Vec::new(), &mut |position, _, _| {
        branches.push(position.clone());
        if branches.len() < BRANCHES { Ok(()) } else { count_below(&mut branches) }
    })?;
    count_below(&mut branches)?;
    Ok(first.into_iter().take(1).chain(later).collect())
}

/// Refuses a set-up that chance can deal in too many ways, judged by one deal.
fn check_starts(game: &Game, start: &Position) -> Result<()> {
    let (mut position, mut ways) = (start.clone(), 1_usize);
    while position.node() == Node::Chance && ways <= STARTS {
        ways = ways.saturating_mul(game.chances(&position).len());
        game.apply(&mut position, &Step::Chance(0))?;
    }
    let error = || Error::new(format!("chance can begin this game in more than the limit of {STARTS} ways"));
    if ways > STARTS { Err(error().help("count from one of them, with --position or --moves")) } else { Ok(()) }
}

/// Lists that are kept for reuse.
type Spare = Vec<Vec<Move>>;

/// Adds the sequences from a position to `counts`, on this thread.
pub(super) fn count(game: &Game, position: &Position, counts: &mut [u64], spare: &mut Spare) -> Result<()> {
    visit(game, position, counts, spare, &mut |position, counts, spare| count(game, position, counts, spare))
}

/// Counts a position's moves, and hands on the position after each if there is depth left.
fn visit<F>(game: &Game, position: &Position, counts: &mut [u64], spare: &mut Spare, deeper: &mut F) -> Result<()>
where
    F: FnMut(&Position, &mut [u64], &mut Spare) -> Result<()>,
{
    let Some((here, below)) = counts.split_first_mut() else { return Ok(()) };
    match position.node() {
        Node::Over(_) => {}
        Node::Choice(seat) if below.is_empty() => *here += game.count_moves(position, seat)? as u64,
        Node::Choice(seat) => {
            let mut moves = spare.pop().unwrap_or_default();
            game.list_moves(position, seat, &mut moves)?;
            *here += moves.len() as u64;
            for &chosen in &moves {
                let mut next = position.clone();
                game.play_unchecked(&mut next, chosen);
                deeper(&next, below, spare)?;
            }
            spare.push(moves);
        }
        Node::Joint => {
            let (first, second) =
                (game.announcements(position, Seat::First)?, game.announcements(position, Seat::Second)?);
            *here += (first.len() * second.len()) as u64;
            let goes_on = !below.is_empty();
            for (first, second) in
                first.iter().filter(|_| goes_on).flat_map(|first| second.iter().map(move |second| (first, second)))
            {
                let mut next = position.clone();
                game.play_joint(&mut next, [first, second]);
                deeper(&next, below, spare)?;
            }
        }
        Node::Chance => {
            for index in 0..game.chances(position).len() {
                let mut next = position.clone();
                game.apply(&mut next, &Step::Chance(index))?;
                visit(game, &next, counts, spare, deeper)?;
            }
        }
    }
    Ok(())
}
