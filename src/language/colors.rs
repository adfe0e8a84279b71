//! Finds the colours that are written out in a text, and writes them again.

use std::ops::Range;
use std::path::Path;

use super::Swatch;
use super::analyzer::is_settings;
use crate::project::sketch::settings::Color;

/// Numbers that are all 0 or 1 are more often a direction, unless their line has one of these in it.
const COLOR_WORDS: [&str; 7] = ["col", "tint", "rgb", "albedo", "clear", "start", "background"];
/// A line that has one of these, and none of the others, is about something else.
const SPACE_WORDS: [&str; 6] = ["normalize", "position", "target", "dot(", "cross(", "fract("];
/// No colour takes more bytes than this to write.
const LONGEST: usize = 96;

/// Returns the colours in `text`, which is any run of lines from the file at `path`.
pub fn swatches_in(path: &Path, text: &str) -> Vec<Swatch> {
    let mut swatches = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let candidates = candidates(path, line);
        if !candidates.is_empty() {
            let lower = line.to_lowercase();
            let has_any = |words: &[&str]| words.iter().any(|word| lower.contains(word));
            let is_about_color = has_any(&COLOR_WORDS);
            let is_about_space = has_any(&SPACE_WORDS);
            for Swatch { bytes, color } in candidates {
                let is_hexadecimal = line[bytes.clone()].starts_with('#');
                let has_shades = color[..3].iter().any(|channel| *channel != 0.0 && *channel != 1.0);
                if is_hexadecimal || is_about_color || has_shades && !is_about_space {
                    swatches.push(Swatch { bytes: start + bytes.start..start + bytes.end, color });
                }
            }
        }
        start += line.len();
    }
    swatches
}

/// This returns the length and the value of a colour that starts a text.
type ColorReader = fn(&str) -> Option<(usize, [f32; 4])>;

/// Returns whatever in `line` could be a colour.
pub(super) fn candidates(path: &Path, line: &str) -> Vec<Swatch> {
    let read_from = |start: usize, read: ColorReader| {
        let (length, color) = read(&line[start..line.floor_char_boundary(start + LONGEST)])?;
        Some(Swatch { bytes: start..start + length, color })
    };
    let follows_word = |start: usize| line[..start].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
    if !is_settings(path) {
        let starts = line.match_indices("vec").map(|(start, _)| start).filter(|start| !follows_word(*start));
        return starts.filter_map(|start| read_from(start, constructor)).collect();
    }
    let read = |(start, mark)| match mark {
        "#" if line[..start].ends_with(['"', '\'']) => read_from(start, hexadecimal),
        "[" => read_from(start, |text| channels(text, ']')),
        _ => None,
    };
    line.match_indices(['#', '[']).filter_map(read).collect()
}

/// Reads `vec3(...)` or `vec4(...)`, in either language. Each of these readers gives a length and a colour.
fn constructor(text: &str) -> Option<(usize, [f32; 4])> {
    let open = text.find('(')?;
    let suffix = text[..open].strip_prefix("vec3").or(text[..open].strip_prefix("vec4"))?;
    if !matches!(suffix.trim_end(), "" | "f" | "<f32>") {
        return None;
    }
    let (length, color) = channels(&text[open..], ')')?;
    Some((open + length, color))
}

/// Reads three or four numbers from 0 to 1, from an opening bracket to `closer`.
fn channels(text: &str, closer: char) -> Option<(usize, [f32; 4])> {
    let close = text.find(closer)?;
    let channel = |number: &str| {
        let value: f32 = number.trim().trim_end_matches('f').parse().ok()?;
        (0.0..=1.0).contains(&value).then_some(value)
    };
    match text[1..close].split(',').map(channel).collect::<Option<Vec<f32>>>()?[..] {
        [red, green, blue] => Some((close + 1, [red, green, blue, 1.0])),
        [red, green, blue, alpha] => Some((close + 1, [red, green, blue, alpha])),
        _ => None,
    }
}

fn hexadecimal(text: &str) -> Option<(usize, [f32; 4])> {
    let length = text.find(['"', '\''])?;
    let Color(color) = Color::try_from(toml::Value::from(&text[..length])).ok()?;
    Some((length, color.map(|channel| channel as f32)))
}

/// Returns the text of a swatch with `color` in it, in the form that it was `written` in.
pub fn recolor(written: &str, color: [f32; 4]) -> String {
    let Some(inside) = inside_brackets(written) else {
        let count = if written.len() > "#rrggbb".len() || color[3] < 1.0 { 4 } else { 3 };
        let byte = |channel: &f32| format!("{:02x}", (channel.clamp(0.0, 1.0) * 255.0).round() as u8);
        return format!("#{}", color[..count].iter().map(byte).collect::<String>());
    };
    let count = written.split(',').count().min(4);
    let number = |channel: &f32| format!("{:?}", (channel * 1000.0).round() / 1000.0);
    let numbers: Vec<String> = color[..count].iter().map(number).collect();
    format!("{}{}{}", &written[..inside.start], numbers.join(", "), &written[inside.end..])
}

fn inside_brackets(text: &str) -> Option<Range<usize>> {
    Some(text.find(['(', '['])? + 1..text.rfind([')', ']'])?)
}
