//! Writes a pass's format, scale and inputs into `sketch.toml`. Every other line keeps its bytes.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::settings::{Refusal, set};
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{Filter, Format, Wrap};

/// These keys of an input suit only the source that they were written for.
const KEYS_OF_A_SOURCE: [&str; 4] = ["stock", "cube", "flip", "previous"];

/// Something to set in a pass's table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PassChange {
    Format(Format),
    Scale(f64),
}

/// Something to set of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputChange {
    /// This names a pass, a built-in texture or a file.
    Source(String),
    Wrap(Wrap),
    Filter(Filter),
}

/// Returns a choice as `sketch.toml` spells it.
pub fn spelled(choice: impl std::fmt::Debug) -> String {
    format!("{choice:?}").to_lowercase()
}

/// Returns the table at `keys`. Those on the way that are not there are made, in the style of the one that holds them.
fn table_at<'a>(document: &'a mut DocumentMut, keys: &[&str]) -> Result<&'a mut dyn TableLike, Refusal> {
    let mut item = document.as_item_mut();
    for key in keys {
        let mut headless = Table::new();
        headless.set_implicit(true);
        let new = if item.is_inline_table() { toml_edit::value(InlineTable::new()) } else { Item::Table(headless) };
        item = item.as_table_like_mut().ok_or("a pass's settings are not a table")?.entry(key).or_insert(new);
    }
    item.as_table_like_mut().ok_or("a pass's settings are not a table")
}

pub fn write_pass(document: &mut DocumentMut, pass: &str, change: PassChange) -> Result<(), Refusal> {
    let table = table_at(document, &["pass", pass])?;
    // The pass's header is about to appear above its inputs, which may have begun the file.
    if table.get_values().is_empty()
        && let Some(inputs) = table.get_mut("inputs").and_then(Item::as_table_mut)
        && inputs.decor().prefix().and_then(|prefix| prefix.as_str()) == Some("")
    {
        inputs.decor_mut().set_prefix("\n");
    }
    match change {
        PassChange::Format(format) => set(table, "format", format.to_string().into()),
        PassChange::Scale(scale) => {
            // A stated size would win over the scale.
            table.remove("size");
            set(table, "scale", if scale.fract() == 0.0 { (scale as i64).into() } else { scale.into() });
        }
    }
    Ok(())
}

/// Changes the entry that feeds `input` in `pass`. One that `is_shared` with other passes is left, and copied first.
pub fn write_input(
    document: &mut DocumentMut,
    pass: &str,
    input: &str,
    change: &InputChange,
    is_shared: bool,
) -> Result<(), Refusal> {
    let file = PassName::parse(pass).file;
    let own: &[&str] = &["pass", pass, "inputs"];
    let by_precedence = [own, &["pass", &file, "inputs"], &["inputs"]];
    let entry_at = |keys: &[&str]| keys.iter().try_fold(document.as_item(), |item, key| item.get(key))?.get(input);
    let stated = by_precedence.into_iter().find_map(|keys| Some((keys, entry_at(keys)?.clone())));
    let inputs = match stated {
        Some((keys, _)) if keys == own || !is_shared => table_at(document, keys)?,
        Some((_, shared)) => {
            let inputs = table_at(document, own)?;
            inputs.insert(input, bare(shared)?.into());
            inputs
        }
        None => table_at(document, own)?,
    };
    change_entry(inputs, input, change);
    Ok(())
}

/// Returns an entry without its comments, which stay with the original.
fn bare(entry: Item) -> Result<Value, Refusal> {
    let mut value = entry.into_value().map_err(|_| "the input is not a name or a table")?;
    value.decor_mut().clear();
    Ok(value)
}

fn change_entry(inputs: &mut dyn TableLike, input: &str, change: &InputChange) {
    let (key, value) = match change {
        InputChange::Source(source) => ("source", source.clone()),
        InputChange::Wrap(wrap) => ("wrap", spelled(wrap)),
        InputChange::Filter(filter) => ("filter", spelled(filter)),
    };
    let is_source = matches!(change, InputChange::Source(_));
    if !inputs.get(input).is_some_and(Item::is_table_like) {
        if is_source {
            return set(inputs, input, value.into());
        }
        let source = inputs.get(input).and_then(Item::as_str);
        let table = InlineTable::from_iter(source.map(|source| ("source", source)));
        set(inputs, input, table.into());
    }
    let Some(entry) = inputs.get_mut(input) else { return };
    if let Some(table) = entry.as_table_like_mut() {
        if is_source {
            for key in KEYS_OF_A_SOURCE {
                table.remove(key);
            }
        }
        set(table, key, value.into());
    }
    // A table of several lines may have comments among its keys, which spacing it afresh would lose.
    if let Some(table) = entry.as_inline_table_mut()
        && !table.to_string().trim().contains('\n')
    {
        table.fmt();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(text: &str, change: impl FnOnce(&mut DocumentMut) -> Result<(), Refusal>) -> String {
        let mut document = text.parse().unwrap();
        change(&mut document).unwrap();
        document.to_string()
    }

    fn with_input(text: &str, change: InputChange, is_shared: bool) -> String {
        after(text, |document| write_input(document, "image", "photo", &change, is_shared))
    }

    #[test]
    fn a_pass_s_keys_are_written_with_the_comments_kept() {
        assert_eq!(after("", |file| write_pass(file, "blur", PassChange::Scale(0.5))), "[pass.blur]\nscale = 0.5\n");
        let text = "# Soft.\n[pass.blur]\nsize = [8, 8]\nformat = \"rgba8\" # enough\n";
        let changed = after(text, |file| {
            write_pass(file, "blur", PassChange::Format(Format::Rgba16f))?;
            write_pass(file, "blur", PassChange::Scale(2.0))
        });
        assert_eq!(changed, "# Soft.\n[pass.blur]\nformat = \"rgba16f\" # enough\nscale = 2\n");
        let inline = after("pass = { a = {} }\n", |file| write_pass(file, "b/c", PassChange::Scale(2.0)));
        assert_eq!(inline.parse::<toml::Table>().unwrap()["pass"]["b/c"]["scale"], 2.into());
    }

    #[test]
    fn an_input_is_changed_where_it_is_written() {
        let repeat = || InputChange::Wrap(Wrap::Repeat);
        assert_eq!(with_input("", repeat(), false), "[pass.image.inputs]\nphoto = { wrap = \"repeat\" }\n");
        assert_eq!(
            with_input("[inputs]\nphoto = \"a.png\" # mine\n", repeat(), false),
            "[inputs]\nphoto = { source = \"a.png\", wrap = \"repeat\" } # mine\n"
        );
        assert_eq!(
            with_input("[pass.image.inputs.photo]\nwrap = \"clamp\" # edges\n", repeat(), true),
            "[pass.image.inputs.photo]\nwrap = \"repeat\" # edges\n"
        );
    }

    #[test]
    fn a_new_source_keeps_the_sampling_and_leaves_other_passes_alone() {
        let shared = "[inputs]\nphoto = { stock = \"a.png\", flip = true, wrap = \"mirror\" } # all\n";
        let own = "\n[pass.image.inputs]\nphoto = { wrap = \"mirror\", source = \"blur\" }\n";
        assert_eq!(with_input(shared, InputChange::Source("blur".into()), true), format!("{shared}{own}"));
    }
}
