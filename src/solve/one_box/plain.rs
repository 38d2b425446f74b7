//! The canonical path straight from its definition: the twin that tests hold the kernel to.
//!
//! It searches every (player, box) pair and compares whole paths, so it is for small mazes only.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::board::{Board, Direction, State, Step};

/// Paths in the canonical order: the fields compare from top to bottom.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    push_count: usize,
    move_count: usize,
    pushes: Vec<Direction>,
    walks: Vec<Direction>,
    letters: Vec<u8>,
}

/// The canonical path, or `None` if the maze is impossible.
pub fn solve(board: &Board) -> Option<Vec<u8>> {
    let start = board.start();
    let mut open = BinaryHeap::from([Reverse((Path::default(), start.player, start.box_cell))]);
    let mut closed = HashSet::new();
    while let Some(Reverse((path, player, box_cell))) = open.pop() {
        if box_cell == board.target() {
            return Some(path.letters);
        }
        if !closed.insert((player, box_cell)) {
            continue;
        }
        for direction in Direction::ALL {
            let mut state = State { player, box_cell };
            let step = board.step(&mut state, direction);
            if closed.contains(&(state.player, state.box_cell)) {
                continue;
            }
            let mut longer = Path { move_count: path.move_count + 1, ..path.clone() };
            if step == Step::Pushed {
                longer.push_count += 1;
                longer.pushes.push(direction);
                longer.letters.push(direction.compass().to_ascii_uppercase());
            } else {
                longer.walks.push(direction);
                longer.letters.push(direction.compass());
            }
            open.push(Reverse((longer, state.player, state.box_cell)));
        }
    }
    None
}
