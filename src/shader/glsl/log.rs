//! Turns glslang's log into a diagnostic in the author's own file and words.

use super::functions::modern_name;
use super::spelling::unmark;
use super::syntax::{Function, GlslSyntax};
use crate::base::diagnostic::Diagnostic;
use crate::shader::text::{GeneratedText, SymbolKind, TranslationUnit, text_at};

/// Each pair has glslang's words, and what a person would say.
const JARGON: [(&str, &str); 15] = [
    ("LEFT_PAREN", "`(`"),
    ("RIGHT_PAREN", "`)`"),
    ("LEFT_BRACE", "`{`"),
    ("RIGHT_BRACE", "`}`"),
    ("LEFT_BRACKET", "`[`"),
    ("RIGHT_BRACKET", "`]`"),
    ("SEMICOLON", "`;`"),
    ("COMMA", "`,`"),
    ("COLON", "`:`"),
    ("IDENTIFIER", "a name"),
    ("WHILE", "`while`"),
    (" temp ", " "),
    (" global ", " "),
    (" highp ", " "),
    (" mediump ", " "),
];

/// glslang says one of these of a form that another profile has.
const PROFILE_COMPLAINTS: [&str; 6] = [
    "ambiguous function signature",
    "not supported with this profile",
    "not supported for this version",
    "required extension not requested",
    "Reserved word",
    "requires declaration of default precision",
];

/// glslang says one of these of a name that is declared twice.
const REDEFINITION_COMPLAINTS: [&str; 4] =
    ["redefinition", "redeclaration", "already has a body", "already has a name at global scope"];

/// Returns whether the shader might compile as desktop GLSL.
pub fn blames_profile(log: &str) -> bool {
    let first = log.lines().find(|line| line.starts_with("ERROR: ")).unwrap_or_default();
    PROFILE_COMPLAINTS.iter().any(|complaint| first.contains(complaint))
}

/// An error of the form `0:LINE: 'SUBJECT' : CAUSE`.
struct LocatedError<'a> {
    line: usize,
    /// This is the name or the operator at fault, and may be empty.
    subject: &'a str,
    cause: &'a str,
}

impl<'a> LocatedError<'a> {
    fn parse(entry: &'a str) -> Option<Self> {
        let (line, text) = entry.strip_prefix("0:")?.split_once(": ")?;
        let (subject, cause) = text.strip_prefix('\'').and_then(|rest| rest.split_once("' : ")).unwrap_or(("", text));
        Some(Self { line: line.parse().ok()?, subject, cause })
    }
}

/// glslang stops at its first error, and what follows in the log only says so.
pub fn first_error(log: &str, input: &GeneratedText, unit: &TranslationUnit, syntax: &GlslSyntax) -> Diagnostic {
    let mut lines = log.lines().skip_while(|line| !line.starts_with("ERROR: "));
    let entry = unmark(lines.next().unwrap_or(log).trim_start_matches("ERROR: "));
    let Some(error) = LocatedError::parse(&entry) else {
        let detail = lines.next().filter(|line| line.starts_with(' ')).unwrap_or_default();
        return link_error(&entry, unmark(detail).trim(), unit);
    };
    let offset = input.line_starts().get(error.line.saturating_sub(1)).copied().unwrap_or(input.text.len());
    if error.cause.contains("syntax error") {
        return syntax_error(error.cause, offset, input);
    }
    if REDEFINITION_COMPLAINTS.iter().any(|complaint| error.cause.contains(complaint))
        && let Some([earlier, later]) = redefinition(error.subject, unit, syntax)
    {
        return Diagnostic::error(format!("`{}`: {}", error.subject, plain(error.cause)))
            .at(unit.span_of(later))
            .label(unit.span_of(earlier), "it is first declared here");
    }
    let offset = offset_of_subject(error.subject, offset, input, unit).unwrap_or(offset);
    let message = with_subject(error.subject, &plain(error.cause));
    input.map.label(Diagnostic::error(message), offset..offset + 1, "")
}

