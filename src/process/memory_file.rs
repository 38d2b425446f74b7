//! Standard input and output as files in memory.
//!
//! Unlike pipes they cannot fill up and block, and need no copying while the clock runs. Unlike
//! files on disk, a confined program may reopen them as `/dev/stdin` and `/dev/stdout`.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, RawFd};
use std::path::Path;

use super::sys::check;

/// Input that no program can change. One value serves any number of runs, even at once.
#[derive(Debug)]
pub struct Stdin(File);

impl Stdin {
    pub fn from_bytes(bytes: &[u8]) -> io::Result<Self> {
        Self::filled(|file| file.write_all(bytes))
    }

    pub fn from_file(path: &Path) -> io::Result<Self> {
        let mut source = File::open(path)?;
        Self::filled(|file| io::copy(&mut source, file).map(drop))
    }

    fn filled(fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Self> {
        let mut file = memory_file(c"stdin", libc::MFD_ALLOW_SEALING)?;
        fill(&mut file)?;
        let seals =
            libc::F_SEAL_WRITE | libc::F_SEAL_GROW | libc::F_SEAL_SHRINK | libc::F_SEAL_SEAL;
        // SAFETY: the descriptor is open, and this request takes an integer.
        check(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, seals) })?;
        Ok(Self(file))
    }

    pub(super) fn descriptor(&self) -> RawFd {
        self.0.as_raw_fd()
    }
}

/// Where one run's standard output collects.
pub(super) struct Stdout(File);

impl Stdout {
    pub fn new() -> io::Result<Self> {
        memory_file(c"stdout", 0).map(Self)
    }

    pub fn descriptor(&self) -> RawFd {
        self.0.as_raw_fd()
    }

    pub fn into_bytes(self, at_most: u64) -> io::Result<Vec<u8>> {
        let length = self.0.metadata()?.len().min(at_most);
        let mut bytes = Vec::with_capacity(length.try_into().unwrap_or(0));
        self.0.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn memory_file(name: &CStr, flags: libc::c_uint) -> io::Result<File> {
    // SAFETY: `name` ends in a NUL.
    let fd = check(unsafe { libc::memfd_create(name.as_ptr(), flags | libc::MFD_CLOEXEC) })?;
    // SAFETY: the descriptor is new, so nothing else owns it.
    Ok(unsafe { File::from_raw_fd(fd) })
}
