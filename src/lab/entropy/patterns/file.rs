//! A model's file: JSON, with the weights as whole numbers.

use super::Patterns;
use super::features::FEATURES;
use super::layout::Shape;
use super::network::{NARROW, Network, WIDE};
use crate::files::{Kind, Stored};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const STORED: Stored = Stored { format: "gamelab patterns", version: 1, noun: "model for `patterns`" };
/// A weight of 1 as it is stored.
const UNIT: f32 = 1024.0;

pub(crate) const PATTERNS_FILE: Kind =
    Kind { holds: "a model for `patterns`", is_records: false, is_own: |path| STORED.is_model(path) };

#[derive(Serialize, Deserialize)]
struct Body {
    game: String,
    shape: Shape,
    trained_on: Vec<String>,
    /// Only the features that were met.
    first: BTreeMap<usize, Vec<i16>>,
    second: Vec<[i16; NARROW]>,
    output: [i16; NARROW],
}

fn pack(weight: f32) -> i16 {
    (weight * UNIT).round() as i16
}

fn unpack(weight: i16) -> f32 {
    f32::from(weight) / UNIT
}

/// Rounds the weights as the file does, so that a model guesses the same before and after it is saved.
pub(super) fn round(network: &mut Network) {
    network.weights().for_each(|weight| *weight = unpack(pack(*weight)));
}

impl Patterns {
    /// The model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = self.network.first.iter().enumerate().filter(|(_, row)| row.iter().any(|&weight| weight != 0.0));
        let stored = Body {
            game: self.game.clone(),
            shape: self.shape.clone(),
            trained_on: self.seen.iter().map(|fingerprint| format!("{fingerprint:016x}")).collect(),
            first: rows.map(|(feature, row)| (feature, row.map(pack).to_vec())).collect(),
            second: self.network.second.iter().map(|row| row.map(pack)).collect(),
            output: self.network.output.map(pack),
        };
        (serde_json::to_string(&STORED.with_header(stored)).expect("plain data is always JSON") + "\n").into_bytes()
    }

    /// Reads what [`to_bytes`](Patterns::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Patterns> {
        let help = "`gamelab train patterns` makes a model";
        let unfit = |cause: &str| Error::new(format!("it is damaged: {cause}")).help(help);
        let stored: Body = STORED.read(bytes).map_err(|error| error.help(help))?;
        if stored.second.len() != WIDE + 1
            || stored.first.iter().any(|(&feature, row)| feature >= FEATURES || row.len() != WIDE)
        {
            return Err(unfit("its weights have the wrong shape"));
        }
        let row = |feature| {
            stored.first.get(&feature).map_or([0.0; WIDE], |row| std::array::from_fn(|unit| unpack(row[unit])))
        };
        let second = stored.second.iter().map(|row| row.map(unpack)).collect();
        let network = Network { first: (0..FEATURES).map(row).collect(), second, output: stored.output.map(unpack) };
        let seen = stored.trained_on.iter().map(|text| u64::from_str_radix(text, 16)).collect::<Result<_, _>>();
        let seen = seen.map_err(|_| unfit("`trained_on` holds something that is no fingerprint"))?;
        Ok(Patterns {
            name: "patterns".into(),
            game: stored.game,
            shape: stored.shape,
            network,
            seen,
            layouts: Default::default(),
        })
    }
}
