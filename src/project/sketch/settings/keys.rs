//! Finds where a key of `sketch.toml` is written, for messages about it.

use std::sync::Arc;

use toml::de::DeTable;

use crate::base::diagnostic::{SourceFile, Span};

/// The keys of one `sketch.toml`, with their places.
pub struct Keys<'a> {
    file: &'a Arc<SourceFile>,
    root: DeTable<'a>,
}

impl<'a> Keys<'a> {
    /// Returns `None` if the file is not TOML.
    pub fn of(file: &'a Arc<SourceFile>) -> Option<Self> {
        let root = DeTable::parse(&file.text).ok()?.into_inner();
        Some(Self { file, root })
    }

    /// Returns the place of the last key of `path`, such as `["pass", "image", "count"]`.
    pub fn span(&self, path: &[&str]) -> Option<Span> {
        let (last, tables) = path.split_last()?;
        let mut table = &self.root;
        for name in tables {
            table = table.get(*name)?.get_ref().as_table()?;
        }
        let (key, _) = table.get_key_value(*last)?;
        Some(Span::new(self.file, key.span()))
    }
}
