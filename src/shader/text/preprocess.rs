//! Turns a shader file into one list of tokens, with its includes read and its macros expanded.
//!
//! glslang's preprocessor is not used because it serves one language, refuses empty macro arguments, and forgets
//! which file and column a token came from.

use std::sync::Arc;

use super::directives::{FileReader, Purpose};
use super::macros::Macros;
use super::{Dispatching, Framing, ReadFile, SourceFiles, Token, TokenKind, lex};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::shader::{Language, glsl};

const MAX_NESTING: usize = 256;
/// Compilers recurse once for each operator in a chain, so an expression's length is a depth too.
const MAX_OPERATORS_IN_A_ROW: usize = 10_000;
/// Messages call a host's text by this name.
const HOST_FILE_NAME: &str = "<host>";

/// One shader file with its includes read and its macros expanded. Its brackets nest to a bounded depth.
#[derive(Clone, Debug)]
pub struct TranslationUnit {
    pub files: SourceFiles,
    pub tokens: Vec<Token>,
    /// The version of GLSL that the shader states, or is taken to have.
    pub version: u32,
    /// The sketch's common file, if it was put in front of the shader.
    common: Option<Arc<SourceFile>>,
    /// What directives said of compute functions, by the functions' names.
    pub dispatch_notes: Vec<(String, Dispatching)>,
}

impl TranslationUnit {
    /// Returns the place that messages about the token at `index` point at.
    pub fn span_of(&self, index: usize) -> Span {
        self.files.span(self.tokens[index].place())
    }

    /// Returns the place where the token at `index` is spelled, which may be a macro's definition.
    pub fn spelling_of(&self, index: usize) -> Span {
        self.files.span(self.tokens[index].spelled_at)
    }

    /// Puts a host's GLSL in front of every other token. It may hold no directives, and no macro applies to it.
    pub fn prepend(&mut self, text: &str) -> Result<(), Diagnostic> {
        let file = host_file(text);
        let number = self.files.add(file.clone());
        self.tokens.splice(0..0, lex(&file, number, Language::Glsl)?);
        Ok(())
    }

    /// Says why the common file is involved, if `fault` points both into it and into another file.
    pub fn explain_common_file(&self, fault: Diagnostic) -> Diagnostic {
        let Some(common) = &self.common else { return fault };
        let labels_in_common = fault.labels.iter().filter(|(span, _)| span.file.path == common.path).count();
        if labels_in_common == 0 || labels_in_common == fault.labels.len() {
            return fault;
        }
        let name = common.path.file_name().unwrap_or_default().display();
        fault.note(format!("{name} comes first in every pass of its language"))
    }
}

/// Preprocesses the host's text, `common`, `file` and the rest of the host's text, in that order.
pub fn preprocess(
    file: &Arc<SourceFile>,
    common: Option<&Arc<SourceFile>>,
    framing: &Framing,
    read: ReadFile,
) -> Result<TranslationUnit, Diagnostic> {
    let language = Language::of(&file.path);
    let own_tokens = lex(file, 0, language)?;
    let version = glsl::version_of(&own_tokens, framing.version);
    let mut macros = Macros::default();
    if language == Language::Glsl {
        macros.define_line();
        for (name, value) in glsl::predefined_macros(version).iter().chain(framing.dialect().macros) {
            macros.define_number(name, *value);
        }
    }

    // What is opened last is read first.
    let mut reader = FileReader::new(file, framing, Purpose::Compile(&mut *read));
    if !framing.after.is_empty() {
        reader.open(host_file(&framing.after))?;
    }
    let mut tokens = Vec::with_capacity(own_tokens.len());
    reader.read_next(0, own_tokens);
    if let Some(common) = common {
        reader.open(common.clone())?;
    }
    if !framing.before.is_empty() {
        reader.open(host_file(&framing.before))?;
    }
    while let Some(token) = macros.next_expanded(&mut reader)? {
        tokens.push(token);
    }

    let FileReader { files, dispatch_notes, .. } = reader;
    if let Err(excess) = check_depth(&tokens) {
        return Err(files.error(&tokens[excess.index], excess.message));
    }
    Ok(TranslationUnit { files, tokens, version, common: common.cloned(), dispatch_notes })
}

/// Expands the macros in `own_tokens`, which are those of `file`, before its host is known.
///
/// It reads no includes and takes every branch but `#if 0`. It stops at the first error, which compiling will report.
pub fn survey(file: &Arc<SourceFile>, own_tokens: Vec<Token>) -> TranslationUnit {
    let framing = Framing::default();
    let version = glsl::version_of(&own_tokens, None);
    let mut macros = Macros::default();
    let mut reader = FileReader::new(file, &framing, Purpose::Survey);
    let mut tokens = Vec::with_capacity(own_tokens.len());
    reader.read_next(0, own_tokens);
    while let Ok(Some(token)) = macros.next_expanded(&mut reader) {
        tokens.push(token);
    }
    if let Err(excess) = check_depth(&tokens) {
        tokens.truncate(excess.index);
    }
    TranslationUnit { files: reader.files, tokens, version, common: None, dispatch_notes: Vec::new() }
}

fn host_file(text: &str) -> Arc<SourceFile> {
    SourceFile::generated(HOST_FILE_NAME, text.into())
}

/// The first token at which code is too deep.
struct ExcessDepth {
    index: usize,
    message: String,
}

/// Bounds the depth of the syntax tree, so that no parser can overflow its stack.
fn check_depth(tokens: &[Token]) -> Result<(), ExcessDepth> {
    let mut operators = 0;
    let mut operators_at_open_brackets = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.text.as_str() {
            "(" | "[" | "{" => operators_at_open_brackets.push(operators),
            ")" | "]" | "}" => operators = operators_at_open_brackets.pop().unwrap_or(0),
            ";" | "," => operators = operators_at_open_brackets.last().copied().unwrap_or(0),
            _ => operators += usize::from(token.kind == TokenKind::Mark),
        }
        if operators_at_open_brackets.len() > MAX_NESTING {
            return Err(ExcessDepth { index, message: format!("brackets are nested more than {MAX_NESTING} deep") });
        }
        if operators > MAX_OPERATORS_IN_A_ROW {
            let message = format!("this expression has more than {MAX_OPERATORS_IN_A_ROW} operators");
            return Err(ExcessDepth { index, message });
        }
    }
    Ok(())
}
