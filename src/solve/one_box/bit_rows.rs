//! Searches over a maze whose rows fit a word each, a whole wave at a time.

use super::route::{Layers, OverBudget, Walk, Walker};
use crate::board::{Board, Cell, Direction, Grid};

const MOST_ROWS: usize = 64;

/// Rows are worked on in groups that fill a vector register.
const GROUP: usize = 4;

/// A set of cells. A spare group on each side lets every row have two neighbours.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct CellSet([u64; MOST_ROWS + 2 * GROUP]);

impl Default for CellSet {
    fn default() -> Self {
        Self([0; _])
    }
}

impl CellSet {
    #[inline(always)]
    fn row_of(cell: Cell) -> usize {
        GROUP + cell / 64 % MOST_ROWS
    }

    #[inline(always)]
    fn contains(&self, cell: Cell) -> bool {
        self.0[Self::row_of(cell)] >> (cell % 64) & 1 != 0
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell) {
        self.0[Self::row_of(cell)] ^= 1 << (cell % 64);
    }

    #[inline(always)]
    fn group(&self, first_row: usize) -> [u64; GROUP] {
        std::array::from_fn(|row| self.0[first_row + row])
    }
}

pub fn fits(grid: &Grid) -> bool {
    grid.stride() == 64 && grid.floor_words().len() <= MOST_ROWS
}

/// Set `k` holds the cells that are at most `k` steps from the source.
#[derive(Default)]
struct Waves {
    sets: Vec<CellSet>,
    /// Rows past these groups hold leftovers, which the ring of wall keeps out.
    groups: usize,
}

impl Waves {
    #[inline(always)]
    fn first_rows(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.groups.min(MOST_ROWS / GROUP)).map(|group| GROUP * (group + 1))
    }

    /// Spreads from `source` until `is_done`, for at most `most` steps, and returns their number.
    /// `may_enter` holds, for each direction, the cells that a step in it may end on.
    #[inline(always)]
    fn spread(
        &mut self,
        source: Cell,
        may_enter: [&CellSet; 4],
        most: u64,
        is_done: impl Fn(&CellSet) -> bool,
    ) -> Option<usize> {
        if self.sets.is_empty() {
            self.sets.push(CellSet::default());
        }
        self.first_rows().for_each(|first| self.sets[0].0[first..first + GROUP].fill(0));
        self.sets[0].toggle(source);
        for steps in 1..=usize::try_from(most).unwrap_or(usize::MAX) {
            if self.sets.len() == steps {
                self.sets.push(CellSet::default());
            }
            let first_rows = self.first_rows();
            let [now, next] = &mut self.sets[steps - 1..=steps] else {
                unreachable!("the range holds two")
            };
            let mut gained = [0; GROUP];
            for first in first_rows {
                let [above, here, below] = [first - 1, first, first + 1].map(|row| now.group(row));
                let [up, down, left, right] = may_enter.map(|set| set.group(first));
                for row in 0..GROUP {
                    let entered = below[row] & up[row]
                        | above[row] & down[row]
                        | here[row] >> 1 & left[row]
                        | here[row] << 1 & right[row];
                    gained[row] |= entered & !here[row];
                    next.0[first + row] = entered | here[row];
                }
            }
            if is_done(next) {
                return Some(steps);
            }
            if gained == [0; GROUP] {
                break;
            }
        }
        None
    }

    /// Takes on the grid's height, and gives its floor.
    #[inline(always)]
    fn prepare(&mut self, grid: &Grid, floor: &mut CellSet) {
        let rows = grid.floor_words();
        self.groups = rows.len().div_ceil(GROUP);
        floor.0[GROUP..][..rows.len()].copy_from_slice(rows);
        floor.0[GROUP + rows.len()..][..GROUP].fill(0);
    }
}

/// Layers of pushes that ask only for floor behind the box, not for a way to it.
#[derive(Default)]
pub struct HopefulLayers {
    waves: Waves,
    floor: CellSet,
    may_enter: [CellSet; 4],
}

impl HopefulLayers {
    /// A lower bound on the pushes, or `None` if the maze is impossible.
    #[inline(always)]
    pub fn search(&mut self, board: &Board) -> Option<usize> {
        self.waves.prepare(board.grid(), &mut self.floor);
        let (floor, [up, down, left, right]) = (&self.floor.0, &mut self.may_enter);
        for row in self.waves.first_rows().flat_map(|first| first..first + GROUP) {
            up.0[row] = floor[row] & floor[row + 2];
            down.0[row] = floor[row] & floor[row - 2];
            left.0[row] = floor[row] & floor[row] >> 2;
            right.0[row] = floor[row] & floor[row] << 2;
        }
        self.waves.spread(board.start().box_cell, self.may_enter.each_ref(), u64::MAX, |set| {
            set.contains(board.target())
        })
    }
}

impl Layers for HopefulLayers {
    #[inline(always)]
    fn arrivals(&mut self, _: &Grid, pushes: usize, cell: Cell, _: Option<Direction>) -> u8 {
        let (before, row) = (&self.waves.sets[pushes - 1].0, CellSet::row_of(cell));
        let moved = [before[row + 1], before[row - 1], before[row] >> 1, before[row] << 1];
        (0..4)
            .map(|index| {
                ((moved[index] & self.may_enter[index].0[row]) >> (cell % 64) & 1) << index
            })
            .sum::<u64>() as u8
    }
}

#[derive(Default)]
pub struct RowWalker {
    waves: Waves,
    floor: CellSet,
}

impl RowWalker {
    #[inline(always)]
    pub fn prepare(&mut self, grid: &Grid) {
        self.waves.prepare(grid, &mut self.floor);
    }

    #[inline(always)]
    fn flood(
        &mut self,
        source: Cell,
        box_cell: Cell,
        most: u64,
        is_done: impl Fn(&CellSet) -> bool,
    ) -> Option<usize> {
        self.floor.toggle(box_cell);
        let steps = self.waves.spread(source, [&self.floor; 4], most, is_done);
        self.floor.toggle(box_cell);
        steps
    }
}

impl Walker for RowWalker {
    #[inline(always)]
    fn measure(&mut self, _: &Grid, walk: Walk, most: u64) -> Result<Option<u64>, OverBudget> {
        Ok(self
            .flood(walk.to, walk.box_cell, most, |set| set.contains(walk.from))
            .map(|steps| steps as u64))
    }

    #[inline(always)]
    fn ends_in(&self, cell: Cell, steps: u64) -> bool {
        self.waves.sets[steps as usize].contains(cell)
    }

    #[inline(always)]
    fn side_in_reach(&mut self, board: &Board) -> Option<Direction> {
        let (grid, start) = (board.grid(), board.start());
        let side_in = |set: &CellSet| {
            Direction::ALL.into_iter().find(|&side| set.contains(grid.step(start.box_cell, side)))
        };
        let steps =
            self.flood(start.player, start.box_cell, u64::MAX, |set| side_in(set).is_some())?;
        side_in(&self.waves.sets[steps])
    }
}
