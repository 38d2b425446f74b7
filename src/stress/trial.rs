//! One run of the program on one input, judged.

use std::fmt;

use super::StressError;
use crate::check::{self, Key, Place};
use crate::input::Input;
use crate::process::{Limits, Runner, Stdin};
use crate::program::{self, Program, Run};

/// A kind of failure. Shrinking keeps it, and a search reports each once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Run(program::FaultKind),
    Answer(check::FaultKind),
}

impl Kind {
    pub const TIME: Self = Self::Run(program::FaultKind::Time);

    /// Whether the program went on until a limit stopped it. Which one does is often a race.
    pub fn is_runaway(self) -> bool {
        matches!(self, Self::Run(kind) if kind != program::FaultKind::Crash)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Run(program::FaultKind::Time) => "hang",
            Self::Run(program::FaultKind::Memory) => "memory",
            Self::Run(program::FaultKind::Output) => "flood",
            Self::Run(program::FaultKind::Crash) => "crash",
            Self::Answer(kind) => kind.name(),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: Kind,
    /// The first wrong answer's, if the program got as far as being judged.
    pub place: Option<Place>,
    pub reason: String,
}

impl Failure {
    /// The wrong maze or script, from 0.
    pub fn suspect(&self) -> Option<usize> {
        self.place.map(|place| place.script.unwrap_or(place.case) as usize - 1)
    }
}

pub struct Trial {
    pub key: Key,
    pub run: Run,
    pub failure: Option<Failure>,
}

impl Trial {
    pub fn new(
        program: &Program,
        input: Vec<u8>,
        options: &check::Options,
        limits: &Limits,
        runner: &mut Runner,
    ) -> Result<Self, StressError> {
        let key = Key::new(Input::from_bytes("the input", input)?, None, options)?;
        let run = program.run(runner, &Stdin::from_bytes(key.input())?, limits)?;
        let failure = match &run.fault {
            Some(fault) => {
                let reason = format!("the program {}", fault.reason);
                Some(Failure { kind: Kind::Run(fault.kind), place: None, reason })
            }
            None => key.judge(&run.stdout).fault.map(|(place, fault)| Failure {
                kind: Kind::Answer(fault.kind),
                place,
                reason: fault.reason,
            }),
        };
        Ok(Self { key, run, failure })
    }

    pub fn kind(&self) -> Option<Kind> {
        self.failure.as_ref().map(|failure| failure.kind)
    }
}
