use proptest::prelude::*;

use super::*;
use crate::board::Grid;
use crate::board::testing::{boards, maze, seeded};

fn owned(answer: Answer) -> Option<Vec<u8>> {
    match answer {
        Answer::Path(path) => Some(path.to_vec()),
        Answer::Impossible => None,
        Answer::GaveUp => panic!("gave up"),
    }
}

/// The answer, which every path through the solver must agree on.
fn solve_every_way(solver: &mut Solver, board: &Board) -> Option<Vec<u8>> {
    let answer = owned(solver.solve(board));
    let large = solver.solve_large(board, DEFAULT_BUDGET);
    assert_eq!(owned(solver.answer(large)), answer, "as a large maze: {board:?}");
    if bit_rows::fits(board.grid()) {
        let portable = solver.solve_small_portable(board);
        assert_eq!(owned(solver.answer(portable)), answer, "without AVX2: {board:?}");
    }
    answer
}

#[test]
fn the_mazes_that_trip_published_solutions() {
    let mut solver = Solver::default();
    for (rows, path) in [
        ("..S/.../.B./T..", Some("swSesW")),
        ("T../.BS/...", Some("WswN")),
        (".../.BS/.../..T", Some("nwSSwsE")),
        ("TSB../##...", Some("EseenWWW")),
        ("#.#/SB./#T#", None),
        ("SBT", Some("E")),
    ] {
        let path = path.map(|path| path.as_bytes().to_vec());
        assert_eq!(solve_every_way(&mut solver, &maze(rows)), path, "{rows}");
        assert_eq!(plain::solve(&maze(rows)), path, "{rows}");
    }
}

#[test]
fn every_maze_up_to_three_by_four_gets_the_plain_answer() {
    let sizes = (1..=4).flat_map(|rows| (1..=4).map(move |columns| (rows, columns)));
    let grids = sizes.filter(|(rows, columns)| rows * columns <= 12).flat_map(|(rows, columns)| {
        let grid = move |floor: u32| {
            Grid::from_fn(rows, columns, |row, column| floor >> (row * columns + column) & 1 != 0)
        };
        (0..1 << (rows * columns)).filter_map(grid)
    });
    let counts =
        crate::pipeline::Pipeline::new(crate::pipeline::default_threads()).map(grids, |grid| {
            let (mut solver, cells, mut count) =
                (Solver::default(), grid.floor_cells().collect::<Vec<_>>(), 0);
            for index in 0..cells.len().pow(3) {
                let [player, box_cell, target] =
                    [0, 1, 2].map(|digit| cells[index / cells.len().pow(digit) % cells.len()]);
                if let Some(board) = Board::new(grid.clone(), player, box_cell, target) {
                    assert_eq!(
                        solve_every_way(&mut solver, &board),
                        plain::solve(&board),
                        "{board:?}"
                    );
                    count += 1;
                }
            }
            count
        });
    // The sum of n(n-1)(n-2) * 2^(n-3) over the sizes, for n cells.
    assert_eq!(counts.iter().sum::<usize>(), 1_407_516);
}

#[test]
fn one_solver_serves_mazes_of_every_size_in_turn() {
    let any_size = prop_oneof![
        boards(1..9usize, 3..9usize),
        boards(5..64usize, 5..64usize),
        boards(60..66usize, 60..66usize)
    ];
    proptest!(seeded(20), |(boards in prop::collection::vec(any_size, 30))| {
        let mut solver = Solver::default();
        for board in &boards {
            prop_assert_eq!(solve_every_way(&mut solver, board), owned(Solver::default().solve(board)));
        }
    });
}

#[test]
fn a_spent_budget_is_never_called_impossible() {
    let row = |start: &str| format!("{start:.<70}");
    let board = maze(&[row(".BT"), format!("{:.>70}", "S")].join("/"));
    assert_eq!(Solver::default().solve_within(&board, 10), Answer::GaveUp);
    assert!(matches!(Solver::default().solve_within(&board, 1000), Answer::Path(_)));
    assert_eq!(Solver::default().solve_within(&maze("T../.BS/..."), 0), Answer::Path(b"WswN"));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn random_mazes_get_the_plain_answer(board in boards(3..11usize, 3..11usize)) {
        prop_assert_eq!(solve_every_way(&mut Solver::default(), &board), plain::solve(&board));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn mazes_at_the_edge_of_a_word_get_the_plain_answer(
        board in prop_oneof![boards(3..5usize, 60..67usize), boards(60..67usize, 3..5usize)],
    ) {
        prop_assert_eq!(solve_every_way(&mut Solver::default(), &board), plain::solve(&board));
    }
}
