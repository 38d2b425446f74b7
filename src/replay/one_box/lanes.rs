//! Plays long scripts side by side, two keys to a table look-up.
//!
//! A script spends nearly all its keys away from the box. So a block of keys is first played as if
//! there were no box, in several scripts at once to overlap the look-ups' latency. Only where the
//! trail comes next to the box is the block played again, by the [`Stepper`].

use super::Outcome;
use super::stepper::{BY_CODE, Stepper, key_code};
use crate::board::{Board, Cell, Grid, State};

/// Below this, setting up a lane costs more than it saves.
pub const SHORTEST_SCRIPT: usize = 4 * BLOCK;

const LANES: usize = 8;
const BLOCK: usize = 32;
const PAIRS: usize = BLOCK / 2;

/// A cell times four. Times four again, which an address does for free, it is the cell's first entry.
type Place = u16;
const MOST_CELLS: usize = (Place::MAX as usize + 1) / 4;

/// Room for any place and any code, so that no look-up needs a bounds check.
type Entries = [Place; 5 << Place::BITS];

/// For each cell and each pair of keys, where the player ends up if the box is not in the way.
#[derive(Default)]
pub struct PairTable {
    entries: Option<Box<Entries>>,
    single_steps: Vec<[Place; 4]>,
    is_ready: bool,
}

impl PairTable {
    pub fn forget(&mut self) {
        self.is_ready = false;
    }

    /// Whether the table is ready for `grid`. It is built only if `keys` will repay it.
    pub fn prepare(&mut self, grid: &Grid, keys: usize) -> bool {
        if !self.is_ready && grid.cell_count() <= MOST_CELLS && keys >= 2 * grid.cell_count() {
            self.build(grid);
        }
        self.is_ready
    }

    fn build(&mut self, grid: &Grid) {
        let zeros = || {
            vec![0; size_of::<Entries>() / size_of::<Place>()].try_into().expect("the length fits")
        };
        let (entries, _) = self.entries.get_or_insert_with(zeros).as_chunks_mut::<4>();
        self.single_steps.resize(grid.cell_count(), [0; 4]);
        grid.floor_cells().for_each(|cell| {
            let ahead = BY_CODE.map(|direction| grid.step(cell, direction));
            self.single_steps[cell] =
                ahead.map(|ahead| place(if grid.is_floor(ahead) { ahead } else { cell }));
        });
        grid.floor_cells().for_each(|cell| {
            let both_steps =
                self.single_steps[cell].map(|halfway| self.single_steps[cell_at(halfway)]);
            entries[4 * cell..][..4].copy_from_slice(&both_steps);
        });
        self.is_ready = true;
    }
}

fn place(cell: Cell) -> Place {
    (4 * cell) as Place
}

fn cell_at(place: Place) -> Cell {
    Cell::from(place) / 4
}

/// Sets `outcomes[index]` for each `(index, keys)` of `scripts`.
pub fn replay(
    table: &PairTable,
    stepper: &Stepper,
    board: &Board,
    scripts: &[(usize, &[u8])],
    outcomes: &mut [Outcome],
) {
    let Some(entries) = &table.entries else { return };
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the CPU has AVX2.
        return unsafe { replay_avx2(entries, stepper, board, scripts, outcomes) };
    }
    replay_portable(entries, stepper, board, scripts, outcomes);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn replay_avx2(
    entries: &Entries,
    stepper: &Stepper,
    board: &Board,
    scripts: &[(usize, &[u8])],
    outcomes: &mut [Outcome],
) {
    replay_portable(entries, stepper, board, scripts, outcomes);
}

#[derive(Clone, Copy)]
struct Lane<'k> {
    index: usize,
    keys: &'k [u8],
    played: usize,
}

