//! The changes to one text that can be undone and redone. Each keeps only the bytes that it changed.

use std::collections::VecDeque;
use std::ops::Range;

use super::selected::{Selected, TextSelection};

const MOST_UNDO_STEPS: usize = 2000;

/// How a change was made. Changes of one kind that carry on from each other are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Typing,
    Deleting,
    Dragging,
    /// A command is always a step by itself.
    Command,
}

/// One stretch of a text, and what took its place.
#[derive(Debug, PartialEq, Eq)]
pub struct Splice {
    start: usize,
    removed: String,
    pub inserted: String,
}

impl Splice {
    /// Returns the one splice that makes `new` of `old`, or `None` if they are the same.
    pub fn between(old: &str, new: &str) -> Option<Self> {
        if old == new {
            return None;
        }
        // Comparing blocks first keeps a key press in a long text quick.
        const BLOCK: usize = 256;
        let (a, b) = (old.as_bytes(), new.as_bytes());
        let blocks = BLOCK * count_same(a.chunks_exact(BLOCK), b.chunks_exact(BLOCK));
        let start = old.floor_char_boundary(blocks + count_same(a[blocks..].iter(), b[blocks..].iter()));
        let (a, b) = (&a[start..], &b[start..]);
        let blocks = BLOCK * count_same(a.rchunks_exact(BLOCK), b.rchunks_exact(BLOCK));
        let tail = blocks + count_same(a.iter().rev().skip(blocks), b.iter().rev().skip(blocks));
        let tail = old.len() - old.ceil_char_boundary(old.len() - tail);
        Some(Self {
            start,
            removed: old[start..old.len() - tail].into(),
            inserted: new[start..new.len() - tail].into(),
        })
    }

    pub fn removed_bytes(&self) -> Range<usize> {
        self.start..self.start + self.removed.len()
    }
}

fn count_same<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

#[derive(Debug)]
struct UndoStep {
    splices: Vec<Splice>,
    before: TextSelection,
    after: TextSelection,
}

/// What has been done to a text, and what has been undone since.
#[derive(Debug, Default)]
pub struct UndoStack {
    done: VecDeque<UndoStep>,
    undone: Vec<UndoStep>,
    /// A change of this kind joins the last step.
    open_stroke: Option<Stroke>,
}

impl UndoStack {
    pub fn record(&mut self, splice: Splice, before: TextSelection, after: TextSelection, stroke: Stroke) {
        self.undone.clear();
        let starts_word = stroke == Stroke::Typing && splice.inserted.starts_with(char::is_whitespace);
        match self.done.back_mut() {
            Some(last) if self.open_stroke == Some(stroke) && !starts_word => {
                last.splices.push(splice);
                last.after = after;
            }
            _ => self.done.push_back(UndoStep { splices: vec![splice], before, after }),
        }
        self.open_stroke = (stroke != Stroke::Command).then_some(stroke);
        if self.done.len() > MOST_UNDO_STEPS {
            self.done.pop_front();
        }
    }

    /// Has the next change start a step of its own.
    pub fn seal(&mut self) {
        self.open_stroke = None;
    }

    pub fn undo(&mut self, mut selected: Selected) -> Selected {
        self.seal();
        let Some(step) = self.done.pop_back() else { return selected };
        for splice in step.splices.iter().rev() {
            selected.text.replace_range(splice.start..splice.start + splice.inserted.len(), &splice.removed);
        }
        selected.selection = step.before;
        self.undone.push(step);
        selected
    }

    pub fn redo(&mut self, mut selected: Selected) -> Selected {
        self.seal();
        let Some(step) = self.undone.pop() else { return selected };
        for splice in &step.splices {
            selected.text.replace_range(splice.removed_bytes(), &splice.inserted);
        }
        selected.selection = step.after;
        self.done.push_back(step);
        selected
    }
}
