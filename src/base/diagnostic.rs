//! A message about a sketch, the places in the author's files that it points at, and its text form.

use std::error::Error;
use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term;

pub use super::source::{FileOrigin, SourceFile, Span};

/// How much a [`Diagnostic`] matters. Only an error stops a sketch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// An error, a warning or a note. Its `Display` form looks like rustc's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// Each label is a place and what to say there. The first is the place of the fault, and the others give context.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), labels: Vec::new(), notes: Vec::new() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Makes a message that reports no fault.
    pub fn note_only(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(message) }
    }

    /// Makes the error "cannot `action` `path`: `cause`".
    pub fn cannot(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::error(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// Works as [`Self::cannot`] does, but passes on a `cause` that is a diagnostic already.
    pub fn from_cause(action: &str, path: &Path, cause: Box<dyn Error>) -> Self {
        match cause.downcast::<Self>() {
            Ok(diagnostic) => *diagnostic,
            Err(cause) => Self::cannot(action, path, cause),
        }
    }

    /// Makes the error for an `action` that needs the `devices` feature.
    #[cfg(not(feature = "devices"))]
    pub fn without_devices(action: &str) -> Self {
        Self::error(format!("this build cannot {action}")).note("install wetpaint with `--features devices`")
    }

    /// Points at `span`, if there is one.
    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        self.label(span, "")
    }

    /// Points at `span`, if there is one, and says `text` there.
    pub fn label(mut self, span: impl Into<Option<Span>>, text: impl Into<String>) -> Self {
        if let Some(span) = span.into() {
            self.labels.push((span, text.into()));
        }
        self
    }

    /// Returns the place of the fault.
    pub fn place(&self) -> Option<&Span> {
        self.labels.first().map(|(span, _)| span)
    }

    /// Adds a line of advice under the message.
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    /// Adds a note that names whichever of `known` is closest to `unknown`.
    pub fn suggest<'a>(self, unknown: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let edits_to = |name: &str| strsim::damerau_levenshtein(unknown, name);
        let Some(nearest) = known.into_iter().min_by_key(|name| edits_to(name)) else {
            return self;
        };
        let characters = unknown.chars().count().max(nearest.chars().count());
        if 2 * edits_to(nearest) <= characters {
            self.note(format!("did you mean `{nearest}`?"))
        } else {
            self.note(format!("the nearest known name is `{nearest}`"))
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut files = SimpleFiles::new();
        let mut added: Vec<&Arc<SourceFile>> = Vec::new();
        let mut labels = Vec::new();
        for (span, text) in &self.labels {
            let file_id = match added.iter().position(|file| **file == span.file) {
                Some(file_id) => file_id,
                None => {
                    added.push(&span.file);
                    files.add(span.file.path.display().to_string(), span.file.text.as_str())
                }
            };
            let style = if labels.is_empty() { codespan::LabelStyle::Primary } else { codespan::LabelStyle::Secondary };
            labels.push(codespan::Label::new(style, file_id, span.bytes.clone()).with_message(text));
        }
        let severity = match self.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Note => codespan::Severity::Note,
        };
        let diagnostic = codespan::Diagnostic::new(severity)
            .with_message(&self.message)
            .with_labels(labels)
            .with_notes(self.notes.clone());
        let config = term::Config { chars: term::Chars::ascii(), ..Default::default() };
        let text = term::emit_into_string(&config, &files, &diagnostic).map_err(|_| fmt::Error)?;
        // A stranger's text must not be able to send commands to the terminal.
        f.write_str(&text.trim_end().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}"))
    }
}

impl Error for Diagnostic {}

/// Everything that stopped a job. The list is never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faults(pub Vec<Diagnostic>);

impl Faults {
    /// Returns every value, or else every distinct fault, so that one in a shared include is reported once.
    pub fn gather<T, E: Into<Faults>>(results: impl IntoIterator<Item = Result<T, E>>) -> Result<Vec<T>, Faults> {
        let mut values = Vec::new();
        let mut faults = Vec::new();
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(new) => {
                    for fault in new.into().0 {
                        if !faults.contains(&fault) {
                            faults.push(fault);
                        }
                    }
                }
            }
        }
        if faults.is_empty() { Ok(values) } else { Err(Faults(faults)) }
    }
}

impl From<Diagnostic> for Faults {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

impl Error for Faults {}

/// Puts `names` in backticks, with commas between them. A long list is cut short.
pub fn quoted_list<T: fmt::Display>(names: impl IntoIterator<Item = T>) -> String {
    const MAX_NAMES: usize = 16;
    let mut quoted: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if quoted.len() > MAX_NAMES {
        let left_out = quoted.split_off(MAX_NAMES).len();
        quoted.push(format!("and {left_out} more"));
    }
    quoted.join(", ")
}

/// Prints diagnostics to standard error. Unlike `eprintln!`, it does not panic when nothing is listening.
pub fn report(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        _ = std::io::stderr().write_all(format!("{diagnostic}\n\n").as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggestion(unknown: &str, known: &str) -> String {
        Diagnostic::error("").suggest(unknown, [known]).notes.concat()
    }

    #[test]
    fn nearness_is_measured_in_characters_in_any_script() {
        assert_eq!(suggestion("glwo", "glow"), "did you mean `glow`?");
        assert_eq!(suggestion("abc", "xyz"), "the nearest known name is `xyz`");
        assert_eq!(suggestion("밝기값", "밝기갑"), "did you mean `밝기갑`?");
        assert_eq!(suggestion("밝기값", "색상표"), "the nearest known name is `색상표`");
    }

    #[test]
    fn a_fault_that_several_passes_share_is_gathered_once() {
        let results = [Err(Diagnostic::error("shared")), Ok(1), Err(Diagnostic::error("shared"))];
        assert_eq!(Faults::gather(results), Err(Faults(vec![Diagnostic::error("shared")])));
    }

    #[test]
    fn control_characters_never_reach_the_terminal() {
        assert_eq!(Diagnostic::error("a\x1b[2Jb").to_string(), "error: a\u{fffd}[2Jb");
    }
}
