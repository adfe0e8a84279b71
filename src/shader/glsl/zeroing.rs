//! Browsers zero a local each time its declaration runs, and an `out` parameter on each call.
//!
//! naga zeroes a function's variables once per call. So a variable that nothing writes is a zero of
//! any type, and copying from such a twin does the rest.

use super::syntax::{self, Function};
use crate::shader::text::Token;

pub fn zero_variables(tokens: &[Token], function: &Function, words: &mut [String]) {
    let Some(body) = function.body.clone() else { return };
    for parameter in function.parameters.iter().filter(|parameter| parameter.has(tokens, "out")) {
        for declarator in &parameter.declarators {
            let (ty, sizes) = (words[parameter.ty.clone()].join(" "), words[declarator.sizes.clone()].join(" "));
            let reset = format!(" {{ {ty} wetpaint_zero{sizes}; {} = wetpaint_zero; }}", words[declarator.name]);
            words[body.start].push_str(&reset);
        }
    }
    let is_loop = |index: &usize| matches!(tokens[*index].text.as_str(), "for" | "while" | "do");
    let mut at = body.clone().find(is_loop).unwrap_or(body.end);
    while at < body.end {
        let before = tokens[at - 1].text.as_str();
        let starts_statement = matches!(before, ";" | "{" | "}" | ":") || before == "(" && tokens[at - 2].is("for");
        let Some(declaration) = starts_statement.then(|| syntax::declaration(tokens, at)).flatten() else {
            at += 1;
            continue;
        };
        for declarator in declaration.declarators.iter().filter(|declarator| !declarator.initialised) {
            let (twin, sizes) =
                (format!("wetpaint_zero{}", declarator.name), words[declarator.sizes.clone()].join(" "));
            words[declarator.name].insert_str(0, &format!("{twin}{sizes}, "));
            words[declarator.sizes.end - 1].push_str(&format!(" = {twin}"));
        }
        at = declaration.end + 1;
    }
}
