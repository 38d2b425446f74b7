//! Turns pieces, in order, into one output.

use std::path::Path;

use super::piece::MOST_FAULTS_SHOWN;
use super::{Piece, Rendering, Summary};
use crate::error::{Error, Result};
use crate::report::RowFormat;

/// The form of the results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum OutputFormat {
    /// What the judges expect, byte for byte
    #[default]
    Judge,
    /// A header, then one row for each result
    Csv,
    /// One JSON object on a line for each result
    Jsonl,
}

#[doc(hidden)]
impl OutputFormat {
    /// The form asked for, or else the one that the output file's extension names.
    pub fn choose(asked: Option<Self>, output: Option<&Path>) -> Self {
        asked.unwrap_or(match output.and_then(RowFormat::from_extension) {
            Some(RowFormat::Csv) => Self::Csv,
            Some(RowFormat::Jsonl) => Self::Jsonl,
            None => Self::Judge,
        })
    }

    pub fn rows(self) -> Option<RowFormat> {
        match self {
            Self::Judge => None,
            Self::Csv => Some(RowFormat::Csv),
            Self::Jsonl => Some(RowFormat::Jsonl),
        }
    }

    pub fn rendering(self) -> Rendering {
        self.rows().map_or(Rendering::Judge, Rendering::Rows)
    }
}

pub struct Writer {
    format: OutputFormat,
    columns: Option<Vec<String>>,
    summary: Summary,
    faults_seen: usize,
    last_fault: String,
}

impl Writer {
    pub fn new(format: OutputFormat) -> Self {
        Self {
            format,
            columns: None,
            summary: Summary::default(),
            faults_seen: 0,
            last_fault: String::new(),
        }
    }

    /// The bytes to write for `piece`, and the faults to show with them.
    pub fn accept(&mut self, piece: Piece) -> Result<(Vec<u8>, Vec<String>)> {
        self.summary.merge(&piece.summary);
        let bytes = match (self.format.rows(), &self.columns) {
            (None, _) => piece.judge,
            (Some(format), None) => {
                let names: Vec<_> =
                    self.columns.insert(piece.columns).iter().map(String::as_str).collect();
                [format.header(&names), piece.rows].concat()
            }
            (Some(RowFormat::Csv), Some(earlier)) if *earlier != piece.columns => {
                let reason =
                    "these inputs have different columns; run each kind apart, or use --to jsonl";
                return Err(Error::refused("CSV output", reason));
            }
            (Some(_), Some(_)) => piece.rows,
        };
        Ok((bytes, piece.faults.into_iter().filter_map(|fault| self.admit(fault)).collect()))
    }

    fn admit(&mut self, fault: String) -> Option<String> {
        // One bad board can be the fault of scripts in several pieces.
        if fault == self.last_fault {
            return None;
        }
        self.last_fault.clone_from(&fault);
        self.faults_seen += 1;
        match self.faults_seen.checked_sub(MOST_FAULTS_SHOWN + 1) {
            None => Some(fault),
            Some(0) => Some("more faults follow; --to csv gives each one a row".to_owned()),
            Some(_) => None,
        }
    }

    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}
