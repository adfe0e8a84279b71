//! Finds the pass that has a further target of some name: one of its shader's outputs, or its depth.

use crate::base::diagnostic::{Diagnostic, quoted_list};
use crate::project::load::scan::Catalog;
use crate::project::sketch::PassName;
use crate::shader::names;

/// Names one of a pass's further targets. It is written `pass/output`, or `output` if only one pass has such.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputName {
    pub pass: PassName,
    pub output: String,
}

/// This is the last resort for a name, as it may scan every file that has the word.
pub fn find_output(catalog: &mut Catalog, name: &str) -> Result<Option<OutputName>, Diagnostic> {
    if let Some((pass, output)) = name.rsplit_once('/') {
        let pass = PassName::parse(pass);
        let has_output = catalog.pass(&pass)?.is_some_and(|scanned| scanned.may_output(output));
        return Ok(has_output.then(|| OutputName { pass, output: output.into() }));
    }

    let sketch = catalog.sketch;
    let mut owners = Vec::new();
    for stem in sketch.shaders.keys() {
        if may_be_in(catalog, stem, name)
            && let Ok(Some(passes)) = catalog.file(stem)
        {
            owners.extend(passes.iter().filter(|pass| pass.may_output(name)).map(|pass| pass.name.clone()));
        }
    }
    if owners.len() > 1 {
        let full_names = quoted_list(owners.iter().map(|owner| format!("{owner}/{name}")));
        return Err(Diagnostic::error(format!("`{name}` could be any of {full_names}"))
            .note("give the whole name, under [inputs] in sketch.toml or to --target"));
    }
    Ok(owners.pop().map(|pass| OutputName { pass, output: name.into() }))
}

/// Only `sketch.toml` gives a pass depth, and only its own text an output.
fn may_be_in(catalog: &mut Catalog, stem: &str, name: &str) -> bool {
    let has_table = || catalog.sketch.settings.pass.keys().any(|pass| PassName::parse(pass.get_ref()).file == stem);
    if name == names::DEPTH_OUTPUT && has_table() {
        return true;
    }
    // An element of an array has its index after the array's name.
    let word = name.trim_end_matches(|last: char| last.is_ascii_digit());
    catalog.may_mention(stem, if word == "fragData" { "gl_FragData" } else { word })
}

/// Makes the error for an output that a shader declares, and that turns out to have no target of its own.
pub fn no_such_output(name: &str) -> Diagnostic {
    Diagnostic::error(format!("the output `{name}` has no target of its own"))
        .note("only an output that is written, and is past location 0, has one")
        .note("the output at location 0 goes by the name of its pass")
}
