//! Plays one script a key at a time, until its verdict is settled.

use super::{LiveCells, Outcome};
use crate::board::{Board, Cell, Direction, State};

/// Each byte's bits, the lowest first.
const BITS: [[bool; 8]; 256] = {
    let (mut table, mut index) = ([[false; 8]; 256], 0);
    while index < 8 * 256 {
        table[index / 8][index % 8] = (index / 8) >> (index % 8) & 1 != 0;
        index += 1;
    }
    table
};

#[derive(Default)]
pub struct Stepper {
    /// A byte a cell, since a look-up in the grid's bits would lengthen every step.
    is_floor: Vec<bool>,
    /// By the low four bits of a key, in which the four differ.
    offsets: [usize; 16],
    live: LiveCells,
    target: Cell,
}

impl Stepper {
    /// Whether the box starts on a live cell. If not, there is nothing to play.
    pub fn prepare(&mut self, board: &Board) -> bool {
        self.live.find(board);
        if !self.live.contains(board.start().box_cell) {
            return false;
        }
        let grid = board.grid();
        self.is_floor.resize(grid.cell_count(), false);
        let bytes = grid.floor_words().iter().flat_map(|word| word.to_le_bytes());
        for (eight, byte) in self.is_floor.as_chunks_mut().0.iter_mut().zip(bytes) {
            *eight = BITS[usize::from(byte)];
        }
        for direction in Direction::ALL {
            self.offsets[usize::from(direction.key() & 15)] = grid.offsets()[direction.index()];
        }
        self.target = board.target();
        true
    }

    pub fn floor(&self) -> &[bool] {
        &self.is_floor
    }

    pub fn live_cells(&self) -> &LiveCells {
        &self.live
    }

    /// Plays `keys`, which follow `played` others. `state` is kept up only while the verdict is open.
    #[inline]
    pub fn run(&self, state: &mut State, keys: &[u8], played: usize) -> Outcome {
        let State { mut player, mut box_cell } = *state;
        for (index, &key) in keys.iter().enumerate() {
            let offset = self.offsets[usize::from(key & 15)];
            let ahead = player.wrapping_add(offset);
            if ahead != box_cell {
                player = std::hint::select_unpredictable(self.is_floor[ahead], ahead, player);
            } else if self.is_floor[ahead.wrapping_add(offset)] {
                (player, box_cell) = (ahead, ahead.wrapping_add(offset));
                if box_cell == self.target {
                    return Outcome::Won(played + index + 1);
                }
                if !self.live.contains(box_cell) {
                    return Outcome::Lost(played + index + 1);
                }
            }
        }
        *state = State { player, box_cell };
        Outcome::Open
    }
}
