use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use sokojudge::Error;
use sokojudge::diagnostic::Diagnostic;
use sokojudge::format::Format;
use sokojudge::input::{self, Access, Input};
use sokojudge::output::Output;
use sokojudge::text::counted;
use sokojudge::validate::{self, Limits, Listener};

use super::flags::{Protocol, Verbosity};
use super::progress::Progress;
use super::terminal;

const AFTER_HELP: &str = "\
Exit codes: testlib 0 valid, 3 invalid; kattis 42 valid, 43 invalid; both 2 for usage or I/O.

Examples:
  sokojudge validate data/mazes.in data/scripts.in
  sokojudge validate --fix tests/*.in
  sokojudge validate --format poj --protocol kattis < data/mazes.in";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Inputs; `-` is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,

    /// The format that the inputs must have
    #[arg(long, visible_alias = "problem", value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Whose exit codes to use
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    protocol: Protocol,

    /// Check the syntax alone: allow any size that `run` takes, and several hiho boards to a file
    #[arg(long)]
    no_limits: bool,

    /// Rewrite each file in its clean form; stdin goes to stdout
    #[arg(long)]
    fix: bool,

    /// With --fix, leave the input be and write to FILE; `-` is stdout
    #[arg(short, long, value_name = "FILE", requires = "fix")]
    output: Option<PathBuf>,

    #[command(flatten)]
    verbosity: Verbosity,
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Valid,
    Invalid,
    Trouble,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(args.output.is_none() || args.files.len() == 1, "-o takes the clean form of one input");
    let progress = Progress::new(args.verbosity, input::total_stored_len(&args.files)?);
    let limits = if args.no_limits { Limits::Lifted } else { Limits::Statement };
    let mut job = Job { args, limits, progress, name: String::new(), stored_before: 0 };
    let statuses: Vec<_> = args.files.iter().map(|path| job.file(path)).collect();
    let valid = statuses.iter().filter(|&&status| status == Status::Valid).count();
    job.progress.finish(format!("{valid} of {} valid", counted(statuses.len() as u64, "file")));
    Ok(ExitCode::from(match (statuses.into_iter().max(), args.protocol) {
        (Some(Status::Trouble), _) => super::TROUBLE,
        (Some(Status::Invalid), Protocol::Testlib) => 3,
        (Some(Status::Invalid), Protocol::Kattis) => 43,
        (_, Protocol::Testlib) => 0,
        (_, Protocol::Kattis) => 42,
    }))
}

struct Job<'a> {
    args: &'a Args,
    limits: Limits,
    progress: Progress,
    /// The file at hand.
    name: String,
    stored_before: u64,
}

impl Job<'_> {
    fn file(&mut self, path: &Path) -> Status {
        terminal::hint_if_waiting_for(path);
        self.name = input::display_name(path);
        let size = input::metadata(path).map_or(0, |metadata| metadata.len());
        let status = if self.args.fix { self.fix(path) } else { self.audit(path) };
        self.stored_before += size;
        status.unwrap_or_else(|error| {
            // The status of a file that was read only in part is unknown, but nothing needs saying.
            if !error.is_closed_pipe() {
                self.progress.suspend(|| terminal::error(&error.to_string()));
            }
            if matches!(error, Error::Refused { .. }) { Status::Invalid } else { Status::Trouble }
        })
    }

    fn audit(&mut self, path: &Path) -> Result<Status, Error> {
        let input = Input::open(path, Access::Map)?;
        let content = self.args.format.content_of(&input)?;
        let tally = validate::audit(input, content, self.limits, self)?;
        Ok(self.conclude(tally.violations == 0, &tally.to_string()))
    }

    fn fix(&mut self, path: &Path) -> Result<Status, Error> {
        let is_file = !input::is_standard_stream(path) && path.is_file();
        let is_in_place = self.args.output.as_deref().is_none_or(|other| other == path) && is_file;
        let input = Input::open(path, Access::Map)?;
        let content = self.args.format.content_of(&input)?;
        if is_in_place {
            if input.is_gzip() {
                let cause = std::io::Error::other("it is gzipped; name a plain file with -o");
                return Err(Error::write(&self.name, cause));
            }
            let tally =
                validate::audit(Input::open(path, Access::Map)?, content, self.limits, &mut Deaf)?;
            if tally.violations == 0 {
                return Ok(self.conclude(true, &tally.to_string()));
            }
        }
        // A file is replaced only once it has been read to its end, so it may be its own output.
        let destination = self.args.output.as_deref().or(is_in_place.then_some(path));
        let mut output = match destination.filter(|path| !input::is_standard_stream(path)) {
            Some(destination) => Output::file(destination),
            None => Output::create(None, &[path]),
        }?;
        let write = &mut |text: &[u8]| output.put(text);
        let Some(tally) = validate::fix(input, content, self.limits, write, self)? else {
            return Ok(self.conclude(false, "not fixed, since its meaning is in doubt"));
        };
        output.finish()?;
        let joint = if tally.violations == 0 { "and" } else { "but still" };
        Ok(self.conclude(tally.violations == 0, &format!("tidied {joint} {tally}")))
    }

    fn conclude(&self, is_valid: bool, words: &str) -> Status {
        if !self.args.verbosity.quiet {
            self.progress.suspend(|| terminal::note(&format!("{}: {words}", self.name)));
        }
        if is_valid { Status::Valid } else { Status::Invalid }
    }
}

impl Listener for Job<'_> {
    fn violation(&mut self, violation: Diagnostic) {
        self.progress.suspend(|| terminal::error(&violation.annotated(&self.name)));
    }

    fn progress(&mut self, stored_position: u64) {
        let name = || sokojudge::text::printable(&self.name).into_owned();
        self.progress.update(self.stored_before + stored_position, name);
    }
}

struct Deaf;

impl Listener for Deaf {
    fn violation(&mut self, _: Diagnostic) {}
}
