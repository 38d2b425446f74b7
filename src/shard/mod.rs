//! One run spread over several machines, and joined again into exactly what one would have written.
//!
//! Every shard splits the whole input into the same chunks, and evaluates every Nth.

mod file;
mod fingerprint;
mod merge;
mod part;

pub use file::{Manifest, ShardWriter};
pub use fingerprint::Fingerprints;
pub use merge::{Shards, check_complete};
pub use part::Shard;
