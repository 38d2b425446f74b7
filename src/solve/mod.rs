//! Finds best paths.

pub mod one_box;
