//! The names that Canvas and Moodle give to what students upload.

/// An upload's name, taken apart.
#[derive(Debug, PartialEq)]
pub struct Upload<'a> {
    pub student: &'a str,
    pub id: &'a str,
    pub late: bool,
    /// What the student called the file. It is empty for Moodle's folders.
    pub file: &'a str,
}

impl<'a> Upload<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        Self::moodle(name).or_else(|| Self::canvas(name))
    }

    /// `Name_12345_assignsubmission_file`, perhaps followed by `_` and the file's name.
    fn moodle(name: &'a str) -> Option<Self> {
        let (who, what) = name.split_once("_assignsubmission_")?;
        let (student, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        Some(Self {
            student,
            id,
            late: false,
            file: what.split_once('_').map_or("", |(_, file)| file),
        })
    }

    /// `name_340934_208490284_file.cpp`, with `LATE_` after the name if it was.
    fn canvas(name: &'a str) -> Option<Self> {
        name.match_indices('_').find_map(|(at, _)| {
            let (id, rest) = name[at + 1..].split_once('_')?;
            let file = match rest.split_once('_') {
                // A date, as in `solver_2026_10_final.cpp`, has a shorter second number.
                Some((attachment, file)) if is_number(attachment) && attachment.len() > 2 => file,
                // What was typed in, or linked to, has no attachment's number.
                None if ["text.html", "link.html"].contains(&rest) => rest,
                _ => return None,
            };
            let on_time = ["_LATE", "_late"].iter().find_map(|late| name[..at].strip_suffix(late));
            let student = on_time.unwrap_or(&name[..at]);
            is_number(id).then_some(Self { student, id, late: on_time.is_some(), file })
        })
    }
}

/// `util.h` for `util-2.h`: Canvas numbers a file that is uploaded again.
pub fn without_upload_number(file: &str) -> Option<String> {
    let (stem, extension) = file.rsplit_once('.')?;
    let (stem, _) = stem.rsplit_once('-').filter(|(_, number)| is_number(number))?;
    Some(format!("{stem}.{extension}"))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uploads_are_taken_apart() {
        let parts = |name| Upload::parse(name).map(|u| (u.student, u.id, u.late, u.file));
        assert_eq!(
            parts("right_34_2084_my_1_234_a.cpp"),
            Some(("right", "34", false, "my_1_234_a.cpp"))
        );
        assert_eq!(parts("so_slow_LATE_34_2084_a.py"), Some(("so_slow", "34", true, "a.py")));
        assert_eq!(parts("Right C_12_assignsubmission_file_"), Some(("Right C", "12", false, "")));
        assert_eq!(parts("R_12_assignsubmission_file_a_b.c"), Some(("R", "12", false, "a_b.c")));
        assert_eq!(parts("typed_34_text.html"), Some(("typed", "34", false, "text.html")));
        assert_eq!(parts("solver_2026_10_final.cpp"), None);
        assert_eq!(without_upload_number("util-2.h").as_deref(), Some("util.h"));
        assert_eq!(without_upload_number("two-bfs.c"), None);
    }
}
