//! Carries out what the user asks of the sketch's effects. Each change is unsaved text in `sketch.toml`, as typing is.

use std::path::Path;

use super::editing::Editing;
use super::motion::settle_keys;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_new_folder;
use crate::project::plan::scoped_name;
use crate::project::sketch::presets;
use crate::runtime::live::Live;
use crate::studio::ui::EffectCommand;
use crate::studio::unsaved::effects::EffectList;

pub fn obey(command: EffectCommand, editing: &mut Editing, live: &mut Live) -> Result<(), Diagnostic> {
    match command {
        EffectCommand::Add(source) => change(editing, live, |list| {
            list.add(&source);
            Ok(())
        }),
        EffectCommand::Remove(name) => {
            change(editing, live, |list| list.remove(&name))?;
            forget_controls(editing, live, &name);
            Ok(())
        }
        EffectCommand::Move { name, to } => change(editing, live, |list| list.move_to(&name, to)),
        EffectCommand::Bypass { name, is_bypassed } => {
            // A bypassed effect has no controls, so what they were moved to is written down first.
            settle_keys(editing, live)?;
            editing.work.write_values_into_text()?;
            change(editing, live, |list| {
                list.settings_mut(&name)?.bypass = is_bypassed;
                Ok(())
            })
        }
        EffectCommand::CopyOut { name, source } => copy_out(editing, live, &name, source),
        EffectCommand::DropGiven(index) => {
            editing.reload(live, |request| request.effects = without(&request.effects, index));
            Ok(())
        }
    }
}

fn without(sources: &[String], dropped: usize) -> Vec<String> {
    sources.iter().enumerate().filter(|(index, _)| *index != dropped).map(|(_, source)| source.clone()).collect()
}

fn change(
    editing: &mut Editing,
    live: &mut Live,
    change: impl FnOnce(&mut EffectList) -> Result<(), &'static str>,
) -> Result<(), Diagnostic> {
    editing.change_settings(live, |document| EffectList::change(document, change))
}

/// Otherwise the next effect of this name would start with the last one's values.
fn forget_controls(editing: &mut Editing, live: &Live, effect: &str) {
    let prefix = scoped_name(effect, "");
    let work = &mut editing.work;
    for param in live.playback().params.list().iter().filter(|param| param.name.starts_with(&prefix)) {
        work.values.forget(&param.name);
    }
    let learnt = work.bindings.changes().keys().filter(|slot| slot.starts_with(&prefix));
    for slot in learnt.cloned().collect::<Vec<_>>() {
        work.bindings.bind(slot, None);
    }
}

/// Writes a preset's files to `source` in the sketch's folder, and has the effect run from there.
fn copy_out(editing: &mut Editing, live: &mut Live, name: &str, source: String) -> Result<(), Diagnostic> {
    let work = &editing.work;
    let refuse = |reason| Diagnostic::cannot("copy", Path::new(name), reason);
    let folder = work.home().folder().ok_or_else(|| refuse("this sketch has no folder"))?;
    let effect = work.effects().iter().find(|effect| effect.name == name).ok_or_else(|| refuse("it is not listed"))?;
    write_new_folder(&folder.join(&source), &presets::find(&effect.settings.source)?.files())?;
    change(editing, live, |list| {
        list.settings_mut(name)?.source = source;
        Ok(())
    })
}
