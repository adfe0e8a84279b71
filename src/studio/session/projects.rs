//! Carries out what the user asks of a sketch's folder and of its wiring.

use std::path::Path;

use super::editing::Editing;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{MemoryFolder, write_new_file};
use crate::base::medium::Medium;
use crate::project::plan::Pass;
use crate::project::sketch::PassName;
use crate::runtime::live::Live;
use crate::studio::unsaved::copy_media;
use crate::studio::unsaved::passes::{self, InputChange};

/// Writes `files` into the open folder, unless any of them is there.
pub fn fill_folder(files: &MemoryFolder, editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    let folder = editing.work.home().root();
    if let Some(taken) = files.keys().map(|name| folder.join(name)).find(|path| path.exists()) {
        return Err(Diagnostic::cannot("create", &taken, "it is there already"));
    }
    for (name, bytes) in files {
        write_new_file(&folder.join(name), bytes)?;
    }
    editing.reload(live, |_| {});
    Ok(())
}

/// A sketch with no folder has nowhere to keep a copy, so it names the file where that is.
pub fn use_file(
    pass: &str,
    input: &str,
    path: &Path,
    editing: &mut Editing,
    live: &mut Live,
) -> Result<(), Diagnostic> {
    if Medium::of(path).is_none() {
        let refusal = Diagnostic::cannot("use", path, "it is not a picture, a video or a sound");
        return Err(refusal.note(Medium::Image.formats()));
    }
    let source = match editing.work.home().folder() {
        Some(folder) => copy_media(path, folder)?.1,
        None => std::path::absolute(path).unwrap_or_else(|_| path.into()).display().to_string(),
    };
    set_input(pass, input, &InputChange::Source(source), editing, live)
}

pub fn set_input(
    pass: &str,
    input: &str,
    change: &InputChange,
    editing: &mut Editing,
    live: &mut Live,
) -> Result<(), Diagnostic> {
    let program = live.playback().program();
    let shares_entry = |other: &Pass| {
        let has_own_entry = program
            .sketch
            .pass_settings(&PassName::parse(&other.name))
            .is_some_and(|own| own.inputs.get(input).is_some());
        let has_input = other.reads.contains_key(input) || other.samplers.contains_key(input);
        other.name != pass && other.cadence.effect().is_none() && has_input && !has_own_entry
    };
    let is_shared = program.plan.passes.iter().any(shares_entry);
    editing.work.change_settings(|document| passes::write_input(document, pass, input, change, is_shared))?;
    // A file that was dropped, or given on the command line, would hide what has just been chosen.
    editing.work.dropped.retain(|dropped| !dropped.feeds_texture(input));
    editing.reload(live, |request| _ = request.textures.remove(input));
    Ok(())
}
