use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use sokojudge::format::{Content, Format, Problem};
use sokojudge::input::{Access, Input, is_standard_stream};
use sokojudge::output::{Output, write_file};
use sokojudge::program::Program;
use sokojudge::shrink::Cases;
use sokojudge::stress::{Event, Finding, Search, Stress};
use sokojudge::text::{counted, printable};
use sokojudge::{Error, interrupt};

use super::flags::{Jobs, Verbosity};
use super::limits::{LimitFlags, seconds};
use super::progress::Progress;
use super::{exit_code, signals, terminal};

const AFTER_HELP: &str = "\
Exit codes: 0 no failure was found, 1 one was, 2 usage, I/O or a program that does not build.

Examples:
  sokojudge stress --problem poj data/solutions/poj/wrong/fewest-moves.c
  sokojudge stress --problem hiho --keep-going --save tests mine.py
  sokojudge stress --problem poj --for 60 -o small.in -- java -cp out Main";

/// A short search still gets its finding shrunk.
const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A source file or an executable, built and confined as in `grade`
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    program: Option<PathBuf>,

    /// A command of your own, run under the limits but not confined
    #[arg(last = true)]
    command: Vec<OsString>,

    /// The problem that the program solves
    #[arg(long, value_enum, ignore_case = true, required_unless_present = "input")]
    problem: Option<Problem>,

    /// The seed of the inputs [default: a new one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// How long to search
    #[arg(long = "for", value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time: Duration,

    /// The most rows, and the most columns [default: the statement's limit]
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,

    /// Search for the whole time, and report the smallest input for each kind of failure
    #[arg(short, long)]
    keep_going: bool,

    /// Accept only a maze's canonical path, not every best one
    #[arg(long)]
    canonical: bool,

    /// Try and shrink this input instead of generated ones; `-` is stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "max_size", "keep_going"])]
    input: Option<PathBuf>,

    /// Write the first failing input to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write each failing input to DIR as a test for `grade`: KIND.in and KIND.ans
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    #[command(flatten)]
    jobs: Jobs,

    #[command(flatten)]
    verbosity: Verbosity,

    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (problem, given) = args.problem_and_input()?;
    let max_side = args.max_size.unwrap_or(problem.max_side());
    let limit = problem.max_side();
    ensure!(
        (2..=limit).contains(&max_side),
        "--max-size must be from 2 to the statement's {limit}"
    );
    let reporter = Mutex::new(Reporter::new(args)?);
    let program = match &args.program {
        Some(path) => args.limits.build(path)?,
        None => Program::command(&args.command)?,
    };

    let (start, noun) = (Instant::now(), if problem == Problem::Poj { "maze" } else { "script" });
    let progress = Progress::new(args.verbosity, Some(args.time.as_millis() as u64));
    let tell = |event: Event| {
        let mut reporter = reporter.lock().unwrap_or_else(PoisonError::into_inner);
        let elapsed = start.elapsed().min(args.time).as_millis() as u64;
        match event {
            Event::Tried(tried) => progress.update(elapsed, || {
                progress.count_and_rate(tried.cases, noun) + &reporter.shrinking
            }),
            Event::Shrinking(kind, cases) => {
                reporter.shrinking = format!("; shrinking {kind}: {cases}");
                progress.update(elapsed, || reporter.shrinking["; ".len()..].to_owned());
            }
            Event::Found(finding) => progress.suspend(|| reporter.report(finding)),
        }
    };
    let stress = Stress {
        program: &program,
        problem,
        limits: args.limits.limits(),
        canonical: args.canonical,
        search_time: args.time,
        shrinking_time: args.time.max(LEAST_SHRINKING_TIME),
        tell: &tell,
    };
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    signals::defer();
    let tried = match &given {
        Some(cases) => stress.replay(cases),
        None => stress.search(Search {
            seed,
            max_side,
            keep_going: args.keep_going,
            threads: args.jobs.threads(),
        }),
    }?;

    let seconds = start.elapsed().as_secs_f64();
    let cases = progress.count_and_rate(tried.cases, noun);
    drop(progress);
    let mut reporter = reporter.into_inner().unwrap_or_else(PoisonError::into_inner);
    let found = match reporter.names.len() {
        0 if interrupt::requested().is_some() => "No failure so far".to_owned(),
        0 => "No failure".to_owned(),
        _ => format!("Found {}", reporter.names.join(", ")),
    };
    let seed = given.map_or(format!(", seed {seed}"), |_| String::new());
    if !args.verbosity.quiet {
        reporter.print(&format!(
            "{found}. Tried {cases}, in {} and {seconds:.1} s{seed}.\n",
            counted(tried.runs, "run")
        ));
    }
    reporter.error.map_or(Ok(exit_code(tried.findings == 0)), |error| Err(error.into()))
}

