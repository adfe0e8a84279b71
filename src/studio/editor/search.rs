//! Finding a text in another, and replacing it.

use std::ops::Range;

use super::motion::is_in_word;
use super::selected::Selected;

/// What to look for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextSearch {
    pub sought: String,
    pub matches_case: bool,
    pub is_whole_word: bool,
}

impl TextSearch {
    /// Returns the matches in order. Case is ignored only in ASCII, where changing it moves no byte.
    pub fn matches(&self, text: &str) -> Vec<Range<usize>> {
        if self.sought.is_empty() {
            return Vec::new();
        }
        let fold = |text: &str| if self.matches_case { text.to_owned() } else { text.to_ascii_lowercase() };
        let mut matches = Vec::new();
        for (start, found) in fold(text).match_indices(&fold(&self.sought)) {
            let end = start + found.len();
            let is_inside_word = text[..start].ends_with(is_in_word) || text[end..].starts_with(is_in_word);
            if !(self.is_whole_word && is_inside_word) {
                matches.push(start..end);
            }
        }
        matches
    }
}

/// Makes several replacements at once. They must be in order, and must not overlap.
pub fn replace_each<'a>(selected: Selected, edits: impl IntoIterator<Item = (Range<usize>, &'a str)>) -> Selected {
    let mut text = String::with_capacity(selected.text.len());
    let mut selection = selected.selection;
    let mut copied = 0;
    for (bytes, inserted) in edits {
        text += &selected.text[copied..bytes.start];
        selection = selection.after_splice(&(text.len()..text.len() + bytes.len()), inserted.len());
        text += inserted;
        copied = bytes.end;
    }
    text += &selected.text[copied..];
    Selected { text, selection }
}
