//! Asks everything of real sketches, whole, cut short, misspelt and renamed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;

use crate::base::diagnostic::{Diagnostic, Severity, SourceFile};
use crate::base::files::Files;
use crate::language::analyzer::is_settings;
use crate::language::{Analyzer, Checker, Edit, swatches_in};
use crate::project::load::{Choice, Request};
use crate::project::sketch::{Place, Sketch, is_text, presets};
use crate::shader::tokens_of;

/// Puts the edits in the request's drafts, and returns the new texts in the order of their paths.
pub fn apply(request: &mut Request, edits: &[Edit]) -> Vec<String> {
    let mut texts: BTreeMap<PathBuf, String> = BTreeMap::new();
    for Edit { span, text } in edits.iter().rev() {
        texts.entry(span.file.path.clone()).or_insert(span.file.text.clone()).replace_range(span.bytes.clone(), text);
    }
    request.drafts.extend(texts.iter().map(|(path, text)| (path.clone(), text.as_bytes().into())));
    texts.into_values().collect()
}

/// Counts what a sweep has tried.
#[derive(Debug, Default)]
pub struct Tally {
    sketches: usize,
    places: usize,
    misspelt: usize,
    both_found: usize,
    renames: usize,
    /// The sweep goes on past a wrong answer, so that one run lists them all.
    wrong: Vec<String>,
}

impl Tally {
    /// Asserts that no answer was wrong, and that the damage was real enough to show one.
    pub fn assert_sound(mut self) {
        let wrong = std::mem::take(&mut self.wrong);
        println!("{self:?}");
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
        assert!(self.renames * 2 >= self.sketches && self.both_found * 2 >= self.misspelt && self.misspelt > 0);
    }
}

/// One sketch that has no error.
pub struct Sweep {
    request: Request,
    files: Vec<Arc<SourceFile>>,
    analyzer: Analyzer,
    checker: Checker,
}

impl Sweep {
    pub fn of(place: Place, media: Option<PathBuf>) -> Self {
        let request = Request { choice: Choice::Everything, stand_ins: true, media, ..Request::new(place) };
        let mut files = Files::default();
        let sketch = Sketch::open(&request.place, None, &mut files).unwrap();
        let names = files.list(&sketch.folder).unwrap();
        let texts = names.iter().filter(|name| is_text(Path::new(name)));
        let files = texts.map(|name| files.text(&sketch.folder.join(name)).unwrap()).collect();
        Self { request, files, analyzer: Analyzer::default(), checker: Checker::default() }
    }

