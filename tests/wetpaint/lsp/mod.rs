//! `wetpaint lsp` as an editor meets it, and `check --json` as a script does. The answers themselves are tested beside
//! the analysis.

mod client;
#[cfg(unix)]
mod neovim;
mod timings;

use serde_json::{Value, json};

use crate::support::*;
use client::Client;

/// Its `gone` is at UTF-16 column 53, character 52 and byte 59, counted from 0.
const KOREAN: &str = "/* 물감 🎨 */ void mainImage(out vec4 c, vec2 p) { c = gone; }\r\n";

fn start_of(found: &Value) -> [u64; 2] {
    ["line", "character"].map(|part| found["range"]["start"][part].as_u64().unwrap())
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn check_prints_one_object_for_each_message() {
    let two_faults = "void mainImage(out vec4 c, vec2 p) {\n  c.x = one;\n  c.y = two;\n}";
    let unfed = reading("nothing", "at(nothing)");
    let folder = Folder::new(&[("a/image.glsl", KOREAN), ("b/image.glsl", two_faults), ("c/image.glsl", &unfed)]);
    let ran = folder.run("check --json a b c missing");
    let summary = |line: &Value| {
        assert!(line["message"].is_string() && line["notes"].is_array(), "{line}");
        let file = line["file"].as_str().unwrap().replace('\\', "/");
        format!("{} {file} {} {}", line["severity"].as_str().unwrap(), line["line"], line["column"])
    };
    let expected = [
        "error a/image.glsl 1 53",
        "error b/image.glsl 2 9",
        "error b/image.glsl 3 9",
        "warning c/image.glsl 1 19",
        "error missing null null",
    ];
    assert_eq!(json_lines(&ran.out).iter().map(summary).collect::<Vec<_>>(), expected);
    assert_eq!((ran.code, ran.err.as_str()), (1, ""));
    assert!(folder.run("check a").err.contains("image.glsl:1:53"));
    assert_eq!(json_lines(&folder.succeed("check --json c")).len(), 1);
}

#[test]
fn errors_follow_unsaved_text_at_utf16_columns() {
    let mut client = Client::start(&[("my 그림/image.glsl", &glsl("1"))]);
    let name = "my 그림/image.glsl";
    let errors = client.open(name, KOREAN);
    assert_eq!(errors.iter().map(start_of).collect::<Vec<_>>(), [[0, 53]]);

    let version = client.change(name, &KOREAN.replace("gone", "iMouse"));
    assert_eq!(client.diagnostics_of_version(name, version), [Value::Null; 0]);
    let hover = client.ask("hover", name, [0, 55], json!({})).unwrap();
    assert_eq!(start_of(&hover), [0, 53]);
    assert!(hover["contents"]["value"].as_str().unwrap().contains("vec4 iMouse"), "{hover}");
    let offered = client.ask("completion", name, [0, 56], json!({})).unwrap();
    assert_eq!(offered["items"][0]["label"], "iMouse");
    assert_eq!(start_of(&offered["items"][0]["textEdit"]), [0, 53]);
    assert!(client.quit());
}

#[test]
fn a_library_is_checked_in_the_sketch_that_includes_it() {
    let image = format!("uniform float speed;\n#include \"lib/wave.glsl\"\n{}", glsl("wave()"));
    let library = "float wave() { return speed; }";
    let mut client = Client::start(&[("image.glsl", &image), ("lib/wave.glsl", library)]);
    assert!(client.open("lib/wave.glsl", library).is_empty());
    let found = client.ask("definition", "lib/wave.glsl", [0, 23], json!({})).unwrap();
    assert_eq!((start_of(&found), &found["uri"]), ([0, 14], &json!(client.uri("image.glsl"))));

    let sketch = client.request("wetpaint/sketch", json!({ "textDocument": { "uri": client.uri("lib/wave.glsl") } }));
    assert_eq!(sketch, Ok(json!(client.folder.root())));

    // The fault is then in a file that is not open, and it goes when the unsaved text is dropped.
    client.change("lib/wave.glsl", &library.replace("wave", "ripple"));
    assert_eq!(client.diagnostics_once("image.glsl", |_| true).len(), 1);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("lib/wave.glsl") } }));
    client.diagnostics_once("image.glsl", |list| list["diagnostics"] == json!([]));
}

#[test]
fn a_change_on_disk_reaches_the_open_file() {
    let image = reading("blur", "at(blur)");
    let mut client = Client::start(&[("image.glsl", &image)]);
    assert_eq!(client.open("image.glsl", &image)[0]["severity"], 2);
    client.folder.write("blur.wgsl", wgsl("1"));
    client.notify(
        "workspace/didChangeWatchedFiles",
        json!({ "changes": [{ "uri": client.uri("blur.wgsl"), "type": 1 }] }),
    );
    client.diagnostics_once("image.glsl", |list| list["diagnostics"] == json!([]));
}

#[test]
fn a_gallerys_other_shaders_report_nothing() {
    let mut client = Client::start(&[("a.glsl", &glsl("1")), ("b.glsl", &glsl("gone"))]);
    assert!(client.open("a.glsl", &glsl("1")).is_empty());
    assert_eq!(client.open("b.glsl", &glsl("gone")).len(), 1);
}

#[test]
fn edits_come_as_the_protocol_has_them() {
    let image = format!("override glow: f32 = 1;\nconst tint = vec3f(1, 0.5, 0);\n{}", wgsl("glwo"));
    let mut client = Client::start(&[("image.wgsl", &image), ("sketch.toml", "[params]\r\nglow = 2\r\n")]);
    client.open("image.wgsl", &image);
    let actions = client.ask("codeAction", "image.wgsl", [2, 0], json!({})).unwrap();
    assert_eq!(actions[0]["edit"]["changes"][client.uri("image.wgsl")][0]["newText"], "glow");

    let renamed = client.ask("rename", "image.wgsl", [0, 10], json!({ "newName": "shine" })).unwrap();
    assert_eq!(start_of(&renamed["changes"][client.uri("sketch.toml")][0]), [1, 0]);
    let refusal = client.ask("prepareRename", "image.wgsl", [2, 5], json!({})).unwrap_err();
    assert!(refusal.contains("entry point"), "{refusal}");

    let colors = client.ask("documentColor", "image.wgsl", [0, 0], json!({})).unwrap();
    assert_eq!((start_of(&colors[0]), &colors[0]["color"]["green"]), ([1, 13], &json!(0.5)));
    assert_eq!(client.ask("documentSymbol", "image.wgsl", [0, 0], json!({})).unwrap()[2]["name"], "mainImage");
}

#[test]
fn a_message_that_makes_no_sense_does_not_end_the_server() {
    let mut client = Client::start(&[("image.glsl", &glsl("1")), ("Cargo.toml", "[package]")]);
    client.notify("textDocument/didChange", json!({ "contentChanges": 3 }));
    let untitled = json!({ "uri": "untitled:1", "languageId": "glsl", "version": 1, "text": "void" });
    client.notify("textDocument/didOpen", json!({ "textDocument": untitled }));
    assert!(client.request("textDocument/hover", json!({})).is_err());
    assert!(client.request("workspace/symbol", json!({})).is_err());
    assert_eq!(client.ask("hover", "Cargo.toml", [0, 2], json!({})), Ok(Value::Null));

    assert!(client.open("image.glsl", &glsl("1")).is_empty());
    assert_eq!(client.ask("hover", "image.glsl", [900, 900], json!({})), Ok(Value::Null));
    assert!(client.quit());
}
