//! Boards for unit tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Board, Grid};

/// Settings for a quick property test that tries the same cases every time.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1475),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A maze from its rows, joined by `/`.
pub fn maze(text: &str) -> Board {
    let rows: Vec<&[u8]> = text.split('/').map(str::as_bytes).collect();
    let width = rows[0].len();
    let grid = Grid::from_fn(rows.len(), width, |row, column| rows[row][column] != b'#').unwrap();
    let [player, box_cell, target] = ['S', 'B', 'T'].map(|piece| {
        let index = text.find(piece).unwrap();
        grid.cell(index / (width + 1), index % (width + 1))
    });
    Board::new(grid, player, box_cell, target).unwrap()
}

/// Boards with scattered walls, from none to nearly half.
pub fn boards(
    rows: impl Strategy<Value = usize>,
    columns: impl Strategy<Value = usize>,
) -> impl Strategy<Value = Board> {
    (rows, columns, 0..45u32)
        .prop_perturb(|(rows, columns, percent), mut random| {
            let mut grid =
                Grid::from_fn(rows, columns, |_, _| random.random_range(0..100) >= percent)?;
            let [player, box_cell, target] = [(); 3].map(|()| {
                let (row, column) = (random.random_range(0..rows), random.random_range(0..columns));
                grid.set_floor(row, column, true);
                grid.cell(row, column)
            });
            Board::new(grid, player, box_cell, target)
        })
        .prop_filter_map("two pieces share a cell", |board| board)
}
