//! Tables of answers, with their own boards or joined by id, under every preset of rules.
#![no_main]

use std::sync::{Arc, LazyLock};

use sokojudge::Format;
use sokojudge::batch::Settings;
use sokojudge::batch::levels::{self, Index, Options};
use sokojudge::replay::levels::Preset;
use sokojudge_fuzz::{BUDGET, input, rows};

static LEVELS: LazyLock<Arc<Index>> = LazyLock::new(|| {
    let files = [input(include_bytes!("../../data/levels.xsb"))];
    levels::index(files.into_iter(), &Settings::default()).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for (preset, format) in [
        (Preset::Strict, Format::Xsb),
        (Preset::ReasoningGym, Format::ReasoningGym),
        (Preset::GymSokoban, Format::Xsb),
        (Preset::Ragen, Format::Ragen),
    ] {
        let options = Options { rules: preset.into(), ..Options::default() };
        let settings = Settings { format, budget: Some(BUDGET), levels: options };
        for index in [None, Some(LEVELS.clone())] {
            let _ = rows(input(bytes).and_then(|input| levels::scoring(input, index, &settings)));
        }
    }
});
