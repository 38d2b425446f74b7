//! Safe wrappers for the system calls that the standard library lacks.

use std::ffi::CString;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use libc::{c_int, c_long, pid_t};

/// Turns the C convention, -1 and `errno`, into a `Result`.
pub fn check<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Waits until some of `fds` can be read or are closed, and says which. A signal ends the wait.
pub fn readable<const N: usize>(
    fds: [BorrowedFd<'_>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polls =
        fds.map(|fd| libc::pollfd { fd: fd.as_raw_fd(), events: libc::POLLIN, revents: 0 });
    let millis = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(c_int::MAX);
    // SAFETY: `polls` has the N entries that the call is told of.
    match check(unsafe { libc::poll(polls.as_mut_ptr(), N as libc::nfds_t, millis) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(polls.map(|poll| poll.revents != 0)),
    }
}

/// A child that has been waited for, with the descendants that it had waited for itself.
pub struct Reaped {
    pub status: c_int,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// Waits for the child `pid`, or for any if it is -1. With `WNOHANG`, `None` means "still running".
pub fn reap(pid: pid_t, flags: c_int) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live values of the right type.
    let found = check(unsafe { libc::wait4(pid, &mut status, flags | libc::__WALL, &mut usage) })?;
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    Ok((found != 0).then(|| Reaped {
        status,
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * 1024,
    }))
}

/// A resource, as `setrlimit` names it, with a ceiling that this process is allowed to set.
#[derive(Clone, Copy)]
pub struct Ceiling {
    resource: c_int,
    value: libc::rlim_t,
}

impl Ceiling {
    /// `value`, or the present hard limit if that is lower.
    pub fn new(resource: c_int, value: u64) -> io::Result<Self> {
        let mut present = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live `rlimit`.
        check(unsafe { libc::getrlimit(resource as _, &mut present) })?;
        Ok(Self { resource, value: (value as libc::rlim_t).min(present.rlim_max) })
    }

    pub fn impose(self) -> io::Result<()> {
        let limit = libc::rlimit { rlim_cur: self.value, rlim_max: self.value };
        // SAFETY: the pointer is to a live `rlimit`.
        check(unsafe { libc::setrlimit(self.resource as _, &limit) }).map(drop)
    }
}

/// Blocks exactly these signals.
pub fn block_signals(signals: &[c_int]) -> io::Result<()> {
    // SAFETY: the set is emptied before use, and outlives each call.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        check(libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut())).map(drop)
    }
}

/// Sets one of `prctl`'s options that take an integer.
pub fn set_process_option(option: c_int, value: c_int) -> io::Result<()> {
    let unused: c_long = 0;
    // SAFETY: the callers' options take no pointers.
    check(unsafe { libc::prctl(option, c_long::from(value), unused, unused, unused) }).map(drop)
}

pub fn page_size() -> u64 {
    // SAFETY: `sysconf` only reads a constant.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}

/// The unit of the times in `/proc`.
pub fn clock_tick() -> Duration {
    // SAFETY: `sysconf` only reads a constant.
    Duration::from_secs(1) / unsafe { libc::sysconf(libc::_SC_CLK_TCK) }.max(1) as u32
}

/// The bytes that an ordinary user may still write on the file system of `path`.
pub fn free_space(path: &Path) -> io::Result<u64> {
    let path = c_path(path)?;
    // SAFETY: `statvfs` holds only integers, for which zero is valid.
    let mut status: libc::statvfs = unsafe { std::mem::zeroed() };
    // SAFETY: the path ends in a NUL, and the pointer is to a live value.
    check(unsafe { libc::statvfs(path.as_ptr(), &mut status) })?;
    Ok((status.f_bavail as u64).saturating_mul(status.f_frsize as u64))
}

pub fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}
