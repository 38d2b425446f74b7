//! Results as rows. Every command's CSV and JSON Lines are written here.

mod rows;

pub use rows::{Field, RowFormat, Rows, defuse};
