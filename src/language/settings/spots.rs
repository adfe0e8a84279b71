//! Finds the keys and the values in TOML that may be half typed, each with the keys that lead to it.

use std::ops::Range;

/// Values that are nested deeper than this are passed over.
const MAX_DEPTH: usize = 16;

/// One step from a table or an array to something in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpotKind {
    /// The spot is a key in square brackets.
    Heading,
    Key,
    Value,
}

/// One key, or one value that is not a table or an array.
#[derive(Clone, Debug)]
pub struct Spot {
    pub kind: SpotKind,
    /// This leads to the table that has the key, or to the value itself.
    pub path: Vec<Step>,
    /// The quotes are left out of both the bytes and the text.
    pub bytes: Range<usize>,
    pub text: String,
    pub is_quoted: bool,
}

impl Spot {
    /// Returns the keys of the path, without its steps into arrays.
    pub fn keys(&self) -> Vec<&str> {
        keys_of(&self.path)
    }
}

pub fn keys_of(path: &[Step]) -> Vec<&str> {
    let mut keys = Vec::new();
    for step in path {
        if let Step::Key(key) = step {
            keys.push(key.as_str());
        }
    }
    keys
}

/// An inline table or an array that is open.
struct OpenValue {
    /// The path has this length inside it.
    depth: usize,
    holds: SpotKind,
}

struct Scanner {
    spots: Vec<Spot>,
    path: Vec<Step>,
    /// The path of the last heading has this length.
    table_depth: usize,
    open: Vec<OpenValue>,
    expects: SpotKind,
}

pub fn spots(text: &str) -> Vec<Spot> {
    let mut scanner =
        Scanner { spots: Vec::new(), path: Vec::new(), table_depth: 0, open: Vec::new(), expects: SpotKind::Key };
    let mut offset = 0;
    while offset < text.len() {
        offset += scanner.step(&text[offset..], offset);
    }
    scanner.spots
}

impl Scanner {
    /// Reads what `rest` starts with, and returns its length.
    fn step(&mut self, rest: &str, offset: usize) -> usize {
        match rest.as_bytes()[0] {
            b'#' => return rest.find('\n').unwrap_or(rest.len()),
            b'"' | b'\'' => return self.quoted(rest, offset),
            b'\n' => self.end_line(&rest[1..]),
            b'[' if self.open.is_empty() && self.expects != SpotKind::Value => {
                self.path.clear();
                self.expects = SpotKind::Heading;
            }
            b']' if self.expects == SpotKind::Heading => {
                if rest.starts_with("]]") {
                    self.path.push(Step::Item);
                }
            }
            b'[' => {
                self.path.push(Step::Item);
                self.open.push(OpenValue { depth: self.path.len(), holds: SpotKind::Value });
                self.expects = SpotKind::Value;
            }
            b'{' => {
                self.open.push(OpenValue { depth: self.path.len(), holds: SpotKind::Key });
                self.expects = SpotKind::Key;
            }
            b']' | b'}' => {
                self.open.pop();
                self.expects = SpotKind::Value;
            }
            b',' => self.next_entry(),
            b'=' => self.expects = SpotKind::Value,
            b' ' | b'\t' => {}
            b'.' if self.expects != SpotKind::Value => {}
            _ => {
                let ends_word =
                    |mark: char| " \t\n#\"'[]{},=".contains(mark) || mark == '.' && self.expects != SpotKind::Value;
                let length = rest.find(ends_word).unwrap_or(rest.len());
                self.add(&rest[..length], offset, false);
                return length;
            }
        }
        1
    }

    fn quoted(&mut self, rest: &str, offset: usize) -> usize {
        let quote = if rest.starts_with("\"\"\"") || rest.starts_with("'''") { &rest[..3] } else { &rest[..1] };
        let inside = &rest[quote.len()..];
        let mut is_escaped = false;
        let mut length = inside.len();
        for (index, letter) in inside.char_indices() {
            if !is_escaped && inside[index..].starts_with(quote) || letter == '\n' && quote.len() == 1 {
                length = index;
                break;
            }
            is_escaped = !is_escaped && letter == '\\' && quote.starts_with('"');
        }
        self.add(&inside[..length], offset + quote.len(), true);
        let closer = if inside[length..].starts_with(quote) { quote.len() } else { 0 };
        quote.len() + length + closer
    }

    fn add(&mut self, text: &str, offset: usize, is_quoted: bool) {
        if self.path.len() <= MAX_DEPTH {
            let bytes = offset..offset + text.len();
            self.spots.push(Spot { kind: self.expects, path: self.path.clone(), bytes, text: text.into(), is_quoted });
        }
        if self.expects != SpotKind::Value {
            self.path.push(Step::Key(text.into()));
        }
    }

    /// A key or a heading at the margin of `next_line` ends whatever was left open.
    fn end_line(&mut self, next_line: &str) {
        if self.expects == SpotKind::Heading {
            self.table_depth = self.path.len();
        }
        if next_line.trim_start_matches('[').starts_with(char::is_alphabetic) {
            self.open.clear();
        }
        if self.open.is_empty() {
            self.next_entry();
        }
    }

    fn next_entry(&mut self) {
        let (depth, holds) =
            self.open.last().map_or((self.table_depth, SpotKind::Key), |open| (open.depth, open.holds));
        self.path.truncate(depth);
        self.expects = holds;
    }
}
