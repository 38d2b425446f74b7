//! A collection as one test for each level, since a program reads one level.

use foldhash::HashSet;

use crate::check::{Key, Options, jury};
use crate::error::Result;
use crate::format::Format;
use crate::format::levels::{Collection, Dialect, Entry};
use crate::input::Input;

/// One level of a collection, not yet solved.
pub struct LevelTest {
    /// Its id if the collection's ids are distinct plain words, else its number.
    pub name: String,
    input: Result<Input>,
}

impl LevelTest {
    pub fn all(input: Input, dialect: Dialect) -> Result<Vec<Self>> {
        let file = input.name().clone();
        let entries: Vec<Entry> = Collection::new(input, dialect)?.collect::<Result<_>>()?;
        let is_plain = |id: &&str| {
            id.len() <= 40
                && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let plain_ids: HashSet<&str> =
            entries.iter().map(|entry| entry.id.as_str()).filter(is_plain).collect();
        let test = |entry: &Entry| {
            let name = if plain_ids.len() == entries.len() {
                entry.id.clone()
            } else {
                entry.number.to_string()
            };
            let input = match &entry.level {
                Ok(_) => Input::from_bytes(&format!("{file}, level {name}"), entry.to_sok()),
                Err(bad) => Err(jury::bad_input(&file, &bad.diagnostic)),
            };
            Self { name, input }
        };
        Ok(entries.iter().map(test).collect())
    }

    pub fn key(self, options: &Options) -> Result<Key> {
        Key::new(self.input?, None, &Options { format: Format::Xsb, ..options.clone() })
    }
}
