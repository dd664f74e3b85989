//! Eight games in one AVX-512 register.
//!
//! SAFETY, for every intrinsic here: `Processor` names this type only once it has detected AVX-512 F, DQ and BW, and
//! sets `POPCOUNT` only once it has detected VPOPCNTDQ.

use super::vector::{Vector, operators};
use std::arch::x86_64::*;
use std::cell::Cell;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

#[derive(Clone, Copy)]
pub(super) struct Avx512<const POPCOUNT: bool>(__m512i);

macro_rules! call {
    ($intrinsic:ident, $a:expr, $b:expr) => {{
        let (a, b): (Self, Self) = ($a, $b);
        Avx512(unsafe { $intrinsic(a.0, b.0) })
    }};
}

operators! {
    [const P: bool] Avx512<P>: BitAnd, bitand(a, b) => call!(_mm512_and_si512, a, b);
    [const P: bool] Avx512<P>: BitOr, bitor(a, b) => call!(_mm512_or_si512, a, b);
    [const P: bool] Avx512<P>: BitXor, bitxor(a, b) => call!(_mm512_xor_si512, a, b);
    [const P: bool] Avx512<P>: Add, add(a, b) => call!(_mm512_add_epi64, a, b);
    [const P: bool] Avx512<P>: Sub, sub(a, b) => call!(_mm512_sub_epi64, a, b);
    [const P: bool] Avx512<P>: Shl<u32>, shl(a, by) => call!(_mm512_sllv_epi64, a, Self::splat(u64::from(by)));
    [const P: bool] Avx512<P>: Shr<u32>, shr(a, by) => call!(_mm512_srlv_epi64, a, Self::splat(u64::from(by)));
}

impl<const POPCOUNT: bool> Not for Avx512<POPCOUNT> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u64::MAX)
    }
}

impl<const POPCOUNT: bool> Vector for Avx512<POPCOUNT> {
    const LANES: usize = 8;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Avx512(unsafe { _mm512_set1_epi64(word.cast_signed()) })
    }

    #[inline(always)]
    fn load(cells: &[Cell<u64>]) -> Self {
        // SAFETY: the slice holds eight words.
        Avx512(unsafe { cells[..8].as_ptr().cast::<__m512i>().read_unaligned() })
    }

    #[inline(always)]
    fn store(self, cells: &[Cell<u64>]) {
        // SAFETY: the slice holds eight words, and cells may be written through a shared reference.
        unsafe { cells[..8].as_ptr().cast::<__m512i>().cast_mut().write_unaligned(self.0) }
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        Self::from_flags(unsafe { _mm512_cmpeq_epi64_mask(self.0, other.0) }.into())
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self {
        Self::from_flags(unsafe { _mm512_cmplt_epi64_mask(self.0, other.0) }.into())
    }

    /// Without the instruction, looks up each half of each byte, and adds up the bytes.
    #[inline(always)]
    fn count(self) -> Self {
        if POPCOUNT {
            return Avx512(unsafe { _mm512_popcnt_epi64(self.0) });
        }
        let (low, high) = (0x0302_0201_0201_0100, 0x0403_0302_0302_0201);
        let table = Avx512(unsafe { _mm512_set4_epi64(high, low, high, low) });
        let nibbles = Self::splat(0x0f0f_0f0f_0f0f_0f0f);
        let halves: [Self; 2] =
            [call!(_mm512_shuffle_epi8, table, self & nibbles), call!(_mm512_shuffle_epi8, table, self >> 4 & nibbles)];
        call!(_mm512_sad_epu8, halves[0] + halves[1], Self::splat(0))
    }

    #[inline(always)]
    fn bit(self) -> Self {
        call!(_mm512_sllv_epi64, Self::splat(1), self)
    }

    #[inline(always)]
    fn shift_down(self, by: Self) -> Self {
        call!(_mm512_srlv_epi64, self, by)
    }

    #[inline(always)]
    fn multiply_halves(self, other: Self) -> Self {
        call!(_mm512_mul_epu32, self, other)
    }

    #[inline(always)]
    fn multiply(self, other: Self) -> Self {
        call!(_mm512_mullo_epi64, self, other)
    }

    #[inline(always)]
    fn any(self) -> bool {
        unsafe { _mm512_test_epi64_mask(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn from_flags(flags: u64) -> Self {
        Avx512(unsafe { _mm512_movm_epi64(flags as u8) })
    }

    #[inline(always)]
    fn signs(self) -> u64 {
        unsafe { _mm512_movepi64_mask(self.0) }.into()
    }

    #[inline(always)]
    fn meeting<const N: usize>(a: &[Cell<u64>; N], b: &[Cell<u64>; N]) -> u64 {
        let mut bytes = [0; 8];
        for (byte, at) in bytes.iter_mut().zip((0..N).step_by(8)) {
            *byte = unsafe { _mm512_test_epi64_mask(Self::load(&a[at..]).0, Self::load(&b[at..]).0) }.into();
        }
        unsafe {
            let low =
                _mm512_kunpackw(_mm512_kunpackb(bytes[3], bytes[2]).into(), _mm512_kunpackb(bytes[1], bytes[0]).into());
            let high =
                _mm512_kunpackw(_mm512_kunpackb(bytes[7], bytes[6]).into(), _mm512_kunpackb(bytes[5], bytes[4]).into());
            _mm512_kunpackd(high.into(), low.into())
        }
    }

    #[inline(always)]
    fn spread(self) -> Self {
        let lowest = Avx512(unsafe { _mm512_set4_epi64(0x0808_0808_0808_0808, 0, 0x0808_0808_0808_0808, 0) });
        let (copies, bits): (Self, _) = (call!(_mm512_shuffle_epi8, self, lowest), Self::splat(0x8040_2010_0804_0201));
        Avx512(unsafe { _mm512_movm_epi8(_mm512_test_epi8_mask(copies.0, bits.0)) })
    }

    #[inline(always)]
    fn bytes_within(self, least: u8, most: u8) -> Self {
        unsafe {
            let past = _mm512_sub_epi8(self.0, _mm512_set1_epi8(least.cast_signed()));
            let within = _mm512_cmple_epu8_mask(past, _mm512_set1_epi8(most.wrapping_sub(least).cast_signed()));
            Avx512(_mm512_maskz_mov_epi8(within, Self::splat(0x8040_2010_0804_0201).0)).sum_bytes()
        }
    }

    #[inline(always)]
    fn sum_bytes(self) -> Self {
        call!(_mm512_sad_epu8, self, Self::splat(0))
    }
}
