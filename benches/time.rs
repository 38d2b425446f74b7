//! How often `time` is fooled, and how often it finds a real difference:
//! `cargo bench --bench time [-- SECONDS]`, where `SECONDS` is each trial's `--for`.
//!
//! Each trial runs the real binary, confined, on a program of about ten milliseconds.

#[cfg(not(target_os = "linux"))]
fn main() {}

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    linux::main()
}

#[cfg(target_os = "linux")]
mod linux {
    use std::path::Path;
    use std::process::{Command, ExitCode};
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::time::{Duration, Instant};
    use std::{fs, hint, thread};

    use serde_json::Value;

    const TRIALS: usize = 100;
    const STEPS: u64 = 6_000_000;

    /// The start-up does not grow with `STEPS`, so 15% more of them is a little under 15% in all.
    const PROGRAM: &str = r#"#include <stdio.h>
        int main(void) {
            static volatile unsigned table[1 << 14];
            unsigned state = 1;
            for (long step = 0; step < STEPS; step++) {
                state = state * 1664525u + 1013904223u;
                table[state >> 18] += state;
            }
            return puts("Maze #1\nE\n") < 0;
        }"#;

    pub fn main() -> ExitCode {
        let seconds = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
        let seconds = seconds.as_deref().unwrap_or("2");
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("maze.in"), "1 3\nSBT\n0 0\n").unwrap();
        fs::write(folder.join("program.c"), PROGRAM).unwrap();
        compile(folder, "base", STEPS);
        compile(folder, "slower", STEPS * 115 / 100);

        let mut all_met = true;
        let cores = thread::available_parallelism().map_or(2, usize::from);
        for (load, threads) in [("no load added", 0), ("other cores busy", cores.max(2) - 1)] {
            let series = |rival| {
                under_load(threads, || (0..TRIALS).map(|_| trial(folder, rival, seconds)).collect())
            };
            let trials: Vec<Trial> = series("base");
            let fooled = trials.iter().filter(|trial| trial.winner.is_some()).count();
            println!(
                "{load}, against itself: a winner in {fooled} of {TRIALS} (target: at most 5)"
            );
            describe(&trials);

            let trials: Vec<Trial> = series("slower");
            let found =
                trials.iter().filter(|trial| trial.winner.as_deref() == Some("base")).count();
            println!(
                "{load}, against 15% more: found in {found} of {TRIALS} (target: at least 90)"
            );
            describe(&trials);
            all_met &= fooled <= 5 && found >= 90;
        }
        ExitCode::from(u8::from(!all_met))
    }

    fn compile(folder: &Path, name: &str, steps: u64) {
        let flags = ["-O2", &format!("-DSTEPS={steps}"), "program.c", "-o", name];
        assert!(Command::new("cc").args(flags).current_dir(folder).status().unwrap().success());
    }

    struct Trial {
        winner: Option<String>,
        ratio: f64,
        rounds: f64,
        cpu_ms: f64,
    }

    fn trial(folder: &Path, rival: &str, seconds: &str) -> Trial {
        let output = Command::new(env!("CARGO_BIN_EXE_sokojudge"))
            .args(["time", "--input", "maze.in", "--to", "jsonl", "--for", seconds, "base", rival])
            .current_dir(folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let rows = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let rows: Vec<Value> = rows.map(Result::unwrap).collect();
        let figure = |row: usize, name: &str| rows[row][name].as_f64().unwrap();
        Trial {
            winner: rows[0]["program"].as_str().filter(|_| rows[1]["rank"] == 2).map(String::from),
            ratio: figure(1, "ratio"),
            rounds: figure(0, "rounds"),
            cpu_ms: figure(0, "cpu_ms"),
        }
    }

    fn describe(trials: &[Trial]) {
        let median = |of: fn(&Trial) -> f64| {
            let mut figures: Vec<_> = trials.iter().map(of).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        let [ratio, rounds, cpu_ms] =
            [|t: &Trial| t.ratio, |t: &Trial| t.rounds, |t: &Trial| t.cpu_ms].map(median);
        println!("  medians: ratio {ratio:.3}, {rounds} rounds, {cpu_ms:.1} ms a run");
    }

    /// The load churns the caches, and pauses now and then, as a steady one would be easy to cancel.
    fn under_load<T>(threads: usize, work: impl FnOnce() -> T) -> T {
        struct StopOnDrop<'a>(&'a AtomicBool);
        impl Drop for StopOnDrop<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        let is_done = AtomicBool::new(false);
        let churn = || {
            let mut memory = vec![0_u8; 16 << 20];
            while !is_done.load(Relaxed) {
                let start = Instant::now();
                while start.elapsed() < Duration::from_millis(170) {
                    hint::black_box(&mut memory).reverse();
                }
                thread::sleep(Duration::from_millis(20));
            }
        };
        thread::scope(|scope| {
            let _stop = StopOnDrop(&is_done);
            for _ in 0..threads {
                scope.spawn(churn);
            }
            work()
        })
    }
}
