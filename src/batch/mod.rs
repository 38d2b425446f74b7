//! The main job: split inputs into chunks, evaluate them on every core, and keep their order.

mod api;
pub mod levels;
mod mazes;
mod piece;
mod scripts;
mod summary;
mod writer;

pub use api::Batch;
pub use piece::{Piece, Rendering, Results};
pub use summary::Summary;
pub use writer::{OutputFormat, Writer};

use crate::error::Result;
use crate::format::{Content, Format, Problem};
use crate::input::Input;
use crate::pipeline::Pipeline;
use crate::{replay, solve};

/// The columns of both one-box problems, so that their files can share a table.
pub const ONE_BOX_COLUMNS: &[&str] = &[
    "file",
    "case",
    "script",
    "verdict",
    "length",
    "settled_at",
    "pushes",
    "moves",
    "path",
    "message",
];

/// Everything that decides the results.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub format: Format,
    /// The work that one case may take before it is given up, if not the solver's default.
    pub budget: Option<u64>,
    pub levels: levels::Options,
}

/// Cuts one input into chunks. It runs on one thread at a time, so it should be cheap.
pub trait Splitter: Send {
    /// Where a chunk ends must depend on the content alone, since shards pick chunks by number.
    fn next_chunk(&mut self) -> Result<Option<Box<dyn Chunk>>>;

    fn columns(&self) -> &'static [&'static str];

    /// How many of the input's stored bytes are behind it, for the progress bar.
    fn stored_position(&self) -> u64;
}

/// Enough cases to be worth handing to a thread.
pub trait Chunk: Send {
    fn evaluate(&self, kernels: &mut Kernels, results: &mut Results);
}

/// One thread's scratch space.
#[derive(Default)]
pub struct Kernels {
    pub solver: solve::one_box::Solver,
    pub replayer: replay::one_box::Replayer,
    pub levels: levels::Scratch,
}

/// The splitter for what `input` holds.
pub fn splitter(input: Input, settings: &Settings) -> Result<Box<dyn Splitter>> {
    if levels::is_table(&input, settings) {
        return levels::scoring(input, None, settings);
    }
    Ok(match settings.format.content_of(&input)? {
        Content::Levels(dialect) => levels::solving(input, dialect, settings)?,
        Content::OneBox(problem) if settings.levels.is_in_use() => {
            let reason = format!(
                "this is {problem} input; --optimize, --optimal and the rules are for standard levels"
            );
            return Err(crate::Error::refused(input.name(), reason));
        }
        Content::OneBox(Problem::Poj) => Box::new(mazes::Mazes::new(input, settings)),
        Content::OneBox(Problem::Hiho) => Box::new(scripts::Scripts::new(input)),
    })
}

/// A chunk on its way to a thread.
pub struct Job {
    /// `None` for an input with no cases, which still gives its table a header.
    chunk: Option<Box<dyn Chunk>>,
    columns: &'static [&'static str],
    stored_position: u64,
}

/// The chunks of each input in turn. An input is opened only when its turn comes.
pub fn jobs(
    mut splitters: impl Iterator<Item = Result<Box<dyn Splitter>>> + Send,
) -> impl Iterator<Item = Result<Job>> + Send {
    let mut current: Option<Box<dyn Splitter>> = None;
    let (mut earlier_bytes, mut has_chunks) = (0, false);
    let mut next_job = move || loop {
        let splitter = match &mut current {
            Some(splitter) => splitter,
            None => match splitters.next().transpose()? {
                Some(splitter) => current.insert(splitter),
                None => return Ok(None),
            },
        };
        let chunk = splitter.next_chunk()?;
        let job = Job {
            chunk,
            columns: splitter.columns(),
            stored_position: earlier_bytes + splitter.stored_position(),
        };
        let had_chunks = std::mem::replace(&mut has_chunks, job.chunk.is_some());
        if !has_chunks {
            (current, earlier_bytes) = (None, job.stored_position);
        }
        if has_chunks || !had_chunks {
            return Ok(Some(job));
        }
    };
    std::iter::from_fn(move || next_job().transpose())
}

/// Evaluates `jobs` on `threads` threads, and gives `emit` their results in order.
pub fn evaluate(
    jobs: impl Iterator<Item = Result<Job>> + Send,
    rendering: Rendering,
    threads: usize,
    emit: impl FnMut(Piece) -> Result<()> + Send,
) -> Result<()> {
    let work = |kernels: &mut Kernels, job: Job| {
        let mut results = Results::new(rendering, job.columns);
        if let Some(chunk) = job.chunk {
            chunk.evaluate(kernels, &mut results);
        }
        results.into_piece(job.stored_position)
    };
    Pipeline::new(threads).run(jobs, work, emit)
}
