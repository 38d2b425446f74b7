//! The files that make up one program, and which of them is the program.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::{BuildError, Language, Languages, elf, java};
use crate::process::MIB;

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 256 * MIB;
const MOST_SOURCE_BYTES: u64 = 4 * MIB;

/// A file, and the relative name that it goes by in its program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceFile {
    pub name: PathBuf,
    pub path: PathBuf,
}

/// One program's files, not yet compiled.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    /// `None` for an executable.
    language: Option<&'a Language>,
    main: SourceFile,
    /// The other files to compile.
    modules: Vec<SourceFile>,
    /// Headers, data and other programs: there to be read.
    others: Vec<SourceFile>,
}

/// Where a source's files are in the folder that they were copied to.
pub(super) struct Staged {
    pub main: PathBuf,
    pub sources: Vec<PathBuf>,
    pub class: Option<String>,
}

impl<'a> Source<'a> {
    /// A source file, an executable, or a folder with one program in it.
    pub fn at(path: &Path, languages: &'a Languages) -> Result<Self, BuildError> {
        let files = files_under(path).map_err(|error| BuildError::at(path, &error))?;
        Self::among(files, languages)
    }

    /// Finds the one program among `files`. A source is preferred to what was built from it.
    pub fn among(files: Vec<SourceFile>, languages: &'a Languages) -> Result<Self, BuildError> {
        let sizes = files.iter().map(|file| file.path.metadata().map_or(0, |file| file.len()));
        if sizes.sum::<u64>() > MOST_BYTES {
            return Err(BuildError::Unusable(format!("larger than {} MiB", MOST_BYTES / MIB)));
        }
        let (sources, mut others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| languages.of(&file.name).is_some());
        if sources.is_empty() {
            let main = only_executable(&others)?;
            others.retain(|file| *file != main);
            return Ok(Self { language: None, main, modules: Vec::new(), others });
        }

        let mut entries = Vec::new();
        for file in sources.iter().filter(|_| sources.len() > 1) {
            if is_entry(file, languages)? {
                entries.push(file.clone());
            }
        }
        let main = only_main(if entries.is_empty() { &sources } else { &entries })?;
        let language = languages.of(&main.name);
        let name_of = |file: &SourceFile| languages.of(&file.name).map(|language| &language.name);
        let (modules, rest): (Vec<_>, Vec<_>) = (sources.into_iter().filter(|file| *file != main))
            .partition(|file| name_of(file) == name_of(&main) && !entries.contains(file));
        others.extend(rest);
        Ok(Self { language, main, modules, others })
    }

    pub(super) fn single(path: &Path, language: &'a Language) -> Self {
        let main = SourceFile::at(path);
        Self { language: Some(language), main, modules: Vec::new(), others: Vec::new() }
    }

    pub fn language(&self) -> Option<&'a Language> {
        self.language
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        [&self.main].into_iter().chain(&self.modules).chain(&self.others)
    }

    /// Whether the files hold no other program: every module is mentioned by another file, and
    /// any executable looks built from the main one.
    pub fn is_alone(&self, languages: &Languages) -> bool {
        let stem = |file: &'_ SourceFile| file.name.file_stem().unwrap_or_default().to_owned();
        let is_built = |file: &SourceFile| {
            languages.of(&file.name).is_none()
                && (file.name == Path::new("a.out") || stem(file) == stem(&self.main))
        };
        if self.others.iter().any(|file| file.is_program(languages) && !is_built(file)) {
            return false;
        }
        let mut unmentioned = HashSet::new();
        for module in self.modules.iter().map(stem) {
            let is_structural = ["__init__", "mod"].map(OsStr::new).contains(&&*module);
            if module == stem(&self.main) || !is_structural && !unmentioned.insert(module) {
                return false;
            }
        }
        for file in [&self.main].into_iter().chain(&self.modules) {
            let (own, text) = (stem(file), file.read_source().unwrap_or_default());
            let words = text.split(|&byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(&byte));
            for word in words.map(OsStr::from_bytes).filter(|&word| word != own) {
                unmentioned.remove(word);
            }
        }
        unmentioned.is_empty()
    }

    /// Copies the files into `folder`, sources as UTF-8 and under names that their tools accept.
    pub(super) fn stage(&self, folder: &Path) -> Result<Staged, BuildError> {
        for file in &self.others {
            write(folder, &file.name, &file.read(MOST_BYTES)?)?;
        }
        let Some(language) = self.language else {
            let main = write(folder, &self.main.name, &self.main.read(MOST_BYTES)?)?;
            fs::set_permissions(folder.join(&main), fs::Permissions::from_mode(0o700))?;
            return Ok(Staged { main, sources: Vec::new(), class: None });
        };

        let mut staged = Staged { main: PathBuf::new(), sources: Vec::new(), class: None };
        for file in [&self.main].into_iter().chain(&self.modules) {
            let mut text = file.read_source()?;
            let mut name = file.name.clone();
            if self.files().count() == 1 {
                // Its own name may be one that the language reserves, such as `queue.py`.
                name = Path::new("main").with_extension(name.extension().unwrap_or_default());
            }
            name.set_extension(name.extension().unwrap_or_default().to_ascii_lowercase());
            if language.runs_a_class() {
                let lossy = String::from_utf8_lossy(&text).into_owned();
                let names = java::names(&lossy);
                if let Some(public) = names.public.filter(|name| name.len() < 200) {
                    name.set_file_name(format!("{public}.java"));
                }
                staged.class = staged.class.or(names.main);
                text = lossy.into_bytes();
            }
            staged.sources.push(write(folder, &name, &text)?);
        }
        staged.main = staged.sources[0].clone();
        Ok(staged)
    }
}

