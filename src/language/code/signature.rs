//! Shows the parameters of the call that the cursor is in.

use std::ops::Range;

use super::{CodeView, built_ins, hover};
use crate::base::diagnostic::Span;
use crate::language::{Signature, Signatures};
use crate::shader::{Language, NameKind, template_name};

/// A call that is open at the cursor.
struct OpenCall {
    /// This is the token of the function's name.
    name: usize,
    commas: usize,
}

pub fn signatures(view: &CodeView, cursor: &Span) -> Option<Signatures> {
    if view.is_in_comment(cursor.bytes.start) {
        return None;
    }
    let OpenCall { name, commas } = open_call(view, view.count_before(cursor.bytes.start))?;
    let word = view.span(name);
    let mut overloads = Vec::new();
    let mut declarations = view.symbols().declarations_of(&word);
    if declarations.iter().any(|declared| declared.span == word && declared.kind != NameKind::Type) {
        return None;
    }
    declarations.retain(|declared| matches!(declared.kind, NameKind::Function | NameKind::Macro | NameKind::Type));
    if let Some(first) = declarations.first() {
        let about = built_ins::about(first, view.stage.host);
        match first.kind {
            NameKind::Type => {
                let members: Vec<String> =
                    view.symbols().members_of(first).into_iter().map(|member| member.code).collect();
                overloads.push(signature(&format!("{}({})", first.text, members.join(", ")), &about));
            }
            NameKind::Macro => {
                let (_, head) = first.code.split_once(' ')?;
                let is_called = head.strip_prefix(first.text.as_str())?.starts_with('(');
                overloads.push(signature(&head[..=head.find(')').filter(|_| is_called)?], &about));
            }
            _ => overloads.extend(hover::overloads(&declarations).into_iter().map(|code| signature(code, &about))),
        }
    }
    // In GLSL the author's functions stand beside the built-in ones of the same name.
    let is_hidden = !declarations.is_empty() && view.language() == Language::Wgsl;
    if let Some(entry) = built_ins::entry(view, word.text()).filter(|_| !is_hidden) {
        let about = entry.about_with_types();
        overloads.extend(entry.forms.iter().filter(|form| form.contains('(')).map(|form| signature(form, &about)));
    }
    let active = overloads.iter().position(|overload| overload.parameters.len() > commas).unwrap_or(0);
    (!overloads.is_empty()).then_some(Signatures { overloads, active, argument: commas })
}

/// Looks back from the token `next` for a `(` that follows a name and is not closed.
fn open_call(view: &CodeView, mut next: usize) -> Option<OpenCall> {
    let mut depth = 0;
    let mut commas = 0;
    while let Some(index) = next.checked_sub(1) {
        let token = &view.tokens[index];
        next = index;
        match token.text.as_str() {
            ";" | "{" | "}" | "#" => return None,
            "," if depth == 0 => commas += 1,
            "(" | "[" if depth == 0 => {
                let last = index.checked_sub(1)?;
                let is_template = view.language() == Language::Wgsl && view.tokens[last].text.starts_with('>');
                let name = if is_template { template_name(&view.tokens, last) } else { Some(last) };
                match name {
                    Some(name) if token.is("(") && view.tokens[name].is_word() => {
                        return Some(OpenCall { name, commas });
                    }
                    _ => commas = 0,
                }
            }
            _ => depth -= token.nesting(),
        }
    }
    None
}

fn signature(label: &str, about: &str) -> Signature {
    Signature { label: label.into(), parameters: parameters_in(label), about: about.into() }
}

/// Splits what is in the first round brackets of `label` at its own commas.
fn parameters_in(label: &str) -> Vec<Range<usize>> {
    let mut parameters = Vec::new();
    let Some(open) = label.find('(') else { return parameters };
    let mut start = open + 1;
    let mut depth = 0;
    for (offset, mark) in label.char_indices().skip_while(|(offset, _)| *offset <= open) {
        match mark {
            ',' | ')' if depth == 0 => {
                let text = label[start..offset].trim_start();
                if !text.is_empty() && text != "void" {
                    parameters.push(offset - text.len()..offset);
                }
                if mark == ')' {
                    break;
                }
                start = offset + 1;
            }
            '(' | '<' | '[' => depth += 1,
            ')' | '>' | ']' => depth -= 1,
            _ => {}
        }
    }
    parameters
}
