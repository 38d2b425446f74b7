//! Input notations. Each knows how to recognise itself, split cases, parse one and write one.

mod alphabet;
mod board_text;
mod gap;
pub mod hiho;
pub mod levels;
pub mod poj;
mod problem;
pub mod scan;
mod script_text;
mod vector;

pub use alphabet::{Alphabet, PIECES};
pub use problem::Problem;
pub use script_text::MAX_KEYS;

use self::levels::Dialect;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::text;

/// How much of a file decides its format. Every kind of input has this much in its first window.
const HEAD: usize = 1 << 20;

/// The notation of an input file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// Recognise it by the content
    #[default]
    Auto,
    /// Boards with scripts to replay (hihoCoder 推箱子)
    Hiho,
    /// Mazes to solve (POJ 1475, Pushing Boxes)
    Poj,
    /// Standard levels as text or XML; also called boxoban, sok and slc
    #[value(aliases = ["boxoban", "sok", "slc"])]
    Xsb,
    /// Standard levels in reasoning-gym's alphabet
    ReasoningGym,
    /// Standard levels in RAGEN's alphabet
    Ragen,
}

/// What an input holds, once its format is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    OneBox(Problem),
    Levels(Dialect),
}

/// The part of an input that decides its format.
pub fn head(input: &Input) -> &[u8] {
    &input.rest()[..input.rest().len().min(HEAD)]
}

impl Format {
    #[doc(hidden)]
    pub fn content_of(self, input: &Input) -> Result<Content> {
        let head = head(input);
        match self {
            _ if head.is_empty() => Err(unknown(input, head)),
            Self::Auto if !Problem::has_whole_board(head) && levels::recognise(head) => {
                Ok(Content::Levels(Dialect::Standard))
            }
            Self::Auto => {
                Problem::recognise(head).map(Content::OneBox).ok_or_else(|| unknown(input, head))
            }
            Self::Hiho => Ok(Content::OneBox(Problem::Hiho)),
            Self::Poj => Ok(Content::OneBox(Problem::Poj)),
            Self::Xsb | Self::ReasoningGym | Self::Ragen => {
                Ok(Content::Levels(self.dialect().unwrap_or_default()))
            }
        }
    }

    /// The alphabet of any standard levels, unless this is a one-box format.
    #[doc(hidden)]
    pub fn dialect(self) -> Option<Dialect> {
        match self {
            Self::Hiho | Self::Poj => None,
            Self::Auto | Self::Xsb => Some(Dialect::Standard),
            Self::ReasoningGym => Some(Dialect::ReasoningGym),
            Self::Ragen => Some(Dialect::Ragen),
        }
    }
}

impl From<Problem> for Format {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::Hiho => Self::Hiho,
            Problem::Poj => Self::Poj,
        }
    }
}

fn unknown(input: &Input, head: &[u8]) -> Error {
    if let Some(advice) = levels::alphabet_hint(head) {
        return Error::refused(input.name(), format!("an alphabet is never guessed; {advice}"));
    }
    let reason = match scan::Cursor::over(head).line() {
        Ok(Some(line)) => format!(
            "not in a known format: line {} is `{}`, and no level or header follows (`{}` for poj, `{}` for hiho)",
            line.number,
            text::abbreviate(line.text, 40),
            Problem::Poj.header_form(),
            Problem::Hiho.header_form(),
        ),
        _ => "the input is empty".to_owned(),
    };
    Error::refused(input.name(), reason)
}

#[cfg(test)]
mod tests;
