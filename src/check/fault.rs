//! What can be wrong with an answer, and what a whole output comes to.

use std::fmt;

use crate::text::{counted, grouped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Wrong,
    Unreadable,
    /// The jury cannot tell, which is no fault of the submission.
    Undecided,
}

impl Verdict {
    /// The word in a `verdict` column.
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::Wrong => "WA",
            Self::Unreadable => "PE",
            Self::Undecided => "JE",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FaultKind {
    /// A step into a wall, a push written as a walk, and the like.
    IllegalStep,
    OffTarget,
    ExtraPushes,
    ExtraMoves,
    FalseImpossible,
    NotCanonical,
    FalseYes,
    FalseNo,
    Missing,
    Extra,
    Unreadable,
    /// A level called impossible that the solver gave up on.
    Undecided,
}

impl FaultKind {
    /// The word in a `fault` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::IllegalStep => "illegal-step",
            Self::OffTarget => "off-target",
            Self::ExtraPushes => "extra-pushes",
            Self::ExtraMoves => "extra-moves",
            Self::FalseImpossible => "false-impossible",
            Self::NotCanonical => "not-canonical",
            Self::FalseYes => "false-yes",
            Self::FalseNo => "false-no",
            Self::Missing => "missing",
            Self::Extra => "extra",
            Self::Unreadable => "unreadable",
            Self::Undecided => "undecided",
        }
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Unreadable => Verdict::Unreadable,
            Self::Undecided => Verdict::Undecided,
            _ => Verdict::Wrong,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The first bad step, from 1, where there is one.
    pub step: Option<usize>,
    /// In words that a student can act on. Safe to print.
    pub reason: String,
}

impl Fault {
    pub fn new(kind: FaultKind, reason: impl Into<String>) -> Self {
        Self { kind, step: None, reason: reason.into() }
    }

    pub fn at_step(self, step: usize) -> Self {
        Self { step: Some(step), ..self }
    }
}

/// Which case of an input is meant. Both count from 1, as in `run`'s columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub case: u64,
    pub script: Option<u64>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case {}", self.case)?;
        self.script.map_or(Ok(()), |script| write!(f, ", script {script}"))
    }
}

/// What a whole output comes to. It displays as the checker's one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Judgement {
    pub right: u64,
    pub total: u64,
    /// The first fault. Output after the last case has no place, and leaves `right` as it is.
    pub fault: Option<(Option<Place>, Fault)>,
}

impl Judgement {
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |(_, fault)| fault.kind.verdict())
    }

    /// The first fault with its place, such as `case 3: 7 pushes where 5 do`.
    pub fn reason(&self) -> Option<String> {
        self.fault.as_ref().map(|(place, fault)| match place {
            Some(place) => format!("{place}: {}", fault.reason),
            None => fault.reason.clone(),
        })
    }

    /// Adds the cases that come next.
    pub fn append(&mut self, later: Self) {
        self.right += later.right;
        self.total += later.total;
        self.fault = self.fault.take().or(later.fault);
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = counted(self.total, "answer");
        match self.reason() {
            Some(reason) => write!(f, "{reason} ({} of {total} right)", grouped(self.right)),
            None => f.write_str(&total),
        }
    }
}
