//! Checks answers to poj mazes.

use std::ops::Range;

use super::maze_answers::MazeAnswers;
use super::{Answers, Cases, Fault, Files, Job, Mark, Options, Place, Sheet, Splitter, jury, path};
use crate::board::Board;
use crate::error::Result;
use crate::format::poj::{self, Maze};
use crate::input::Input;
use crate::solve::one_box::{Answer, DEFAULT_BUDGET, Solver};

/// A chunk ends early once its answers take this many bytes.
const MOST_CHUNK_LETTERS: usize = 4 << 20;

/// The canonical path of a maze, or `None` if it is impossible.
pub fn solve<'a>(
    solver: &'a mut Solver,
    file: &str,
    case: u64,
    board: &Board,
    options: &Options,
) -> Result<Option<&'a [u8]>> {
    match solver.solve_within(board, options.budget.unwrap_or(DEFAULT_BUDGET)) {
        Answer::Path(path) => Ok(Some(path)),
        Answer::Impossible => Ok(None),
        Answer::GaveUp => Err(jury::gave_up(file, case)),
    }
}

/// Where an answer's letters lie, unless it has a fault that needs no replay.
type Given = Result<Range<usize>, Fault>;

fn read(
    answers: &mut MazeAnswers,
    number: u64,
    board: &Board,
    letters: &mut Vec<u8>,
) -> Result<Given> {
    let start = letters.len();
    Ok(answers.next(number, board.grid(), letters)?.map_or(Ok(start..letters.len()), Err))
}

fn mark(
    board: &Board,
    best: Option<&[u8]>,
    given: Given,
    letters: &[u8],
    must_be_canonical: bool,
) -> Mark {
    given.map_or_else(Mark::from, |answer| {
        path::mark(board, best, &letters[answer], must_be_canonical)
    })
}

pub struct MazeSplitter {
    mazes: poj::Reader,
    output: MazeAnswers,
    answer: Option<MazeAnswers>,
    options: Options,
}

impl MazeSplitter {
    pub fn new(Files { input, output, answer }: Files, options: &Options) -> Self {
        let (output, answer) = (MazeAnswers::new(output), answer.map(MazeAnswers::new));
        Self { mazes: poj::Reader::new(input), output, answer, options: options.clone() }
    }
}

impl Splitter for MazeSplitter {
    fn next_job(&mut self) -> Result<Option<Job>> {
        let file = self.mazes.input().name().clone();
        let (mut cases, mut letters, mut cells) = (Vec::new(), Vec::new(), 0);
        while cells < poj::CHUNK_CELLS
            && letters.len() < MOST_CHUNK_LETTERS
            && let Some(maze) = self.mazes.next().transpose()?
        {
            cells += maze.weight();
            let Maze { case, number, board } = maze;
            let board = board.map_err(|fault| jury::bad_input(&file, &fault))?;
            let given = read(&mut self.output, number, &board, &mut letters)?;
            let jurys = self
                .answer
                .as_mut()
                .map(|answer| read(answer, number, &board, &mut letters))
                .transpose()?;
            cases.push((Place { case, script: None }, board, given, jurys));
        }
        let (options, answer_file) =
            (self.options.clone(), self.answer.as_ref().map_or("", MazeAnswers::name).to_owned());
        Ok((!cases.is_empty()).then(|| -> Job {
            Box::new(move |kernels, sheet| {
                for (place, board, given, jurys) in cases {
                    let best = solve(&mut kernels.solver, &file, place.case, &board, &options)?;
                    if let Some(fault) =
                        jurys.and_then(|jurys| mark(&board, best, jurys, &letters, false).fault)
                    {
                        return Err(jury::wrong_answer(&answer_file, Some(place), fault));
                    }
                    sheet.mark(place, mark(&board, best, given, &letters, options.canonical));
                }
                Ok(())
            })
        }))
    }

    fn extra(&mut self) -> Result<Option<Fault>> {
        self.output.extra_beside(self.answer.as_mut())
    }

    fn stored_position(&self) -> u64 {
        self.mazes.input().stored_position()
    }
}

/// Mazes solved once, for many outputs.
pub struct SolvedMazes(Vec<SolvedMaze>);

struct SolvedMaze {
    number: u64,
    board: Board,
    best: Option<Box<[u8]>>,
}

impl SolvedMazes {
    /// Also writes the input's clean text and the canonical output.
    pub fn new(
        input: Input,
        options: &Options,
        clean: &mut Vec<u8>,
        output: &mut Vec<u8>,
    ) -> Result<Self> {
        let (file, mut solver, mut solved) = (input.name().clone(), Solver::default(), Vec::new());
        for maze in poj::Reader::new(input) {
            let Maze { case, number, board } = maze?;
            let board = board.map_err(|fault| jury::bad_input(&file, &fault))?;
            let best = solve(&mut solver, &file, case, &board, options)?;
            if number == 1 && case > 1 {
                clean.extend_from_slice(poj::END_OF_SET);
            }
            poj::write_maze(&board, clean);
            poj::write_answer(number, best.unwrap_or(poj::IMPOSSIBLE), output);
            solved.push(SolvedMaze { number, best: best.map(Box::from), board });
        }
        clean.extend_from_slice(poj::END_OF_SET);
        Ok(Self(solved))
    }
}

impl Cases for SolvedMazes {
    fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn mark(&self, output: Input, options: &Options, sheet: &mut Sheet) -> Result<Option<Fault>> {
        let (mut answers, mut letters) = (MazeAnswers::new(output), Vec::new());
        for (SolvedMaze { number, board, best }, case) in self.0.iter().zip(1..) {
            letters.clear();
            let given = read(&mut answers, *number, board, &mut letters)?;
            sheet.mark(
                Place { case, script: None },
                mark(board, best.as_deref(), given, &letters, options.canonical),
            );
        }
        answers.extra()
    }
}
