//! Ways to make a board or a script smaller that leave it valid.

use std::collections::HashMap;
use std::ops::Range;

use crate::board::{Direction, Sketch, Tile};

/// For [`Sketch::turned`]: the turn that swaps rows with columns, and undoes itself.
const TRANSPOSE: usize = 4;

#[derive(Clone, Copy)]
pub enum Axis {
    Rows,
    Columns,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Rows, Self::Columns];

    pub fn len(self, board: &Sketch) -> usize {
        match self {
            Self::Rows => board.rows(),
            Self::Columns => board.columns(),
        }
    }

    /// The board without some lines. A piece on one of them moves to the nearest free cell beside them.
    pub fn cut(self, board: &Sketch, lines: Range<usize>) -> Option<Sketch> {
        match self {
            Self::Rows => without_rows(board, lines),
            Self::Columns => Some(without_rows(&board.turned(TRANSPOSE), lines)?.turned(TRANSPOSE)),
        }
    }
}

fn without_rows(board: &Sketch, rows: Range<usize>) -> Option<Sketch> {
    let old_row = |row| if row < rows.start { row } else { row + rows.len() };
    let mut cut = Sketch::from_fn(board.rows() - rows.len(), board.columns(), |(row, column)| {
        board[(old_row(row), column)]
    });
    for piece in [Tile::Box, Tile::Target, Tile::Player] {
        if let Some((_, column)) = board.find(piece).filter(|(row, _)| rows.contains(row)) {
            let lines = [rows.start, rows.start.wrapping_sub(1)];
            let spots =
                lines.into_iter().flat_map(|row| (0..cut.columns()).map(move |at| (row, at)));
            let free = |ground| {
                let free = spots.clone().filter(|&spot| cut.get(spot) == Some(ground));
                free.min_by_key(|(_, at)| at.abs_diff(column))
            };
            let spot = free(Tile::Floor).or_else(|| free(Tile::Wall))?;
            cut[spot] = piece;
        }
    }
    Some(cut)
}

/// The board with some of its walls, counted in reading order, turned to floor.
pub fn without_walls(board: &Sketch, walls: Range<usize>) -> Sketch {
    let mut board = board.clone();
    let all = board.tiles_mut().iter_mut().filter(|tile| **tile == Tile::Wall);
    all.skip(walls.start).take(walls.len()).for_each(|tile| *tile = Tile::Floor);
    board
}

/// Each board that one step of one piece gives. None is smaller, but a cut may then succeed.
pub fn nudged(board: &Sketch) -> impl Iterator<Item = Sketch> {
    let spots =
        [Tile::Player, Tile::Box, Tile::Target].into_iter().filter_map(|piece| board.find(piece));
    spots.flat_map(move |(row, column)| {
        let beside = [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column.wrapping_sub(1)),
            (row, column + 1),
        ];
        beside.into_iter().filter_map(move |spot| {
            let mut nudged = board.clone();
            (nudged[spot], nudged[(row, column)]) = (board[(row, column)], board.get(spot)?);
            Some(nudged)
        })
    })
}

/// The twelve boards that hold the three pieces and nothing else.
pub fn least_boards() -> impl Iterator<Item = Sketch> {
    let pieces = [Tile::Player, Tile::Box, Tile::Target];
    let orders = (0..3).flat_map(|first| [(first, 1), (first, 2)]);
    orders.flat_map(move |(first, stride)| {
        let row = Sketch::from_fn(1, 3, |(_, column)| pieces[(first + stride * column) % 3]);
        [row.turned(TRANSPOSE), row]
    })
}

/// The stretches of a script that end as they began, in order. A right program cannot tell if one
/// is left out, whereas most other cuts send the rest of the script astray.
pub fn idle_stretches(board: &Sketch, keys: &[u8]) -> Vec<Range<usize>> {
    let Some(board) = board.to_board() else { return Vec::new() };
    let mut states = vec![board.start()];
    for way in keys.iter().copied().filter_map(Direction::from_key) {
        let mut state = states[states.len() - 1];
        board.step(&mut state, way);
        states.push(state);
    }
    let mut next_visit = HashMap::new();
    let stretches = states
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(start, state)| Some(start..next_visit.insert(state, start)?));
    let mut stretches: Vec<_> = stretches.collect();
    stretches.reverse();
    stretches
}
