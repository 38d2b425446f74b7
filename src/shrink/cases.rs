//! An input taken apart, so that pieces of it can be left out.

use std::fmt;

use crate::board::Sketch;
use crate::error::{Error, Result};
use crate::format::{Problem, hiho, poj};
use crate::input::Input;
use crate::text::counted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cases {
    pub(super) problem: Problem,
    /// The mazes, or the one board of the scripts.
    pub(super) boards: Vec<Sketch>,
    pub(super) scripts: Vec<Vec<u8>>,
}

impl Cases {
    pub fn read(input: Input, problem: Problem) -> Result<Self> {
        let name = input.name().clone();
        let refused = |why: &dyn fmt::Display| Error::refused(&name, why.to_string());
        let (mut boards, mut scripts) = (Vec::new(), Vec::new());
        match problem {
            Problem::Poj => {
                for maze in poj::Reader::new(input) {
                    boards.push(Sketch::of(&maze?.board.map_err(|fault| refused(&fault))?));
                }
            }
            Problem::Hiho => {
                let mut reader = hiho::Reader::new(input);
                while let runs = reader.next_chunk()?
                    && !runs.is_empty()
                {
                    for run in runs {
                        if run.case > 1 {
                            return Err(refused(&"it has several boards, and a program reads one"));
                        }
                        if boards.is_empty() {
                            boards.push(Sketch::of(
                                run.board.as_ref().map_err(|fault| refused(fault))?,
                            ));
                        }
                        for keys in run.iter() {
                            scripts.push(keys.map_err(|fault| refused(fault))?.to_vec());
                        }
                    }
                }
            }
        }
        let cases = Self { problem, boards, scripts };
        if cases.count() == 0 { Err(refused(&"it has no case")) } else { Ok(cases) }
    }

    /// In the statement's exact syntax.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for board in self.boards.iter().filter_map(Sketch::to_board) {
            match self.problem {
                Problem::Poj => poj::write_maze(&board, &mut text),
                Problem::Hiho => hiho::write_board(&board, self.scripts.len() as u64, &mut text),
            }
        }
        self.scripts.iter().for_each(|keys| hiho::write_script(keys, &mut text));
        if self.problem == Problem::Poj {
            text.extend_from_slice(poj::END_OF_SET);
        }
        text
    }

    /// The number of mazes, or of scripts.
    pub fn count(&self) -> usize {
        match self.problem {
            Problem::Poj => self.boards.len(),
            Problem::Hiho => self.scripts.len(),
        }
    }

    pub fn cells(&self) -> usize {
        self.boards.iter().map(|board| board.tiles().len()).sum()
    }

    pub fn keys(&self) -> usize {
        self.scripts.iter().map(Vec::len).sum()
    }

    /// Only the cases whose index is to be kept, unless that leaves none.
    pub fn only(&self, is_kept: impl Fn(usize) -> bool) -> Option<Self> {
        fn sift<T: Clone>(items: &[T], is_kept: impl Fn(usize) -> bool) -> Vec<T> {
            (0..items.len())
                .filter(|&index| is_kept(index))
                .map(|index| items[index].clone())
                .collect()
        }
        let (boards, scripts) = match self.problem {
            Problem::Poj => (sift(&self.boards, is_kept), Vec::new()),
            Problem::Hiho => (self.boards.clone(), sift(&self.scripts, is_kept)),
        };
        Some(Self { problem: self.problem, boards, scripts }).filter(|cases| cases.count() > 0)
    }
}

/// The size, such as `2 mazes, 12 cells`.
impl fmt::Display for Cases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, cells) = (self.count() as u64, counted(self.cells() as u64, "cell"));
        match self.problem {
            Problem::Poj => write!(f, "{}, {cells}", counted(count, "maze")),
            Problem::Hiho => {
                let keys = counted(self.keys() as u64, "key");
                write!(f, "{}, {keys}, {cells}", counted(count, "script"))
            }
        }
    }
}
