//! Plays the first keys of 32 scripts at once on a [`Bitboard`], each in one byte of a vector.
//!
//! On so small a board the player meets the box every few keys, and no branch can foresee when.

use std::arch::x86_64::*;
use std::array::from_fn;
use std::hint::select_unpredictable;

use bytemuck::cast;

use super::bitboard::Bitboard;
use super::{Keys, Outcome};

const LANES: usize = 32;

/// Fewer are played faster one by one.
pub const FEWEST_SCRIPTS: usize = 6;

/// Keys are copied this many at a time: half a vector.
const BLOCK: usize = 16;

/// They are turned from rows into columns this many at a time, which the registers can hold.
const HALF: usize = BLOCK / 2;

/// Few scripts are still open after this many keys. Those that are go on alone.
const MOST_KEYS: usize = 4 * BLOCK;

/// By block. A vector has the keys of two lanes that are 16 apart.
type Texts = [[[[u8; BLOCK]; 2]; LANES / 2]; MOST_KEYS / BLOCK];

/// Appends the outcome of each script.
#[target_feature(enable = "avx2")]
pub fn replay<'k>(
    board: &Bitboard,
    mut scripts: impl Iterator<Item = Keys<'k>>,
    outcomes: &mut Vec<Outcome>,
) {
    let (mut texts, mut lengths) = (Texts::default(), [0; LANES]);
    let (cells, mut long) = (cell_table(board), Vec::new());
    loop {
        let mut count = 0;
        for keys in scripts.by_ref().take(LANES) {
            let padded;
            let text: &[u8; MOST_KEYS] = match keys.and_beyond.first_chunk() {
                Some(text) => text,
                None => {
                    padded = from_fn(|index| keys.get().get(index).copied().unwrap_or(0));
                    &padded
                }
            };
            for (block, keys) in texts.iter_mut().zip(text.as_chunks().0) {
                block[count % 16][count / 16 % 2] = *keys;
            }
            lengths[count] = keys.len.min(MOST_KEYS) as u8;
            if keys.len > MOST_KEYS {
                long.push((count, keys.get()));
            }
            count += 1;
        }
        if count == 0 {
            return;
        }
        lengths[count..].fill(0);
        let [players, boxes, played] = play(board, cells, &texts, lengths);
        let first = outcomes.len();
        outcomes.extend(boxes.iter().zip(played).take(count).map(|(&cell, played)| {
            let (cell, played) = (u32::from(cell), usize::from(played));
            let is_live = board.live >> (cell % 64) & 1 != 0;
            let unwon = select_unpredictable(is_live, Outcome::Open, Outcome::Lost(played));
            select_unpredictable(cell == board.target, Outcome::Won(played), unwon)
        }));
        for (lane, keys) in long.drain(..) {
            if outcomes[first + lane] == Outcome::Open {
                let state = [players[lane], boxes[lane]].map(u32::from);
                outcomes[first + lane] = board.run_from(state, keys, MOST_KEYS);
            }
        }
    }
}

/// Byte `cell % 16` has bit `cell / 16` set for floor, and the bit four higher too if the box settles
/// there. A cell above the first row is negative, and a shuffle gives 0 for that: wall.
#[target_feature(enable = "avx2")]
fn cell_table(board: &Bitboard) -> __m256i {
    let sets = [board.floor, board.floor & !board.live | 1 << board.target];
    let sixteens: [u16; 8] = cast(sets);
    let table: [u8; 16] = from_fn(|low| {
        sixteens.iter().rev().fold(0, |byte, sixteen| byte << 1 | (sixteen >> low & 1) as u8)
    });
    cast([table; 2])
}

/// For each lane, where the player and the box end, and how many keys were played until the box
/// settled. The player's place counts only if all [`MOST_KEYS`] were played.
#[target_feature(enable = "avx2")]
fn play(board: &Bitboard, cells: __m256i, texts: &Texts, lengths: [u8; LANES]) -> [[u8; LANES]; 3] {
    let all = |byte: u32| _mm256_set1_epi8(byte as i8);
    let (and, equal) = (|a, b| _mm256_and_si256(a, b), |a, b| _mm256_cmpeq_epi8(a, b));
    let and_not = |a, b| _mm256_andnot_si256(b, a);
    let offsets = cast([board.offsets.map(|offset| offset as u8); 2]);
    let (lengths, nothing) = (cast(lengths), all(0));
    let sixteenths = cast([u32::from_le_bytes([0x11, 0x22, 0x44, 0x88]); 8]);
    let (mut players, mut boxes, mut played) = (all(board.player), all(board.box_cell), nothing);
    let mut is_playing = _mm256_cmpgt_epi8(lengths, played);
    for half in 0..MOST_KEYS / HALF {
        if _mm256_movemask_epi8(is_playing) == 0 {
            break;
        }
        for keys in columns(&texts[half / 2], half % 2 == 1) {
            let step = _mm256_shuffle_epi8(offsets, keys);
            let ahead = _mm256_add_epi8(players, step);
            let meets_box = equal(ahead, boxes);
            let push = and(meets_box, step);
            // The one cell that must be floor: the box's next if it is met, else the player's.
            let needed = _mm256_add_epi8(ahead, push);
            let both_bits =
                _mm256_shuffle_epi8(sixteenths, and(_mm256_srli_epi16(needed, 4), all(3)));
            let bits = and(_mm256_shuffle_epi8(cells, needed), both_bits);
            let is_blocked = equal(bits, nothing);
            // Once a script has ended, its player may go anywhere, but the box stays.
            players = _mm256_add_epi8(players, and_not(step, is_blocked));
            boxes = _mm256_add_epi8(boxes, and_not(and(push, is_playing), is_blocked));
            played = _mm256_sub_epi8(played, is_playing);
            let settles = and(meets_box, equal(bits, both_bits));
            is_playing = and_not(and_not(is_playing, equal(played, lengths)), settles);
        }
    }
    cast([players, boxes, played])
}

/// A vector for each key in one half of a block, by four perfect shuffles.
#[inline]
#[target_feature(enable = "avx2")]
fn columns(block: &[[[u8; BLOCK]; 2]; LANES / 2], is_second: bool) -> [__m256i; HALF] {
    let mut rows = [_mm256_setzero_si256(); HALF];
    for (index, row) in rows.iter_mut().enumerate() {
        let (one, other) = (cast(block[index]), cast(block[index + HALF]));
        *row = match is_second {
            false => _mm256_unpacklo_epi8(one, other),
            true => _mm256_unpackhi_epi8(one, other),
        };
    }
    for _ in 0..3 {
        let before = rows;
        for row in 0..HALF / 2 {
            rows[2 * row] = _mm256_unpacklo_epi8(before[row], before[row + HALF / 2]);
            rows[2 * row + 1] = _mm256_unpackhi_epi8(before[row], before[row + HALF / 2]);
        }
    }
    rows
}
