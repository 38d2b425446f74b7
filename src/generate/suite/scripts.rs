//! The tests of the hiho problem: one board each, as the statement has it.

use std::sync::Arc;

use super::situations::{Situation, met_by_winner};
use super::{Test, not_found};
use crate::board::{Board, Direction};
use crate::format::hiho::{self, STATEMENT_KEYS, STATEMENT_SCRIPTS};
use crate::generate::random::Random;
use crate::generate::routes::Routes;
use crate::generate::{Family, Kind, Scripts, Shape, Share, Span, Unmet};
use crate::replay::one_box::Replayer;
use crate::solve::one_box::Solver;

const BOARDS_TO_TRY: usize = 5000;

/// Each round looks for a few more routes, so that the scripts of a board differ in their pushes.
const ROUNDS_OF_ROUTES: usize = 12;

/// How many scripts must meet a situation in each direction, since a slip can go unnoticed in one.
const WITNESSES: usize = 2;

pub struct Recipe {
    name: &'static str,
    family: Family,
    rows: usize,
    columns: usize,
    most_keys: usize,
    aim: Aim,
}

#[derive(Clone, Copy)]
enum Aim {
    /// Every script of up to three keys.
    Exhaustive,
    /// Every kind of script.
    Mix,
    /// No script wins.
    Losers,
    /// Every other script is of this kind.
    Mostly(Kind),
    /// The same, and winners meet the situation in each of these directions.
    Meet(Kind, Situation, &'static [Direction]),
}

const fn recipe(
    name: &'static str,
    family: Family,
    [rows, columns]: [usize; 2],
    most_keys: usize,
    aim: Aim,
) -> Recipe {
    Recipe { name, family, rows, columns, most_keys, aim }
}

#[rustfmt::skip]
pub const RECIPES: &[Recipe] = {
    use {Aim::*, Direction::*, Family::*, Situation::*};
    const ALL: &[Direction] = &Direction::ALL;
    &[
        recipe("one-row", Scatter, [1, 3], 3, Exhaustive),
        recipe("box-cannot-move", Scatter, [2, 2], 8, Losers),
        recipe("one-column", Scatter, [4, 1], 3, Exhaustive),
        recipe("tiny", Scatter, [3, 3], 12, Mix),
        recipe("box-against-top-and-left", Scatter, [4, 5], 40, Meet(Kind::Lean, BoxAtEdge, &[Up, Left])),
        recipe("box-against-bottom-and-right", Scatter, [5, 4], 40, Meet(Kind::Lean, BoxAtEdge, &[Down, Right])),
        recipe("lean-on-edges", Scatter, [4, 6], 40, Meet(Kind::Lean, PlayerAtEdge, ALL)),
        recipe("lean-on-walls", Scatter, [6, 5], 40, Meet(Kind::Lean, PlayerAtWall, ALL)),
        recipe("walk-over-target", Scatter, [5, 6], 50, Meet(Kind::OverTarget, OntoTarget, ALL)),
        recipe("win-at-last-key", Scatter, [6, 7], 50, Meet(Kind::LastKey, Win, ALL)),
        recipe("push-on-after-target", Scatter, [7, 6], 50, Meet(Kind::PushOn, PushOn, ALL)),
        recipe("near-misses", Scatter, [7, 7], 50, Mostly(Kind::NearMiss)),
        recipe("player-ends-on-target", Scatter, [7, 8], 50, Mostly(Kind::OnTarget)),
        recipe("box-against-walls-above-and-below", Scatter, [9, 8], 80, Meet(Kind::Lean, BoxAtWall, &[Up, Down])),
        recipe("box-against-walls-left-and-right", Scatter, [8, 9], 80, Meet(Kind::Lean, BoxAtWall, &[Left, Right])),
        recipe("through-walls", Corridors, [9, 9], 80, Mostly(Kind::ThroughWalls)),
        recipe("longest-row", Scatter, [1, 100], 300, Mix),
        recipe("longest-column", Scatter, [100, 1], 300, Mix),
        recipe("wide", Scatter, [6, 100], 500, Mix),
        recipe("tall", Scatter, [100, 7], 500, Mix),
        recipe("corridors", Corridors, [31, 45], 1000, Mix),
        recipe("rooms", Rooms, [64, 50], 1000, Mix),
        recipe("largest-board", Scatter, [100, 100], 2000, Mix),
        recipe("worst-for-time", Worst, [100, 100], STATEMENT_KEYS, Mix),
    ]
};

impl Recipe {
    pub fn test(&self, solver: &mut Solver, random: &mut Random) -> Result<Test, Unmet> {
        for _ in 0..BOARDS_TO_TRY {
            let request = self.request(u64::from(random.word()));
            let mut routes = request.routes(0, solver)?;
            for _ in 0..ROUNDS_OF_ROUTES {
                routes.find_others(self.most_keys, solver, random);
            }
            if let Some(scripts) = self.scripts(&request, &routes, random) {
                return Ok(self.write(routes.board, &scripts));
            }
        }
        Err(not_found(self.name))
    }

