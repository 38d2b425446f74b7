//! A parallel batch evaluator for Sokoban test data.
