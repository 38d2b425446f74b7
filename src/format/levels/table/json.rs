//! JSON Lines. Only the wanted fields are unescaped; `a.b` names a field inside another, and
//! `a.0` the first item of a list.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map};

use super::{FieldNames, Layout, Record, Role, Syntax, Value, title_lines};
use crate::format::levels::to_text;
use crate::text;

/// How deep fields are followed.
const MOST_DEPTH: usize = 8;

/// The wanted keys of one object.
#[derive(Default)]
pub struct Json(Vec<(String, Wanted)>);

enum Wanted {
    Field(Role),
    Inside(Json),
}

pub fn is_record(line: &[u8]) -> bool {
    matches!(text::skip_blanks(line), [b'{', rest @ ..] if matches!(text::skip_blanks(rest), [] | [b'"', ..]))
}

pub fn is_list(line: &[u8]) -> bool {
    matches!(text::skip_blanks(line), [b'[', rest @ ..] if matches!(text::skip_blanks(rest), [] | [b'{', ..]))
}

impl Json {
    /// Takes the names of the fields from the first records, since some may lack a few.
    pub fn layout(text: &[u8], wanted: &FieldNames, has_boards: bool) -> Result<Layout, String> {
        let mut paths = Vec::new();
        let mut first_fault = None;
        let first = title_lines(text).next().map_or(0, |(_, line)| line.len());
        for (_, line) in title_lines(&text[..text.len().min(first.max(crate::format::HEAD / 2))]) {
            match serde_json::from_str::<Map<_, _>>(&standard_text(text::skip_blanks(line))) {
                Ok(object) => list_paths(&object.into(), wanted, &mut Vec::new(), &mut paths),
                Err(fault) => first_fault = first_fault.or(Some(describe(&fault))),
            }
        }
        if paths.is_empty() {
            let fault = first_fault.unwrap_or_else(|| "it has no fields".to_owned());
            return Err(format!(
                "the first line is not a whole JSON object ({fault}); `jq -c .` puts each on one line"
            ));
        }
        paths.sort_unstable();
        paths.dedup();
        let names: Vec<String> = paths.iter().map(|path| path.join(".")).collect();
        let assigned = wanted.assign(&names, has_boards)?;
        let mut json = Self::default();
        for role in Role::ALL {
            if let Some(index) = assigned[role as usize] {
                json.want(&paths[index], role);
            }
        }
        Ok(Layout {
            syntax: Syntax::Json(json),
            names: assigned.map(|index| Some(names[index?].clone())),
        })
    }

    fn want(&mut self, path: &[String], role: Role) {
        match path {
            [] => {}
            [key] => self.0.push((key.clone(), Wanted::Field(role))),
            [key, inner @ ..] => {
                if !self.0.iter().any(|(known, _)| known == key) {
                    self.0.push((key.clone(), Wanted::Inside(Self::default())));
                }
                if let Some((_, Wanted::Inside(json))) =
                    self.0.iter_mut().find(|(known, _)| known == key)
                {
                    json.want(inner, role);
                }
            }
        }
    }

    #[inline]
    pub fn fields<'a>(
        &self,
        record: &'a [u8],
        spare: &'a mut String,
    ) -> Result<Record<'a>, String> {
        let mut fields = [None; 4];
        if self.skim(record, 0, &mut fields) == Some(record.len()) {
            return Ok(fields);
        }
        // Plain spaces stay, so that a message's column is right.
        let record = if record.starts_with(b" ") { record } else { text::skip_blanks(record) };
        self.parse(match standard_text(record) {
            Cow::Borrowed(record) => record,
            Cow::Owned(record) => {
                *spare = record;
                spare
            }
        })
    }

    /// The quick way through an object as programs write it: plain keys, and no lists. Returns where
    /// it ends. It leaps from quote to quote, so it lets a bad escape pass in a field nobody reads.
    fn skim<'a>(&self, bytes: &'a [u8], mut at: usize, fields: &mut Record<'a>) -> Option<usize> {
        let after = |at: usize, byte: u8| {
            (*bytes.get(at)? == byte)
                .then(|| at + 1 + usize::from(bytes.get(at + 1) == Some(&b' ')))
        };
        at = after(at, b'{')?;
        loop {
            let key = bytes[at..].strip_prefix(b"\"")?;
            let key = &key[..key.iter().position(|&byte| matches!(byte, b'"' | b'\\'))?];
            at += key.len() + 2;
            let start = after(at, b':').filter(|_| bytes[at - 1] == b'"')?;
            let wanted = self.0.iter().find(|(known, _)| known.as_bytes() == key);
            at = match wanted {
                Some((_, Wanted::Inside(json))) => json.skim(bytes, start, fields)?,
                _ => start + scalar_length(&bytes[start..])?,
            };
            if let Some((_, Wanted::Field(role))) = wanted {
                fields[*role as usize] = Some(Value::Json(&bytes[start..at]));
            }
            match after(at, b',') {
                Some(next) => at = next,
                None => return (bytes.get(at) == Some(&b'}')).then_some(at + 1),
            }
        }
    }

    pub(super) fn parse<'a>(&self, record: &'a str) -> Result<Record<'a>, String> {
        let mut fields = [None; 4];
        let mut parser = Deserializer::from_str(
            record.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1A'),
        );
        let parsed = parser.deserialize_map(Picker(self, &mut fields)).and_then(|()| parser.end());
        parsed.map_err(|fault| format!("broken JSON: {}", describe(&fault)))?;
        Ok(fields)
    }
}

