//! Reads the tokens of a shader's files, and obeys the directives among them.

use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;

use super::lexer::{lex, lex_at};
use super::macros::{Macros, NAME_MUST_FOLLOW};
use super::{Directive, Dispatching, Framing, SourceFiles, Token, TokenKind, condition, text_at};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::shader::Language;

const MAX_INCLUDE_DEPTH: usize = 64;

/// This function is given the path of a file and a name that the file includes, and returns the included file.
pub type ReadFile<'a> = &'a mut dyn FnMut(&Path, &str) -> Result<Arc<SourceFile>, Diagnostic>;

/// The reason that files are read.
pub enum Purpose<'a> {
    /// Every directive is obeyed.
    Compile(ReadFile<'a>),
    /// Only macros are obeyed, and every branch but `#if 0` is taken, since the host's macros are not known yet.
    Survey,
}

/// The state of the branch that an `#if` has reached.
#[derive(Clone, Copy, PartialEq)]
enum BranchState {
    Taken,
    /// No branch has been taken, so a later one may be.
    Waiting,
    /// An earlier branch was taken, or the whole `#if` is being skipped.
    Finished,
}

/// An `#if` that has not reached its `#endif`.
struct Conditional {
    opener: Token,
    state: BranchState,
}

struct OpenFile {
    number: u32,
    tokens: Peekable<std::vec::IntoIter<Token>>,
    conditionals: Vec<Conditional>,
}

impl OpenFile {
    fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|conditional| conditional.state != BranchState::Taken)
    }

    fn rest_of_line(&mut self) -> Vec<Token> {
        let mut line = Vec::new();
        while let Some(token) = self.tokens.next_if(|token| !token.starts_line) {
            line.push(token);
        }
        line
    }
}

/// Gives the tokens of a stack of files, with their macros not yet expanded.
pub struct FileReader<'a> {
    language: Language,
    framing: &'a Framing,
    purpose: Purpose<'a>,
    /// The last one is being read.
    open: Vec<OpenFile>,
    pub files: SourceFiles,
    pub dispatch_notes: Vec<(String, Dispatching)>,
}

impl<'a> FileReader<'a> {
    /// `file` gets the number 0. Nothing is read until [`Self::read_next`] is called.
    pub fn new(file: &Arc<SourceFile>, framing: &'a Framing, purpose: Purpose<'a>) -> Self {
        let mut files = SourceFiles::default();
        files.add(file.clone());
        let language = Language::of(&file.path);
        Self { language, framing, purpose, open: Vec::new(), files, dispatch_notes: Vec::new() }
    }

    /// Has `tokens`, which belong to the file `number`, read before anything else.
    pub fn read_next(&mut self, number: u32, tokens: Vec<Token>) {
        self.open.push(OpenFile { number, tokens: tokens.into_iter().peekable(), conditionals: Vec::new() });
    }

    /// Has `file` read before anything else.
    pub fn open(&mut self, file: Arc<SourceFile>) -> Result<(), Diagnostic> {
        let number = self.files.add(file.clone());
        self.read_next(number, lex(&file, number, self.language)?);
        Ok(())
    }

