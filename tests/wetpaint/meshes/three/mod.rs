//! Compares wetpaint's pictures with those of three.js in Chromium.
//!
//! The folders beside this file are materials of our own, each with the picture that three.js drew of it. The ignored
//! tests need `chromium`, and `WETPAINT_THREE` to name the folder of the npm package `three`.

mod chromium;

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::support::*;

const SIZE_PX: [u32; 2] = [128, 72];
const MATERIALS: [&str; 3] = ["lit", "chunks", "textured"];
/// Two rasterisers differ at the edges of shapes, so this share of the pixels may be more than [`TOLERANCE`] apart.
const MOST_OUTLIERS: f64 = 0.01;
const TOLERANCE: u8 = 3;

fn folder_of(material: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wetpaint/meshes/three").join(material)
}

/// Every texture shows this picture, which has both soft changes and hard edges.
fn sample() -> image::RgbImage {
    image::RgbImage::from_fn(SIZE_PX[0], SIZE_PX[1], |x, y| {
        let is_in_disc = x.abs_diff(44).pow(2) + y.abs_diff(28).pow(2) < 400;
        let color = if is_in_disc { [250, 220, 90] } else { [2 * x, 3 * y, 60 + 150 * ((x / 16 + y / 12) % 2)] };
        color.map(|channel| channel as u8).into()
    })
}

fn picture_of(sketch: &Path, textures: &[String]) -> Result<image::RgbImage, String> {
    let folder = Folder::new(&[]);
    sample().save(folder.path("sample.png")).unwrap();
    let mut command = folder.command(&format!("render --size {}x{} -o out.png", SIZE_PX[0], SIZE_PX[1]));
    for texture in textures {
        command.args(["--texture", &format!("{texture}=sample.png")]);
    }
    let output = command.arg(sketch).output().unwrap();
    if output.status.success() {
        Ok(folder.picture("out.png"))
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into())
    }
}

fn share_of_outliers(ours: &image::RgbImage, theirs: &image::RgbImage) -> f64 {
    let pairs = ours.pixels().zip(theirs.pixels());
    let outliers = pairs.filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > TOLERANCE));
    outliers.count() as f64 / f64::from(ours.width() * ours.height())
}

/// Returns the mean colour of each eighth of the picture.
fn means_of(picture: &image::RgbImage) -> image::RgbImage {
    image::imageops::thumbnail(picture, 4, 2)
}

#[test]
fn a_material_has_the_picture_that_three_js_drew() {
    for material in MATERIALS {
        let folder = folder_of(material);
        let textures = if material == "textured" { vec!["skin".into()] } else { Vec::new() };
        let ours = picture_of(&folder, &textures).unwrap();
        let outliers = share_of_outliers(&ours, &image::open(folder.join("three.png")).unwrap().into_rgb8());
        println!("{material}: {:.2}% of the pixels differ", 100.0 * outliers);
        assert!(outliers < MOST_OUTLIERS, "{material}: {outliers}");
    }
}

#[test]
#[ignore = "it needs Chromium and three.js"]
fn record() {
    let mut jobs = Vec::new();
    for material in MATERIALS {
        let read = |name| std::fs::read_to_string(folder_of(material).join(name)).unwrap();
        let settings: toml::Table = read("sketch.toml").parse().unwrap();
        jobs.push(json!({
            "name": material,
            "vertexShader": read("image.vert"),
            "fragmentShader": read("image.frag"),
            "mesh": settings["pass"]["image"]["mesh"],
            "camera": settings["camera"],
        }));
    }
    for drawn in chromium::draw(&jobs, &[]) {
        drawn.picture().save(folder_of(&drawn.name).join("three.png")).unwrap();
    }
}

