//! One case as a picture, with an answer drawn on it.

use super::maze_answers::MazeAnswers;
use super::output::ProgramOutput;
use super::{FaultKind, Options, Place, jury, levels, mazes, path, scripts};
use crate::board::{Board, Direction, Step};
use crate::draw::{Scene, Steps};
use crate::error::{Error, Result};
use crate::format::{Content, Problem, hiho, poj};
use crate::input::Input;
use crate::replay::one_box::Replayer;
use crate::solve::one_box::{Solver, pushes_in};
use crate::text::counted;

/// The case at `place`, with `output`'s answer to it, or else a right one.
pub fn picture(
    input: Input,
    output: Option<Input>,
    place: Place,
    options: &Options,
) -> Result<Scene> {
    match options.content_of(&input)? {
        Content::OneBox(Problem::Poj) => maze(input, output, place, options),
        Content::OneBox(Problem::Hiho) => script(input, output, place),
        Content::Levels(dialect) => levels::picture((input, dialect), output, place, options),
    }
}

pub(super) fn no_such(file: &str, place: Place, what_there_is: String) -> Error {
    Error::refused(file, format!("there is no {place}; {what_there_is}"))
}

fn maze(input: Input, output: Option<Input>, place: Place, options: &Options) -> Result<Scene> {
    let (file, mut answers) = (input.name().clone(), output.map(MazeAnswers::new));
    if place.script.is_some() {
        return Err(no_such(&file, place, "mazes have no scripts".to_owned()));
    }
    let (mut letters, mut count) = (Vec::new(), 0);
    for maze in poj::Reader::new(input) {
        let maze = maze?;
        count = maze.case;
        let board = match maze.board {
            Ok(board) => board,
            Err(_) if maze.case < place.case && answers.is_none() => continue,
            Err(fault) => return Err(jury::bad_input(&file, &fault)),
        };
        letters.clear();
        let fault = answers
            .as_mut()
            .map(|answers| answers.next(maze.number, board.grid(), &mut letters))
            .transpose()?;
        if maze.case < place.case {
            continue;
        }
        let mut solver = Solver::default();
        let best = mazes::solve(&mut solver, &file, maze.case, &board, options)?;
        let answer = if fault.is_some() { &letters } else { best.unwrap_or(poj::IMPOSSIBLE) };
        let fault =
            fault.flatten().or_else(|| path::mark(&board, best, answer, options.canonical).fault);

        let mut scene = Scene::of_board(&board, format!("{place}: a maze of {}", size(&board)));
        let is_path = answer != poj::IMPOSSIBLE
            && fault.as_ref().is_none_or(|fault| {
                !matches!(fault.kind, FaultKind::Unreadable | FaultKind::Missing)
            });
        let bad_step = fault.as_ref().and_then(|fault| fault.step);
        if is_path {
            trace(
                &mut scene,
                &board,
                answer.iter().copied().filter_map(Direction::from_compass),
                bad_step,
            );
            scene.steps = Some(Steps::new("path", answer, bad_step));
        }
        scene.is_wrong = fault.is_some();
        scene.caption = match fault {
            Some(fault) => fault.reason,
            None if is_path => format!(
                "a best path: {}, {}",
                counted(pushes_in(answer) as u64, "push"),
                counted(answer.len() as u64, "move")
            ),
            None => "Impossible.".to_owned(),
        };
        return Ok(scene);
    }
    Err(no_such(&file, place, format!("the file has {}", counted(count, "maze"))))
}

fn script(input: Input, output: Option<Input>, place: Place) -> Result<Scene> {
    let (file, mut answers) = (input.name().clone(), output.map(ProgramOutput::new));
    let place = Place { script: place.script.or(Some(1)), ..place };
    let (mut reader, mut boards) = (hiho::Reader::new(input), 0);
    while let runs = reader.next_chunk()?
        && !runs.is_empty()
    {
        for run in runs {
            boards = run.case;
            if run.case == place.case && Some(run.declared) < place.script {
                return Err(no_such(
                    &file,
                    place,
                    format!("the board has {}", counted(run.declared, "script")),
                ));
            }
            for (keys, number) in run.iter().zip(run.first_number..) {
                let given = answers.as_mut().map(scripts::read).transpose()?;
                if place != (Place { case: run.case, script: Some(number) }) {
                    continue;
                }
                let (board, keys) = run
                    .board
                    .as_ref()
                    .and_then(|board| Ok((board, keys?)))
                    .map_err(|fault| jury::bad_input(&file, fault))?;
                let outcome = Replayer::default().replay(board, [keys].into_iter())[0];
                let fault = given.and_then(|given| scripts::mark(outcome, given).fault);

                let mut scene = Scene::of_board(
                    board,
                    format!(
                        "{place}: {} on a board of {}",
                        counted(keys.len() as u64, "key"),
                        size(board)
                    ),
                );
                let played = &keys[..outcome.settled_at().unwrap_or(keys.len())];
                trace(
                    &mut scene,
                    board,
                    played.iter().copied().filter_map(Direction::from_key),
                    None,
                );
                if !outcome.is_won() && outcome.settled_at().is_some() {
                    scene.mark_boxes_lost();
                }
                scene.steps =
                    Some(Steps::new("keys", keys, outcome.settled_at().filter(|&key| key > 0)));
                scene.is_wrong = fault.is_some();
                let verdict = if outcome.is_won() { "YES" } else { "NO" };
                scene.caption = fault.map_or_else(
                    || format!("{verdict}: {}", scripts::describe(outcome)),
                    |fault| fault.reason,
                );
                return Ok(scene);
            }
        }
    }
    Err(no_such(&file, place, format!("the file has {}", counted(boards, "board"))))
}

fn size(board: &Board) -> String {
    format!(
        "{} and {}",
        counted(board.grid().rows() as u64, "row"),
        counted(board.grid().columns() as u64, "column")
    )
}

/// Draws the steps before `bad_step`, and marks that one.
fn trace(
    scene: &mut Scene,
    board: &Board,
    steps: impl Iterator<Item = Direction>,
    bad_step: Option<usize>,
) {
    let mut state = board.start();
    for (direction, number) in steps.zip(1..) {
        if Some(number) == bad_step {
            return scene.mark_bad_step(direction);
        }
        if matches!(board.step(&mut state, direction), Step::Walked | Step::Pushed) {
            scene.step(direction);
        }
    }
}
