//! Makes inputs from a seed.
//!
//! The bytes of each request are promised for ever. Any change to the order or number of random
//! choices breaks that promise, so a new behaviour needs a new family, kind or flag.

mod amounts;
mod boards;
mod keys;
mod mazes;
mod quota;
pub mod random;
mod routes;
mod scripts;
pub mod suite;
mod terrain;
mod walks;

use std::ops::Range;

pub use amounts::{Share, Span};
pub use boards::Shape;
pub use keys::Kind;
pub use mazes::Mazes;
pub use scripts::{Scripts, Workshop};
pub use terrain::Family;

use crate::pipeline::Pipeline;

/// A request that cannot be met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unmet(String);

/// A request for an input, any stretch of which can be made on its own.
pub trait Generator: Sync {
    /// What a thread keeps from one stretch to the next.
    type Workshop: Default;

    /// What follows the last case.
    const ENDING: &'static [u8];

    fn count(&self) -> u64;

    /// Refuses a request that is plainly impossible. Otherwise, says how many cases make one job.
    fn plan(&self) -> Result<u64, Unmet>;

    /// Appends the text of `cases`, for a request that has passed [`plan`](Self::plan).
    fn write(
        &self,
        cases: Range<u64>,
        workshop: &mut Self::Workshop,
        out: &mut Vec<u8>,
    ) -> Result<(), Unmet>;

    /// Hands `emit` the text in order, each time with the number of cases so far.
    fn stream<E: From<Unmet> + Send>(
        &self,
        threads: usize,
        mut emit: impl FnMut(&[u8], u64) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let (step, count) = (self.plan()?, self.count());
        let jobs = (0..count.div_ceil(step))
            .map(|job| Ok(job * step..count.min((job * step).saturating_add(step))));
        let work = |workshop: &mut Self::Workshop, cases: Range<u64>| {
            let (mut text, done) = (Vec::new(), cases.end);
            self.write(cases, workshop, &mut text).map(|()| (text, done))
        };
        Pipeline::new(threads).lookahead(3 * threads).run(jobs, work, |made| {
            let (text, done) = made?;
            emit(&text, done)
        })?;
        emit(Self::ENDING, count)
    }

    /// The whole input.
    fn to_bytes(&self, threads: usize) -> Result<Vec<u8>, Unmet> {
        let mut bytes = Vec::new();
        self.stream(threads, |text, _| {
            bytes.extend_from_slice(text);
            Ok::<_, Unmet>(())
        })?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests;
