//! A level as a picture, with an answer drawn on it.

use super::Levels;
use super::answers::LevelAnswers;
use super::case::{Case, says_impossible};
use crate::batch::levels::score::Scorer;
use crate::check::picture::no_such;
use crate::check::{Options, Place};
use crate::draw::{Scene, Steps};
use crate::error::Result;
use crate::format::levels::Dialect;
use crate::input::Input;
use crate::replay::levels::{Ending, Replayer, Rules};
use crate::text::counted;

/// The level at `place`, with `output`'s answer to it, or else a best one.
pub fn picture(
    (input, dialect): (Input, Dialect),
    output: Option<Input>,
    place: Place,
    options: &Options,
) -> Result<Scene> {
    let file = input.name().clone();
    if place.script.is_some() {
        return Err(no_such(&file, place, "levels have no scripts".to_owned()));
    }
    let mut levels = Levels::new(input, dialect)?;
    let mut answers = output.map(|output| LevelAnswers::new(output, levels.is_single));
    let mut count = 0;
    while let Some(entry) = levels.next_entry()? {
        count = entry.number;
        if count < place.case && answers.is_none() {
            continue;
        }
        let case = Case::new(file.clone(), entry)?;
        let given = answers.as_mut().map(|answers| answers.next(case.level())).transpose()?;
        if count < place.case {
            continue;
        }
        case.prepare(options)?;
        let level = case.level();
        let name = if case.id == count.to_string() {
            "a level".to_owned()
        } else {
            format!("level {},", case.id)
        };
        let mut scene = Scene::of_level(
            level,
            format!("{place}: {name} with {}", counted(level.boxes() as u64, "box")),
        );
        match (&given, given.is_none().then(|| case.quick_answer(options)).flatten()) {
            (Some(given), _) => {
                let fault = case.mark(given, options, &mut Scorer::default()).fault;
                if let Ok(text) = given {
                    trace(&mut scene, &case, text, &options.rules, "a solution");
                }
                scene.is_wrong = fault.is_some();
                scene.caption = fault.map_or(scene.caption, |fault| fault.reason);
            }
            (None, Some(best)) => {
                let (fewest, _) =
                    options.optimal.unwrap_or_default().rank("fewest pushes", "fewest moves");
                trace(&mut scene, &case, best, &Rules::default(), fewest);
            }
            (None, None) => {
                scene.caption =
                    "a short search found no solution; --budget allows a longer one".to_owned()
            }
        }
        return Ok(scene);
    }
    Err(no_such(&file, place, format!("the file has {}", counted(count, "level"))))
}

/// Draws the moves, marks a step that ended them, and captions them as if they were right.
fn trace(scene: &mut Scene, case: &Case, text: &[u8], rules: &Rules, praise: &str) {
    if says_impossible(text) {
        scene.caption = "Impossible.".to_owned();
        return;
    }
    let mut scorer = Scorer::default();
    scorer.score(case.level(), text, rules);
    let mut letters = Vec::new();
    let played =
        Replayer::default().watch(case.level(), scorer.actions(), rules, |direction, pushed| {
            scene.step(direction);
            letters.push(if pushed {
                direction.key().to_ascii_uppercase()
            } else {
                direction.key()
            });
        });
    let fatal = played.first_bump.filter(|_| played.ending == Ending::Blocked);
    if let Some(bump) = fatal {
        scene.mark_bad_step(bump.direction);
        letters.extend(
            scorer.actions()[bump.step - 1..].iter().map(|action| action.direction().key()),
        );
    }
    scene.steps = Some(Steps::new("path", &letters, fatal.map(|_| played.moves + 1)));
    let (pushes, moves) =
        (counted(played.pushes as u64, "push"), counted(played.moves as u64, "move"));
    scene.caption = format!("{praise}: {pushes}, {moves}");
}
