//! Replays move scripts.

pub mod one_box;
