//! The text handed to a compiler, and the way back from it to the author's files.

use std::ops::Range;

use super::{Origin, SourceFiles, Token};
use crate::base::diagnostic::{Diagnostic, Span};

#[derive(Clone, Copy, Debug)]
struct Piece {
    offset: u32,
    /// Absent for the host's own text.
    origin: Option<Origin>,
    call: Option<Origin>,
}

/// Maps byte offsets in what a compiler read to places in the author's files.
#[derive(Clone, Debug)]
pub struct SourceMap {
    files: SourceFiles,
    pieces: Vec<Piece>,
}

impl SourceMap {
    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        self.pieces.get(self.pieces.partition_point(|piece| piece.offset as usize <= offset).checked_sub(1)?)
    }

    /// Where the author wrote `bytes`; for a macro's text, the call.
    pub fn span(&self, bytes: Range<usize>) -> Option<Span> {
        let place = |piece: &Piece| piece.call.or(piece.origin);
        let mut origin = place(self.piece_at(bytes.start)?)?;
        if let Some(last) = self.piece_at(bytes.end.saturating_sub(1)).and_then(place)
            && last.file == origin.file
        {
            origin.end = origin.end.max(last.end);
        }
        Some(self.files.span(origin))
    }

    /// Labels `bytes`, and the macro text that they came from, if any.
    pub fn label(&self, diagnostic: Diagnostic, bytes: Range<usize>, text: &str) -> Diagnostic {
        let in_macro = self.piece_at(bytes.start).and_then(|piece| piece.call.and(piece.origin));
        let spelled = in_macro.map(|origin| self.files.span(origin));
        diagnostic.label(self.span(bytes), text).label(spelled, "in this macro")
    }

    /// The end of the last token that the author wrote before `offset`.
    pub fn end_of_token_before(&self, offset: usize) -> Option<Span> {
        let earlier = &self.pieces[..self.pieces.partition_point(|piece| (piece.offset as usize) < offset)];
        let origin = earlier.iter().rev().find_map(|piece| piece.call.or(piece.origin))?;
        Some(self.files.span(Origin { start: origin.end, ..origin }))
    }

    /// The map for a translation of the text, given pairs of an offset there and an offset here.
    pub fn through(&self, offsets: impl IntoIterator<Item = (usize, Option<usize>)>) -> Self {
        let piece = |(offset, here): (usize, Option<usize>)| {
            let piece = here.and_then(|here| self.piece_at(here));
            Piece { offset: offset as u32, origin: piece.and_then(|p| p.origin), call: piece.and_then(|p| p.call) }
        };
        Self { files: self.files.clone(), pieces: offsets.into_iter().map(piece).collect() }
    }
}

pub struct Generated {
    pub text: String,
    pub map: SourceMap,
}

impl Generated {
    pub fn new(files: &SourceFiles) -> Self {
        Self { text: String::new(), map: SourceMap { files: files.clone(), pieces: Vec::new() } }
    }

    /// Appends `text` on a line of its own, so that a compiler's line number alone identifies a token.
    ///
    /// Messages about it point at `place`.
    pub fn line(&mut self, text: &str, place: Option<&Token>) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.glued(text, place);
    }

    /// Appends `text` with nothing between it and the last piece.
    pub fn glued(&mut self, text: &str, place: Option<&Token>) {
        let (origin, call) = (place.map(|token| token.origin), place.and_then(|token| token.call));
        self.map.pieces.push(Piece { offset: self.text.len() as u32, origin, call });
        self.text.push_str(text);
    }

    pub fn host(&mut self, text: &str) {
        self.line(text, None);
    }

    /// The offset of each line's first byte.
    pub fn line_starts(&self) -> Vec<usize> {
        std::iter::once(0).chain(self.text.match_indices('\n').map(|(offset, _)| offset + 1)).collect()
    }
}
