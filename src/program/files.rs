//! The files that a student hands in.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::{BuildError, Languages, elf};
use crate::process::MIB;

const MOST_FILES: usize = 10_000;
pub(super) const MOST_BYTES: u64 = 256 * MIB;
const MOST_SOURCE_BYTES: u64 = 4 * MIB;

/// A file, and the relative name that it goes by in its program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceFile {
    pub name: PathBuf,
    pub path: PathBuf,
}

impl SourceFile {
    pub(super) fn at(path: &Path) -> Self {
        Self { name: path.file_name().unwrap_or_default().into(), path: path.to_owned() }
    }

    pub(super) fn stem(&self) -> &OsStr {
        self.name.file_stem().unwrap_or_default()
    }

    /// Whether it is a source in one of `languages`, or an executable.
    pub fn is_program(&self, languages: &Languages) -> bool {
        languages.of(&self.name).is_some() || self.is_executable().unwrap_or(false)
    }

    /// Judged by content, since archives and uploads lose the mode.
    pub(super) fn is_executable(&self) -> Result<bool, BuildError> {
        self.start(4).map(|start| start == elf::MAGIC || start.starts_with(b"#!"))
    }

    fn start(&self, length: u64) -> Result<Vec<u8>, BuildError> {
        let mut bytes = Vec::new();
        let read =
            File::open(&self.path).and_then(|file| file.take(length).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|error| BuildError::at(&self.name, &error))
    }

    pub(super) fn read(&self, at_most: u64) -> Result<Vec<u8>, BuildError> {
        let bytes = self.start(at_most + 1)?;
        if bytes.len() as u64 > at_most {
            let (name, mib) = (self.name.display(), at_most / MIB);
            return Err(BuildError::Unusable(format!("{name} is larger than {mib} MiB")));
        }
        Ok(bytes)
    }

    /// Compilers stumble on the byte order marks, UTF-16 and code pages that Windows editors save.
    pub(super) fn read_source(&self) -> Result<Vec<u8>, BuildError> {
        let bytes = self.read(MOST_SOURCE_BYTES)?;
        // As in Python's `# coding: gbk`.
        let mut first_lines = bytes.split(|&byte| byte == b'\n').take(2);
        let names_its_own = first_lines.any(|line| memchr::memmem::find(line, b"coding").is_some());
        let encoding = match encoding_rs::Encoding::for_bom(&bytes) {
            Some((encoding, _)) => encoding,
            None if names_its_own || str::from_utf8(&bytes).is_ok() => return Ok(bytes),
            None => encoding_rs::WINDOWS_1252,
        };
        Ok(encoding.decode(&bytes).0.into_owned().into_bytes())
    }
}

/// The file at `path`, or those under it, in order. Hidden files and tools' litter are left out,
/// and so are links, which could point at the answers.
pub fn files_under(path: &Path) -> io::Result<Vec<SourceFile>> {
    match path.metadata()? {
        file if file.is_file() => return Ok(vec![SourceFile::at(path)]),
        folder if folder.is_dir() => {}
        _ => return Err(io::Error::other("not a file or a folder")),
    }
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![PathBuf::new()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(path.join(&folder))? {
            let entry = entry?;
            seen += 1;
            if seen > MOST_FILES {
                return Err(io::Error::other(format!("more than {MOST_FILES} files")));
            }
            let (name, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            if is_litter(&entry.file_name()) {
                continue;
            } else if kind.is_dir() {
                folders.push(name);
            } else if kind.is_file() {
                files.push(SourceFile { name, path: entry.path() });
            }
        }
    }
    files.sort();
    Ok(files)
}

/// Whether a file or folder is hidden, or one that systems and tools leave behind.
pub fn is_litter(name: &OsStr) -> bool {
    matches!(
        name.as_bytes(),
        [b'.', ..]
            | b"__MACOSX"
            | b"__pycache__"
            | b"venv"
            | b"site-packages"
            | b"Thumbs.db"
            | b"desktop.ini"
    )
}
