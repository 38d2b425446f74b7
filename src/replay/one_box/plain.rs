//! The replay as the statement has it, with no tuning: the twin that tests hold the kernel to.

use std::collections::HashSet;

use super::Outcome;
use crate::board::{Board, Cell, Direction};

/// The outcome of each script. Letters other than keys do nothing.
pub fn replay<'k>(board: &Board, scripts: impl IntoIterator<Item = &'k [u8]>) -> Vec<Outcome> {
    let live = live_cells(board);
    let replay_one = |keys: &[u8]| {
        let mut state = board.start();
        for played in 0..=keys.len() {
            if state.box_cell == board.target() {
                return Outcome::Won(played);
            }
            if !live.contains(&state.box_cell) {
                return Outcome::Lost(played);
            }
            if let Some(direction) = keys.get(played).copied().and_then(Direction::from_key) {
                board.step(&mut state, direction);
            }
        }
        Outcome::Open
    };
    scripts.into_iter().map(replay_one).collect()
}

/// The cells from which pushes lead to the target: those to which the box can be pulled from it.
pub fn live_cells(board: &Board) -> HashSet<Cell> {
    let grid = board.grid();
    let (mut live, mut pending) = (HashSet::from([board.target()]), vec![board.target()]);
    while let Some(cell) = pending.pop() {
        for direction in Direction::ALL {
            let from = grid.step(cell, direction);
            if grid.is_floor(from) && grid.is_floor(grid.step(from, direction)) && live.insert(from)
            {
                pending.push(from);
            }
        }
    }
    live
}
