//! Flags that mean the same in every command.

use sokojudge::pipeline::{MAX_THREADS, default_threads};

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
