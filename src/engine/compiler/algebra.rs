//! Word operations, simplified and fused as they are built.

use super::builder::{Builder, ONES, Word, Words, ZERO, operation};
use crate::engine::machine::{Code, Operation, Routine};

impl Builder {
    pub fn plain(&mut self, code: Code, from: &[Word]) -> Word {
        self.compute(operation(code, 0), from)
    }

    pub fn with_constant(&mut self, code: Code, word: Word, constant: u64) -> Word {
        self.compute(operation(code, constant), &[word])
    }

    /// The input of a word that one of these instructions makes.
    pub fn input_of(&self, word: Word, codes: &[Code]) -> Option<(Operation, Word)> {
        self.made_by(word)
            .filter(|(operation, _)| codes.contains(&operation.code))
            .map(|(operation, from)| (operation, from[0]))
    }

    pub fn inverse_of(&self, word: Word) -> Option<Word> {
        self.input_of(word, &[Code::XorConstant])
            .filter(|(operation, _)| operation.constant == u64::MAX)
            .map(|(_, inner)| inner)
    }

    /// The two words with a constant, if there is one, last; otherwise in a fixed order.
    fn ordered(&self, a: Word, b: Word) -> (Word, Word) {
        if (self.value(a).is_some(), a) > (self.value(b).is_some(), b) { (b, a) } else { (a, b) }
    }

    /// A shift and then `and` or `or` as one instruction, if either word is a shift.
    fn fused(&mut self, a: Word, b: Word, [left, right]: [Code; 2]) -> Option<Word> {
        let shifted = |shift: Word, other: Word| {
            self.input_of(shift, &[Code::Left, Code::Right]).map(|(operation, from)| (operation, [from, other]))
        };
        let (operation, from) = shifted(b, a).or_else(|| shifted(a, b))?;
        Some(
            self.compute(
                Operation { code: if operation.code == Code::Left { left } else { right }, ..operation },
                &from,
            ),
        )
    }

    pub fn mask(&mut self, word: Word, mask: u64) -> Word {
        let masked = [Code::AndConstant, Code::Left, Code::Right, Code::LeftAnd, Code::RightAnd, Code::Within];
        match self.made_by(word).map(|(operation, from)| (operation, Words::from(from))) {
            _ if mask == u64::MAX => word,
            _ if mask == 0 => ZERO,
            Some((operation, _)) if masked.contains(&operation.code) && operation.constant & mask == 0 => ZERO,
            Some((operation, from)) if masked.contains(&operation.code) => {
                self.compute(Operation { constant: operation.constant & mask, ..operation }, &from)
            }
            _ => self.with_constant(Code::AndConstant, word, mask),
        }
    }

    pub fn and(&mut self, a: Word, b: Word) -> Word {
        let (a, b) = self.ordered(a, b);
        match (self.value(b), self.inverse_of(a), self.inverse_of(b)) {
            _ if a == b => a,
            (Some(mask), ..) => self.mask(a, mask),
            (_, _, Some(inverse)) => self.without(a, inverse),
            (_, Some(inverse), _) => self.without(b, inverse),
            _ => self.fused(a, b, [Code::LeftAnd, Code::RightAnd]).unwrap_or_else(|| self.plain(Code::And, &[a, b])),
        }
    }

    pub fn or(&mut self, a: Word, b: Word) -> Word {
        let (a, b) = self.ordered(a, b);
        match self.value(b) {
            _ if a == b => a,
            Some(0) => a,
            Some(u64::MAX) => ONES,
            Some(constant) => self.with_constant(Code::OrConstant, a, constant),
            None => self.fused(a, b, [Code::LeftOr, Code::RightOr]).unwrap_or_else(|| self.plain(Code::Or, &[a, b])),
        }
    }

