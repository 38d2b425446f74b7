//! The switches on which graders differ, and each grader's setting of them.

/// A grader's rules, under its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// LURD; a blocked move or other text fails; the last box home wins
    #[default]
    Strict,
    /// Upper-case UDLR; all else, and a blocked move, is ignored; only the end counts
    ReasoningGym,
    /// Actions 0-8 or LURD; a blocked move costs one of 120 steps
    GymSokoban,
    /// `<answer>Right || Up</answer>`; a blocked move costs one of 100 steps
    Ragen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Leniency {
    /// The answer is invalid
    Fail,
    /// The answer goes on
    Ignore,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Win {
    /// As soon as every box is home
    AtOnce,
    /// Only if every box is home after the last step
    AtEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum LetterCase {
    /// Either case walks or pushes
    Any,
    /// Lower case only walks, upper case only pushes
    Exact,
    /// Upper case walks or pushes; lower case is other text
    Upper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Notation {
    /// Letters, with run lengths such as `3r2(uL)`
    Lurd,
    /// Letters; digits and brackets are other text
    Letters,
    /// 1-4 push up, down, left, right; 5-8 walk; 0 waits. An answer with a letter for a move is LURD
    Numbers,
    /// `<answer>Right || Up</answer>`
    Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub blocked: Leniency,
    pub win: Win,
    pub letter_case: LetterCase,
    pub other_text: Leniency,
    pub max_steps: Option<usize>,
    pub notation: Notation,
}

impl From<Preset> for Rules {
    fn from(preset: Preset) -> Self {
        use Leniency::{Fail, Ignore};
        use {LetterCase::*, Notation::*, Win::*};
        let (blocked, win, letter_case, other_text, max_steps, notation) = match preset {
            Preset::Strict => (Fail, AtOnce, Any, Fail, None, Lurd),
            Preset::ReasoningGym => (Ignore, AtEnd, Upper, Ignore, None, Letters),
            Preset::GymSokoban => (Ignore, AtOnce, Any, Fail, Some(120), Numbers),
            Preset::Ragen => (Ignore, AtOnce, Any, Ignore, Some(100), Words),
        };
        Self { blocked, win, letter_case, other_text, max_steps, notation }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Preset::default().into()
    }
}
