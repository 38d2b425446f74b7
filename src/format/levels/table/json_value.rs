//! One field of a JSON record, as text.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::Visitor;
use serde_json::Deserializer;
use serde_json::value::RawValue;

/// How deep lists within a field are followed.
const MOST_DEPTH: usize = 4;

/// What a value holds, if that is not one answer: a text, or a list of single moves.
pub fn other_than_an_answer(raw: &[u8]) -> Option<&'static str> {
    use serde_json::Value::{Array, Object, String};
    match raw {
        // gym's lists of numbers come by the million, and need no parsing to be told from the rest.
        [b'[', items @ ..] if memchr::memchr3(b'"', b'[', b'{', items).is_none() => return None,
        [b'[' | b'{', ..] => {}
        _ => return None,
    }
    let mut value = &serde_json::from_slice::<serde_json::Value>(raw).ok()?;
    while let Array(items) = value
        && let [only] = &items[..]
    {
        value = only;
    }
    let is_several = |item: &serde_json::Value| match item {
        String(text) => text.trim().chars().nth(1).is_some(),
        other => other.is_array() || other.is_object(),
    };
    match value {
        Object(_) => Some("an object"),
        Array(items) if items.iter().any(is_several) => Some("a list of more than single moves"),
        _ => None,
    }
}

/// A value's text. Lists of strings are joined; numbers, and lists of them, read as written.
#[inline]
pub fn text<'a>(raw: &'a [u8], joint: &[u8]) -> Option<Cow<'a, [u8]>> {
    (raw != b"null").then(|| flatten(raw, joint, MOST_DEPTH))
}

fn flatten<'a>(raw: &'a [u8], joint: &[u8], depth: usize) -> Cow<'a, [u8]> {
    let flat = match raw {
        [b'"', inner @ .., b'"'] if memchr::memchr(b'\\', inner).is_none() => return inner.into(),
        // As bytes, since a model's output may end in half of a surrogate pair.
        [b'"', ..] => Deserializer::from_slice(raw).deserialize_bytes(Bytes).ok(),
        [b'[', ..]
            if depth > 0 && !matches!(raw[1..].trim_ascii_start(), [b'0'..=b'9' | b'-', ..]) =>
        {
            let items = serde_json::from_slice::<Vec<&RawValue>>(raw).ok();
            items.map(|items| {
                items
                    .iter()
                    .map(|item| flatten(item.get().as_bytes(), b"", depth - 1))
                    .collect::<Vec<_>>()
                    .join(joint)
            })
        }
        _ => None,
    };
    flat.map_or(raw.into(), Cow::Owned)
}

struct Bytes;

impl Visitor<'_> for Bytes {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }
}
