//! The tolerant readers, their plain twins, and the strict validator, held to each other.
#![no_main]

use sokojudge::batch::{self, Settings};
use sokojudge::format::{Content, Problem, hiho, poj};
use sokojudge::validate::{Limits, audit, clean_form};
use sokojudge::{Error, Format};
use sokojudge_fuzz::{BUDGET, input, rows};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = examine(bytes);
});

fn examine(bytes: &[u8]) -> Result<(), Error> {
    assert_eq!(mazes(poj::Reader::new(input(bytes)?)), mazes(poj::Reader::plain(input(bytes)?)));
    assert_eq!(
        scripts(hiho::Reader::new(input(bytes)?)),
        scripts(hiho::Reader::plain(input(bytes)?))
    );
    let _ = Format::Auto.content_of(&input(bytes)?);
    for problem in [Problem::Poj, Problem::Hiho] {
        let settings =
            Settings { format: problem.into(), budget: Some(BUDGET), ..Settings::default() };
        let run = |bytes| rows(batch::splitter(input(bytes)?, &settings));
        let tally =
            audit(input(bytes)?, Content::OneBox(problem), Limits::Statement, &mut Vec::new())?;
        let (results, clean) = (run(bytes), clean_form(input(bytes)?, problem));
        if tally.violations == 0 {
            assert_eq!(clean.as_deref().ok(), Some(bytes), "a valid file is its own clean form");
        }
        if let Ok(clean) = &clean {
            assert_eq!(results.unwrap(), run(clean).unwrap());
        }
    }
    Ok(())
}

fn mazes(reader: poj::Reader) -> Vec<String> {
    let read = reader.map_while(Result::ok);
    read.map(|maze| format!("{} {} {:?}", maze.case, maze.number, maze.board)).collect()
}

fn scripts(mut reader: hiho::Reader) -> Vec<String> {
    let chunks = std::iter::from_fn(|| reader.next_chunk().ok().filter(|runs| !runs.is_empty()));
    let mut all = Vec::new();
    for run in chunks.flatten() {
        all.extend((run.first_number == 1).then(|| format!("{} {:?}", run.case, run.board)));
        all.extend(run.iter().map(|script| format!("{script:?}")));
    }
    all
}
