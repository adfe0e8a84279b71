//! Reads and changes the `effects` list of `sketch.toml`. An effect is known by its name, which no change here alters.

use serde::Deserialize;
use toml_edit::{Array, DocumentMut, InlineTable, Item, RawString, TableLike, Value};

use super::settings::{Refusal, set};
use crate::project::plan::scoped_name;
use crate::project::sketch::settings::{EffectSettings, effect_names};

const KEY: &str = "effects";
const UNREADABLE: Refusal = "`effects` is not a list of presets and paths";
const MISSING: Refusal = "it no longer lists that effect";

/// One entry of the list, with the name that it goes by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedEffect {
    pub name: String,
    pub settings: EffectSettings,
}

/// Returns `None` for a text that is half typed.
pub fn listed_in(text: &str) -> Option<Vec<ListedEffect>> {
    #[derive(Deserialize)]
    struct EffectsOnly {
        #[serde(default)]
        effects: Vec<EffectSettings>,
    }

    let EffectsOnly { effects } = toml::from_str(text).ok()?;
    let names = effect_names(&effects);
    Some(names.into_iter().zip(effects).map(|(name, settings)| ListedEffect { name, settings }).collect())
}

/// One entry as it is written, with the comments that go where it goes.
struct Entry {
    effect: ListedEffect,
    value: Value,
    /// These are the whole lines of comment over it.
    above: String,
    /// This is the comment at the end of its line.
    beside: String,
}

/// The list, taken out of a document to be changed.
pub struct EffectList {
    entries: Vec<Entry>,
    /// A list that has a line for each entry indents them by this.
    indent: Option<String>,
    /// These are the comments after the opening bracket, and the lines of them before the closing one.
    opening: String,
    closing: String,
    removed: Vec<String>,
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// Cuts what lies between two entries into the end of the first one's line, whole lines, and an indent.
fn split_gap(gap: &str) -> (String, String, Option<String>) {
    let Some((beside, rest)) = gap.split_once('\n') else { return Default::default() };
    let (lines, indent) = rest.split_at(rest.rfind('\n').map_or(0, |end| end + 1));
    (beside.trim_end().into(), lines.into(), Some(indent.into()))
}

impl EffectList {
    /// Has `change` work on the list of `document`.
    pub fn change(
        document: &mut DocumentMut,
        change: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut list = Self::read(document)?;
        change(&mut list)?;
        list.write(document);
        Ok(())
    }

    fn read(document: &DocumentMut) -> Result<Self, Refusal> {
        let effects = listed_in(&document.to_string()).ok_or(UNREADABLE)?;
        let array = match document.get(KEY) {
            Some(item) => item.as_array().ok_or("write `effects` as one list to change it from here")?.clone(),
            None => Array::new(),
        };
        let mut list = Self {
            entries: Vec::new(),
            indent: None,
            opening: String::new(),
            closing: String::new(),
            removed: Vec::new(),
        };
        let mut gap = String::new();
        for (effect, value) in effects.into_iter().zip(&array) {
            gap += text_of(value.decor().prefix());
            let (above, indent) = list.take_gap(&gap);
            list.indent = list.indent.or(indent);
            gap = text_of(value.decor().suffix()).into();
            list.entries.push(Entry { effect, value: value.clone(), above, beside: String::new() });
        }
        gap += text_of(Some(array.trailing()));
        let (closing, closing_indent) = list.take_gap(&gap);
        list.closing = closing;
        if closing_indent.is_some() {
            list.indent.get_or_insert_with(|| "    ".into());
        }
        Ok(list)
    }

    /// Gives the end of a line to what came last, and returns the lines and the indent that are left.
    fn take_gap(&mut self, gap: &str) -> (String, Option<String>) {
        let (beside, lines, indent) = split_gap(gap);
        *self.entries.last_mut().map_or(&mut self.opening, |last| &mut last.beside) = beside;
        (lines, indent)
    }

    fn index_of(&self, name: &str) -> Result<usize, Refusal> {
        self.entries.iter().position(|entry| entry.effect.name == name).ok_or(MISSING)
    }

    /// Puts an effect at the end.
    pub fn add(&mut self, source: &str) {
        let settings = EffectSettings::new(source);
        let all = self.entries.iter().map(|entry| &entry.effect.settings).chain([&settings]);
        let name = effect_names(all).pop().unwrap_or_default();
        let effect = ListedEffect { name, settings };
        self.entries.push(Entry { effect, value: source.into(), above: String::new(), beside: String::new() });
    }

    /// Its values, keys and bindings go with it, since nothing would have their names.
    pub fn remove(&mut self, name: &str) -> Result<(), Refusal> {
        let index = self.index_of(name)?;
        let removed = self.entries.remove(index);
        let below = self.entries.get_mut(index).map_or(&mut self.closing, |next| &mut next.above);
        below.insert_str(0, &removed.above);
        self.removed.push(name.into());
        Ok(())
    }

    pub fn move_to(&mut self, name: &str, index: usize) -> Result<(), Refusal> {
        let entry = self.entries.remove(self.index_of(name)?);
        self.entries.insert(index.min(self.entries.len()), entry);
        Ok(())
    }

    pub fn settings_mut(&mut self, name: &str) -> Result<&mut EffectSettings, Refusal> {
        let index = self.index_of(name)?;
        Ok(&mut self.entries[index].effect.settings)
    }

