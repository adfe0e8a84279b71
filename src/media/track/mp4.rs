//! Finds where the sound of an MP4 or M4A starts and ends. Symphonia reads the file, but passes over both notes.
//!
//! An AAC encoder puts 1,024 or 2,112 samples of silence first, and fills up the last packet. Most programs say so in
//! the track's edit list, and Apple's in a tag named `iTunSMPB`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::builder::Trim;

/// The index of two hours of sound and video is far smaller than this.
const MAX_MOVIE_BOX_BYTES: u64 = 256 << 20;
const APPLE_TAG: &[u8] = b"iTunSMPB";

/// Returns the trim of the first sound track, or `None` if the file is not an MP4 or states none.
pub fn read_trim(path: &Path) -> Option<Trim> {
    trim_of(&read_movie_box(&mut File::open(path).ok()?)?)
}

fn trim_of(movie: &[u8]) -> Option<Trim> {
    let is_sound = |track: &&[u8]| find(track, &[b"mdia", b"hdlr"]).and_then(|kind| kind.get(8..12)) == Some(b"soun");
    let track = boxes_named(movie, b"trak").find(is_sound)?;
    let media_clock = MediaClock::read(find(track, &[b"mdia", b"mdhd"])?)?;
    let edited = edit_list_trim(movie, track, media_clock);
    // Some files have both notes, with an edit list that trims nothing.
    if edited.is_some_and(|trim| trim.start_secs > 0.0) { edited } else { apple_trim(movie, media_clock).or(edited) }
}

/// The unit of time and the length of a movie or of one track.
#[derive(Clone, Copy)]
struct MediaClock {
    ticks_per_sec: f64,
    /// The length is 0 in a file that was written in fragments.
    length_secs: f64,
}

impl MediaClock {
    /// Reads an `mvhd` or an `mdhd` box.
    fn read(header: &[u8]) -> Option<Self> {
        let mut fields = Fields::new(header)?;
        let _created = fields.next_time()?;
        let _modified = fields.next_time()?;
        let ticks_per_sec = f64::from(fields.next_word()?.max(1));
        Some(Self { ticks_per_sec, length_secs: fields.next_time()? as f64 / ticks_per_sec })
    }
}

fn edit_list_trim(movie: &[u8], track: &[u8], media_clock: MediaClock) -> Option<Trim> {
    let movie_clock = MediaClock::read(find(movie, &[b"mvhd"])?)?;
    let mut fields = Fields::new(find(track, &[b"edts", b"elst"])?)?;
    let mut trims = Vec::new();
    for _ in 0..fields.next_word()? {
        let length_secs = fields.next_time()? as f64 / movie_clock.ticks_per_sec;
        let start_secs = fields.next_time()? as f64 / media_clock.ticks_per_sec;
        let _speed = fields.next_word()?;
        // An edit with a negative start is a pause, and has none of the track's samples.
        if start_secs >= 0.0 {
            // The movie's clock is coarse, so the track's own length is better wherever that is the shorter.
            let lengths = [length_secs, media_clock.length_secs - start_secs];
            let length_secs = lengths.into_iter().filter(|secs| *secs > 0.0).reduce(f64::min);
            trims.push(Trim { start_secs, length_secs });
        }
    }
    match trims[..] {
        [only] => Some(only),
        // A track that was cut into several pieces is played on from the first.
        [first, ..] => Some(Trim { length_secs: None, ..first }),
        [] => None,
    }
}

/// The tag's text has numbers in hexadecimal: one unused, the delay, the padding and the length.
fn apple_trim(movie: &[u8], media_clock: MediaClock) -> Option<Trim> {
    let tags = find(movie, &[b"udta", b"meta"])?;
    let name_start = tags.windows(APPLE_TAG.len()).position(|window| window == APPLE_TAG)?;
    let text = find(&tags[name_start + APPLE_TAG.len()..], &[b"data"])?.get(8..)?;
    let mut numbers = str::from_utf8(text).ok()?.split_whitespace().map(|hex| u64::from_str_radix(hex, 16).ok());
    let delay = numbers.nth(1)??;
    let length = numbers.nth(1)??;
    let secs = |ticks: u64| ticks as f64 / media_clock.ticks_per_sec;
    Some(Trim { start_secs: secs(delay), length_secs: (length > 0).then(|| secs(length)) })
}