    pub fn without(&mut self, a: Word, b: Word) -> Word {
        match (self.value(a), self.value(b), self.inverse_of(b)) {
            _ if a == b || a == ZERO => ZERO,
            (_, Some(constant), _) => self.mask(a, !constant),
            (_, _, Some(inverse)) => self.and(a, inverse),
            (Some(u64::MAX), ..) => self.not(b),
            _ => self.plain(Code::AndNot, &[a, b]),
        }
    }

    pub fn xor(&mut self, a: Word, b: Word) -> Word {
        let (a, b) = self.ordered(a, b);
        match self.value(b) {
            _ if a == b => ZERO,
            Some(0) => a,
            Some(constant) => self.with_constant(Code::XorConstant, a, constant),
            None => self.plain(Code::Xor, &[a, b]),
        }
    }

    pub fn not(&mut self, word: Word) -> Word {
        self.inverse_of(word).unwrap_or_else(|| self.xor(word, ONES))
    }

    pub fn select(&mut self, mask: Word, yes: Word, no: Word) -> Word {
        match (mask, yes, no) {
            (ONES, ..) => yes,
            (ZERO, ..) => no,
            _ if yes == no => yes,
            (_, _, ZERO) => self.and(mask, yes),
            (_, ZERO, _) => self.without(no, mask),
            (_, ONES, _) => self.or(mask, no),
            _ => match self.inverse_of(mask) {
                Some(inverse) => self.select(inverse, no, yes),
                None => match (self.value(yes), self.value(no)) {
                    (Some(yes), Some(no)) => {
                        let difference = self.mask(mask, yes ^ no);
                        self.with_constant(Code::XorConstant, difference, no)
                    }
                    (Some(yes), None) => self.compute(operation(Code::SelectConstant, yes), &[mask, no]),
                    _ => self.plain(Code::Select, &[mask, yes, no]),
                },
            },
        }
    }

    pub fn add(&mut self, a: Word, b: Word) -> Word {
        let (a, b) = self.ordered(a, b);
        match self.value(b) {
            Some(0) => a,
            Some(constant) => self.offset(a, constant),
            None => self.plain(Code::Add, &[a, b]),
        }
    }

    pub fn offset(&mut self, word: Word, by: u64) -> Word {
        match self.input_of(word, &[Code::AddConstant]) {
            _ if by == 0 => word,
            Some((earlier, inner)) => self.offset(inner, earlier.constant.wrapping_add(by)),
            None => self.with_constant(Code::AddConstant, word, by),
        }
    }

    pub fn multiply(&mut self, a: Word, b: Word) -> Word {
        let (a, b) = self.ordered(a, b);
        match self.value(b) {
            Some(0) => ZERO,
            Some(factor) if factor.is_power_of_two() => self.shift(a, factor.ilog2() as i32, u64::MAX),
            Some(factor) => self.with_constant(Code::MultiplyConstant, a, factor),
            None => self.plain(Code::Multiply, &[a, b]),
        }
    }

    /// The bit of an index in the word that starts at `first`, or 0.
    pub fn bit(&mut self, index: Word, first: u64) -> Word {
        match self.input_of(index, &[Code::AddConstant]) {
            Some((added, inner)) => self.bit(inner, first.wrapping_sub(added.constant)),
            None => self.with_constant(Code::Bit, index, first),
        }
    }

    /// An entry of a table. Past its end, the result is unspecified.
    pub fn entry(&mut self, index: Word, table: &[u64]) -> Word {
        let steps_by = |step: u64| table.windows(2).all(|pair| pair[1] == pair[0].wrapping_add(step));
        match (table, self.value(index)) {
            ([], _) => ZERO,
            (_, Some(index)) => self.constant(table.get(index as usize).copied().unwrap_or(0)),
            ([first, ..], _) if steps_by(0) => self.constant(*first),
            ([first, ..], _) if steps_by(1) => self.offset(index, *first),
            (&[first, second], _) => {
                let (is_first, first, second) = (self.is(index, 0), self.constant(first), self.constant(second));
                self.select(is_first, first, second)
            }
            _ => self.call(Routine::Lookup(table.into()), &[index], 1)[0],
        }
    }

