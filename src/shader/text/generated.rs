//! The text that is handed to a compiler, and the way back from it to the author's files.

use std::ops::Range;

use super::{FileRange, SourceFiles, Token};
use crate::base::diagnostic::{Diagnostic, Span};

/// A stretch of generated text, which runs until the next piece starts.
#[derive(Clone, Copy, Debug, Default)]
struct Piece {
    offset: u32,
    /// This is `None` for text that wetpaint added.
    spelled_at: Option<FileRange>,
    macro_call: Option<FileRange>,
}

impl Piece {
    fn place(&self) -> Option<FileRange> {
        self.macro_call.or(self.spelled_at)
    }
}

/// Maps byte offsets in what a compiler read to places in the author's files.
#[derive(Clone, Debug)]
pub struct SourceMap {
    files: SourceFiles,
    /// They are in the order of their offsets.
    pieces: Vec<Piece>,
}

impl SourceMap {
    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let started = self.pieces.partition_point(|piece| piece.offset as usize <= offset);
        self.pieces[..started].last()
    }

    /// Returns the place where the author wrote `bytes`. For a macro's text, that is the call.
    pub fn span(&self, bytes: Range<usize>) -> Option<Span> {
        let mut place = self.piece_at(bytes.start)?.place()?;
        if let Some(last) = self.piece_at(bytes.end.saturating_sub(1)).and_then(Piece::place)
            && last.file == place.file
        {
            place.end = place.end.max(last.end);
        }
        Some(self.files.span(place))
    }

    /// Labels `bytes`, and also the macro text that they came from, if there is any.
    pub fn label(&self, diagnostic: Diagnostic, bytes: Range<usize>, text: &str) -> Diagnostic {
        let piece = self.piece_at(bytes.start);
        let diagnostic = diagnostic.label(self.span(bytes), text);
        match piece {
            Some(Piece { spelled_at: Some(spelled_at), macro_call: Some(_), .. }) => {
                diagnostic.label(self.files.span(*spelled_at), "in this macro")
            }
            _ => diagnostic,
        }
    }

    /// Returns the end of the last token that the author wrote before `offset`.
    pub fn end_of_token_before(&self, offset: usize) -> Option<Span> {
        let earlier = self.pieces.partition_point(|piece| (piece.offset as usize) < offset);
        let place = self.pieces[..earlier].iter().rev().find_map(Piece::place)?;
        Some(self.files.span(FileRange { start: place.end, ..place }))
    }

    /// Returns the map for a translation of the text, given pairs of an offset there and an offset here.
    pub fn through(&self, offsets: impl IntoIterator<Item = (usize, Option<usize>)>) -> Self {
        let mut pieces = Vec::new();
        for (there, here) in offsets {
            let piece = here.and_then(|here| self.piece_at(here)).copied().unwrap_or_default();
            pieces.push(Piece { offset: there as u32, ..piece });
        }
        Self { files: self.files.clone(), pieces }
    }
}

/// A text for a compiler, with its map.
pub struct GeneratedText {
    pub text: String,
    pub map: SourceMap,
    /// The offset at which the text of each of the author's tokens ends. A removed token ends with the one before it.
    token_ends: Vec<usize>,
}

impl GeneratedText {
    pub fn new(files: &SourceFiles) -> Self {
        Self {
            text: String::new(),
            map: SourceMap { files: files.clone(), pieces: Vec::new() },
            token_ends: Vec::new(),
        }
    }

    /// Appends `text` on a line of its own, so that a compiler's line number alone identifies a token.
    ///
    /// Messages about the text point at `place`.
    pub fn push_line(&mut self, text: &str, place: Option<&Token>) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.push(text, place);
    }

    /// Appends `text` with nothing between it and the last piece.
    pub fn push(&mut self, text: &str, place: Option<&Token>) {
        self.map.pieces.push(Piece {
            offset: self.text.len() as u32,
            spelled_at: place.map(|token| token.spelled_at),
            macro_call: place.and_then(|token| token.macro_call),
        });
        self.text.push_str(text);
    }

    /// Notes that the text of the author's next token is complete. This must be called once for each token.
    pub fn end_token(&mut self) {
        self.token_ends.push(self.text.len());
    }

    /// Returns the index of the token whose text is at `offset`. After the author's code, that is past the last one.
    pub fn token_at(&self, offset: usize) -> usize {
        self.token_ends.partition_point(|end| *end <= offset)
    }

    /// Returns an offset inside the text of the token at `index`.
    pub fn offset_of(&self, index: usize) -> usize {
        self.token_ends[index].saturating_sub(1)
    }

    /// Returns the offset at which the author's code ends.
    pub fn authors_end(&self) -> usize {
        self.token_ends.last().copied().unwrap_or(0)
    }

    /// Makes the error for a shader that stops in the middle of something.
    pub fn ends_too_early(&self) -> Diagnostic {
        let end = self.map.end_of_token_before(self.authors_end());
        Diagnostic::error("the shader ends too early").label(end, "a `}`, `)` or `;` is missing")
    }

    /// Returns the offset of each line's first byte.
    pub fn line_starts(&self) -> Vec<usize> {
        codespan_reporting::files::line_starts(&self.text).collect()
    }
}
