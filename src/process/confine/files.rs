//! Landlock: which files a program may touch, and whom it may signal.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, PathBeneath, PathFd, RulesetAttr, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};

use crate::process::sys::check;

/// The newest Landlock whose rights these rules were written for. Older kernels enforce the part
/// that they know, and the system call filter stands in for the rest.
const WRITTEN_FOR: ABI = ABI::V6;

/// The version of Landlock that the kernel speaks.
pub fn landlock_abi() -> io::Result<u32> {
    const ASK_FOR_VERSION: libc::c_long = 1;
    // SAFETY: with this flag the call reads no memory.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION)
    };
    check(version).map(|version| version as u32)
}

/// Rules that any number of children can take upon themselves.
pub struct Ruleset(OwnedFd);

impl Ruleset {
    /// Readable paths that do not exist are left out.
    pub fn new(readable: &[PathBuf], writable: &Path, abi: u32) -> io::Result<Self> {
        let abi = ABI::from(abi as i32).min(WRITTEN_FOR);
        let special = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
        let own = PathFd::new(writable).map_err(io::Error::other)?;
        let build = || {
            let mut rules = landlock::Ruleset::default().handle_access(AccessFs::from_all(abi))?;
            if abi >= ABI::V6 {
                rules = rules.scope(Scope::from_all(abi))?;
            }
            rules
                .create()?
                .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
                .add_rules(path_beneath_rules(["/dev/null"], AccessFs::from_file(abi)))?
                .add_rule(PathBeneath::new(own, AccessFs::from_all(abi) & !special))
        };
        let descriptor: Option<OwnedFd> = build().map_err(io::Error::other)?.into();
        descriptor.map(Self).ok_or_else(|| io::Error::other("Landlock is not available"))
    }

    /// Confines the calling process for good. Unlike the crate's own call, this neither allocates
    /// nor uses up the ruleset, so a child that shares its parent's memory can make it.
    pub fn enter(&self) -> io::Result<()> {
        // SAFETY: the call takes a descriptor and flags, and reads no memory.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.0.as_raw_fd(), 0) })
            .map(drop)
    }
}
