//! What the programs are timed on: a file, a generated input, or a sweep of growing ones.

use super::{Axis, Recipe};
use crate::check::{Key, LevelTest, Options};
use crate::error::{Error, Result};
use crate::format::{Content, Problem};
use crate::input::Input;
use crate::pipeline::{Pipeline, default_threads};
use crate::text::{counted, grouped};

/// Every input of a race.
pub struct Course {
    pub(super) title: String,
    pub(super) axis: Option<Axis>,
    /// A sweep starts with next to nothing along its axis, to measure the cost that does not grow.
    pub(super) workloads: Vec<Workload>,
}

/// The runs that add up to one time.
pub(super) struct Workload {
    /// Its place on a sweep's axis.
    pub size: Option<u64>,
    pub tests: Vec<Test>,
}

pub(super) struct Test {
    /// Which it is, for a message, if there are several.
    pub name: Option<String>,
    pub key: Key,
}

impl Workload {
    fn single(key: Key, size: Option<u64>, name: Option<String>) -> Self {
        Self { size, tests: vec![Test { name, key }] }
    }

    pub fn cases(&self) -> u64 {
        self.tests.iter().map(|test| test.key.cases()).sum()
    }
}

impl Course {
    /// A one-box input whole, or the first `count` levels of a collection, one to a run.
    pub fn read(input: Input, count: Option<u64>, options: &Options) -> Result<Self> {
        let file = input.name().clone();
        let (workload, noun) = match options.format.content_of(&input)? {
            Content::OneBox(_) if count.is_some() => {
                return Err(Error::refused(
                    file,
                    "--count takes levels, but this has one-box cases",
                ));
            }
            Content::OneBox(problem) => {
                (Workload::single(Key::new(input, None, options)?, None, None), noun(problem))
            }
            Content::Levels(dialect) => {
                let most = count.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX);
                let levels = LevelTest::all(input, dialect)?.into_iter().take(most);
                let tests = Pipeline::new(default_threads()).map(levels, |level| {
                    let name = Some(format!("level {}", level.name));
                    Ok(Test { name, key: level.key(options)? })
                });
                (Workload { size: None, tests: tests.into_iter().collect::<Result<_>>()? }, "level")
            }
        };
        if workload.cases() == 0 {
            return Err(Error::refused(file, "it has no case"));
        }
        let title = format!("{file}: {}", counted(workload.cases(), noun));
        Ok(Self { title, axis: None, workloads: vec![workload] })
    }

    pub fn generate(recipe: Recipe, options: &Options) -> Result<Self> {
        let order = recipe.order(None);
        let workload = Workload::single(order.key(options)?, None, None);
        let title = recipe.title(&counted(order.count, noun(recipe.problem)));
        Ok(Self { title, axis: None, workloads: vec![workload] })
    }

    /// Steps in equal ratios along `axis`, up to `top` or else the statement's limit.
    pub fn sweep(recipe: Recipe, axis: Axis, top: Option<u64>, options: &Options) -> Result<Self> {
        let order = recipe.order(Some(axis));
        let step = |size: u64| {
            let name = format!("{axis} {}", grouped(size));
            Ok(Workload::single(order.at(axis, size).key(options)?, Some(size), Some(name)))
        };
        // The largest goes first, as it is the likeliest to be refused.
        let mut workloads =
            order.sizes(axis, top)?.into_iter().rev().map(step).collect::<Result<Vec<_>>>()?;
        let least = order.least(axis).key(options)?;
        workloads.push(Workload::single(
            least,
            None,
            Some("the input that measures start-up".to_owned()),
        ));
        workloads.reverse();

        let noun = noun(recipe.problem);
        let title = recipe.title(&match axis {
            Axis::Size => format!("{} of growing size", counted(order.count, noun)),
            Axis::Keys => format!("{} of growing length", counted(order.count, noun)),
            Axis::Cases => format!("more and more {noun}s"),
        });
        Ok(Self { title, axis: Some(axis), workloads })
    }

    /// The length of the longest right output.
    pub fn longest_output(&self) -> u64 {
        let tests = self.workloads.iter().flat_map(|workload| &workload.tests);
        tests.map(|test| test.key.output().len() as u64).max().unwrap_or(0)
    }

    pub(super) fn first_shown(&self) -> usize {
        usize::from(self.axis.is_some())
    }
}

fn noun(problem: Problem) -> &'static str {
    match problem {
        Problem::Poj => "maze",
        Problem::Hiho => "script",
    }
}
