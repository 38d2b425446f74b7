//! A standard Sokoban level: any number of boxes, as many goals, and walls all round.

use std::hash::{BuildHasher, Hasher};

use super::Direction;

/// The most rows, and the most columns, that a level may have.
pub const MAX_SIDE: usize = 255;

/// What stands on one square at the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Tile(u8);

impl Tile {
    pub const FLOOR: Self = Self(0);
    pub const WALL: Self = Self(1);
    pub const BOX: Self = Self(2);
    pub const GOAL: Self = Self(4);
    pub const PLAYER: Self = Self(8);
    pub const BOX_ON_GOAL: Self = Self::BOX.with(Self::GOAL);
    pub const PLAYER_ON_GOAL: Self = Self::PLAYER.with(Self::GOAL);

    /// Whether any part of `other` is here.
    #[inline]
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A square's place, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub row: usize,
    pub column: usize,
}

impl std::fmt::Display for Square {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "row {}, column {}", self.row + 1, self.column + 1)
    }
}

/// Why a grid of tiles is not a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    #[error("the level has more than {MAX_SIDE} rows or columns")]
    TooLarge,
    #[error("the level has no player")]
    NoPlayer,
    #[error("the level has a second player, at {0}")]
    SecondPlayer(Square),
    #[error("the walls are open: the player can leave the board at {0}")]
    Open(Square),
    #[error("the level has no box")]
    NoBox,
    #[error(
        "the level has {boxes} {} but {goals} {}",
        if *.boxes == 1 { "box" } else { "boxes" },
        if *.goals == 1 { "goal" } else { "goals" }
    )]
    Unequal { boxes: usize, goals: usize },
}

impl Flaw {
    /// The square to point at, where there is one.
    pub fn square(self) -> Option<Square> {
        match self {
            Self::SecondPlayer(square) | Self::Open(square) => Some(square),
            _ => None,
        }
    }
}

/// A checked level. Squares are numbered row by row.
///
/// No square that the player can reach, even with every box gone, lies on the grid's edge. So all
/// four neighbours of the player, and of any box that it pushes, exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    tiles: Box<[Tile]>,
    width: usize,
    player: usize,
    boxes: usize,
    boxes_home: usize,
    miniature: Option<Miniature>,
}

/// A level of up to 10×10 without its edge, as sets of squares: eight bits to a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Miniature {
    pub floor: u64,
    pub goals: u64,
    pub boxes: u64,
    pub player: u64,
}

impl Miniature {
    fn of(width: usize, tiles: &[Tile]) -> Option<Self> {
        let height = tiles.len() / width;
        if !(3..=10).contains(&width) || !(3..=10).contains(&height) {
            return None;
        }
        let mut sets = Self::default();
        for (row, tiles) in tiles.chunks_exact(width).skip(1).take(height - 2).enumerate() {
            let inner = tiles[1..width - 1].iter().rev();
            let bytes = inner.fold(u64::from_ne_bytes([Tile::WALL.0; 8]), |bytes, tile| {
                bytes << 8 | u64::from(tile.0)
            });
            // The product gathers one bit of each byte in the top byte.
            let with = |bytes: u64, part: Tile| {
                let bits = bytes >> part.0.trailing_zeros() & u64::from_ne_bytes([1; 8]);
                (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * row)
            };
            sets.floor |= with(!bytes, Tile::WALL);
            sets.goals |= with(bytes, Tile::GOAL);
            sets.boxes |= with(bytes, Tile::BOX);
            sets.player |= with(bytes, Tile::PLAYER);
        }
        Some(sets)
    }
}

