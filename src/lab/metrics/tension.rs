//! Uncertainty and drama together, since both are read from the chances at each turn.

use super::calibration::{Calibration, Signs};
use super::forecast::Forecast;
use super::{Drama, Uncertainty, drama, uncertainty};
use crate::lab::Estimate;
use crate::lab::statistics::student;

/// The calibration is made again without each of so many groups of games, to see how much it could be off.
const GROUPS: usize = 8;

pub(super) struct Tension {
    pub uncertainty: Uncertainty,
    pub drama: Drama,
    /// The chances in the first game.
    pub sample: Vec<Forecast>,
}

impl Tension {
    fn under(calibration: &Calibration, games: &[Signs], turns: Option<Estimate>) -> Tension {
        let (mut uncertainty, mut drama) = (uncertainty::Sums::default(), drama::Sums::default());
        for game in games {
            let forecasts = calibration.forecasts(game);
            uncertainty.add(&forecasts);
            drama.add(&forecasts, game.outcome());
        }
        let sample = games.first().map(|game| calibration.forecasts(game)).unwrap_or_default();
        Tension { uncertainty: uncertainty.figures(turns), drama: drama.figures(), sample }
    }

    fn estimates(&mut self) -> impl Iterator<Item = &mut Estimate> {
        self.drama.estimates().chain(self.uncertainty.estimates())
    }

    /// Each interval is widened by the jackknife's error of the calibration.
    pub fn calibrated(games: &[Signs], turns: Option<Estimate>) -> Tension {
        let (whole, groups) = (Calibration::of(games), GROUPS.min(games.len()).max(2));
        let mut tension = Tension::under(&whole, games, turns);
        let mut squares = vec![0.0; tension.estimates().count()];
        for group in 0..groups {
            let others = games.iter().enumerate().filter(|(index, _)| index % groups != group).map(|(_, game)| game);
            let mut without = Tension::under(&whole.clone().fitted(others, 3), games, turns);
            for (square, (all, some)) in squares.iter_mut().zip(tension.estimates().zip(without.estimates())) {
                *square += (all.mean - some.mean) * (all.mean - some.mean);
            }
        }
        for (estimate, square) in tension.estimates().zip(squares) {
            let margin = student(groups as u64) * (square * (groups - 1) as f64 / groups as f64).sqrt();
            let least = estimate.low.min(0.0);
            *estimate = estimate.minus(Estimate::around(0.0, margin)).within(least, f64::MAX);
        }
        tension
    }
}
