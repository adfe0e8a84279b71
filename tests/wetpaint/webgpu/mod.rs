//! Compares what wetpaint and Chromium's WebGPU make of the same WGSL: whether they accept it, and what it draws.
//!
//! Chromium's answers are kept in `chromium.txt`. After editing a table, have it answer the new cases with
//! `cargo test webgpu::record -- --ignored`, or empty the file first to have it answer all of them.
//! `WETPAINT_CASES=WORD` compares only the cases whose name or group has that.

mod cases;
mod chromium;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use wetpaint::Player;

use crate::support::{Folder, options};
use cases::{Case, CaseCode, shader_of};

const CALLS_IN_A_SHADER: usize = 48;
/// This is the share of a value by which two drivers' built-ins may differ.
const TOLERANCE: f32 = 2e-3;
/// These show that a message holds the compiler's own structures.
const DEBUG_MARKS: [&str; 12] = [
    "Scalar(",
    "Scalar {",
    "Vector {",
    "Matrix {",
    "Handle",
    "Some(",
    "None",
    "StructMember",
    "kind:",
    "::",
    "Pointer {",
    "panicked",
];

/// What a program made of a case.
#[derive(Clone, Debug)]
enum Answer {
    Refused(String),
    /// The values are its pixels, top row first. There are none if it was not drawn.
    Accepted(Vec<f32>),
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wetpaint/webgpu").join(name)
}

/// Both programs give this to a 2D texture.
fn picture() -> image::RgbaImage {
    image::RgbaImage::from_fn(4, 4, |x, y| [x * 80, y * 80, (x * 5 + y * 3) % 4 * 60, 255].map(|it| it as u8).into())
}

fn draw(cases: &[&Case]) -> Answer {
    let (code, [width, height]) = shader_of(cases);
    let mut settings = String::from("host = 'webgpu'\n");
    if code.contains("@compute") {
        settings += "pass.'image/run'.groups = [1, 1, 1]\n";
    }
    let folder = Folder::new(&[("image.wgsl", &code), ("sketch.toml", &settings)]);
    picture().save(folder.path("pic.png")).unwrap();
    let mut player = match Player::open_with(folder.root(), [width, height], options()) {
        Ok(player) => player,
        Err(faults) => return Answer::Refused(faults.to_string()),
    };
    if let Err(fault) = player.step() {
        return Answer::Refused(fault.to_string());
    }
    let drawn = player.target("image").unwrap();
    let pixels = (0..height).rev().flat_map(|y| (0..width).map(move |x| [x, y]));
    Answer::Accepted(pixels.flat_map(|at| drawn.get(at).unwrap()).collect())
}

/// Draws the cases together, and halves the batch until each refusal has its case.
fn answers(cases: &[&Case]) -> Vec<Answer> {
    match draw(cases) {
        answer if cases.len() == 1 => vec![answer],
        Answer::Accepted(values) => values.chunks(4).map(|pixel| Answer::Accepted(pixel.to_vec())).collect(),
        Answer::Refused(_) => cases.chunks(cases.len().div_ceil(2)).flat_map(answers).collect(),
    }
}

/// Says how `ours` differs from the `expected` values, which repeat across the picture.
fn difference(ours: &Answer, expected: &[f32]) -> Option<String> {
    match ours {
        Answer::Refused(message) => Some(message.lines().next().unwrap_or_default().into()),
        Answer::Accepted(values) => {
            let is_near = |(a, b): (&f32, &f32)| a == b || (a - b).abs() <= TOLERANCE * b.abs().max(1.0);
            let agrees = values.iter().zip(expected.iter().cycle()).all(is_near);
            (!agrees).then(|| format!("draws {:?}, not {expected:?}", &values[..expected.len()]))
        }
    }
}

/// Returns whether an error names a line of the shader, and speaks in the author's terms.
fn is_helpful(error: &str) -> bool {
    let is_excerpt = |line: &&str| line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with("| ");
    let words: String = error.lines().filter(|line| !is_excerpt(line)).collect();
    let has_handle = words.split(" [").skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    error.contains("image.wgsl:") && !has_handle && !DEBUG_MARKS.iter().any(|mark| words.contains(mark))
}

fn chosen_cases() -> Vec<(Case, Answer)> {
    let recorded = chromium::recorded();
    let word = std::env::var("WETPAINT_CASES").unwrap_or_default();
    let chosen = cases::all().into_iter().filter(|case| case.name.contains(&word) || case.group.contains(&word));
    let with_answer = |case: Case| {
        let answer = recorded.get(&chromium::key(&case)).unwrap_or_else(|| panic!("record `{}` again", case.name));
        (case, answer.clone())
    };
    chosen.map(with_answer).collect()
}

#[test]
fn what_chromium_accepts_is_accepted_and_draws_the_same() {
    let mut calls = Vec::new();
    let mut shaders = Vec::new();
    for (case, answer) in chosen_cases() {
        let Answer::Accepted(expected) = answer else { continue };
        match case.code {
            CaseCode::Call(_) => calls.push((case, expected)),
            CaseCode::Shader(_) => shaders.push((case, expected)),
        }
    }

    let mut agreements: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for batch in calls.chunks(CALLS_IN_A_SHADER).chain(shaders.chunks(1)) {
        let ours = answers(&Vec::from_iter(batch.iter().map(|(case, _)| case)));
        for ((case, expected), ours) in batch.iter().zip(ours) {
            let difference = difference(&ours, expected);
            if let Some(difference) = &difference {
                println!("{}: {} => {difference}", case.group, case.name);
            }
            agreements.entry(case.group).or_default().push(difference.is_none());
        }
    }
    let count = |agreements: &[bool]| agreements.iter().filter(|agrees| **agrees).count();
    for (group, agreements) in &agreements {
        println!("{group}: {} of {}", count(agreements), agreements.len());
    }
    let all: Vec<bool> = agreements.into_values().flatten().collect();
    assert!(100 * count(&all) >= 99 * all.len(), "only {} of {} cases agree", count(&all), all.len());
}

#[test]
fn every_mistake_gets_its_line_in_the_authors_terms() {
    for (case, answer) in chosen_cases().iter().filter(|(case, _)| case.group == "mistakes") {
        assert!(matches!(answer, Answer::Refused(_)), "Chromium accepts `{}`", case.name);
    }
    let mut unhelpful = Vec::new();
    for case in cases::all().iter().filter(|case| case.group == "mistakes") {
        match draw(&[case]) {
            Answer::Refused(error) if is_helpful(&error) => {
                println!("{}: {}", case.name, error.lines().next().unwrap_or_default());
            }
            Answer::Refused(error) => unhelpful.push(format!("{}: {error}", case.name)),
            Answer::Accepted(_) => unhelpful.push(format!("{}: no error", case.name)),
        }
    }
    assert!(unhelpful.is_empty(), "{}", unhelpful.join("\n"));
}

#[test]
#[ignore = "needs chromium, and rewrites chromium.txt"]
fn record() {
    chromium::record(&cases::all());
}
