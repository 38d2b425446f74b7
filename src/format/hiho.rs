//! Boards and scripts of hihoCoder's 推箱子: `WIDTH HEIGHT SCRIPTS`, the rows, then the scripts.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::board_text::{self, BoardText, Size};
use super::scan::{Cursor, Line, Scan, Scanner, after_line_end, leading_number};
use super::{Problem, gap, script_text};
use crate::board::{Board, MAX_SIDE};
use crate::diagnostic::Diagnostic;
use crate::error::Result;
use crate::input::{Input, Window};
use crate::text::{self, counted, grouped, push_number};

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

/// A window is left this far before its end, so that a script across the seam takes the fast path too.
const WINDOW_MARGIN: usize = 16 << 10;

/// What a script costs beyond its keys, in keys: about the size of its row, which waits in memory.
const SCRIPT_WEIGHT: usize = 200;

/// What a bad script costs on top, for its message.
const FAULT_WEIGHT: usize = 200;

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
    spans: Vec<Span>,
    unusual: Vec<Unusual>,
}

/// Where a script's keys lie in the window. With no `start`, `end` is an index of an [`Unusual`].
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

/// Keys never start a window, since their length comes first.
const NO_START: u32 = 0;

/// The tidied keys of a script that is not spelled as the statement has it, or its fault.
type Unusual = Result<Box<[u8]>, Arc<Diagnostic>>;

impl Scripts {
    /// Each script's keys, all of `udlr`, or its fault. A bad board is every script's fault.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<&[u8], &Arc<Diagnostic>>> + Clone {
        let (window, fault): (&[u8], _) = (&self.window, self.board.as_ref().err());
        self.spans.iter().map(move |&Span { start, end }| match fault {
            Some(fault) => Err(fault),
            None if start == NO_START => self.unusual[end as usize].as_deref(),
            None => Ok(&window[start as usize..end as usize]),
        })
    }

    /// Whether the board and all these scripts are free of faults.
    pub fn is_sound(&self) -> bool {
        self.board.is_ok() && self.unusual.iter().all(Result::is_ok)
    }

    fn push_unusual(&mut self, script: Unusual) {
        self.spans.push(Span { start: NO_START, end: self.unusual.len() as u32 });
        self.unusual.push(script);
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
        self.scanner.top_up(WINDOW_MARGIN)?;
        let mut run = Scripts {
            case: self.case,
            first_number: open.taken + 1,
            declared: open.declared,
            board: open.board.clone(),
            window: self.input().window().0.clone(),
            spans: Vec::with_capacity((open.declared - open.taken).min(MOST_PLACES_KEPT) as usize),
            unusual: Vec::new(),
        };
        loop {
            let is_in_window = Arc::ptr_eq(&run.window, self.input().window().0);
            if self.use_fast_path && is_in_window && open.filler.is_none() {
                self.take_clean_scripts(&mut open, room, &mut run.spans);
            }
            if open.taken == open.declared {
                self.extra_script(&open)?
                    .into_iter()
                    .for_each(|fault| run.push_unusual(Err(fault)));
                *room = room.saturating_sub(1);
                return Ok(Some(run));
            }
            if *room == 0 || !is_in_window || self.scanner.runs_low(WINDOW_MARGIN) {
                self.open = Some(open);
                return Ok(Some(run));
            }
            let script = self.next_unusual_script(&mut open)?;
            *room = room.saturating_sub(
                SCRIPT_WEIGHT + script.as_ref().map_or(FAULT_WEIGHT, |keys| keys.len()),
            );
            run.push_unusual(script);
            open.taken += 1;
        }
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

    fn take_clean_scripts(
        &mut self,
        open: &mut OpenBoard,
        room: &mut usize,
        spans: &mut Vec<Span>,
    ) {
        let (window, first) = self.input().window();
        let (window, wanted): (&[u8], _) = (window, open.declared - open.taken);
        let (mut count, mut room_left) = (0, *room);
        if wanted == 0 || room_left == 0 {
            return;
        }
        let at = script_text::take_clean(window, first, |keys| {
            spans.push(Span { start: keys.start as u32, end: keys.end as u32 });
            room_left = room_left.saturating_sub(SCRIPT_WEIGHT + keys.len());
            count += 1;
            count < wanted && room_left > 0
        });
        self.scanner.skip(at - first, count);
        open.taken += count;
        *room = room_left;
    }

    fn next_unusual_script(&mut self, open: &mut OpenBoard) -> Result<Unusual> {
        if let Some(fault) = &open.filler {
            return Ok(Err(fault.clone()));
        }
        self.scanner.take(|cursor| {
            while cursor.line_if(|line, _| Ok(is_comment(line)))?.is_some() {}
            if let Some(line) = cursor.line_if(|line, _| Ok(!Problem::Hiho.is_header(line)))? {
                let script = script_text::parse(line, cursor, open.taken + 1 == open.declared)?;
                return Ok(script.map(Box::from).map_err(Arc::new));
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
            Ok(Err(open.filler.insert(fault).clone()))
        })
    }

    /// A fault, if scripts go on past the declared number.
    fn extra_script(&mut self, open: &OpenBoard) -> Result<Option<Arc<Diagnostic>>> {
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
        Ok(fault.map(Arc::new))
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

fn is_comment(line: Line) -> bool {
    matches!(text::skip_blanks(line.text), [b'#' | b';', ..] | [b'/', b'/', ..])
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
pub(super) fn starts_whole_board(line: Line, after: Cursor) -> Scan<bool> {
    let size = line
        .numbers()
        .filter(|&[_, _, scripts]| scripts <= MAX_SCRIPTS)
        .and_then(|[columns, rows, _]| Size::new(rows, columns));
    size.map_or(Ok(false), |size| board_text::is_whole(ALPHABET, size, after))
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
