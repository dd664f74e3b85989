//! How fast games are played.

use super::perft;
use crate::players::{Player, play_game};
use crate::{Game, Node, Position, Result, Rng, Tally};
use rayon::prelude::*;
use serde::Serialize;
use std::time::{Duration, Instant};

/// Fewer games than this leave the engine's lanes idle, so they would not show its speed.
const BLOCK: u64 = 64;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Speed {
    pub playouts_per_second: f64,
    pub moves_per_second: f64,
    pub mean_moves: f64,
    pub first_wins: f64,
    pub playouts: u64,
    pub seconds: f64,
    pub threads: usize,
}

/// Some games, by the code that rollouts use.
fn play(game: &Game, start: &Position, players: [&dyn Player; 2], games: u64, rng: &Rng) -> Result<Tally> {
    if let [Some(first), Some(second)] = players.map(Player::policy) {
        return game.playouts(start, [first, second], games, rng);
    }
    let mut tally = Tally::default();
    for index in 0..games {
        let end = play_game(game, start, players, &rng.stream(index))?.end;
        if let Node::Over(outcome) = end.node() {
            tally.outcomes[outcome.index()] += 1;
        }
        tally.moves += u64::from(end.moves_made() - start.moves_made());
    }
    Ok(tally)
}

/// Plays on each thread until the time is up.
pub(crate) fn bench(
    game: &Game,
    start: &Position,
    players: [&dyn Player; 2],
    time: Duration,
    threads: usize,
    rng: &Rng,
) -> Result<Speed> {
    let began = Instant::now();
    let work = |thread: usize| {
        let (mut tally, mut games) = (Tally::default(), 1);
        for batch in 0.. {
            let before = began.elapsed();
            tally += play(game, start, players, games, &rng.stream(thread as u64).stream(batch))?;
            if began.elapsed() >= time {
                break;
            } else if games == 1 && players.iter().all(|player| player.policy().is_some()) {
                games = BLOCK;
            } else if (began.elapsed() - before) * 8 < time {
                games *= 8;
            }
        }
        Ok(tally)
    };
    let mut tally = Tally::default();
    for part in (0..threads).into_par_iter().map(work).collect::<Vec<Result<Tally>>>() {
        tally += part?;
    }
    let (seconds, games) = (began.elapsed().as_secs_f64(), tally.games() as f64);
    Ok(Speed {
        playouts_per_second: games / seconds,
        moves_per_second: tally.moves as f64 / seconds,
        mean_moves: tally.moves as f64 / games,
        first_wins: tally.outcomes[0] as f64 / games,
        playouts: tally.games(),
        seconds,
        threads,
    })
}

/// Move sequences counted in a second on one thread, at a depth that fits the time.
pub(crate) fn bench_perft(game: &Game, start: &Position, time: Duration) -> Result<f64> {
    let (began, mut depth) = (Instant::now(), 1);
    let (mut nodes, mut spent) = (0, Duration::ZERO);
    loop {
        let (mut counts, before) = (vec![0; depth], Instant::now());
        perft::count(game, start, &mut counts, &mut Vec::new())?;
        (nodes, spent) = (nodes + counts.iter().sum::<u64>(), spent + before.elapsed());
        if began.elapsed() >= time {
            return Ok(nodes as f64 / spent.as_secs_f64().max(1e-9));
        }
        let growth = counts[depth - 1] as f64 / if depth > 1 { counts[depth - 2].max(1) as f64 } else { 1.0 };
        if growth > 0.0 && depth < 50 && before.elapsed().mul_f64(growth) < time {
            (depth, nodes, spent) = (depth + 1, 0, Duration::ZERO);
        }
    }
}
