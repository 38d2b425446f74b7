//! Checks answers to hiho scripts.

use super::output::ProgramOutput;
use super::{
    Answers, Cases, Fault, FaultKind, Files, Job, Mark, Options, Place, Sheet, Splitter, jury,
};
use crate::error::Result;
use crate::format::hiho::{self, Scripts};
use crate::input::Input;
use crate::replay::one_box::{Outcome, Replayer};
use crate::text;

/// A word longer than this ends the reading.
const LONGEST_WORD: usize = 48;

/// YES, NO, or why it is neither.
pub type Given = Result<bool, Box<Fault>>;

#[inline]
pub fn read(output: &mut ProgramOutput) -> Result<Given> {
    let ahead = output.ahead()?;
    let is_yes = ahead.starts_with(b"YES\n");
    if is_yes | ahead.starts_with(b"NO\n") {
        output.advance(3 + usize::from(is_yes));
        return Ok(Ok(is_yes));
    }
    read_unusual(output)
}

fn read_unusual(output: &mut ProgramOutput) -> Result<Given> {
    let ahead = output.ahead()?;
    let ends_word = |&index: &usize| {
        matches!(ahead[index], b'\n' | b'\r') || text::blank_len(&ahead[index..]) > 0
    };
    let longest = ahead.len().min(LONGEST_WORD);
    let word = &ahead[..(0..longest).find(ends_word).unwrap_or(longest)];
    let (length, given) = (
        word.len(),
        match word {
            b"YES" => Ok(true),
            b"NO" => Ok(false),
            b"" => return Ok(Err(Box::new(output.missing()))),
            _ => Err(Box::new(Fault::new(
                FaultKind::Unreadable,
                format!("expected `YES` or `NO`, found `{}`", text::abbreviate(word, 24)),
            ))),
        },
    );
    output.advance(length);
    if length == LONGEST_WORD {
        output.abandon();
    }
    Ok(given)
}

/// What happens in a script, in words.
pub fn describe(outcome: Outcome) -> String {
    match outcome {
        Outcome::Won(key) => format!("the box reaches the target at key {key}"),
        Outcome::Lost(0) => "the box starts where no pushes lead to the target".to_owned(),
        Outcome::Lost(key) => {
            format!("after key {key} the box stands where no pushes lead to the target")
        }
        Outcome::Open => "the keys run out with the box off the target".to_owned(),
    }
}

#[inline]
pub fn mark(outcome: Outcome, given: Given) -> Mark {
    match given {
        Ok(says_won) if says_won == outcome.is_won() => Mark::default(),
        Ok(says_won) => {
            let (kind, word) =
                if says_won { (FaultKind::FalseYes, "YES") } else { (FaultKind::FalseNo, "NO") };
            Fault {
                kind,
                step: outcome.settled_at(),
                reason: format!("answered {word}, but {}", describe(outcome)),
            }
            .into()
        }
        Err(fault) => (*fault).into(),
    }
}

/// Each script's place and outcome. A bad one is the jury's fault.
fn replay<'a>(
    replayer: &'a mut Replayer,
    file: &str,
    run: &Scripts,
) -> Result<impl Iterator<Item = (Place, Outcome)> + use<'a>> {
    let board = run
        .iter()
        .find_map(Result::err)
        .map_or(run.board.as_ref(), Err)
        .map_err(|fault| jury::bad_input(file, fault))?;
    let (case, outcomes) = (run.case, replayer.replay(board, run.iter().flatten()));
    Ok((run.first_number..)
        .map(move |script| Place { case, script: Some(script) })
        .zip(outcomes.iter().copied()))
}

pub struct ScriptSplitter {
    scripts: hiho::Reader,
    output: ProgramOutput,
    answer: Option<ProgramOutput>,
}

impl ScriptSplitter {
    pub fn new(Files { input, output, answer }: Files) -> Self {
        Self {
            scripts: hiho::Reader::new(input),
            output: ProgramOutput::new(output),
            answer: answer.map(ProgramOutput::new),
        }
    }
}

impl Splitter for ScriptSplitter {
    fn next_job(&mut self) -> Result<Option<Job>> {
        let (runs, file) = (self.scripts.next_chunk()?, self.scripts.input().name().clone());
        let count = runs.iter().map(|run| run.iter().len()).sum();
        let read_all = |output: &mut ProgramOutput| {
            let mut given = Vec::with_capacity(count);
            (0..count)
                .try_for_each(|_| read(output).map(|answer| given.push(answer)))
                .map(|()| given.into_iter())
        };
        let (mut given, mut jurys) = (
            read_all(&mut self.output)?,
            self.answer.as_mut().map(read_all).transpose()?.unwrap_or_default(),
        );
        let answer_file = self.answer.as_ref().map_or("", ProgramOutput::name).to_owned();
        Ok((!runs.is_empty()).then(|| -> Job {
            Box::new(move |kernels, sheet| {
                for run in &runs {
                    for ((place, outcome), given) in
                        replay(&mut kernels.replayer, &file, run)?.zip(&mut given)
                    {
                        if let Some(fault) =
                            jurys.next().and_then(|jurys| mark(outcome, jurys).fault)
                        {
                            return Err(jury::wrong_answer(&answer_file, Some(place), fault));
                        }
                        sheet.mark(place, mark(outcome, given));
                    }
                }
                Ok(())
            })
        }))
    }

    fn extra(&mut self) -> Result<Option<Fault>> {
        self.output.extra_beside(self.answer.as_mut())
    }

    fn stored_position(&self) -> u64 {
        self.scripts.input().stored_position()
    }
}

/// Scripts replayed once, for many outputs.
pub struct ReplayedScripts(Vec<(Place, Outcome)>);

impl ReplayedScripts {
    /// Also writes the input's clean text and the right output.
    pub fn new(input: Input, clean: &mut Vec<u8>, output: &mut Vec<u8>) -> Result<Self> {
        let (file, mut reader) = (input.name().clone(), hiho::Reader::new(input));
        let (mut replayer, mut outcomes) = (Replayer::default(), Vec::new());
        while let runs = reader.next_chunk()?
            && !runs.is_empty()
        {
            for run in &runs {
                outcomes.extend(replay(&mut replayer, &file, run)?);
                if let (Ok(board), 1) = (&run.board, run.first_number) {
                    hiho::write_board(board, run.declared, clean);
                }
                run.iter().flatten().for_each(|keys| hiho::write_script(keys, clean));
            }
        }
        outcomes.iter().for_each(|(_, outcome)| hiho::write_answer(outcome.is_won(), output));
        Ok(Self(outcomes))
    }
}

impl Cases for ReplayedScripts {
    fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn mark(&self, output: Input, _: &Options, sheet: &mut Sheet) -> Result<Option<Fault>> {
        let mut output = ProgramOutput::new(output);
        for &(place, outcome) in &self.0 {
            sheet.mark(place, mark(outcome, read(&mut output)?));
        }
        output.extra()
    }
}
