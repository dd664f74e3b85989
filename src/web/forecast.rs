//! The chances of each result from positions of the game in progress.

use super::Shared;
use super::draft::DraftGame;
use super::lanes::{self, Lane, Reply};
use crate::engine::{Game, Node, Policy, Position, Rng, Tally};
use crate::lab::Estimate;
use crate::lab::statistics::{Z, entropy};
use crate::{Error, Result};
use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

const BLOCK: u64 = 64;
const MOST_ROLLOUTS: u64 = 1024;
/// Long games get fewer rollouts: no block is begun once so many moves have been played.
const MOVES_A_POSITION: u64 = 60_000;
/// After this long the positions done so far are sent, and the page asks again for the rest.
const PATIENCE: Duration = Duration::from_millis(150);

#[derive(Deserialize)]
pub(super) struct Request {
    #[serde(flatten)]
    played: DraftGame,
    policy: String,
    /// The positions wanted, each as the number of steps before it.
    at: Vec<usize>,
}

#[derive(Serialize)]
pub(super) struct Forecast {
    at: usize,
    rollouts: u64,
    outcomes: [Estimate; 4],
    uncertainty: Estimate,
}

/// The entropy of sampled outcomes. The margin is the delta method's, with the second-order term that
/// remains where the shares are equal, or where one outcome has them all.
fn uncertainty(counts: [u64; 4]) -> Estimate {
    let total = counts.iter().sum::<u64>() as f64;
    let shares = counts.map(|count| count as f64 / total);
    let mean = entropy(shares);
    let spread: f64 =
        shares.iter().filter(|&&share| share > 0.0).map(|&share| share * (libm::log(share) + mean).powi(2)).sum();
    let unseen = Z * Z / (total + Z * Z);
    let rare = if spread == 0.0 && mean == 0.0 { entropy([unseen, 1.0 - unseen]) } else { Z * Z / total };
    Estimate::around(mean, Z * (spread / total).sqrt() + rare).within(0.0, libm::log(4.0))
}

fn foresee(game: &Game, position: &Position, at: usize, policy: Policy, rng: &Rng) -> Result<Forecast> {
    if let Node::Over(outcome) = position.node() {
        let outcomes = std::array::from_fn(|index| Estimate::exact(f64::from(index == outcome.index())));
        return Ok(Forecast { at, rollouts: 0, outcomes, uncertainty: Estimate::exact(0.0) });
    }
    let mut tally = Tally::default();
    while tally.games() < MOST_ROLLOUTS && tally.moves < MOVES_A_POSITION {
        tally += game.playouts(position, [policy; 2], BLOCK, &rng.stream(tally.games()))?;
    }
    let rollouts = tally.games();
    let outcomes = tally.outcomes.map(|count| Estimate::share(count, rollouts).expect("a block was played"));
    Ok(Forecast { at, rollouts, outcomes, uncertainty: uncertainty(tally.outcomes) })
}

pub(super) async fn forecast(State(server): Shared, Json(request): Json<Request>) -> Reply<Vec<Forecast>> {
    lanes::run(server, Lane::Thought, move |server, progress| {
        let Request { played, policy, at } = request;
        let (game, line) = played.open(server, progress)?;
        let policy = game.policy(&policy).ok_or_else(|| Error::new(format!("the game has no strategy `{policy}`")))?;
        let began = Instant::now();
        let mut forecasts = Vec::new();
        for at in at {
            let position = line.history.get(at).map_or(&line.position, |(before, _)| before);
            forecasts.push(foresee(&game, position, at, policy, &played.rng(server, at).stream(2))?);
            if began.elapsed() > PATIENCE {
                break;
            }
        }
        Ok(forecasts)
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_covers_the_true_entropy() {
        let mut rng = Rng::new(1);
        for shares in [[0.5, 0.5, 0.0, 0.0], [0.6, 0.3, 0.1, 0.0], [0.99, 0.01, 0.0, 0.0], [0.8, 0.2, 0.0, 0.0]] {
            for rollouts in [BLOCK, MOST_ROLLOUTS] {
                let covers = |_: &u32| {
                    let mut counts = [0; 4];
                    (0..rollouts).for_each(|_| counts[rng.weighted(&shares)] += 1);
                    uncertainty(counts).contains(entropy(shares))
                };
                let covered = (0..400).filter(covers).count();
                assert!(covered >= 372, "{shares:?} from {rollouts} rollouts: {covered} of 400");
            }
        }
        assert!(uncertainty([614, 307, 103, 0]).high < 0.95);
    }
}
