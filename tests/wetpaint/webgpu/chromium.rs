//! Asks Chromium about each case, and keeps its answers in `chromium.txt`.

use std::collections::HashMap;
use std::process::Command;

use super::cases::{Case, CaseCode, shader_of};
use super::{Answer, CALLS_IN_A_SHADER, path, picture};
use crate::support::Folder;

const RECORD: &str = "chromium.txt";
const FLAGS: &str = "--headless --no-sandbox --enable-logging=stderr --disable-background-networking \
    --disable-component-update --enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader \
    --use-webgpu-adapter=swiftshader --use-angle=swiftshader";

/// An answer is filed under a hash of its case's text, so that an edited case has none.
pub fn key(case: &Case) -> String {
    let hash = case
        .text()
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    format!("{:010x}", hash >> 24)
}

pub fn recorded() -> HashMap<String, Answer> {
    let text = std::fs::read_to_string(path(RECORD)).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    lines.map(|(key, answer)| (key.to_owned(), read_answer(answer))).collect()
}

fn read_answer(text: &str) -> Answer {
    match text.strip_prefix("refused") {
        Some(message) => Answer::Refused(message.trim().into()),
        None if text == "accepted" => Answer::Accepted(Vec::new()),
        None => Answer::Accepted(text.split(' ').map(|number| number.parse().unwrap()).collect()),
    }
}

/// Writes the file again, with an answer for each case. Chromium is asked only about those that have none.
pub fn record(cases: &[Case]) {
    let mut answers = recorded();
    let new_cases: Vec<&Case> = cases.iter().filter(|case| !answers.contains_key(&key(case))).collect();
    for (case, answer) in new_cases.iter().zip(answers_to(&new_cases)) {
        if let Answer::Refused(message) = &answer
            && case.group == "features"
        {
            println!("Chromium refuses the feature `{}`: {message}", case.name);
        }
        answers.insert(key(case), answer);
    }

    let version = Command::new("chromium").arg("--version").output().unwrap().stdout;
    let version = String::from_utf8_lossy(&version).split(' ').take(2).collect::<Vec<_>>().join(" ");
    let mut text = format!("# The answers of {version} on SwiftShader. chromium.rs writes this file.\n");
    for key in cases.iter().map(key) {
        text += &format!("{key} {}\n", write_answer(&answers[&key]));
    }
    std::fs::write(path(RECORD), text).unwrap();
}

/// Each case is first compiled alone, which is cheap. Then the calls that were accepted are drawn many at a time.
fn answers_to(cases: &[&Case]) -> Vec<Answer> {
    let is_call = |case: &Case| matches!(case.code, CaseCode::Call(_));
    let mut answers = ask(cases.iter().map(|case| job(&[case], !is_call(case))).collect());
    let is_to_draw = |index: &usize| is_call(cases[*index]) && matches!(answers[*index], Answer::Accepted(_));
    let calls: Vec<usize> = (0..cases.len()).filter(is_to_draw).collect();
    let batches = calls.chunks(CALLS_IN_A_SHADER);
    let jobs = batches.clone().map(|batch| job(&Vec::from_iter(batch.iter().map(|index| cases[*index])), true));
    for (batch, answer) in batches.zip(ask(jobs.collect())) {
        let Answer::Accepted(values) = answer else { panic!("Chromium cannot draw what it compiled: {answer:?}") };
        for (index, pixel) in batch.iter().zip(values.chunks(4)) {
            answers[*index] = Answer::Accepted(pixel.to_vec());
        }
    }
    answers
}

/// A picture of one colour is written as one pixel.
fn write_answer(answer: &Answer) -> String {
    match answer {
        Answer::Refused(_) => "refused".into(),
        Answer::Accepted(values) if values.is_empty() => "accepted".into(),
        Answer::Accepted(values) => {
            let is_plain = values.chunks(4).all(|pixel| *pixel == values[..4]);
            let kept = if is_plain { &values[..4] } else { values };
            kept.iter().map(f32::to_string).collect::<Vec<_>>().join(" ")
        }
    }
}

fn job(cases: &[&Case], is_drawn: bool) -> serde_json::Value {
    let (code, size_px) = shader_of(cases);
    serde_json::json!({ "code": code, "size": is_drawn.then_some(size_px) })
}

fn ask(jobs: Vec<serde_json::Value>) -> Vec<Answer> {
    let count = jobs.len();
    let script =
        format!("const JOBS = {};\nconst PICTURE = {:?};\n", serde_json::Value::from(jobs), picture().as_raw());
    let folder = Folder::new(&[("jobs.js", &script), ("runner.html", include_str!("runner.html"))]);
    let output = Command::new("chromium")
        .args(FLAGS.split_whitespace())
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("runner.html"))
        .output()
        .expect("recording needs chromium on the path");
    let log = String::from_utf8_lossy(&output.stderr);
    let printed = log.lines().filter_map(|line| line.split_once("\"ANSWER ")?.1.rsplit_once(" END\""));
    let answers: Vec<Answer> = printed.map(|(answer, _)| read_answer(answer)).collect();
    assert_eq!(
        answers.len(),
        count,
        "Chromium stopped early:\n{}",
        &log[log.floor_char_boundary(log.len().saturating_sub(2000))..]
    );
    answers
}
