//! Finds the entries that some typed words could mean.

/// An entry that matches.
pub struct Match {
    pub index: usize,
    /// These characters of its title were typed.
    pub letters: Vec<usize>,
}

/// How closely one typed word matches. The best comes first.
#[derive(Clone, Copy)]
enum Closeness {
    StartsTitle,
    StartsWord,
    NamesKind,
    InsideWord,
    /// The letters are all there and in order, with others between them.
    Scattered,
}

/// Returns the entries in which every word of `typed` is found, in any order. An entry is a title and a kind.
pub fn best_first<'a>(typed: &str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Match> {
    let words: Vec<Vec<char>> = typed.split_whitespace().map(folded).collect();
    let mut ranked = Vec::new();
    for (index, (title, kind)) in entries.enumerate() {
        let title = folded(title);
        let kind = folded(kind);
        let found: Option<Vec<_>> = words.iter().map(|word| find(word, &title, &kind)).collect();
        if let Some(found) = found {
            let distance: usize = found.iter().map(|(closeness, _)| *closeness as usize).sum();
            let is_exact = words.join(&' ') == title;
            let letters = found.into_iter().flat_map(|(_, letters)| letters).collect();
            ranked.push(((!is_exact, distance), Match { index, letters }));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, found)| found).collect()
}

/// Each character stays one character, so that a place in the result is a place in `text`.
fn folded(text: &str) -> Vec<char> {
    text.chars().map(|character| character.to_lowercase().next().unwrap_or(character)).collect()
}

fn find(word: &[char], title: &[char], kind: &[char]) -> Option<(Closeness, Vec<usize>)> {
    let starts: Vec<usize> = (0..title.len()).filter(|start| title[*start..].starts_with(word)).collect();
    let starts_word = |start: &usize| *start == 0 || !title[start - 1].is_alphanumeric();
    let run = |start: usize| (start..start + word.len()).collect();
    if let Some(start) = starts.iter().copied().find(starts_word) {
        return Some((if start == 0 { Closeness::StartsTitle } else { Closeness::StartsWord }, run(start)));
    }
    if kind.starts_with(word) {
        return Some((Closeness::NamesKind, Vec::new()));
    }
    if let Some(start) = starts.first() {
        return Some((Closeness::InsideWord, run(*start)));
    }
    // Scattered letters must begin at the start of a word, or a short search would match every long title.
    let first = (0..title.len()).filter(starts_word).find(|start| Some(&title[*start]) == word.first())?;
    let mut rest = first..title.len();
    let letters = word.iter().map(|letter| rest.find(|place| title[*place] == *letter)).collect::<Option<_>>()?;
    Some((Closeness::Scattered, letters))
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_match_in_any_order_and_the_closest_entry_is_first() {
        let entries = [
            ("Code over the picture", "Window"),
            ("Export a picture or a clip", "Sketch"),
            ("Picture in picture", "Window"),
            ("neon", "Preset"),
            ("색.glsl", "File"),
        ];
        let found = |typed| super::best_first(typed, entries.into_iter()).iter().map(|it| it.index).collect::<Vec<_>>();
        assert_eq!(found(""), [0, 1, 2, 3, 4]);
        assert_eq!(found("PICT"), [2, 0, 1]);
        assert_eq!(found("over code"), [0]);
        assert_eq!(found("xport"), [1]);
        assert_eq!(found("exprt"), [1]);
        assert_eq!(found("preset"), [3]);
        assert_eq!(found("색"), [4]);
        assert_eq!(found("zebra"), [0; 0]);
    }
}
