//! Inputs for the hiho problem.

use std::ops::Range;

use super::boards::Wish;
use super::quota::Quota;
use super::random::{Purpose, Random};
use super::routes::Routes;
use super::{Family, Generator, Kind, Shape, Share, Span, Unmet};
use crate::format::{MAX_KEYS, Problem, hiho};
use crate::solve::one_box::Solver;
use crate::text::{counted, grouped};

const KEYS_TO_A_JOB: usize = 2_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Scripts {
    pub seed: u64,
    /// Scripts in all.
    pub count: u64,
    pub per_board: u64,
    pub shape: Shape,
    /// A script's length, if not left to the family.
    pub keys: Option<Span>,
    /// One kind for all. Without it, kinds are mixed to give the `winning` share.
    pub kind: Option<Kind>,
    pub winning: Share,
}

impl Default for Scripts {
    fn default() -> Self {
        let per_board = hiho::STATEMENT_SCRIPTS as u64;
        Self {
            seed: 0,
            count: per_board,
            per_board,
            shape: Shape::default(),
            keys: None,
            kind: None,
            winning: Share::HALF,
        }
    }
}

/// One thread's solver, and the last board that it drew, which the next job may go on with.
#[derive(Default)]
pub struct Workshop {
    solver: Solver,
    board: Option<(u64, Routes)>,
}

impl Scripts {
    fn lengths(&self) -> Span {
        self.keys.unwrap_or(match self.shape.family {
            Family::Tiny => Span::new(1, 20),
            Family::Worst => Span::exactly(hiho::STATEMENT_KEYS),
            _ => Span::new(1, 300),
        })
    }

    /// The kind that every board must suit.
    fn demand(&self) -> Kind {
        self.kind.unwrap_or(if self.winning.of(self.count) > 0 { Kind::Win } else { Kind::Stray })
    }

    pub(super) fn routes(&self, index: u64, solver: &mut Solver) -> Result<Routes, Unmet> {
        let (demand, most_keys) = (self.demand(), self.lengths().most());
        let wish = if demand == Kind::Stray { Wish::Any } else { Wish::Solvable(most_keys) };
        let random = &mut Random::new(self.seed, Purpose::Board, index);
        let found = self.shape.draw(Problem::Hiho, wish, random, |board| {
            let mut routes = Routes::new(board, most_keys, solver);
            if !(demand.needs_path() && routes.winning.is_empty()) {
                routes.find_walk_to_target(most_keys);
            }
            (demand.suits(&routes, most_keys) && demand.ends_on_time(&routes, self.lengths()))
                .then_some(routes)
        });
        let mut routes = found.ok_or_else(|| {
            let keys = counted(most_keys as u64, "key");
            Unmet(format!("gave up looking for a board on which {keys} can do this; allow more keys or fewer walls"))
        })?;
        routes.find_others(most_keys, solver, random);
        Ok(routes)
    }

    pub(super) fn script(&self, routes: &Routes, index: u64, wins: bool) -> Vec<u8> {
        let (random, lengths) =
            (&mut Random::new(self.seed, Purpose::Script, index), self.lengths());
        let kind = self.kind.unwrap_or_else(|| {
            let (kinds, fallback) =
                if wins { (Kind::WINNERS, Kind::LastKey) } else { (Kind::LOSERS, Kind::Stray) };
            // These two leave a replay no chance to stop early.
            let kind = match self.shape.family {
                Family::Worst if wins => Kind::LastKey,
                Family::Worst => Kind::NearMiss,
                _ => random.pick(&kinds),
            };
            if kind.suits(routes, lengths.most()) { kind } else { fallback }
        });
        kind.script(routes, lengths, random)
    }
}

impl Generator for Scripts {
    type Workshop = Workshop;

    const ENDING: &'static [u8] = b"";

    fn count(&self) -> u64 {
        self.count
    }

    fn plan(&self) -> Result<u64, Unmet> {
        self.shape.check(Problem::Hiho, self.demand().needs_path())?;
        if self.lengths().most() as u64 > MAX_KEYS {
            return Err(Unmet(format!("a script has at most {} keys", grouped(MAX_KEYS))));
        }
        if !(1..=hiho::MAX_SCRIPTS).contains(&self.per_board) {
            return Err(Unmet(format!("a board has 1 to {} scripts", grouped(hiho::MAX_SCRIPTS))));
        }
        let (rows, columns) = self.shape.largest(Problem::Hiho);
        let weight = 100 + self.lengths().most() + rows * columns / self.per_board as usize;
        let scripts = (KEYS_TO_A_JOB / weight).max(1) as u64;
        // Whole boards to a job, where they fit, so that none is drawn twice.
        Ok(if scripts < self.per_board { scripts } else { scripts - scripts % self.per_board })
    }

    fn write(
        &self,
        cases: Range<u64>,
        workshop: &mut Workshop,
        out: &mut Vec<u8>,
    ) -> Result<(), Unmet> {
        let mut quota = Quota::new(self.seed, self.winning, self.count);
        for index in cases {
            let board = index / self.per_board;
            let routes = match &mut workshop.board {
                Some((known, routes)) if *known == board => routes,
                other => &other.insert((board, self.routes(board, &mut workshop.solver)?)).1,
            };
            if index % self.per_board == 0 {
                hiho::write_board(&routes.board, self.per_board.min(self.count - index), out);
            }
            hiho::write_script(&self.script(routes, index, quota.includes(index)), out);
        }
        Ok(())
    }
}
