//! A file's bytes as text, and back. A line that was not edited keeps its own bytes, whatever their encoding.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Returns the text in `bytes`, with `\n` line ends and no byte-order mark.
pub fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// One line as a file holds it.
#[derive(Clone, Copy)]
struct RawLine<'a> {
    content: &'a [u8],
    /// The line end is empty on a last line that has none.
    end: &'a [u8],
}

fn split_lines(mut bytes: &[u8]) -> Vec<RawLine<'_>> {
    let mut lines = Vec::new();
    while !bytes.is_empty() {
        let content_length = bytes.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(bytes.len());
        let (content, rest) = bytes.split_at(content_length);
        let end_length = if rest.starts_with(b"\r\n") { 2 } else { rest.len().min(1) };
        let (end, rest) = rest.split_at(end_length);
        lines.push(RawLine { content, end });
        bytes = rest;
    }
    lines
}

/// Returns the bytes of `text`, with the byte-order mark and the line ends of `old`.
pub fn spelled_like(old: &[u8], text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    if old.starts_with(BYTE_ORDER_MARK) {
        bytes.extend(BYTE_ORDER_MARK);
    }
    let old = &old[bytes.len()..];
    let is_utf8 = str::from_utf8(old).is_ok();
    let old_lines = split_lines(old);
    let mut unused: HashMap<Cow<str>, VecDeque<RawLine>> = HashMap::new();
    for line in &old_lines {
        unused.entry(String::from_utf8_lossy(line.content)).or_default().push_back(*line);
    }

    // A new line ends as the one before it does.
    let mut line_end = old_lines.iter().map(|line| line.end).find(|end| !end.is_empty()).unwrap_or(b"\n");
    for (number, typed) in (1..).zip(split_lines(text.as_bytes())) {
        let typed_text = String::from_utf8_lossy(typed.content);
        let line = match unused.get_mut(&typed_text).and_then(VecDeque::pop_front) {
            Some(unchanged) => unchanged,
            None if !is_utf8 && typed_text.contains('\u{fffd}') => {
                return Err(format!("line {number} has characters that are not UTF-8, which would be lost"));
            }
            None => RawLine { content: typed.content, end: line_end },
        };
        if !line.end.is_empty() {
            line_end = line.end;
        }
        bytes.extend(line.content);
        if typed.end.is_empty() {
            break;
        }
        // A lone CR and a lone LF in a row would read as one line end.
        if bytes.ends_with(b"\r") && line_end == b"\n" {
            bytes.push(b'\r');
        } else {
            bytes.extend(line_end);
        }
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{spelled_like, text_of};

    #[test]
    fn an_edit_changes_only_its_own_line() {
        let old = b"\xef\xbb\xbfa\r\n// \xb0\xa1\nb\r\nc";
        assert_eq!(
            spelled_like(old, &text_of(old).replace('b', "b\nnew")),
            Ok(b"\xef\xbb\xbfa\r\n// \xb0\xa1\nb\r\nnew\r\nc".into())
        );
        assert!(spelled_like(old, &text_of(old).replace("//", "// x")).is_err_and(|cause| cause.starts_with("line 2")));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_is_saved_reads_back_and_no_edit_changes_no_byte(old in "[ab한\r\n]{0,12}", new in "[ab한\n]{0,12}") {
            prop_assert_eq!(spelled_like(old.as_bytes(), &new).map(|bytes| text_of(&bytes)), Ok(new));
            prop_assert_eq!(spelled_like(old.as_bytes(), &text_of(old.as_bytes())), Ok(old.into_bytes()));
        }
    }
}
