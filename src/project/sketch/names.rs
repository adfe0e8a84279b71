//! The names of passes and stores. Text becomes one of these where a person writes it, and is not taken apart again.

use std::fmt;

/// Names a pass. It is written `file` for a file's own pass, and `file/part` for its further ones.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PassName {
    /// This is the stem of the shader file that makes the pass.
    pub file: String,
    pub part: Option<String>,
}

impl PassName {
    pub fn of_file(file: &str) -> Self {
        Self { file: file.into(), part: None }
    }

    pub fn part_of(file: &str, part: &str) -> Self {
        Self { file: file.into(), part: Some(part.into()) }
    }

    /// Reads a name from `sketch.toml` or the command line.
    pub fn parse(text: &str) -> Self {
        match text.split_once('/') {
            Some((file, part)) => Self::part_of(file, part),
            None => Self::of_file(text),
        }
    }
}

impl fmt::Display for PassName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.part {
            Some(part) => write!(f, "{}/{part}", self.file),
            None => f.write_str(&self.file),
        }
    }
}

/// Names a buffer or a storage texture.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StoreName {
    /// Every pass that declares this name uses the same store.
    Shared(String),
    /// A host keeps the store for one file, so that a folder can hold several of its shaders. It is written `file/name`.
    Private { file: String, name: String },
}

impl StoreName {
    /// Reads a name from a shader or `sketch.toml`.
    pub fn parse(text: &str) -> Self {
        match text.split_once('/') {
            Some((file, name)) => Self::Private { file: file.into(), name: name.into() },
            None => Self::Shared(text.into()),
        }
    }
}

impl fmt::Display for StoreName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shared(name) => f.write_str(name),
            Self::Private { file, name } => write!(f, "{file}/{name}"),
        }
    }
}
