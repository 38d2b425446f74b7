//! Generated inputs, and how a sweep varies them.

use std::fmt;

use crate::check::{Key, Options};
use crate::error::{Error, Result};
use crate::format::{Problem, hiho};
use crate::generate::{Family, Generator, Mazes, Scripts, Shape, Share, Span};
use crate::input::{Input, MAX_WINDOW};
use crate::pipeline::default_threads;

const STEPS: i32 = 6;
/// The side of the smallest board that every family can draw.
const LEAST_SIDE: u64 = 5;
/// Mazes of one size cost about the same, so that twice as many are twice the work.
const COUNTED_SIDE: u64 = 10;

/// What a sweep grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Axis {
    /// The side of a square board
    Size,
    /// The length of a script
    #[value(alias = "length")]
    Keys,
    /// The number of mazes or scripts
    #[value(alias = "count")]
    Cases,
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "size",
            Self::Keys => "keys",
            Self::Cases => "cases",
        })
    }
}

/// A generated input. What is left open stays within the statement's limits.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub problem: Problem,
    pub seed: u64,
    pub count: Option<u64>,
    pub family: Option<Family>,
}

/// A recipe with nothing left open.
#[derive(Clone, Copy)]
pub(super) struct Order {
    problem: Problem,
    seed: u64,
    pub count: u64,
    shape: Shape,
    keys: u64,
    /// The share that is solvable, or wins.
    good: Share,
}

impl Recipe {
    pub(super) fn title(&self, cases: &str) -> String {
        format!("{}, seed {}: {cases}", self.problem, self.seed)
    }

    /// Sized so that a plain solution in C gets through dozens of rounds in ten seconds.
    pub(super) fn order(&self, axis: Option<Axis>) -> Order {
        let Self { problem, seed, .. } = *self;
        let (count, side) = match (problem, axis) {
            (Problem::Hiho, _) => (hiho::STATEMENT_SCRIPTS as u64, None),
            (Problem::Poj, Some(Axis::Size)) => (40, None),
            (Problem::Poj, Some(Axis::Cases)) => (800, Some(span(COUNTED_SIDE))),
            (Problem::Poj, _) => (100, None),
        };
        let (family, good) = match problem {
            Problem::Poj => (Family::Mixed, Share::percent(80)),
            Problem::Hiho => (Family::Worst, Share::HALF),
        };
        let (count, family) = (self.count.unwrap_or(count), self.family.unwrap_or(family));
        let side = side.filter(|_| family != Family::Tiny);
        let shape = Shape { family, rows: side, columns: side, walls: None };
        Order { problem, seed, count, shape, keys: hiho::STATEMENT_KEYS as u64, good }
    }
}

impl Order {
    pub fn at(self, axis: Axis, size: u64) -> Self {
        let side = Some(span(size));
        match axis {
            Axis::Size => Self { shape: Shape { rows: side, columns: side, ..self.shape }, ..self },
            Axis::Keys => Self { keys: size, ..self },
            Axis::Cases => Self { count: size, ..self },
        }
    }

    /// As near to nothing along `axis` as a valid input gets, and otherwise the same.
    pub fn least(self, axis: Axis) -> Self {
        let shape = Shape::sized(Family::Scatter, 1, 3);
        let losing = Self { good: Share::NONE, ..self };
        match (axis, self.problem) {
            (Axis::Size, _) => Self { shape, ..losing },
            (Axis::Keys, _) => Self { keys: 1, ..losing },
            (Axis::Cases, Problem::Poj) => Self { count: 1, shape, ..losing },
            (Axis::Cases, Problem::Hiho) => Self { count: 1, keys: 1, ..losing },
        }
    }

    pub fn sizes(&self, axis: Axis, top: Option<u64>) -> Result<Vec<u64>> {
        let refused = |why: String| Err(Error::refused(format!("--sweep {axis}"), why));
        let (least, usual_top) = match (axis, self.problem) {
            (Axis::Keys, Problem::Poj) => return refused("mazes have no keys".to_owned()),
            (Axis::Size, problem) => (LEAST_SIDE, problem.max_side() as u64),
            (Axis::Keys, Problem::Hiho) => (50, self.keys),
            (Axis::Cases, _) => (1, self.count),
        };
        let top = top.unwrap_or(usual_top);
        if top < 4 * least {
            return refused(format!("it must reach at least {} to show a growth", 4 * least));
        }
        let range = (top as f64 / least as f64).min(32.0);
        let size = |below: i32| top as f64 / range.powf(f64::from(below) / f64::from(STEPS - 1));
        let mut sizes: Vec<_> = (0..STEPS).rev().map(|below| size(below).round() as u64).collect();
        sizes.dedup();
        Ok(sizes)
    }

    pub fn key(self, options: &Options) -> Result<Key> {
        const NAME: &str = "the generated input";
        let Self { problem, seed, count, shape, keys, good } = self;
        let side = shape.rows.map_or(problem.max_side(), Span::most) as u64;
        let case_bytes = if problem == Problem::Poj { side.saturating_pow(2) } else { keys };
        if count.saturating_mul(case_bytes) > MAX_WINDOW as u64 {
            let why = format!("it could take more than {} MiB", MAX_WINDOW >> 20);
            return Err(Error::refused(NAME, why));
        }
        let text = match problem {
            Problem::Poj => {
                Mazes { seed, count, shape, solvable: Some(good) }.to_bytes(default_threads())
            }
            Problem::Hiho => {
                // One board, since that is all that the statement has a program read.
                let (keys, per_board) = (Some(span(keys)), count);
                Scripts { seed, count, per_board, shape, keys, kind: None, winning: good }
                    .to_bytes(default_threads())
            }
        };
        let text = text.map_err(|why| Error::refused(NAME, why.to_string()))?;
        let options = Options { format: problem.into(), ..options.clone() };
        Key::new(Input::from_bytes(NAME, text)?, None, &options)
    }
}

fn span(amount: u64) -> Span {
    Span::exactly(amount.try_into().unwrap_or(usize::MAX))
}
