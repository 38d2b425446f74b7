//! What each round of a search feeds the program. A seed fixes every round's cases. Only how many of
//! them go into the run depends on the program's speed.

use crate::format::{Problem, hiho};
use crate::generate::random::{Purpose, Random};
use crate::generate::{Generator, Mazes, Scripts, Shape, Share, Span, Unmet, Workshop, suite};
use crate::solve::one_box::Solver;

pub const TIERS: usize = 8;

/// Each tier has this many rounds before the next joins in.
const HEAD_START: u64 = 8;

/// For each tier, the most cells a side and the most mazes to a run.
const MAZE_TIERS: [(usize, u64); TIERS] =
    [(3, 2000), (4, 4000), (5, 4000), (6, 4000), (8, 2000), (11, 1000), (15, 500), (20, 400)];

/// Large mazes get more turns, since far fewer of them fit into a run.
const MAZE_TURNS: [usize; 14] = [0, 7, 1, 6, 2, 7, 3, 6, 7, 4, 7, 5, 6, 7];

/// For each tier, the most cells a side and the most keys to a script.
const SCRIPT_TIERS: [(usize, usize); TIERS] = [
    (3, 6),
    (4, 12),
    (5, 25),
    (7, 50),
    (12, 100),
    (30, 400),
    (100, 1000),
    (100, hiho::STATEMENT_KEYS),
];

#[derive(Clone, Copy)]
pub struct Rounds {
    pub problem: Problem,
    pub seed: u64,
    pub max_side: usize,
}

impl Rounds {
    /// Small inputs first, then every size in turn.
    pub fn tier(self, round: u64) -> usize {
        match self.problem {
            _ if round < HEAD_START * TIERS as u64 => (round / HEAD_START) as usize,
            Problem::Poj => MAZE_TURNS[round as usize % MAZE_TURNS.len()],
            Problem::Hiho => round as usize % TIERS,
        }
    }

    pub fn most_cases(self, tier: usize) -> u64 {
        match self.problem {
            Problem::Poj => MAZE_TIERS[tier].1,
            Problem::Hiho => hiho::STATEMENT_SCRIPTS as u64,
        }
    }

    /// Chance hardly ever gives what the suite's tests demand, so each of them gets one round.
    fn test_of_suite(self, round: u64, solver: &mut Solver) -> Option<Vec<u8>> {
        let index = round.checked_sub(HEAD_START * TIERS as u64)? as usize;
        let is_due = index < suite::len(self.problem) && self.max_side == self.problem.max_side();
        is_due
            .then(|| suite::test(self.problem, self.seed, index, solver).ok())?
            .map(|test| test.input)
    }

    /// The first `count` cases of a round, or a whole test of the suite.
    pub fn input(self, round: u64, count: u64, solver: &mut Solver) -> Result<Vec<u8>, Unmet> {
        if let Some(test) = self.test_of_suite(round, solver) {
            return Ok(test);
        }
        let (tier, mut random, mut text) =
            (self.tier(round), Random::new(self.seed, Purpose::Stress, round), Vec::new());
        let seed = u64::from(random.word()) << 32 | u64::from(random.word());
        let (side, keys) = match self.problem {
            Problem::Poj => (MAZE_TIERS[tier].0, 0),
            Problem::Hiho => SCRIPT_TIERS[tier],
        };
        let side = side.min(self.max_side);
        let sides = Some(Span::new(random.pick(&[1, side / 2 + 1]), side));
        let shape = Shape { rows: sides, columns: sides, ..Shape::default() };
        // Left to chance, most boards are hopeless, and most programs get those right.
        let is_by_chance = side < 3 || round > 0 && random.chance(1, 5);
        match self.problem {
            Problem::Poj => {
                let solvable = (!is_by_chance).then(|| Share::percent(90));
                let mazes = Mazes { seed, count: self.most_cases(tier), shape, solvable };
                mazes.write(0..count, solver, &mut text)?;
                text.extend_from_slice(Mazes::ENDING);
            }
            Problem::Hiho => {
                let keys = Some(Span::new(random.pick(&[1, 1, keys]), keys));
                let winning = if is_by_chance { Share::NONE } else { Share::percent(60) };
                let scripts = Scripts { seed, count, shape, keys, winning, ..Scripts::default() };
                scripts.write(0..count, &mut Workshop::default(), &mut text)?;
            }
        }
        Ok(text)
    }
}
