//! Results as rows. Every command's CSV and JSON Lines are written here.

mod packed;
mod rows;

pub use packed::unpack;
pub use rows::{Field, RowFormat, Rows, defuse};
