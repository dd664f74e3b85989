//! What a block draws, and how its games end.

use super::{Checks, fails_too};
use crate::engine::lanes::Playout;
use crate::engine::{Batch, Game, Node, Policy, Position, Rng, Seat, Step};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::collections::BTreeMap;

/// More steps than this from one position are not listed.
const MOST_STEPS: usize = 3000;

/// Pearson's test, with classes pooled until each expects enough. A sound engine fails one in 10^7.
fn assert_fits(place: &str, classes: impl Iterator<Item = (f64, f64)>) {
    let mut pooled = vec![(0.0, 0.0)];
    for (seen, expected) in classes {
        if pooled[pooled.len() - 1].1 >= 25.0 {
            pooled.push((0.0, 0.0));
        }
        pooled.last_mut().into_iter().for_each(|last| *last = (last.0 + seen, last.1 + expected));
    }
    if let Some(last) = pooled.pop_if(|last| last.1 < 25.0) {
        pooled.last_mut().into_iter().for_each(|before| *before = (before.0 + last.0, before.1 + last.1));
    }
    let statistic: f64 = pooled.iter().map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    assert!(
        pooled.len() < 2 || ChiSquared::new(pooled.len() as f64 - 1.0).unwrap().sf(statistic) > 1e-7,
        "{place}: {pooled:?}"
    );
}

/// Each step that the policies or chance may take, with its exact chance. `None` if there are too many.
fn steps(plain: &Game, position: &Position, policies: [Policy; 2]) -> Option<Vec<(Step, f64)>> {
    let offers = |seat: Seat| plain.policy_distribution(position, seat, policies[seat.index()]).ok();
    let steps: Vec<(Step, f64)> = match position.node() {
        Node::Choice(seat) => offers(seat)?.into_iter().map(|(moves, chance)| (Step::Move(moves[0]), chance)).collect(),
        Node::Joint => {
            let (first, second) = (offers(Seat::First)?, offers(Seat::Second)?);
            (first.len() * second.len() <= MOST_STEPS).then_some(())?;
            let pairs = first.iter().flat_map(|first| second.iter().map(move |second| (first, second)));
            pairs.map(|((a, p), (b, q))| (Step::Joint([a.clone(), b.clone()]), p * q)).collect()
        }
        _ => plain.chances(position).iter().enumerate().map(|(at, it)| (Step::Chance(at), it.probability)).collect(),
    };
    (steps.len() <= MOST_STEPS).then_some(steps)
}

/// Adds the chance of each position that the dice and conflicts lead to. `None` if one has a fault.
fn settle(plain: &Game, position: &Position, chance: f64, into: &mut BTreeMap<String, f64>) -> Option<()> {
    if position.node() != Node::Chance {
        *into.entry(format!("{} {:?}", plain.position_text(position), position.node())).or_default() += chance;
        return (into.len() <= MOST_STEPS).then_some(());
    }
    steps(plain, position, [Policy::Random; 2])?.into_iter().try_for_each(|(step, share)| {
        let mut next = position.clone();
        plain.apply(&mut next, &step).ok()?;
        settle(plain, &next, chance * share, into)
    })
}

/// A block draws just the steps that the plain evaluator has, each as often.
pub(super) fn check_one_step(
    label: &str,
    game: &Game,
    position: &Position,
    policies: [Policy; 2],
    rng: &Rng,
) -> Checks {
    let (plain, mut chances, is_chance) = (game.plain(), BTreeMap::new(), position.node() == Node::Chance);
    let listed = match position.node() {
        Node::Over(_) => return Checks::default(),
        Node::Chance => settle(&plain, position, 1.0, &mut chances),
        _ => steps(&plain, position, policies).map(|steps| {
            steps.into_iter().for_each(|(step, chance)| *chances.entry(format!("{step:?}")).or_default() += chance)
        }),
    };
    if listed.is_none() {
        return Checks::SKIPPED;
    }
    let place = format!("{label} {policies:?} at \"{}\"", game.position_text(position));
    let games = (30 * chances.len()).clamp(200, 3000);
    let (mut batch, mut seen) = (Batch::new(game, games, rng), BTreeMap::<String, f64>::new());
    (0..games).for_each(|lane| batch.load(lane, position));
    if is_chance { batch.roll() } else { batch.draw(policies) }.unwrap_or_else(|error| panic!("{place}: {error}"));
    for lane in 0..games {
        let chosen = |seat| batch.chosen(lane, seat).collect::<Vec<_>>();
        let found = match position.node() {
            Node::Choice(seat) => format!("{:?}", Step::Move(chosen(seat)[0])),
            Node::Joint => format!("{:?}", Step::Joint(Seat::BOTH.map(chosen))),
            _ => format!("{} {:?}", game.position_text(&batch.position(lane)), batch.node(lane)),
        };
        assert!(chances.contains_key(&found), "{place}: the plain evaluator never gives {found}");
        *seen.entry(found).or_default() += 1.0;
    }
    let counts = chances.iter().map(|(step, chance)| (seen.get(step).copied().unwrap_or(0.0), chance * games as f64));
    assert_fits(&place, counts);
    Checks::MADE
}

