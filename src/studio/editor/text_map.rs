//! Finds the places of an older version of a text in the newest. Faults and traces are always a little behind the keys.

use std::ops::Range;
use std::sync::Arc;

use super::undo::Splice;
use crate::base::diagnostic::{SourceFile, Span};

/// What has become of one version of a file.
pub struct TextMap<'a> {
    old: &'a Arc<SourceFile>,
    new: &'a Arc<SourceFile>,
    /// All of the changes are within these bytes of the old text. This is `None` if there are none.
    changed: Option<Range<usize>>,
}

impl<'a> TextMap<'a> {
    /// Returns `None` if the two are different files.
    pub fn between(old: &'a Arc<SourceFile>, new: &'a Arc<SourceFile>) -> Option<Self> {
        let changed = || Splice::between(&old.text, &new.text).map(|splice| splice.removed_bytes());
        (old.path == new.path).then(|| Self { old, new, changed: changed() })
    }

    /// Returns where `span` is in `new`, or else the code of its line.
    pub fn place(span: &Span, new: &Arc<SourceFile>) -> Option<Range<usize>> {
        TextMap::between(&span.file, new)?.bytes_or_line(&span.bytes)
    }

    /// Returns where `bytes` are now, unless they may have changed.
    pub fn bytes(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        let shifted = |byte: usize| byte + self.new.text.len() - self.old.text.len();
        match &self.changed {
            Some(changed) if bytes.end <= changed.start => Some(bytes.clone()),
            Some(changed) => (bytes.start >= changed.end).then(|| shifted(bytes.start)..shifted(bytes.end)),
            None => Some(bytes.clone()),
        }
    }

    /// Returns the line that the old `byte` is now on, if that can be told.
    pub fn line(&self, byte: usize) -> Option<usize> {
        let old_line = Span::new(self.old, byte..byte).line();
        match self.bytes(&(byte..byte + 1)) {
            Some(bytes) => Some(Span::new(self.new, bytes.start..bytes.start).line()),
            None => (self.old.line_count() == self.new.line_count()).then_some(old_line),
        }
    }

    fn bytes_or_line(&self, bytes: &Range<usize>) -> Option<Range<usize>> {
        self.bytes(bytes).or_else(|| {
            let line = self.new.line_bytes(self.line(bytes.start)?);
            Some(line.end - self.new.text[line.clone()].trim_start().len()..line.end)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_move_with_the_text_and_one_that_was_edited_keeps_its_line() {
        let old = SourceFile::new("a.glsl", "one\n two\nthree".into());
        let longer = old.with_text("one\nnew\n two\nthree".into());
        let map = TextMap::between(&old, &longer).unwrap();
        assert_eq!([map.bytes(&(0..3)), map.bytes(&(9..14))], [Some(0..3), Some(13..18)]);
        assert_eq!([map.line(4), map.line(5)], [Some(3); 2]);
        let edited = old.with_text("one\n t색o\nthree".into());
        assert_eq!(TextMap::between(&old, &edited).unwrap().bytes_or_line(&(5..8)), Some(5..10));
    }
}
