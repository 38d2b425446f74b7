//! The results of one chunk, rendered by the thread that evaluated it.

use super::Summary;
use crate::diagnostic::Diagnostic;
use crate::report::{RowFormat, Rows};

/// Only so many faults are spelled out for the terminal. Rows carry them all.
pub const MOST_FAULTS_SHOWN: usize = 100;

/// Which forms of the results are wanted.
#[derive(Clone, Copy, Debug)]
pub enum Rendering {
    Judge,
    Rows(RowFormat),
    /// Judge output and packed rows, so that the form can be chosen later.
    Stored,
}

/// What a chunk writes into. It fills each form that is there.
pub struct Results {
    pub judge: Option<Vec<u8>>,
    pub rows: Option<Rows<'static>>,
    pub summary: Summary,
    columns: &'static [&'static str],
    faults: Vec<String>,
}

pub struct Piece {
    pub judge: Vec<u8>,
    pub rows: Vec<u8>,
    pub summary: Summary,
    pub columns: Vec<String>,
    /// Messages about cases that were not evaluated, ready to show.
    pub faults: Vec<String>,
    /// How many stored bytes of all inputs are done with this piece.
    pub stored_position: u64,
}

impl Results {
    pub fn new(rendering: Rendering, columns: &'static [&'static str]) -> Self {
        Self {
            judge: matches!(rendering, Rendering::Judge | Rendering::Stored).then(Vec::new),
            rows: match rendering {
                Rendering::Judge => None,
                Rendering::Rows(format) => Some(Rows::new(format, columns)),
                Rendering::Stored => Some(Rows::packed(columns)),
            },
            summary: Summary::default(),
            columns,
            faults: Vec::new(),
        }
    }

    pub fn report(&mut self, file: &str, fault: &Diagnostic) {
        self.report_with(|| fault.annotated(file));
    }

    /// Notes a message for the terminal, unless it repeats the last or there are plenty.
    pub fn report_with(&mut self, message: impl FnOnce() -> String) {
        if self.faults.len() <= MOST_FAULTS_SHOWN + 1 {
            let message = message();
            if self.faults.last() != Some(&message) {
                self.faults.push(message);
            }
        }
    }

    pub fn into_piece(self, stored_position: u64) -> Piece {
        let Self { judge, rows, summary, columns, faults } = self;
        let (judge, rows) =
            (judge.unwrap_or_default(), rows.map(Rows::into_bytes).unwrap_or_default());
        let columns = columns.iter().map(|&name| name.to_owned()).collect();
        Piece { judge, rows, summary, columns, faults, stored_position }
    }
}
