//! The class of games that a file's parameters span.

use super::space::{Member, Space};
use crate::checksum::fingerprint;
use crate::lab::compare::declared;
use crate::{Domain, Error, Result, Rng, Setting, Source};

/// A parameter that the search varies.
struct Axis {
    name: String,
    values: Vec<Setting>,
    /// Whether neighbouring values make similar games.
    is_ordered: bool,
}

pub(super) struct Family<'a> {
    source: &'a Source,
    axes: Vec<Axis>,
}

impl<'a> Family<'a> {
    /// Every parameter that has a range or choices, or is a switch, varies, unless the source sets it.
    pub fn of(source: &'a Source) -> Result<Family<'a>> {
        let mut axes = Vec::new();
        for parameter in source.parameters()? {
            if source.settings().iter().all(|(name, _)| *name != parameter.name) {
                let (values, is_ordered) = (declared(&parameter)?, matches!(parameter.domain, Domain::Range { .. }));
                axes.extend((values.len() > 1).then_some(Axis { name: parameter.name, values, is_ordered }));
            }
        }
        if axes.is_empty() {
            let help = "give a parameter a `range` or `choices`, or make it true or false; --set fixes a parameter";
            return Err(Error::new(format!("{} has no parameter to vary", source.name())).help(help));
        }
        Ok(Family { source, axes })
    }

    /// How many members there are, or the largest number if there are more.
    pub fn size(&self) -> u64 {
        self.axes.iter().fold(1, |size, axis| size.saturating_mul(axis.values.len() as u64))
    }

    pub fn varied(&self) -> Vec<String> {
        self.axes.iter().map(|axis| axis.name.clone()).collect()
    }

    /// The member with a number below the size.
    pub fn member(&self, mut number: u64) -> Member {
        let digit = |axis: &Axis| {
            let base = axis.values.len() as u64;
            let digit = number % base;
            number /= base;
            digit as usize
        };
        self.axes.iter().map(digit).collect()
    }

    pub fn has(&self, member: &Member) -> bool {
        member.len() == self.axes.len() && self.axes.iter().zip(member).all(|(axis, &index)| index < axis.values.len())
    }

    pub fn draw(&self, rng: &mut Rng) -> Member {
        self.axes.iter().map(|axis| rng.below(axis.values.len())).collect()
    }

    /// Each value from either parent, and then one of them changed. An ordered value moves a short way.
    pub fn breed(&self, parents: [&Member; 2], rng: &mut Rng) -> Member {
        let mut child: Member = (0..self.axes.len()).map(|axis| parents[rng.below(2)][axis]).collect();
        let axis = rng.below(self.axes.len());
        let (count, old) = (self.axes[axis].values.len(), child[axis]);
        let reach = if self.axes[axis].is_ordered { count.div_ceil(5) } else { count };
        let (low, high) = (old.saturating_sub(reach), (old + reach).min(count - 1));
        let new = low + rng.below(high - low);
        child[axis] = new + usize::from(new >= old);
        child
    }

    /// The number of parameters in which two members differ, where values that lie near each other count for less.
    pub fn distance(&self, one: &Member, other: &Member) -> f64 {
        let apart = |(axis, (&one, &other)): (&Axis, (&usize, &usize))| match axis.is_ordered {
            true => one.abs_diff(other) as f64 / (axis.values.len() - 1) as f64,
            false => f64::from(one != other),
        };
        self.axes.iter().zip(one.iter().zip(other)).map(apart).sum()
    }

    fn settings(&self, member: &Member) -> impl Iterator<Item = (&str, String)> {
        self.axes.iter().zip(member).map(|(axis, &index)| (axis.name.as_str(), axis.values[index].to_string()))
    }
}

impl Space for Family<'_> {
    fn source(&self, member: &Member) -> Source {
        self.settings(member).fold(self.source.clone(), |source, (name, value)| source.set(name, &value))
    }

    /// Its settings, as `--set` takes them.
    fn describe(&self, member: &Member) -> String {
        self.settings(member).map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
    }

    fn label(&self, member: &Member) -> String {
        format!("{}_{}", stem(self.source), &fingerprint(&self.source(member).fingerprint())[..6])
    }
}

/// A game's name without its folder or extension, in characters that any file system and shell take.
pub(crate) fn stem(source: &Source) -> String {
    let stem = std::path::Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy();
    stem.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect()
}

#[cfg(feature = "unit-tests")]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn source(parameters: &str) -> Source {
        Source::from_text("f.toml", &format!("extends = \"tictactoe\"\n[params]\n{parameters}")).unwrap()
    }

    #[test]
    fn each_kind_of_parameter_gives_its_values() {
        let listed = |parameter: &str| {
            let values = declared(&source(&format!("a = {parameter}")).parameters().unwrap()[0]).unwrap();
            values.iter().map(Setting::to_string).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(listed("{ default = 4, range = [4, 9], step = 2 }"), "4 6 8");
        assert_eq!(listed("{ default = 0.0, range = [0, 1] }"), "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1");
        assert_eq!(listed("{ default = 0.1, range = [0.1, 0.3], step = 0.1 }"), "0.1 0.2 0.3");
        assert_eq!(listed("{ default = 'x', choices = ['x', 'y', 'x'] }"), "x y");
        assert_eq!([listed("true"), listed("7")], ["false true", ""]);
    }

    #[test]
    fn numbers_reach_every_member_and_a_child_of_twins_differs_in_one_value() {
        let source = source("a = true\nb = { default = 1, range = [1, 5] }\nc = true").set("c", "false");
        let family = Family::of(&source).unwrap();
        let all: BTreeSet<Member> = (0..family.size()).map(|number| family.member(number)).collect();
        assert_eq!(all.len(), 10);
        let (parent, mut rng) = (vec![0, 2], Rng::new(1));
        let children: BTreeSet<Member> = (0..100).map(|_| family.breed([&parent; 2], &mut rng)).collect();
        assert_eq!(children, [vec![1, 2], vec![0, 1], vec![0, 3]].into());
    }
}
