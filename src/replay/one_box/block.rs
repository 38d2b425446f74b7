//! The inner loop of the replay: a block of keys in every lane, with the box left out.

use super::pairs::{COLUMN, Entries, Place, key_code};

pub const LANES: usize = 8;
pub const BLOCK: usize = 32;
const PAIRS: usize = BLOCK / 2;

/// A place for each lane.
pub type Places = [Place; LANES];

/// For each pair of keys, its first key's code times four plus its second's.
type Codes = [u16; PAIRS];

/// Where the players stand after each pair.
type Trail = [Places; PAIRS];

pub struct Walkers<'a> {
    pub entries: &'a Entries,
    /// As many blocks in each lane, and at least one.
    pub blocks: [&'a [[u8; BLOCK]]; LANES],
    pub players: Places,
    pub boxes: Places,
    /// The distance from a place to the one below it.
    pub row: Place,
}

/// The block at which a walk stopped.
#[derive(Debug, PartialEq, Eq)]
pub struct Stop {
    pub index: usize,
    pub starts: Places,
    pub ends: Places,
    /// A bit for each lane whose player came next to its box, and so may have touched it.
    pub near: u8,
}

impl Walkers<'_> {
    /// Walks until a block is the last or brings a player next to its box.
    pub fn walk_until_near(&self) -> Stop {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has AVX2.
            return unsafe { self.walk_with_avx2() };
        }
        self.walk_portably()
    }

    pub fn walk_portably(&self) -> Stop {
        self.walk_with(encode, |trail| near(trail, self.boxes, self.row))
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn walk_with_avx2(&self) -> Stop {
        self.walk_with(|keys| avx2::encode(keys), |trail| avx2::near(trail, self.boxes, self.row))
    }

    #[inline(always)]
    fn walk_with(
        &self,
        encode: impl Fn(&[u8; BLOCK]) -> Codes,
        near: impl Fn(&Trail) -> u8,
    ) -> Stop {
        let count = self.blocks[0].len();
        let blocks = self.blocks.map(|blocks| &blocks[..count]);
        let (mut codes, mut trail) = ([[0; PAIRS]; LANES], [self.players; PAIRS]);
        let mut index = 0;
        loop {
            for lane in 0..LANES {
                codes[lane] = encode(&blocks[lane][index]);
            }
            let starts = trail[PAIRS - 1];
            look_up(self.entries, &codes, &mut trail);
            let (ends, near) = (trail[PAIRS - 1], near(&trail));
            if near != 0 || index + 1 == count {
                return Stop { index, starts, ends, near };
            }
            index += 1;
        }
    }
}

/// Goes on from where `trail` ends, and overwrites it.
///
/// Kept apart so that each lane has a register, and the codes are read from memory, not extracted
/// from vectors.
#[inline(never)]
fn look_up(entries: &Entries, codes: &[Codes; LANES], trail: &mut Trail) {
    let mut at = trail[PAIRS - 1].map(usize::from);
    // Written as a nest that the compiler unrolls, which spares it widening `at` on every round.
    for (quarter, trail) in trail.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        for (pair, places) in (4 * quarter..).zip(trail) {
            for lane in 0..LANES {
                // The code is added first, since it need not wait for the look-up before.
                places[lane] = entries[usize::from(codes[lane][pair])..][4 * at[lane]];
                at[lane] = usize::from(places[lane]);
            }
        }
    }
}

#[inline(always)]
fn encode(keys: &[u8; BLOCK]) -> Codes {
    std::array::from_fn(|pair| {
        u16::from(key_code(keys[2 * pair]) << 2 | key_code(keys[2 * pair + 1]))
    })
}

/// If either key of a pair steps onto the box, the pair ends on it or next to it.
#[inline(always)]
fn near(trail: &Trail, boxes: Places, row: Place) -> u8 {
    let is_near = |lane: usize| {
        let distances = trail.iter().map(|places| places[lane].abs_diff(boxes[lane]));
        distances.fold(false, |near, distance| near | (distance <= COLUMN) | (distance == row))
    };
    (0..LANES).map(|lane| u8::from(is_near(lane)) << lane).sum()
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, cast_ref};

    use super::*;

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn encode(keys: &[u8; BLOCK]) -> Codes {
        let keys = cast(*keys);
        let codes = _mm256_and_si256(
            _mm256_xor_si256(keys, _mm256_srli_epi16(keys, 2)),
            _mm256_set1_epi8(3),
        );
        cast(_mm256_maddubs_epi16(codes, _mm256_set1_epi16(i16::from_le_bytes([4, 1]))))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn near(trail: &Trail, boxes: Places, row: Place) -> u8 {
        let (boxes, row) =
            (_mm256_broadcastsi128_si256(cast(boxes)), _mm256_set1_epi16(row as i16));
        let (mut least, mut a_row_away) = (_mm256_set1_epi16(-1), _mm256_setzero_si256());
        for &two_pairs in cast_ref::<_, [[Places; 2]; PAIRS / 2]>(trail) {
            // A distance that wraps round can only raise a false alarm.
            let distance = _mm256_abs_epi16(_mm256_sub_epi16(cast(two_pairs), boxes));
            least = _mm256_min_epu16(least, distance);
            a_row_away = _mm256_or_si256(a_row_away, _mm256_cmpeq_epi16(distance, row));
        }
        let beside =
            _mm256_cmpeq_epi16(least, _mm256_min_epu16(least, _mm256_set1_epi16(COLUMN as i16)));
        let near = _mm256_or_si256(beside, a_row_away);
        let near = _mm_or_si128(_mm256_castsi256_si128(near), _mm256_extracti128_si256(near, 1));
        _mm_movemask_epi8(_mm_packs_epi16(near, near)) as u8
    }
}
