//! From the paths on the command line to each student's files.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::lms::{self, Upload};
use super::outputs::OutputNames;
use super::unzip::{self, Budget, is_zip};
use crate::error::{Error, Result};
use crate::program::{Languages, Source, SourceFile, files_under, is_litter};

/// A teacher's notes and lists, which may lie among the submissions.
const NOTES: &[&str] = &["md", "csv", "xlsx", "html", "json", "toml", "yml", "yaml"];
/// What else lies beside one program.
const COMPANIONS: &[&str] =
    &["h", "hh", "hpp", "o", "class", "exe", "lock", "in", "out", "ans", "txt", "pdf", "png"];

/// What one student handed in.
pub struct Bundle {
    /// The best name first, then others to fall back on if two students share it.
    pub names: Vec<String>,
    pub id: Option<String>,
    pub late: bool,
    pub files: Result<Vec<SourceFile>, String>,
}

pub struct Finder<'a> {
    pub languages: &'a Languages,
    pub outputs: &'a OutputNames,
    /// Where archives are unpacked.
    pub scratch: &'a Path,
    /// Folders that are never submissions, as canonical paths.
    pub excluded: Vec<PathBuf>,
    /// Whether each path is one submission, whatever it holds.
    pub is_single: bool,
    pub archives: usize,
    pub ignored: Vec<String>,
}

/// A file or folder that is, or is part of, a submission.
struct Item {
    path: PathBuf,
    /// As the user would write it, even if it is in an archive.
    shown: PathBuf,
    /// The class that it is in, where that is needed to tell whose it is.
    prefix: String,
    /// Unlike the user's own links, a student's are not followed.
    is_link: bool,
}

