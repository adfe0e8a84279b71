//! Browsers and glslang both work out calls on constants while compiling, but not the same ones or in the same way.

use std::collections::{HashMap, HashSet};

use super::syntax::{self, Declaration, is_keyword};
use crate::shader::text::{Token, closing, text_at};

/// A guard repeats its call's arguments, so only short ones are guarded.
const LONGEST_CALL: usize = 64;

/// Built-ins that glslang does not work out, by how their names start.
const NOT_FOLDED: [&str; 6] = ["inverse", "transpose", "determinant", "outerProduct", "pack", "unpack"];

/// `browser_rules` is for GLSL ES.
pub fn fold_like_a_browser(tokens: &[Token], words: &mut [String], browser_rules: bool) {
    let starts = (0..tokens.len())
        .filter(|index| *index == 0 || matches!(text_at(tokens, index - 1), ";" | "{" | "}" | "(" | ":"));
    let declarations: Vec<Declaration> = starts.filter_map(|start| syntax::declaration(tokens, start)).collect();
    // Desktop drivers let a constant be made from a uniform.
    let uniforms = declarations.iter().filter(|declaration| !browser_rules && declaration.has(tokens, "uniform"));
    let varying =
        uniforms.flat_map(|declaration| &declaration.declarators).map(|declarator| text_at(tokens, declarator.name));
    demote_unfoldable(
        tokens,
        &declarations,
        varying.chain((!browser_rules).then_some("gl_FragCoord")).collect(),
        words,
    );
    if browser_rules {
        guard_undefined_calls(tokens, &constant_names(tokens, &declarations), words);
    }
}

/// A constant that glslang cannot work out becomes a variable, and so does any constant made from it.
fn demote_unfoldable<'a>(
    tokens: &'a [Token],
    declarations: &[Declaration],
    mut demoted: HashSet<&'a str>,
    words: &mut [String],
) {
    for declaration in declarations.iter().filter(|declaration| declaration.has(tokens, "const")) {
        let is_unfoldable = |index: usize| {
            let (word, is_call) = (text_at(tokens, index), text_at(tokens, index + 1) == "(");
            let is_declared_here = declaration.declarators.iter().any(|declarator| declarator.name == index);
            demoted.contains(word) && !is_declared_here && !tokens[index - 1].is(".")
                || is_call && word != "inversesqrt" && NOT_FOLDED.iter().any(|start| word.starts_with(start))
        };
        if (declaration.ty.end..declaration.end).any(is_unfoldable) {
            words[declaration.qualifiers.clone()].fill(String::new());
            demoted.extend(declaration.declarators.iter().map(|declarator| text_at(tokens, declarator.name)));
        }
    }
}

/// Whether each declared name is a constant wherever it is declared.
fn constant_names<'a>(tokens: &'a [Token], declarations: &[Declaration]) -> HashMap<&'a str, bool> {
    let declared: HashMap<usize, bool> = declarations
        .iter()
        .flat_map(|found| found.declarators.iter().map(|declarator| (declarator.name, found.has(tokens, "const"))))
        .collect();
    let mut names: HashMap<&str, bool> = HashMap::new();
    for (index, pair) in (1..).zip(tokens.windows(2)).filter(|(_, pair)| pair[1].is_word()) {
        // Functions and their parameters follow a type too.
        let follows_type =
            pair[0].is("]") || pair[0].is_word() && !matches!(pair[0].text.as_str(), "return" | "else" | "do");
        if let Some(is_constant) = declared.get(&index).copied().or(follows_type.then_some(false)) {
            *names.entry(&pair[1].text).or_insert(true) &= is_constant;
        }
    }
    names
}

/// Where GLSL leaves a call on constants undefined, a browser makes it 0: `pow(-2., 2.)` is not 4 there.
/// Such calls get a guard, which glslang folds away.
fn guard_undefined_calls(tokens: &[Token], names: &HashMap<&str, bool>, words: &mut [String]) {
    let is_constant = |index: usize| {
        let word = tokens[index].text.as_str();
        let is_built_in_call =
            text_at(tokens, index + 1) == "(" && !names.contains_key(word) && !word.starts_with("tex");
        !tokens[index].is_word()
            || is_keyword(word)
            || is_built_in_call
            || tokens[index - 1].is(".")
            || names.get(word) == Some(&true)
    };
    let mut guarded = Vec::new();
    for name in (0..tokens.len())
        .filter(|index| text_at(tokens, index + 1) == "(" && !names.contains_key(text_at(tokens, *index)))
    {
        let call = &tokens[name + 1..tokens.len().min(name + LONGEST_CALL)];
        let close = name + 1 + closing(call, 0);
        if close > name + call.len() || !(name + 2..close).all(is_constant) {
            continue;
        }
        let mut depth = 0;
        let mut separators = (name + 2..close).filter(|index| {
            depth += tokens[*index].nesting();
            depth == 0 && tokens[*index].is(",")
        });
        let (first_end, second_end) = (separators.next().unwrap_or(close), separators.next().unwrap_or(close));
        let (x, y) = (words[name + 2..first_end].join(" "), words[(first_end + 1).min(close)..second_end].join(" "));
        // What goes before and after the first argument, and the factor that zeroes the result.
        let (before, after, factor) = match tokens[name].text.as_str() {
            "sqrt" => ("max(", ", 0.0)".into(), None),
            "pow" | "log" | "log2" | "inversesqrt" => {
                ("(abs(", format!(") + step({x}, 0.0 * ({x})))"), Some(format!("max(sign({x}), 0.0)")))
            }
            "asin" | "acos" => ("clamp(", ", -1.0, 1.0)".into(), Some(format!("step(-1.0, -abs({x}))"))),
            "smoothstep" => ("", String::new(), Some(format!("max(sign(({y}) - ({x})), 0.0)"))),
            _ => continue,
        };
        guarded.push((name, first_end, close, before, after, factor));
    }
    for (name, first_end, close, before, after, factor) in guarded {
        words[name + 1].push_str(before);
        words[first_end].insert_str(0, &after);
        if let Some(factor) = factor {
            words[name].insert(0, '(');
            words[close].push_str(&format!(" * {factor})"));
        }
    }
}
