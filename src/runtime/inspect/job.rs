//! Work whose answer is picked up on a later frame, so that no frame waits for it.

use std::sync::mpsc;

/// Work on another thread.
pub struct Background<T>(mpsc::Receiver<T>);

impl<T: Send + 'static> Background<T> {
    pub fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || _ = sender.send(work()));
        Self(receiver)
    }

    pub fn poll(&self) -> Option<T> {
        self.0.try_recv().ok()
    }
}

/// Keeps one answer up with a question that changes, with one request in flight at most.
pub struct Job<Question, Pending> {
    asked: Option<Question>,
    pending: Option<(Question, Pending)>,
}

impl<Question, Pending> Default for Job<Question, Pending> {
    fn default() -> Self {
        Self { asked: None, pending: None }
    }
}

impl<Question: Clone + PartialEq, Pending> Job<Question, Pending> {
    /// The answer in flight, with its question, if it has arrived.
    pub fn poll<Answer>(&mut self, poll: impl FnOnce(&Pending) -> Option<Answer>) -> Option<(Question, Answer)> {
        let answer = poll(&self.pending.as_ref()?.1)?;
        self.pending.take().map(|(question, _)| (question, answer))
    }

    /// Starts on `question`, unless it has been asked or another is in flight.
    pub fn ask(&mut self, question: Option<Question>, start: impl FnOnce(&Question) -> Option<Pending>) {
        if self.pending.is_none() && question != self.asked {
            self.pending = question.clone().and_then(|question| start(&question).map(|pending| (question, pending)));
            self.asked = question.filter(|_| self.pending.is_some());
        }
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }
}
