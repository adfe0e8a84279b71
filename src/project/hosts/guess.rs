//! Guesses which host a file was written for.

use std::sync::Arc;

use super::{Host, OTHER_HOSTS, glsl_viewer, p5};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::project::params::starts_with_hint;
use crate::shader::{Global, GlobalKind, Language, Words};

/// Something in a file that only another host explains.
#[derive(Clone, Debug)]
pub struct Evidence {
    span: Span,
    /// This says what is at `span`, and follows the word "because".
    reason: String,
    premises: Vec<Premise>,
}

/// What must be true of the rest of the sketch for a piece of evidence to count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Premise {
    /// No `common` file, included file or vertex shader declares this name.
    Undeclared(String),
    /// `sketch.toml` does not treat this uniform as a parameter.
    NotAParameter(String),
    /// No pass has this texture's name.
    NotAPass(String),
    /// No other file seems to write a storage texture of this name.
    NotAStore(String),
}

impl Evidence {
    pub fn new(span: Span, reason: impl Into<String>) -> Self {
        Self { span, reason: reason.into(), premises: Vec::new() }
    }

    pub fn provided(mut self, premise: Premise) -> Self {
        self.premises.push(premise);
        self
    }

    /// Looks for a use of `name` that nothing in the file declares.
    pub fn of_free_name(words: &Words, name: &str) -> Option<Self> {
        // Most files never mention the name, and finding that out needs no scopes.
        if !words.has(name) {
            return None;
        }
        let evidence = Self::new(words.free_use(name)?, format!("it uses `{name}` without declaring it"));
        Some(evidence.provided(Premise::Undeclared(name.into())))
    }

    /// Looks for a varying of this type and name that no vertex shader of the author's feeds.
    pub fn of_varying(words: &Words, type_name: &str, name: &str) -> Option<Self> {
        if !words.has_run(&[type_name, name]) {
            return None;
        }
        let varying = words.globals().iter().find(|global| global.kind == GlobalKind::Input && global.name == name)?;
        let evidence = Self::new(varying.span.clone(), format!("it declares the varying `{name}`"));
        Some(evidence.provided(Premise::Undeclared(name.into())))
    }

    /// Looks for a uniform of this type and name that waits for a host to give it a value.
    pub fn of_uniform(words: &Words, type_name: &str, name: &str) -> Option<Self> {
        let uniform = unset_uniform(words, type_name, name)?;
        let evidence = Self::new(uniform.span.clone(), format!("it declares the uniform `{name}`"));
        let is_texture = type_name.starts_with("sampler");
        Some(evidence.provided(if is_texture {
            Premise::NotAPass(name.into())
        } else {
            Premise::NotAParameter(name.into())
        }))
    }
}

/// Finds the uniform of this type and name, unless a default or a control's hint shows it to be the author's own.
pub fn unset_uniform<'a>(words: &'a Words, type_name: &str, name: &str) -> Option<&'a Global> {
    if !words.has(name) {
        return None;
    }
    let uniform = words.uniforms().find(|uniform| uniform.name == name && uniform.type_name == type_name)?;
    let is_control = uniform.has_default || uniform.span.trailing_comment().is_some_and(starts_with_hint);
    if is_control { None } else { Some(uniform) }
}

/// A host that a file may have been written for.
#[derive(Clone, Debug)]
pub struct Guess {
    pub host: Host,
    evidence: Evidence,
    effects: &'static str,
}

impl Guess {
    pub fn premises(&self) -> &[Premise] {
        &self.evidence.premises
    }

    /// Returns a line to add to an error, in case the guess is what caused it.
    pub fn reminder(&self) -> String {
        let host = self.host;
        format!(
            "it is read as a shader for the host `{host}`, because {}; `--host wetpaint` turns that off",
            self.evidence.reason
        )
    }

    /// Says which host was guessed, why, what that changes, and how to turn it off.
    pub fn announcement(&self) -> Diagnostic {
        let Evidence { span, reason, .. } = &self.evidence;
        let file = span.file.path.file_name().unwrap_or_default().to_string_lossy();
        let host = self.host;
        Diagnostic::note_only(format!("{file} runs as a shader for the host `{host}`, because {reason}"))
            .at(span.clone())
            .note(format!("under that host's rules, {}", self.effects))
            .note("to turn them off, pass `--host wetpaint`, or put `host = \"wetpaint\"` in sketch.toml")
            .note(format!("to keep them without this note, put `host = \"{host}\"` there"))
    }
}

/// Returns every guess that the text of `file` supports, the best first. The first whose premises hold is the one to take.
pub fn guesses(file: &Arc<SourceFile>) -> Vec<Guess> {
    let words = Words::of(file);
    let language = Language::of(&file.path);
    let mut guesses = Vec::new();
    for rules in OTHER_HOSTS.iter().filter(|rules| rules.language == language) {
        for evidence in (rules.evidence)(&words) {
            guesses.push(Guess { host: rules.host, evidence, effects: rules.effects });
        }
    }
    guesses
}

/// As [`guesses`], for a `.vert` file. Only p5.js and glslViewer are told by their vertex shaders.
pub fn vertex_guesses(file: &Arc<SourceFile>) -> Vec<Guess> {
    let words = Words::of(file);
    let found = [
        (&p5::RULES, (p5::RULES.evidence)(&words)),
        (&glsl_viewer::VIEWER_RULES, glsl_viewer::vertex_evidence(&words)),
    ];
    let mut guesses = Vec::new();
    for (rules, all_evidence) in found {
        for evidence in all_evidence {
            guesses.push(Guess { host: rules.host, evidence, effects: rules.effects });
        }
    }
    guesses
}
