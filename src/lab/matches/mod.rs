//! Matches between two players, and round robins among more.

mod elo;
mod report;

pub use report::{MatchLength, MatchReport, Pairing, Standing};

use super::statistics::{Estimate, Moments};
use crate::engine::{Game, Node, Outcome, Position, Rng, Seat, Step};
use crate::players::{Played, Player, play_game};
use crate::{Error, Progress, Result, limits};
use elo::Meeting;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// Games are played this many at a time, which bounds the memory that their moves take.
const BLOCK: u64 = 1024;

/// A match to be played. Every pair of players meets, and their seats alternate from game to game.
///
/// ```
/// use gamelab::{Game, lab::Match, players, Progress};
///
/// let game = Game::load("tictactoe")?;
/// let players = players::list(&game, "alphabeta:depth=9,random")?;
/// let report = Match::new(&game, &players).games(20).play(&Progress::default())?;
/// assert_eq!(report.wins[1], 0);
/// # Ok::<(), gamelab::Error>(())
/// ```
pub struct Match<'a> {
    game: &'a Game,
    players: &'a [Arc<dyn Player>],
    start: Position,
    games: u64,
    seed: u64,
}

/// One game of a match.
#[non_exhaustive]
pub struct MatchGame {
    /// Who sat in the first and the second seat, as indices into the match's players.
    pub seats: [usize; 2],
    /// The steps from the match's start, and the result.
    pub played: Played,
}

/// Running sums over games.
#[derive(Default)]
struct Sums {
    /// By the winner, and then by its seat.
    wins: [[u64; 2]; 2],
    draws: u64,
    unfinished: u64,
    moves: Lengths,
    turns: Lengths,
    distinct: FxHashSet<u64>,
}

/// The lengths of games.
#[derive(Default)]
struct Lengths {
    moments: Moments,
    /// The shortest and the longest.
    range: Option<(u32, u32)>,
}

impl Lengths {
    fn add(&mut self, length: u32) {
        let mut one = Lengths { moments: Moments::default(), range: Some((length, length)) };
        one.moments.add(f64::from(length));
        self.merge(&one);
    }

    fn merge(&mut self, other: &Lengths) {
        self.moments += other.moments;
        self.range = self.range.into_iter().chain(other.range).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }

    /// As in an evaluation, the interval stays within the lengths that occurred.
    fn mean(&self) -> Option<Estimate> {
        let (shortest, longest) = self.range?;
        Some(self.moments.mean()?.within(f64::from(shortest), f64::from(longest)))
    }
}

