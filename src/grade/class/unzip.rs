//! Unpacking archives that anybody may have made.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::process::MIB;

/// How much may be unpacked. It counts what is written, not what the archive claims.
#[derive(Clone, Copy)]
pub struct Budget {
    entries: usize,
    bytes: u64,
}

impl Budget {
    pub const CLASS: Self = Self { entries: 1_000_000, bytes: 4096 * MIB };
    pub const STUDENT: Self = Self { entries: 10_000, bytes: 256 * MIB };
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Unpacks into a new folder, leaving out links and whatever would land outside it.
pub fn unpack(archive: &Path, folder: &Path, budget: &mut Budget) -> io::Result<()> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(archive)?))?;
    let too_many = || io::Error::other(format!("it holds more than {} files", budget.entries));
    budget.entries = budget.entries.checked_sub(archive.len()).ok_or_else(too_many)?;
    let too_big = format!("it unpacks to more than {} MiB", budget.bytes / MIB);
    fs::create_dir_all(folder)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let Some(name) = entry.enclosed_name().filter(|_| !entry.is_symlink()) else { continue };
        let path = folder.join(name);
        if entry.is_dir() {
            fs::create_dir_all(path)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        let written = io::copy(&mut (&mut entry).take(budget.bytes + 1), &mut File::create(path)?)?;
        budget.bytes =
            budget.bytes.checked_sub(written).ok_or_else(|| io::Error::other(&*too_big))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn nothing_lands_outside_the_folder_or_past_the_budget() {
        let root = tempfile::tempdir().unwrap();
        let (archive, folder) = (root.path().join("a.zip"), root.path().join("out"));
        let mut zip = zip::ZipWriter::new(File::create(&archive).unwrap());
        zip.add_symlink("link", "../a.zip", SimpleFileOptions::default()).unwrap();
        for name in ["../escaped", "inner/kept"] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&[0; 1000]).unwrap();
        }
        zip.finish().unwrap();

        let unpack = |entries, bytes| unpack(&archive, &folder, &mut Budget { entries, bytes });
        unpack(3, 1000).unwrap();
        assert_eq!(fs::read(folder.join("inner/kept")).unwrap().len(), 1000);
        assert!(!root.path().join("escaped").exists());
        assert!(folder.join("link").symlink_metadata().is_err());
        assert!(unpack(3, 999).unwrap_err().to_string().contains("unpacks to more than"));
        assert!(unpack(2, 1000).unwrap_err().to_string().contains("more than 2 files"));
    }
}
