//! Judges a program's output by replaying it, so that every best answer passes.

mod fault;
mod jury;
mod key;
mod levels;
mod maze_answers;
mod mazes;
mod output;
mod path;
mod picture;
mod scripts;
mod sheet;

pub use fault::{Fault, FaultKind, Judgement, Place, Verdict};
pub use key::{Cases, Key};
pub use levels::LevelTest;
pub use picture::picture;
pub use sheet::{COLUMNS, Cost, Mark, Sheet};

use crate::batch::Kernels;
use crate::error::Result;
use crate::format::scan::Cursor;
use crate::format::{Content, Format, Problem};
use crate::input::Input;
use crate::pipeline::Pipeline;
use crate::replay::levels::Rules;
use crate::report::RowFormat;
use crate::solve::boxes::Measure;

/// Everything that decides a verdict.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub format: Format,
    /// Whether a maze's answer must be the canonical path, not just a best one.
    pub canonical: bool,
    /// The work that solving one case may take, if not the solver's default.
    pub budget: Option<u64>,
    /// What a standard level's solution must have fewest of, if anything.
    pub optimal: Option<Measure>,
    /// How answers to standard levels are read and played.
    pub rules: Rules,
}

impl Options {
    /// What `input` holds, unless an option was given that would be lost on it.
    fn content_of(&self, input: &Input) -> Result<Content> {
        let reason = match self.format.content_of(input)? {
            Content::OneBox(problem)
                if self.optimal == Some(Measure::Moves) || self.rules != Rules::default() =>
            {
                format!("this is {problem} input; --optimize and the rules are for standard levels")
            }
            Content::Levels(_) if self.canonical => {
                "standard levels have no canonical path; --optimal asks for a best one".to_owned()
            }
            content => return Ok(content),
        };
        Err(crate::Error::refused(input.name(), reason))
    }
}

pub struct Files {
    pub input: Input,
    /// Opened as a program's output, so that nothing in it is an error.
    pub output: Input,
    /// The jury's answer. It is never needed, but if there is one it must be right.
    pub answer: Option<Input>,
}

/// Marks a chunk of cases. An error is the jury's fault.
type Job = Box<dyn FnOnce(&mut Kernels, &mut Sheet) -> Result<()> + Send>;

/// Cuts the input into chunks, each with its answers.
trait Splitter: Send {
    fn next_job(&mut self) -> Result<Option<Job>>;

    /// After the last job: the fault of any output that is left.
    fn extra(&mut self) -> Result<Option<Fault>>;

    fn stored_position(&self) -> u64;
}

/// An output, read in step with the cases.
trait Answers {
    fn name(&self) -> &str;

    /// A fault, if anything follows the last answer.
    fn extra(&mut self) -> Result<Option<Fault>>;

    /// The same, once the jury's answer is seen to end where it should.
    fn extra_beside(&mut self, jurys: Option<&mut Self>) -> Result<Option<Fault>> {
        if let Some(jurys) = jurys
            && let Some(fault) = jurys.extra()?
        {
            return Err(jury::wrong_answer(jurys.name(), None, fault));
        }
        self.extra()
    }
}

/// How far a check has come.
pub struct Update<'a> {
    /// The next rows, without the header. Empty unless rows were asked for.
    pub rows: &'a [u8],
    pub so_far: &'a Judgement,
    /// How many of the input's stored bytes are done.
    pub stored_position: u64,
}

/// Judges an output of any size, on `threads` threads. An error is never the submission's fault.
pub fn check(
    files: Files,
    options: &Options,
    rows: Option<RowFormat>,
    threads: usize,
    mut update: impl FnMut(Update) -> Result<()> + Send,
) -> Result<Judgement> {
    let files = Files { answer: jurys_answer(files.answer), ..files };
    let mut splitter: Box<dyn Splitter> = match options.content_of(&files.input)? {
        Content::OneBox(Problem::Poj) => Box::new(mazes::MazeSplitter::new(files, options)),
        Content::OneBox(Problem::Hiho) => Box::new(scripts::ScriptSplitter::new(files)),
        Content::Levels(dialect) => Box::new(levels::LevelSplitter::new(files, dialect, options)?),
    };
    let mut so_far = Judgement::default();
    let mut emit = |(judgement, rows): (Judgement, Vec<u8>), stored_position| {
        so_far.append(judgement);
        update(Update { rows: &rows, so_far: &so_far, stored_position })
    };
    let jobs = std::iter::from_fn(|| {
        Some(splitter.next_job().transpose()?.map(|job| (job, splitter.stored_position())))
    });
    let work = |kernels: &mut Kernels, (job, position): (Job, u64)| {
        let mut sheet = Sheet::new(rows);
        (job(kernels, &mut sheet).map(|()| sheet.finish()), position)
    };
    Pipeline::new(threads).run(jobs, work, |(marked, position)| emit(marked?, position))?;
    if let Some(fault) = splitter.extra()? {
        let mut sheet = Sheet::new(rows);
        sheet.mark_extra(fault);
        emit(sheet.finish(), splitter.stored_position())?;
    }
    Ok(so_far)
}

/// Judges pass an empty file where a test has no answer.
fn jurys_answer(answer: Option<Input>) -> Option<Input> {
    answer.filter(|answer| {
        !(answer.is_complete() && matches!(Cursor::over(answer.rest()).line(), Ok(None)))
    })
}
