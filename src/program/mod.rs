//! Turns a source file, an executable or a command into a [`Program`] that can be run many times.
//!
//! A [`Toolbox`] finds each language's tools once and proves them on a hello-world, so that a
//! broken toolchain is never mistaken for a broken program.

mod elf;
mod java;
mod language;
mod recipe;
mod run;
mod source;
mod toolbox;
mod toolchain;

pub use language::{Language, Languages, LanguagesError};
pub use run::{Fault, FaultKind, Program, Run};
pub use source::{Source, SourceFile, files_under, is_litter};
pub use toolbox::{BuildError, Sandbox, Toolbox};
