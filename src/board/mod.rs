//! Boards and the rule of movement. No I/O.

mod direction;
mod grid;
pub mod level;
mod one_box;
mod sketch;

pub use direction::Direction;
pub use grid::{Cell, Grid, MAX_SIDE};
pub use one_box::{Board, State, Step, Tile};
pub use sketch::{Sketch, Spot};

#[cfg(test)]
pub(crate) mod testing;
