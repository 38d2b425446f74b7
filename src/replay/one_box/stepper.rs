//! Plays one script a key at a time, until its verdict is settled.

use super::{LiveCells, Outcome};
use crate::board::{Board, Cell, Direction, State};

/// Two bits that tell `u`, `d`, `r` and `l` apart.
#[inline(always)]
pub const fn key_code(key: u8) -> u8 {
    (key ^ key >> 2) & 3
}

/// The direction of each [`key_code`].
pub const BY_CODE: [Direction; 4] =
    [Direction::Up, Direction::Down, Direction::Right, Direction::Left];

#[derive(Default)]
pub struct Stepper {
    /// A byte a cell, since a look-up in the grid's bits would lengthen every step.
    is_floor: Vec<bool>,
    offsets_by_code: [usize; 4],
    live: LiveCells,
    target: Cell,
}

impl Stepper {
    pub fn prepare(&mut self, board: &Board) {
        let grid = board.grid();
        self.is_floor.clear();
        self.is_floor.resize(grid.cell_count(), false);
        grid.floor_cells().for_each(|cell| self.is_floor[cell] = true);
        self.offsets_by_code = BY_CODE.map(|direction| grid.offsets()[direction.index()]);
        self.live.find(board);
        self.target = board.target();
    }

    #[inline]
    pub fn is_lost(&self, box_cell: Cell) -> bool {
        !self.live.contains(box_cell)
    }

    /// Plays `keys`, which follow `played` others. `state` is kept up only while the verdict is open.
    #[inline]
    pub fn run(&self, state: &mut State, keys: &[u8], played: usize) -> Outcome {
        let State { mut player, mut box_cell } = *state;
        for (index, &key) in keys.iter().enumerate() {
            let offset = self.offsets_by_code[usize::from(key_code(key))];
            let ahead = player.wrapping_add(offset);
            if ahead != box_cell {
                player = std::hint::select_unpredictable(self.is_floor[ahead], ahead, player);
            } else if self.is_floor[ahead.wrapping_add(offset)] {
                (player, box_cell) = (ahead, ahead.wrapping_add(offset));
                if box_cell == self.target {
                    return Outcome::Won(played + index + 1);
                }
                if self.is_lost(box_cell) {
                    return Outcome::Lost(played + index + 1);
                }
            }
        }
        *state = State { player, box_cell };
        Outcome::Open
    }
}
