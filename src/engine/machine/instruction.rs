//! The instructions that work word by word. Each is defined once, for the interpreter and for folding constants.

use super::vector::{Vector, Words};
use super::{Column, Host, Program, QUEUES, starts};
use crate::engine::state::{ABSORBED, MIXERS};
use crate::language::tree::Operator;
use std::sync::atomic::Ordering::Relaxed;

/// What an instruction computes from its registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine) struct Operation {
    pub code: Code,
    /// A distance to shift by, below 64.
    pub by: u8,
    /// A ray's doublings, none of which takes `by` to 64.
    pub doublings: u8,
    pub constant: u64,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::engine) struct Instruction {
    pub operation: Operation,
    pub to: u32,
    pub from: [u32; 3],
}

/// Kogge and Stone's fill, and then one more step.
#[inline(always)]
fn ray<V: Vector, const LEFT: bool>(mut reached: V, through: V, steps: V, by: u32, doublings: u8) -> V {
    let (mut open, mut stride) = (through & steps, by);
    for _ in 0..doublings {
        reached = reached | open & if LEFT { reached << stride } else { reached >> stride };
        open = open & if LEFT { open << stride } else { open >> stride };
        stride = stride.wrapping_mul(2);
    }
    steps & if LEFT { reached << by } else { reached >> by }
}

/// Each of a byte's bits as a whole byte.
#[inline(always)]
fn spread<V: Vector>(byte: V) -> V {
    let nibbles = (byte | byte << 28) & V::splat(0x0000_000f_0000_000f);
    let pairs = (nibbles | nibbles << 14) & V::splat(0x0003_0003_0003_0003);
    let bits = (pairs | pairs << 7) & V::splat(0x0101_0101_0101_0101);
    (bits << 8) - bits
}

/// The top bit of each byte, as one byte.
#[inline(always)]
fn gather<V: Vector>(word: V) -> V {
    let bits = word >> 7 & V::splat(0x0101_0101_0101_0101);
    let pairs = bits | bits >> 7;
    let nibbles = pairs | pairs >> 14;
    (nibbles | nibbles >> 28) & V::splat(0xff)
}

/// The sum of the bytes, which must be below 256.
#[inline(always)]
fn sum_bytes<V: Vector>(word: V) -> V {
    let halves = word + (word >> 32);
    let quarters = halves + (halves >> 16);
    (quarters + (quarters >> 8)) & V::splat(0xff)
}

/// As `state::absorb`.
#[inline(always)]
fn absorb<V: Vector>(key: V, word: V) -> V {
    let word = key ^ word;
    let word = (word ^ word >> 30).multiply(V::splat(MIXERS[0]));
    let word = (word ^ word >> 27).multiply(V::splat(MIXERS[1]));
    (word ^ word >> 31) + V::splat(ABSORBED)
}

