//! Looks for a short strategy that does well: `prefer` over the game's own sets, and their combinations.
//!
//! Many are tried against random play, where whole blocks of games run at once. The best of those meet a weak self of
//! the strongest player, in rounds that each drop two in three.

use super::trial::Trial;
use crate::engine::{Game, Move, Policy, Position, Rng, Seat};
use crate::language::describe;
use crate::players::Player;
use crate::players::expert::Costs;
use crate::{Error, Result};
use rayon::prelude::*;

/// Sets that any game may have. Those that do not fit its board are dropped.
const SETS: &str = "mine; theirs; empty; first(empty); first(mine); beside(mine); beside(theirs); edge; corners; \
    centre; dark_cells; light_cells; home(1); away(1); top; bottom; left; right; shift(mine, around); \
    shift(theirs, around); shift(mine, forward); shift(mine, sideways); shift(mine, backward); \
    shift(theirs, forward); shift(theirs, backward); shift(mine, diagonal); first(my_side & stocked); holding(1); \
    holding(2); holding(3); holding(4..255); shift(holding(0), across); shift(holding(1..2), across); \
    shift(my_store, clockwise); shift(holding(0), clockwise); shift(holding(1..2), clockwise)";
/// The most of the file's own names that are tried as sets.
const OWN_NAMES: usize = 24;
/// So many of the best sets for each seat are combined with every other.
const PARENTS: usize = 4;
const RANDOM_GAMES: u64 = 64;
/// So many combinations for each seat go on to the rounds.
const PROMOTED: usize = 18;
const ROUNDS: u32 = 4;
/// What compiling a strategy into a game's playouts costs, in moves.
const COMPILING: f64 = 15_000.0;

/// A strategy that the game's file does not have.
pub(super) struct Mined {
    /// The same game with that strategy, whose positions are the other's too.
    game: Game,
    policy: Policy,
    rule: String,
}

impl Mined {
    pub fn all(game: &Game, rules: &[String]) -> Result<Vec<Mined>> {
        let name = |index: usize| format!("mined_{index}");
        let source = game.source().with_strategies(rules.iter().enumerate().map(|(at, rule)| (name(at), &rule[..])));
        let game = Game::compile(&source)?.with_move_cap(game.move_cap());
        let mined = |(index, rule): (usize, &String)| {
            Some(Mined { game: game.clone(), policy: game.policy(&name(index))?, rule: rule.clone() })
        };
        Ok(rules.iter().enumerate().filter_map(mined).collect())
    }

    /// Its wins less its losses against random play, for each seat.
    fn screened(&self, start: &Position, rng: &Rng) -> [i64; 2] {
        Seat::BOTH.map(|seat| {
            let policies = Seat::BOTH.map(|it| if it == seat { self.policy } else { Policy::Random });
            let tally = self.game.playouts(start, policies, RANDOM_GAMES, rng).map(|tally| tally.outcomes);
            tally.map_or(i64::MIN, |wins| wins[seat.index()] as i64 - wins[seat.other().index()] as i64)
        })
    }
}

impl Player for Mined {
    fn name(&self) -> String {
        self.rule.clone()
    }

    /// A definition may fail where the rules never read it. The move is then random.
    fn choose(&self, game: &Game, position: &Position, seat: Seat, rng: &mut Rng) -> Result<Vec<Move>> {
        let preferred = self.game.announce(position, seat, self.policy, rng);
        preferred.or_else(|_| game.announce(position, seat, Policy::Random, rng))
    }
}

