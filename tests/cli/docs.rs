//! Runs every `console` block of the README and of `docs/`, and compares what it prints.
//!
//! The blocks of one page share a folder that starts with a copy of `data/`. In the expected output,
//! `[..]` stands for any text within a line, and a line `...` for any lines. A block is run with
//! stdout and stderr joined; `$ echo $?` shows the exit code of the command before it.

use std::path::Path;

use crate::support::{Folder, repository};

#[derive(Debug)]
struct Example {
    command: String,
    expected: Vec<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut in_block) = (Vec::<Example>::new(), false);
    for line in page.lines() {
        match (line.strip_prefix("$ "), examples.last_mut()) {
            _ if line.starts_with("```") => in_block = line == "```console",
            _ if !in_block => {}
            (Some(command), _) => {
                examples.push(Example { command: command.to_owned(), expected: Vec::new() })
            }
            (None, Some(last)) if last.command.ends_with('\\') => {
                last.command += &format!("\n{line}")
            }
            (None, Some(last)) => last.expected.push(line.to_owned()),
            (None, None) => panic!("a console block must start with a command"),
        }
    }
    examples
}

fn line_matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("[..]") {
        None => pattern == line,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len())
                .filter_map(|skip| line.get(skip..))
                .any(|line| line_matches(rest, line))
        }),
    }
}

fn lines_match(patterns: &[String], lines: &[&str]) -> bool {
    match (patterns, lines) {
        ([any, rest @ ..], _) if any == "..." => {
            (0..=lines.len()).any(|skip| lines_match(rest, &lines[skip..]))
        }
        ([pattern, patterns @ ..], [line, lines @ ..]) => {
            line_matches(pattern.trim_end(), line.trim_end()) && lines_match(patterns, lines)
        }
        ([], lines) => lines.iter().all(|line| line.is_empty()),
        (_, []) => false,
    }
}

/// What went otherwise than the page says.
fn check_page(path: &Path) -> Vec<String> {
    let folder = Folder::new();
    let data = shlex::try_quote(repository("data").to_str().unwrap()).unwrap().into_owned();
    folder.shell(&format!("cp -R {data} data")).exits(0);
    let mut last_code = 0;
    let mut failures = Vec::new();
    for Example { command, expected } in examples(&std::fs::read_to_string(path).unwrap()) {
        let ran = folder.shell(&format!("exec 2>&1; (exit {last_code}); {command}"));
        last_code = ran.code.unwrap_or(128);
        if !lines_match(&expected, &ran.stdout.lines().collect::<Vec<_>>()) {
            let (page, expected) = (path.display(), expected.join("\n"));
            failures.push(format!(
                "{page}: $ {command}\n--- the page says\n{expected}\n--- it printed\n{}",
                ran.stdout
            ));
        }
    }
    failures
}

/// `PAGE=grade cargo test docs` runs only the pages with `grade` in their name.
#[test]
fn every_example_prints_what_its_page_says() {
    let wanted = std::env::var("PAGE").unwrap_or_default();
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let is_wanted = |name: &str| name.ends_with(".md") && name.contains(&wanted);
    let pages = docs
        .chain([repository("README.md")])
        .filter(|page| is_wanted(page.file_name().unwrap().to_str().unwrap()));
    let pages: Vec<_> = pages.collect();
    assert!(!pages.is_empty());
    let failures: Vec<_> = pages.iter().flat_map(|page| check_page(page)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn wildcards_match_no_more_than_they_should() {
    let patterns = ["a [..] c", "...", "z"].map(String::from);
    assert!(lines_match(&patterns, &["a b c", "x", "y", "z", ""]));
    assert!(!lines_match(&patterns, &["a b d", "z"]));
    assert!(!lines_match(&patterns, &["a b c", "z", "more"]));
}
