//! Reads the values of options. Each error says what was expected.

use std::net::{Ipv4Addr, SocketAddr};

use crate::runtime::input::clock::Script;
use crate::studio::ui::Scale;

type Parsed<T> = Result<T, &'static str>;

fn pair(text: &str, separators: &[char]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn number(text: &str, is_allowed: impl Fn(&f64) -> bool) -> Option<f64> {
    text.parse().ok().filter(is_allowed)
}

pub fn size(text: &str) -> Parsed<[u32; 2]> {
    pair(text, &['x', 'X']).filter(|size| !size.contains(&0)).ok_or("expected a size such as 1280x720")
}

pub fn pixel(text: &str) -> Parsed<[u32; 2]> {
    pair(text, &[',']).ok_or("expected two whole numbers such as 10,20")
}

/// An axis that is left out is 0.
pub fn invocation(text: &str) -> Parsed<[u32; 3]> {
    let axes: Option<Vec<u32>> = text.split(',').map(|axis| axis.trim().parse().ok()).collect();
    match axes.as_deref() {
        Some(&[x]) => Ok([x, 0, 0]),
        Some(&[x, y]) => Ok([x, y, 0]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected up to three whole numbers such as 10,20,0"),
    }
}

pub fn fps(text: &str) -> Parsed<f64> {
    number(text, |fps| Script::FPS_RANGE.contains(fps)).ok_or("expected a number from 0.001 to 100000")
}

pub fn scale(text: &str) -> Parsed<Scale> {
    if text == "auto" {
        return Ok(Scale::Automatic);
    }
    let share = number(text, |share| (0.01..=4.0).contains(share));
    share.map(Scale::Fixed).ok_or("expected `auto` or a number from 0.01 to 4")
}

pub fn seconds(text: &str) -> Parsed<f64> {
    number(text, |secs| secs.is_finite()).ok_or("expected a number of seconds")
}

pub fn length(text: &str) -> Parsed<f64> {
    number(text, |secs| secs.is_finite() && *secs > 0.0).ok_or("expected a number of seconds above 0")
}

pub fn span(text: &str) -> Parsed<f64> {
    number(text, |secs| secs.is_finite() && *secs >= 0.0).ok_or("expected a number of seconds, 0 or more")
}

pub fn share(text: &str) -> Parsed<f64> {
    number(text, |share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

/// A port alone is one that only this computer can reach.
pub fn socket(text: &str) -> Parsed<SocketAddr> {
    match text.parse::<u16>() {
        Ok(port) => Ok((Ipv4Addr::LOCALHOST, port).into()),
        Err(_) => text.parse().map_err(|_| "expected a port such as 9000, or an address such as 0.0.0.0:9000"),
    }
}

pub fn assignment(text: &str) -> Parsed<(String, String)> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}
