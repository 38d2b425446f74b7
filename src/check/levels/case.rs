//! Judges one answer to one level. The level is solved only if the verdict turns on it.

use std::sync::{Arc, OnceLock};

use super::answers::Given;
use crate::batch::levels::score::{Scorer, Verdict};
use crate::board::level::Level;
use crate::check::{Cost, Fault, FaultKind, Mark, Options, Place, jury};
use crate::error::{Error, Result};
use crate::format::levels::Entry;
use crate::format::poj::IMPOSSIBLE;
use crate::replay::levels::{Ending, Rules};
use crate::solve::boxes::{self, DEFAULT_BUDGET, Measure, Outcome, Settings};
use crate::text::{self, counted};

/// For a solution that would be nice to have: a fraction of a second.
const QUICK_BUDGET: u64 = 200_000;

pub struct Case {
    file: Arc<str>,
    number: u64,
    pub id: String,
    level: Level,
    /// Whether the file or the jury gave a solution.
    is_known_solvable: bool,
    outcome: OnceLock<Outcome>,
}

impl Case {
    pub fn new(file: Arc<str>, Entry { number, id, level, stored, .. }: Entry) -> Result<Self> {
        let level = level.map_err(|bad| jury::bad_input(&file, &bad.diagnostic))?;
        let mut scorer = Scorer::default();
        let mut verdicts = stored
            .iter()
            .map(|stored| scorer.score(&level, &stored.moves, &Rules::default()).verdict);
        let is_known_solvable = verdicts.any(|verdict| verdict == Verdict::Solved);
        Ok(Self { file, number, id, level, is_known_solvable, outcome: OnceLock::new() })
    }

    pub fn place(&self) -> Place {
        Place { case: self.number, script: None }
    }

    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Finds the optimum if answers will be held to it.
    pub fn prepare(&self, options: &Options) -> Result<()> {
        match options.optimal.map(|_| self.solve(options)) {
            Some(Outcome::GaveUp(limit)) => {
                let reason =
                    format!("{}: the optimum is not known: the solver {limit}", self.place());
                Err(Error::refused(&self.file, reason))
            }
            _ => Ok(()),
        }
    }

    /// Takes in the jury's answer, and gives its fault if it has one.
    pub fn learn(
        &mut self,
        jurys: &Given,
        options: &Options,
        scorer: &mut Scorer,
    ) -> Option<Fault> {
        let mark = self.mark(jurys, options, scorer);
        self.is_known_solvable |= mark.cost.is_some();
        mark.fault
    }

    /// A right answer, unless it takes a long search that nobody has asked for.
    pub fn quick_answer(&self, options: &Options) -> Option<&[u8]> {
        let outcome = self.outcome.get().or_else(|| {
            let budget = options.budget.unwrap_or(QUICK_BUDGET);
            match boxes::solve(&self.level, Settings { budget, ..settings(options) }) {
                Outcome::GaveUp(_) => None,
                outcome => Some(self.outcome.get_or_init(|| outcome)),
            }
        });
        match outcome? {
            Outcome::Solved(best) => Some(best.path.as_bytes()),
            Outcome::Impossible => Some(IMPOSSIBLE),
            Outcome::GaveUp(_) => None,
        }
    }

    pub fn mark(&self, given: &Given, options: &Options, scorer: &mut Scorer) -> Mark {
        let best = options.optimal.and_then(|_| match self.solve(options) {
            Outcome::Solved(best) => {
                Some(Cost { pushes: best.pushes as usize, moves: best.moves as usize })
            }
            _ => None,
        });
        let text = match given {
            Ok(text) if says_impossible(text) => {
                return Mark { fault: self.denial(options), cost: None, best };
            }
            Ok(text) => text,
            Err(fault) => return Mark { best, ..fault.clone().into() },
        };
        let score = scorer.score(&self.level, text, &options.rules);
        let Some(reason) = score.failure(&self.level) else {
            let cost = Cost { pushes: score.played.pushes, moves: score.played.moves };
            let fault =
                options.optimal.zip(best).and_then(|(measure, best)| excess(measure, cost, best));
            return Mark { fault, cost: Some(cost), best };
        };
        let (kind, step) = match score.verdict {
            Verdict::Invalid if score.played.ending == Ending::Blocked => {
                (FaultKind::IllegalStep, score.bad_step)
            }
            Verdict::Invalid => (FaultKind::Unreadable, score.bad_step),
            _ => (FaultKind::OffTarget, None),
        };
        Mark { fault: Some(Fault { kind, step, reason }), cost: None, best }
    }

    /// What is wrong with calling the level impossible.
    fn denial(&self, options: &Options) -> Option<Fault> {
        match (!self.is_known_solvable).then(|| self.solve(options)) {
            Some(Outcome::Impossible) => None,
            Some(Outcome::GaveUp(limit)) => {
                let reason = format!(
                    "called impossible, which cannot be judged without a solution as the jury's answer: the solver {limit}"
                );
                Some(Fault::new(FaultKind::Undecided, reason))
            }
            _ => Some(Fault::new(
                FaultKind::FalseImpossible,
                "called impossible, but it can be solved",
            )),
        }
    }

    fn solve(&self, options: &Options) -> &Outcome {
        self.outcome.get_or_init(|| boxes::solve(&self.level, settings(options)))
    }
}

fn settings(options: &Options) -> Settings {
    Settings {
        measure: options.optimal.unwrap_or_default(),
        budget: options.budget.unwrap_or(DEFAULT_BUDGET),
    }
}

/// In any letter case, with or without the full stop.
pub fn says_impossible(answer: &[u8]) -> bool {
    let marks =
        text::marks(answer).map(|(_, byte)| byte).filter(|byte| !byte.is_ascii_whitespace());
    let word: Vec<u8> = marks.take(IMPOSSIBLE.len() + 1).collect();
    word.strip_suffix(b".").unwrap_or(&word).eq_ignore_ascii_case(b"impossible")
}

/// Only the measure that was asked for counts: a search for fewest moves knows nothing of pushes.
fn excess(measure: Measure, cost: Cost, best: Cost) -> Option<Fault> {
    let (own, least) =
        (measure.rank(cost.pushes, cost.moves).0, measure.rank(best.pushes, best.moves).0);
    let ((kind, noun), _) =
        measure.rank((FaultKind::ExtraPushes, "push"), (FaultKind::ExtraMoves, "move"));
    let verb = if least == 1 { "does" } else { "do" };
    (own > least)
        .then(|| Fault::new(kind, format!("{} where {least} {verb}", counted(own as u64, noun))))
}
