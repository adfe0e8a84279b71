//! A message about a sketch, the places in the author's files that it points at, and its text form.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use codespan_reporting::diagnostic as report;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term;

/// The text of one of the author's files, with `\n` line ends and no byte-order mark.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Arc::new(Self { path: path.into(), line_starts: codespan_reporting::files::line_starts(&text).collect(), text })
    }

    /// Whether this is wetpaint's own text, whose name is in angle brackets.
    pub fn is_generated(&self) -> bool {
        self.path.as_os_str().as_encoded_bytes().starts_with(b"<")
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The bytes of line `number`, from 1, without its line end.
    pub fn line_bytes(&self, number: usize) -> Range<usize> {
        let start = self.line_starts.get(number.saturating_sub(1)).copied().unwrap_or(self.text.len());
        start..self.line_starts.get(number.max(1)).map_or(self.text.len(), |next| next - 1)
    }
}

/// A range of bytes in a [`SourceFile`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub file: Arc<SourceFile>,
    pub bytes: Range<usize>,
}

impl Span {
    pub fn new(file: &Arc<SourceFile>, bytes: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(bytes.start);
        let end = file.text.ceil_char_boundary(bytes.end.max(start));
        Self { file: file.clone(), bytes: start..end }
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.bytes.clone()]
    }

    /// The line that the span starts on, from 1.
    pub fn line(&self) -> usize {
        self.file.line_starts.partition_point(|start| *start <= self.bytes.start)
    }

    /// The `//` comment that ends the span's last line.
    pub fn trailing_comment(&self) -> Option<&str> {
        let rest_of_line = self.file.text[self.bytes.end..].lines().next()?;
        Some(rest_of_line.split_once("//")?.1.trim())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A fault or a warning. Its `Display` form looks like rustc's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first label is the place of the fault; the others give context.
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

    pub fn note_only(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(message) }
    }

    /// "cannot `action` `path`: `cause`".
    pub fn cannot(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::error(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// As [`Self::cannot`], unless `cause` is a diagnostic already.
    pub fn from_cause(action: &str, path: &Path, cause: Box<dyn std::error::Error>) -> Self {
        cause.downcast().map_or_else(|cause| Self::cannot(action, path, cause), |known| *known)
    }

    #[cfg(not(feature = "devices"))]
    pub fn without_devices(action: &str) -> Self {
        Self::error(format!("this build cannot {action}")).note("install wetpaint with `--features devices`")
    }

    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: impl Into<Option<Span>>, text: impl Into<String>) -> Self {
        self.labels.extend(span.into().map(|span| (span, text.into())));
        self
    }

    pub fn place(&self) -> Option<&Span> {
        self.labels.first().map(|(span, _)| span)
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    /// Adds a note that names whichever of `known` is closest to `unknown`.
    pub fn suggest<'a>(self, unknown: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match known
            .into_iter()
            .map(|name| (strsim::damerau_levenshtein(unknown, name), name))
            .min_by_key(|(edits, _)| *edits)
        {
            Some((edits, nearest)) if 2 * edits <= unknown.len().max(nearest.len()) => {
                self.note(format!("did you mean `{nearest}`?"))
            }
            Some((_, nearest)) => self.note(format!("the nearest known name is `{nearest}`")),
            None => self,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut files = SimpleFiles::new();
        let mut seen: Vec<&Arc<SourceFile>> = Vec::new();
        let mut labels = Vec::new();
        for (span, text) in &self.labels {
            let id = seen.iter().position(|file| **file == span.file).unwrap_or_else(|| {
                seen.push(&span.file);
                files.add(span.file.path.display().to_string(), span.file.text.as_str())
            });
            let style = if labels.is_empty() { report::LabelStyle::Primary } else { report::LabelStyle::Secondary };
            labels.push(report::Label::new(style, id, span.bytes.clone()).with_message(text));
        }
        let severity = match self.severity {
            Severity::Error => report::Severity::Error,
            Severity::Warning => report::Severity::Warning,
            Severity::Note => report::Severity::Note,
        };
        let report = report::Diagnostic::new(severity)
            .with_message(&self.message)
            .with_labels(labels)
            .with_notes(self.notes.clone());
        let config = term::Config { chars: term::Chars::ascii(), ..Default::default() };
        let text = term::emit_into_string(&config, &files, &report).map_err(|_| fmt::Error)?;
        // A stranger's text must not be able to send commands to the terminal.
        f.write_str(&text.trim_end().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Everything that stopped a job; never empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faults(pub Vec<Diagnostic>);

impl Faults {
    /// Every value, or else every distinct fault: one in a shared include is reported once.
    pub fn gather<T, E: Into<Faults>>(results: impl IntoIterator<Item = Result<T, E>>) -> Result<Vec<T>, Faults> {
        let (mut values, mut faults) = (Vec::new(), Vec::new());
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
        f.write_str(&self.0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Faults {}

/// Names in backticks, with commas between them.
pub fn quoted_list<T: fmt::Display>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 16;
    let mut quoted: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if quoted.len() > MOST {
        let rest = quoted.split_off(MOST).len();
        quoted.push(format!("and {rest} more"));
    }
    quoted.join(", ")
}

/// Prints diagnostics to standard error, if anything is listening.
pub fn report(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        _ = std::io::Write::write_all(&mut std::io::stderr(), format!("{diagnostic}\n\n").as_bytes());
    }
}
