//! What is reported of one predictor on one set of games.

use super::sample::{Counts, Sample, top5_entropy, within};
use crate::board::Tiling;
use crate::engine::Game;
use crate::lab::Estimate;
use crate::lab::statistics::entropy;
use serde::Serialize;

/// One row of the table. Entropies are in nats, and a figure that is undefined is `None`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The predictor's name.
    pub predictor: String,
    /// The value that these games have of the property that they are grouped by; `None` for all the games.
    pub group: Option<String>,
    /// How many games.
    pub games: u64,
    /// How many moves were scored. Passes and swaps are not.
    pub moves: u64,
    /// How many of them the predictor did not list at all.
    pub misses: u64,
    /// H, the entropy of the ranks. A miss has no rank, and leaves this undefined.
    pub entropy: Option<f64>,
    /// The paper's estimate of H from the first five guesses.
    pub entropy_top5: Option<f64>,
    /// The share of moves that the first guess finds.
    pub top1: Option<f64>,
    /// The share of moves that the first five guesses find.
    pub top5: Option<f64>,
    /// The mean rank.
    pub mean_rank: Option<f64>,
    /// The mean logarithm of the probability that was given to the move played.
    pub mean_log_evidence: Option<f64>,
    /// s, the exponential of the H of guessing at random.
    pub branching_factor: Option<f64>,
    /// The mean number of candidates.
    pub legal_moves: Option<f64>,
    /// n, the mean number of scored moves in a game.
    pub mean_moves: Option<f64>,
    /// n times H: the logarithm of the number of games that this observer finds plausible.
    pub complexity: Option<f64>,
    /// The decimal logarithm of the number of ways to fill the largest board, a bound on the number of its positions.
    pub log10_positions: f64,
    /// 95% intervals over games.
    pub intervals: Intervals,
}

/// The interval of each figure of the same name in [`Figures`]. One game gives none.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Intervals {
    /// Of [`Figures::entropy`].
    pub entropy: Option<Estimate>,
    /// Of [`Figures::entropy_top5`].
    pub entropy_top5: Option<Estimate>,
    /// Of [`Figures::top1`].
    pub top1: Option<Estimate>,
    /// Of [`Figures::top5`].
    pub top5: Option<Estimate>,
    /// Of [`Figures::mean_rank`].
    pub mean_rank: Option<Estimate>,
    /// Of [`Figures::mean_log_evidence`].
    pub mean_log_evidence: Option<Estimate>,
    /// Of [`Figures::branching_factor`].
    pub branching_factor: Option<Estimate>,
    /// Of [`Figures::legal_moves`].
    pub legal_moves: Option<Estimate>,
    /// Of [`Figures::mean_moves`].
    pub mean_moves: Option<Estimate>,
    /// Of [`Figures::complexity`].
    pub complexity: Option<Estimate>,
}

fn values(counts: &Counts) -> [Option<f64>; 10] {
    let moves = counts.moves() as f64;
    let (shares, random) = (counts.shares(), counts.random_entropy());
    let (any, all_ranked) = (moves > 0.0, moves > 0.0 && counts.misses == 0);
    let mean_place =
        |shares: &mut dyn Iterator<Item = f64>| shares.zip(1..).map(|(share, place)| share * f64::from(place)).sum();
    let top = |guesses: usize| shares.iter().take(guesses).fold(0.0, |sum, share| sum + share).min(1.0);
    let entropy = all_ranked.then(|| entropy(shares.iter().copied()));
    let length = (counts.games > 0).then(|| counts.length as f64 / counts.games as f64);
    [
        entropy,
        any.then(|| top5_entropy(&shares, random)),
        any.then(|| top(1)),
        any.then(|| top(5)),
        all_ranked.then(|| mean_place(&mut shares.iter().copied())),
        (any && counts.weighed == counts.moves()).then(|| counts.log_evidence / moves).filter(|mean| mean.is_finite()),
        any.then(|| libm::exp(random)),
        any.then(|| mean_place(&mut counts.choices.iter().map(|&count| count as f64 / moves))),
        length,
        length.zip(entropy).map(|(length, entropy)| length * entropy),
    ]
}

impl Figures {
    pub(super) fn new(predictor: String, group: Option<String>, sample: &Sample, log10_positions: f64) -> Figures {
        let [entropy, entropy_top5, top1, top5, mean_rank, evidence, branching, legal_moves, length, complexity] =
            sample.estimate(values);
        Figures {
            predictor,
            group,
            games: sample.total.games,
            moves: sample.total.moves(),
            misses: sample.total.misses,
            entropy: entropy.0,
            entropy_top5: entropy_top5.0,
            top1: top1.0,
            top5: top5.0,
            mean_rank: mean_rank.0,
            mean_log_evidence: evidence.0,
            branching_factor: branching.0,
            legal_moves: legal_moves.0,
            mean_moves: length.0,
            complexity: complexity.0,
            log10_positions,
            intervals: Intervals {
                entropy: within(entropy.1, 0.0, f64::MAX),
                entropy_top5: within(entropy_top5.1, 0.0, f64::MAX),
                top1: within(top1.1, 0.0, 1.0),
                top5: within(top5.1, 0.0, 1.0),
                mean_rank: within(mean_rank.1, 1.0, f64::MAX),
                mean_log_evidence: within(evidence.1, f64::MIN, 0.0),
                branching_factor: within(branching.1, 1.0, f64::MAX),
                legal_moves: within(legal_moves.1, 1.0, f64::MAX),
                mean_moves: within(length.1, 0.0, f64::MAX),
                complexity: within(complexity.1, 0.0, f64::MAX),
            },
        }
    }
}

/// Counts the ways to fill the board: each cell with any piece or none, and the seeds shared among the cells.
pub(super) fn log10_positions(game: &Game) -> f64 {
    let (board, start) = (game.board(), game.start());
    let cells = board.cells().len() as f64;
    let seeds: f64 = board.cells().iter().map(|cell| f64::from(game.seeds(&start, cell))).sum();
    let sharings =
        (libm::lgamma(seeds + cells) - libm::lgamma(seeds + 1.0) - libm::lgamma(cells)) / std::f64::consts::LN_10;
    let owners = if game.is_simultaneous() { 3 } else { 2 };
    let states = if board.tiling() == Tiling::Pits { 1 } else { 1 + owners * (1 + game.description().kinds.len()) };
    sharings.max(0.0) + cells * libm::log10(states as f64)
}
