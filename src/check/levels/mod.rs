//! Checks answers to standard levels: any solution passes, unless an optimal one is asked for.

mod answers;
mod case;
mod picture;
mod split;

pub use picture::picture;
pub use split::LevelTest;

use self::answers::LevelAnswers;
use self::case::Case;
use super::{Answers, Cases, Fault, Files, Job, Options, Sheet, Splitter, jury};
use crate::batch::levels::score::Scorer;
use crate::error::Result;
use crate::format::levels::{Collection, Dialect, Entry, to_xsb};
use crate::input::Input;

/// Few, since each may have to be solved.
const LEVELS_PER_CHUNK: usize = 8;

/// A collection's levels, and whether there is only one.
struct Levels {
    collection: Collection,
    /// Read ahead to find that out.
    first: std::vec::IntoIter<Entry>,
    is_single: bool,
}

impl Levels {
    fn new(input: Input, dialect: Dialect) -> Result<Self> {
        let mut collection = Collection::new(input, dialect)?;
        let first: Vec<Entry> = collection.by_ref().take(2).collect::<Result<_>>()?;
        Ok(Self { collection, is_single: first.len() == 1, first: first.into_iter() })
    }

    fn next_entry(&mut self) -> Result<Option<Entry>> {
        self.first.next().map(Ok).or_else(|| self.collection.next()).transpose()
    }

    fn next_case(&mut self) -> Result<Option<Case>> {
        self.next_entry()?.map(|entry| Case::new(self.collection.name().clone(), entry)).transpose()
    }
}

pub struct LevelSplitter {
    levels: Levels,
    output: LevelAnswers,
    answer: Option<LevelAnswers>,
    options: Options,
}

impl LevelSplitter {
    pub fn new(files: Files, dialect: Dialect, options: &Options) -> Result<Self> {
        let levels = Levels::new(files.input, dialect)?;
        let answers = |input| LevelAnswers::new(input, levels.is_single);
        let (output, answer) = (answers(files.output), files.answer.map(answers));
        Ok(Self { levels, output, answer, options: options.clone() })
    }
}

impl Splitter for LevelSplitter {
    fn next_job(&mut self) -> Result<Option<Job>> {
        let (mut cases, mut bytes) = (Vec::new(), 0);
        while cases.len() < LEVELS_PER_CHUNK
            && bytes < 1 << 20
            && let Some(case) = self.levels.next_case()?
        {
            let given = self.output.next(case.level())?;
            let jurys = self.answer.as_mut().map(|answer| answer.next(case.level())).transpose()?;
            bytes += jurys.iter().chain([&given]).flatten().map(Vec::len).sum::<usize>();
            cases.push((case, given, jurys));
        }
        let options = self.options.clone();
        let answer_file = self.answer.as_ref().map_or("", LevelAnswers::name).to_owned();
        Ok((!cases.is_empty()).then(|| -> Job {
            Box::new(move |_, sheet| {
                let mut scorer = Scorer::default();
                for (mut case, given, jurys) in cases {
                    case.prepare(&options)?;
                    if let Some(fault) =
                        jurys.and_then(|jurys| case.learn(&jurys, &options, &mut scorer))
                    {
                        return Err(jury::wrong_answer(&answer_file, Some(case.place()), fault));
                    }
                    sheet.mark(case.place(), case.mark(&given, &options, &mut scorer));
                }
                Ok(())
            })
        }))
    }

    fn extra(&mut self) -> Result<Option<Fault>> {
        self.output.extra_beside(self.answer.as_mut())
    }

    fn stored_position(&self) -> u64 {
        self.levels.collection.stored_position()
    }
}

/// Levels read once, for many outputs.
pub struct ReadyLevels(Vec<Case>);

impl ReadyLevels {
    /// Also writes the levels as XSB, and an output that is right as far as a short search can tell.
    pub fn new(
        (input, dialect): (Input, Dialect),
        answer: Option<Input>,
        options: &Options,
        clean: &mut Vec<u8>,
        output: &mut Vec<u8>,
    ) -> Result<Self> {
        let mut levels = Levels::new(input, dialect)?;
        let mut answers = answer.map(|answer| LevelAnswers::new(answer, levels.is_single));
        let (mut cases, mut scorer) = (Vec::new(), Scorer::default());
        while let Some(mut case) = levels.next_case()? {
            case.prepare(options)?;
            if let Some(answers) = &mut answers
                && let Some(fault) = case.learn(&answers.next(case.level())?, options, &mut scorer)
            {
                return Err(jury::wrong_answer(answers.name(), Some(case.place()), fault));
            }
            clean.extend((!cases.is_empty()).then_some(b'\n'));
            clean.extend(to_xsb(case.level()));
            output.extend_from_slice(case.quick_answer(options).unwrap_or(b"gave-up"));
            output.push(b'\n');
            cases.push(case);
        }
        Ok(Self(cases))
    }
}

impl Cases for ReadyLevels {
    fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn mark(&self, output: Input, options: &Options, sheet: &mut Sheet) -> Result<Option<Fault>> {
        let (mut answers, mut scorer) =
            (LevelAnswers::new(output, self.0.len() == 1), Scorer::default());
        for case in &self.0 {
            sheet.mark(case.place(), case.mark(&answers.next(case.level())?, options, &mut scorer));
        }
        answers.extra()
    }
}
