//! Writes the canvas, the duration, the tempo, looks, keys and what controls follow into `sketch.toml`. Every other line keeps its bytes.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use super::settings::{Refusal, set, table};
use crate::project::params::{Follow, Interpolation, Param};
use crate::project::sketch::settings::{Band, Tempo};

/// A key this near to a time is the key at that time. It is half of a usual frame.
pub const SAME_KEY_SECS: f64 = 0.008;

/// Something to do to one key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyChange {
    MoveTo(f64),
    ReachBy(Interpolation),
    Remove,
}

/// Writes a time to the millisecond. It is rounded down, so that the frame that a key was set on has reached it.
fn seconds(secs: f64) -> Value {
    let rounded = (secs * 1e3 + 1e-3).floor() / 1e3;
    if rounded.fract() == 0.0 { (rounded as i64).into() } else { rounded.into() }
}

fn set_or_remove(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match value {
        Some(value) => set(table, key, value),
        None => _ = table.remove(key),
    }
}

pub fn write_canvas(document: &mut DocumentMut, canvas_px: Option<[u32; 2]>) {
    let value = canvas_px.map(|sides| sides.into_iter().map(i64::from).collect());
    set_or_remove(document.as_table_mut(), "canvas", value);
}

pub fn write_duration(document: &mut DocumentMut, duration_secs: Option<f64>) {
    set_or_remove(document.as_table_mut(), "duration", duration_secs.map(seconds));
}

pub fn write_tempo(document: &mut DocumentMut, tempo: Option<Tempo>) {
    let value = tempo.map(|tempo| match tempo {
        Tempo::Fixed(bpm) if bpm.fract() == 0.0 => Value::from(bpm as i64),
        Tempo::Fixed(bpm) => bpm.into(),
        Tempo::MidiClock => "midi".into(),
    });
    set_or_remove(document.as_table_mut(), "tempo", value);
}

pub fn write_follow(document: &mut DocumentMut, param: &Param, follow: Option<&Follow>) -> Result<(), Refusal> {
    let value = match follow {
        Some(follow) if *follow == Follow::to_the_top(follow.band, param) => follow.band.name().into(),
        Some(Follow { band, to }) => {
            let fields = [("band", band.name().into()), ("to", param.to_toml(to))];
            Value::InlineTable(fields.into_iter().collect())
        }
        // An effect's own `sketch.toml` may be what makes it follow.
        None if param.name.contains('/') => Band::NONE.into(),
        None => {
            remove_from(document, "follow", &param.name);
            return Ok(());
        }
    };
    set(table(document, "follow").ok_or("`follow` is not a table")?, &param.name, value);
    Ok(())
}

/// Returns the table of a look, which is made if it is not there.
pub fn look_table<'a>(document: &'a mut DocumentMut, name: &str) -> Result<&'a mut dyn TableLike, Refusal> {
    let headless = || {
        let mut looks = Table::new();
        looks.set_implicit(true);
        Item::Table(looks)
    };
    let looks = document.entry("looks").or_insert_with(headless);
    let new_look =
        if looks.is_inline_table() { toml_edit::value(toml_edit::InlineTable::new()) } else { toml_edit::table() };
    let looks = looks.as_table_like_mut().ok_or("`looks` is not a table")?;
    looks.entry(name).or_insert(new_look).as_table_like_mut().ok_or("the look is not a table")
}

/// Removes `key` from a top-level table, and that table if this leaves it empty.
pub fn remove_from(document: &mut DocumentMut, table_name: &str, key: &str) {
    let Some(item) = document.get_mut(table_name) else { return };
    let comment = item.as_table().and_then(|table| table.decor().prefix()?.as_str());
    let has_comment = comment.is_some_and(|text| text.contains('#'));
    if let Some(table) = item.as_table_like_mut() {
        table.remove(key);
        if table.is_empty() && !has_comment {
            document.remove(table_name);
        }
    }
}

fn keys_of<'a>(document: &'a mut DocumentMut, name: &str) -> Result<&'a mut Array, Refusal> {
    let animate = table(document, "animate").ok_or("`animate` is not a table")?;
    let keys = animate.entry(name).or_insert_with(|| toml_edit::value(Array::new()));
    keys.as_array_mut().ok_or("a line of `animate` is not a list of keys")
}

fn time_of(key: &Value) -> Option<f64> {
    let time = key.as_array()?.get(0)?;
    time.as_float().or(time.as_integer().map(|whole| whole as f64))
}

