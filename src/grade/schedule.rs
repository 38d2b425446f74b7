//! Sharing out the builds and the runs among workers.
//!
//! A worker builds a submission and stays with it. Only when none is left to build does it help
//! with another's. So few programs are on disk at once, `--fail-fast` wastes few runs, and a class
//! of one still uses every core.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Tally;
use super::sheet::Sheet;
use super::trial::{Bench, Runnable};
use crate::error::Result;
use crate::interrupt;
use crate::process::Runner;

/// How far grading has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The verdicts so far, those from the journal included.
    pub tally: Tally,
    /// How many of them were taken from the journal.
    pub resumed: u64,
    /// How many there will be.
    pub total: u64,
}

pub type OnProgress<'a> = &'a (dyn Fn(&Progress) + Sync);

/// Fills in the rows of `students`. It returns early if an interrupt is requested.
pub fn fill(
    sheet: &mut Sheet,
    students: &[usize],
    bench: &Bench,
    workers: usize,
    on_progress: OnProgress,
) -> Result<Progress> {
    let total = students.len() as u64 * sheet.manifest.tests.len() as u64;
    let mut progress = Progress { total, ..Progress::default() };
    students.iter().for_each(|&student| progress.tally += sheet.tally(student));
    let bad_tests = sheet.manifest.tests.len() - sheet.manifest.good_tests().count();
    progress.resumed = progress.tally.total() - (bad_tests * students.len()) as u64;
    on_progress(&progress);

    let has_work = |&student: &usize| {
        sheet.next_missing(student, 0).or(sheet.unexplained_failure(student)).is_some()
    };
    let waiting = students.iter().copied().filter(has_work).collect();
    let state = State { sheet, waiting, building: 0, active: Vec::new(), progress, stopped: false };
    let shared = Shared { state: Mutex::new(state), changed: Condvar::new(), bench, on_progress };
    thread::scope(|scope| {
        let workers: Vec<_> =
            (0..workers.min(total as usize)).map(|_| scope.spawn(|| shared.work())).collect();
        let join = |worker: thread::ScopedJoinHandle<_>| worker.join();
        workers
            .into_iter()
            .try_for_each(|w| join(w).unwrap_or_else(|p| std::panic::resume_unwind(p)))
    })?;
    Ok(shared.lock().progress)
}

struct Shared<'a> {
    state: Mutex<State<'a>>,
    changed: Condvar,
    bench: &'a Bench<'a>,
    on_progress: OnProgress<'a>,
}

struct State<'a> {
    sheet: &'a mut Sheet,
    waiting: VecDeque<usize>,
    building: usize,
    active: Vec<Active<'a>>,
    progress: Progress,
    stopped: bool,
}

/// A submission that is built and has runs to come or under way.
struct Active<'a> {
    student: usize,
    runnable: Arc<Runnable<'a>>,
    next_test: usize,
    running: usize,
    /// Its part of the progress.
    counted: Tally,
}

enum Task<'a> {
    Build { student: usize },
    Run { student: usize, test: usize, runnable: Arc<Runnable<'a>> },
}

impl<'a> Shared<'a> {
    fn work(&self) -> Result<()> {
        // However one worker ends, the others must not wait for it.
        let _stop = StopOnDrop(self);
        let (mut runner, mut own) = (Runner::new(), None);
        while let Some(task) = self.next_task(own) {
            own = Some(match task {
                Task::Build { student } => self.build(student, &mut runner).map(|()| student)?,
                Task::Run { student, test, runnable } => {
                    self.run(student, test, &runnable, &mut runner).map(|()| student)?
                }
            });
        }
        Ok(())
    }

    fn next_task(&self, own: Option<usize>) -> Option<Task<'a>> {
        let mut state = self.lock();
        while !state.stopped && interrupt::requested().is_none() {
            let task = (state.take_run(|student| Some(student) == own))
                .or_else(|| state.take_build())
                .or_else(|| state.take_run(|_| true));
            if task.is_some() || state.building + state.active.len() == 0 {
                return task;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn build(&self, student: usize, runner: &mut Runner) -> Result<()> {
        let built = self.bench.build(student, runner);
        self.update(|state| {
            state.building -= 1;
            let counted = state.sheet.tally(student);
            match built {
                Ok(runnable) => {
                    let runnable = Arc::new(runnable);
                    state.active.push(Active {
                        student,
                        runnable,
                        next_test: 0,
                        running: 0,
                        counted,
                    });
                }
                Err(unbuilt) => {
                    state.sheet.add_unbuilt(student, unbuilt.record, unbuilt.detail)?;
                    state.recount(student, counted);
                }
            }
            Ok(())
        })
    }

    fn run(
        &self,
        student: usize,
        test: usize,
        runnable: &Runnable,
        runner: &mut Runner,
    ) -> Result<()> {
        let wants_detail = || self.lock().sheet.would_be_first_failure(student, test);
        let (record, detail) = self.bench.run(runnable, test, runner, wants_detail);
        self.update(|state| {
            let new_verdict = state.sheet.cell(student, test).is_none().then_some(record.verdict);
            state.sheet.add_run(student, test, record, detail)?;
            state.end_run(student, new_verdict.into_iter().collect());
            Ok(())
        })
    }

    /// Nothing is recorded after an interrupt, which may be what ended the build or the run.
    fn update(&self, change: impl FnOnce(&mut State<'a>) -> Result<()>) -> Result<()> {
        let mut state = self.lock();
        if interrupt::requested().is_none() {
            change(&mut state)?;
            (self.on_progress)(&state.progress);
            self.changed.notify_all();
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> State<'a> {
    fn take_build(&mut self) -> Option<Task<'a>> {
        let student = self.waiting.pop_front()?;
        self.building += 1;
        Some(Task::Build { student })
    }

    fn take_run(&mut self, suits: impl Fn(usize) -> bool) -> Option<Task<'a>> {
        self.active.iter_mut().filter(|active| suits(active.student)).find_map(|active| {
            let test = active.next_run(self.sheet)?;
            (active.next_test, active.running) = (test + 1, active.running + 1);
            Some(Task::Run {
                student: active.student,
                test,
                runnable: Arc::clone(&active.runnable),
            })
        })
    }

    fn end_run(&mut self, student: usize, news: Tally) {
        let Some(at) = self.active.iter().position(|active| active.student == student) else {
            return;
        };
        let active = &mut self.active[at];
        active.running -= 1;
        active.counted += news;
        self.progress.tally += news;
        if active.running == 0 && active.next_run(self.sheet).is_none() {
            let counted = self.active.remove(at).counted;
            self.recount(student, counted);
        }
    }

    fn recount(&mut self, student: usize, counted: Tally) {
        self.progress.tally -= counted;
        self.progress.tally += self.sheet.tally(student);
    }
}

impl Active<'_> {
    fn next_run(&self, sheet: &Sheet) -> Option<usize> {
        sheet.next_missing(self.student, self.next_test).or_else(|| {
            // Only with no run under way is it certain which failure is the first.
            (self.running == 0).then(|| sheet.unexplained_failure(self.student))?
        })
    }
}

struct StopOnDrop<'s, 'a>(&'s Shared<'a>);

impl Drop for StopOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().stopped = true;
        self.0.changed.notify_all();
    }
}
