//! Replays scripts on a one-box board. A blocked key does nothing, and the target holds the box.

mod bitboard;
mod block;
#[cfg(target_arch = "x86_64")]
mod byte_lanes;
mod lanes;
mod live;
mod pairs;
pub mod plain;
mod stepper;

use std::ops::Range;
use std::sync::Arc;

use bitboard::Bitboard;
pub use live::LiveCells;
use pairs::PairTable;
use stepper::Stepper;

use crate::board::Board;

/// How a script ends. Keys count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The box reached the target at this key.
    Won(usize),
    /// After this key the box stood where no pushes lead to the target, wherever the player is.
    /// 0 if it starts there.
    Lost(usize),
    /// The keys ran out with the box off the target, and not lost.
    Open,
}

impl Outcome {
    /// Whether the verdict is YES.
    pub fn is_won(self) -> bool {
        matches!(self, Self::Won(_))
    }

    /// The key after which nothing could change the verdict.
    pub fn settled_at(self) -> Option<usize> {
        match self {
            Self::Won(key) | Self::Lost(key) => Some(key),
            Self::Open => None,
        }
    }
}

/// A script's keys where they lie. What follows them lets a short script be copied in one piece.
#[derive(Clone, Copy, Default)]
pub struct Keys<'k> {
    len: usize,
    and_beyond: &'k [u8],
}

impl<'k> Keys<'k> {
    #[inline]
    pub fn within(text: &'k [u8], keys: Range<usize>) -> Self {
        Self { len: text[keys.clone()].len(), and_beyond: &text[keys.start..] }
    }

    #[inline]
    pub fn get(self) -> &'k [u8] {
        &self.and_beyond[..self.len]
    }
}

impl<'k> From<&'k [u8]> for Keys<'k> {
    #[inline]
    fn from(keys: &'k [u8]) -> Self {
        Self { len: keys.len(), and_beyond: keys }
    }
}

/// One thread's tables. Those of the last board are kept, since its scripts may come in several runs.
#[derive(Default)]
pub struct Replayer {
    board: Option<Arc<Board>>,
    is_live: bool,
    stepper: Stepper,
    bitboard: Option<Bitboard>,
    pairs: PairTable,
}

impl Replayer {
    /// The outcome of each script, whose keys must all be of `udlr`.
    pub fn replay<'k>(
        &mut self,
        board: &Arc<Board>,
        scripts: impl ExactSizeIterator<Item = impl Into<Keys<'k>>>,
    ) -> Vec<Outcome> {
        if !self.board.as_ref().is_some_and(|known| Arc::ptr_eq(known, board)) {
            self.board = Some(board.clone());
            self.is_live = self.stepper.prepare(board);
            self.bitboard = Bitboard::of(board, self.stepper.live_cells());
            self.pairs.forget();
        }
        if !self.is_live {
            return vec![Outcome::Lost(0); scripts.len()];
        }
        let mut outcomes = Vec::with_capacity(scripts.len());
        let scripts = scripts.map(Into::into);
        if let Some(bitboard) = &self.bitboard {
            #[cfg(target_arch = "x86_64")]
            if is_x86_feature_detected!("avx2") && scripts.len() >= byte_lanes::FEWEST_SCRIPTS {
                // SAFETY: the CPU has AVX2.
                unsafe { byte_lanes::replay(bitboard, scripts, &mut outcomes) };
                return outcomes;
            }
            outcomes.extend(scripts.map(|keys| bitboard.run(keys.get())));
            return outcomes;
        }
        let mut long = Vec::new();
        outcomes.extend(scripts.map(Keys::get).enumerate().map(|(index, keys)| {
            if keys.len() < lanes::SHORTEST_SCRIPT {
                return self.stepper.run(&mut board.start(), keys, 0);
            }
            long.push((index, keys));
            Outcome::Open
        }));
        let keys = long.iter().map(|(_, keys)| keys.len()).sum();
        if let Some(table) = self.pairs.get(board.grid(), self.stepper.floor(), keys) {
            lanes::replay(board, &self.stepper, table, &long, &mut outcomes, |walkers| {
                walkers.walk()
            });
        } else {
            for (index, keys) in long {
                outcomes[index] = self.stepper.run(&mut board.start(), keys, 0);
            }
        }
        outcomes
    }
}

#[cfg(test)]
mod tests;
