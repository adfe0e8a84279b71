//! A thread that answers the editor's questions, so that no frame waits for an answer.

use std::sync::{Arc, mpsc};

use parking_lot::Mutex;

use crate::base::panics;

/// Deeply nested code is read by recursion.
const STACK_BYTES: usize = 64 << 20;

type Question<State> = Box<dyn FnOnce(&mut State) + Send>;

/// Answers questions in order, with a `State` that it keeps between them. Its thread starts with the first.
pub struct Worker<State> {
    questions: Option<mpsc::Sender<Question<State>>>,
}

impl<State> Default for Worker<State> {
    fn default() -> Self {
        Self { questions: None }
    }
}

/// An answer that is on its way. If this is dropped first, the question is skipped.
pub struct Promised<T>(Arc<Mutex<Option<T>>>);

impl<T> Promised<T> {
    pub fn take(&self) -> Option<T> {
        self.0.lock().take()
    }
}

impl<State: Default + 'static> Worker<State> {
    /// A question that panics gets the default answer.
    pub fn ask<T: Default + Send + 'static>(
        &mut self,
        question: impl FnOnce(&mut State) -> T + Send + 'static,
    ) -> Promised<T> {
        let promised = Promised(Arc::default());
        let slot = Arc::downgrade(&promised.0);
        let answer = move |state: &mut State| {
            let Some(slot) = slot.upgrade() else { return };
            let answer = panics::contain(|| question(state)).unwrap_or_else(|_| {
                *state = State::default();
                T::default()
            });
            *slot.lock() = Some(answer);
        };
        if self.questions.get_or_insert_with(start).send(Box::new(answer)).is_err() {
            *promised.0.lock() = Some(T::default());
        }
        promised
    }
}

fn start<State: Default + 'static>() -> mpsc::Sender<Question<State>> {
    let (sender, questions) = mpsc::channel::<Question<State>>();
    // If there can be no thread, sending to it fails.
    _ = std::thread::Builder::new().name("editor".into()).stack_size(STACK_BYTES).spawn(move || {
        let mut state = State::default();
        for question in questions {
            question(&mut state);
        }
    });
    sender
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn asking_never_waits_and_a_question_that_is_given_up_is_skipped() {
        let mut worker = Worker::<Vec<u8>>::default();
        let (release, released) = mpsc::channel();
        let (report, reported) = mpsc::channel();
        let slow = worker.ask(move |asked| asked.push(released.recv().unwrap()));
        drop(worker.ask(|asked| asked.push(2)));
        let _last = worker.ask(move |asked| report.send(asked.clone()).unwrap());
        assert_eq!(slow.take(), None);
        release.send(1).unwrap();
        assert_eq!(reported.recv().unwrap(), [1]);
        assert_eq!(slow.take(), Some(()));
    }
}