/// This prints a line for each shader, and leaves its sketch and both pictures in `target/tmp/three`.
#[test]
#[ignore = "it needs Chromium and three.js"]
fn the_shaders_of_the_examples_are_drawn_alike() {
    let modules = chromium::package().join("examples/jsm/shaders").read_dir().unwrap();
    let mut modules: Vec<String> = modules.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    modules.sort();
    let all = chromium::draw(&[], &modules);
    let mut alike = 0;
    let mut alike_but_for_noise = 0;
    for drawn in &all {
        let sketch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("three").join(&drawn.name);
        std::fs::create_dir_all(&sketch).unwrap();
        for (name, text) in &drawn.files {
            std::fs::write(sketch.join(name), text).unwrap();
        }
        let theirs = drawn.picture();
        theirs.save(sketch.with_extension("three.png")).unwrap();
        match picture_of(&sketch, &drawn.textures) {
            Ok(ours) => {
                ours.save(sketch.with_extension("ours.png")).unwrap();
                let outliers = share_of_outliers(&ours, &theirs);
                println!("{}: {:.2}% of the pixels differ", drawn.name, 100.0 * outliers);
                // No two drivers agree on noise that is made from the last digits of a sine.
                let has_noise = drawn.files["image.frag"].contains("rand(");
                if outliers < MOST_OUTLIERS {
                    alike += 1;
                } else if has_noise && share_of_outliers(&means_of(&ours), &means_of(&theirs)) < MOST_OUTLIERS {
                    alike_but_for_noise += 1;
                }
            }
            Err(fault) => println!("{}: {fault}", drawn.name),
        }
    }
    println!("Of {}, {alike} are alike, and {alike_but_for_noise} more are but for their noise", all.len());
    assert!(10 * (alike + alike_but_for_noise) >= 9 * all.len());
}

#[test]
fn a_material_gets_a_sphere_and_a_pass_gets_a_picture() {
    let vertex = "varying vec3 n; void main() { n = normalMatrix * normal; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }";
    let fragment = "varying vec3 n; void main() { gl_FragColor = vec4(n, 1); }";
    let folder = Folder::new(&[("image.vert", vertex), ("image.frag", fragment)]);
    assert_eq!(folder.first_pixel(), [0.0; 4]);
    folder.fail("check .", 0, "is drawn on a sphere");
    folder.write("sketch.toml", "pass.image.count = 3");
    assert_eq!(folder.first_pixel(), [0.0, 0.0, 1.0, 1.0]);

    let folder = Folder::new(&[("image.glsl", &reading("tDiffuse", "at(tDiffuse)"))]);
    folder.fail("check .", 0, "`tDiffuse` shows a generated picture");
    let writer = "layout(location = 0) out vec4 first; layout(location = 1) out vec4 tDiffuse;
        void main() { first = vec4(0); tDiffuse = vec4(2); }";
    folder.write("scene.glsl", writer);
    assert_eq!(folder.first_pixel(), [2.0; 4]);
}

#[test]
fn a_chunk_stands_at_each_place_that_includes_it_unless_a_file_has_its_name() {
    let source = "#include <common>\nvoid main() { gl_FragColor = vec4(0.5, 0.5, 0.5, PI / PI2);
        #define PREMULTIPLIED_ALPHA
        #include <premultiplied_alpha_fragment>
        #include <premultiplied_alpha_fragment>\n}";
    let folder = Folder::new(&[("image.frag", source), ("common.glsl", "#include <common>"), ("common.wgsl", "")]);
    assert_eq!(folder.first_pixel(), [0.125, 0.125, 0.125, 0.5]);
    folder.write("premultiplied_alpha_fragment", "gl_FragColor = vec4(1);");
    assert_eq!(folder.first_pixel(), [1.0; 4]);
}

#[test]
fn a_chunk_or_a_feature_that_is_missing_is_an_error_that_names_it() {
    for (lines, cause) in [
        ("#include <lights_phong_fragment>", "three.js chunks"),
        ("#define USE_SKINNING\n#include <skinning_pars_vertex>", "does not have USE_SKINNING"),
    ] {
        let faults = Folder::new(&[("image.glsl", &format!("{lines}\n{}", glsl("1")))]).faults();
        assert!(faults.contains(cause), "{faults}");
    }
}
