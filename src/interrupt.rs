//! What a signal handler may touch: a flag that long jobs poll, and the files to remove.
//!
//! The library installs no handler. The command line does.

use std::ffi::{CString, c_char};
use std::path::Path;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering::SeqCst};

static SIGNAL: AtomicI32 = AtomicI32::new(0);
static UNFINISHED: [AtomicPtr<c_char>; 64] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 64];

/// Asks running jobs to clean up and return.
pub fn request(signal: i32) {
    SIGNAL.store(signal, SeqCst);
}

/// The signal that asked for an end, if one has.
pub fn requested() -> Option<i32> {
    Some(SIGNAL.load(SeqCst)).filter(|&signal| signal != 0)
}

/// Marks a half-written file, for as long as it lives, as one for [`remove_unfinished`].
pub struct Unfinished(Option<&'static AtomicPtr<c_char>>);

impl Unfinished {
    pub fn new(path: &Path) -> Self {
        let Ok(path) = CString::new(path.as_os_str().as_encoded_bytes()) else { return Self(None) };
        // Never freed, since a handler on another thread may be reading it at any time.
        let path = path.into_raw();
        let claim = |slot: &&AtomicPtr<c_char>| {
            slot.compare_exchange(std::ptr::null_mut(), path, SeqCst, SeqCst).is_ok()
        };
        Self(UNFINISHED.iter().find(claim))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            slot.store(std::ptr::null_mut(), SeqCst);
        }
    }
}

/// Removes every half-written file. Safe in a signal handler.
#[cfg(unix)]
pub fn remove_unfinished() {
    for path in UNFINISHED.iter().map(|slot| slot.load(SeqCst)).filter(|path| !path.is_null()) {
        // SAFETY: a slot holds null or a C string that is never freed.
        unsafe { libc::unlink(path) };
    }
}
