//! Batches of hiho scripts.

use std::sync::Arc;

use super::{Chunk, Kernels, ONE_BOX_COLUMNS, Results, Splitter};
use crate::error::Result;
use crate::format::hiho;
use crate::input::Input;
use crate::report::Field::{self, Empty};

const VERDICTS: [&str; 3] = ["yes", "no", "error"];

pub struct Scripts(hiho::Reader);

struct ScriptChunk {
    file: Arc<str>,
    runs: Vec<hiho::Scripts>,
}

impl Scripts {
    pub fn new(input: Input) -> Self {
        Self(hiho::Reader::new(input))
    }
}

impl Splitter for Scripts {
    fn next_chunk(&mut self) -> Result<Option<Box<dyn Chunk>>> {
        let (runs, file) = (self.0.next_chunk()?, self.0.input().name().clone());
        Ok((!runs.is_empty()).then(|| Box::new(ScriptChunk { file, runs }) as _))
    }

    fn columns(&self) -> &'static [&'static str] {
        ONE_BOX_COLUMNS
    }

    fn stored_position(&self) -> u64 {
        self.0.input().stored_position()
    }
}

impl Chunk for ScriptChunk {
    fn evaluate(&self, kernels: &mut Kernels, results: &mut Results) {
        let mut counts = [0; VERDICTS.len()];
        for run in &self.runs {
            let outcomes = match &run.board {
                Ok(board) => {
                    kernels.replayer.replay(board, run.iter().map(Result::unwrap_or_default))
                }
                Err(_) => &[],
            };
            // Short scripts take less time to play than to go through one by one below.
            if let (Some(out), None, true) = (&mut results.judge, &results.rows, run.is_sound()) {
                outcomes.iter().for_each(|outcome| hiho::write_answer(outcome.is_won(), out));
                let won = outcomes.iter().filter(|outcome| outcome.is_won()).count();
                counts[0] += won as u64;
                counts[1] += (outcomes.len() - won) as u64;
                continue;
            }
            for (index, script) in run.iter().enumerate() {
                let played = script.map(|keys| (keys.len(), outcomes[index]));
                let verdict = played.map_or(2, |(_, outcome)| usize::from(!outcome.is_won()));
                counts[verdict] += 1;
                if let Err(fault) = played {
                    results.report(&self.file, fault);
                }
                match (&mut results.judge, played) {
                    (Some(out), Ok((_, outcome))) => hiho::write_answer(outcome.is_won(), out),
                    (Some(out), Err(_)) => out.extend_from_slice(b"ERROR\n"),
                    (None, _) => {}
                }
                if let Some(rows) = &mut results.rows {
                    let message = played.err().map(|fault| fault.to_string());
                    let [length, settled_at] = played.map_or([Empty; 2], |(length, outcome)| {
                        [length.into(), outcome.settled_at().into()]
                    });
                    let (file, verdict) =
                        (Field::Text(&self.file), Field::Word(VERDICTS[verdict].as_bytes()));
                    let (case, script) =
                        (run.case.into(), (run.first_number + index as u64).into());
                    rows.push(&[
                        file,
                        case,
                        script,
                        verdict,
                        length,
                        settled_at,
                        Empty,
                        Empty,
                        Empty,
                        message.as_deref().into(),
                    ]);
                }
            }
        }
        VERDICTS
            .iter()
            .zip(counts)
            .for_each(|(verdict, count)| results.summary.add("script", verdict, count));
    }
}
