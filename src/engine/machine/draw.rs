//! Random draws, from each game's own stream.

use super::vector::{Vector, Words};
use super::{Column, starts};
use crate::engine::state::scale;

#[inline(always)]
fn rotate<V: Vector>(word: V, by: u32) -> V {
    word << by | word >> (64 - by)
}

/// Steps the streams of the lanes in the mask, as `Rng::next_u64` does.
#[inline(always)]
pub(super) fn random<const N: usize, V: Vector>(streams: &[Column<N>], at: usize, mask: V) -> V {
    let (low, high) = (streams[0].get::<V>(at), streams[1].get::<V>(at));
    let mixed = low ^ high;
    streams[0].set(at, mask.select(rotate(low, 49) ^ mixed ^ mixed << 21, low));
    streams[1].set(at, mask.select(rotate(mixed, 28), high));
    rotate(low + high, 17) + low
}

/// Puts into `to` a number below each bound, as `Rng::below` draws it. A bound of 0 draws nothing and gives 0.
#[inline(always)]
pub(super) fn below<const N: usize, V: Vector>(streams: &[Column<N>], at: usize, bounds: V, to: &Column<N>) {
    let drawn = random(streams, at, !bounds.equal(V::splat(0))) >> 32;
    let product = drawn.multiply_halves(bounds);
    if (product & V::splat(0xffff_ffff)).less(bounds).any() {
        to.set(at, drawn << 32 | bounds);
        redraw(streams, at..at + V::LANES, to);
    } else {
        to.set(at, product >> 32);
    }
}

/// Settles draws that may be biased. Each lane of `to` holds its draw above its bound.
#[cold]
fn redraw<const N: usize>(streams: &[Column<N>], lanes: std::ops::Range<usize>, to: &Column<N>) {
    for lane in lanes {
        let (first, bound) = (to.0[lane].get(), to.0[lane].get() as u32);
        let later = std::iter::repeat_with(|| random(streams, lane, Words::<1>::splat(u64::MAX)).0[0]);
        let fair = std::iter::once(first).chain(later).find_map(|drawn| scale((drawn >> 32) as u32, bound));
        to.0[lane].set(fair.map_or(0, u64::from));
    }
}

/// See `Routine::Draw`.
#[inline(always)]
pub(super) fn draw<const N: usize, V: Vector>(
    registers: &[Column<N>],
    streams: &[Column<N>],
    from: &[usize],
    to: &[usize],
) {
    let (mask, first, others) = (&registers[from[0]], &registers[from[1]], &from[2..]);
    let (totals, indices, firsts, words) = (&registers[to[0]], &registers[to[1]], &registers[to[2]], &registers[to[3]]);
    for at in starts::<N, V>() {
        let mut total = first.get::<V>(at).count();
        for &word in others {
            total = total + registers[word].get::<V>(at).count();
        }
        totals.set(at, total);
        below(streams, at, total & mask.get(at), indices);
    }
    if !others.is_empty() {
        for at in starts::<N, V>() {
            // Each word that begins at or before the index takes over.
            let (mut chosen, mut index, mut number) = (first.get::<V>(at), indices.get::<V>(at), V::splat(0));
            let mut rest = index - chosen.count();
            for &word in others {
                let (word, earlier) = (registers[word].get::<V>(at), rest.less(V::splat(0)));
                (chosen, index, number) =
                    (earlier.select(chosen, word), earlier.select(index, rest), number - !earlier);
                rest = rest - word.count();
            }
            firsts.set(at, number << 6);
            indices.set(at, index);
            words.set(at, chosen);
        }
    }
    let chosen = if others.is_empty() { first } else { words };
    for lane in 0..N {
        indices.0[lane].set(V::nth_bit(chosen.0[lane].get(), indices.0[lane].get()).trailing_zeros().into());
    }
    if !others.is_empty() {
        for at in starts::<N, V>() {
            indices.set(at, indices.get::<V>(at) + firsts.get(at));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn a_block_draws_what_a_single_stream_draws() {
        // With so large a bound, a quarter of the draws are refused.
        let (bound, mut rng, drawn) = (3 << 30, Rng::new(2), Column([0.into()]));
        let streams = rng.state.map(|word| Column([word.into()]));
        for _ in 0..200 {
            below(&streams, 0, Words::<1>::splat(bound), &drawn);
            assert_eq!(drawn.0[0].get(), rng.below(bound as usize) as u64);
        }
    }
}
