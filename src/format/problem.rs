//! The two one-box problems, and how to tell their files apart.

use std::fmt;

use super::alphabet::Alphabet;
use super::gap::DataSigns;
use super::scan::{Cursor, Line, Scan};
use super::{hiho, poj};
use crate::error::Error;
use crate::input::Input;

/// A one-box problem, which is also the name of its input format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Problem {
    /// Replay scripts on a board (hihoCoder 推箱子)
    Hiho,
    /// Solve mazes (POJ 1475, Pushing Boxes)
    Poj,
}

impl Problem {
    pub fn alphabet(self) -> Alphabet {
        match self {
            Self::Hiho => hiho::ALPHABET,
            Self::Poj => poj::ALPHABET,
        }
    }

    /// The statement's limit on rows, and on columns.
    pub fn max_side(self) -> usize {
        match self {
            Self::Hiho => 100,
            Self::Poj => 20,
        }
    }

    pub fn header_form(self) -> &'static str {
        match self {
            Self::Hiho => "WIDTH HEIGHT SCRIPTS",
            Self::Poj => "ROWS COLUMNS",
        }
    }

    /// The problem that a file with this beginning belongs to.
    ///
    /// A header with a first row of the declared width settles it. Failing that, the first sign of
    /// a broken case does, so that its fault is reported as such.
    pub fn recognise(head: &[u8]) -> Option<Self> {
        let mut cursor = Cursor::over(head);
        let (mut signs, mut by_data, mut by_header) = (DataSigns::default(), None, None);
        let mut is_first = true;
        while let Ok(Some(line)) = cursor.line() {
            for problem in [Self::Hiho, Self::Poj] {
                let Some(width) = problem.declared_width(line) else { continue };
                let row = cursor.peek().ok().flatten().map(|row| problem.alphabet().census(row));
                match row.filter(|row| row.resembles_row()) {
                    Some(row) if row.width as u64 == width => return Some(problem),
                    None if !is_first && line.numbers() != Some([0, 0]) => {}
                    _ => by_header = by_header.or(Some(problem)),
                }
            }
            by_data = by_data.or_else(|| signs.add(line));
            is_first = false;
        }
        by_data.or(by_header)
    }

    /// Whether a text holds a header with a faultless board, which no note in a file of levels does.
    pub(super) fn has_whole_board(text: &[u8]) -> bool {
        let mut cursor = Cursor::over(text);
        while let Ok(Some(line)) = cursor.line() {
            let starts = [poj::starts_whole_board, hiho::starts_whole_board];
            if starts.iter().any(|starts| starts(line, cursor) == Ok(true)) {
                return true;
            }
        }
        false
    }

    /// The width that a line declares, if it has the shape of this problem's header.
    fn declared_width(self, line: Line) -> Option<u64> {
        match self {
            Self::Hiho => line.numbers().map(|[width, _, _]| width),
            Self::Poj => line.numbers().map(|[_, width]| width),
        }
    }

    pub(super) fn is_header(self, line: Line) -> bool {
        self.declared_width(line).is_some()
    }

    pub(super) fn resumes_at(self, header: Line, after: Cursor) -> Scan<bool> {
        match self {
            Self::Hiho => hiho::resumes_at(header, after),
            Self::Poj => poj::resumes_at(header, after),
        }
    }

    pub(super) fn no_case_in(self, input: &Input) -> Error {
        Error::refused(
            input.name(),
            format!("no {self} case found; each starts with a line `{}`", self.header_form()),
        )
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Hiho => "hiho",
            Self::Poj => "poj",
        })
    }
}