/// The length of the string or whole number that `bytes` starts with.
#[inline]
fn scalar_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'"', inner @ ..] => {
            let backslashes =
                |end: usize| inner[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
            memchr::memchr_iter(b'"', inner)
                .find(|&end| backslashes(end) % 2 == 0)
                .map(|end| end + 2)
        }
        [b'0', ..] => Some(1),
        [b'1'..=b'9', ..] => bytes.iter().position(|byte| !byte.is_ascii_digit()),
        _ => None,
    }
}

/// The text with `null` for each `NaN` and `Infinity`, which Python writes and JSON lacks.
fn standard_text(record: &[u8]) -> Cow<'_, str> {
    let text = to_text(record);
    if !text.contains("NaN") && !text.contains("Infinity") {
        return text;
    }
    let (mut standard, mut rest) = (String::new(), &*text);
    while !rest.is_empty() {
        let (bare, quoted) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let words = ["NaN", "-Infinity", "Infinity"];
        standard += &words.iter().fold(bare.to_owned(), |bare, word| bare.replace(word, "null"));
        let string;
        (string, rest) = quoted.split_at(scalar_length(quoted.as_bytes()).unwrap_or(quoted.len()));
        standard += string;
    }
    standard.into()
}

/// Of a list's items, only a first object is listed, and those that the user has named.
fn list_paths(
    value: &serde_json::Value,
    wanted: &FieldNames,
    path: &mut Vec<String>,
    paths: &mut Vec<Vec<String>>,
) {
    let is_shallow = path.len() < MOST_DEPTH;
    let mut inner: Vec<_> = match value.as_object() {
        Some(object) if is_shallow => {
            object.iter().map(|(key, item)| (key.clone(), item)).collect()
        }
        _ => {
            paths.push(path.clone());
            Vec::new()
        }
    };
    if let Some(items) = value.as_array().filter(|_| is_shallow) {
        let prefix = path.join(".") + ".";
        let named = wanted.0.iter().flatten().filter_map(|name| name.strip_prefix(&prefix));
        let named = named.filter_map(|rest| rest.split('.').next()?.parse().ok());
        let indices = named.chain(items.first().filter(|first| first.is_object()).map(|_| 0));
        inner.extend(
            indices.filter_map(|index: usize| Some((index.to_string(), items.get(index)?))),
        );
    }
    for (key, item) in inner {
        path.push(key);
        list_paths(item, wanted, path, paths);
        path.pop();
    }
}

/// The parser's message, less its line, which is always 1.
fn describe(fault: &serde_json::Error) -> String {
    let message = fault.to_string().replace(" at line 1 column ", " at column ");
    text::abbreviate(message.as_bytes(), 100)
}

/// Fills a record from an object, and skips what is not wanted.
struct Picker<'j, 'r, 'a>(&'j Json, &'r mut Record<'a>);

impl<'a> DeserializeSeed<'a> for Picker<'_, '_, 'a> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Picker<'_, '_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> Result<(), S::Error> {
        for index in 0usize.. {
            let wanted = self.0.0.iter().find(|(key, _)| key.parse() == Ok(index));
            let item = match wanted {
                Some((_, Wanted::Field(role))) => list.next_element::<&RawValue>()?.map(|raw| {
                    self.1[*role as usize] = Some(Value::Json(raw.get().as_bytes()));
                }),
                Some((_, Wanted::Inside(json))) => list.next_element_seed(Picker(json, self.1))?,
                None => list.next_element::<IgnoredAny>()?.map(drop),
            };
            if item.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<M: MapAccess<'a>>(self, mut object: M) -> Result<(), M::Error> {
        while let Some(wanted) = object.next_key_seed(Key(self.0))? {
            match wanted {
                Some(Wanted::Field(role)) => {
                    self.1[*role as usize] =
                        Some(Value::Json(object.next_value::<&RawValue>()?.get().as_bytes()));
                }
                Some(Wanted::Inside(json)) => object.next_value_seed(Picker(json, self.1))?,
                None => drop(object.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

/// Looks a key up without keeping it.
struct Key<'j>(&'j Json);

impl<'j, 'a> DeserializeSeed<'a> for Key<'j> {
    type Value = Option<&'j Wanted>;

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<Self::Value, D::Error> {
        parser.deserialize_str(self)
    }
}

impl<'j> Visitor<'_> for Key<'j> {
    type Value = Option<&'j Wanted>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(self.0.0.iter().find(|(known, _)| known == key).map(|(_, wanted)| wanted))
    }
}
