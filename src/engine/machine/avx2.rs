//! Eight games in two AVX2 registers. Left to itself, the compiler vectorises the wrong loops.
//!
//! SAFETY, for every intrinsic here: `Processor` names this type only once it has detected AVX2.

use super::vector::{EVERY_BYTE, Vector, operators};
use std::arch::x86_64::*;
use std::cell::Cell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i, __m256i);

macro_rules! both {
    ($intrinsic:ident, $a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        unsafe { Avx2($intrinsic(a.0, b.0), $intrinsic(a.1, b.1)) }
    }};
}

operators! {
    [] Avx2: BitAnd, bitand(a, b) => both!(_mm256_and_si256, a, b);
    [] Avx2: BitOr, bitor(a, b) => both!(_mm256_or_si256, a, b);
    [] Avx2: BitXor, bitxor(a, b) => both!(_mm256_xor_si256, a, b);
    [] Avx2: Add, add(a, b) => both!(_mm256_add_epi64, a, b);
    [] Avx2: Sub, sub(a, b) => both!(_mm256_sub_epi64, a, b);
    [] Avx2: Shl<u32>, shl(a, by) => both!(_mm256_sllv_epi64, a, Avx2::splat(u64::from(by)));
    [] Avx2: Shr<u32>, shr(a, by) => both!(_mm256_srlv_epi64, a, Avx2::splat(u64::from(by)));
}

impl Not for Avx2 {
    type Output = Avx2;
    #[inline(always)]
    fn not(self) -> Avx2 {
        self ^ Avx2::splat(u64::MAX)
    }
}

impl Vector for Avx2 {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(word: u64) -> Avx2 {
        let half = unsafe { _mm256_set1_epi64x(word.cast_signed()) };
        Avx2(half, half)
    }

    #[inline(always)]
    fn load(cells: &[Cell<u64>]) -> Avx2 {
        let halves = cells[..8].as_ptr().cast::<__m256i>();
        // SAFETY: the slice holds both halves.
        unsafe { Avx2(halves.read_unaligned(), halves.add(1).read_unaligned()) }
    }

    #[inline(always)]
    fn store(self, cells: &[Cell<u64>]) {
        let halves = cells[..8].as_ptr().cast::<__m256i>().cast_mut();
        // SAFETY: the slice holds both halves, and cells may be written through a shared reference.
        unsafe {
            halves.write_unaligned(self.0);
            halves.add(1).write_unaligned(self.1);
        }
    }

    #[inline(always)]
    fn equal(self, other: Avx2) -> Avx2 {
        both!(_mm256_cmpeq_epi64, self, other)
    }

    #[inline(always)]
    fn less(self, other: Avx2) -> Avx2 {
        both!(_mm256_cmpgt_epi64, other, self)
    }

    /// Looks up each half of each byte, and adds up the bytes.
    #[inline(always)]
    fn count(self) -> Avx2 {
        let (low, high) = (0x0302_0201_0201_0100, 0x0403_0302_0302_0201);
        let table = unsafe { _mm256_set_epi64x(high, low, high, low) };
        let (table, nibbles) = (Avx2(table, table), Avx2::splat(0x0f0f_0f0f_0f0f_0f0f));
        let bytes =
            both!(_mm256_shuffle_epi8, table, self & nibbles) + both!(_mm256_shuffle_epi8, table, self >> 4 & nibbles);
        both!(_mm256_sad_epu8, bytes, Avx2::splat(0))
    }

    #[inline(always)]
    fn bit(self) -> Avx2 {
        both!(_mm256_sllv_epi64, Avx2::splat(1), self)
    }

    #[inline(always)]
    fn shift_down(self, by: Avx2) -> Avx2 {
        both!(_mm256_srlv_epi64, self, by)
    }

    #[inline(always)]
    fn multiply_halves(self, other: Avx2) -> Avx2 {
        both!(_mm256_mul_epu32, self, other)
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe {
            let both = _mm256_or_si256(self.0, self.1);
            _mm256_testz_si256(both, both) == 0
        }
    }

    #[inline(always)]
    fn from_flags(flags: u64) -> Avx2 {
        let bits = unsafe { Avx2(_mm256_set_epi64x(8, 4, 2, 1), _mm256_set_epi64x(128, 64, 32, 16)) };
        (Avx2::splat(flags) & bits).equal(bits)
    }

    #[inline(always)]
    fn signs(self) -> u64 {
        unsafe {
            (_mm256_movemask_pd(_mm256_castsi256_pd(self.0)) | _mm256_movemask_pd(_mm256_castsi256_pd(self.1)) << 4)
                as u64
        }
    }

    #[inline(always)]
    fn spread(self) -> Avx2 {
        let lowest = unsafe { _mm256_set_epi64x(0x0808_0808_0808_0808, 0, 0x0808_0808_0808_0808, 0) };
        let bits = Avx2::splat(0x8040_2010_0804_0201);
        both!(_mm256_cmpeq_epi8, both!(_mm256_shuffle_epi8, self, Avx2(lowest, lowest)) & bits, bits)
    }

    #[inline(always)]
    fn bytes_within(self, least: u8, most: u8) -> Avx2 {
        let past = both!(_mm256_sub_epi8, self, Avx2::splat(u64::from(least) * EVERY_BYTE));
        let capped = both!(_mm256_min_epu8, past, Avx2::splat(u64::from(most.wrapping_sub(least)) * EVERY_BYTE));
        (both!(_mm256_cmpeq_epi8, past, capped) & Avx2::splat(0x8040_2010_0804_0201)).sum_bytes()
    }

    #[inline(always)]
    fn sum_bytes(self) -> Avx2 {
        both!(_mm256_sad_epu8, self, Avx2::splat(0))
    }
}
