//! Where results go. A file is replaced only once its successor is whole.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};
use crate::input::{self, is_standard_stream};
use crate::interrupt::Unfinished;

/// An unbuffered destination. Dropped without [`finish`](Self::finish), it leaves the old file be.
pub struct Output {
    name: String,
    file: File,
    replacement: Option<Replacement>,
}

struct Replacement {
    temporary: TempPath,
    destination: PathBuf,
    _on_signal: Unfinished,
}

impl Output {
    /// Opens `path`, or standard output for `None` and `-`, unless it is one of `inputs`.
    pub fn create(path: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        let path = path.filter(|path| !is_standard_stream(path));
        let name = path.map_or("standard output".to_owned(), |path| path.display().to_string());
        let failed = |cause| Error::write(&name, cause);
        let stdout = standard_output().map_err(failed)?;
        let stdout_metadata = stdout.metadata().ok();
        let existing = path.map_or(stdout_metadata.clone(), |path| fs::metadata(path).ok());

        let is_existing = |other: Option<Metadata>| {
            existing.as_ref().zip(other).is_some_and(|(one, other)| is_same_file(one, &other))
        };
        let is_input = |input: &Path| match path {
            Some(path) if cfg!(not(unix)) => {
                fs::canonicalize(path).ok() == fs::canonicalize(input).ok()
            }
            _ => is_existing(input::metadata(input).ok()),
        };
        if existing.as_ref().is_some_and(Metadata::is_file)
            && inputs.iter().any(|input| is_input(input.as_ref()))
        {
            return Err(Error::refused(
                name,
                "the output would overwrite an input; choose another file",
            ));
        }

        let (file, replacement) = match path {
            // `-o /dev/stdout` must not replace the file that the shell has open.
            Some(path) if !is_existing(stdout_metadata) => open(path, existing).map_err(failed)?,
            _ => (stdout, None),
        };
        Ok(Self { name, file, replacement })
    }

    /// Opens a file that cannot be one of the job's inputs.
    pub fn file(path: &Path) -> Result<Self> {
        Self::create(Some(path), &[] as &[&Path])
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_terminal(&self) -> bool {
        io::IsTerminal::is_terminal(&self.file)
    }

    /// Like `write_all`, with the output's name in the error.
    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::write(&self.name, cause))
    }

    /// Puts the new file in the old one's place.
    pub fn finish(self) -> Result<()> {
        let Some(Replacement { temporary, destination, _on_signal }) = self.replacement else {
            return Ok(());
        };
        // Without the sync, a power cut could leave an empty file where a good one stood.
        let synced = if destination.exists() { self.file.sync_all() } else { Ok(()) };
        drop(self.file);
        synced
            .and_then(|()| temporary.persist(destination).map_err(|failure| failure.error))
            .map_err(|cause| Error::write(&self.name, cause))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Writes a whole file, or leaves the old one as it was.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut output = Output::file(path)?;
    output.put(bytes)?;
    output.finish()
}

fn open(path: &Path, existing: Option<Metadata>) -> io::Result<(File, Option<Replacement>)> {
    let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    if ends_as_folder || existing.as_ref().is_some_and(Metadata::is_dir) {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
    }
    if let Some(existing) = &existing {
        // This also refuses a read-only file, which a rename would replace without a word.
        let file = File::options().write(true).open(path)?;
        if !existing.is_file() {
            return Ok((file, None));
        }
    }
    let destination = follow_links(path)?;
    let folder = destination.parent().unwrap_or(Path::new("."));
    // Unlike tempfile's own, this file gets the mode that the user's umask asks for.
    let mut failure = None;
    let create =
        |path: &Path| File::create_new(path).inspect_err(|cause| failure = cause.raw_os_error());
    let made =
        tempfile::Builder::new().prefix(".sokojudge-").suffix(".part").make_in(folder, create);
    let (file, temporary) = made
        .map(NamedTempFile::into_parts)
        .map_err(|cause| failure.map_or(cause, io::Error::from_raw_os_error))?;
    let _on_signal = Unfinished::new(&temporary);
    if let Some(existing) = existing {
        // Some file systems have no modes, which is no reason to fail.
        let _ = file.set_permissions(existing.permissions());
    }
    Ok((file, Some(Replacement { temporary, destination, _on_signal })))
}

/// The file that `path` leads to, which need not exist, so that a link stays a link.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Standard output without Rust's line buffer, which would search and split every write.
fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let stdout = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let stdout = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    stdout.map(File::from)
}

#[cfg(unix)]
fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

#[cfg(not(unix))]
fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    false
}