    fn request(&self, seed: u64) -> Scripts {
        let shape = Shape::sized(self.family, self.rows, self.columns);
        let least_keys = if self.family == Family::Worst { self.most_keys } else { 1 };
        let winning = if matches!(self.aim, Aim::Losers) { Share::NONE } else { Share::HALF };
        Scripts {
            seed,
            shape,
            keys: Some(Span::new(least_keys, self.most_keys)),
            winning,
            ..Scripts::default()
        }
    }

    /// `None` if the board does not serve the aim.
    fn scripts(
        &self,
        request: &Scripts,
        routes: &Routes,
        random: &mut Random,
    ) -> Option<Vec<Vec<u8>>> {
        // A long board whose pieces all lie close together would test little.
        let reach = routes.winning.first().map_or(usize::MAX, Vec::len);
        if 3 * reach.min(self.most_keys) < self.rows.max(self.columns) {
            return None;
        }
        let kind = match self.aim {
            Aim::Exhaustive => return Some(all_scripts(self.most_keys)),
            Aim::Mix | Aim::Losers => None,
            Aim::Mostly(kind) | Aim::Meet(kind, ..) => {
                kind.suits(routes, self.most_keys).then_some(Some(kind))?
            }
        };
        let script = |index| {
            let (kind, wins) = (kind.filter(|_| random.chance(1, 2)), random.chance(1, 2));
            Scripts { kind, ..*request }.script(
                routes,
                index,
                wins && request.winning > Share::NONE,
            )
        };
        let scripts: Vec<_> = (0..STATEMENT_SCRIPTS as u64).map(script).collect();
        let Aim::Meet(_, situation, ways) = self.aim else { return Some(scripts) };
        let met: Vec<_> =
            scripts.iter().map(|keys| met_by_winner(situation, &routes.board, keys)).collect();
        let witnesses =
            |way: Direction| met.iter().filter(|&&ways| ways >> way.index() & 1 == 1).count();
        ways.iter().all(|&way| witnesses(way) >= WITNESSES).then_some(scripts)
    }

    fn write(&self, board: Board, scripts: &[Vec<u8>]) -> Test {
        let (mut input, mut answer) = (Vec::new(), Vec::new());
        hiho::write_board(&board, scripts.len() as u64, &mut input);
        scripts.iter().for_each(|keys| hiho::write_script(keys, &mut input));
        for outcome in
            Replayer::default().replay(&Arc::new(board), scripts.iter().map(Vec::as_slice))
        {
            hiho::write_answer(outcome.is_won(), &mut answer);
        }
        Test { name: self.name.to_owned(), input, answer }
    }
}

fn all_scripts(most_keys: usize) -> Vec<Vec<u8>> {
    let script = |length, digits: usize| {
        (0..length).map(|place| Direction::from_index(digits >> (2 * place)).key()).collect()
    };
    (1..=most_keys)
        .flat_map(|length| (0..1 << (2 * length)).map(move |digits| script(length, digits)))
        .collect()
}
