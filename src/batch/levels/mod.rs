//! Batches of standard levels: solve each, or score answers to them.

mod answers;
mod coverage;
mod index;
mod optima;
mod rows;
pub mod score;
mod solving;
mod stored;

use std::sync::Arc;

pub use answers::Scratch;
pub use coverage::Coverage;
pub use index::Index;

use super::{Settings, Splitter};
use crate::error::{Error, Result};
use crate::format::levels::table::{self, FieldNames};
use crate::format::levels::{Collection, Dialect};
use crate::format::{self, Content};
use crate::input::Input;
use crate::replay::levels::Rules;
use crate::solve::boxes::{self, Measure};

/// What decides the results for standard levels.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Naming one asks for the optimum of answers too.
    pub measure: Option<Measure>,
    pub rules: Rules,
    pub fields: FieldNames,
    /// Whether each answer is compared with its level's optimum.
    pub optimal: bool,
}

impl Options {
    fn wants_optimum(&self) -> bool {
        self.optimal || self.measure.is_some()
    }

    /// Whether any is set that would be lost on a one-box problem.
    pub(super) fn is_in_use(&self) -> bool {
        self.measure == Some(Measure::Moves) || self.optimal || self.rules != Rules::default()
    }
}

impl Settings {
    fn solver(&self) -> boxes::Settings {
        let budget = self.budget.unwrap_or(boxes::DEFAULT_BUDGET);
        boxes::Settings { measure: self.levels.measure.unwrap_or_default(), budget }
    }
}

/// Whether `input` is a table of answers, which needs no other file if it holds the boards too.
pub(super) fn is_table(input: &Input, settings: &Settings) -> bool {
    settings.format.dialect().is_some()
        && table::recognise(format::head(input), &settings.levels.fields)
}

/// Solves each level of `input`.
pub(super) fn solving(
    input: Input,
    dialect: Dialect,
    settings: &Settings,
) -> Result<Box<dyn Splitter>> {
    if settings.levels.optimal || settings.levels.rules != Rules::default() {
        let reason = "these are levels to solve; --optimal and the rules apply only with --answers";
        return Err(Error::refused(input.name(), reason));
    }
    Ok(Box::new(solving::Solving::new(Collection::new(input, dialect)?, settings.solver())))
}

/// Scores each answer of `input`: against `levels`, or else against the board that stands with it.
pub fn scoring(
    input: Input,
    levels: Option<Arc<Index>>,
    settings: &Settings,
) -> Result<Box<dyn Splitter>> {
    let dialect = settings.format.dialect().ok_or_else(|| not_levels(&input))?;
    let optima = levels.as_ref().map(|levels| levels.optima.clone()).unwrap_or_default();
    let judge = Arc::new(rows::Judge::new(input.name().clone(), optima, settings));
    let head = format::head(&input);
    let has_boards =
        || format::levels::recognise(head) || format::levels::alphabet_hint(head).is_some();
    if is_table(&input, settings) || !has_boards() {
        Ok(Box::new(answers::Answers::new(input, &settings.levels.fields, levels, dialect, judge)?))
    } else {
        let own = if format::levels::recognise(head) { Dialect::Standard } else { dialect };
        Ok(Box::new(stored::Stored::new(Collection::new(input, own)?, levels, judge)))
    }
}

/// Reads the levels that answers will name.
pub fn index(
    inputs: impl Iterator<Item = Result<Input>>,
    settings: &Settings,
) -> Result<Arc<Index>> {
    let mut index = Index::default();
    for input in inputs {
        let input = input?;
        if is_table(&input, settings) {
            return Err(Error::refused(
                input.name(),
                "this is a table of answers; it goes after --answers",
            ));
        }
        match settings.format.content_of(&input)? {
            Content::Levels(dialect) => index.add(Collection::new(input, dialect)?)?,
            Content::OneBox(_) => return Err(not_levels(&input)),
        }
    }
    Ok(Arc::new(index))
}

fn not_levels(input: &Input) -> Error {
    Error::refused(
        input.name(),
        "--answers is for standard levels; `sokojudge check` judges answers to poj and hiho",
    )
}