impl<'a> Match<'a> {
    /// 100 games a pair from the game's start, with seed 1.
    pub fn new(game: &'a Game, players: &'a [Arc<dyn Player>]) -> Match<'a> {
        Match { game, players, start: game.start(), games: 100, seed: 1 }
    }

    /// Starts every game from this position.
    pub fn start(self, start: Position) -> Match<'a> {
        Match { start, ..self }
    }

    /// The number of games that each pair plays.
    pub fn games(self, games: u64) -> Match<'a> {
        Match { games, ..self }
    }

    /// The same seed gives the same games, whatever the threads.
    pub fn seed(self, seed: u64) -> Match<'a> {
        Match { seed, ..self }
    }

    /// Plays the match on rayon's threads.
    pub fn play(&self, progress: &Progress) -> Result<MatchReport> {
        self.play_with(progress, |_| Ok(()))
    }

    /// Plays the match, and hands each game to `each`, in order.
    pub fn play_with(&self, progress: &Progress, mut each: impl FnMut(MatchGame) -> Result<()>) -> Result<MatchReport> {
        self.check()?;
        let count = self.players.len();
        let pairs: Vec<[usize; 2]> = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect();
        let searched: Vec<Option<u64>> = self.players.iter().map(|player| player.nodes_searched()).collect();
        progress.add_work(self.games * pairs.len() as u64);
        let (mut pairings, mut moves, mut turns) = (Vec::new(), Lengths::default(), Lengths::default());
        for pair in pairs {
            let mut sums = Sums::default();
            for first in (0..self.games).step_by(BLOCK as usize) {
                let numbers = first as usize..self.games.min(first + BLOCK) as usize;
                let block = numbers.into_par_iter().with_max_len(1).map(|number| self.play_one(pair, number, progress));
                for played in block.collect::<Vec<_>>() {
                    let played = played?;
                    sums.add(&played, pair, &self.start);
                    each(played)?;
                }
            }
            moves.merge(&sums.moves);
            turns.merge(&sums.turns);
            pairings.push(sums.pairing(pair, pair.map(|player| self.players[player].name())));
        }
        Ok(self.report(pairings, MatchLength { moves: moves.mean(), turns: turns.mean() }, &searched))
    }

    fn check(&self) -> Result<()> {
        let (players, most) = (self.players.len(), limits::MATCH_PLAYERS);
        if !(2..=most).contains(&players) {
            return Err(Error::new(format!("a match has from 2 to {most} players, not {players}")));
        }
        if !(1..=limits::MATCH_GAMES).contains(&self.games) {
            return Err(Error::new(format!("a match has from 1 to {} games, not {}", limits::MATCH_GAMES, self.games)));
        }
        match self.start.node() {
            Node::Over(_) => {
                Err(Error::new("the game is over before the match starts").help("start from an earlier position"))
            }
            _ => Ok(()),
        }
    }

    fn play_one(&self, [a, b]: [usize; 2], number: usize, progress: &Progress) -> Result<MatchGame> {
        progress.check()?;
        let seats = if number.is_multiple_of(2) { [a, b] } else { [b, a] };
        let rng = Rng::new(self.seed).stream(a as u64).stream(b as u64).stream(number as u64);
        let played = play_game(self.game, &self.start, seats.map(|player| &*self.players[player]), &rng)?;
        progress.advance(1);
        Ok(MatchGame { seats, played })
    }

    fn report(&self, pairings: Vec<Pairing>, length: MatchLength, searched: &[Option<u64>]) -> MatchReport {
        let count = self.players.len();
        let meeting = |pair: &Pairing| Meeting { players: pair.indices, wins: pair.wins, draws: pair.draws };
        let ratings = (count > 2).then(|| elo::ratings(count, &pairings.iter().map(meeting).collect::<Vec<_>>()));
        let standing = |(index, player): (usize, &Arc<dyn Player>)| {
            let (mut wins, mut losses, mut draws) = (0, 0, 0);
            for pair in &pairings {
                if let Some(side) = pair.indices.iter().position(|&other| other == index) {
                    (wins, losses, draws) = (wins + pair.wins[side], losses + pair.wins[1 - side], draws + pair.draws);
                }
            }
            let entries = self.players.iter().filter(|other| Arc::ptr_eq(other, player)).count();
            let games = self.games as f64 * (entries * (count - 1)) as f64;
            let nodes = player.nodes_searched().zip(searched[index]).map(|(now, before)| now - before);
            Standing {
                player: player.name(),
                wins,
                losses,
                draws,
                win_share: Estimate::share(wins, wins + losses),
                rating: ratings.as_ref().map(|ratings| ratings[index]).filter(|_| wins + losses + draws > 0),
                nodes_per_game: nodes.map(|nodes| nodes as f64 / games),
            }
        };
        let standings: Vec<Standing> = self.players.iter().enumerate().map(standing).collect();
        let only = pairings.first().filter(|_| count == 2);
        let parameters = self.game.parameters().iter();
        MatchReport {
            name: self.game.name().into(),
            params: parameters.map(|parameter| (parameter.name.clone(), parameter.value.clone())).collect(),
            seed: self.seed,
            players: standings.iter().map(|standing| standing.player.clone()).collect(),
            games: self.games * pairings.len() as u64,
            wins: standings.iter().map(|standing| standing.wins).collect(),
            draws: pairings.iter().map(|pair| pair.draws).sum(),
            unfinished: pairings.iter().map(|pair| pair.unfinished).sum(),
            length,
            win_share: only.and_then(|pair| pair.win_share),
            elo: only.and_then(|pair| pair.elo),
            warnings: self.warnings(&pairings),
            standings,
            pairings,
        }
    }

    fn warnings(&self, pairings: &[Pairing]) -> Vec<String> {
        let (games, mut warnings) = (self.games, Vec::new());
        for pair in pairings.iter().filter(|pair| pair.distinct_games * 2 <= games) {
            let [a, b] = &pair.players;
            let same = match pair.distinct_games {
                1 => format!("all {games} games of {a} against {b} are identical"),
                few => format!(
                    "only {few} of the {games} games of {a} against {b} differ, and the rest are identical to them"
                ),
            };
            warnings.push(format!("{same}, so the figures say little about other lines; vary the start with --moves, or use players that vary"));
        }
        let unfinished: u64 = pairings.iter().map(|pair| pair.unfinished).sum();
        if unfinished > 0 {
            let cap = self.game.move_cap();
            warnings.push(format!("the cap of {cap} moves stopped {unfinished} of the games, which count in no share or rating; --max-moves raises it"));
        }
        if !games.is_multiple_of(2) && !self.game.is_simultaneous() {
            warnings.push(
                "the first-named of a pair has the first seat once more than the other; an even --games is fair".into(),
            );
        }
        if let Some(timed) = self.players.iter().find(|player| !player.is_repeatable()) {
            warnings.push(format!(
                "{} may play otherwise with the same seed; a budget in depth, nodes or iterations repeats",
                timed.name()
            ));
        }
        warnings
    }
}

impl Sums {
    fn add(&mut self, game: &MatchGame, pair: [usize; 2], start: &Position) {
        match game.played.outcome {
            Outcome::Win(seat) => self.wins[usize::from(game.seats[seat.index()] == pair[1])][seat.index()] += 1,
            Outcome::Draw => self.draws += 1,
            Outcome::Unfinished => self.unfinished += 1,
        }
        self.moves.add(game.played.end.moves_made() - start.moves_made());
        self.turns.add(game.played.turns);
        let mut hasher = DefaultHasher::new();
        for step in &game.played.steps {
            match step {
                Step::Move(chosen) => chosen.hash(&mut hasher),
                Step::Joint(announced) => announced.hash(&mut hasher),
                Step::Chance(index) => index.hash(&mut hasher),
            }
        }
        self.distinct.insert(hasher.finish());
    }

    fn pairing(&self, indices: [usize; 2], players: [String; 2]) -> Pairing {
        let wins = self.wins.map(|by_seat| by_seat[0] + by_seat[1]);
        Pairing {
            players,
            indices,
            wins,
            wins_as_first: self.wins.map(|by_seat| by_seat[Seat::First.index()]),
            draws: self.draws,
            unfinished: self.unfinished,
            distinct_games: self.distinct.len() as u64,
            length: MatchLength { moves: self.moves.mean(), turns: self.turns.mean() },
            win_share: Estimate::share(wins[0], wins[0] + wins[1]),
            elo: elo::difference(wins, self.draws),
        }
    }
}