#[inline(always)]
fn replay_portable(
    entries: &Entries,
    stepper: &Stepper,
    board: &Board,
    scripts: &[(usize, &[u8])],
    outcomes: &mut [Outcome],
) {
    let mut waiting = scripts.iter().map(|&(index, keys)| Lane { index, keys, played: 0 });
    let mut lanes: [Option<Lane>; LANES] = [None; LANES];
    // An idle lane's player stands on cell 0, whose entries all lead back to it.
    let (mut players, mut boxes) = ([0; LANES], [place(board.start().box_cell); LANES]);
    loop {
        for (slot, lane) in lanes.iter_mut().enumerate() {
            if let Some(Lane { index, keys, played }) =
                lane.take_if(|lane| lane.keys.len() - lane.played < BLOCK)
            {
                let mut state =
                    State { player: cell_at(players[slot]), box_cell: cell_at(boxes[slot]) };
                outcomes[index] = stepper.run(&mut state, &keys[played..], played);
            }
            if lane.is_none() {
                *lane = waiting.next();
                players[slot] = lane.map_or(0, |_| place(board.start().player));
                boxes[slot] = place(board.start().box_cell);
            }
        }
        let ahead = lanes.map(|lane| lane.map(|lane| lane.keys[lane.played..].as_chunks().0));
        let Some(shortest) = ahead.into_iter().flatten().min_by_key(|blocks| blocks.len()) else {
            return;
        };
        let blocks = ahead.map(|blocks| &blocks.unwrap_or(shortest)[..shortest.len()]);

        let (clear, ends, is_near) =
            walk_until_near(entries, blocks, &mut players, boxes, place(board.grid().stride()));
        for (slot, lane) in lanes.iter_mut().enumerate() {
            let Some(Lane { index, played, .. }) = lane else { continue };
            *played += (clear + 1) * BLOCK;
            let start = std::mem::replace(&mut players[slot], ends[slot]);
            if is_near[slot] {
                let mut state = State { player: cell_at(start), box_cell: cell_at(boxes[slot]) };
                match stepper.run(&mut state, &blocks[slot][clear], *played - BLOCK) {
                    Outcome::Open => {
                        (players[slot], boxes[slot]) = (place(state.player), place(state.box_cell))
                    }
                    settled => (outcomes[*index], *lane) = (settled, None),
                }
            }
        }
    }
}

/// Walks blocks until one is the last or brings a player next to its box. Returns that block's
/// index, where it takes each player, and who came near; `players` are left at its start.
#[inline(always)]
fn walk_until_near(
    entries: &Entries,
    blocks: [&[[u8; BLOCK]]; LANES],
    players: &mut [Place; LANES],
    boxes: [Place; LANES],
    row: Place,
) -> (usize, [Place; LANES], [bool; LANES]) {
    let mut index = 0;
    loop {
        let mut codes = [[0; PAIRS]; LANES];
        for (codes, blocks) in codes.iter_mut().zip(blocks) {
            for (code, &pair) in codes.iter_mut().zip(blocks[index].as_chunks().0) {
                let both = key_code(u16::from_le_bytes(pair));
                *code = (both << 2 | both >> 8) & 15;
            }
        }
        let trail = walk(entries, &codes, *players);
        // If either key of a pair stepped onto the box, the pair ends on it or next to it.
        let mut near = [0u16; LANES];
        for places in &trail {
            for ((near, &at), &box_place) in near.iter_mut().zip(places).zip(&boxes) {
                let distance = (at.wrapping_sub(box_place) as i16).unsigned_abs();
                *near |= u16::from((distance <= place(1)) | (distance == row));
            }
        }
        if near != [0; LANES] || index + 1 == blocks[0].len() {
            return (index, trail[PAIRS - 1], near.map(|near| near != 0));
        }
        *players = trail[PAIRS - 1];
        index += 1;
    }
}

/// Kept apart so that each lane has a register, and the codes are read from memory, not extracted
/// from vectors.
#[inline(never)]
fn walk(
    entries: &Entries,
    codes: &[[u16; PAIRS]; LANES],
    players: [Place; LANES],
) -> [[Place; LANES]; PAIRS] {
    let mut at = players.map(usize::from);
    let mut trail = [[0; LANES]; PAIRS];
    for (pair, places) in trail.iter_mut().enumerate() {
        for lane in 0..LANES {
            places[lane] = entries[4 * at[lane] + usize::from(codes[lane][pair])];
            at[lane] = usize::from(places[lane]);
        }
    }
    trail
}

#[cfg(test)]
pub fn replay_without_avx2(board: &Board, scripts: &[(usize, &[u8])], outcomes: &mut [Outcome]) {
    let (mut table, mut stepper) = (PairTable::default(), Stepper::default());
    table.build(board.grid());
    stepper.prepare(board);
    replay_portable(&table.entries.unwrap(), &stepper, board, scripts, outcomes);
}