impl Args {
    fn problem_and_input(&self) -> anyhow::Result<(Problem, Option<Cases>)> {
        let Some(path) = &self.input else {
            return Ok((self.problem.context("--problem is needed")?, None));
        };
        terminal::hint_if_waiting_for(path);
        let input = Input::open(path, Access::Read)?;
        match self.problem.map_or(Format::Auto, Format::from).content_of(&input)? {
            Content::OneBox(problem) => Ok((problem, Some(Cases::read(input, problem)?))),
            Content::Levels(_) => {
                bail!(Error::refused(input.name(), "stress takes mazes or scripts, not levels"))
            }
        }
    }

    /// A shell command that runs the program on `input` again, from `file` if it is in one.
    fn reproduction(&self, input: &[u8], file: Option<&Path>) -> String {
        let mut words: Vec<OsString> = ["sokojudge", "stress", "--input"].map(Into::into).into();
        words.push(file.unwrap_or(Path::new("-")).into());
        words.extend(self.canonical.then(|| "--canonical".into()));
        words.extend(self.limits.words());
        match &self.program {
            Some(program) => words.push(program.into()),
            None => words.extend(["--".into()].into_iter().chain(self.command.iter().cloned())),
        }
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let command = shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default();
        // A valid input holds no quote, backslash or percent sign.
        let text = String::from_utf8_lossy(input).replace('\n', "\\n");
        printable(&file.map_or(format!("printf '{text}' | {command}"), |_| command)).into_owned()
    }
}

/// Saves and prints each finding as it comes, so that an interrupt loses none.
struct Reporter<'a> {
    args: &'a Args,
    stdout: Output,
    /// The file of `-o`, until the first finding is in it.
    output: Option<Output>,
    names: Vec<String>,
    /// For the progress bar.
    shrinking: String,
    error: Option<Error>,
}

impl<'a> Reporter<'a> {
    /// Finds out now, not after the search, if a file cannot be written.
    fn new(args: &'a Args) -> anyhow::Result<Self> {
        let inputs: Vec<_> = args.program.iter().chain(&args.input).collect();
        let output =
            args.output.as_deref().map(|path| Output::create(Some(path), &inputs)).transpose()?;
        ensure!(
            !args.output.as_deref().is_some_and(is_standard_stream),
            "the report goes to stdout, so -o needs a file"
        );
        if let Some(folder) = &args.save {
            std::fs::create_dir_all(folder)
                .map_err(|cause| Error::write(folder.display(), cause))?;
        }
        let stdout = Output::create(None, &inputs)?;
        Ok(Self { args, stdout, output, names: Vec::new(), shrinking: String::new(), error: None })
    }

    fn report(&mut self, finding: &Finding) {
        let file = self.save(finding).unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            None
        });
        let account = finding.account(terminal::wants_colour(self.stdout.is_terminal()));
        let command = self.args.reproduction(finding.key.input(), file.as_deref());
        self.print(&format!("{account}\nTo reproduce:\n  {command}\n\n"));
        self.names.push(finding.name());
        self.shrinking.clear();
    }

    /// Gives a file that now holds the input, if any does.
    fn save(&mut self, finding: &Finding) -> Result<Option<PathBuf>, Error> {
        let mut file = None;
        if let Some(mut output) = self.output.take() {
            output.put(finding.key.input())?;
            output.finish()?;
            file.clone_from(&self.args.output);
        }
        if let Some(folder) = &self.args.save {
            let path = unused_name(folder, &finding.name(), finding.key.input());
            write_file(&path.with_extension("ans"), finding.key.output())?;
            write_file(&path, finding.key.input())?;
            file.get_or_insert(path);
        }
        Ok(file)
    }

    fn print(&mut self, text: &str) {
        // A reader that has gone must not turn a finding into exit code 0.
        if let Some(error) =
            self.stdout.put(text.as_bytes()).err().filter(|error| !error.is_closed_pipe())
        {
            self.error.get_or_insert(error);
        }
    }
}

/// `NAME.in`, or `NAME-2.in` and so on where that is another test, from an earlier search.
fn unused_name(folder: &Path, name: &str, input: &[u8]) -> PathBuf {
    let mut path = folder.join(format!("{name}.in"));
    for number in 2.. {
        if !path.exists() || std::fs::read(&path).is_ok_and(|old| old == input) {
            break;
        }
        path = folder.join(format!("{name}-{number}.in"));
    }
    path
}
