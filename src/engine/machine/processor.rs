//! The interpreter, compiled for each kind of processor. They all give the same results.

use super::vector::{Vector, Words};
use super::{FEW_LANES, Host, LANES, Program, Registers, interpret};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    Avx2,
    Avx512,
    Avx512WithPopcount,
}

/// A set of instructions that this machine is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine) struct Processor(Level);

fn detect() -> Level {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") {
            return match has!("avx512f") && has!("avx512vl") && has!("avx512dq") && has!("avx512bw") {
                true if has!("avx512vpopcntdq") => Level::Avx512WithPopcount,
                true => Level::Avx512,
                false => Level::Avx2,
            };
        }
    }
    Level::Portable
}

macro_rules! interpreters {
    ($($(#[$attribute:meta])* $name:ident;)*) => {$(
        $(#[$attribute])*
        fn $name<const N: usize, V: Vector>(program: &Program, registers: Registers<'_>, host: &mut Host<'_>) {
            interpret::<N, V>(program, registers.columns(), host);
        }
    )*};
}

interpreters! {
    #[inline(never)]
    portably;
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    with_avx2;
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512dq,avx512bw")]
    with_avx512;
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512dq,avx512bw,avx512vpopcntdq")]
    with_popcount;
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn in_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512vl,avx512dq,avx512bw")]
fn in_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Runs plain Rust, compiled for this machine's widest vectors as far as it is `#[inline(always)]`.
#[inline(always)]
pub(crate) fn in_vectors<T>(work: impl FnOnce() -> T) -> T {
    match Processor::best().0 {
        // SAFETY: `detect` has found this level.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { in_avx2(work) },
        // SAFETY: likewise.
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 | Level::Avx512WithPopcount => unsafe { in_avx512(work) },
        _ => work(),
    }
}

impl Processor {
    /// The best there is, unless `GAMELAB_PROCESSOR` asks for `portable` or `avx2`.
    #[inline]
    pub fn best() -> Processor {
        static BEST: LazyLock<Level> = LazyLock::new(|| match std::env::var("GAMELAB_PROCESSOR").as_deref() {
            Ok("portable") => Level::Portable,
            Ok("avx2") => detect().min(Level::Avx2),
            _ => detect(),
        });
        Processor(*BEST)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            Level::Avx2 => "AVX2",
            Level::Avx512 | Level::Avx512WithPopcount => "AVX-512",
        }
    }

    #[inline]
    pub fn run(self, program: &Program, registers: Registers<'_>, host: &mut Host<'_>) {
        #[cfg(target_arch = "x86_64")]
        if self.0 != Level::Portable {
            use super::{avx2::Avx2, avx512::Avx512};
            // SAFETY: a `Processor` holds only a level that `detect` has found, and each implies those before it.
            return unsafe {
                match (registers.lanes, self.0) {
                    (1, _) => with_avx2::<1, Words<1>>(program, registers, host),
                    (FEW_LANES, _) => with_avx2::<FEW_LANES, Avx2>(program, registers, host),
                    (_, Level::Avx512WithPopcount) => with_popcount::<LANES, Avx512<true>>(program, registers, host),
                    (_, Level::Avx512) => with_avx512::<LANES, Avx512<false>>(program, registers, host),
                    _ => with_avx2::<LANES, Avx2>(program, registers, host),
                }
            };
        }
        match registers.lanes {
            1 => portably::<1, Words<1>>(program, registers, host),
            FEW_LANES => portably::<FEW_LANES, Words<4>>(program, registers, host),
            _ => portably::<LANES, Words<4>>(program, registers, host),
        }
    }
}
