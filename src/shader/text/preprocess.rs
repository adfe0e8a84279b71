//! Directives: `#include`, conditionals and `#define`.
//!
//! glslang's preprocessor is not used because it serves one language, refuses empty macro arguments
//! and forgets which file and column a token came from.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::lexer::lex;
use super::macros::Macros;
use super::{Dispatching, Framing, SourceFiles, Token, TokenKind, Unit, condition, text_at};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::shader::Language;

const MAX_INCLUDE_DEPTH: usize = 64;
const MAX_NESTING: i32 = 256;
/// Compilers recurse once for each operator in a chain, so a statement's length is a depth too.
const MAX_OPERATORS_IN_A_ROW: usize = 10_000;

/// Is given the path of a file and the name that it includes.
pub type ReadFile<'a> = &'a mut dyn FnMut(&Path, &str) -> Result<Arc<SourceFile>, Diagnostic>;

/// An `#if` that has not reached its `#endif`.
struct Branch {
    opener: Token,
    live: bool,
    /// No later `#elif` or `#else` may go live.
    settled: bool,
}

struct OpenFile {
    index: u32,
    tokens: std::iter::Peekable<std::vec::IntoIter<Token>>,
    branches: Vec<Branch>,
}

pub(super) struct Preprocessor<'a> {
    language: Language,
    framing: &'a Framing,
    pub dispatch_notes: Vec<(String, Dispatching)>,
    read: ReadFile<'a>,
    pub files: SourceFiles,
    pub macros: Macros,
    open: Vec<OpenFile>,
    included: HashSet<std::path::PathBuf>,
}

/// Expands `file`, with `common` in front of it.
pub fn preprocess(
    file: &Arc<SourceFile>,
    common: Option<&Arc<SourceFile>>,
    framing: &Framing,
    read: ReadFile,
) -> Result<Unit, Diagnostic> {
    let language = Language::of(&file.path);
    let own_tokens = lex(file, 0, language)?;
    let stated = own_tokens.windows(3).find(|three| three[0].is("#") && three[1].is("version"));
    let has_main = own_tokens.windows(2).any(|pair| pair[0].is("void") && pair[1].is("main"));
    let version = stated.and_then(|three| three[2].text.parse().ok()).or(framing.version).unwrap_or(if has_main {
        100
    } else {
        300
    });
    let mut preprocessor = Preprocessor {
        language,
        framing,
        dispatch_notes: Vec::new(),
        read,
        files: SourceFiles::default(),
        macros: Macros::default(),
        open: Vec::new(),
        included: HashSet::new(),
    };
    if language == Language::Glsl {
        for (name, value) in crate::shader::glsl::predefined_macros(version) {
            preprocessor.macros.predefine(name, value);
        }
    }
    preprocessor.push(file.clone(), own_tokens);
    let hosts = |text: &String| (!text.is_empty()).then(|| SourceFile::generated("<host>", text.clone()));
    if let Some(after) = hosts(&framing.after) {
        preprocessor.open_file(after)?;
        preprocessor.open.swap(0, 1);
    }
    common.cloned().into_iter().chain(hosts(&framing.before)).try_for_each(|file| preprocessor.open_file(file))?;
    let mut tokens = Vec::new();
    while let Some(token) = preprocessor.next_expanded()? {
        tokens.push(token);
    }
    let unit = Unit { files: preprocessor.files, tokens, version, dispatch_notes: preprocessor.dispatch_notes };
    check_depth(&unit)?;
    Ok(unit)
}

fn check_depth(unit: &Unit) -> Result<(), Diagnostic> {
    // One count of operators for each open bracket; their sum bounds the depth of the syntax tree.
    let (mut outer, mut total) = (Vec::new(), 0);
    for token in &unit.tokens {
        match token.text.as_str() {
            "(" | "[" | "{" => outer.push(total),
            ")" | "]" | "}" => total = outer.pop().unwrap_or(0),
            ";" | "," => total = outer.last().copied().unwrap_or(0),
            _ => total += usize::from(token.kind == TokenKind::Mark),
        }
        if outer.len() > MAX_NESTING as usize {
            return Err(unit.files.error(token, format!("brackets are nested more than {MAX_NESTING} deep")));
        }
        if total > MAX_OPERATORS_IN_A_ROW {
            return Err(unit
                .files
                .error(token, format!("this expression has more than {MAX_OPERATORS_IN_A_ROW} operators")));
        }
    }
    Ok(())
}

