//! The language server's benchmark, which `./dev bench` runs. It times each answer from outside, and prints a table.

use std::time::Instant;

use serde_json::json;

use super::client::Client;

const ROUNDS: usize = 21;

/// Returns a shader of about `lines` lines. `typed` stands on a line of its own, which is the third from the end.
fn shader(language: &str, lines: usize, typed: &str) -> String {
    let mut functions = String::new();
    let mut calls = String::new();
    for number in 0..lines / 6 {
        functions += &match language {
            "glsl" => format!("float wave{number}(vec2 p) {{\n  float y = sin(p.x * {number}.5);\n"),
            _ => format!("fn wave{number}(p: vec2f) -> f32 {{\n  var y = sin(p.x * {number}.5);\n"),
        };
        functions += "  y += smoothstep(0.0, 1.0, length(p + y)); // 물결\n  return 0.4 * y;\n}\n";
        calls += &format!("  x += wave{number}(p);\n");
    }
    match language {
        "glsl" => {
            let head = "void mainImage(out vec4 c, vec2 p) {\n  float x = iTime;";
            format!("{functions}{head}\n{calls}{typed}\n  c = vec4(x);\n}}")
        }
        _ => {
            let head = "fn mainImage(p: vec2f) -> vec4f {\n  var x = iTime;";
            format!("{functions}{head}\n{calls}{typed}\n  return vec4f(x);\n}}")
        }
    }
}

/// What is typed, with the round's number for each `#`, and what is then waited for.
enum Awaited {
    /// This many errors come.
    Errors(&'static str, usize),
    /// The question is asked at the end of what is typed, while the errors are still being looked for.
    Answer(&'static str, &'static str),
}

fn median_ms(language: &str, lines: usize, awaited: &Awaited) -> f64 {
    let name = format!("image.{language}");
    let mut client = Client::start(&[(&name, "")]);
    assert!(client.open(&name, &shader(language, lines, "")).is_empty());
    let mut times = Vec::new();
    for round in 0..ROUNDS {
        let (Awaited::Errors(typed, _) | Awaited::Answer(typed, _)) = awaited;
        let typed = typed.replace('#', &round.to_string());
        let text = shader(language, lines, &typed);
        let cursor = [text.lines().count() - 3, typed.len()];
        let start = Instant::now();
        let version = client.change(&name, &text);
        match awaited {
            Awaited::Errors(_, count) => assert_eq!(client.diagnostics_of_version(&name, version).len(), *count),
            Awaited::Answer(_, question) => {
                let answer = client.ask(question, &name, cursor, json!({ "newName": "renamed" })).unwrap();
                assert!(!answer.is_null() && answer["items"] != json!([]), "{question}: {answer}");
            }
        }
        times.push(start.elapsed().as_secs_f64() * 1000.0);
        client.diagnostics_of_version(&name, version);
    }
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

#[test]
#[ignore = "a benchmark"]
fn from_an_edit_to_its_answer() {
    let measures = [
        ("Errors, with none", Awaited::Errors("x *= #.0;", 0)),
        ("Errors, with one", Awaited::Errors("x *= gone#;", 1)),
        ("Errors, with three", Awaited::Errors("x *= a#; x *= b#; x *= c#;", 3)),
        ("Errors, in a half-typed line", Awaited::Errors("x *= #.0 + sin(", 1)),
        ("Completion of a name", Awaited::Answer("x *= #.0 + s", "completion")),
        ("Completion of everything in scope", Awaited::Answer("x *= #.0 + ", "completion")),
        ("Completion of a swizzle", Awaited::Answer("x *= #.0 + p.", "completion")),
        ("Hover", Awaited::Answer("x *= #.0 + wave1", "hover")),
        ("Rename", Awaited::Answer("x *= #.0 + wave1", "rename")),
    ];
    println!(
        "| After an edit, in ms | GLSL, 600 lines | GLSL, 6,000 | WGSL, 600 | WGSL, 6,000 |\n|---|---|---|---|---|"
    );
    for (label, awaited) in measures {
        let shaders = [("glsl", 600), ("glsl", 6000), ("wgsl", 600), ("wgsl", 6000)];
        let cells = shaders.map(|(language, lines)| format!("{:.1}", median_ms(language, lines, &awaited)));
        println!("| {label} | {} |", cells.join(" | "));
    }
}
