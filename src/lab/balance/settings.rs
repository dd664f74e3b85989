//! The search for the fairest setting: rounds of ever stronger players, ever nearer to the answer.

use super::crossing::Reading;
use super::line::Line;
use super::{Balance, Balancing, Trial, may_be_fair, score, spanned};
use crate::lab::compare::{Failure, declared};
use crate::lab::distribute::{Experiment, Runner};
use crate::lab::{Estimate, Evaluation};
use crate::language::description::Verdict;
use crate::{Error, Game, Result, Seat, Setting, Source, limits};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The first round's share of the effort.
const FIRST: f64 = 0.1;
/// For each later round: its share of the effort, the lines that go on, and the settings measured on each.
const ROUNDS: [(f64, usize, usize); 3] = [(0.2, 4, 3), (0.4, 2, 3), (LAST, 1, 2)];
const LAST: f64 = 0.8;
/// So many more settings may be measured, one by one, until the fairest has had the last round's players.
const CONFIRMATIONS: usize = 3;
/// Two experts for one game differ about as much as two samples of so many games do.
const EXPERTS_GAMES: f64 = 30.0;

/// A line, and a place on it.
type Point = (usize, usize);

struct Measurement {
    share: f64,
    score: Estimate,
    /// The score in this and in the earlier measurements by the same players.
    pooled: Estimate,
    /// Whether the seats may be even, given that another expert would score otherwise.
    is_fair: bool,
    evaluation: Arc<Evaluation>,
}

/// A new score together with the earlier ones, where the players are the same in every round.
fn pool(earlier: &[Measurement], score: Estimate, evaluation: &Evaluation) -> Option<Estimate> {
    let method = &evaluation.method;
    let is_same = |it: &&Measurement| method.expert.is_none() && it.evaluation.method.players == method.players;
    let same = earlier.iter().filter(is_same).map(|it| (it.score, it.evaluation.method.games));
    let all = same.chain([(score, method.games)]);
    let (points, games) = all.fold((0.0, 0), |sum, (score, games)| (sum.0 + score.mean * games as f64, sum.1 + games));
    Estimate::share(points.round() as u64, games).filter(|_| games > method.games)
}

struct Search<'a> {
    balancing: &'a Balancing,
    asked: &'a Experiment,
    /// The parameter that lines run along, and its values.
    name: String,
    values: Vec<Setting>,
    lines: Vec<Line>,
    measured: BTreeMap<Point, Vec<Measurement>>,
    failed: BTreeMap<Point, String>,
}

fn with(source: &Source, settings: &[(String, Setting)]) -> Source {
    settings.iter().fold(source.clone(), |source, (name, value)| source.set(name, &value.to_string()))
}

fn describe(settings: &[(String, Setting)]) -> String {
    settings.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

/// The first seat's head start in a game that scores decide.
fn head_start(source: &Source) -> Option<f64> {
    let game = Game::compile(source).ok()?;
    let sign = game.description().ends.iter().find_map(|end| match end.verdict {
        Verdict::HighestScore => Some(1.0),
        Verdict::LowestScore => Some(-1.0),
        _ => None,
    })?;
    Some(sign * (game.score(&game.start(), Seat::First)? - game.score(&game.start(), Seat::Second)?))
}

impl Balancing {
    /// Each varied parameter with its values, numbers in rising order.
    fn axes(&self, source: &Source) -> Result<Vec<(String, Vec<Setting>)>> {
        let (parameters, mut axes) = (source.parameters()?, Vec::<(String, Vec<Setting>)>::new());
        for sweep in &self.vary {
            let name = &sweep.name;
            let known = || parameters.iter().map(|parameter| parameter.name.clone()).collect();
            let parameter = parameters.iter().find(|parameter| parameter.name == *name);
            let parameter = parameter.ok_or_else(|| Error::unknown("parameter", name, known()))?;
            if axes.iter().map(|it| &it.0).chain(source.settings().iter().map(|it| &it.0)).any(|it| it == name) {
                let error = Error::new(format!("the parameter `{name}` is given twice"));
                return Err(error.help("vary it once, and do not set it too"));
            }
            let read = sweep.spelled(parameter)?.values.into_iter().map(|text| parameter.read(&text));
            let mut values = if sweep.values.is_empty() { declared(parameter) } else { read.collect() }?;
            if values.is_empty() {
                let error = Error::new(format!("the file gives `{name}` no range"));
                return Err(error.help(format!("give one, as in {name}=0..20")));
            }
            values.sort_by(|a, b| a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0)));
            axes.push((name.clone(), values));
        }
        Ok(axes)
    }

    pub(super) fn first_settings(&self, asked: &Experiment) -> Result<Vec<Experiment>> {
        let search = Search::new(self, asked)?;
        Ok(search.first_points().into_iter().map(|point| search.experiment(point, FIRST)).collect())
    }

    pub(super) fn find_setting(&self, asked: &Experiment, runner: &Runner) -> Result<Balance> {
        let mut search = Search::new(self, asked)?;
        search.measure(search.first_points(), FIRST, runner)?;
        if let Some((&point, error)) = search.failed.first_key_value().filter(|_| search.measured.is_empty()) {
            return Err(runner.error(&search.experiment(point, FIRST), error).at(describe(&search.settings(point))));
        }
        for (share, lines, each) in ROUNDS {
            let places = |(line, _): Point| search.lines[line].next_places(each).into_iter().map(move |it| (line, it));
            search.measure(
                search.fairest_of_each().into_iter().take(lines).flat_map(places).collect(),
                share,
                runner,
            )?;
        }
        for _ in 0..CONFIRMATIONS {
            search.measure(search.fairest_of_each().into_iter().take(1).collect(), LAST, runner)?;
        }
        search.conclude()
    }
}