impl Preprocessor<'_> {
    fn push(&mut self, file: Arc<SourceFile>, tokens: Vec<Token>) {
        let index = self.files.0.len() as u32;
        self.included.insert(file.path.clone());
        self.files.0.push(file);
        self.open.push(OpenFile { index, tokens: tokens.into_iter().peekable(), branches: Vec::new() });
    }

    fn open_file(&mut self, file: Arc<SourceFile>) -> Result<(), Diagnostic> {
        let tokens = lex(&file, self.files.0.len() as u32, self.language)?;
        self.push(file, tokens);
        Ok(())
    }

    /// Has `tokens` come next, as if they were in `place`'s file.
    pub(super) fn insert(&mut self, place: &Token, tokens: Vec<Token>) {
        self.open.push(OpenFile {
            index: place.origin.file,
            tokens: tokens.into_iter().peekable(),
            branches: Vec::new(),
        });
    }

    /// The next token of live text, obeying any directives on the way to it.
    pub(super) fn next_in_files(&mut self) -> Result<Option<Token>, Diagnostic> {
        while let Some(file) = self.open.last_mut() {
            let Some(token) = file.tokens.next() else {
                if let Some(branch) = file.branches.last() {
                    return Err(self
                        .files
                        .error(&branch.opener, format!("this `#{}` has no `#endif`", branch.opener.text)));
                }
                self.open.pop();
                continue;
            };
            let live = file.branches.last().is_none_or(|branch| branch.live);
            if token.starts_line && token.is("#") {
                let line: Vec<Token> = std::iter::from_fn(|| file.tokens.next_if(|next| !next.starts_line)).collect();
                if let Some((name, operands)) = line.split_first() {
                    self.directive(name, operands, live)?;
                }
            } else if live && self.framing.is_extended && token.kind == TokenKind::Quoted {
                self.insert_string(&token)?;
            } else if live {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    fn directive(&mut self, name: &Token, operands: &[Token], live: bool) -> Result<(), Diagnostic> {
        match name.text.as_str() {
            "if" | "ifdef" | "ifndef" => {
                let taken = live && self.holds(name, operands)?;
                self.open_branch(Branch { opener: name.clone(), live: taken, settled: taken || !live });
            }
            "elif" | "else" => {
                let branch = self.close_branch(name)?;
                let taken = !branch.settled && (name.is("else") || self.holds(name, operands)?);
                self.open_branch(Branch { live: taken, settled: branch.settled || taken, ..branch });
            }
            "endif" => drop(self.close_branch(name)?),
            _ if !live => {}
            "define" => self.macros.define(operands).map_err(|message| self.files.error(name, message))?,
            "undef" => self.macros.undefine(text_at(operands, 0)),
            "include" => self.include(name, operands)?,
            "pragma" if text_at(operands, 0) == "include" => self.include(name, &operands[1..])?,
            "error" => {
                let words: Vec<&str> = operands.iter().map(|token| token.text.as_str()).collect();
                return Err(self.files.error(name, format!("#error {}", words.join(" "))));
            }
            // `#line` is ignored so that messages keep to the lines that the editor shows.
            "version" | "extension" | "pragma" | "line" => {}
            _ if self.framing.is_extended && self.extended_directive(name, operands)? => {}
            other => return Err(self.files.error(name, format!("unknown directive `#{other}`"))),
        }
        Ok(())
    }

    fn open_branch(&mut self, branch: Branch) {
        if let Some(file) = self.open.last_mut() {
            file.branches.push(branch);
        }
    }

    fn close_branch(&mut self, name: &Token) -> Result<Branch, Diagnostic> {
        let branch = self.open.last_mut().and_then(|file| file.branches.pop());
        branch.ok_or_else(|| self.files.error(name, format!("this `#{}` has no `#if`", name.text)))
    }

    fn holds(&mut self, name: &Token, operands: &[Token]) -> Result<bool, Diagnostic> {
        if name.text.ends_with("def") {
            let subject = operands.first().ok_or_else(|| self.files.error(name, "a macro's name must follow"))?;
            return Ok(self.macros.is_defined(&subject.text) == name.is("ifdef"));
        }
        let expanded = self.expand_condition(operands)?;
        condition::evaluate(&expanded).map(|value| value != 0).map_err(|message| self.files.error(name, message))
    }

    /// Opens the named file, unless the shader has it already.
    fn include(&mut self, name: &Token, operands: &[Token]) -> Result<(), Diagnostic> {
        let (quoted, wanted) = match operands {
            [quoted, ..] if quoted.kind == TokenKind::Quoted => {
                (quoted, quoted.text.trim_matches('"').replace('\\', "/"))
            }
            [open, standard, _] if open.is("<") && self.framing.is_extended => {
                (standard, format!("std/{}", standard.text))
            }
            _ => return Err(self.files.error(name, "`#include` needs a path in double quotes")),
        };
        let includer = &self.files.0[name.origin.file as usize].path;
        let file = (self.read)(includer, &wanted).map_err(|fault| fault.at(self.files.span(quoted.origin)))?;
        let chain: Vec<&Path> = self.open.iter().map(|open| self.files.0[open.index as usize].path.as_path()).collect();
        if let Some(start) = chain.iter().position(|path| *path == file.path && !self.framing.allows_include_cycles) {
            let names: Vec<String> =
                chain[start..].iter().chain([&chain[start]]).map(|path| path.display().to_string()).collect();
            return Err(self.files.error(quoted, "these files include each other").note(names.join(" -> ")));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(self.files.error(quoted, format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep")));
        }
        if self.included.contains(&file.path) { Ok(()) } else { self.open_file(file) }
    }
}
