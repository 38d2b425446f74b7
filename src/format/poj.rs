//! Mazes of "Pushing Boxes" (POJ 1475): `ROWS COLUMNS`, the rows, and `0 0` after the last maze.

use super::alphabet::Alphabet;
use super::board_text::{BoardText, Size, is_whole, parse_clean};
use super::scan::{Cursor, Line, Scan, Scanner, after_line_end, leading_number};
use super::{Problem, gap};
use crate::board::{Board, MAX_SIDE};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::input::Input;
use crate::text::push_number;

pub const ALPHABET: Alphabet = Alphabet(*b"#.SBT");

/// The line that closes a set of mazes.
pub const END_OF_SET: &[u8] = b"0 0\n";

/// The answer for a maze that has no path.
pub const IMPOSSIBLE: &[u8] = b"Impossible.";

/// About a millisecond's work, in [`Maze::weight`].
pub const CHUNK_CELLS: usize = 200_000;

/// What a maze costs beyond its cells, in cells.
const CELLS_OF_OVERHEAD: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    /// Its place in the file, from 1.
    pub case: u64,
    /// Its place in its set, from 1: the `k` of `Maze #k`.
    pub number: u64,
    pub board: Result<Board, Box<Diagnostic>>,
}

impl Maze {
    /// The work that it stands for, in cells.
    #[inline]
    pub fn weight(&self) -> usize {
        CELLS_OF_OVERHEAD
            + self.board.as_ref().map_or(0, |board| board.grid().rows() * board.grid().columns())
    }
}

/// Splits and parses mazes, as an iterator. A bad maze keeps its place.
pub struct Reader {
    scanner: Scanner,
    case: u64,
    number: u64,
    after_fault: bool,
    saw_end_of_set: bool,
    use_fast_path: bool,
}

enum Item {
    Maze { board: Result<Board, Diagnostic>, ends_cleanly: bool },
    EndOfSet,
}

impl Reader {
    pub fn new(input: Input) -> Self {
        Self {
            scanner: Scanner::new(input),
            case: 0,
            number: 0,
            after_fault: false,
            saw_end_of_set: false,
            use_fast_path: true,
        }
    }

    /// The plain twin: reads clean text the slow way too.
    pub fn plain(input: Input) -> Self {
        Self { use_fast_path: false, ..Self::new(input) }
    }

    pub fn input(&self) -> &Input {
        self.scanner.input()
    }

    /// The next mazes, enough to hand to a thread. Empty at the end of the input.
    pub fn next_chunk(&mut self) -> Result<Vec<Maze>> {
        let (mut mazes, mut cells) = (Vec::new(), 0);
        while cells < CHUNK_CELLS
            && let Some(maze) = self.next().transpose()?
        {
            cells += maze.weight();
            mazes.push(maze);
        }
        Ok(mazes)
    }

    #[inline]
    fn next_clean(&mut self) -> Option<Board> {
        let text = self.scanner.input().rest();
        let (rows, rest) = leading_number(text)?;
        let (columns, rest) = leading_number(rest.strip_prefix(b" ")?)?;
        let (board, rest) =
            parse_clean(ALPHABET, Size::new(rows, columns)?, after_line_end(rest)?)?;
        // Anything but a number here could be a row too many.
        rest.first().filter(|byte| byte.is_ascii_digit())?;
        self.scanner.skip(text.len() - rest.len(), rows + 1);
        Some(board)
    }