impl Level {
    /// Checks a grid whose rows are each `width` tiles long.
    pub fn new(width: usize, mut tiles: Vec<Tile>) -> Result<Self, Flaw> {
        let height = tiles.len().div_ceil(width.max(1));
        if width > MAX_SIDE || height > MAX_SIDE {
            return Err(Flaw::TooLarge);
        }
        tiles.resize(width * height, Tile::FLOOR);

        let count = |wanted: fn(Tile) -> bool| {
            usize::from(tiles.iter().map(|&tile| u16::from(wanted(tile))).sum::<u16>())
        };
        let boxes = count(|tile| tile.has(Tile::BOX));
        let goals = count(|tile| tile.has(Tile::GOAL));
        let boxes_home = count(|tile| tile == Tile::BOX_ON_GOAL);
        let players = count(|tile| tile.has(Tile::PLAYER));
        let player = tiles.iter().position(|tile| tile.has(Tile::PLAYER)).ok_or(Flaw::NoPlayer)?;
        let is_whole = |sets: &Miniature| {
            [sets.boxes, sets.goals].map(|set| set.count_ones() as usize) == [boxes, goals]
        };
        let miniature = Miniature::of(width, &tiles).filter(is_whole);
        let level = Self { tiles: tiles.into(), width, player, boxes, boxes_home, miniature };

        if players > 1
            && let Some(second) =
                (player + 1..level.tiles.len()).find(|&at| level.tiles[at].has(Tile::PLAYER))
        {
            return Err(Flaw::SecondPlayer(level.square(second)));
        }
        if !level.is_framed() {
            level.flood().map_err(|exit| Flaw::Open(level.square(exit)))?;
        }
        match boxes {
            _ if boxes != goals => Err(Flaw::Unequal { boxes, goals }),
            0 => Err(Flaw::NoBox),
            _ => Ok(level),
        }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    #[inline]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The number of the player's square.
    #[inline]
    pub fn player(&self) -> usize {
        self.player
    }

    #[inline]
    pub fn boxes(&self) -> usize {
        self.boxes
    }

    /// How many boxes start on a goal.
    #[inline]
    pub fn boxes_home(&self) -> usize {
        self.boxes_home
    }

    #[inline]
    pub fn miniature(&self) -> Option<Miniature> {
        self.miniature
    }

    pub fn starts_solved(&self) -> bool {
        self.boxes_home == self.boxes
    }

    pub fn square(&self, at: usize) -> Square {
        Square { row: at / self.width, column: at % self.width }
    }

    /// The square one step from `at`, which must be one of [`Self::interior`].
    #[inline]
    pub fn beside(&self, at: usize, direction: Direction) -> usize {
        let width = self.width as isize;
        at.wrapping_add_signed([-width, width, -1, 1][direction.index()])
    }

    /// The squares that the player could reach with every box gone, nearest first.
    pub fn interior(&self) -> Vec<usize> {
        self.flood().unwrap_or_default()
    }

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

    /// Whether the grid's edge is all wall, as in generated levels, which spares the flood.
    fn is_framed(&self) -> bool {
        let solid = |row: &[Tile]| row.iter().all(|&tile| tile == Tile::WALL);
        let mut rows = self.tiles.chunks_exact(self.width);
        rows.next().is_some_and(solid)
            && rows.next_back().is_some_and(solid)
            && rows.all(|row| row[0] == Tile::WALL && row[self.width - 1] == Tile::WALL)
    }

    /// The interior, or the first square on the grid's edge that the player reaches.
    fn flood(&self) -> Result<Vec<usize>, usize> {
        let mut closed: Vec<bool> = self.tiles.iter().map(|tile| tile.has(Tile::WALL)).collect();
        let mut reached = Vec::with_capacity(self.tiles.len());
        reached.push(self.player);
        closed[self.player] = true;
        let (last_row, last_column) = (self.height() - 1, self.width - 1);
        let mut next = 0;
        while let Some(&at) = reached.get(next) {
            let Square { row, column } = self.square(at);
            if row == 0 || column == 0 || row == last_row || column == last_column {
                return Err(at);
            }
            for to in Direction::ALL.map(|direction| self.beside(at, direction)) {
                if !std::mem::replace(&mut closed[to], true) {
                    reached.push(to);
                }
            }
            next += 1;
        }
        Ok(reached)
    }
}

/// Levels for the tests of every layer.
#[cfg(test)]
pub(crate) mod testing {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::{Flaw, Level, Tile};

    /// XSB rows with `|` between them.
    pub fn try_level(rows: &str) -> Result<Level, Flaw> {
        let width = rows.split('|').map(str::len).max().unwrap();
        let tile = |symbol| Tile([0, 1, 2, 4, 6, 8, 12][" #$.*@+".find(symbol).unwrap()]);
        let padded: String = rows.split('|').map(|row| format!("{row:width$}")).collect();
        Level::new(width, padded.chars().map(tile).collect())
    }

    pub fn level(rows: &str) -> Level {
        try_level(rows).unwrap()
    }