impl<'a> Search<'a> {
    fn new(balancing: &'a Balancing, asked: &'a Experiment) -> Result<Search<'a>> {
        let mut axes = balancing.axes(&asked.source)?;
        let length = |&index: &usize| (axes[index].1[0].number().is_some(), axes[index].1.len());
        let (name, values) = axes.remove((0..axes.len()).rev().max_by_key(length).unwrap_or(0));
        if axes.iter().fold(1_usize, |lines, (_, values)| lines.saturating_mul(values.len())) > limits::BALANCED {
            let most = limits::BALANCED;
            let error =
                Error::new(format!("beside `{name}`, the parameters have more than the limit of {most} settings"));
            return Err(error.help("vary fewer parameters, or take larger steps, as in 0..20:5"));
        }
        let combinations = axes.iter().fold(vec![Vec::new()], |all, (name, values)| {
            let longer =
                |others: &Vec<_>, value: &Setting| [others.clone(), vec![(name.clone(), value.clone())]].concat();
            all.iter().flat_map(|others| values.iter().map(|value| longer(others, value))).collect()
        });
        let line = |others: Vec<(String, Setting)>| {
            let lead = |value: &Setting| head_start(&with(&asked.source, &others).set(&name, &value.to_string()));
            let ends = lead(&values[0]).zip(lead(&values[values.len() - 1]));
            let rises = ends.filter(|(low, high)| low != high).map(|(low, high)| high > low);
            Line::new(others, values.len(), values[0].number().is_some(), rises)
        };
        let lines = combinations.into_iter().map(line).collect();
        Ok(Search { balancing, asked, name, values, lines, measured: BTreeMap::new(), failed: BTreeMap::new() })
    }

    fn first_points(&self) -> Vec<Point> {
        let lines = self.lines.iter().enumerate();
        lines.flat_map(|(index, line)| line.first_places().into_iter().map(move |place| (index, place))).collect()
    }

    fn settings(&self, (line, place): Point) -> Vec<(String, Setting)> {
        [vec![(self.name.clone(), self.values[place].clone())], self.lines[line].others.clone()].concat()
    }

    fn experiment(&self, point: Point, share: f64) -> Experiment {
        self.balancing.experiment(with(&self.asked.source, &self.settings(point)), self.asked, share)
    }

    fn latest(&self, point: Point) -> Option<&Measurement> {
        self.measured.get(&point)?.last()
    }

    /// Whether more effort than it has had would tell nothing, up to this share.
    fn has_had(&self, point: Point, share: f64) -> bool {
        let is_solved = |it: &Measurement| it.evaluation.method.expert.as_ref().is_some_and(|expert| expert.solved);
        self.latest(point).is_some_and(|it| it.share >= share || is_solved(it) && it.score.mean * 2.0 % 1.0 == 0.0)
    }

    fn measure(&mut self, mut points: Vec<Point>, share: f64, runner: &Runner) -> Result<()> {
        points.retain(|&point| !self.has_had(point, share));
        let experiments: Vec<Experiment> = points.iter().map(|&point| self.experiment(point, share)).collect();
        for (&(index, place), result) in points.iter().zip(runner.measure(&experiments)?) {
            let line = &mut self.lines[index];
            let (score, evaluation) = match result.and_then(|it| Ok((score(&it).ok_or("no game was played")?, it))) {
                Ok(found) => found,
                Err(error) => {
                    line.barred.insert(place);
                    self.failed.insert((index, place), error);
                    continue;
                }
            };
            let (games, trust) = (evaluation.method.games as f64, (share / LAST).sqrt());
            let (games, doubt) = match evaluation.method.expert.as_ref().is_some_and(|expert| !expert.solved) {
                true => (1.0 / (1.0 / games + 1.0 / (EXPERTS_GAMES * trust)), 0.01 / (trust * trust)),
                false => (games, 0.001),
            };
            line.add(Reading { place, score: score.mean, games, doubt });
            // A rough figure bars a setting only if it is well outside the limits.
            let is_barred = match share < LAST {
                true => self.balancing.require.iter().any(|constraint| constraint.miss(&evaluation) > 0.0),
                false => self.balancing.breach(&evaluation).is_some(),
            };
            line.barred.extend(is_barred.then_some(place));
            let worth = Estimate::share((score.mean * games).round() as u64, games.round() as u64);
            let earlier = self.measured.entry((index, place)).or_default();
            let pooled = pool(earlier, score, &evaluation);
            let is_fair = pooled.map_or_else(|| may_be_fair(score) || worth.is_some_and(may_be_fair), may_be_fair);
            earlier.push(Measurement { share, score, pooled: pooled.unwrap_or(score), is_fair, evaluation });
        }
        points.chunk_by(|a, b| a.0 == b.0).for_each(|line| self.lines[line[0].0].refit());
        Ok(())
    }

    fn by_fairness(&self, points: impl Iterator<Item = Point>) -> Vec<Point> {
        let mut points: Vec<_> = points.map(|point| (self.lines[point.0].unevenness(point.1), point)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.into_iter().map(|(_, point)| point).collect()
    }

    /// The fairest setting of each line, the fairest first.
    fn fairest_of_each(&self) -> Vec<Point> {
        self.by_fairness(
            self.lines.iter().enumerate().filter_map(|(index, line)| Some((index, *line.ranked().first()?))),
        )
    }

    /// The fairest of those that meet the constraints; if it can be, one that the strongest players have measured.
    fn fairest(&self) -> Option<Point> {
        let meets =
            |point: &Point| self.latest(*point).is_some_and(|it| self.balancing.breach(&it.evaluation).is_none());
        let sound = self.measured.keys().copied().filter(|point| !self.failed.contains_key(point)).filter(meets);
        let ranked = self.by_fairness(sound);
        ranked.iter().find(|point| self.has_had(**point, LAST)).or(ranked.first()).copied()
    }

    /// The number at a place, which may lie between two values or past the ends.
    fn number_at(&self, place: f64) -> f64 {
        let before = (place.max(0.0) as usize).min(self.values.len() - 2);
        let [low, high] = [before, before + 1].map(|index| self.values[index].number().unwrap_or(0.0));
        format!("{:.3e}", low + (high - low) * (place - before as f64)).parse().unwrap_or(low)
    }

    fn answer(
        &self,
        point: Point,
        &Measurement { pooled: score, is_fair, .. }: &Measurement,
        even_at: Option<Estimate>,
    ) -> Vec<String> {
        let (setting, name) = (describe(&self.settings(point)), &self.name);
        let there = format!("{setting}, where the first player scores {}", spanned(score));
        let crossing = even_at
            .map(|Estimate { mean, low, high }| format!("The lead changes hands at {name}={mean} ({low} to {high})."));
        if is_fair {
            let doubt = if may_be_fair(score) { "" } else { "; two experts for one game can differ by that much" };
            return [format!("The fairest setting is {there}{doubt}.")].into_iter().chain(crossing).collect();
        }
        let scores = || self.measured.values().flat_map(|all| all.last()).map(|it| it.score.mean);
        let leader = match (scores().all(|score| score > 0.5), scores().all(|score| score < 0.5)) {
            (true, _) => Some("first"),
            (_, true) => Some("second"),
            _ => None,
        };
        let advice = match (leader, crossing) {
            (Some(seat), _) => format!("The {seat} player leads in each that was measured; try a wider range."),
            (None, Some(crossing)) => format!("{crossing} A smaller step may have a fair value."),
            (None, None) => "Try other values, or another parameter.".into(),
        };
        vec![format!("No setting was found to be fair. The nearest is {there}."), advice]
    }

    fn conclude(&self) -> Result<Balance> {
        let fairest = self.fairest().and_then(|point| Some((point, self.latest(point)?)));
        let shown = fairest.map(|(_, it)| it).or(self.measured.values().flatten().next());
        let shown = shown.ok_or_else(|| Error::new("no setting could be measured"))?;
        let even_at = fairest.and_then(|((line, _), _)| self.lines[line].even_at());
        let even_at = even_at.map(|place| place.map(|place| self.number_at(place)));
        let trial = |point: Point, Measurement { share, score, evaluation, .. }: &Measurement| Trial {
            params: self.settings(point).into_iter().collect(),
            effort: (self.asked.options.effort * share * 1e9).round() / 1e9,
            games: evaluation.method.games,
            score: *score,
            outcomes: evaluation.outcomes.clone(),
            margin: evaluation.margin,
            proof: evaluation.proof.clone(),
            breach: self.balancing.breach(evaluation),
        };
        let failure = |(&point, error): (&Point, &String)| Failure {
            label: describe(&self.settings(point)),
            error: error.clone(),
        };
        let unmet = || vec!["No setting that was measured meets the constraints.".into()];
        Ok(Balance {
            answer: fairest.map_or_else(unmet, |(point, it)| self.answer(point, it, even_at)),
            fairest: fairest.map(|(point, _)| self.settings(point).into_iter().collect()),
            fair: fairest.is_some_and(|(_, it)| it.is_fair),
            score: fairest.map(|(_, it)| it.pooled),
            along: self.values[0].number().map(|_| self.name.clone()),
            even_at,
            trials: self.measured.iter().flat_map(|(&point, all)| all.iter().map(move |it| trial(point, it))).collect(),
            failures: self.failed.iter().map(failure).collect(),
            ..self.balancing.blank(&shown.evaluation, self.asked)
        })
    }
}
