//! A test solved once, to judge many outputs.

use super::levels::ReadyLevels;
use super::mazes::SolvedMazes;
use super::scripts::ReplayedScripts;
use super::{Fault, FaultKind, Judgement, Options, Place, Sheet, jury, jurys_answer, picture};
use crate::draw::Scene;
use crate::error::Result;
use crate::format::{Content, Format, Problem};
use crate::input::Input;

/// The cases of one test, with whatever it takes to mark answers to them.
pub trait Cases: Send + Sync {
    fn count(&self) -> u64;

    /// Marks each case in order, and gives the fault of any output after the last.
    fn mark(&self, output: Input, options: &Options, sheet: &mut Sheet) -> Result<Option<Fault>>;
}

pub struct Key {
    options: Options,
    content: Content,
    cases: Box<dyn Cases>,
    input: Vec<u8>,
    output: Vec<u8>,
}

impl Key {
    /// Solves `input` on this thread. It is an error if it has a bad case, or `answer` is wrong.
    pub fn new(input: Input, answer: Option<Input>, options: &Options) -> Result<Self> {
        let content = options.content_of(&input)?;
        let mut answer = jurys_answer(answer);
        let (mut clean, mut output) = (Vec::new(), Vec::new());
        let cases: Box<dyn Cases> = match content {
            Content::OneBox(Problem::Poj) => {
                Box::new(SolvedMazes::new(input, options, &mut clean, &mut output)?)
            }
            Content::OneBox(Problem::Hiho) => {
                Box::new(ReplayedScripts::new(input, &mut clean, &mut output)?)
            }
            Content::Levels(dialect) => {
                let answer = answer.as_mut().map(Input::copy).transpose()?;
                Box::new(ReadyLevels::new(
                    (input, dialect),
                    answer,
                    options,
                    &mut clean,
                    &mut output,
                )?)
            }
        };
        clean.shrink_to_fit();
        let key = Self { options: options.clone(), content, cases, input: clean, output };
        if let Some(answer) = answer {
            let file = answer.name().clone();
            if let Some((place, fault)) =
                key.judge_by(answer, &Options { canonical: false, ..options.clone() })?.fault
            {
                return Err(jury::wrong_answer(&file, place, fault));
            }
        }
        Ok(key)
    }

    pub fn content(&self) -> Content {
        self.content
    }

    /// The number of answers that an output must hold.
    pub fn cases(&self) -> u64 {
        self.cases.count()
    }

    /// The input as the statement spells it: what a program should be given.
    pub fn input(&self) -> &[u8] {
        &self.input
    }

    /// A right output: the canonical one. For a standard level it is the solver's, in LURD, and
    /// `gave-up` if there is none at hand.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// Judges any bytes at all.
    pub fn judge(&self, output: &[u8]) -> Judgement {
        if output == self.output && matches!(self.content, Content::OneBox(_)) {
            return Judgement { right: self.cases(), total: self.cases(), fault: None };
        }
        as_input(output).and_then(|output| self.judge_by(output, &self.options)).unwrap_or_else(
            |error| {
                let fault = Fault::new(FaultKind::Unreadable, error.to_string());
                Judgement { right: 0, total: self.cases(), fault: Some((None, fault)) }
            },
        )
    }

    fn judge_by(&self, output: Input, options: &Options) -> Result<Judgement> {
        let mut sheet = Sheet::default();
        if let Some(fault) = self.cases.mark(output, options, &mut sheet)? {
            sheet.mark_extra(fault);
        }
        Ok(sheet.finish().0)
    }

    /// The case at `place`, with `output`'s answer drawn on it, or else a right one.
    pub fn picture(&self, place: Place, output: Option<&[u8]>) -> Result<Scene> {
        let input = Input::from_bytes("the test", self.input.clone())?;
        let format = match self.content {
            Content::OneBox(problem) => problem.into(),
            Content::Levels(_) => Format::Xsb,
        };
        picture(
            input,
            output.map(as_input).transpose()?,
            place,
            &Options { format, ..self.options.clone() },
        )
    }
}

fn as_input(output: &[u8]) -> Result<Input> {
    Input::of_program_bytes("the output", output.to_vec())
}
