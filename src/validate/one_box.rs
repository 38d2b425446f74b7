//! The order of a poj or hiho file's lines. What a line is meant to be is judged leniently, so that
//! one slip is one violation and the audit goes on after it.

use super::spelling::{Field, Findings};
use super::{Limits, Listener, Tally};
use crate::board::MAX_SIDE;
use crate::diagnostic::Diagnostic;
use crate::format::scan::{Line, leading_number};
use crate::format::{MAX_KEYS, PIECES, Problem, hiho};
use crate::text::{counted, grouped, skip_blanks};

pub struct Auditor {
    problem: Problem,
    limits: Limits,
    due: Due,
    board: OpenBoard,
    lines: u64,
    last_ending: &'static [u8],
    boards: u64,
    scripts: u64,
    violations: u64,
}

/// What the next line should be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    Header,
    Row,
    Script,
    /// Nothing: `0 0` has been.
    End,
    /// A header, after a line that made no sense. Until one comes there is nothing to compare with.
    Recovery,
}

#[derive(Default)]
struct OpenBoard {
    header_line: u64,
    header_text: Vec<u8>,
    rows: u64,
    columns: u64,
    scripts: u64,
    rows_seen: u64,
    scripts_seen: u64,
    /// The line of each of [`PIECES`].
    pieces: [Option<u64>; 3],
}

impl OpenBoard {
    fn fault(&self, cause: String) -> Diagnostic {
        Diagnostic::new(self.header_line, &self.header_text, 0, cause)
    }
}

impl Auditor {
    pub fn new(problem: Problem, limits: Limits) -> Self {
        Self {
            problem,
            limits,
            due: Due::Header,
            board: OpenBoard::default(),
            lines: 0,
            last_ending: b"\n",
            boards: 0,
            scripts: 0,
            violations: 0,
        }
    }

    pub fn report(&mut self, violation: Diagnostic, listener: &mut dyn Listener) {
        self.violations += 1;
        listener.violation(violation);
    }

    /// Takes whole lines. Only the file's last may lack its end.
    pub fn feed(&mut self, mut text: &[u8], listener: &mut dyn Listener) {
        while !text.is_empty() {
            let (line, rest) =
                text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
            let (ending, name): (&[u8], _) = match rest {
                [] => (b"", ""),
                [b'\r', b'\n', ..] => (b"\r\n", "CR LF"),
                [b'\r', ..] => (b"\r", "CR"),
                _ => (b"\n", "LF"),
            };
            text = &rest[ending.len()..];
            self.lines += 1;
            let line = Line { number: self.lines, text: line };
            let mut findings = Findings { line, found: Vec::new() };
            self.take(&mut findings);
            if ending != b"\n" && ending != self.last_ending {
                let cause = match ending {
                    b"" => "the last line has no line feed".to_owned(),
                    _ => format!("lines end in {name} from here on, not in LF"),
                };
                findings.found.push(line.fault(line.text.len(), cause));
            }
            self.last_ending = ending;
            findings.found.into_iter().for_each(|violation| self.report(violation, listener));
        }
    }

    pub fn finish(mut self, listener: &mut dyn Listener) -> Tally {
        let mut found = Vec::new();
        self.close_board(&mut found);
        let at_end = |cause: &str| Diagnostic::new(self.lines + 1, b"", 0, cause);
        if self.boards == 0 {
            found.push(at_end(if self.lines == 0 {
                "the file is empty"
            } else {
                "the file has no board"
            }));
        } else if self.problem == Problem::Poj && self.due != Due::End {
            found.push(at_end("the closing line `0 0` is missing"));
        }
        found.into_iter().for_each(|violation| self.report(violation, listener));
        let (cases, noun) = match self.problem {
            Problem::Hiho => (self.scripts, "script"),
            Problem::Poj => (self.boards, "maze"),
        };
        Tally { cases, noun, violations: self.violations }
    }

    fn take(&mut self, findings: &mut Findings) {
        let line = findings.line;
        if line.is_blank() {
            if self.due != Due::Recovery {
                findings.add(0, || "an empty line".to_owned());
            }
            return;
        }
        let is_hiho = self.problem == Problem::Hiho;
        // A hiho row of three cells with spaces between them reads as a header too.
        let may_be_header = !(is_hiho && self.due == Due::Row);
        if let Some(numbers) = may_be_header.then(|| self.header_numbers(line)).flatten() {
            self.close_board(&mut findings.found);
            return self.header(numbers, findings);
        }
        if is_hiho && self.due == Due::Row && starts_script(line) {
            self.close_rows(&mut findings.found);
        }
        let OpenBoard { header_line, rows, columns, scripts, scripts_seen, .. } = self.board;
        let too_many = |noun, declared| {
            let declared = counted(declared, noun);
            format!("a {noun} too many: the header on line {header_line} declares {declared}")
        };
        let follows_rows = self.boards > 0 && scripts_seen == 0;
        let is_extra_row = || {
            let census = self.problem.alphabet().census(line);
            follows_rows && census.is_row() && census.width as u64 == columns
        };
        match self.due {
            Due::Row => self.row(findings),
            Due::Recovery => {}
            Due::End => findings.add(0, || "text after the closing line `0 0`".to_owned()),
            _ if is_extra_row() => {
                findings.add(0, || too_many("row", rows));
            }
            Due::Script => self.script(findings),
            Due::Header if is_hiho && self.boards > 0 && starts_script(line) => {
                findings.add(0, || too_many("script", scripts));
            }
            Due::Header => {
                let form = self.problem.header_form();
                findings.add(0, || format!("expected a header `{form}`; skipping to the next one"));
                self.due = Due::Recovery;
            }
        }
    }