fn index_at(keys: &Array, secs: f64) -> Option<usize> {
    let distances = keys.iter().enumerate().filter_map(|(index, key)| Some((index, (time_of(key)? - secs).abs())));
    let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance <= SAME_KEY_SECS).then_some(index)
}

/// Puts a list that is on one line back into its usual spacing. One on several may have comments, so it is left alone.
fn respace(keys: &mut Array) {
    if !keys.to_string().trim().contains('\n') {
        keys.fmt();
    }
}

fn insert_in_order(keys: &mut Array, key: Value, secs: f64) {
    let index = keys.iter().position(|other| time_of(other) > Some(secs)).unwrap_or(keys.len());
    keys.insert_formatted(index, key);
    respace(keys);
}

/// Gives the parameter `name` this value at `secs`, in the key that is there or in a new one.
pub fn write_key(document: &mut DocumentMut, name: &str, secs: f64, value: Value) -> Result<(), Refusal> {
    let keys = keys_of(document, name)?;
    match index_at(keys, secs).and_then(|index| keys.get_mut(index)?.as_array_mut()) {
        Some(key) if key.len() > 1 => _ = key.replace(1, value),
        Some(key) => key.push(value),
        None => insert_in_order(keys, [seconds(secs), value].into_iter().collect(), secs),
    }
    Ok(())
}

/// Changes the key of `name` at `secs`. A parameter whose last key goes has no line left.
pub fn change_key(document: &mut DocumentMut, name: &str, secs: f64, change: KeyChange) -> Result<(), Refusal> {
    const GONE: Refusal = "that key is no longer there";

    let keys = keys_of(document, name)?;
    let index = index_at(keys, secs).ok_or(GONE)?;
    match change {
        KeyChange::Remove => {
            keys.remove(index);
            respace(keys);
        }
        KeyChange::MoveTo(new_secs) => {
            let mut key = keys.remove(index);
            key.as_array_mut().ok_or(GONE)?.replace(0, seconds(new_secs));
            if let Some(covered) = index_at(keys, new_secs) {
                keys.remove(covered);
            }
            insert_in_order(keys, key, new_secs);
        }
        KeyChange::ReachBy(interpolation) => {
            let key = keys.get_mut(index).and_then(Value::as_array_mut).ok_or(GONE)?;
            if key.len() > 2 {
                key.remove(2);
            }
            if interpolation != Interpolation::Linear {
                key.push(interpolation.name());
            }
        }
    }
    if keys.is_empty() {
        remove_from(document, "animate", name);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str, change: impl FnOnce(&mut DocumentMut)) -> String {
        let mut document = text.parse().unwrap();
        change(&mut document);
        document.to_string()
    }

    #[test]
    fn keys_stay_in_order_and_comments_stay_where_they_were() {
        let text = changed("[animate]\n# Pulses.\nglow = [[0, 1.0], [4, 2.0, 'step']] # twice\n", |document| {
            write_key(document, "glow", 2.216_67, 3.5.into()).unwrap();
            write_key(document, "glow", 4.001, 0.5.into()).unwrap();
            change_key(document, "glow", 0.0, KeyChange::MoveTo(6.0)).unwrap();
            change_key(document, "glow", 6.0, KeyChange::ReachBy(Interpolation::Smooth)).unwrap();
            write_key(document, "crt/bend", 1.0, true.into()).unwrap();
        });
        let glow = "glow = [[2.216, 3.5], [4, 0.5, 'step'], [6, 1.0, \"smooth\"]] # twice";
        assert_eq!(text, format!("[animate]\n# Pulses.\n{glow}\n\"crt/bend\" = [[1, true]]\n"));
    }

    #[test]
    fn what_is_set_and_then_cleared_leaves_nothing_behind() {
        let text = "# Mine.\nrate = 60\n\n[params]\nglow = 1\n";
        let set = changed(text, |document| {
            write_canvas(document, Some([1080, 1920]));
            write_duration(document, Some(8.0));
            look_table(document, "late night").unwrap();
            write_key(document, "glow", 0.0, 1.0.into()).unwrap();
        });
        assert!(set.starts_with("# Mine.\nrate = 60\ncanvas = [1080, 1920]\nduration = 8\n"), "{set}");
        assert!(set.contains("\n[looks.\"late night\"]\n") && !set.contains("[looks]"), "{set}");
        let cleared = changed(&set, |document| {
            write_canvas(document, None);
            write_duration(document, None);
            remove_from(document, "looks", "late night");
            change_key(document, "glow", 0.0, KeyChange::Remove).unwrap();
        });
        assert_eq!(cleared, text);
    }
}