/// Reads the contents of the `moov` box, and skips the media around it.
fn read_movie_box(file: &mut File) -> Option<Vec<u8>> {
    loop {
        let mut header = [0; 8];
        file.read_exact(&mut header).ok()?;
        let (size, name) = header.split_first_chunk::<4>()?;
        let content_size = match u32::from_be_bytes(*size) {
            // A box of more than 4 GiB has its size after its name.
            1 => {
                let mut long_size = [0; 8];
                file.read_exact(&mut long_size).ok()?;
                u64::from_be_bytes(long_size).checked_sub(16)?
            }
            size => u64::from(size).checked_sub(8)?,
        };
        match name {
            b"moov" => {
                let mut movie = Vec::new();
                file.take(content_size.min(MAX_MOVIE_BOX_BYTES)).read_to_end(&mut movie).ok()?;
                return Some(movie);
            }
            _ if name.iter().all(u8::is_ascii_alphanumeric) => {
                file.seek(SeekFrom::Current(content_size.try_into().ok()?)).ok()?;
            }
            _ => return None,
        }
    }
}

/// Returns the contents of each box in `bytes` that is called `wanted`.
fn boxes_named<'a>(mut bytes: &'a [u8], wanted: &[u8; 4]) -> impl Iterator<Item = &'a [u8]> {
    std::iter::from_fn(move || {
        loop {
            let size = u32::from_be_bytes(*bytes.first_chunk()?);
            let whole = bytes.split_off(..size as usize)?;
            if whole.get(4..8)? == wanted {
                return whole.get(8..);
            }
        }
    })
}

/// Returns the contents of the box at the end of `path`, in which each name is of a box inside the one before.
fn find<'a>(mut bytes: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    for name in path {
        bytes = boxes_named(bytes, name).next()?;
    }
    Some(bytes)
}

/// The fields of a box that starts with a version, in order.
struct Fields<'a> {
    has_long_times: bool,
    rest: &'a [u8],
}

impl<'a> Fields<'a> {
    fn new(contents: &'a [u8]) -> Option<Self> {
        let ([version, ..], rest) = contents.split_first_chunk::<4>()?;
        Some(Self { has_long_times: *version == 1, rest })
    }

    fn next_bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.rest.split_off(..N)?.try_into().ok()
    }

    fn next_word(&mut self) -> Option<u32> {
        self.next_bytes().map(u32::from_be_bytes)
    }

    /// Reads a time in ticks. All ones, which stand for none, read as -1.
    fn next_time(&mut self) -> Option<i64> {
        if self.has_long_times {
            return self.next_bytes().map(i64::from_be_bytes);
        }
        self.next_word().map(|ticks| if ticks == u32::MAX { -1 } else { ticks.into() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn boxed(name: &[u8; 4], contents: &[&[u8]]) -> Vec<u8> {
        let contents = contents.concat();
        [&(contents.len() as u32 + 8).to_be_bytes()[..], name, &contents].concat()
    }

    fn apple_movie() -> Vec<u8> {
        let clock = boxed(b"mdhd", &[&[0; 12], &1000u32.to_be_bytes(), &9000u32.to_be_bytes()]);
        let track = boxed(b"trak", &[&boxed(b"mdia", &[&clock, &boxed(b"hdlr", &[&[0; 8], b"soun"])])]);
        let text = boxed(b"data", &[&[0; 8], b" 00000000 00000840 000001CA 0000000000001388 00000000"]);
        [track, boxed(b"udta", &[&boxed(b"meta", &[&boxed(b"name", &[&[0; 4], APPLE_TAG]), &text])])].concat()
    }

    #[test]
    fn apples_tag_gives_the_delay_and_the_length() {
        assert_eq!(trim_of(&apple_movie()), Some(Trim { start_secs: 2.112, length_secs: Some(5.0) }));
    }

    #[test]
    fn a_movie_that_is_cut_short_anywhere_has_no_trim() {
        let movie = apple_movie();
        assert!((0..movie.len()).all(|length| trim_of(&movie[..length]).is_none()));
    }
}
