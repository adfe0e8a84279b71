//! Work whose answer is picked up on a later frame, so that no frame waits for it.

use std::sync::mpsc;

use crate::base::diagnostic::Diagnostic;
use crate::base::panics;

/// This is work on another thread. It always answers, even if it panics.
pub struct Background<T>(mpsc::Receiver<Result<T, Diagnostic>>);

impl<T: Send + 'static> Background<T> {
    pub fn spawn(work: impl FnOnce() -> Result<T, Diagnostic> + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let failed = |cause| Err(Diagnostic::error("wetpaint failed while it was working on this").note(cause));
            _ = sender.send(panics::contain(work).unwrap_or_else(failed));
        });
        Self(receiver)
    }

    pub fn poll(&self) -> Option<Result<T, Diagnostic>> {
        self.0.try_recv().ok()
    }
}

/// A job keeps one answer up with a question that changes, with one request in flight at most.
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
    /// Returns the answer in flight, with its question, if it has arrived.
    pub fn poll<Answer>(&mut self, poll: impl FnOnce(&Pending) -> Option<Answer>) -> Option<(Question, Answer)> {
        let (_, pending) = self.pending.as_ref()?;
        let answer = poll(pending)?;
        let (question, _) = self.pending.take()?;
        Some((question, answer))
    }

    /// Returns the request in flight itself, with its question, if it `is_ready`.
    pub fn take_if(&mut self, is_ready: impl FnOnce(&Pending) -> bool) -> Option<(Question, Pending)> {
        self.pending.take_if(|(_, pending)| is_ready(pending))
    }

    /// Starts on `question`, unless it has been asked or another is in flight. If `start` cannot, it is asked again.
    pub fn ask(&mut self, question: Option<Question>, start: impl FnOnce(&Question) -> Option<Pending>) {
        if self.pending.is_some() || question == self.asked {
            return;
        }
        self.asked = None;
        if let Some(question) = question
            && let Some(pending) = start(&question)
        {
            self.asked = Some(question.clone());
            self.pending = Some((question, pending));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }
}

/// This is a question about the targets as they were at one revision of the engine.
#[derive(Clone, PartialEq)]
pub struct Dated<Question> {
    pub question: Question,
    pub revision: u64,
}

impl<Question> Dated<Question> {
    pub fn of(question: Option<Question>, revision: u64) -> Option<Self> {
        Some(Self { question: question?, revision })
    }
}

#[cfg(test)]
mod tests {
    use super::Background;

    #[test]
    fn work_that_panics_answers_with_its_cause() {
        let work = Background::<()>::spawn(|| panic!("no such texel"));
        let fault = work.0.recv().unwrap().unwrap_err();
        assert!(fault.to_string().contains("no such texel"));
    }
}
