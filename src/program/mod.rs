//! Turns a source file, an executable or a command into a [`Program`] that can be run many times.
//!
//! A [`Toolbox`] finds each language's tools once and proves them on a hello-world, so that a
//! broken toolchain is never mistaken for a broken program.

mod choice;
mod elf;
mod files;
mod java;
mod language;
mod recipe;
mod run;
mod source;
mod toolbox;
mod toolchain;

pub use files::{SourceFile, files_under, is_litter};
pub use language::{Language, Languages, LanguagesError};
pub use run::{Fault, FaultKind, Program, Run};
pub use source::Source;
pub use toolbox::{BuildError, Sandbox, Toolbox, main_error};
