//! Commands on whole lines. Each works on every line that the selection reaches into, or on the cursor's.

use std::ops::Range;

use super::selected::{Selected, TextSelection, indentation, line_at};

/// Has `change` say which bytes of each selected line to replace, and by what.
fn change_each(mut selected: Selected, change: impl Fn(&str) -> Option<(Range<usize>, String)>) -> Selected {
    let lines = selected.lines();
    let mut changed = String::new();
    for line in selected.text[lines.clone()].split('\n') {
        let Some((bytes, inserted)) = change(line) else {
            changed.extend([line, "\n"]);
            continue;
        };
        let start = lines.start + changed.len();
        selected.selection = selected.selection.after_splice(&(start + bytes.start..start + bytes.end), inserted.len());
        changed.extend([&line[..bytes.start], &inserted, &line[bytes.end..], "\n"]);
    }
    changed.pop();
    selected.text.replace_range(lines, &changed);
    selected
}

pub fn indent(selected: Selected) -> Selected {
    let step = selected.indent_step();
    let is_one_line = !selected.text[selected.lines()].contains('\n');
    change_each(selected, |line| (is_one_line || !line.is_empty()).then(|| (0..0, step.into())))
}

pub fn outdent(selected: Selected) -> Selected {
    let most_spaces = selected.indent_step().replace('\t', "    ").len();
    change_each(selected, |line| {
        let spaces = line.bytes().take(most_spaces).take_while(|byte| *byte == b' ').count();
        Some((0..if line.starts_with('\t') { 1 } else { spaces }, String::new()))
    })
}

/// Comments the lines out with `mark`, or back in if all of them that are not blank are comments.
pub fn toggle_comment(selected: Selected, mark: &str) -> Selected {
    let is_blank = |line: &str| line.trim().is_empty();
    let filled: Vec<&str> = selected.text[selected.lines()].split('\n').filter(|line| !is_blank(line)).collect();
    let Some(column) = filled.iter().map(|line| indentation(line).len()).min() else {
        return change_each(selected, |line| Some((line.len()..line.len(), format!("{mark} "))));
    };
    if !filled.iter().all(|line| line[indentation(line).len()..].starts_with(mark)) {
        return change_each(selected, |line| (!is_blank(line)).then(|| (column..column, format!("{mark} "))));
    }
    change_each(selected, |line| {
        let start = indentation(line).len();
        let has_space = line[start..].strip_prefix(mark)?.starts_with(' ');
        Some((start..start + mark.len() + usize::from(has_space), String::new()))
    })
}

pub fn move_up(mut selected: Selected) -> Selected {
    let lines = selected.lines();
    let Some(above_end) = lines.start.checked_sub(1) else { return selected };
    let above = line_at(&selected.text, above_end);
    let swapped = [&selected.text[lines.clone()], &selected.text[above.clone()]].join("\n");
    selected.text.replace_range(above.start..lines.end, &swapped);
    selected.selection = selected.selection.map(|byte| byte - above.len() - 1);
    selected
}

pub fn move_down(mut selected: Selected) -> Selected {
    let lines = selected.lines();
    if lines.end == selected.text.len() {
        return selected;
    }
    let below = line_at(&selected.text, lines.end + 1);
    let swapped = [&selected.text[below.clone()], &selected.text[lines.clone()]].join("\n");
    selected.text.replace_range(lines.start..below.end, &swapped);
    selected.selection = selected.selection.map(|byte| (byte + below.len() + 1).min(selected.text.len()));
    selected
}

/// Puts a copy of the lines under them, and moves the selection to the copy.
pub fn duplicate(mut selected: Selected) -> Selected {
    let lines = selected.lines();
    let copy = format!("{}\n", &selected.text[lines.clone()]);
    selected.text.insert_str(lines.start, &copy);
    selected.selection = selected.selection.map(|byte| byte + copy.len());
    selected
}

pub fn delete(mut selected: Selected) -> Selected {
    let Range { start, end } = selected.lines();
    // The last line has no line end, so it takes the one before it.
    let bytes = if end < selected.text.len() { start..end + 1 } else { start.saturating_sub(1)..end };
    selected.text.replace_range(bytes.clone(), "");
    selected.selection = TextSelection::at(line_at(&selected.text, bytes.start).start);
    selected
}

/// Selects the whole lines, and one more each time after that.
pub fn select(mut selected: Selected) -> Selected {
    let Range { start, end } = selected.selection.bytes();
    let end = (line_at(&selected.text, end).end + 1).min(selected.text.len());
    selected.selection = TextSelection::of(line_at(&selected.text, start).start..end);
    selected
}