    pub struct Dice(ChaCha8Rng);

    impl Dice {
        pub fn new(seed: u64) -> Self {
            Self(ChaCha8Rng::seed_from_u64(seed))
        }

        pub fn below(&mut self, limit: usize) -> usize {
            self.0.next_u32() as usize % limit
        }

        /// A room with everything strewn at random. Most such levels are impossible.
        pub fn level(
            &mut self,
            width: usize,
            height: usize,
            boxes: usize,
            wall_percent: usize,
        ) -> Level {
            let mut tiles = vec![Tile::WALL; (width + 2) * (height + 2)];
            let square = |at: usize| (at / width + 1) * (width + 2) + at % width + 1;
            for at in 0..width * height {
                tiles[square(at)] =
                    if self.below(100) < wall_percent { Tile::WALL } else { Tile::FLOOR };
            }
            let pieces = [Tile::BOX, Tile::GOAL].repeat(boxes).into_iter().chain([Tile::PLAYER]);
            for piece in pieces {
                let rivals = if piece == Tile::GOAL { piece } else { Tile::BOX };
                let mut places = std::iter::repeat_with(|| square(self.below(width * height)));
                let at = places.find(|&at| !tiles[at].has(rivals)).unwrap();
                tiles[at] = tiles[at].without(Tile::WALL).with(piece);
            }
            Level::new(width + 2, tiles).unwrap()
        }

        /// A solvable level: the boxes start on the goals, and the player pulls them about.
        pub fn solvable(
            &mut self,
            width: usize,
            height: usize,
            boxes: usize,
            wall_percent: usize,
            steps: usize,
        ) -> Level {
            let level = self.level(width, height, boxes, wall_percent);
            let homed = |tile: &Tile| {
                if tile.has(Tile::BOX) {
                    Tile::BOX_ON_GOAL
                } else {
                    tile.without(Tile::GOAL).without(Tile::PLAYER)
                }
            };
            let mut tiles: Vec<Tile> = level.tiles.iter().map(homed).collect();
            let mut player = level.player;
            for _ in 0..steps {
                let way = super::Direction::from_index(self.below(4));
                let (to, behind) =
                    (level.beside(player, way), level.beside(player, way.opposite()));
                if !tiles[to].has(Tile::WALL.with(Tile::BOX)) {
                    if tiles[behind].has(Tile::BOX) && self.below(4) > 0 {
                        tiles[behind] = tiles[behind].without(Tile::BOX);
                        tiles[player] = tiles[player].with(Tile::BOX);
                    }
                    player = to;
                }
            }
            tiles[player] = tiles[player].with(Tile::PLAYER);
            Level::new(level.width, tiles).unwrap()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::testing::{level, try_level};
    use super::*;

    #[test]
    fn each_flaw_is_found() {
        let flaw = |rows| try_level(rows).unwrap_err();
        assert_eq!(flaw("#####|# $.#|#####"), Flaw::NoPlayer);
        assert_eq!(flaw("######|#@$.@#|######"), Flaw::SecondPlayer(Square { row: 1, column: 4 }));
        assert_eq!(flaw("#####|#@$.#|### #"), Flaw::Open(Square { row: 2, column: 3 }));
        assert_eq!(flaw("######|#@$$.#|######").to_string(), "the level has 2 boxes but 1 goal");
        assert_eq!(flaw("###|#@#|###"), Flaw::NoBox);
        assert_eq!(Level::new(256, vec![Tile::WALL; 768]), Err(Flaw::TooLarge));
        assert_eq!(Level::new(0, Vec::new()), Err(Flaw::NoPlayer));
    }

    #[test]
    fn a_shape_ignores_turns_mirrors_and_decoration() {
        let shape = level("#####|#@$.#|# ###|###").shape();
        assert_eq!(level(" ### ###|#.$@##*#| ## ####|   #").shape(), shape);
        assert_eq!(level("#####|#@$.#|# *##|####").shape(), shape);
        assert_eq!(level("####|#@ #|#$##|#.#|###").shape(), shape);
        assert_ne!(level("#####|#@$.#|### #|  ###").shape(), shape);
        // The walled-off pair makes this one impossible, so it is another puzzle.
        assert_ne!(level("########|#@$.#$.#|# ######|###").shape(), shape);
    }
}
