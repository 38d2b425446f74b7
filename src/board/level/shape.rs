//! When two levels are the same puzzle.

use std::hash::{BuildHasher, Hasher};

use super::{Level, Square, Tile};
use crate::board::Direction;

impl Level {
    /// The same puzzle without its decoration: cropped to the interior and one ring of walls.
    ///
    /// A box on its goal that is walled off or can never move is decoration. Any other walled-off
    /// box or goal makes the level impossible, and such a level is left as it is.
    pub fn essence(&self) -> Self {
        let interior = self.with_fixed_boxes_as_walls().interior();
        let (mut top, mut left, mut bottom, mut right) = (usize::MAX, usize::MAX, 0, 0);
        for Square { row, column } in interior.iter().map(|&at| self.square(at)) {
            (top, bottom) = (top.min(row - 1), bottom.max(row + 1));
            (left, right) = (left.min(column - 1), right.max(column + 1));
        }
        let width = right - left + 1;
        let mut tiles = vec![Tile::WALL; width * (bottom - top + 1)];
        for &at in &interior {
            let Square { row, column } = self.square(at);
            tiles[(row - top) * width + column - left] = self.tiles[at];
        }
        let astray = |level: &Self| level.boxes - level.boxes_home;
        let cropped = Self::new(width, tiles).ok();
        cropped.filter(|cropped| astray(cropped) == astray(self)).unwrap_or_else(|| self.clone())
    }

    /// A value that two levels share exactly when they are the same puzzle, turned or mirrored.
    pub fn shape(&self) -> (usize, Vec<Tile>) {
        let level = self.essence();
        let view = |symmetry: u8| {
            let [transpose, flip_rows, flip_columns] = [1, 2, 4].map(|bit| symmetry & bit != 0);
            let (height, width) = (level.height(), level.width);
            let mut tiles = level.tiles.to_vec();
            for (at, &tile) in level.tiles.iter().enumerate() {
                let Square { row, column } = level.square(at);
                let row = if flip_rows { height - 1 - row } else { row };
                let column = if flip_columns { width - 1 - column } else { column };
                tiles[if transpose { column * height + row } else { row * width + column }] = tile;
            }
            (if transpose { height } else { width }, tiles)
        };
        (1..8).map(view).fold(view(0), Ord::min)
    }

    /// A hash that is the same in every run of this program.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::with_seed(self.width as u64).build_hasher();
        hasher.write(&self.tiles.iter().map(|tile| tile.0).collect::<Vec<u8>>());
        hasher.finish()
    }

    /// Only the tiles are changed, not the counts.
    fn with_fixed_boxes_as_walls(&self) -> Self {
        let mut level = self.clone();
        let mut doubted = self.interior();
        doubted.retain(|&at| self.tiles[at] == Tile::BOX_ON_GOAL);
        doubted.iter().for_each(|&at| level.tiles[at] = Tile::WALL);
        while let Some(at) = doubted.pop() {
            let around = Direction::ALL.map(|direction| self.beside(at, direction));
            let [up, down, left, right] = around.map(|at| level.tiles[at] != Tile::WALL);
            if level.tiles[at] == Tile::WALL && (up && down || left && right) {
                level.tiles[at] = Tile::BOX_ON_GOAL;
                doubted
                    .extend(around.into_iter().filter(|&at| self.tiles[at] == Tile::BOX_ON_GOAL));
            }
        }
        level
    }
}
