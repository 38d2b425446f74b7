//! Judges one answer to one maze.

use super::{Cost, Fault, FaultKind, Mark};
use crate::board::{Board, Cell, Direction, Step};
use crate::format::poj::IMPOSSIBLE;
use crate::solve::one_box::pushes_in;
use crate::text::{abbreviate, counted, name_first_char};

/// Marks `answer`, given the canonical path, or `None` for an impossible maze.
#[inline]
pub fn mark(
    board: &Board,
    canonical: Option<&[u8]>,
    answer: &[u8],
    must_be_canonical: bool,
) -> Mark {
    let best = canonical.map(cost_of);
    if answer == canonical.unwrap_or(IMPOSSIBLE) {
        return Mark { fault: None, cost: best, best };
    }
    match (check_path(board, answer), canonical) {
        (Ok(()), Some(canonical)) => {
            let fault = excess(cost_of(answer), cost_of(canonical))
                .or_else(|| must_be_canonical.then(|| other_tie(answer, canonical)));
            Mark { fault, cost: Some(cost_of(answer)), best }
        }
        // The solver would have to be wrong, and a path that works is no fault of its author.
        (Ok(()), None) => Mark { fault: None, cost: Some(cost_of(answer)), best },
        (Err(mut fault), _) => {
            match best {
                Some(Cost { pushes, moves }) if fault.kind == FaultKind::FalseImpossible => {
                    fault.reason += &format!(
                        ", in {} and {}",
                        counted(pushes as u64, "push"),
                        counted(moves as u64, "move")
                    );
                }
                None if fault.kind != FaultKind::Unreadable => {
                    fault.reason += "; this maze is impossible"
                }
                _ => {}
            }
            Mark { fault: Some(fault), cost: None, best }
        }
    }
}

fn cost_of(path: &[u8]) -> Cost {
    Cost { pushes: pushes_in(path), moves: path.len() }
}

/// The fault of a path that costs more than the best, pushes counting first.
pub fn excess(cost: Cost, best: Cost) -> Option<Fault> {
    let verb = |count| if count == 1 { "does" } else { "do" };
    if cost.pushes > best.pushes {
        let reason = format!(
            "{} where {} {}",
            counted(cost.pushes as u64, "push"),
            best.pushes,
            verb(best.pushes)
        );
        return Some(Fault::new(FaultKind::ExtraPushes, reason));
    }
    (cost > best).then(|| {
        let (extra, pushes) = (
            counted((cost.moves - best.moves) as u64, "move"),
            counted(cost.pushes as u64, "push"),
        );
        let reason = format!(
            "{extra} too many: {} where {} {}, with the same {pushes}",
            cost.moves,
            best.moves,
            verb(best.moves)
        );
        Fault::new(FaultKind::ExtraMoves, reason)
    })
}

fn other_tie(answer: &[u8], canonical: &[u8]) -> Fault {
    let step = 1 + answer.iter().zip(canonical).take_while(|(one, other)| one == other).count();
    let reason = format!(
        "a best path, but at step {step} it leaves the canonical one, `{}`",
        abbreviate(canonical, 60)
    );
    Fault::new(FaultKind::NotCanonical, reason).at_step(step)
}

/// Whether `answer` is a legal path that leaves the box on the target.
fn check_path(board: &Board, answer: &[u8]) -> Result<(), Fault> {
    if answer == IMPOSSIBLE {
        return Err(Fault::new(
            FaultKind::FalseImpossible,
            "called impossible, but it can be solved",
        ));
    }
    if let Some(reason) = unreadable(answer) {
        return Err(Fault::new(FaultKind::Unreadable, reason));
    }
    let place = |cell: Cell| {
        let (row, column) = board.grid().position(cell);
        format!("row {}, column {}", row + 1, column + 1)
    };
    let mut state = board.start();
    for (index, &letter) in answer.iter().enumerate() {
        let Some(direction) = Direction::from_compass(letter) else { continue };
        let (from, is_push) = (state.player, letter.is_ascii_uppercase());
        let ahead = board.grid().step(from, direction);
        let obstacle =
            |cell| if board.grid().contains(cell) { "into a wall" } else { "off the board" };
        let what = match board.step(&mut state, direction) {
            Step::Walked if !is_push => continue,
            Step::Pushed if is_push && ahead != board.target() => continue,
            Step::Pushed if is_push => "pushes the box off the target".to_owned(),
            Step::Walked => {
                "is written as a push, but the box is not there; walks are lower case".to_owned()
            }
            Step::Pushed => "walks into the box; a push is written in upper case".to_owned(),
            Step::PlayerBlocked => format!("goes {}", obstacle(ahead)),
            Step::BoxBlocked if is_push => {
                format!("pushes the box {}", obstacle(board.grid().step(ahead, direction)))
            }
            Step::BoxBlocked => "walks into the box, which cannot move that way".to_owned(),
        };
        let reason =
            format!("step {} (`{}`, from {}) {what}", index + 1, char::from(letter), place(from));
        return Err(Fault::new(FaultKind::IllegalStep, reason).at_step(index + 1));
    }
    if state.box_cell != board.target() {
        let reason = format!(
            "the box is left at {}, off the target at {}",
            place(state.box_cell),
            place(board.target())
        );
        return Err(Fault::new(FaultKind::OffTarget, reason));
    }
    Ok(())
}

/// Why `answer` is no path at all.
fn unreadable(answer: &[u8]) -> Option<String> {
    if answer.is_empty() {
        return Some("nothing follows the heading; expected a path or `Impossible.`".to_owned());
    }
    let stray = answer.iter().position(|&letter| Direction::from_compass(letter).is_none())?;
    let text = abbreviate(answer, 40);
    Some(if answer[0].eq_ignore_ascii_case(&IMPOSSIBLE[0]) {
        format!(
            "expected exactly `Impossible.`, with its capital and its full stop, found `{text}`"
        )
    } else {
        format!(
            "a path holds only n s w e N S W E, found {} in `{text}`",
            name_first_char(&answer[stray..])
        )
    })
}
