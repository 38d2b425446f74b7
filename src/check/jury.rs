//! Faults of the test data. They end a check, and are never the submission's.

use super::{Fault, Judgement, Place};
use crate::diagnostic::Diagnostic;
use crate::error::Error;

pub fn bad_input(file: &str, fault: &Diagnostic) -> Error {
    Error::refused(file, fault.to_string())
}

pub fn wrong_answer(file: &str, place: Option<Place>, fault: Fault) -> Error {
    let reason = Judgement { fault: Some((place, fault)), ..Judgement::default() }
        .reason()
        .unwrap_or_default();
    Error::refused(file, format!("the jury's answer is wrong: {reason}"))
}

pub fn gave_up(file: &str, case: u64) -> Error {
    Error::refused(
        file,
        format!("case {case}: the solver gave up, so no answer can be judged; raise --budget"),
    )
}
