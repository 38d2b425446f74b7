//! Flags that mean the same in every command.

use std::path::Path;

use sokojudge::batch::OutputFormat;
use sokojudge::check;
use sokojudge::format::Format;
use sokojudge::pipeline::{MAX_THREADS, default_threads};
use sokojudge::solve::boxes::Measure;

use super::level_flags::RuleFlags;

#[derive(clap::Args, Clone, Copy)]
#[group(skip)]
pub struct Jobs {
    /// How many cores to work on [default: all]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn threads(self) -> usize {
        self.jobs.map_or_else(default_threads, usize::from)
    }
}

#[derive(clap::Args, Clone, Copy)]
#[group(skip)]
pub struct Verbosity {
    /// Show the progress bar and the summary even when stderr is not a terminal
    #[arg(long, conflicts_with = "quiet")]
    pub progress: bool,

    /// Show no progress bar and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

// What decides the verdict on an answer. As a doc comment it would become each command's summary.
#[derive(clap::Args, Clone)]
#[group(skip)]
pub struct Judging {
    /// The input's format
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Accept only a maze's canonical path, not every best one
    #[arg(long)]
    canonical: bool,

    /// The search steps that solving one case may take
    #[arg(long, value_name = "N")]
    budget: Option<u64>,

    /// Accept only a standard level's optimal solutions, not every one
    #[arg(long)]
    optimal: bool,

    /// What an optimal solution has fewest of; implies --optimal [default: pushes]
    #[arg(long, value_enum, value_name = "MEASURE", ignore_case = true)]
    optimize: Option<Measure>,

    #[command(flatten)]
    rules: RuleFlags,
}

impl Judging {
    pub fn options(&self) -> check::Options {
        check::Options {
            format: self.format,
            canonical: self.canonical,
            budget: self.budget,
            optimal: self.optimize.or(self.optimal.then(Measure::default)),
            rules: self.rules.rules(),
        }
    }
}

#[derive(clap::ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub enum Protocol {
    /// testlib's, as on Codeforces and under oj
    #[default]
    Testlib,
    /// Kattis's and DOMjudge's
    #[value(alias = "domjudge")]
    Kattis,
}

/// The form of `run`'s results. A file's name may not promise one that it would not get.
pub fn output_format(
    to: Option<OutputFormat>,
    file: Option<&Path>,
) -> anyhow::Result<OutputFormat> {
    let extension = file.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    anyhow::ensure!(
        to.is_some() || !["json", "tsv", "xlsx", "gz"].iter().any(|other| extension == *other),
        "results are not written as .{}; name the file x.csv or x.jsonl, or give --to",
        extension.display()
    );
    Ok(OutputFormat::choose(to, file))
}