    /// A name that follows from the order would change with it, and take another's values. So it is written out.
    fn pin_names(&mut self) {
        while let Some((entry, _)) = {
            let names = effect_names(self.entries.iter().map(|entry| &entry.effect.settings));
            let mut named = self.entries.iter_mut().zip(names);
            named.find(|(Entry { effect, .. }, name)| {
                effect.name != *name && effect.settings.name.as_ref() != Some(&effect.name)
            })
        } {
            entry.effect.settings.name = Some(entry.effect.name.clone());
        }
    }

    fn write(mut self, document: &mut DocumentMut) {
        self.pin_names();
        let mut array = Array::new();
        let mut line_end = self.opening;
        for entry in self.entries {
            let mut value = written(&entry.effect.settings, entry.value);
            let prefix = match &self.indent {
                Some(indent) => format!("{line_end}\n{}{indent}", entry.above),
                None if array.is_empty() => String::new(),
                None => " ".into(),
            };
            *value.decor_mut() = toml_edit::Decor::new(prefix, "");
            array.push_formatted(value);
            line_end = entry.beside;
        }
        if self.indent.is_some() {
            array.set_trailing_comma(!array.is_empty());
            array.set_trailing(format!("{line_end}\n{}", self.closing));
        }
        let is_new = !document.contains_key(KEY);
        set(document.as_table_mut(), KEY, array.into());
        if is_new {
            leave_a_line_before_the_tables(document);
        }
        for name in &self.removed {
            forget_values(document, name);
        }
    }
}

/// Returns `old` if it says the same already, so that its quotes and its spaces stay.
fn written(settings: &EffectSettings, old: Value) -> Value {
    let reread = listed_in(&format!("{KEY} = [{}]", old.clone().decorated("", "")));
    if reread.is_some_and(|reread| reread.iter().any(|effect| effect.settings == *settings)) {
        return old;
    }
    if settings.name.is_none() && !settings.bypass {
        return settings.source.as_str().into();
    }
    let mut table = InlineTable::new();
    table.insert("source", settings.source.as_str().into());
    if let Some(name) = &settings.name {
        table.insert("name", name.as_str().into());
    }
    if settings.bypass {
        table.insert("bypass", true.into());
    }
    table.into()
}

/// A table that opened the file has no blank line over it.
fn leave_a_line_before_the_tables(document: &mut DocumentMut) {
    let tables = document.iter_mut().filter_map(|(_, item)| item.as_table_mut());
    if let Some(first) = tables.filter(|table| table.position().is_some()).min_by_key(|table| table.position()) {
        let prefix = text_of(first.decor().prefix()).to_owned();
        if !prefix.starts_with('\n') {
            first.decor_mut().set_prefix(format!("\n{prefix}"));
        }
    }
}

fn forget_values(document: &mut DocumentMut, effect: &str) {
    let prefix = scoped_name(effect, "");
    let forget = |table: &mut dyn TableLike| {
        let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
        for key in keys.iter().filter(|key| key.starts_with(&prefix)) {
            table.remove(key);
        }
    };
    for name in ["params", "animate", "controls"] {
        if let Some(table) = document.as_table_mut().get_mut(name).and_then(Item::as_table_like_mut) {
            forget(table);
        }
    }
    if let Some(looks) = document.as_table_mut().get_mut("looks").and_then(Item::as_table_like_mut) {
        for look in looks.iter_mut().filter_map(|(_, look)| look.as_table_like_mut()) {
            forget(look);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str, change: impl FnOnce(&mut EffectList) -> Result<(), Refusal>) -> String {
        let mut document = text.parse().unwrap();
        EffectList::change(&mut document, change).unwrap();
        document.to_string()
    }

    fn adding(list: &mut EffectList) -> Result<(), Refusal> {
        list.add("glow");
        Ok(())
    }

    #[test]
    fn the_first_effect_is_one_line_over_the_tables() {
        assert_eq!(changed("", adding), "effects = [\"glow\"]\n");
        assert_eq!(changed("# Mine\n[about]\n", adding), "effects = [\"glow\"]\n\n# Mine\n[about]\n");
        assert_eq!(changed("effects = ['crt'] # last\n", adding), "effects = ['crt', \"glow\"] # last\n");
    }

    #[test]
    fn comments_move_with_their_entries() {
        let text = "effects = [ # in order\n  # soft\n  'bleed', # wet\n  'crt' # old\n  # more?\n]\n";
        let moved = "effects = [ # in order\n  'crt', # old\n  # soft\n  'bleed', # wet\n  # more?\n]\n";
        assert_eq!(changed(text, |list| list.move_to("crt", 0)), moved);
        assert!(changed(text, adding).contains("'crt', # old\n  \"glow\",\n  # more?\n]"));
    }

    #[test]
    fn an_effect_keeps_its_name_and_so_its_values_whatever_happens_to_its_twin() {
        let text = "effects = ['glow', 'glow']\n[params]\n'glow/size' = 1\n'glow-2/size' = 2\n";
        let names = |text: &str| listed_in(text).unwrap().into_iter().map(|effect| effect.name).collect::<Vec<_>>();
        assert_eq!(names(&changed(text, |list| list.move_to("glow", 1))), ["glow-2", "glow"]);
        assert_eq!(
            changed(text, |list| list.remove("glow")),
            "effects = [{ source = \"glow\", name = \"glow-2\" }]\n[params]\n'glow-2/size' = 2\n"
        );
    }
}
