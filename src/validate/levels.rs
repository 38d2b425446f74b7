//! Audits a collection of standard levels.

use std::collections::hash_map::Entry as Slot;

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use super::{Listener, Tally};
use crate::batch::levels::score::{Scorer, Verdict};
use crate::board::level::Level;
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::format::levels::{Collection, Entry, symbol};
use crate::replay::levels::Rules;
use crate::text::abbreviate;

/// Reports each fault of each level, and passes every level on to `each`.
pub fn audit(
    mut collection: Collection,
    listener: &mut dyn Listener,
    mut each: impl FnMut(&Entry) -> Result<()>,
) -> Result<Tally> {
    let mut tally = Tally { cases: 0, noun: "level", violations: 0 };
    let mut auditor = Auditor::default();
    while let Some(entry) = collection.next().transpose()? {
        auditor.audit(&entry, |violation| {
            tally.violations += 1;
            listener.violation(violation);
        });
        each(&entry)?;
        tally.cases += 1;
        listener.progress(collection.stored_position());
    }
    Ok(tally)
}

#[derive(Default)]
struct Auditor {
    /// The first level of each shape, as a message names it.
    shapes: HashMap<[u8; 32], (Box<str>, u64)>,
    scorer: Scorer,
}

impl Auditor {
    fn audit(&mut self, entry: &Entry, mut report: impl FnMut(Diagnostic)) {
        let level = match &entry.level {
            Ok(level) => level,
            Err(bad) => return report(bad.diagnostic.clone()),
        };
        let id = abbreviate(entry.id.as_bytes(), 60);
        let mut report =
            |line, cause: &str| report(Diagnostic::new(line, b"", 0, format!("level {id}{cause}")));
        if level.starts_solved() {
            report(entry.line, " is solved from the start");
        }
        match self.shapes.entry(digest_of_shape(level)) {
            Slot::Vacant(slot) => drop(slot.insert((id.as_str().into(), entry.line))),
            Slot::Occupied(slot) => {
                let (first, line) = slot.get();
                report(
                    entry.line,
                    &format!(" is a duplicate of level {first} at line {line}, up to symmetry"),
                );
            }
        }
        for stored in &entry.stored {
            let score = self.scorer.score(level, &stored.moves, &Rules::default());
            let is_excused = stored.is_saved_game() && score.verdict == Verdict::Unsolved;
            if let Some(failure) = score.failure(level).filter(|_| !is_excused) {
                let what = if stored.is_saved_game() { "saved game" } else { "stored solution" };
                report(stored.line, &format!(": a {what} does not replay: {failure}"));
            }
        }
    }
}

fn digest_of_shape(level: &Level) -> [u8; 32] {
    let (width, tiles) = level.shape();
    let symbols: Vec<u8> = tiles.into_iter().map(symbol).collect();
    Sha256::new().chain_update([width as u8]).chain_update(symbols).finalize().into()
}
