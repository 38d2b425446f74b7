//! Which cases make up an exact share, in an order that a program cannot guess.

use super::Share;
use super::random::{Purpose, Random};

/// Cases are shuffled this many at a time, so that any one can be made without the others.
const BLOCK: u64 = 100;

pub struct Quota {
    seed: u64,
    share: Share,
    count: u64,
    /// The first case of the block last asked about, and its choices.
    block: Option<(u64, [bool; BLOCK as usize])>,
}

impl Quota {
    pub fn new(seed: u64, share: Share, count: u64) -> Self {
        Self { seed, share, count, block: None }
    }

    pub fn includes(&mut self, index: u64) -> bool {
        let start = index - index % BLOCK;
        let known = self.block.filter(|&(known, _)| known == start);
        let (_, chosen) = self.block.insert(known.unwrap_or_else(|| {
            let end = start.saturating_add(BLOCK).min(self.count);
            let wanted = (self.share.of(end) - self.share.of(start)) as usize;
            let mut chosen = std::array::from_fn(|index| index < wanted);
            Random::new(self.seed, Purpose::Quota, start)
                .shuffle(&mut chosen[..(end - start) as usize]);
            (start, chosen)
        }));
        chosen[(index - start) as usize]
    }
}