macro_rules! instructions {
    (
        together |$vector:ident, $by:ident, $doublings:ident, $k:ident| { $($(#[$doc:meta])* $code:ident($($word:ident),*) => $value:expr;)* }
        one_by_one { $($slow:ident($a:ident, $b:ident) => $slow_value:expr;)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(in crate::engine) enum Code {
            $($(#[$doc])* $code,)*
            $($slow,)*
            /// Goes to instruction `to` if no lane is set.
            Skip,
            /// Goes to instruction `to` if any lane is set.
            Loop,
            /// The same, while over a third of the host's lanes are set.
            LoopWhileCrowded,
            /// Gives the mask of the host's lanes.
            Lanes,
            /// Adds the lanes of a mask to the host's queue number `to`.
            Send,
            /// Tells a profiler that what follows belongs to place number `to`.
            Mark,
            /// Runs the program's call number `to`.
            Call,
        }

        impl Operation {
            /// The result on single words.
            pub fn apply(&self, words: [u64; 3]) -> u64 {
                type $vector = Words<1>;
                let ($by, $doublings, $k) = (u32::from(self.by), self.doublings, $vector::splat(self.constant));
                match self.code {
                    $(Code::$code => {
                        let [$($word,)* ..] = words.map($vector::splat);
                        $value.0[0]
                    })*
                    $(Code::$slow => {
                        let [$a, $b, _] = words;
                        $slow_value
                    })*
                    _ => unreachable!("control has no value"),
                }
            }
        }

        #[inline(always)]
        pub(super) fn execute<const N: usize, $vector: Vector>(
            Instruction { operation, to, from }: &Instruction,
            next: &mut usize,
            program: &Program,
            registers: &[Column<N>],
            host: &mut Host<'_>,
        ) {
            let to = *to as usize;
            match operation.code {
                $(Code::$code => {
                    #[allow(unused_variables)]
                    let ($by, $doublings, $k) = (u32::from(operation.by), operation.doublings, $vector::splat(operation.constant));
                    let [$($word,)* ..] = *from;
                    let (to, $($word,)*) = (&registers[to], $(&registers[$word as usize],)*);
                    for at in starts::<N, $vector>() {
                        $(let $word = $word.get::<$vector>(at);)*
                        to.set::<$vector>(at, $value);
                    }
                })*
                $(Code::$slow => {
                    let (to, $a, $b) = (&registers[to].0, &registers[from[0] as usize].0, &registers[from[1] as usize].0);
                    for lane in 0..N {
                        let ($a, $b) = ($a[lane].get(), $b[lane].get());
                        to[lane].set($slow_value);
                    }
                })*
                Code::Skip if !registers[from[0] as usize].any::<$vector>() => *next = to,
                Code::Loop if registers[from[0] as usize].any::<$vector>() => *next = to,
                Code::Skip | Code::Loop => {}
                Code::LoopWhileCrowded => {
                    if 3 * registers[from[0] as usize].flags::<$vector>().count_ones() > host.lanes.count_ones() {
                        *next = to;
                    }
                }
                Code::Lanes => {
                    for at in starts::<N, $vector>() {
                        registers[to].set(at, $vector::from_flags(host.lanes >> at));
                    }
                }
                Code::Send => {
                    let lanes = registers[from[0] as usize].flags::<$vector>();
                    host.queues[to % QUEUES] |= lanes;
                    host.sent |= u32::from(lanes != 0) << (to % QUEUES);
                }
                Code::Mark => program.mark.iter().for_each(|mark| mark.store(to, Relaxed)),
                Code::Call => program.calls[to].run::<N, $vector>(registers, program.stream, host),
            }
        }
    };
}

instructions! {
    together |V, by, doublings, k| {
        Constant() => k;
        Copy(a) => a;
        And(a, b) => a & b;
        Or(a, b) => a | b;
        AndNot(a, b) => a & !b;
        Xor(a, b) => a ^ b;
        AndConstant(a) => a & k;
        OrConstant(a) => a | k;
        XorConstant(a) => a ^ k;
        /// `b` where the mask `a` is set, and otherwise `c`.
        Select(a, b, c) => a.select(b, c);
        SelectConstant(a, c) => a.select(k, c);
        Add(a, b) => a + b;
        AddConstant(a) => a + k;
        Subtract(a, b) => a - b;
        Multiply(a, b) => a.multiply(b);
        MultiplyConstant(a) => a.multiply(k);
        SumOverflows(a, b) => ((a ^ (a + b)) & (b ^ (a + b))).less(V::splat(0));
        DifferenceOverflows(a, b) => ((a ^ b) & (a ^ (a - b))).less(V::splat(0));
        Absorb(a, b) => absorb(a, b);
        Min(a, b) => a.less(b).select(a, b);
        Max(a, b) => a.less(b).select(b, a);
        Equal(a, b) => a.equal(b);
        EqualConstant(a) => a.equal(k);
        Less(a, b) => a.less(b);
        LessConstant(a) => a.less(k);
        Above(a) => k.less(a);
        Any(a) => !a.equal(V::splat(0));
        Meets(a, b) => !(a & b).equal(V::splat(0));
        MeetsConstant(a) => !(a & k).equal(V::splat(0));
        /// `c` if `a` and `b` have a bit in common.
        IfMeets(a, b, c) => c & !(a & b).equal(V::splat(0));
        Count(a) => a.count();
        Lowest(a) => a & (V::splat(0) - a);
        /// The bit of cell `a`, in the word that starts at cell `k`.
        Bit(a) => (a - k).bit();
        /// The cell of a word's only bit, in the word that starts at cell `k`; 0 if there is none.
        Index(a) => ((a - V::splat(1)).count() + k) & !a.equal(V::splat(0));
        Left(a) => a << by & k;
        Right(a) => a >> by & k;
        LeftAnd(a, b) => a << by & k & b;
        RightAnd(a, b) => a >> by & k & b;
        LeftOr(a, b) => a << by & k | b;
        RightOr(a, b) => a >> by & k | b;
        RayLeft(a, b) => ray::<V, true>(a, b, k, by, doublings);
        RayRight(a, b) => ray::<V, false>(a, b, k, by, doublings);
        Spread(a) => spread(a >> by & V::splat(0xff));
        Gather(a) => gather(a) << by & k;
        SumBytes(a) => sum_bytes(a);
    }
    one_by_one {
        ProductOverflows(a, b) => u64::from((a as i64).checked_mul(b as i64).is_none()).wrapping_neg();
        Divide(a, b) => Operator::Divide.on_numbers(a as i64, b as i64).unwrap_or(0) as u64;
        Remainder(a, b) => Operator::Remainder.on_numbers(a as i64, b as i64).unwrap_or(0) as u64;
    }
}
