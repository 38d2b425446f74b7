//! Ready test sets, chosen by what their cases demand of a solution.

mod demands;
mod mazes;
mod records;
mod scripts;
mod situations;

use super::Unmet;
use super::random::{Purpose, Random};
use crate::format::Problem;
use crate::pipeline::Pipeline;
use crate::solve::one_box::Solver;

pub struct Test {
    /// Its number, so that names sort small before large, and what it probes.
    pub name: String,
    pub input: Vec<u8>,
    /// The canonical one.
    pub answer: Vec<u8>,
}

/// The number of tests.
pub fn len(problem: Problem) -> usize {
    match problem {
        Problem::Hiho => scripts::RECIPES.len(),
        Problem::Poj => mazes::RECIPES.len(),
    }
}

/// Hands `emit` each test, in order.
pub fn make(
    problem: Problem,
    seed: u64,
    threads: usize,
    mut emit: impl FnMut(Test) + Send,
) -> Result<(), Unmet> {
    let work = |solver: &mut Solver, index| test(problem, seed, index, solver);
    Pipeline::new(threads).lookahead(len(problem)).run(
        (0..len(problem)).map(Ok),
        work,
        |test: Result<_, _>| test.map(&mut emit),
    )
}

/// The test at `index`, from 0.
pub fn test(problem: Problem, seed: u64, index: usize, solver: &mut Solver) -> Result<Test, Unmet> {
    let random = &mut Random::new(seed, Purpose::Suite, index as u64);
    let test = match problem {
        Problem::Hiho => scripts::RECIPES[index].test(solver, random),
        Problem::Poj => mazes::RECIPES[index].test(solver, random),
    }?;
    Ok(Test { name: format!("{:02}-{}", index + 1, test.name), ..test })
}

fn not_found(name: &str) -> Unmet {
    Unmet(format!("this seed gives no test for {name}; try another"))
}
