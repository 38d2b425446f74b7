use std::path::{Path, PathBuf};
use std::process::ExitCode;

use sokojudge::format::{Problem, hiho};
use sokojudge::generate::{Family, Generator, Kind, Mazes, Scripts, Shape, Share, Span, suite};
use sokojudge::output::{Output, write_file};
use sokojudge::text::{counted, printable};

use super::flags::{Jobs, Verbosity};
use super::progress::Progress;

const AFTER_HELP: &str = "\
The same flags give the same bytes on every platform, thread count and release.

Examples:
  sokojudge gen mazes --count 1000 --seed 7 --family rooms --solvable 80%
  sokojudge gen scripts --size 5..12 --keys 10..50 --winning 0.3
  sokojudge gen suite --problem poj --out tests";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Mazes to solve, in the poj format
    #[command(after_help = AFTER_HELP)]
    Mazes {
        /// How many mazes
        #[arg(short = 'n', long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
        count: u64,

        /// The share that has a path, such as 0.8 or 80% [default: left to chance]
        #[arg(long, value_name = "SHARE")]
        solvable: Option<Share>,

        #[command(flatten)]
        stream: Stream,
    },

    /// Boards with scripts to replay, in the hiho format
    #[command(after_help = AFTER_HELP)]
    Scripts {
        /// How many scripts in all
        #[arg(short = 'n', long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
        count: u64,

        /// How many scripts share a board
        #[arg(long, value_name = "N", default_value_t = hiho::STATEMENT_SCRIPTS as u64)]
        per_board: u64,

        /// A script's length, such as 50 or 10..50 [default: 1..300; tiny 1..20; worst 10000]
        #[arg(long, value_name = "RANGE")]
        keys: Option<Span>,

        /// The share that wins
        #[arg(long, value_name = "SHARE", default_value_t = Share::HALF)]
        winning: Share,

        /// Make every script of one kind [default: a mix]
        #[arg(long, value_enum, ignore_case = true, conflicts_with = "winning")]
        kind: Option<Kind>,

        #[command(flatten)]
        stream: Stream,
    },

    /// A ready test set that catches wrong solutions: NAME.in and NAME.ans, small before large
    #[command(after_help = AFTER_HELP)]
    Suite {
        #[arg(long, value_enum, ignore_case = true, help = "The problem to test")]
        problem: Problem,

        /// The folder to write to; it is made if need be
        #[arg(short, long, visible_alias = "output", value_name = "DIR")]
        out: PathBuf,

        /// Another seed gives other tests of the same things
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,

        #[command(flatten)]
        jobs: Jobs,

        #[command(flatten)]
        verbosity: Verbosity,
    },
}

#[derive(clap::Args)]
struct Stream {
    /// Another seed gives other cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The kind of board
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    family: Family,

    /// The number of rows and of columns, such as 12 or 5..12 [default: up to the statement's limit]
    #[arg(long, value_name = "RANGE")]
    size: Option<Span>,

    /// The number of rows, in place of --size
    #[arg(long, value_name = "RANGE")]
    rows: Option<Span>,

    /// The number of columns, in place of --size
    #[arg(long, value_name = "RANGE")]
    columns: Option<Span>,

    /// The share of walls among the cells that hold no piece [default: by the family]
    #[arg(long, value_name = "SHARE")]
    walls: Option<Share>,

    /// Write to FILE, replacing it only once it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    verbosity: Verbosity,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    match args.what {
        What::Mazes { count, solvable, ref stream } => stream
            .write(&Mazes { seed: stream.seed, count, shape: stream.shape(), solvable }, "maze"),
        What::Scripts { count, per_board, keys, winning, kind, ref stream } => {
            let (seed, shape) = (stream.seed, stream.shape());
            stream.write(&Scripts { seed, count, per_board, shape, keys, kind, winning }, "script")
        }
        What::Suite { problem, ref out, seed, jobs, verbosity } => {
            write_suite(problem, seed, out, jobs, verbosity)
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

impl Stream {
    fn shape(&self) -> Shape {
        let (rows, columns) = (self.rows.or(self.size), self.columns.or(self.size));
        Shape { family: self.family, rows, columns, walls: self.walls }
    }

    fn write(&self, generator: &impl Generator, noun: &str) -> anyhow::Result<()> {
        let mut output = Output::create(self.output.as_deref(), &[] as &[&Path])?;
        let progress = Progress::new(self.verbosity, Some(generator.count()));
        generator.stream(self.jobs.threads(), |text, done| {
            progress.write(&mut output, text)?;
            progress.update(done, || progress.count_and_rate(done, noun));
            anyhow::Ok(())
        })?;
        output.finish()?;
        progress.finish(counted(generator.count(), noun));
        Ok(())
    }
}

fn write_suite(
    problem: Problem,
    seed: u64,
    folder: &Path,
    jobs: Jobs,
    verbosity: Verbosity,
) -> anyhow::Result<()> {
    let name = printable(&folder.to_string_lossy()).into_owned();
    std::fs::create_dir_all(folder)
        .map_err(|cause| sokojudge::Error::write(folder.display(), cause))?;
    let progress = Progress::new(verbosity, Some(suite::len(problem) as u64));
    let mut tests = Vec::new();
    suite::make(problem, seed, jobs.threads(), |test| {
        progress.update(tests.len() as u64 + 1, || test.name.clone());
        tests.push(test);
    })?;
    for test in &tests {
        // A new input beside an old answer is no test, so both are written before either is replaced.
        let mut input = Output::file(&folder.join(format!("{}.in", test.name)))?;
        input.put(&test.input)?;
        write_file(&folder.join(format!("{}.ans", test.name)), &test.answer)?;
        input.finish()?;
    }
    progress.finish(format!("{} in {name}", counted(tests.len() as u64, "test")));
    Ok(())
}