/// The ends of games that are stepped in a batch. On an error, the positions before it.
fn stepped(game: &Game, starts: &[(&Position, Rng)], policies: [Policy; 2]) -> Result<Vec<Playout>, Vec<Position>> {
    let (mut batch, lanes) = (Batch::new(game, starts.len(), &Rng::new(0)), || 0..starts.len());
    for (lane, (start, rng)) in starts.iter().enumerate() {
        batch.load(lane, start);
        batch.seed(lane, rng);
    }
    loop {
        let end = |lane| if let Node::Over(outcome) = batch.node(lane) { Some((outcome, lane)) } else { None };
        if let Some(ends) = lanes().map(end).collect::<Option<Vec<_>>>() {
            return Ok(ends
                .into_iter()
                .map(|(outcome, lane)| Playout { outcome, moves: batch.moves_made(lane) })
                .collect());
        }
        let before: Vec<Position> = lanes().filter(|_| starts.len() == 1).map(|lane| batch.position(lane)).collect();
        let rolls = lanes().any(|lane| batch.node(lane) == Node::Chance);
        if rolls { batch.roll() } else { batch.draw(policies).and_then(|()| batch.apply()) }.map_err(|_| before)?;
    }
}

fn played_out(game: &Game, starts: &[(&Position, Rng)], policies: [Policy; 2]) -> crate::Result<Vec<Playout>> {
    let mut ends = vec![None; starts.len()];
    game.play_out(starts.iter().cloned(), policies, |index, playout| assert!(ends[index].replace(playout).is_none()))?;
    Ok(ends.into_iter().map(Option::unwrap).collect())
}

/// A playout ends as the same game does when it is stepped, alone or in a block. Where playouts fill the board, they
/// use their streams differently, and outcomes and lengths are spread alike.
pub(super) fn check_whole_games(
    label: &str,
    game: &Game,
    positions: &[Position],
    policies: [Policy; 2],
    games: u64,
    rng: &Rng,
) -> Checks {
    let mut starts: Vec<_> =
        (0..70).map(|index| (&positions[index * 7 % positions.len()], rng.stream(index as u64))).collect();
    let expected = stepped(game, &starts, policies).unwrap_or_else(|_| {
        // Some rules fail in play. That must be so for the plain evaluator too, and the other games still count.
        starts.retain(|start| {
            let Err(before) = stepped(game, std::slice::from_ref(start), policies) else { return true };
            assert!(fails_too(&game.plain(), &before[0]), "{label} fails at \"{}\"", game.position_text(&before[0]));
            false
        });
        assert!(starts.len() < 70, "{label} fails only in a block");
        stepped(game, &starts, policies).unwrap_or_else(|_| panic!("{label} fails only in a block"))
    });
    let fills = game.fixed.facts.fillable.is_ok() && policies == [Policy::Random; 2];
    if starts.is_empty() || fills && starts.len() < 70 {
        return Checks::SKIPPED;
    }
    let play =
        |starts| played_out(game, starts, policies).unwrap_or_else(|error| panic!("{label} {policies:?}: {error}"));
    let together = play(&starts);
    for (few, ends) in [1, 5].into_iter().flat_map(|size| starts.chunks(size).zip(together.chunks(size)).step_by(5)) {
        assert_eq!(play(few), ends, "{label} {policies:?}");
    }
    if !fills {
        assert_eq!(together, expected, "{label} {policies:?}");
        return Checks::MADE;
    }
    let starts: Vec<_> = (0..games).map(|index| (&positions[0], rng.stream(index))).collect();
    let mut classes = BTreeMap::<(usize, u32), [f64; 2]>::new();
    for (side, ends) in [play(&starts), stepped(game, &starts, policies).unwrap()].into_iter().enumerate() {
        ends.into_iter().for_each(|end| classes.entry((end.outcome.index(), end.moves)).or_default()[side] += 1.0);
    }
    // Two equal samples: half their difference has half the variance of a count, so it is scaled by the root of 2.
    let class = |[fast, slow]: &[f64; 2]| (fast.midpoint(*slow) + (fast - slow) / 2_f64.sqrt(), fast.midpoint(*slow));
    assert_fits(label, classes.values().map(class));
    Checks::MADE
}
