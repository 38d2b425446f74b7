//! `grade`, and what its tests share. Every program that misbehaves here bounds itself.

mod classes;
mod faults;
mod guards;
mod reports;
mod resume;
mod shards;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::{Folder, Ran};

const MAZE: &str = "1 3\nSBT\n0 0\n";
const ANSWER: &str = "Maze #1\nE\n\n";
/// Right for [`MAZE`], and with nothing to compile.
const RIGHT: &str = "#!/bin/sh\nprintf 'Maze #1\\nE\\n\\n'\n";

type Row = BTreeMap<String, String>;

/// A folder with the test `tests/a.in`, and `tmp` for the grader's scratch files.
fn classroom() -> Folder {
    let folder = Folder::new();
    folder.write("tests/a.in", MAZE);
    std::fs::create_dir(folder.path("tmp")).unwrap();
    folder
}

/// A C program that does `body`, and then answers [`MAZE`] rightly.
fn c_program(body: &str) -> String {
    let headers =
        ["fcntl", "pthread", "signal", "stdio", "stdlib", "string", "sys/stat", "time", "unistd"];
    let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
    let burn = "#define BURN(seconds) while (clock() < (seconds) * CLOCKS_PER_SEC)";
    format!("{includes}{burn}\nint main(void) {{ {body}; fputs({ANSWER:?}, stdout); }}\n")
}

fn grade_command(folder: &Folder, args: &str) -> Command {
    let mut command = folder.command(&format!("grade --tests tests --out out {args}"));
    command.env("TMPDIR", folder.path("tmp"));
    command
}

#[track_caller]
fn grade(folder: &Folder, args: &str) -> Ran {
    let ran = grade_command(folder, args).output().unwrap().into();
    assert!(is_empty(&folder.path("tmp")), "scratch files are left: {ran:#?}");
    ran
}

fn rows(folder: &Folder, file: &str) -> Vec<Row> {
    csv::Reader::from_path(folder.path(file)).unwrap().deserialize().map(Result::unwrap).collect()
}

/// The cells of some columns, a line for each row.
fn table(folder: &Folder, file: &str, columns: &str) -> Vec<String> {
    let line = |row: &Row| columns.split(' ').map(|name| &*row[name]).collect::<Vec<_>>().join(" ");
    rows(folder, file).iter().map(line).collect()
}

fn verdicts(folder: &Folder) -> Vec<String> {
    table(folder, "out/grades.csv", "submission verdict")
}

#[track_caller]
fn grade_of(folder: &Folder, submission: &str) -> Row {
    rows(folder, "out/grades.csv").into_iter().find(|row| row["submission"] == submission).unwrap()
}

/// Asserts that each submission, named `VERDICT-what`, got that verdict.
#[track_caller]
fn assert_named_verdicts(folder: &Folder, count: usize) {
    let grades = rows(folder, "out/grades.csv");
    assert_eq!(grades.len(), count);
    for row in grades {
        assert_eq!(row["submission"].split('-').next().unwrap(), row["verdict"], "{row:#?}");
    }
}

fn is_empty(folder: &Path) -> bool {
    std::fs::read_dir(folder).unwrap().next().is_none()
}

/// How many processes run a program, or work in a folder, that is or was in `tmp`.
fn processes_in(folder: &Folder) -> usize {
    let tmp = folder.path("tmp");
    let is_inside = |link| std::fs::read_link(link).is_ok_and(|target| target.starts_with(&tmp));
    let all = std::fs::read_dir("/proc").unwrap().flatten().map(|process| process.path());
    all.filter(|process| is_inside(process.join("exe")) || is_inside(process.join("cwd"))).count()
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(20), "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}
