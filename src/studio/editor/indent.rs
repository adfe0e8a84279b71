//! What Enter, Tab and Shift+Tab do to a text. None of them deletes anything but indentation, except that Enter
//! replaces a selection as any typing does.

use std::ops::Range;

const SPACES: &str = "    ";

/// A text, and the bytes of it that are selected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selected {
    pub text: String,
    pub bytes: Range<usize>,
}

impl Selected {
    /// Starts a line with the indentation of the last, and one step more after an opening brace.
    pub fn new_line(self) -> Self {
        let line = &self.text[self.line_start(self.bytes.start)..self.bytes.start];
        let indentation = &line[..line.len() - line.trim_start().len()];
        let step = if line.ends_with('{') { self.step() } else { "" };
        let inserted = format!("\n{indentation}{step}");
        self.replace(&inserted)
    }

    /// Indents every selected line, or types one step at the cursor if nothing is selected.
    pub fn indent(mut self) -> Self {
        let step = self.step();
        if self.bytes.is_empty() {
            return self.replace(step);
        }
        for start in self.line_starts().into_iter().rev() {
            let is_blank = self.text[start..].starts_with('\n');
            if is_blank {
                continue;
            }
            self.text.insert_str(start, step);
            // A selection that starts a line takes the new indentation in, so that it still holds whole lines.
            if self.bytes.start > start {
                self.bytes.start += step.len();
            }
            self.bytes.end += step.len();
        }
        self
    }

    /// Takes one step of indentation from every selected line, or from the cursor's.
    pub fn outdent(mut self) -> Self {
        for start in self.line_starts().into_iter().rev() {
            let line = &self.text[start..];
            let spaces = line.bytes().take(SPACES.len()).take_while(|byte| *byte == b' ').count();
            let length = if line.starts_with('\t') { 1 } else { spaces };
            self.text.replace_range(start..start + length, "");
            let moved = |byte: usize| byte - byte.saturating_sub(start).min(length);
            self.bytes = moved(self.bytes.start)..moved(self.bytes.end);
        }
        self
    }

    /// Returns what the text is indented with.
    fn step(&self) -> &'static str {
        if self.text.contains("\n\t") { "\t" } else { SPACES }
    }

    fn line_start(&self, byte: usize) -> usize {
        self.text[..byte].rfind('\n').map_or(0, |line_end| line_end + 1)
    }

    /// Returns where each selected line starts. A line counts only if the selection reaches into it.
    fn line_starts(&self) -> Vec<usize> {
        let mut starts = vec![self.line_start(self.bytes.start)];
        for (offset, _) in self.text[self.bytes.clone()].match_indices('\n') {
            let start = self.bytes.start + offset + 1;
            if start < self.bytes.end {
                starts.push(start);
            }
        }
        starts
    }

    fn replace(mut self, inserted: &str) -> Self {
        self.text.replace_range(self.bytes.clone(), inserted);
        let cursor = self.bytes.start + inserted.len();
        Self { text: self.text, bytes: cursor..cursor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Applies `command` to a text whose selection is marked with square brackets.
    fn apply(command: fn(Selected) -> Selected, marked: &str) -> String {
        let bytes = marked.find('[').unwrap()..marked.find(']').unwrap() - 1;
        let Selected { mut text, bytes } = command(Selected { text: marked.replace(['[', ']'], ""), bytes });
        text.insert(bytes.end, ']');
        text.insert(bytes.start, '[');
        text
    }

    #[test]
    fn tab_indents_a_selection_and_never_deletes_it() {
        assert_eq!(apply(Selected::indent, "a[]b"), "a    []b");
        assert_eq!(apply(Selected::indent, "a [색] b"), "    a [색] b");
        assert_eq!(apply(Selected::indent, "[a\n\nb\n]c"), "[    a\n\n    b\n]c");
        assert_eq!(apply(Selected::indent, "{\n\ta[a\n\tb]b"), "{\n\t\ta[a\n\t\tb]b");
    }

    #[test]
    fn shift_tab_takes_only_indentation() {
        assert_eq!(apply(Selected::outdent, "      a[]"), "  a[]");
        assert_eq!(apply(Selected::outdent, "  [  a\n  b\nc\n\td]\n    e"), "[a\nb\nc\nd]\n    e");
        assert_eq!(apply(Selected::outdent, "[]"), "[]");
    }

    #[test]
    fn enter_keeps_the_indentation_and_deepens_it_after_a_brace() {
        assert_eq!(apply(Selected::new_line, "  a;[]"), "  a;\n  []");
        assert_eq!(apply(Selected::new_line, "x\n  if (a) {[]}"), "x\n  if (a) {\n      []}");
        assert_eq!(apply(Selected::new_line, "a[bc]d"), "a\n[]d");
    }
}
