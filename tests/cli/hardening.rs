//! The same failures of files and pipes, put to every command.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;

use crate::run::{MAZE_ANSWERS, MAZES};
use crate::support::{Folder, Ran};

/// Each way to read a file, which stands as `@`, with the exit code for trouble.
const READERS: &[(&str, i32)] = &[
    ("run @", 2),
    ("run level --answers @", 2),
    ("run @ --shard 0/2 -o shard", 2),
    ("check @ answers", 3),
    ("check mazes answers @", 3),
    ("show @", 2),
    ("show mazes --answer @", 2),
    ("validate @", 2),
    ("validate --fix @", 2),
    ("merge @", 2),
    ("stress --input @ -- true", 2),
    ("time --input @ -- true", 2),
    ("grade --tests @ --out graded right.sh", 2),
    ("grade --tests tests --out graded right.sh --gradebook @ --column c", 2),
    ("grade --tests tests --out graded right.sh --languages @", 2),
];

/// Commands that print their results, and take `-o` as well.
const WRITERS: &[(&str, i32)] = &[
    ("run mazes", 2),
    ("run level --answers level.csv", 2),
    ("check mazes answers --to csv", 3),
    ("show mazes", 2),
    ("validate --fix < mazes", 2),
    ("gen mazes", 2),
    ("gen scripts", 2),
    ("merge whole.shard", 2),
    ("stress --problem poj -- true", 2),
    ("time --input mazes --for 0.01 -- cat answers", 2),
];

const OTHER_PRINTERS: &[(&str, i32)] =
    &[("grade --tests tests --out graded right.sh", 2), ("completions bash", 2), ("man", 2)];

fn stocked() -> Folder {
    let folder = Folder::new();
    folder.write("mazes", MAZES).write("answers", MAZE_ANSWERS).write("tests/a.in", MAZES);
    folder.write("level", "#####\n#@$.#\n#####\n").write("level.csv", "id,answer\n1,R\n");
    folder.write("right.sh", format!("#!/bin/sh\nprintf '{MAZE_ANSWERS}'\n"));
    folder.sokojudge("run mazes --shard 0/1 -o whole.shard").exits(0);
    folder
}

/// Collects every command that ends otherwise than it should, so that one run shows them all.
fn expect_trouble<'a>(
    commands: impl IntoIterator<Item = &'a (&'a str, i32)>,
    words: &str,
    run: impl Fn(&str) -> Ran,
) {
    let wrong: Vec<_> = (commands.into_iter())
        .map(|&(command, code)| (command, code, run(command)))
        .filter(|(_, code, ran)| ran.code != Some(*code) || !ran.stderr.contains(words))
        .collect();
    assert!(wrong.is_empty(), "no {words:?}, or the wrong code: {wrong:#?}");
}

#[test]
fn a_missing_file_or_a_folder_is_named() {
    let folder = stocked();
    std::fs::create_dir(folder.path("hollow")).unwrap();
    for name in ["absent", "hollow"] {
        expect_trouble(READERS, name, |command| folder.sokojudge(&command.replace('@', name)));
    }
}

#[test]
fn an_unreadable_file_is_named() {
    let folder = stocked();
    folder.write("locked", MAZES).shell("chmod 0 locked").exits(0);
    expect_trouble(READERS, "locked: Permission denied", |command| {
        let mut command = folder.command(&command.replace('@', "locked"));
        // Root reads any file until it gives up these two capabilities. Others have none to drop.
        let as_anyone = || {
            for capability in [1, 2] {
                // SAFETY: this `prctl` takes only numbers.
                unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability, 0, 0, 0) };
            }
            Ok(())
        };
        // SAFETY: `prctl` is async-signal-safe.
        unsafe { command.pre_exec(as_anyone) }.output().unwrap().into()
    });
}

#[test]
fn a_full_disk_ends_clearly() {
    let folder = stocked();
    expect_trouble(WRITERS.iter().chain(OTHER_PRINTERS), "No space left on device", |command| {
        folder.shell(&format!("sokojudge {command} > /dev/full"))
    });
}

#[test]
fn a_file_that_cannot_be_written_keeps_its_old_content() {
    let folder = stocked();
    let before = folder.write("old", "precious").list();
    expect_trouble(WRITERS, "File too large", |command| {
        let command = match command.split_once(' ') {
            Some((name, rest)) if name != "gen" => format!("{name} -o old {rest}"),
            _ => format!("{command} -o old"),
        };
        let ran = folder.shell(&format!("ulimit -S -f 0; sokojudge {command}"));
        assert_eq!(
            (folder.read("old").as_str(), &folder.list()),
            ("precious", &before),
            "{command}"
        );
        ran
    });
}

#[test]
fn a_plot_never_replaces_a_source() {
    let folder = stocked();
    folder.sokojudge("time --input mazes --plot right.sh -- true").exits(2).says("would overwrite");
}

#[test]
fn a_lack_of_memory_ends_clearly() {
    let folder = stocked();
    let before = folder.write("old", "precious").list();
    let giant = "sokojudge gen mazes -n 1 --size 4000 --family scatter --walls 0";
    let ran = folder.shell(&format!("{giant} | (ulimit -v 90000; sokojudge run -j 1 -o old)"));
    ran.exits(2).says("out of memory");
    assert_eq!((folder.read("old").as_str(), folder.list()), ("precious", before));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = stocked();
    for (command, _) in WRITERS.iter().chain(OTHER_PRINTERS) {
        let (_, closed) = std::io::pipe().unwrap();
        let mut shell = folder.shell_command(&format!("exec sokojudge {command}"));
        let ran = Ran::from(shell.stdout(closed).output().unwrap());
        let is_quiet = !["error", "panicked", "FAIL"].iter().any(|word| ran.stderr.contains(word));
        // A file that was read only in part is not called valid, and a find is still a find.
        let code = match command.split(' ').next() {
            Some("validate") => 2,
            Some("stress") => 1,
            _ => 0,
        };
        assert!(is_quiet && ran.code == Some(code), "{command}: {ran:#?}");
    }
}

#[test]
fn a_signal_leaves_the_old_file_and_no_litter() {
    let folder = stocked();
    let before = folder.write("old", "precious").list();
    let long = "gen mazes -j 1 -n 10000000";
    for command in ["run", "check - answers --to csv", "validate --fix", long] {
        let mut command = folder.command(&format!("{command} -o old"));
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::io::Write::write_all(&mut stdin, MAZES.as_bytes()).unwrap();
        // Some commands open their output only once the input has ended.
        for _ in (0..100).take_while(|_| folder.list() == before) {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        folder.shell(&format!("kill -TERM {}", child.id())).exits(0);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM), "{command:?}");
        assert_eq!((folder.read("old").as_str(), &folder.list()), ("precious", &before));
    }
}
