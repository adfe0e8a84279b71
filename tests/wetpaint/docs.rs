//! Follows each page of the manual in a scratch folder, as a reader would.
//!
//! A `sh` block is run line by line. Any other block is saved under the last name in backticks before it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::support::*;
use crate::window::Window;

const COMMANDS: [&str; 12] = [
    "check",
    "render",
    "probe",
    "new",
    "presets",
    "import",
    "translate",
    "publish",
    "lsp",
    "doctor",
    "completions",
    "help",
];
const SHADERTOY: &str = r#"{"Shader": {"renderpass": [{"type": "image",
    "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(1, 0, 1, 1); }"}]}}"#;

#[derive(Default)]
struct Page {
    /// Each with its language, and the last text in backticks before it.
    blocks: Vec<(String, String, String)>,
    quoted: Vec<String>,
    links: Vec<String>,
    anchors: Vec<String>,
}

fn read_page(path: &Path) -> Page {
    let (markdown, mut page, mut text) = (std::fs::read_to_string(path).unwrap(), Page::default(), String::new());
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                page.blocks.push((
                    language.to_string(),
                    page.quoted.last().cloned().unwrap_or_default(),
                    String::new(),
                ));
                text.clear();
            }
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.to_string())
            }
            Event::Html(html) | Event::InlineHtml(html) => page.links.extend(html.split('"').nth(1).map(String::from)),
            Event::Text(more) => text += &more,
            Event::Code(code) => page.quoted.push(code.to_string()),
            Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().2.clone_from(&text),
            Event::End(TagEnd::Heading(_)) => {
                page.anchors.push(text.to_lowercase().replace(' ', "-").replace([',', '.', '\''], ""))
            }
            _ => {}
        }
    }
    page
}

fn pages() -> Vec<PathBuf> {
    let in_docs = Path::new("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = in_docs.filter(|path| path.extension() == Some("md".as_ref()));
    pages.chain(["README.md", "CHANGELOG.md"].map(PathBuf::from)).collect()
}

/// With the files that the pages take a reader to have.
fn readers_folder() -> Folder {
    let folder = Folder::new(&[("shader.json", SHADERTOY), ("lygia/math/const.glsl", "#define PI 3.14159")]);
    folder.tool("ffmpeg", "-v error -f lavfi -i sine=440:duration=1 song.mp3");
    folder.tool("ffmpeg", "-v error -f lavfi -i testsrc=size=64x36:duration=1 clip.mp4 -frames:v 1 photo.jpg");
    folder
}

fn run_line(folder: &Folder, line: &str) {
    let line = line.split(" #").next().unwrap();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        // These build the project and run these very tests.
        ["./dev", task, ..] => {
            assert!(std::fs::read_to_string("dev").unwrap().contains(&format!("\n{task})")), "{line}")
        }
        ["cargo", ..] => assert!(std::fs::read_to_string(".github/workflows/ci.yml").unwrap().contains(line.trim())),
        ["wetpaint", ref arguments @ ..] if arguments.first().is_none_or(|first| !COMMANDS.contains(first)) => {
            let mut window = Window::open(folder, &format!("{} --size 640x480 --mute", arguments.join(" ")), 1.0);
            // The first thumbnail stands out from the panel beside it once the sketch is running.
            window.wait(line, |window| {
                window.pixel(600, 470) != [0; 3] && window.pixel(600, 60) != window.pixel(638, 60)
            });
            assert!(!window.log().contains("error"), "{line}: {}", window.log());
        }
        _ => {
            let programs = Path::new(env!("CARGO_BIN_EXE_wetpaint")).parent().unwrap();
            let mut shell = Command::new("sh");
            shell.args(["-c", line]).current_dir(folder.root()).env("HOME", folder.root());
            shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
            let output = shell.env_remove("XDG_CACHE_HOME").output().unwrap();
            assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }
}

/// Each must compile for every backend with no warning, and draw.
fn try_sketches(folder: &Folder, sketches: &mut BTreeSet<String>) {
    for sketch in std::mem::take(sketches) {
        let checked = folder.run(&format!("check --all-backends -I lygia {sketch}"));
        assert!(checked.code == 0 && !checked.err.contains("warning: "), "{sketch}: {}", checked.err);
        folder.succeed(&format!("render {sketch} -I lygia --size 64x36 --frames 2 -o tried.png"));
    }
}

fn follow(path: &Path) {
    let (folder, mut sketches) = (readers_folder(), BTreeSet::new());
    for (language, name, text) in read_page(path).blocks {
        if language == "sh" {
            text.lines().for_each(|line| run_line(&folder, line));
        } else if language == "diagram" {
            // A drawing in text has nothing to run.
        } else if name.starts_with("~/") {
            // Another program's settings are no part of a sketch. `./dev neovim` tries Neovim's.
        } else if language == "rust" {
            assert!(std::fs::read_to_string("src/lib.rs").unwrap().replace("//! ", "").contains(&text), "{text}");
        } else {
            let (sketch, _) = name.split_once('/').unwrap_or_else(|| panic!("{path:?} names no file for:\n{text}"));
            if folder.path(&name).exists() {
                try_sketches(&folder, &mut sketches);
            }
            folder.write(&name, text);
            sketches.insert(sketch.to_owned());
        }
    }
    try_sketches(&folder, &mut sketches);
}

#[test]
fn every_command_and_shader_in_the_manual_runs() {
    pages().iter().for_each(|path| follow(path));
}

#[test]
fn the_manual_has_every_flag_and_no_other() {
    let flags = |text: &str| -> BTreeSet<String> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        words.filter(|word| word.starts_with("--") && word.len() > 2).map(String::from).collect()
    };
    let folder = Folder::new(&[]);
    let help = COMMANDS.iter().chain(&[""]).map(|command| folder.succeed(&format!("help {command}")));
    let quoted = pages().into_iter().flat_map(|path| read_page(&path).quoted).filter(|code| !code.contains("cargo "));
    assert_eq!(flags(&quoted.collect::<Vec<_>>().join(" ")), flags(&help.collect::<String>()));
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    for path in pages() {
        for link in read_page(&path).links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let linked = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || read_page(&linked).anchors.iter().any(|known| known == anchor);
            assert!(linked.exists() && (anchor.is_empty() || has_anchor()), "{path:?}: {link}");
        }
    }
    let listed = read_page("README.md".as_ref()).links;
    assert!(pages().iter().all(|path| path == "README.md" || listed.iter().any(|link| path == link)));
}
