//! What a shard was given, noted as it is read, so that a pipe works and nothing is read twice.

use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::input::{self, Input};

/// It guards against mix-ups, not against forgery.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// As given, since that is what the `file` column holds.
    pub name: String,
    pub bytes: u64,
    pub crc32: u32,
}

#[derive(Clone, Default)]
pub struct Fingerprints(Arc<Mutex<Vec<Fingerprint>>>);

impl Fingerprints {
    pub fn open(&self, path: &Path) -> Result<Input> {
        let name = input::display_name(path);
        let file = input::open_file(path).map_err(|cause| Error::read(&name, cause))?;
        let index = self.with(|all| {
            all.push(Fingerprint { name: name.clone(), bytes: 0, crc32: 0 });
            all.len() - 1
        });
        Input::from_reader(
            &name,
            Noting { file, crc: flate2::Crc::new(), all: self.clone(), index },
        )
    }

    /// Of everything read so far.
    pub fn taken(&self) -> Vec<Fingerprint> {
        self.with(|all| all.clone())
    }

    fn with<T>(&self, change: impl FnOnce(&mut Vec<Fingerprint>) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

struct Noting {
    file: std::fs::File,
    crc: flate2::Crc,
    all: Fingerprints,
    index: usize,
}

impl Read for Noting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.crc.update(&buffer[..count]);
        self.all.with(|all| {
            all[self.index].bytes += count as u64;
            all[self.index].crc32 = self.crc.sum();
        });
        Ok(count)
    }
}
