use crate::board::{Board, Cell};

/// The cells from which pushes lead to the target, the player's reach aside.
///
/// They are found by pulling the box away from the target, 64 cells at a time. A word is looked at
/// again only when it has gained a bit, so the work is linear on any board.
#[derive(Default)]
pub struct LiveCells {
    words: Vec<u64>,
    pending: Vec<usize>,
}

impl LiveCells {
    pub fn find(&mut self, board: &Board) {
        let (floor, row_words) = (board.grid().floor_words(), board.grid().stride() / 64);
        let floor_at = |index: usize| floor.get(index).copied().unwrap_or(0);
        self.words.clear();
        self.words.resize(floor.len(), 0);
        self.add(board.target() / 64, 1 << (board.target() % 64));
        while let Some(index) = self.pending.pop() {
            // A pull needs floor for the box, and floor beyond it for the player.
            let leftward = |index: usize| {
                floor[index] & (floor[index] << 1 | floor_at(index.wrapping_sub(1)) >> 63)
            };
            let rightward =
                |index: usize| floor[index] & (floor[index] >> 1 | floor_at(index + 1) << 63);
            let word = slide(self.words[index], leftward(index), rightward(index));
            self.words[index] = word;
            let (above, below) = (index - row_words, index + row_words);
            self.add(above, word & floor[above] & floor_at(above.wrapping_sub(row_words)));
            self.add(below, word & floor[below] & floor_at(below + row_words));
            self.add(index - 1, word << 63 & leftward(index - 1));
            self.add(index + 1, word >> 63 & rightward(index + 1));
        }
    }

    /// Laid out as the grid's floor is.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.words[cell / 64] >> (cell % 64) & 1 != 0
    }

    #[inline]
    fn add(&mut self, index: usize, bits: u64) {
        if bits & !self.words[index] != 0 {
            self.words[index] |= bits;
            self.pending.push(index);
        }
    }
}

/// Spreads `bits` each way along a row through the cells that allow it, doubling the reach each round.
#[inline]
fn slide(mut bits: u64, mut leftward: u64, mut rightward: u64) -> u64 {
    for reach in [1, 2, 4, 8, 16, 32] {
        bits |= bits >> reach & leftward | bits << reach & rightward;
        leftward &= leftward >> reach;
        rightward &= rightward << reach;
    }
    bits
}
