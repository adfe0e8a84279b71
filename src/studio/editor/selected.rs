//! A text with a selection in it, which is what every editing command takes and returns.

use std::ops::Range;

/// The bytes between two places in a text. The cursor is the end that moves, and may come before the anchor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextSelection {
    pub anchor: usize,
    pub cursor: usize,
}

impl TextSelection {
    pub fn at(byte: usize) -> Self {
        Self { anchor: byte, cursor: byte }
    }

    pub fn of(bytes: Range<usize>) -> Self {
        Self { anchor: bytes.start, cursor: bytes.end }
    }

    pub fn bytes(self) -> Range<usize> {
        self.anchor.min(self.cursor)..self.anchor.max(self.cursor)
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.cursor
    }

    pub fn map(self, moved: impl Fn(usize) -> usize) -> Self {
        Self { anchor: moved(self.anchor), cursor: moved(self.cursor) }
    }

    /// Returns this selection after `bytes` have been replaced by `length` others.
    ///
    /// A selection that starts where text is put in takes that text in, so that whole lines stay whole.
    pub fn after_splice(self, bytes: &Range<usize>, length: usize) -> Self {
        self.map(|byte| {
            let opens_selection = !self.is_empty() && byte == self.bytes().start && byte == bytes.start;
            if byte >= bytes.end && !opens_selection { byte - bytes.len() + length } else { byte.min(bytes.start) }
        })
    }
}

/// A text, and what is selected in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selected {
    pub text: String,
    pub selection: TextSelection,
}

impl Selected {
    /// Replaces `bytes`, and keeps the selection on the text that it was on.
    pub fn splice(&mut self, bytes: Range<usize>, inserted: &str) {
        self.selection = self.selection.after_splice(&bytes, inserted.len());
        self.text.replace_range(bytes, inserted);
    }

    /// Replaces `bytes`, and leaves the cursor after the new text.
    pub fn replace(mut self, bytes: Range<usize>, inserted: &str) -> Self {
        let cursor = bytes.start + inserted.len();
        self.text.replace_range(bytes, inserted);
        Self { text: self.text, selection: TextSelection::at(cursor) }
    }

    /// Replaces the selection, as typing does.
    pub fn insert(self, inserted: &str) -> Self {
        let bytes = self.selection.bytes();
        self.replace(bytes, inserted)
    }

    /// Returns the lines that the selection reaches into, without the last one's line end.
    pub fn lines(&self) -> Range<usize> {
        let Range { start, end } = self.selection.bytes();
        let ends_at_line_start = end > start && self.text[..end].ends_with('\n');
        line_at(&self.text, start).start..line_at(&self.text, end - usize::from(ends_at_line_start)).end
    }

    /// Returns one step of the text's own indentation, going by its first indented block.
    pub fn indent_step(&self) -> &'static str {
        const SPACES: &str = "        ";
        for (brace, _) in self.text.match_indices("{\n") {
            let outer = indentation(&self.text[line_at(&self.text, brace)]);
            match indentation(&self.text[brace + 2..]).strip_prefix(outer) {
                Some(step) if step.starts_with('\t') => return "\t",
                Some(step) if (2..=SPACES.len()).contains(&step.len()) => return &SPACES[..step.len()],
                _ => {}
            }
        }
        if self.text.contains("\n\t") { "\t" } else { &SPACES[..4] }
    }
}

/// Returns the line that `byte` is on, without its line end.
pub fn line_at(text: &str, byte: usize) -> Range<usize> {
    let start = text[..byte].rfind('\n').map_or(0, |line_end| line_end + 1);
    let end = text[byte..].find('\n').map_or(text.len(), |length| byte + length);
    start..end
}

/// Returns the spaces and tabs that `line` starts with.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