/// The best rule text that is found for each seat, within about so many ticks.
pub(super) fn mine(trial: &Trial, ticks: f64) -> Result<Vec<(Seat, String)>> {
    let (game, prefer) = (&trial.game, |set: &String| format!("prefer {set}"));
    let own = game.source().own_names().into_iter().take(OWN_NAMES);
    let names: Vec<String> = SETS.split("; ").map(String::from).chain(own).collect();
    let fits =
        |set: &String| describe(&game.source().with_strategies([("mined".into(), &prefer(set)[..])].into_iter()));
    let sets: Vec<String> = names.into_par_iter().filter(|set| fits(set).is_ok()).collect();
    let Some(mut all) = or_none(Mined::all(game, &sets.iter().map(prefer).collect::<Vec<_>>()))? else {
        return Ok(Vec::new());
    };
    let screening = Costs::of_a_move(game) as f64 * (COMPILING + trial.length * RANDOM_GAMES as f64 / 2.0);
    let affordable = (ticks / 2.0 / screening) as usize;
    let mut entered = Seat::BOTH.map(|_| (0..all.len()).collect::<Vec<usize>>());
    if affordable > all.len() {
        entered = ranked(&all, trial)?;
        let parents = (0..PARENTS).flat_map(|rank| entered.iter().filter_map(move |order| order.get(rank)));
        let mut rules: Vec<String> = Vec::new();
        for (a, b) in parents.flat_map(|&parent| entered[0].iter().map(move |&other| (parent, other))) {
            let (a, b) = (&sets[a], &sets[b]);
            let joined = [format!("prefer {a} & {b}; prefer {a}"), format!("prefer {a} - {b}; prefer {a}")];
            let new = joined.into_iter().chain([format!("prefer {a}; prefer {b}")]).filter(|it| !rules.contains(it));
            rules.extend(new.filter(|_| a != b).collect::<Vec<_>>());
        }
        rules.truncate((affordable - all.len()).min(800));
        let combined = or_none(Mined::all(game, &rules))?.unwrap_or_default();
        for (entered, order) in entered.iter_mut().zip(ranked(&combined, trial)?) {
            let at = entered.len().min(PROMOTED / 2);
            entered.splice(at..at, order.into_iter().take(PROMOTED).map(|index| all.len() + index));
        }
        all.extend(combined);
    }
    let games = (ticks / 4.0 / trial.ticks) as usize / ROUNDS as usize;
    let best = |(seat, entered)| Ok(knock_out(&all, entered, seat, games, trial)?.map(|it| (seat, all[it].name())));
    Seat::BOTH.into_iter().zip(entered).map(best).filter_map(Result::transpose).collect()
}

/// A game that is near one of the language's limits may have no room for more strategies.
fn or_none<T>(compiled: Result<T>) -> Result<Option<T>> {
    match compiled {
        Err(Error::Description(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// For each seat, the strategies by how they do against random play.
fn ranked(all: &[Mined], trial: &Trial) -> Result<[Vec<usize>; 2]> {
    let screened = |mined: &Mined| trial.progress.check().map(|()| mined.screened(trial.start, &Rng::new(0)));
    let leads: Vec<[i64; 2]> = all.par_iter().map(screened).collect::<Result<_>>()?;
    Ok([0, 1].map(|seat| {
        let mut order: Vec<usize> = (0..all.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(leads[index][seat]));
        order
    }))
}

/// The last one left, after rounds of about so many games each.
fn knock_out(all: &[Mined], entered: Vec<usize>, seat: Seat, games: usize, trial: &Trial) -> Result<Option<usize>> {
    let mut left: Vec<(f64, usize)> = entered.into_iter().take(games.max(1)).map(|index| (0.0, index)).collect();
    for round in 0..ROUNDS {
        if left.len() < 2 {
            break;
        }
        let (each, rng) = ((games / left.len()).clamp(1, 32) as u64, Rng::new(round.into()));
        let played =
            |&(points, index): &(f64, usize)| Ok((points + trial.points(&all[index], seat, each, &rng)?, index));
        left = left.par_iter().map(played).collect::<Vec<Result<_>>>().into_iter().collect::<Result<_>>()?;
        left.sort_by(|a, b| b.0.total_cmp(&a.0));
        left.truncate(left.len().div_ceil(3));
    }
    Ok(left.first().map(|&(_, index)| index))
}
