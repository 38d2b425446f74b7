//! Confinement without root: Landlock for files and signals, seccomp for everything else.

mod files;
mod pass;
mod syscalls;

pub(super) use files::{Ruleset, landlock_abi};
pub(super) use pass::Pass;
pub(super) use syscalls::install_filter;

/// Why this system cannot confine programs.
#[derive(Debug, thiserror::Error)]
#[error("this system cannot confine programs: {0}")]
pub struct Unconfinable(String);

/// Says whether the kernel has what confinement needs.
pub fn check_confinement() -> Result<(), Unconfinable> {
    landlock_abi().map_err(|error| {
        Unconfinable(match error.raw_os_error() {
            Some(libc::EOPNOTSUPP) => "Landlock is switched off (see `lsm=` at boot)".into(),
            _ => "Landlock is missing (it needs Linux 5.13, and a container must allow it)".into(),
        })
    })?;
    syscalls::check_support().map_err(|error| Unconfinable(format!("seccomp: {error}")))
}
