//! The text that each token will have, while rewrites are under way.

use std::borrow::Cow;
use std::ops::Range;

use super::Token;

/// One editable text for each token. Messages about text that is added to a token point at that token.
pub struct Draft<'a> {
    texts: Vec<Cow<'a, str>>,
}

impl<'a> Draft<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self { texts: tokens.iter().map(|token| token.text.as_str().into()).collect() }
    }

    /// Returns the text of the token at `index`, which is empty if the token was removed.
    pub fn text(&self, index: usize) -> &str {
        &self.texts[index]
    }

    /// Returns the texts of the tokens in `range`, with spaces between them.
    pub fn join(&self, range: Range<usize>) -> String {
        self.texts[range].join(" ")
    }

    pub fn replace(&mut self, index: usize, text: impl Into<Cow<'a, str>>) {
        self.texts[index] = text.into();
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.texts[range].fill(Cow::Borrowed(""));
    }

    pub fn prepend(&mut self, index: usize, text: &str) {
        self.texts[index].to_mut().insert_str(0, text);
    }

    pub fn append(&mut self, index: usize, text: &str) {
        self.texts[index].to_mut().push_str(text);
    }
}
