//! The text of a file, where that text is kept, and ranges within it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// Where the text of a [`SourceFile`] is kept, which decides whether it can be watched and saved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileOrigin {
    /// The file has its own place on disk, at its path.
    OnDisk,
    /// The file is part of a `.json` or a preset, so there is nothing on disk at its path.
    Embedded {
        /// The path of the `.json`, or the name of the preset.
        container: PathBuf,
    },
    /// wetpaint wrote the text itself, and the path is only a name for messages.
    Generated,
}

/// The text of one file, with `\n` line ends and no byte-order mark.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    pub origin: FileOrigin,
    line_starts: Vec<usize>,
}

impl SourceFile {
    /// Makes a file that is on disk at `path`.
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Self::with_origin(path, text, FileOrigin::OnDisk)
    }

    /// Makes a file of wetpaint's own text. Messages call it `name`, whose extension gives its language.
    pub fn generated(name: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Self::with_origin(name, text, FileOrigin::Generated)
    }

    /// Makes a file of any origin.
    pub fn with_origin(path: impl Into<PathBuf>, text: String, origin: FileOrigin) -> Arc<Self> {
        let line_starts = codespan_reporting::files::line_starts(&text).collect();
        Arc::new(Self { path: path.into(), text, origin, line_starts })
    }

    /// Makes another version of this file, with the same path and origin.
    pub fn with_text(&self, text: String) -> Arc<Self> {
        Self::with_origin(&self.path, text, self.origin.clone())
    }

    pub fn is_on_disk(&self) -> bool {
        self.origin == FileOrigin::OnDisk
    }

    pub fn is_generated(&self) -> bool {
        self.origin == FileOrigin::Generated
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// Returns the bytes of line `number`, counted from 1, without its line end.
    pub fn line_bytes(&self, number: usize) -> Range<usize> {
        let index = number.saturating_sub(1);
        let start = self.line_starts.get(index).copied().unwrap_or(self.text.len());
        let end = match self.line_starts.get(index.saturating_add(1)) {
            Some(next_start) => next_start - 1,
            None => self.text.len(),
        };
        start..end
    }
}

/// A range of bytes in a [`SourceFile`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub file: Arc<SourceFile>,
    pub bytes: Range<usize>,
}

impl Span {
    /// Widens `bytes` to whole characters, and keeps it inside the file.
    pub fn new(file: &Arc<SourceFile>, bytes: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(bytes.start);
        let end = file.text.ceil_char_boundary(bytes.end.max(start));
        Self { file: file.clone(), bytes: start..end }
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }

    /// Returns the line that the span starts on, counted from 1.
    pub fn line(&self) -> usize {
        self.file.line_starts.partition_point(|start| *start <= self.bytes.start)
    }

    /// Returns the `//` comment that ends the span's last line.
    pub fn trailing_comment(&self) -> Option<&str> {
        let rest_of_line = self.file.text[self.bytes.end..].lines().next()?;
        let (_, comment) = rest_of_line.split_once("//")?;
        Some(comment.trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_angle_brackets_does_not_make_a_file_generated() {
        assert!(SourceFile::new("<draft>/image.glsl", String::new()).is_on_disk());
        assert!(SourceFile::generated("prelude.glsl", String::new()).with_text("edited".into()).is_generated());
    }

    #[test]
    fn spans_hold_whole_characters_and_know_their_line() {
        let file = SourceFile::new("image.glsl", "a\n한글 // note\n".into());
        let span = Span::new(&file, 3..6);
        assert_eq!(span.text(), "한글");
        assert_eq!(span.line(), 2);
        assert_eq!(span.trailing_comment(), Some("note"));
        assert_eq!(&file.text[file.line_bytes(2)], "한글 // note");
        assert_eq!(&file.text[file.line_bytes(9)], "");
    }
}