    /// Rows, columns and scripts.
    fn header_numbers(&self, line: Line) -> Option<[u64; 3]> {
        match self.problem {
            Problem::Hiho => {
                line.numbers().map(|[columns, rows, scripts]| [rows, columns, scripts])
            }
            Problem::Poj => line.numbers().map(|[rows, columns]| [rows, columns, 0]),
        }
    }

    fn field(&self, name: &'static str, statement: u64, lifted: u64) -> Field {
        let most = if self.limits == Limits::Statement { statement } else { lifted };
        Field { name, allowed: 1..=most }
    }

    fn header(&mut self, [rows, columns, scripts]: [u64; 3], findings: &mut Findings) {
        let side = |name| self.field(name, self.problem.max_side() as u64, MAX_SIDE as u64);
        let is_closing = self.problem == Problem::Poj && (rows, columns) == (0, 0);
        if self.due == Due::End {
            findings.add(0, || "the file goes on after the closing line `0 0`".to_owned());
        }
        let end = match self.problem {
            Problem::Poj if is_closing => {
                findings.numbers(&[(); 2].map(|()| Field { name: "the 0", allowed: 0..=0 }))
            }
            Problem::Poj => {
                findings.numbers(&[side("the number of rows"), side("the number of columns")])
            }
            Problem::Hiho => {
                if self.boards > 0 && self.limits == Limits::Statement {
                    findings.add(0, || "another board; the statement has one to a file".to_owned());
                }
                let most = hiho::STATEMENT_SCRIPTS as u64;
                let scripts = self.field("the number of scripts", most, hiho::MAX_SCRIPTS);
                findings.numbers(&[side("the width"), side("the height"), scripts])
            }
        };
        findings.no_blanks(end);
        if is_closing {
            self.due = Due::End;
            return;
        }
        let mut header_text = std::mem::take(&mut self.board.header_text);
        findings.line.text.clone_into(&mut header_text);
        let header_line = findings.line.number;
        self.board =
            OpenBoard { header_line, header_text, rows, columns, scripts, ..OpenBoard::default() };
        self.boards += 1;
        self.due = if rows == 0 || columns == 0 { Due::Recovery } else { Due::Row };
    }

    fn row(&mut self, findings: &mut Findings) {
        let (alphabet, line, board) = (self.problem.alphabet(), findings.line, &mut self.board);
        let legend = || format!("a board holds {}", alphabet.legend());
        let width = findings.letters(0, alphabet.0, legend) as u64;
        let characters = PIECES.map(|(tile, _)| alphabet.character(tile));
        for (offset, byte) in line.text.iter().map(u8::to_ascii_uppercase).enumerate() {
            let Some(piece) = characters.iter().position(|&known| known == byte) else { continue };
            match board.pieces[piece] {
                None => board.pieces[piece] = Some(line.number),
                Some(first) => findings.add(offset, || {
                    format!("another {}; the first is on line {first}", PIECES[piece].1)
                }),
            }
        }
        if width != board.columns {
            let OpenBoard { header_line, rows, columns, .. } = *board;
            let offset = line.marks().nth(columns as usize).map_or(line.text.len(), |(at, _)| at);
            let hint = if width == rows { "; are its sides swapped?" } else { "" };
            findings.add(offset, || {
                let found = counted(width, "cell");
                format!("this row has {found}, and the header on line {header_line} declares {columns}{hint}")
            });
        }
        board.rows_seen += 1;
        if board.rows_seen == board.rows {
            self.close_rows(&mut findings.found);
        }
    }

    fn script(&mut self, findings: &mut Findings) {
        let Some((length, rest)) = leading_number(skip_blanks(findings.line.text)) else {
            return findings.add(0, || "expected a script on one line: `LENGTH KEYS`".to_owned());
        };
        let field = self.field("the length", hiho::STATEMENT_KEYS as u64, MAX_KEYS);
        let mut offset = findings.numbers(&[field]);
        if !rest.is_empty() {
            offset = findings.one_space(offset);
        }
        let legend = || "a script holds u, d, l and r".to_owned();
        let keys = findings.letters(offset, *b"udlr", legend) as u64;
        if keys != length && length <= MAX_KEYS {
            let (declared, found) = (counted(length, "key"), grouped(keys));
            findings.add(0, || format!("this script declares {declared} and has {found}"));
        }
        self.scripts += 1;
        self.board.scripts_seen += 1;
        if self.board.scripts_seen == self.board.scripts {
            self.due = Due::Header;
        }
    }

    fn close_rows(&mut self, found: &mut Vec<Diagnostic>) {
        let board = &self.board;
        if board.rows_seen < board.rows {
            found.push(board.fault(shortfall(board.rows, "row", board.rows_seen)));
        }
        for ((tile, name), _) in PIECES.iter().zip(board.pieces).filter(|(_, line)| line.is_none())
        {
            let character = char::from(self.problem.alphabet().character(*tile));
            found.push(board.fault(format!("this board has no {name} ('{character}')")));
        }
        self.due = if board.scripts > 0 { Due::Script } else { Due::Header };
    }

    fn close_board(&mut self, found: &mut Vec<Diagnostic>) {
        if self.due == Due::Row {
            self.close_rows(found);
        }
        if self.due == Due::Script {
            let board = &self.board;
            found.push(board.fault(shortfall(board.scripts, "script", board.scripts_seen)));
        }
    }
}

fn shortfall(declared: u64, noun: &str, seen: u64) -> String {
    format!("this header declares {}, and the board has {seen}", counted(declared, noun))
}

/// Whether a line is a number, a space and a key, as no row of a board is.
fn starts_script(line: Line) -> bool {
    leading_number(skip_blanks(line.text)).is_some_and(|(_, rest)| {
        let keys = skip_blanks(rest);
        keys.len() < rest.len() && keys.first().is_some_and(u8::is_ascii_alphabetic)
    })
}
