//! Replays move scripts.

pub mod levels;
pub mod one_box;