    pub fn subtract(&mut self, a: Word, b: Word) -> Word {
        match self.value(b) {
            Some(constant) => self.offset(a, constant.wrapping_neg()),
            None => self.plain(Code::Subtract, &[a, b]),
        }
    }

    pub fn is(&mut self, word: Word, constant: u64) -> Word {
        match self.input_of(word, &[Code::AddConstant]) {
            Some((added, inner)) => self.is(inner, constant.wrapping_sub(added.constant)),
            None => self.with_constant(Code::EqualConstant, word, constant),
        }
    }

    pub fn is_below(&mut self, word: Word, constant: u64) -> Word {
        self.with_constant(Code::LessConstant, word, constant)
    }

    pub fn equal(&mut self, a: Word, b: Word) -> Word {
        let (a, b) = self.ordered(a, b);
        match self.value(b) {
            _ if a == b => ONES,
            Some(constant) => self.is(a, constant),
            None => self.plain(Code::Equal, &[a, b]),
        }
    }

    pub fn less(&mut self, a: Word, b: Word) -> Word {
        match (self.value(a), self.value(b)) {
            (_, Some(constant)) => self.is_below(a, constant),
            (Some(constant), _) => self.with_constant(Code::Above, b, constant),
            _ => self.plain(Code::Less, &[a, b]),
        }
    }

    /// Whether any of the words has a bit.
    pub fn any(&mut self, words: &[Word]) -> Word {
        let all = words.iter().fold(ZERO, |all, &word| self.or(all, word));
        match self.made_by(all) {
            Some((Operation { code: Code::And, .. }, &[a, b])) => self.plain(Code::Meets, &[a, b]),
            Some((Operation { code: Code::AndConstant, constant, .. }, &[a])) => {
                self.with_constant(Code::MeetsConstant, a, constant)
            }
            _ => self.plain(Code::Any, &[all]),
        }
    }

    /// Shifts upward by `by` bits, or downward if it is negative, and keeps the bits of the mask.
    pub fn shift(&mut self, word: Word, by: i32, mask: u64) -> Word {
        let shift = Operation {
            code: if by < 0 { Code::Right } else { Code::Left },
            by: by.unsigned_abs() as u8,
            small: [0; 2],
            constant: mask,
        };
        match self.input_of(word, &[Code::AndConstant, Code::Left, Code::Right]) {
            _ if by == 0 => self.mask(word, mask),
            _ if shift.apply([u64::MAX; 3]) == 0 => ZERO,
            // The earlier mask is shifted along, and it has no bit that the earlier shift lost.
            Some((earlier, inner)) => {
                let (kept, before) = (shift.apply([earlier.apply([u64::MAX; 3]); 3]), i32::from(earlier.by));
                if kept == 0 {
                    ZERO
                } else {
                    self.shift(inner, by + if earlier.code == Code::Right { -before } else { before }, kept)
                }
            }
            None => self.compute(shift, &[word]),
        }
    }

    /// Combines two values word by word.
    pub fn each(&mut self, a: &[Word], b: &[Word], mut join: impl FnMut(&mut Builder, Word, Word) -> Word) -> Words {
        a.iter().zip(b).map(|(&a, &b)| join(self, a, b)).collect()
    }

    pub fn select_each(&mut self, mask: Word, yes: &[Word], no: &[Word]) -> Words {
        self.each(yes, no, |builder, yes, no| builder.select(mask, yes, no))
    }

    /// A value in the lanes of a mask, and zero elsewhere.
    pub fn only(&mut self, mask: Word, words: &[Word]) -> Words {
        match (self.made_by(mask), words) {
            (Some((Operation { code: Code::Meets, .. }, &[a, b])), &[word]) if self.value(word).is_none() => {
                Words::from_elem(self.plain(Code::IfMeets, &[a, b, word]), 1)
            }
            _ => words.iter().map(|&word| self.and(mask, word)).collect(),
        }
    }
}