impl SourceFile {
    fn at(path: &Path) -> Self {
        Self { name: path.file_name().unwrap_or_default().into(), path: path.to_owned() }
    }

    /// Whether it is a source in one of `languages`, or an executable.
    pub fn is_program(&self, languages: &Languages) -> bool {
        languages.of(&self.name).is_some() || self.is_executable().unwrap_or(false)
    }

    /// Judged by content, since archives and uploads lose the mode.
    fn is_executable(&self) -> Result<bool, BuildError> {
        self.start(4).map(|start| start == elf::MAGIC || start.starts_with(b"#!"))
    }

    fn start(&self, length: u64) -> Result<Vec<u8>, BuildError> {
        let mut bytes = Vec::new();
        let read =
            File::open(&self.path).and_then(|file| file.take(length).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|error| BuildError::at(&self.name, &error))
    }

    fn read(&self, at_most: u64) -> Result<Vec<u8>, BuildError> {
        let bytes = self.start(at_most + 1)?;
        if bytes.len() as u64 > at_most {
            let (name, mib) = (self.name.display(), at_most / MIB);
            return Err(BuildError::Unusable(format!("{name} is larger than {mib} MiB")));
        }
        Ok(bytes)
    }

    /// Compilers stumble on the byte order marks and the UTF-16 that Windows editors save.
    fn read_source(&self) -> Result<Vec<u8>, BuildError> {
        let bytes = self.read(MOST_SOURCE_BYTES)?;
        Ok(match encoding_rs::Encoding::for_bom(&bytes) {
            Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into_bytes(),
            None => bytes,
        })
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
        [b'.', ..] | b"__MACOSX" | b"__pycache__" | b"Thumbs.db" | b"desktop.ini"
    )
}

fn is_entry(file: &SourceFile, languages: &Languages) -> Result<bool, BuildError> {
    let Some(marker) = languages.of(&file.name).and_then(|language| language.entry.as_ref()) else {
        return Ok(false);
    };
    let squeezed = |text: &[u8]| -> Vec<u8> {
        text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
    };
    Ok(memchr::memmem::find(&squeezed(&file.read_source()?), &squeezed(marker.as_bytes()))
        .is_some())
}

fn only_main(candidates: &[SourceFile]) -> Result<SourceFile, BuildError> {
    let is_main =
        |file: &&SourceFile| file.name.file_stem().is_some_and(|s| s.eq_ignore_ascii_case("main"));
    let named_main: Vec<_> = candidates.iter().filter(is_main).collect();
    match (candidates, &named_main[..]) {
        ([only], _) | (_, &[only]) => Ok(only.clone()),
        _ => Err(BuildError::Unusable(format!("more than one program: {}", list(candidates)))),
    }
}

fn only_executable(files: &[SourceFile]) -> Result<SourceFile, BuildError> {
    let mut executables = Vec::new();
    for file in files {
        if file.is_executable()? {
            executables.push(file.clone());
        }
    }
    match (files, &executables[..]) {
        ([], _) => Err(BuildError::Unusable("no files".into())),
        (_, []) => Err(BuildError::Unusable(format!(
            "no Linux executable, and no source in a known language: {}",
            list(files)
        ))),
        _ => only_main(&executables),
    }
}

fn list(files: &[SourceFile]) -> String {
    let mut names: Vec<_> = files.iter().take(4).map(|file| file.name.to_string_lossy()).collect();
    names.extend((files.len() > names.len()).then_some("...".into()));
    names.join(", ")
}

/// Gives the name with `./` before it, so that no tool takes it for an option.
fn write(folder: &Path, name: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::write(path, bytes)?;
    Ok(Path::new(".").join(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The main file and then the modules, or the complaint.
    fn choose(files: &[(&str, &str)]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            write(folder.path(), Path::new(name), text.as_bytes()).unwrap();
        }
        match Source::at(folder.path(), &Languages::built_in()) {
            Ok(source) => list(&[vec![source.main], source.modules].concat()),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_program_in_a_folder_is_found_or_the_doubt_is_named() {
        let main = "int\nmain ()";
        assert_eq!(choose(&[("a.cpp", ""), ("b.cpp", main), ("b.h", "")]), "b.cpp, a.cpp");
        assert_eq!(choose(&[("main.c", main), ("old.c", main)]), "main.c");
        assert_eq!(choose(&[("src/a.py", ""), ("a.out", "\x7fELF"), ("._a.py", "")]), "src/a.py");
        assert_eq!(choose(&[("run", "#!/bin/sh"), ("notes.txt", "")]), "run");
        assert_eq!(choose(&[("a.c", main), ("b.c", main)]), "more than one program: a.c, b.c");
        assert!(choose(&[("essay.pdf", "%PDF")]).ends_with("known language: essay.pdf"));
    }
}
