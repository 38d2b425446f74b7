//! The names that a Java file must go by. Course systems rename uploads, and `javac` minds.

/// What a file declares at its top level.
#[derive(Debug, Default, PartialEq)]
pub struct Names {
    /// The public type, after which the file must be named.
    pub public: Option<String>,
    /// The type that has a `main` method, with its package.
    pub main: Option<String>,
}

pub fn names(source: &str) -> Names {
    let mut names = Names::default();
    let (mut package, mut current) = (String::new(), "");
    let (mut depth, mut is_public, mut previous) = (0, false, "");
    for token in tokens(source) {
        match (depth, previous, token) {
            (_, _, "{") => depth += 1,
            (_, _, "}") => depth -= 1,
            (0, _, "public") => is_public = true,
            (0, "package", name) => package = format!("{name}."),
            (0, "class" | "interface" | "enum" | "record", name) => {
                current = name;
                if std::mem::take(&mut is_public) {
                    names.public = Some(name.to_owned());
                }
            }
            (1, "void", "main")
                if names.main.is_none() || names.public.as_deref() == Some(current) =>
            {
                names.main = Some(format!("{package}{current}"));
            }
            _ => {}
        }
        previous = token;
    }
    names
}

/// Dotted names and braces, outside comments and literals.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.');
    std::iter::from_fn(move || {
        loop {
            let first = rest.chars().next()?;
            let enclosed =
                [("//", "\n"), ("/*", "*/"), (r#"""""#, r#"""""#), ("\"", "\""), ("'", "'")]
                    .into_iter()
                    .find_map(|(open, close)| {
                        Some((rest.strip_prefix(open)?, close, open == close))
                    });
            if let Some((inside, close, has_escapes)) = enclosed {
                rest = after(inside, close, has_escapes);
                continue;
            }
            let name_length = rest.find(|c| !in_name(c)).unwrap_or(rest.len());
            let token;
            (token, rest) = rest.split_at(name_length.max(first.len_utf8()));
            if name_length > 0 || matches!(first, '{' | '}') {
                return Some(token);
            }
        }
    })
}

fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(close) {
            return rest;
        }
        match characters.next() {
            Some('\\') if has_escapes => _ = characters.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_inner_classes_do_not_mislead() {
        let source = r#"package hw.one; // public class Old {
            /* public class Older { */
            class Helper { String s = "\" } public class Text {"; char c = '{'; public class Inner {} }
            public final class Solver { public static void main(String[] a) {} }
            class Test { static void main(String[] a) {} }"#;
        let expected = Names { public: Some("Solver".into()), main: Some("hw.one.Solver".into()) };
        assert_eq!(names(source), expected);
    }

    #[test]
    fn the_main_class_need_not_be_public() {
        let found = names("class Queue {} class Main { public static void main(String[] a) {} }");
        assert_eq!(found, Names { public: None, main: Some("Main".into()) });
    }
}
