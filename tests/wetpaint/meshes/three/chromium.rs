//! Has three.js draw materials in Chromium.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{SIZE_PX, sample};
use crate::support::Folder;

const FLAGS: &str = "--headless --no-sandbox --enable-logging=stderr --disable-background-networking \
    --disable-component-update --allow-file-access-from-files --use-angle=swiftshader --enable-unsafe-swiftshader";

/// One material, as three.js drew it.
#[derive(Deserialize)]
pub struct Drawn {
    pub name: String,
    /// These are the files of a sketch with the same shaders, defines and values.
    pub files: BTreeMap<String, String>,
    pub textures: Vec<String>,
    /// The pixels are RGB, bottom row first.
    pixels: Vec<u8>,
}

impl Drawn {
    pub fn picture(&self) -> image::RgbImage {
        image::imageops::flip_vertical(&image::RgbImage::from_raw(SIZE_PX[0], SIZE_PX[1], self.pixels.clone()).unwrap())
    }
}

pub fn package() -> PathBuf {
    let folder =
        std::env::var_os("WETPAINT_THREE").expect("WETPAINT_THREE must name the folder of the package `three`");
    std::path::absolute(folder).unwrap()
}

/// Draws `materials`, and then each shader in `modules`, which are files of the package's examples.
pub fn draw(materials: &[Value], modules: &[String]) -> Vec<Drawn> {
    let picture = image::imageops::flip_vertical(&image::DynamicImage::from(sample()).into_rgba8());
    let jobs = json!({ "materials": materials, "modules": modules, "size": SIZE_PX, "picture": picture.as_raw() });
    let page = include_str!("runner.html").replace("PACKAGE", &format!("file://{}", package().display()));
    let folder = Folder::new(&[("jobs.js", &format!("const JOBS = {jobs};")), ("runner.html", &page)]);
    let output = Command::new("chromium")
        .args(FLAGS.split_whitespace())
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("runner.html"))
        .output()
        .expect("chromium must be on the path");
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(
        log.contains("\"FINISHED\""),
        "Chromium stopped early:\n{}",
        &log[log.floor_char_boundary(log.len().saturating_sub(2000))..]
    );
    let printed = log.lines().filter_map(|line| line.split_once("\"DRAWN ")?.1.rsplit_once(" END\""));
    printed.map(|(answer, _)| serde_json::from_str(answer).unwrap()).collect()
}