    fn next_any(&mut self) -> Result<Option<Result<Board, Diagnostic>>> {
        loop {
            let gap =
                gap::skip(&mut self.scanner, Problem::Poj, std::mem::take(&mut self.after_fault))?;
            if let Some(fault) = gap.broken_case {
                return Ok(Some(Err(fault)));
            }
            if gap.ends_input {
                let is_poj = self.case > 0 || self.saw_end_of_set;
                return if is_poj { Ok(None) } else { Err(Problem::Poj.no_case_in(self.input())) };
            }
            match self.scanner.take(parse_item)? {
                Item::EndOfSet => (self.number, self.saw_end_of_set) = (0, true),
                Item::Maze { board, ends_cleanly } => {
                    self.after_fault = !ends_cleanly;
                    return Ok(Some(board));
                }
            }
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Maze>;

    #[inline]
    fn next(&mut self) -> Option<Result<Maze>> {
        let clean = if self.use_fast_path && !self.after_fault { self.next_clean() } else { None };
        let board = match clean {
            Some(board) => Ok(board),
            None => match self.next_any().transpose()? {
                Ok(board) => board.map_err(Box::new),
                Err(error) => return Some(Err(error)),
            },
        };
        self.case += 1;
        self.number += 1;
        Some(Ok(Maze { case: self.case, number: self.number, board }))
    }
}

/// Parses from a line that is a header.
fn parse_item(cursor: &mut Cursor) -> Scan<Item> {
    let header = cursor.line()?.and_then(|line| Some((line, line.numbers()?)));
    let Some((header, [rows, columns])) = header.filter(|&(_, sides)| sides != [0, 0]) else {
        return Ok(Item::EndOfSet);
    };
    let size = match Size::of_header(header, rows, columns) {
        Ok(size) => size,
        Err(fault) => return Ok(Item::Maze { board: Err(fault), ends_cleanly: false }),
    };
    let mut rows = Vec::new();
    while rows.len() <= MAX_SIDE {
        let is_due = rows.len() < size.rows;
        let is_row = |line, _| {
            Ok(if is_due { !Problem::Poj.is_header(line) } else { is_extra_row(line, size) })
        };
        let Some(row) = cursor.line_if(is_row)? else { break };
        rows.push(row);
    }
    let (ends_cleanly, is_last_in_file) = (rows.len() == size.rows, cursor.peek()?.is_none());
    let header_order = "rows first, then columns";
    let board =
        BoardText { alphabet: ALPHABET, header, header_order, size, rows, is_last_in_file }.parse();
    Ok(Item::Maze { board, ends_cleanly })
}

/// Whether a line after the last declared row is one more, rather than a title or a rule of `#`.
fn is_extra_row(line: Line, size: Size) -> bool {
    let census = ALPHABET.census(line);
    // `TEST` is nearly all pieces, and is no row.
    let has_one_slip = census.foreign == 1 && census.pieces == 0 && census.width > 2;
    let fits = census.width == size.columns && (census.is_row() || has_one_slip);
    !line.starts_with_digit() && (fits || census.is_row() && census.walls < census.width)
}

/// Whether a line is a header with a faultless maze after it.
pub(super) fn starts_whole_board(line: Line, after: Cursor) -> Scan<bool> {
    let size = line.numbers().and_then(|[rows, columns]| Size::new(rows, columns));
    size.map_or(Ok(false), |size| is_whole(ALPHABET, size, after))
}

/// Whether a line shaped like a header is one, when it comes after a fault.
pub(super) fn resumes_at(header: Line, after: Cursor) -> Scan<bool> {
    Ok(header.numbers() == Some([0, 0])
        || after.peek()?.is_some_and(|row| ALPHABET.census(row).resembles_row()))
}

/// Appends a maze in the statement's exact syntax.
pub fn write_maze(board: &Board, out: &mut Vec<u8>) {
    push_number(out, board.grid().rows() as u64);
    out.push(b' ');
    push_number(out, board.grid().columns() as u64);
    out.push(b'\n');
    ALPHABET.write_rows(board, out);
}

/// Appends the judges' output for maze `number`: a path, or [`IMPOSSIBLE`].
#[inline]
pub fn write_answer(number: u64, answer: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(b"Maze #");
    push_number(out, number);
    out.push(b'\n');
    out.extend_from_slice(answer);
    out.extend_from_slice(b"\n\n");
}
