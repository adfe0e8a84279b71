//! A file's bytes as text, and back. A line that was not edited keeps its own bytes, whatever their encoding.

use std::collections::{HashMap, VecDeque};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// With `\n` line ends and no byte-order mark.
pub fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// Each line's bytes, and its end.
fn split(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let length = bytes.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(bytes.len());
        let line = bytes.split_off(..length)?;
        let end = bytes.split_off(..if bytes.starts_with(b"\r\n") { 2 } else { bytes.len().min(1) })?;
        (line.len() + end.len() > 0).then_some((line, end))
    })
}

/// `text`, with the byte-order mark and the line ends of `old`.
pub fn spelled_like(old: &[u8], text: &str) -> Result<Vec<u8>, String> {
    let (mark, old) = old.split_at(if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
    let mut known: HashMap<_, VecDeque<_>> = HashMap::new();
    split(old).for_each(|(line, end)| known.entry(String::from_utf8_lossy(line)).or_default().push_back((line, end)));
    let mut last_end = split(old).map(|(_, end)| end).find(|end| !end.is_empty()).unwrap_or(b"\n");
    let (mut bytes, is_utf8) = (mark.to_vec(), str::from_utf8(old).is_ok());
    for (number, (typed, typed_end)) in (1..).zip(split(text.as_bytes())) {
        let typed_text = String::from_utf8_lossy(typed);
        let (line, end) = match known.get_mut(&typed_text).and_then(VecDeque::pop_front) {
            Some(unchanged) => unchanged,
            None if !is_utf8 && typed_text.contains('\u{fffd}') => {
                return Err(format!("line {number} has characters that are not UTF-8, which would be lost"));
            }
            None => (typed, last_end),
        };
        last_end = if end.is_empty() { last_end } else { end };
        // A lone CR and a lone LF in a row would read as one line end.
        let would_join = line.is_empty() && bytes.ends_with(b"\r") && last_end == b"\n";
        bytes.extend(
            [
                line,
                if typed_end.is_empty() {
                    b""
                } else if would_join {
                    b"\r"
                } else {
                    last_end
                },
            ]
            .concat(),
        );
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
