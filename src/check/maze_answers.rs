//! Splits a program's output into the answers of poj mazes.

use super::output::{ProgramOutput, extra_output};
use super::{Answers, Fault, FaultKind};
use crate::board::Grid;
use crate::error::Result;
use crate::format::scan::leading_number;
use crate::input::Input;
use crate::text::grouped;

const HEADING: &[u8] = b"Maze";

/// No answer is kept beyond this many letters, whatever the maze.
const MOST_LETTERS: usize = 1 << 29;

pub struct MazeAnswers {
    output: ProgramOutput,
    /// The number of a heading that was read, but belongs to a later maze.
    held_heading: Option<u64>,
}

impl MazeAnswers {
    pub fn new(input: Input) -> Self {
        Self { output: ProgramOutput::new(input), held_heading: None }
    }

    /// Appends the answer for `Maze #number` to `letters`, without its blanks, or gives its fault.
    pub fn next(
        &mut self,
        number: u64,
        grid: &Grid,
        letters: &mut Vec<u8>,
    ) -> Result<Option<Fault>> {
        let unreadable = |reason: String| Some(Fault::new(FaultKind::Unreadable, reason));
        let mut fault = None;
        if self.held_heading.is_none() && !self.output.ahead()?.starts_with(HEADING) {
            let Some(text) = self.output.excerpt()? else { return Ok(Some(self.output.missing())) };
            fault = unreadable(format!("expected `Maze #{number}`, found `{text}`"));
            self.read_to_heading(&mut Vec::new(), most_letters(grid))?;
        }
        match self.heading()? {
            Some(found) if found == number => {}
            Some(found) if found > number => {
                self.held_heading = Some(found);
                let reason =
                    format!("no answer: `Maze #{found}` stands where `Maze #{number}` should");
                return Ok(fault.or(Some(Fault::new(FaultKind::Missing, reason))));
            }
            Some(found) => {
                fault = fault
                    .or(unreadable(format!("expected `Maze #{number}`, found `Maze #{found}`")))
            }
            None => {
                let found = self.output.excerpt()?.map(|text| format!(" before `{text}`"));
                fault = fault.or(unreadable(format!(
                    "expected `Maze #{number}`; the `#` or the number is missing{}",
                    found.unwrap_or_default()
                )))
            }
        }
        if !self.read_to_heading(letters, most_letters(grid))? {
            let most = grouped(most_letters(grid) as u64);
            fault = fault.or(unreadable(format!(
                "the answer runs on past {most} letters, longer than any best path here"
            )));
        }
        Ok(fault)
    }

    fn heading(&mut self) -> Result<Option<u64>> {
        if self.held_heading.is_some() || !(self.output.take(HEADING)? && self.output.take(b"#")?) {
            return Ok(self.held_heading.take());
        }
        let ahead = self.output.ahead()?;
        let Some((number, rest)) = leading_number(ahead) else { return Ok(None) };
        let digits = ahead.len() - rest.len();
        self.output.advance(digits);
        Ok(Some(number))
    }

    /// Appends everything but blanks up to the next heading. False if that is over `most` letters.
    fn read_to_heading(&mut self, letters: &mut Vec<u8>, most: usize) -> Result<bool> {
        let start = letters.len();
        loop {
            let ahead = self.output.ahead()?;
            if ahead.is_empty() || ahead.starts_with(HEADING) {
                return Ok(true);
            }
            let goes_on = |byte: &&u8| byte.is_ascii_graphic() && **byte != HEADING[0];
            let length = 1 + ahead[1..].iter().take(most).take_while(goes_on).count();
            letters.extend_from_slice(&ahead[..length]);
            self.output.advance(length);
            if letters.len() - start > most {
                letters.truncate(start);
                self.output.abandon();
                return Ok(false);
            }
        }
    }
}

impl Answers for MazeAnswers {
    fn name(&self) -> &str {
        self.output.name()
    }

    fn extra(&mut self) -> Result<Option<Fault>> {
        match self.held_heading {
            Some(number) => Ok(Some(extra_output(&format!("Maze #{number}")))),
            None => self.output.extra(),
        }
    }
}

/// A best path visits no (player, box) pair twice. Small mazes get more, so that a path that is
/// merely far too long is still told what is wrong with it.
fn most_letters(grid: &Grid) -> usize {
    (grid.rows() * grid.columns()).saturating_pow(2).clamp(1 << 20, MOST_LETTERS)
}