    /// Returns the next token that is not skipped, and obeys any directives on the way to it.
    pub fn next_token(&mut self, macros: &mut Macros) -> Result<Option<Token>, Diagnostic> {
        while let Some(file) = self.open.last_mut() {
            let Some(token) = file.tokens.next() else {
                if let Some(Conditional { opener, .. }) = file.conditionals.last() {
                    return Err(self.files.error(opener, format!("this `#{}` has no `#endif`", opener.text)));
                }
                self.open.pop();
                continue;
            };
            if token.starts_line && token.is("#") {
                if let Some((name, operands)) = file.rest_of_line().split_first() {
                    self.obey(macros, name, operands)?;
                }
            } else if file.is_skipping() {
                continue;
            } else if token.kind == TokenKind::Quoted
                && let Some(string_to_code) = self.framing.dialect().string
            {
                let code = string_to_code(&token.text).map_err(|message| self.files.error(&token, message))?;
                self.read_next(token.spelled_at.file, lex_at(&code, &token));
            } else {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    fn obey(&mut self, macros: &mut Macros, name: &Token, operands: &[Token]) -> Result<(), Diagnostic> {
        match name.text.as_str() {
            "if" | "ifdef" | "ifndef" => {
                let state = if self.is_skipping() { BranchState::Finished } else { self.test(macros, name, operands)? };
                self.enter(Conditional { opener: name.clone(), state });
            }
            "elif" | "else" => {
                let mut conditional = self.leave(name)?;
                conditional.state = match conditional.state {
                    BranchState::Waiting => self.test(macros, name, operands)?,
                    BranchState::Taken if self.is_survey() => BranchState::Taken,
                    BranchState::Taken | BranchState::Finished => BranchState::Finished,
                };
                self.enter(conditional);
            }
            "endif" => {
                self.leave(name)?;
            }
            _ if self.is_skipping() => {}
            "define" => macros.define(operands).map_err(|message| self.files.error(name, message))?,
            "undef" => macros.undefine(text_at(operands, 0)),
            _ if self.is_survey() => {}
            "include" => self.include(name, operands)?,
            "pragma" if text_at(operands, 0) == "include" => self.include(name, &operands[1..])?,
            "error" => {
                let words: Vec<&str> = operands.iter().map(|token| token.text.as_str()).collect();
                return Err(self.files.error(name, format!("#error {}", words.join(" "))));
            }
            // `#line` is ignored so that messages keep to the lines that the editor shows.
            "version" | "extension" | "pragma" | "line" => {}
            _ => self.obey_dialect(macros, name, operands)?,
        }
        Ok(())
    }

    fn is_skipping(&self) -> bool {
        self.open.last().is_some_and(OpenFile::is_skipping)
    }

    fn is_survey(&self) -> bool {
        matches!(self.purpose, Purpose::Survey)
    }

    fn enter(&mut self, conditional: Conditional) {
        if let Some(file) = self.open.last_mut() {
            file.conditionals.push(conditional);
        }
    }

    fn leave(&mut self, name: &Token) -> Result<Conditional, Diagnostic> {
        let conditional = self.open.last_mut().and_then(|file| file.conditionals.pop());
        conditional.ok_or_else(|| self.files.error(name, format!("this `#{}` has no `#if`", name.text)))
    }

    /// Decides whether the branch that the directive `name` opens is taken.
    fn test(&mut self, macros: &mut Macros, name: &Token, operands: &[Token]) -> Result<BranchState, Diagnostic> {
        let holds = match name.text.as_str() {
            "else" => true,
            _ if self.is_survey() => !matches!(operands, [only] if only.is("0")),
            "ifdef" | "ifndef" => {
                let subject = operands.first().ok_or_else(|| self.files.error(name, NAME_MUST_FOLLOW))?;
                macros.is_defined(&subject.text) == name.is("ifdef")
            }
            _ => {
                let expanded = macros.expand_condition(self, operands)?;
                condition::evaluate(&expanded).map_err(|message| self.files.error(name, message))? != 0
            }
        };
        Ok(if holds { BranchState::Taken } else { BranchState::Waiting })
    }

    /// Opens the named file, unless the shader has it already.
    fn include(&mut self, name: &Token, operands: &[Token]) -> Result<(), Diagnostic> {
        let Some((place, wanted)) = self.included_name(operands) else {
            return Err(self.files.error(name, "`#include` needs a path in double quotes or angle brackets"));
        };
        let Purpose::Compile(read) = &mut self.purpose else { return Ok(()) };
        let includer = &self.files.get(name.spelled_at.file).path;
        let file = read(includer, &wanted).map_err(|fault| fault.at(self.files.span(place.spelled_at)))?;
        if !self.framing.allows_include_cycles {
            self.refuse_cycle(&place, &file.path)?;
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(self.files.error(&place, format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep")));
        }
        // A generated file may be statements, which belong at each place that includes them.
        if !file.is_generated() && self.files.all().iter().any(|known| known.path == file.path) {
            return Ok(());
        }
        self.open(file)
    }

    /// Returns the path in `"path"` or `<path>`, with a token that covers it.
    fn included_name(&self, operands: &[Token]) -> Option<(Token, String)> {
        let (first, rest) = operands.split_first()?;
        if first.kind == TokenKind::Quoted {
            return Some((first.clone(), first.text.trim_matches('"').replace('\\', "/")));
        }
        if !first.is("<") {
            return None;
        }
        let parts = &rest[..rest.iter().position(|token| token.is(">"))?];
        let mut place = parts.first()?.clone();
        place.spelled_at.end = parts.last()?.spelled_at.end;
        let path = self.files.span(place.spelled_at).text().replace('\\', "/");
        match self.framing.dialect().library_folder {
            Some(folder) => Some((place, format!("{folder}/{path}"))),
            None => Some((place, path)),
        }
    }

    fn refuse_cycle(&self, place: &Token, included: &Path) -> Result<(), Diagnostic> {
        let chain = self.open.iter().map(|open| &self.files.get(open.number).path);
        let mut cycle: Vec<String> =
            chain.skip_while(|path| *path != included).map(|path| path.display().to_string()).collect();
        if cycle.is_empty() {
            return Ok(());
        }
        cycle.push(included.display().to_string());
        Err(self.files.error(place, "these files include each other").note(cycle.join(" -> ")))
    }

    /// Obeys a directive of the host's own.
    fn obey_dialect(&mut self, macros: &mut Macros, name: &Token, operands: &[Token]) -> Result<(), Diagnostic> {
        let Some((_, directive)) = self.framing.dialect().directives.iter().find(|(known, _)| name.is(known)) else {
            return Err(self.files.error(name, format!("unknown directive `#{}`", name.text)));
        };
        let Some((subject, rest)) = operands.split_first() else {
            if matches!(directive, Directive::Ignore) {
                return Ok(());
            }
            return Err(self.files.error(name, format!("a name must follow `#{}`", name.text)));
        };
        let dispatching = match directive {
            Directive::Declare(template) => {
                self.read_next(name.spelled_at.file, fill_template(template, name, subject, rest));
                return Ok(());
            }
            Directive::DefineNumber => {
                let mut line = vec![subject.clone()];
                line.extend(lex_at(&self.number(macros, name, rest)?.to_string(), subject));
                return macros.define(&line).map_err(|message| self.files.error(name, message));
            }
            Directive::Groups => {
                let mut counts = Vec::new();
                for count in rest.chunk_by(|_, next| !next.follows_space) {
                    counts.push(self.count(macros, name, count)?);
                }
                let Ok(groups) = counts.try_into() else {
                    return Err(self.files.error(name, "three counts must follow the function's name"));
                };
                Dispatching::Groups(groups)
            }
            Directive::Repeat => Dispatching::Repeat(self.count(macros, name, rest)?),
            Directive::Once => Dispatching::Once,
            Directive::Ignore => return Ok(()),
        };
        self.dispatch_notes.push((subject.text.to_string(), dispatching));
        Ok(())
    }

    /// Evaluates an operand of the directive `name`.
    fn number(&mut self, macros: &mut Macros, name: &Token, tokens: &[Token]) -> Result<i64, Diagnostic> {
        let expanded = macros.expand_condition(self, tokens)?;
        if let Some(word) = expanded.iter().find(|token| token.is_word()) {
            return Err(self.files.error(word, format!("`{}` must be a number or a `#define`", word.text)));
        }
        condition::evaluate(&expanded).map_err(|message| self.files.error(name, message))
    }

    fn count(&mut self, macros: &mut Macros, name: &Token, tokens: &[Token]) -> Result<u32, Diagnostic> {
        let number = self.number(macros, name, tokens)?;
        number.try_into().map_err(|_| self.files.error(name, format!("{number} is not a count")))
    }
}

/// Returns the code of a [`Directive::Declare`]. The author may have ended the line with a `;`.
fn fill_template(template: &str, name: &Token, subject: &Token, rest: &[Token]) -> Vec<Token> {
    let mut tokens = Vec::new();
    for token in lex_at(template, name) {
        match token.text.as_str() {
            "SUBJECT" => tokens.push(subject.clone()),
            "REST" => tokens.extend(rest.iter().take_while(|token| !token.is(";")).cloned()),
            _ => tokens.push(token),
        }
    }
    tokens
}
