//! Inputs for the poj problem.

use std::ops::Range;

use super::boards::Wish;
use super::quota::Quota;
use super::random::{Purpose, Random};
use super::{Generator, Shape, Share, Unmet};
use crate::board::Board;
use crate::format::{Problem, poj};
use crate::solve::one_box::{Answer, Solver};

const CELLS_TO_A_JOB: usize = 400_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Mazes {
    pub seed: u64,
    pub count: u64,
    pub shape: Shape,
    /// The share that has a path, if not left to chance.
    pub solvable: Option<Share>,
}

impl Mazes {
    /// The mazes at `cases`, for a request that has passed [`plan`](Generator::plan).
    pub fn boards(
        &self,
        cases: Range<u64>,
        solver: &mut Solver,
    ) -> impl Iterator<Item = Result<Board, Unmet>> {
        let mut quota = self.solvable.map(|share| Quota::new(self.seed, share, self.count));
        cases.map(move |index| {
            let solvable = quota.as_mut().map(|quota| quota.includes(index));
            let (wish, what) = match solvable {
                None => (Wish::Any, "maze"),
                Some(true) => (Wish::Solvable(usize::MAX), "solvable maze"),
                Some(false) => (Wish::Impossible, "impossible maze"),
            };
            // Whether there is a path is known before any of the budget is spent on its walks.
            let mut has_path = |board: &Board| solver.solve_within(board, 0) != Answer::Impossible;
            let accept =
                |board| solvable.is_none_or(|wanted| wanted == has_path(&board)).then_some(board);
            let random = &mut Random::new(self.seed, Purpose::Maze, index);
            self.shape.draw(Problem::Poj, wish, random, accept).ok_or_else(|| {
                Unmet(format!("gave up looking for a {what} of this kind; allow fewer walls"))
            })
        })
    }
}

impl Generator for Mazes {
    type Workshop = Solver;

    const ENDING: &'static [u8] = poj::END_OF_SET;

    fn count(&self) -> u64 {
        self.count
    }

    fn plan(&self) -> Result<u64, Unmet> {
        let needs_path = self.solvable.is_some_and(|share| share.of(self.count) > 0);
        self.shape.check(Problem::Poj, needs_path)?;
        let (rows, columns) = self.shape.largest(Problem::Poj);
        Ok((CELLS_TO_A_JOB / (rows * columns)).clamp(1, 2000) as u64)
    }

    fn write(
        &self,
        cases: Range<u64>,
        solver: &mut Solver,
        out: &mut Vec<u8>,
    ) -> Result<(), Unmet> {
        self.boards(cases, solver)
            .try_for_each(|board| board.map(|board| poj::write_maze(&board, out)))
    }
}
