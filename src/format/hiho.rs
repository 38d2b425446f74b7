//! Boards and scripts of hihoCoder's 推箱子: `WIDTH HEIGHT SCRIPTS`, the rows, then the scripts.

use std::ops::Range;
use std::sync::Arc;

use super::alphabet::Alphabet;
use super::board_text::{self, BoardText, Size};
use super::scan::{Cursor, Line, Scan, Scanner, after_line_end, leading_number};
use super::{Problem, gap, script_text};
use crate::board::{Board, MAX_SIDE};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::input::{Input, Window};
use crate::text::{counted, grouped, push_number};

pub const ALPHABET: Alphabet = Alphabet(*b"40132");

/// The statement's limit on the scripts of a board.
pub const STATEMENT_SCRIPTS: usize = 200;

/// The statement's limit on the keys of a script.
pub const STATEMENT_KEYS: usize = 10_000;

/// The most scripts that one board may declare.
pub const MAX_SCRIPTS: u64 = 1_000_000_000;

/// Missing scripts keep their places up to the statement's limit, so that a wild count cannot flood
/// the output.
const MOST_PLACES_KEPT: u64 = STATEMENT_SCRIPTS as u64;

/// Enough long scripts to keep the replay's lanes full, and still less than the statement's largest board.
const CHUNK_KEYS: usize = 1 << 20;

/// What a script costs beyond its keys, in keys.
const SCRIPT_WEIGHT: usize = 48;

/// A board with a run of its scripts. A board with many keys comes in several runs.
pub struct Scripts {
    /// The board's place in the file, from 1.
    pub case: u64,
    /// The first script's place on its board, from 1.
    pub first_number: u64,
    /// How many scripts the board has in all its runs.
    pub declared: u64,
    pub board: Result<Arc<Board>, Arc<Diagnostic>>,
    window: Arc<Window>,
    scripts: Vec<Script>,
}

enum Script {
    InWindow(Range<usize>),
    Tidied(Box<[u8]>),
    Bad(Arc<Diagnostic>),
}

impl Scripts {
    /// Each script's keys, all of `udlr`, or its fault. A bad board is every script's fault.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<&[u8], &Arc<Diagnostic>>> + Clone {
        let window: &[u8] = &self.window;
        self.scripts.iter().map(move |script| match (&self.board, script) {
            (Err(fault), _) | (_, Script::Bad(fault)) => Err(fault),
            (_, Script::InWindow(keys)) => Ok(&window[keys.clone()]),
            (_, Script::Tidied(keys)) => Ok(&keys[..]),
        })
    }
}

/// Splits and parses boards and scripts. A bad script keeps its place.
pub struct Reader {
    scanner: Scanner,
    case: u64,
    open: Option<OpenBoard>,
    after_fault: bool,
    use_fast_path: bool,
}

/// A board whose scripts are not all read yet.
struct OpenBoard {
    board: Result<Arc<Board>, Arc<Diagnostic>>,
    header_line: u64,
    declared: u64,
    taken: u64,
    /// Set once the text has no more scripts, and only places are left to fill.
    filler: Option<Arc<Diagnostic>>,
}

