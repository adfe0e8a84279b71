//! Gives each parameter what `[looks]`, `[animate]` and `[follow]` say of it.

use super::{Curve, Follow, Param};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::Sketch;

/// A value of the wrong type is an error, as it is in `[params]`.
pub fn read_into(param: &mut Param, sketch: &Sketch, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    let settings = &sketch.settings;
    for (look, values) in &settings.looks {
        let Some(written) = values.get(&param.name) else { continue };
        let span = sketch.span_of(written);
        let value = param.accept(written.get_ref()).map_err(|fault| fault.at(span.clone()))?;
        warnings.extend(param.doubt(&value).map(|warning| warning.at(span)));
        param.looks.insert(look.clone(), value);
    }
    if let Some(written) = settings.animate.get(&param.name) {
        let span = sketch.span_of(written);
        param.curve = Curve::read(param, written.get_ref()).map_err(|fault| fault.at(span.clone()))?;
        let mut keys = param.curve.iter().flat_map(Curve::keys);
        warnings.extend(keys.find_map(|key| param.doubt(&key.value)).map(|warning| warning.at(span)));
    }
    if let Some(written) = settings.follow.get(&param.name) {
        let span = sketch.span_of(written);
        param.follow = Follow::read(param, written.get_ref()).map_err(|fault| fault.at(span.clone()))?;
        let doubt = param.follow.as_ref().and_then(|follow| param.doubt(&follow.to));
        warnings.extend(doubt.map(|warning| warning.at(span)));
    }
    Ok(())
}
