//! The clean form: what the tolerant reader understands, in the statement's exact syntax.

use std::sync::Arc;

use super::Listener;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::format::{Problem, hiho, poj};
use crate::input::Input;

type Write<'a> = dyn FnMut(&[u8], &mut dyn Listener) -> Result<()> + 'a;

/// The clean form of a whole input. A case that cannot be read is an error.
pub fn clean_form(input: Input, problem: Problem) -> Result<Vec<u8>> {
    let (name, mut clean, mut faults) = (input.name().clone(), Vec::new(), Vec::new());
    let mut write = |text: &[u8], _: &mut dyn Listener| {
        clean.extend_from_slice(text);
        Ok(())
    };
    rewrite(input, problem, &mut write, &mut faults)?;
    faults.first().map_or(Ok(clean), |fault| Err(Error::refused(name, fault.to_string())))
}

/// Writes whole lines until a case cannot be read. Reports each such case, and says if there was none.
pub(super) fn rewrite(
    input: Input,
    problem: Problem,
    write: &mut Write,
    listener: &mut dyn Listener,
) -> Result<bool> {
    let mut sink = Sink { write, listener, text: Vec::new(), is_whole: true };
    match problem {
        Problem::Hiho => rewrite_scripts(hiho::Reader::new(input), &mut sink)?,
        Problem::Poj => rewrite_mazes(poj::Reader::new(input), &mut sink)?,
    }
    Ok(sink.is_whole)
}

struct Sink<'a, 'w> {
    write: &'a mut Write<'w>,
    listener: &'a mut dyn Listener,
    text: Vec<u8>,
    is_whole: bool,
}

impl Sink<'_, '_> {
    fn fault(&mut self, fault: Diagnostic) {
        self.is_whole = false;
        self.listener.violation(fault);
    }

    fn flush(&mut self, input: &Input) -> Result<()> {
        if self.is_whole {
            (self.write)(&self.text, self.listener)?;
        }
        self.text.clear();
        self.listener.progress(input.stored_position());
        Ok(())
    }
}

fn rewrite_mazes(mut reader: poj::Reader, sink: &mut Sink) -> Result<()> {
    loop {
        let mazes = reader.next_chunk()?;
        if mazes.is_empty() {
            sink.text.extend_from_slice(poj::END_OF_SET);
            return sink.flush(reader.input());
        }
        for maze in mazes {
            // Joining two sets would renumber the answers of the second.
            if maze.number == 1 && maze.case > 1 {
                sink.text.extend_from_slice(poj::END_OF_SET);
            }
            match maze.board {
                Ok(board) => poj::write_maze(&board, &mut sink.text),
                Err(fault) => sink.fault(*fault),
            }
        }
        sink.flush(reader.input())?;
    }
}

fn rewrite_scripts(mut reader: hiho::Reader, sink: &mut Sink) -> Result<()> {
    let mut last_fault: Option<Arc<Diagnostic>> = None;
    loop {
        let runs = reader.next_chunk()?;
        if runs.is_empty() {
            return Ok(());
        }
        for run in &runs {
            if let (1, Ok(board)) = (run.first_number, &run.board) {
                hiho::write_board(board, run.declared, &mut sink.text);
            }
            for script in run.iter() {
                match script {
                    Ok(keys) => hiho::write_script(keys, &mut sink.text),
                    // One fault can spoil many scripts.
                    Err(fault) if last_fault.as_ref() == Some(fault) => {}
                    Err(fault) => sink.fault(Diagnostic::clone(last_fault.insert(fault.clone()))),
                }
            }
        }
        sink.flush(reader.input())?;
    }
}
