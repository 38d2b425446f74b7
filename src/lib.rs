//! A parallel batch evaluator for Sokoban test data.

// The modules are public only so that the command line, the benchmarks and the fuzz targets can
// reach them. What this file re-exports is the whole of the stable API.
#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod board;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod draw;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod generate;
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub mod grade;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod interrupt;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod pipeline;
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub mod process;
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod replay;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod shard;
#[doc(hidden)]
pub mod shrink;
#[doc(hidden)]
pub mod solve;
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub mod stress;
#[doc(hidden)]
pub mod text;
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub mod timing;
#[doc(hidden)]
pub mod validate;

pub use batch::{Batch, OutputFormat, Summary};
pub use error::Error;
pub use format::Format;
