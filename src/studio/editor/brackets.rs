//! Pairs of brackets. Those in comments do not count.

use std::ops::Range;

/// An opening bracket, and the one that closes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BracketPair {
    pub open: u8,
    pub close: u8,
}

pub const BRACES: BracketPair = BracketPair { open: b'{', close: b'}' };
const PAIRS: [BracketPair; 3] =
    [BracketPair { open: b'(', close: b')' }, BracketPair { open: b'[', close: b']' }, BRACES];

impl BracketPair {
    /// Returns the pair that `bracket` is one half of.
    pub fn of(bracket: u8) -> Option<Self> {
        PAIRS.into_iter().find(|pair| pair.open == bracket || pair.close == bracket)
    }
}

/// A text, with the bytes of its comments in order.
#[derive(Clone, Copy)]
pub struct Brackets<'a> {
    pub text: &'a str,
    pub comments: &'a [Range<usize>],
}

impl Brackets<'_> {
    pub fn is_in_comment(self, byte: usize) -> bool {
        let index = self.comments.partition_point(|comment| comment.end <= byte);
        self.comments.get(index).is_some_and(|comment| comment.start <= byte)
    }

    /// Returns the place of each half of `pair` within `bytes`, with 1 if it opens and -1 if it closes.
    fn steps(self, pair: BracketPair, bytes: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, i32)> {
        bytes.filter_map(move |at| {
            let byte = self.text.as_bytes()[at];
            let step = i32::from(byte == pair.open) - i32::from(byte == pair.close);
            (step != 0 && !self.is_in_comment(at)).then_some((at, step))
        })
    }

    /// Returns how many more times `pair` is opened than closed within `bytes`.
    pub fn unclosed(self, pair: BracketPair, bytes: Range<usize>) -> i32 {
        self.steps(pair, bytes).map(|(_, step)| step).sum()
    }

    /// Returns where the innermost `pair` that is still open at `byte` was opened.
    pub fn opening(self, pair: BracketPair, byte: usize) -> Option<usize> {
        first_to_reach(1, self.steps(pair, 0..byte).rev())
    }

    /// Returns a bracket that `cursor` touches, and its partner.
    pub fn matched(self, cursor: usize) -> Option<[usize; 2]> {
        [cursor, cursor.saturating_sub(1)].into_iter().find_map(|at| {
            let bracket = *self.text.as_bytes().get(at)?;
            let pair = BracketPair::of(bracket).filter(|_| !self.is_in_comment(at))?;
            let partner = if bracket == pair.open {
                first_to_reach(-1, self.steps(pair, at + 1..self.text.len()))
            } else {
                self.opening(pair, at)
            };
            Some([at, partner?])
        })
    }
}

fn first_to_reach(goal: i32, steps: impl Iterator<Item = (usize, i32)>) -> Option<usize> {
    let mut depth = 0;
    for (at, step) in steps {
        depth += step;
        if depth == goal {
            return Some(at);
        }
    }
    None
}
