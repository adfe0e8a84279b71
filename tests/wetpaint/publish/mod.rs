//! `publish`. The tests here need no browser, and those in the modules below do.

#[cfg(target_os = "linux")]
mod browser;
#[cfg(target_os = "linux")]
mod interface;
#[cfg(target_os = "linux")]
mod pictures;
mod shadertoy;

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::*;

fn unpack(packed: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..]).read_to_end(&mut bytes).unwrap();
    bytes
}

/// Returns the text of a module, followed by each of its files unpacked.
fn all_bytes(module: &str) -> Vec<u8> {
    let (_, files) = module.split_once("const FILES=[").unwrap();
    let mut bytes = module.as_bytes().to_vec();
    for file in files.split_once(']').unwrap().0.split('"').skip(1).step_by(2) {
        bytes.extend(unpack(file));
    }
    bytes
}

#[test]
fn watercolor_is_a_page_of_under_40_kb() {
    let folder = Folder::new(&[]);
    folder.succeed("new paint --preset watercolor");
    folder.succeed("publish paint -o paint.html");
    let page = folder.read("paint.html");
    assert!(page.len() < 40_000, "{}", page.len());
    let (_, packed) = page.rsplit_once("showPage(\"").unwrap();
    let runtime = String::from_utf8(unpack(packed.split_once('"').unwrap().0)).unwrap();
    assert!(runtime.contains("addTrail") && !runtime.contains("addSound") && !runtime.contains("addWebGpu"));
}

#[test]
fn the_credits_go_along_and_no_path_or_metadata_does() {
    let folder = Folder::new(&[
        ("a/image.glsl", &format!("// SECRET\n{}", reading("photo, clip", "at(photo) + at(clip) + at(iAudio)"))),
        ("a/unused.glsl", &glsl("1")),
        ("a/sketch.toml", "[about]\nauthor = \"A */ </script>\"\nlicense = \"CC0-1.0\""),
    ]);
    folder.tool(
        "ffmpeg",
        "-f lavfi -i testsrc=s=32x18:d=0.2 -metadata title=SECRET -metadata location=SECRET a/clip.mp4",
    );
    folder.tool("ffmpeg", "-f lavfi -i sine=d=0.2 -metadata artist=SECRET a/song.mp3");
    folder.tool("ffmpeg", "-f lavfi -i testsrc=s=32x18 -frames:v 1 plain.jpg");
    let plain = std::fs::read(folder.path("plain.jpg")).unwrap();
    let tagged = [&plain[..2], b"\xff\xe1\0\x08SECRET\xff\xfe\0\x08SECRET", &plain[2..], b"SECRET"].concat();
    folder.write("a/photo.jpg", tagged);

    let listing = folder.succeed(&format!("publish {} -o a.js", folder.path("a").display()));
    let names: Vec<&str> = listing.lines().filter_map(|line| line.rsplit(['/', '\\', ' ']).next()).collect();
    assert_eq!(names, ["clip.mp4", "image.glsl", "photo.jpg", "song.mp3", "a.js", "a.d.ts"]);
    let module = folder.read("a.js");
    assert!(module.contains(r#""author":"A *\/ \u003c/script>","license":"CC0-1.0""#));
    let everything = String::from_utf8_lossy(&all_bytes(&module)).into_owned();
    let scratch_name = folder.root().file_name().unwrap().to_string_lossy();
    assert!(!everything.contains("SECRET") && !everything.contains(&*scratch_name));
    assert!(folder.read("a.d.ts").contains("export function create"));
}

#[test]
fn a_file_from_outside_the_folder_goes_along_only_when_asked() {
    let folder = Folder::new(&[
        ("photo/image.glsl", &reading("photo", "at(photo)")),
        ("photo/sketch.toml", "inputs.photo = \"../private/me.png\""),
        ("include/image.glsl", &format!("#include \"../private/key.glsl\"\n{}", glsl("KEY"))),
        ("private/key.glsl", "#define KEY 0.5"),
        ("link/image.glsl", &reading("photo", "at(photo)")),
    ]);
    image::RgbImage::new(2, 2).save(folder.path("private/me.png")).unwrap();
    let mut sketches = vec!["photo", "include"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../private/me.png", folder.path("link/photo.png")).unwrap();
        sketches.push("link");
    }
    for sketch in sketches {
        folder.fail(&format!("publish {sketch} -o {sketch}.html"), 1, "is outside the sketch's folder");
        assert!(!folder.path(&format!("{sketch}.html")).exists());
        folder.succeed(&format!("publish {sketch} -o {sketch}.html --embed-from private"));
    }
    folder.succeed("publish photo -o named.html --texture photo=private/me.png");
}

#[test]
fn what_cannot_be_carried_is_named_and_no_file_is_lost() {
    let folder = Folder::new(&[
        ("stock/image.glsl", &glsl("texture(iChannel0, p)")),
        ("stock/sketch.toml", "inputs.iChannel0.stock = \"wood.png\""),
        ("camera/image.glsl", &glsl("texture(iWebcam, p)")),
        ("bits/image.wgsl", &wgsl("f32(countOneBits(u32(p.x)))")),
        ("plain/image.glsl", &glsl("1")),
        ("mine.d.ts", "my own"),
    ]);
    image::RgbImage::new(2, 2).save(folder.path("stock/wood.png")).unwrap();
    folder.fail("publish stock -o a.html --media stock", 1, "Shadertoy's stock texture wood.png cannot be published");
    folder.fail("publish camera -o a.html", 1, "the camera cannot be published");
    folder.fail("publish bits -o a.html", 1, "bitCount");
    folder.fail("publish plain -o a.txt", 2, ".html, .js or .json");
    folder.fail("publish plain -o mine.js", 1, "wetpaint did not write it");
    assert!(!folder.path("a.html").exists() && !folder.path("mine.js").exists());
    assert_eq!(folder.read("mine.d.ts"), "my own");
}