impl Reader {
    pub fn new(input: Input) -> Self {
        Self {
            scanner: Scanner::new(input),
            case: 0,
            open: None,
            after_fault: false,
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

    /// The next runs of scripts, about a million keys in all. Empty at the end of the input.
    pub fn next_chunk(&mut self) -> Result<Vec<Scripts>> {
        let (mut runs, mut room) = (Vec::new(), CHUNK_KEYS);
        while room > 0
            && let Some(run) = self.next_run(&mut room)?
        {
            runs.push(run);
        }
        Ok(runs)
    }

    /// Takes the run's weight off `room`, and ends when that is used up, if not before. Windows cut
    /// runs short, but where `room` runs out depends on the content alone.
    fn next_run(&mut self, room: &mut usize) -> Result<Option<Scripts>> {
        let mut open = match self.open.take() {
            Some(open) => open,
            None => {
                let Some(open) = self.open_board()? else { return Ok(None) };
                self.case += 1;
                let cells = open.board.as_ref().map_or(0, |board| board.grid().cell_count());
                *room = room.saturating_sub(SCRIPT_WEIGHT + cells / 8).max(1);
                open
            }
        };
        let window = self.input().window().0.clone();
        let mut scripts =
            Vec::with_capacity((open.declared - open.taken).min(MOST_PLACES_KEPT) as usize);
        let (first_number, declared, board) = (open.taken + 1, open.declared, open.board.clone());
        loop {
            if open.taken == open.declared {
                scripts.extend(self.extra_script(&open)?);
                *room = room.saturating_sub(1);
                break;
            }
            if *room == 0 || !Arc::ptr_eq(&window, self.input().window().0) {
                self.open = Some(open);
                break;
            }
            let script = self.next_script(&mut open)?;
            let keys = match &script {
                Script::InWindow(keys) => keys.len(),
                Script::Tidied(keys) => keys.len(),
                Script::Bad(_) => 4 * SCRIPT_WEIGHT,
            };
            *room = room.saturating_sub(SCRIPT_WEIGHT + keys);
            scripts.push(script);
            open.taken += 1;
        }
        Ok(Some(Scripts { case: self.case, first_number, declared, board, window, scripts }))
    }

    fn open_board(&mut self) -> Result<Option<OpenBoard>> {
        if let Some(open) =
            (self.use_fast_path && !self.after_fault).then(|| self.open_clean_board()).flatten()
        {
            return Ok(Some(open));
        }
        let mut gap =
            gap::skip(&mut self.scanner, Problem::Hiho, std::mem::take(&mut self.after_fault))?;
        if gap.broken_case.is_none() && !gap.ends_input {
            match self.scanner.take(parse_board)? {
                Some(Ok(open)) => return Ok(Some(open)),
                Some(Err(fault)) => {
                    gap = gap::Gap {
                        broken_case: Some(fault),
                        ..gap::skip(&mut self.scanner, Problem::Hiho, true)?
                    };
                }
                None => {}
            }
        }
        match gap.broken_case {
            Some(fault) => Ok(Some(OpenBoard::all_bad(fault, gap.scripts))),
            None if self.case == 0 => Err(Problem::Hiho.no_case_in(self.input())),
            None => Ok(None),
        }
    }

    fn open_clean_board(&mut self) -> Option<OpenBoard> {
        let text = self.input().rest();
        let (columns, rest) = leading_number(text)?;
        let (rows, rest) = leading_number(rest.strip_prefix(b" ")?)?;
        let (declared, rest) = leading_number(rest.strip_prefix(b" ")?)?;
        let size = Size::new(rows, columns).filter(|_| declared <= MAX_SCRIPTS)?;
        let (board, rest) = board_text::parse_clean(ALPHABET, size, after_line_end(rest)?)?;
        // Anything but a script here could be a row too many.
        let (_, first_script) = leading_number(rest)?;
        matches!(first_script, [b' ', b'u' | b'd' | b'l' | b'r', ..]).then_some(())?;
        let header_line = self.scanner.next_line_number();
        self.scanner.skip(text.len() - rest.len(), rows + 1);
        Some(OpenBoard {
            board: Ok(Arc::new(board)),
            header_line,
            declared,
            taken: 0,
            filler: None,
        })
    }

    #[inline]
    fn next_script(&mut self, open: &mut OpenBoard) -> Result<Script> {
        if self.use_fast_path
            && open.filler.is_none()
            && let Some((keys, end)) = script_text::parse_clean(self.input().rest())
        {
            let start = self.input().window().1;
            self.scanner.skip(end, 1);
            return Ok(Script::InWindow(start + keys.start..start + keys.end));
        }
        self.next_unusual_script(open)
    }

    #[cold]
    fn next_unusual_script(&mut self, open: &mut OpenBoard) -> Result<Script> {
        if let Some(fault) = &open.filler {
            return Ok(Script::Bad(fault.clone()));
        }
        self.scanner.take(|cursor| {
            if let Some(line) = cursor.line_if(|line, _| Ok(!Problem::Hiho.is_header(line)))? {
                return Ok(
                    match script_text::parse(line, cursor, open.taken + 1 == open.declared)? {
                        Ok(keys) => Script::Tidied(keys.into()),
                        Err(fault) => Script::Bad(Arc::new(fault)),
                    },
                );
            }
            let (found, declared, header_line) =
                (open.taken, counted(open.declared, "script"), open.header_line);
            let count = format!(
                "after {found} of the {declared} that the header on line {header_line} declares"
            );
            let fault = Arc::new(match cursor.peek()? {
                Some(next_header) => {
                    next_header.fault_at_start(format!("the next board starts {count}"))
                }
                None => cursor.fault_at_end(format!("the file is cut short {count}")),
            });
            open.declared = open.declared.min(open.taken + MOST_PLACES_KEPT);
            Ok(Script::Bad(open.filler.insert(fault).clone()))
        })
    }

    /// A fault, if scripts go on past the declared number.
    fn extra_script(&mut self, open: &OpenBoard) -> Result<Option<Script>> {
        if open.filler.is_some() {
            return Ok(None);
        }
        let fault = self.scanner.take(|cursor| {
            let is_script =
                |&line: &Line| script_text::resembles_script(line) || line.numbers() == Some([0]);
            Ok(cursor.peek()?.filter(is_script).map(|line| {
                let (declared, header_line) = (counted(open.declared, "script"), open.header_line);
                line.fault_at_start(format!(
                    "a script too many: the header on line {header_line} declares {declared}"
                ))
            }))
        })?;
        self.after_fault = fault.is_some();
        Ok(fault.map(|fault| Script::Bad(Arc::new(fault))))
    }
}

impl OpenBoard {
    /// A case of which only the fault and the number of scripts are known.
    fn all_bad(fault: Diagnostic, scripts: u64) -> Self {
        let (header_line, fault) = (fault.line(), Arc::new(fault));
        Self {
            board: Err(fault.clone()),
            header_line,
            declared: scripts.max(1),
            taken: 0,
            filler: Some(fault),
        }
    }
}

/// Parses from a line that is a header. The error is for a header whose figures are of no use.
fn parse_board(cursor: &mut Cursor) -> Scan<Option<Result<OpenBoard, Diagnostic>>> {
    let Some((header, [columns, rows, declared])) =
        cursor.line()?.and_then(|line| Some((line, line.numbers()?)))
    else {
        return Ok(None);
    };
    let size = match Size::of_header(header, rows, columns) {
        Ok(_) if declared > MAX_SCRIPTS => {
            let cause =
                format!("the number of scripts is over the limit of {}", grouped(MAX_SCRIPTS));
            return Ok(Some(Err(header.fault_at_start(cause))));
        }
        Ok(size) => size,
        Err(fault) => return Ok(Some(Err(fault))),
    };
    let mut rows = Vec::new();
    while rows.len() <= MAX_SIDE {
        let is_due = rows.len() < size.rows;
        let is_row = |line, after| {
            let fits = if is_due {
                !script_text::resembles_script(line)
            } else {
                is_extra_row(line, after)?
            };
            Ok(fits && !starts_whole_board(line, after)?)
        };
        let Some(row) = cursor.line_if(is_row)? else { break };
        rows.push(row);
    }
    let (header_order, is_last_in_file) = ("width first, then height", cursor.peek()?.is_none());
    Ok(Some(
        match (BoardText { alphabet: ALPHABET, header, header_order, size, rows, is_last_in_file })
            .parse()
        {
            Err(fault) if declared == 0 => Err(fault),
            board => {
                let board = board.map(Arc::new).map_err(Arc::new);
                Ok(OpenBoard {
                    board,
                    header_line: header.number,
                    declared,
                    taken: 0,
                    filler: None,
                })
            }
        },
    ))
}

/// Whether a line after the last declared row is one more. It could also be an empty script, or a
/// script's length on a line of its own.
fn is_extra_row(line: Line, after: Cursor) -> Scan<bool> {
    let census = ALPHABET.census(line);
    let is_empty_script = census.width == 1 && line.numbers() == Some([0]);
    Ok(census.is_row()
        && !is_empty_script
        && !after.peek()?.is_some_and(|next| script_text::only_keys(next.text)))
}

/// Whether a line is a header with a faultless board after it. A row of three cells with spaces
/// between them looks like a header too, but no board of its own follows.
fn starts_whole_board(line: Line, mut after: Cursor) -> Scan<bool> {
    let Some(size) = line
        .numbers()
        .filter(|&[_, _, scripts]| scripts <= MAX_SCRIPTS)
        .and_then(|[columns, rows, _]| Size::new(rows, columns))
    else {
        return Ok(false);
    };
    let mut pieces = 0;
    for _ in 0..size.rows {
        match after.line()?.map(|row| ALPHABET.census(row)) {
            Some(row) if row.is_row() && row.width == size.columns && row.pieces & pieces == 0 => {
                pieces |= row.pieces
            }
            _ => return Ok(false),
        }
    }
    Ok(pieces.count_ones() == 3)
}

/// Whether a line shaped like a header is one, when it comes after a fault.
pub(super) fn resumes_at(header: Line, after: Cursor) -> Scan<bool> {
    let census = ALPHABET.census(header);
    if census.is_row() && census.width == 3 {
        return starts_whole_board(header, after);
    }
    Ok(after.peek()?.is_some_and(|row| ALPHABET.census(row).resembles_row()))
}

/// Appends a header and its board in the statement's exact syntax.
pub fn write_board(board: &Board, scripts: u64, out: &mut Vec<u8>) {
    for (number, separator) in [
        (board.grid().columns() as u64, b' '),
        (board.grid().rows() as u64, b' '),
        (scripts, b'\n'),
    ] {
        push_number(out, number);
        out.push(separator);
    }
    ALPHABET.write_rows(board, out);
}

/// Appends a script in the statement's exact syntax.
pub fn write_script(keys: &[u8], out: &mut Vec<u8>) {
    push_number(out, keys.len() as u64);
    if !keys.is_empty() {
        out.push(b' ');
        out.extend_from_slice(keys);
    }
    out.push(b'\n');
}

/// Appends the judges' output for one script.
#[inline]
pub fn write_answer(won: bool, out: &mut Vec<u8>) {
    // One store and no branch: which of the two comes next is hard to predict.
    out.extend_from_slice(if won { b"YES\n" } else { b"NO\n\n" });
    out.truncate(out.len() - usize::from(!won));
}