impl Finder<'_> {
    pub fn find(&mut self, paths: &[PathBuf]) -> Result<Vec<Bundle>> {
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        for path in paths {
            let real = path.canonicalize().map_err(|cause| Error::read(path.display(), cause))?;
            // A shell's `*` may take in the tests and the reports.
            let is_excluded = paths.len() > 1 && self.excluded.contains(&real);
            if !is_excluded && seen.insert(real.clone()) {
                let shown = if path.file_name().is_some() { path.clone() } else { real };
                let item =
                    Item { path: path.clone(), shown, prefix: String::new(), is_link: false };
                items.extend(self.expand(item, paths.len() == 1)?);
            }
        }

        let mut bundles = Vec::new();
        let mut uploads = BTreeMap::<(String, String), Vec<Item>>::new();
        for item in items {
            match Upload::parse(&item.name()) {
                Some(Upload { student, id, .. }) => {
                    uploads.entry((student.into(), id.into())).or_default().push(item);
                }
                None => bundles.push(self.bundle(&item)),
            }
        }
        bundles.extend(uploads.into_iter().map(|(who, items)| self.bundle_uploads(who, &items)));
        Ok(bundles)
    }

    /// The submissions in a class, or else the item itself.
    fn expand(&mut self, mut item: Item, is_alone: bool) -> Result<Vec<Item>> {
        // A class may happen to have such a name too: `cs101_2026_001_all.zip`.
        if self.is_single || !is_alone && Upload::parse(&item.name()).is_some() {
            return Ok(vec![item]);
        }
        if is_zip(&item.path) && item.path.is_file() {
            match self.unpack(&item.path, &mut { Budget::CLASS }) {
                Ok(folder) => item.path = folder,
                Err(why) if is_alone => return Err(Error::refused(item.shown.display(), why)),
                Err(_) => {}
            }
        }
        if !item.path.is_dir() {
            return Ok(vec![item]);
        }
        let prefix = if is_alone { String::new() } else { format!("{}/", item.stem()) };
        let mut members = match self.members(&item, &prefix) {
            Err(_) if !is_alone => return Ok(vec![item]),
            members => members?,
        };
        // An archive often wraps its contents in one more folder.
        while let [only] = &members[..]
            && item.path.starts_with(self.scratch)
            && only.path.is_dir()
            && Upload::parse(&only.name()).is_none()
        {
            members = self.members(only, &prefix)?;
        }

        let has_uploads = members.iter().any(|member| Upload::parse(&member.name()).is_some());
        if !has_uploads && self.is_one_submission(&item.path, &members, is_alone) {
            return Ok(vec![item]);
        }
        let (notes, members): (Vec<_>, Vec<_>) = members.into_iter().partition(Item::is_note);
        self.ignored.extend(notes.iter().map(|note| note.shown.display().to_string()));
        Ok(members)
    }

    fn members(&self, folder: &Item, prefix: &str) -> Result<Vec<Item>> {
        let unreadable = |cause| Error::read(folder.shown.display(), cause);
        let real = folder.path.canonicalize().map_err(unreadable)?;
        let mut members = Vec::new();
        for entry in fs::read_dir(&real).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            if !is_litter(&entry.file_name()) && !self.excluded.contains(&entry.path()) {
                members.push(Item {
                    path: entry.path(),
                    shown: folder.shown.join(entry.file_name()),
                    prefix: prefix.to_owned(),
                    is_link: entry.file_type().map_err(unreadable)?.is_symlink(),
                });
            }
        }
        members.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(members)
    }

    /// Whether a folder is one student's work rather than a class.
    fn is_one_submission(&self, folder: &Path, members: &[Item], is_alone: bool) -> bool {
        let Ok(mut files) = files_under(folder) else { return false };
        let real = folder.canonicalize().unwrap_or_default();
        for inside in self.excluded.iter().flat_map(|excluded| excluded.strip_prefix(&real)) {
            files.retain(|file| inside == "" || !file.name.starts_with(inside));
        }
        let is_output = |file: &&SourceFile| self.outputs.test_of(&file.name).is_some();
        let has_outputs_below = files.iter().filter(is_output).any(|f| f.name.iter().count() > 1);
        let has_zips = members.len() > 1 && members.iter().any(|member| is_zip(&member.path));
        let has_programs = files.iter().any(|file| file.is_program(self.languages));
        let is_stranger = |member: &Item| {
            let is_source = self.languages.of(&member.path).is_some();
            member.is_link || !is_source && !member.may_go_with_a_program()
        };
        match self.outputs.assign(&files) {
            _ if has_zips => false,
            Some(outputs) if !has_programs => outputs.is_ok() && self.outputs.are_together(&files),
            // Beside other paths, it is a student who has nothing to show.
            None if !has_programs => !is_alone,
            _ if is_alone && (has_outputs_below || members.iter().any(is_stranger)) => false,
            _ => Source::among(files, self.languages).is_ok_and(|s| s.is_alone(self.languages)),
        }
    }

    fn bundle(&mut self, item: &Item) -> Bundle {
        let names = [item.stem(), item.name()].map(|name| format!("{}{name}", item.prefix));
        let names = names.into_iter().chain([item.shown.display().to_string()]).collect();
        let files = self.files(item, &item.name(), &mut { Budget::STUDENT });
        Bundle { names, id: None, late: false, files }
    }

    fn bundle_uploads(&mut self, (student, id): (String, String), items: &[Item]) -> Bundle {
        let names: Vec<_> = items.iter().map(Item::name).collect();
        let uploads: Vec<_> = names.iter().filter_map(|name| Upload::parse(name)).collect();
        let mut taken: HashSet<_> = uploads.iter().map(|upload| upload.file.to_owned()).collect();
        let mut budget = Budget::STUDENT;
        let files = items.iter().zip(&uploads).map(|(item, upload)| {
            let original = lms::without_upload_number(upload.file)
                .filter(|_| self.outputs.test_of(Path::new(upload.file)).is_none())
                .filter(|original| taken.insert(original.clone()));
            self.files(item, original.as_deref().unwrap_or(upload.file), &mut budget)
        });
        let files = files.collect::<Result<Vec<_>, _>>().map(|parts| parts.concat());
        let late = uploads.iter().any(|upload| upload.late);
        Bundle { names: vec![format!("{student}_{id}")], id: Some(id), late, files }
    }

    /// The files in an item, with archives unpacked. A lone file goes by `name`.
    fn files(
        &mut self,
        item: &Item,
        name: &str,
        budget: &mut Budget,
    ) -> Result<Vec<SourceFile>, String> {
        if item.is_link {
            return Err(
                "it is a link, which could lead to the answers: copy the file instead".into()
            );
        }
        let list =
            |path: &Path| files_under(path).map_err(|cause| Error::read("it", cause).to_string());
        let mut files = Vec::new();
        for mut file in list(&item.path)? {
            if file.path == item.path && Path::new(name).file_name().is_some() {
                file.name = name.into();
            }
            if is_zip(&file.name) {
                files.extend(list(&self.unpack(&file.path, budget)?)?);
            } else {
                files.push(file);
            }
        }
        Ok(files)
    }

    fn unpack(&mut self, archive: &Path, budget: &mut Budget) -> Result<PathBuf, String> {
        self.archives += 1;
        let folder = self.scratch.join(format!("archive-{}", self.archives));
        unzip::unpack(archive, &folder, budget).map(|()| folder.clone()).map_err(|cause| {
            let _ = fs::remove_dir_all(&folder);
            format!("cannot unpack the zip: {cause}")
        })
    }
}

impl Item {
    fn name(&self) -> String {
        self.shown.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// A folder's name may have a dot in it without having an extension.
    fn stem(&self) -> String {
        match self.shown.file_stem() {
            Some(stem) if is_zip(&self.shown) || !self.path.is_dir() => {
                stem.to_string_lossy().into()
            }
            _ => self.name(),
        }
    }

    fn is_note(&self) -> bool {
        (self.has_extension_in(NOTES) || self.stem().eq_ignore_ascii_case("readme"))
            && self.path.is_file()
            && Upload::parse(&self.name()).is_none()
    }

    /// Anything else may be a classmate's program, in a language that is not set up.
    fn may_go_with_a_program(&self) -> bool {
        self.path.is_dir()
            || self.shown.extension().is_none()
            || self.has_extension_in(NOTES)
            || self.has_extension_in(COMPANIONS)
    }

    fn has_extension_in(&self, extensions: &[&str]) -> bool {
        let own = self.shown.extension().unwrap_or_default();
        extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
    }
}
