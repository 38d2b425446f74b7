//! Finds best paths.

pub mod boxes;
pub mod one_box;
