//! Walks in a maze of any size, by breadth-first search, within a budget.

use super::route::{OverBudget, Walk, Walker};
use crate::board::{Board, Cell, Direction, Grid};

#[derive(Default)]
pub struct QueueWalker {
    /// `base` plus the steps from the source, for the cells that the last search reached. Each
    /// search starts above all earlier marks, so that a short walk costs nothing to clear.
    marks: Vec<u32>,
    base: u32,
    highest_mark: u32,
    wave: Vec<Cell>,
    next_wave: Vec<Cell>,
    budget: u64,
}

impl QueueWalker {
    pub fn prepare(&mut self, grid: &Grid, budget: u64) {
        if self.marks.len() < grid.cell_count() {
            self.marks = vec![0; grid.cell_count()];
        }
        self.budget = budget;
    }

    /// Spreads from `source` until `is_done`, for at most `most` steps. Returns their number, and
    /// that of the cells visited.
    fn flood(
        &mut self,
        grid: &Grid,
        source: Cell,
        box_cell: Cell,
        most: u64,
        is_done: impl Fn(&Self) -> bool,
    ) -> (Option<u64>, u64) {
        if (u32::MAX - self.highest_mark) as usize <= grid.cell_count() {
            self.marks.fill(0);
            self.highest_mark = 0;
        }
        self.base = self.highest_mark + 1;
        self.highest_mark = self.base;
        self.marks[source] = self.base;
        self.wave.clear();
        self.wave.push(source);
        let (mut steps, mut visited) = (0, 0);
        while !is_done(self) {
            if steps == most || self.wave.is_empty() {
                return (None, visited);
            }
            steps += 1;
            visited += self.wave.len() as u64;
            self.highest_mark += 1;
            self.next_wave.clear();
            for &cell in &self.wave {
                for next in grid.offsets().map(|offset| cell.wrapping_add(offset)) {
                    if grid.is_floor(next) && next != box_cell && self.marks[next] < self.base {
                        self.marks[next] = self.highest_mark;
                        self.next_wave.push(next);
                    }
                }
            }
            std::mem::swap(&mut self.wave, &mut self.next_wave);
        }
        (Some(steps), visited)
    }

    fn has_reached(&self, cell: Cell) -> bool {
        self.marks[cell] >= self.base
    }
}

impl Walker for QueueWalker {
    fn measure(&mut self, grid: &Grid, walk: Walk, most: u64) -> Result<Option<u64>, OverBudget> {
        let (steps, visited) =
            self.flood(grid, walk.to, walk.box_cell, most, |walker| walker.has_reached(walk.from));
        self.budget = self.budget.checked_sub(visited).ok_or(OverBudget)?;
        Ok(steps)
    }

    fn ends_in(&self, cell: Cell, steps: u64) -> bool {
        u64::from(self.marks[cell]) == u64::from(self.base) + steps
    }

    fn side_in_reach(&mut self, board: &Board) -> Option<Direction> {
        let (grid, start) = (board.grid(), board.start());
        let side = |walker: &Self| {
            Direction::ALL
                .into_iter()
                .find(|&side| walker.has_reached(grid.step(start.box_cell, side)))
        };
        self.flood(grid, start.player, start.box_cell, u64::MAX, |walker| side(walker).is_some());
        side(self)
    }
}
