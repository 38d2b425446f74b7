//! Collections of standard levels in every alphabet: solved, audited, and with their stored moves.
#![no_main]

use sokojudge::batch::{self, Settings};
use sokojudge::validate::{Limits, audit};
use sokojudge::{Error, Format};
use sokojudge_fuzz::{BUDGET, input, rows};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Format::Xsb, Format::ReasoningGym, Format::Ragen] {
        let _ = examine(bytes, format);
    }
});

fn examine(bytes: &[u8], format: Format) -> Result<(), Error> {
    let settings = Settings { format, budget: Some(BUDGET), ..Settings::default() };
    let _ = rows(batch::splitter(input(bytes)?, &settings));
    let _ = rows(batch::levels::scoring(input(bytes)?, None, &settings));
    let content = format.content_of(&input(bytes)?)?;
    audit(input(bytes)?, content, Limits::Statement, &mut Vec::new()).map(drop)
}
