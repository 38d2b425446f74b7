//! The five characters with which each one-box format draws its boards.

use super::scan::Line;
use crate::board::{Board, Tile};

const TILES: [Tile; 5] = [Tile::Wall, Tile::Floor, Tile::Player, Tile::Box, Tile::Target];

/// The tiles that a board holds exactly once, with their names in messages.
pub const PIECES: [(Tile, &str); 3] =
    [(Tile::Player, "player"), (Tile::Box, "box"), (Tile::Target, "target")];

/// The characters for wall, floor, player, box and target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alphabet(pub [u8; 5]);

/// What a line is made of, to tell a row from a title.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// Characters, blanks aside.
    pub width: usize,
    pub foreign: usize,
    pub walls: usize,
    /// Bit `i` is set if the line holds `PIECES[i]`.
    pub pieces: u8,
}

impl Census {
    pub fn is_row(self) -> bool {
        self.foreign == 0
    }

    pub fn resembles_row(self) -> bool {
        2 * self.foreign <= self.width
    }
}

impl Alphabet {
    #[inline]
    pub fn character(self, tile: Tile) -> u8 {
        self.0[tile as usize]
    }

    /// Reads a character, in either letter case.
    #[inline]
    pub fn tile(self, character: u8) -> Option<Tile> {
        self.0
            .iter()
            .position(|&known| known == character.to_ascii_uppercase())
            .map(|index| TILES[index])
    }

    pub fn census(self, line: Line) -> Census {
        let mut census = Census::default();
        for (_, character) in line.marks() {
            census.width += 1;
            match self.tile(character) {
                None => census.foreign += 1,
                Some(Tile::Wall) => census.walls += 1,
                Some(tile) => census.pieces |= piece_index(tile).map_or(0, |index| 1 << index),
            }
        }
        census
    }

    /// The characters and their meanings, for messages.
    pub fn legend(self) -> String {
        let [wall, floor, player, box_, target] = self.0.map(char::from);
        format!("{wall} wall, {floor} floor, {player} player, {box_} box, {target} target")
    }

    /// Appends the board's rows, each with its line feed.
    pub fn write_rows(self, board: &Board, out: &mut Vec<u8>) {
        for row in 0..board.grid().rows() {
            out.extend(
                (0..board.grid().columns()).map(|column| self.character(board.tile(row, column))),
            );
            out.push(b'\n');
        }
    }
}

/// Where `tile` stands in [`PIECES`].
#[inline]
pub fn piece_index(tile: Tile) -> Option<usize> {
    PIECES.iter().position(|&(piece, _)| piece == tile)
}
