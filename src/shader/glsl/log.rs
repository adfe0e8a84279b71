//! Turns glslang's log into a diagnostic in the author's own file and words.

use super::assemble::Assembled;
use super::spelling::unmark;
use crate::base::diagnostic::Diagnostic;

/// glslang's words, and what a person would say.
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

/// glslang stops at its first error; what follows in the log only says so.
pub fn first_error(log: &str, assembled: &Assembled) -> Diagnostic {
    let mut lines = log.lines().skip_while(|line| !line.starts_with("ERROR: "));
    let entry = unmark(lines.next().unwrap_or(log).trim_start_matches("ERROR: "));
    let located = entry.strip_prefix("0:").and_then(|rest| rest.split_once(": "));
    let Some((line, text)) = located.and_then(|(line, text)| Some((line.parse::<usize>().ok()?, text))) else {
        let detail = lines.next().filter(|line| line.starts_with(' ')).map(unmark).unwrap_or_default();
        return link_error(&entry, detail.trim(), assembled);
    };
    let generated = &assembled.generated;
    let offset = generated.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(generated.text.len());
    let (subject, cause) = text.strip_prefix('\'').and_then(|text| text.split_once("' : ")).unwrap_or(("", text));
    if cause.contains("syntax error") {
        return syntax_error(cause, offset, assembled);
    }
    let message = if subject.is_empty() { plain(cause) } else { format!("`{subject}`: {}", plain(cause)) };
    // A call is reported at its closing bracket, and some names at the token after them.
    let named = [format!("\nwp_{subject}\n"), format!("\n{subject}\n")].into_iter().filter_map(|word| {
        let statement = generated.text[..offset].rfind("\n;\n").unwrap_or(0);
        let line_end = generated.text[offset..].find('\n').map_or(generated.text.len(), |end| offset + end + 1);
        Some(statement + generated.text[statement..line_end].rfind(&word)? + 1)
    });
    let offset = named.max().unwrap_or(offset);
    generated.map.label(Diagnostic::error(message), offset..offset + 1, "")
}

fn syntax_error(cause: &str, offset: usize, assembled: &Assembled) -> Diagnostic {
    let map = &assembled.generated.map;
    let before = map.end_of_token_before(offset.min(assembled.authors_end));
    let found =
        map.span(offset..offset + 1).filter(|_| offset < assembled.authors_end && !cause.contains("end of file"));
    let Some(found) = found else {
        return Diagnostic::error("the shader ends too early")
            .label(map.end_of_token_before(assembled.authors_end), "a `}`, `)` or `;` is missing");
    };
    let expected = cause.split_once("expecting ").map(|(_, expected)| format!("expected {}", plain(expected)));
    let message = format!("syntax error: unexpected `{}`", found.text());
    let fault = map.label(Diagnostic::error(message), offset..offset + 1, &expected.unwrap_or_default());
    let ends_earlier_line = before.filter(|before| {
        let unfinished = !before.file.text[..before.bytes.end].ends_with([';', '{', '}']);
        unfinished && (before.file != found.file || before.line() != found.line())
    });
    fault.label(ends_earlier_line, "is a `;` missing here?")
}

/// These have no line, but name a function.
fn link_error(entry: &str, function: &str, assembled: &Assembled) -> Diagnostic {
    let cause = entry.rsplit_once(" stage: ").map_or(entry, |(_, cause)| cause).trim_end_matches([':', ' ']);
    let name = function.split('(').next().unwrap_or_default();
    let generated = &assembled.generated;
    let offset = generated.text.find(&format!("\n{}\n(", super::spelling::mark(name)));
    let message = if name.is_empty() { cause.to_owned() } else { format!("`{name}`: {cause}") };
    Diagnostic::error(message).at(offset.and_then(|offset| generated.map.span(offset + 1..offset + 2)))
}

fn plain(text: &str) -> String {
    let mut text = JARGON.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    for size in 2..=4 {
        for (scalar, prefix) in [("float", ""), ("int", "i"), ("uint", "u"), ("bool", "b")] {
            text = text.replace(&format!("{size}-component vector of {scalar}"), &format!("{prefix}vec{size}"));
        }
        text = text.replace(&format!("{size}X{size} matrix of float"), &format!("mat{size}"));
    }
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    text.replace(" ' ", " '").replace(" (or there is no acceptable conversion)", "")
}
