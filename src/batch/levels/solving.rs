//! A row for each level: an optimal solution, or why there is none.

use std::sync::Arc;

use crate::batch::{Chunk, Kernels, Results, Splitter};
use crate::error::Result;
use crate::format::levels::{Collection, Entry};
use crate::format::poj::IMPOSSIBLE;
use crate::report::Field::{self, Empty};
use crate::solve::boxes::{self, Outcome};
use crate::text::printable;

const COLUMNS: &[&str] =
    &["file", "case", "level", "verdict", "pushes", "moves", "path", "message"];
const VERDICTS: [&str; 4] = ["solved", "impossible", "gave-up", "error"];

/// A chunk holds this many small levels. Any other level may take seconds, and ends its chunk.
const SMALL_LEVELS: usize = 16;

pub struct Solving {
    collection: Collection,
    settings: boxes::Settings,
}

struct LevelChunk {
    file: Arc<str>,
    entries: Vec<Entry>,
    settings: boxes::Settings,
}

impl Solving {
    pub fn new(collection: Collection, settings: boxes::Settings) -> Self {
        Self { collection, settings }
    }
}

impl Splitter for Solving {
    fn next_chunk(&mut self) -> Result<Option<Box<dyn Chunk>>> {
        let mut entries = Vec::new();
        for entry in self.collection.by_ref().take(SMALL_LEVELS) {
            let entry = entry?;
            let is_large = entry
                .level
                .as_ref()
                .is_ok_and(|level| level.boxes() > 4 || level.tiles().len() > 256);
            entries.push(entry);
            if is_large {
                break;
            }
        }
        let (file, settings) = (self.collection.name().clone(), self.settings);
        Ok((!entries.is_empty()).then(|| Box::new(LevelChunk { file, entries, settings }) as _))
    }

    fn columns(&self) -> &'static [&'static str] {
        COLUMNS
    }

    fn stored_position(&self) -> u64 {
        self.collection.stored_position()
    }
}

impl Chunk for LevelChunk {
    fn evaluate(&self, _: &mut Kernels, results: &mut Results) {
        let mut counts = [0; VERDICTS.len()];
        for entry in &self.entries {
            let outcome = entry.level.as_ref().map(|level| boxes::solve(level, self.settings));
            let (verdict, judged, message): (usize, &[u8], _) = match &outcome {
                Ok(Outcome::Solved(solution)) => (0, solution.path.as_bytes(), None),
                Ok(Outcome::Impossible) => (1, IMPOSSIBLE, None),
                Ok(Outcome::GaveUp(limit)) => {
                    let (file, id) = (printable(&self.file), printable(&entry.id));
                    results.report_with(|| format!("{file}: level {id}: {limit}"));
                    (2, b"gave-up", Some(limit.to_string()))
                }
                Err(bad) => {
                    results.report(&self.file, &bad.diagnostic);
                    (3, b"ERROR", Some(bad.diagnostic.to_string()))
                }
            };
            counts[verdict] += 1;
            if let Some(out) = &mut results.judge {
                out.extend_from_slice(judged);
                out.push(b'\n');
            }
            if let Some(rows) = &mut results.rows {
                let [pushes, moves, path] = match &outcome {
                    Ok(Outcome::Solved(solution)) => [
                        Field::Count(solution.pushes.into()),
                        Field::Count(solution.moves.into()),
                        Field::Word(judged),
                    ],
                    _ => [Empty; 3],
                };
                rows.push(&[
                    Field::Text(&self.file),
                    entry.number.into(),
                    Field::Text(&entry.id),
                    Field::Word(VERDICTS[verdict].as_bytes()),
                    pushes,
                    moves,
                    path,
                    message.as_deref().into(),
                ]);
            }
        }
        for (verdict, count) in VERDICTS.iter().zip(counts) {
            results.summary.add("level", verdict, count);
        }
    }
}
