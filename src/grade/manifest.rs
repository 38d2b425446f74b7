//! Who and what is graded, and by which rules. This and the journal decide every output.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::gradebook::Gradebook;
use crate::process::Limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub tests: Vec<TestInfo>,
    pub students: Vec<Student>,
    pub allowance: Allowance,
    pub rules: Rules,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestInfo {
    pub name: String,
    pub digest: Digest,
    pub cases: u64,
    /// Why the test cannot be used, in which case it counts for nobody.
    pub fault: Option<String>,
}

/// A submission, as the reports know it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Student {
    pub name: String,
    /// Their number in Canvas or Moodle.
    pub id: Option<String>,
    pub late: bool,
    /// A language's name, `executable`, `outputs`, or nothing.
    pub language: String,
    /// Which file was taken for the program, if there were several.
    pub main_file: Option<String>,
    /// Covers the name, the files, and how they are built and run.
    pub digest: Digest,
}

/// How verdicts become grades, and in which forms they are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub scoring: Scoring,
    /// What a full score is worth, if not one point for each test or case.
    pub points: Option<f64>,
    pub fail_fast: bool,
    pub gradescope: bool,
    pub gradebook: Option<Gradebook>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    #[default]
    Test,
    Case,
}

/// The limits that a user can set, as the journal stores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowance {
    pub cpu_us: u64,
    pub wall_us: u64,
    pub memory_kib: u64,
    pub output_kib: u64,
}

impl From<&Limits> for Allowance {
    fn from(limits: &Limits) -> Self {
        Self {
            cpu_us: microseconds(limits.cpu),
            wall_us: microseconds(limits.wall),
            memory_kib: limits.memory >> 10,
            output_kib: limits.output >> 10,
        }
    }
}

pub fn microseconds(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(u64::MAX)
}
