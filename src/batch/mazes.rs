//! Batches of poj mazes.

use std::sync::Arc;

use super::{Chunk, Kernels, ONE_BOX_COLUMNS, Results, Settings, Splitter};
use crate::error::Result;
use crate::format::poj::{self, Maze};
use crate::input::Input;
use crate::report::Field::{self, Empty};
use crate::solve::one_box::{Answer, DEFAULT_BUDGET, pushes_in};
use crate::text::{grouped, printable};

const VERDICTS: [&str; 4] = ["solved", "impossible", "gave-up", "error"];

pub struct Mazes {
    reader: poj::Reader,
    budget: u64,
}

struct MazeChunk {
    file: Arc<str>,
    mazes: Vec<Maze>,
    budget: u64,
}

impl Mazes {
    pub fn new(input: Input, settings: &Settings) -> Self {
        Self { reader: poj::Reader::new(input), budget: settings.budget.unwrap_or(DEFAULT_BUDGET) }
    }
}

impl Splitter for Mazes {
    fn next_chunk(&mut self) -> Result<Option<Box<dyn Chunk>>> {
        let (mazes, file) = (self.reader.next_chunk()?, self.reader.input().name().clone());
        Ok((!mazes.is_empty())
            .then(|| Box::new(MazeChunk { file, mazes, budget: self.budget }) as _))
    }

    fn columns(&self) -> &'static [&'static str] {
        ONE_BOX_COLUMNS
    }

    fn stored_position(&self) -> u64 {
        self.reader.input().stored_position()
    }
}

impl Chunk for MazeChunk {
    fn evaluate(&self, kernels: &mut Kernels, results: &mut Results) {
        let mut counts = [0; VERDICTS.len()];
        for maze in &self.mazes {
            let answer =
                maze.board.as_ref().map(|board| kernels.solver.solve_within(board, self.budget));
            let (verdict, judged, message): (usize, &[u8], _) = match answer {
                Ok(Answer::Path(path)) => (0, path, None),
                Ok(Answer::Impossible) => (1, poj::IMPOSSIBLE, None),
                Ok(Answer::GaveUp) => {
                    let message =
                        format!("gave up after {} steps; raise --budget", grouped(self.budget));
                    results.report_with(|| {
                        format!("{}: case {}: {message}", printable(&self.file), maze.case)
                    });
                    (2, b"gave-up", Some(message))
                }
                Err(fault) => {
                    results.report(&self.file, fault);
                    (3, b"ERROR", Some(fault.to_string()))
                }
            };
            counts[verdict] += 1;
            if let Some(out) = &mut results.judge {
                poj::write_answer(maze.number, judged, out);
            }
            if let Some(rows) = &mut results.rows {
                let [pushes, moves, path] = match answer {
                    Ok(Answer::Path(path)) => {
                        [pushes_in(path).into(), path.len().into(), Field::Word(path)]
                    }
                    _ => [Empty; 3],
                };
                let (file, verdict) =
                    (Field::Text(&self.file), Field::Word(VERDICTS[verdict].as_bytes()));
                rows.push(&[
                    file,
                    maze.case.into(),
                    Empty,
                    verdict,
                    Empty,
                    Empty,
                    pushes,
                    moves,
                    path,
                    message.as_deref().into(),
                ]);
            }
        }
        VERDICTS
            .iter()
            .zip(counts)
            .for_each(|(verdict, count)| results.summary.add("maze", verdict, count));
    }
}
