//! A table that moves the player by two keys at once, as if there were no box.

use std::hint::select_unpredictable;

use super::stepper::BY_CODE;
use crate::board::{Cell, Grid};

/// A cell times four. Times four again, which an address does for free, it is the cell's first entry.
pub type Place = u16;

const MOST_CELLS: usize = (Place::MAX as usize + 1) / 4;

/// Indexed by `4 * place + code`. It has room for any two `u16`, so no look-up needs a bounds check.
pub type Entries = [Place; 5 << Place::BITS];

pub const fn place(cell: Cell) -> Place {
    (4 * cell) as Place
}

pub fn cell_at(place: Place) -> Cell {
    Cell::from(place) / 4
}

#[derive(Default)]
pub struct PairTable {
    entries: Option<Box<Entries>>,
    single_steps: Vec<[Place; 4]>,
    is_current: bool,
}

impl PairTable {
    pub fn forget(&mut self) {
        self.is_current = false;
    }

    /// The entries for `grid`, unless it is too large, or `keys` are too few to repay the building.
    pub fn entries(&mut self, grid: &Grid, keys: usize) -> Option<&Entries> {
        if !self.is_current && grid.cell_count() <= MOST_CELLS && keys >= 2 * grid.cell_count() {
            self.build(grid);
        }
        self.entries.as_deref().filter(|_| self.is_current)
    }

    fn build(&mut self, grid: &Grid) {
        let zeros = || {
            vec![0; size_of::<Entries>() / size_of::<Place>()].try_into().expect("the length fits")
        };
        let (entries, _) = self.entries.get_or_insert_with(zeros).as_chunks_mut::<4>();
        self.single_steps.resize(grid.cell_count(), [0; 4]);
        let (single_steps, offsets) = (
            &mut self.single_steps[..],
            BY_CODE.map(|direction| grid.offsets()[direction.index()]),
        );
        grid.floor_cells().for_each(|cell| {
            for (code, offset) in offsets.into_iter().enumerate() {
                let ahead = cell.wrapping_add(offset);
                single_steps[cell][code] =
                    place(select_unpredictable(grid.is_floor(ahead), ahead, cell));
            }
        });
        grid.floor_cells().for_each(|cell| {
            for (both_steps, halfway) in entries[4 * cell..][..4].iter_mut().zip(single_steps[cell])
            {
                *both_steps = single_steps[cell_at(halfway)];
            }
        });
        self.is_current = true;
    }
}