fn with_subject(subject: &str, cause: &str) -> String {
    if subject.is_empty() { cause.to_owned() } else { format!("`{subject}`: {cause}") }
}

/// glslang reports a call at its closing bracket, and some names at a later token. This looks back for the name.
fn offset_of_subject(subject: &str, reported: usize, input: &GeneratedText, unit: &TranslationUnit) -> Option<usize> {
    let reported = input.token_at(reported);
    for (index, token) in unit.tokens.get(..=reported)?.iter().enumerate().rev() {
        if token.is(subject) || modern_name(&token.text) == subject {
            return Some(input.offset_of(index));
        }
        if token.is(";") && index < reported {
            break;
        }
    }
    None
}

/// Returns the tokens of the first two declarations of `name` that cannot both stand.
fn redefinition(name: &str, unit: &TranslationUnit, syntax: &GlslSyntax) -> Option<[usize; 2]> {
    let tokens = &unit.tokens;
    for later in syntax.scopes.symbols().iter().filter(|symbol| tokens[symbol.name].is(name)) {
        let Some(earlier) = later.clashes_with else { continue };
        let earlier = syntax.scopes.symbol(earlier);
        if earlier.kind != SymbolKind::Function || later.kind != SymbolKind::Function {
            return Some([earlier.name, later.name]);
        }
        let overloads = syntax.overloads_at(later.name);
        let (function, others) = overloads.split_first()?;
        let is_same =
            |other: &&&Function| other.head.has_body(tokens) && other.parameter_types == function.parameter_types;
        if function.head.has_body(tokens)
            && let Some(same) = others.iter().find(is_same)
        {
            return Some([same.head.name, later.name]);
        }
    }
    None
}

fn syntax_error(cause: &str, offset: usize, input: &GeneratedText) -> Diagnostic {
    let map = &input.map;
    let bytes = offset..offset + 1;
    let found = match map.span(bytes.clone()) {
        Some(found) if offset < input.authors_end() && !cause.contains("end of file") => found,
        _ => return input.ends_too_early(),
    };
    let expected = match cause.split_once("expecting ") {
        Some((_, expected)) => format!("expected {}", plain(expected)),
        None => String::new(),
    };
    let fault = Diagnostic::error(format!("syntax error: unexpected `{}`", found.text()));
    let fault = map.label(fault, bytes, &expected);
    let Some(before) = map.end_of_token_before(offset) else { return fault };
    let is_on_earlier_line = before.file != found.file || before.line() != found.line();
    let ends_statement = before.file.text[..before.bytes.end].ends_with([';', '{', '}']);
    if is_on_earlier_line && !ends_statement { fault.label(before, "is a `;` missing here?") } else { fault }
}

/// An error from linking has no line, but its `signature` names a function.
fn link_error(entry: &str, signature: &str, unit: &TranslationUnit) -> Diagnostic {
    let cause = entry.rsplit_once(" stage: ").map_or(entry, |(_, cause)| cause).trim_end_matches([':', ' ']);
    let name = signature.split('(').next().unwrap_or_default();
    let tokens = &unit.tokens;
    let function = (0..tokens.len()).find(|index| tokens[*index].is(name) && text_at(tokens, index + 1) == "(");
    Diagnostic::error(with_subject(name, cause)).at(function.map(|index| unit.span_of(index)))
}

/// Replaces glslang's names for marks and types with those that authors write.
fn plain(text: &str) -> String {
    let mut text = text.to_owned();
    for (jargon, words) in JARGON {
        text = text.replace(jargon, words);
    }
    for size in 2..=4 {
        for (scalar, prefix) in [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")] {
            text = text.replace(&format!("{size}-component vector of {scalar}"), &format!("{prefix}vec{size}"));
        }
        text = text.replace(&format!("{size}X{size} matrix of float"), &format!("mat{size}"));
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ").replace(" ' ", " '").replace(" (or there is no acceptable conversion)", "")
}
