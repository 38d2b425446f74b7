//! The strict twin of the tolerant readers, and the clean form of a file that only they accept.

mod clean;
mod levels;
mod one_box;
mod spelling;

use std::fmt;

pub use clean::clean_form;

use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::format::levels::{Collection, Entry};
use crate::format::scan::Cursor;
use crate::format::{Content, Problem};
use crate::input::Input;
use crate::text::counted;

/// Whether the statement's limits bind, or only its syntax.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Limits {
    #[default]
    Statement,
    /// Any size that `run` takes, and any number of hiho boards to a file.
    Lifted,
}

/// What a file holds, and how much of it is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    pub cases: u64,
    /// What a case is called: `maze`, `script`.
    pub noun: &'static str,
    pub violations: u64,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.violations {
            0 => write!(f, "valid, {}", counted(self.cases, self.noun)),
            violations => write!(f, "invalid, {}", counted(violations, "violation")),
        }
    }
}

/// Hears of an audit as it goes.
pub trait Listener {
    fn violation(&mut self, violation: Diagnostic);

    /// About this many of the file's stored bytes are done.
    fn progress(&mut self, _stored_position: u64) {}
}

impl Listener for Vec<Diagnostic> {
    fn violation(&mut self, violation: Diagnostic) {
        self.push(violation);
    }
}

/// Reports every way in which `input` departs from its format's exact syntax and limits.
pub fn audit(
    input: Input,
    content: Content,
    limits: Limits,
    listener: &mut dyn Listener,
) -> Result<Tally> {
    match content {
        Content::OneBox(problem) => audit_one_box(input, problem, limits, listener),
        Content::Levels(dialect) => {
            levels::audit(Collection::new(input, dialect)?, listener, |_| Ok(()))
        }
    }
}

/// Writes the clean form of `input` to `write`, and reports what is wrong even with that.
///
/// `None` if some case cannot be read at all. Its fault is reported, and what was written is of no use.
pub fn fix(
    input: Input,
    content: Content,
    limits: Limits,
    write: &mut dyn FnMut(&[u8]) -> Result<()>,
    listener: &mut dyn Listener,
) -> Result<Option<Tally>> {
    match content {
        Content::OneBox(problem) => {
            let mut auditor = one_box::Auditor::new(problem, limits);
            let mut write = |text: &[u8], listener: &mut dyn Listener| {
                auditor.feed(text, listener);
                write(text)
            };
            let is_whole = clean::rewrite(input, problem, &mut write, listener)?;
            Ok(is_whole.then(|| auditor.finish(listener)))
        }
        // No tidying mends a level, and the clean form has no notes: it must not replace its source.
        Content::Levels(dialect) => {
            let each = |entry: &Entry| write(&entry.to_sok());
            let tally = levels::audit(Collection::new(input, dialect)?, listener, each)?;
            Ok((tally.violations == 0).then_some(tally))
        }
    }
}

fn audit_one_box(
    mut input: Input,
    problem: Problem,
    limits: Limits,
    listener: &mut dyn Listener,
) -> Result<Tally> {
    let mut auditor = one_box::Auditor::new(problem, limits);
    for (is_so, what) in [(input.is_gzip(), "gzipped"), (input.is_utf16(), "UTF-16")] {
        if is_so {
            let cause = format!("the file is {what}; programs expect plain ASCII");
            auditor.report(Cursor::over(b"").fault_at_end(cause), listener);
        }
    }
    while !input.is_complete() {
        let whole_lines = end_of_last_line(input.rest());
        auditor.feed(&input.rest()[..whole_lines], listener);
        input.advance(whole_lines);
        listener.progress(input.stored_position());
        input.extend()?;
    }
    auditor.feed(input.rest(), listener);
    Ok(auditor.finish(listener))
}

/// A CR at the very end does not count, since an LF may follow it.
fn end_of_last_line(text: &[u8]) -> usize {
    memchr::memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map_or(0, |at| at + 1)
}

#[cfg(test)]
mod tests;
