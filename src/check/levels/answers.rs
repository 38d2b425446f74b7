//! Splits a program's output into answers to levels: all of it for one level, else a line for each.

use std::io::BufRead;

use crate::board::level::Level;
use crate::check::output::extra_output;
use crate::check::{Answers, Fault, FaultKind};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::text;

const MOST_BYTES: usize = 64 << 20;

/// An answer's text, unless it has a fault that needs no replay.
pub type Given = Result<Vec<u8>, Fault>;

pub struct LevelAnswers {
    input: Input,
    is_single: bool,
    /// Set once an answer has gone past all reason. There may be no end to the rest.
    is_abandoned: bool,
}

impl LevelAnswers {
    pub fn new(input: Input, is_single: bool) -> Self {
        Self { input, is_single, is_abandoned: false }
    }

    pub fn next(&mut self, level: &Level) -> Result<Given> {
        let missing = |why: &str| Err(Fault::new(FaultKind::Missing, format!("no answer: {why}")));
        if self.is_abandoned {
            return Ok(missing("the output was not read past an unreadable answer"));
        }
        // Only where no move is needed is a blank line an answer.
        let text = if level.starts_solved() {
            Some(self.piece(MOST_BYTES)?.unwrap_or_default())
        } else {
            self.text()?
        };
        Ok(match text {
            _ if self.is_abandoned => Err(Fault::new(
                FaultKind::Unreadable,
                format!("the answer runs on past {} MiB", MOST_BYTES >> 20),
            )),
            Some(text) => Ok(text),
            None => missing(if self.is_single {
                "the output is empty"
            } else {
                "the output ends before it"
            }),
        })
    }

    /// The next piece that is not blank.
    fn text(&mut self) -> Result<Option<Vec<u8>>> {
        let mut room = MOST_BYTES;
        while let Some(piece) = self.piece(room)? {
            if text::marks(&piece).any(|(_, byte)| !byte.is_ascii_whitespace()) {
                return Ok(Some(piece));
            }
            room = room.saturating_sub(piece.len() + 1);
        }
        Ok(None)
    }

    /// The next line, or all that is left. `None` at the end, or once it is `room` bytes long.
    fn piece(&mut self, room: usize) -> Result<Option<Vec<u8>>> {
        let mut piece = Vec::new();
        while !self.is_abandoned {
            let is_single = self.is_single;
            let ahead = self.ahead()?;
            if ahead.is_empty() {
                return Ok(Some(piece).filter(|piece| !piece.is_empty()));
            }
            let end = if is_single { None } else { memchr::memchr2(b'\n', b'\r', ahead) };
            let (length, ending) = (end.unwrap_or(ahead.len()), end.map(|end| ahead[end]));
            piece.extend_from_slice(&ahead[..length.min(room - piece.len())]);
            self.input.consume(length + usize::from(end.is_some()));
            self.is_abandoned = piece.len() >= room;
            if ending == Some(b'\r') && self.ahead()?.starts_with(b"\n") {
                self.input.consume(1);
            }
            if ending.is_some() && !self.is_abandoned {
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }

    fn ahead(&mut self) -> Result<&[u8]> {
        match self.input.fill_buf() {
            Ok(_) => Ok(self.input.rest()),
            Err(cause) => Err(Error::read(self.input.name(), cause)),
        }
    }
}

impl Answers for LevelAnswers {
    fn name(&self) -> &str {
        self.input.name()
    }

    fn extra(&mut self) -> Result<Option<Fault>> {
        Ok(self.text()?.map(|text| extra_output(&text::abbreviate(text::skip_blanks(&text), 24))))
    }
}