    fn errors(&mut self, request: &Request) -> Vec<Diagnostic> {
        self.checker
            .diagnostics(request)
            .into_iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Error)
            .collect()
    }

    fn with_text(&self, file: &SourceFile, text: &str) -> Request {
        let mut request = self.request.clone();
        request.drafts.insert(file.path.clone(), text.as_bytes().into());
        request
    }

    /// Tries each kind of damage `rounds` times.
    pub fn run(&mut self, rng: &mut Rng, rounds: usize, tally: &mut Tally) {
        if let Some(error) = self.errors(&self.request.clone()).first() {
            tally.wrong.push(format!("{:?} is refused:\n{error}", self.request.place));
            return;
        }
        tally.sketches += 1;
        for _ in 0..rounds {
            let file = rng.choice(&self.files).unwrap().clone();
            self.cut(&file, rng, tally);
            let shaders: Vec<_> = self.files.iter().filter(|file| !is_settings(&file.path)).collect();
            let shader = rng.choice(shaders).unwrap().clone();
            self.misspell(&shader, rng, tally);
            self.rename(&shader, rng, tally);
        }
    }

    /// Takes out the end of the file, or a run in it, and asks everything at the cut and elsewhere.
    fn cut(&mut self, file: &Arc<SourceFile>, rng: &mut Rng, tally: &mut Tally) {
        let start = file.text.floor_char_boundary(rng.usize(..=file.text.len()));
        let end = if rng.bool() { file.text.len() } else { file.text.floor_char_boundary(start + rng.usize(1..200)) };
        let text = [&file.text[..start], &file.text[end..]].concat();
        let request = &self.with_text(file, &text);
        let path = &file.path;
        for diagnostic in self.checker.diagnostics(request) {
            self.analyzer.fixes(request, &diagnostic);
        }
        for item in self.analyzer.outline(request, path) {
            assert!(item.bytes.start <= item.name_bytes.start && item.name_bytes.end <= item.bytes.end, "{item:?}");
        }
        assert!(swatches_in(path, &text).into_iter().all(|swatch| text.get(swatch.bytes).is_some()));
        for offset in [start, rng.usize(..=text.len() + 1)] {
            let replaces = self.analyzer.completions(request, path, offset).replaces;
            let hover = self.analyzer.hover(request, path, offset);
            assert!(
                hover.map(|hover| hover.bytes).into_iter().chain([replaces]).all(|bytes| text.get(bytes).is_some())
            );
            self.analyzer.signatures(request, path, offset);
            self.analyzer.definition(request, path, offset);
            // A rename finds the references first.
            _ = self.analyzer.rename(request, path, offset, "renamed_in_a_sweep");
            tally.places += 1;
        }
    }

    /// Misspells two uses of names. Every error must then be on one of their lines.
    fn misspell(&mut self, file: &Arc<SourceFile>, rng: &mut Rng, tally: &mut Tally) {
        let tokens = tokens_of(file);
        let mut uses = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line).filter(|line| !line[0].is("#")) {
            let is_operand = |[before, word, after]: &&[_; 3]| {
                let [before, word, after]: [&crate::shader::Token; 3] = [before, word, after];
                matches!(&*before.text, "*" | "+" | "/")
                    && word.is_word()
                    && matches!(&*after.text, ";" | ")" | "*" | ".")
            };
            uses.extend(line.array_windows().filter(is_operand).map(|[_, word, _]| word.spelled_at.end as usize));
        }
        let mut places = rng.choose_multiple(uses, 2);
        places.sort_unstable();
        let [first, second] = places[..] else { return };
        let text = format!("{}_slip1{}_slip2{}", &file.text[..first], &file.text[first..second], &file.text[second..]);
        let errors = self.errors(&self.with_text(file, &text));
        for error in &errors {
            let is_at_slip = error
                .labels
                .iter()
                .any(|(span, _)| span.file.text[span.file.line_bytes(span.line())].contains("_slip"));
            if !is_at_slip && !error.message.contains("_slip") {
                tally.wrong.push(format!("a slip gave a false error:\n{error}\nafter\n{}", errors[0]));
            }
        }
        tally.misspelt += usize::from(!errors.is_empty());
        let is_found = |slip: &&str| errors.iter().any(|error| error.message.contains(slip));
        tally.both_found += usize::from(["_slip1", "_slip2"].iter().all(is_found));
    }

    /// The sketch must still compile after any rename that is not refused.
    fn rename(&mut self, file: &Arc<SourceFile>, rng: &mut Rng, tally: &mut Tally) {
        let words: Vec<_> = tokens_of(file).into_iter().filter(|token| token.is_word()).collect();
        for word in rng.choose_multiple(words, 4) {
            let offset = word.spelled_at.start as usize;
            let Ok(edits) = self.analyzer.rename(&self.request, &file.path, offset, "renamed_in_a_sweep") else {
                continue;
            };
            let mut request = self.request.clone();
            apply(&mut request, &edits);
            if let Some(error) = self.errors(&request).first() {
                tally.wrong.push(format!("renaming `{}` at byte {offset} of {:?} gave\n{error}", word.text, file.path));
            }
            tally.renames += 1;
            return;
        }
    }
}

#[test]
fn every_preset_has_no_error_and_bears_any_question() {
    let mut rng = Rng::with_seed(19);
    let mut tally = Tally::default();
    for preset in presets::all() {
        Sweep::of(Place::Preset(preset.name().into()), None).run(&mut rng, 2, &mut tally);
    }
    tally.assert_sound();
}
