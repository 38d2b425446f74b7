//! End-to-end tests of the binary: one module for each command.

#[cfg(target_os = "linux")]
mod docs;
mod run;
#[cfg(unix)]
mod run_io;
mod support;
mod validate;
