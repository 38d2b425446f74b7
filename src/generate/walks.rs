//! Shortest walks round a box that stays where it is.

use crate::board::{Cell, Direction, Grid, State};

const UNREACHED: u32 = u32::MAX;

#[derive(Default)]
pub struct Walks {
    steps: Vec<u32>,
    reached: Vec<Cell>,
}

impl Walks {
    /// Measures the walk to every cell.
    pub fn flood(&mut self, grid: &Grid, State { player, box_cell }: State) {
        self.reached.drain(..).for_each(|cell| self.steps[cell] = UNREACHED);
        self.steps.resize(grid.cell_count(), UNREACHED);
        self.steps[player] = 0;
        self.reached.push(player);
        let mut done = 0;
        while let Some(&cell) = self.reached.get(done) {
            for next in grid.offsets().map(|offset| cell.wrapping_add(offset)) {
                if grid.is_floor(next) && next != box_cell && self.steps[next] == UNREACHED {
                    self.steps[next] = self.steps[cell] + 1;
                    self.reached.push(next);
                }
            }
            done += 1;
        }
    }

    pub fn steps_to(&self, cell: Cell) -> Option<usize> {
        (self.steps[cell] != UNREACHED).then_some(self.steps[cell] as usize)
    }

    /// A shortest walk from the player to `goal`.
    pub fn between(&mut self, grid: &Grid, state: State, goal: Cell) -> Option<Vec<Direction>> {
        if !grid.is_floor(goal) || goal == state.box_cell {
            return None;
        }
        self.flood(grid, State { player: goal, ..state });
        let mut cell = state.player;
        let step = |left| {
            let leads_on = |&way: &Direction| self.steps_to(grid.step(cell, way)) == Some(left);
            Direction::ALL.into_iter().find(leads_on).inspect(|&way| cell = grid.step(cell, way))
        };
        (0..self.steps_to(state.player)?).rev().map(step).collect()
    }
}
