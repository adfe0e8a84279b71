//! Endless loops, lost devices, odd files, limits and sketches from strangers.

use image::{DynamicImage, ImageEncoder, Rgb, RgbImage};

use crate::support::*;

/// A GLSL pass with `code` on line 3, which paints `x`.
pub fn looping(code: &str) -> String {
    format!("void mainImage(out vec4 c, in vec2 p) {{\n  float x = p.x;\n  {code}\n  c = vec4(x);\n}}\n")
}

#[test]
fn an_endless_loop_is_stopped_and_named() {
    let in_wgsl =
        |code| format!("fn mainImage(p: vec2f) -> vec4f {{\n  var x = p.x;\n  {code}\n  return vec4f(x);\n}}");
    let sources = [
        ("a.glsl", looping("while (true) { x += 1.0; }")),
        ("a.glsl", looping("for (int i = 0; i < 10; i) x = sin(x);")),
        ("a.glsl", looping("for (int i = 0; i < 10; i--) x = sin(x);")),
        ("a.glsl", looping("for (float f = 0.0; f < 1.0; f += 0.) x = sin(x);")),
        ("a.glsl", looping("for (int i = 0; i < 10; i++) { x = sin(x); i = 0; }")),
        ("a.glsl", looping("do { x = abs(x) + 1.0; } while (x > 0.0);")),
        ("a.glsl", looping("while (x > -1.0) {\nfor (int i = 0; i < 4; i++) x = abs(sin(x)); }")),
        ("a.wgsl", in_wgsl("loop { x += 1.0; if x < 0.0 { break; } }")),
        ("a.wgsl", in_wgsl("for (var i = 0; i < 10; ) { x = sin(x); }")),
    ];
    for (name, source) in sources {
        let folder = Folder::new(&[(name, &source)]);
        let ran = folder.run("render . -o out.png --size 8x8");
        let is_named = ran.err.contains("loop") && ran.err.contains(&format!("{name}:3:"));
        assert!(ran.code == 1 && is_named && !folder.path("out.png").exists(), "{source}\n{}", ran.err);
    }
}

#[test]
fn the_loop_budget_can_be_raised() {
    let source = looping("while (x < 5000.0) x += 1.0;");
    let folder = Folder::new(&[("a.glsl", &source), ("sketch.toml", "loop_budget = 4000")]);
    folder.fail("probe . --pixel 0,0 --size 1x1", 1, "loop_budget");
    folder.write("sketch.toml", "loop_budget = 6000");
    assert_eq!(folder.first_pixel(), [5000.5; 4]);
}

#[test]
fn text_is_read_however_it_was_saved() {
    for (extension, source) in [("glsl", glsl("LEVEL")), ("wgsl", wgsl("LEVEL"))] {
        let source = format!("// 물감 ¶\n#include \"색 표.{extension}\"\n{source}");
        let variants = [
            source.replace('\n', "\r\n").into_bytes(),
            source.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{source}").into_bytes(),
            [b"// caf\xe9 \xb9\xb0\xb0\xa8\n", source.as_bytes()].concat(),
        ];
        for variant in variants {
            let constant = if extension == "glsl" { "\u{feff}#define LEVEL 2\r\n" } else { "const LEVEL = 2;" };
            let folder = Folder::new(&[
                (&format!("색 표.{extension}"), constant),
                ("sketch.toml", "\u{feff}# 물\r\nrate = 60\r\n"),
            ]);
            folder.write(&format!("나의 그림.{}", extension.to_uppercase()), variant);
            assert_eq!(folder.first_pixel(), [2.0; 4]);
        }
    }
}

#[test]
fn images_are_read_at_any_depth_and_orientation_and_a_corrupt_one_is_named() {
    let folder = Folder::new(&[("image.glsl", &reading("photo", "at(photo)"))]);
    let grey = DynamicImage::from(image::ImageBuffer::from_pixel(1, 1, image::Luma([0x1234u16])));
    for (picture, level) in [(grey.clone(), 4660.0 / 65535.0), (grey.to_luma_alpha8().into(), 18.0 / 255.0)] {
        picture.save(folder.path("photo.png")).unwrap();
        assert_near(folder.first_pixel(), [level, level, level, 1.0]);
    }
    let paletted =
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x03\0\0\0(\xcb4\xbb\0\0\0\x03PLTE\xff3\0\xed\x89l\x07\
        \0\0\0\nIDAT\x08\xd7c`\0\0\0\x02\0\x01\xe2!\xbc3\0\0\0\0IEND\xaeB`\x82";
    folder.write("photo.png", paletted);
    assert_near(folder.first_pixel(), [1.0, 0.2, 0.0, 1.0]);
    // Orientation 3 is a half turn, which brings the top right to the bottom left.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0\0";
    let picture = RgbImage::from_fn(2, 2, |x, y| Rgb([255 * u8::from([x, y] == [1, 0]); 3]));
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    picture.write_with_encoder(encoder).unwrap();
    folder.write("photo.png", &bytes);
    assert_eq!(folder.first_pixel(), [1.0; 4]);
    folder.write("photo.png", &bytes[..bytes.len() - 24]);
    assert!(folder.faults().contains("photo.png"));
}

#[test]
fn each_limit_is_refused_by_name() {
    let doubling: String = (1..40).map(|n| format!("#define M{n} M{0}+M{0}\n", n - 1)).collect();
    let calls: String =
        (1..40).map(|n| format!("float f{n}(float x) {{ return f{0}(x) * f{0}(x + 1.); }}\n", n - 1)).collect();
    let cases = [
        (" ".repeat(17 << 20), "16 MiB"),
        (glsl(&format!("{}1.0{}", "(".repeat(300), ")".repeat(300))), "256"),
        (format!("#define M0 1.\n{doubling}{}", glsl("M39")), "macro"),
        (format!("float f0(float x) {{ return sin(x); }}\n{calls}{}", glsl("f39(p.x)")), "8000000 operations"),
        (looping("float big[1000000]; big[int(x)] = x; x = big[3];"), "512 KiB"),
        ("#include \"0.h\"\n".to_owned() + &glsl("1"), "64 deep"),
    ];
    let folder = Folder::new(&[]);
    for n in 0..70 {
        folder.write(&format!("{n}.h"), format!("#include \"{}.h\"", n + 1));
    }
    for (source, words) in cases {
        folder.write("a.glsl", source);
        folder.fail("check .", 1, words);
    }
    folder.write("a.glsl", COUNTER);
    folder.fail("render . -o out.png --size 16000x16000000", 1, "limit");
}

#[test]
fn a_sketch_cannot_name_a_network_address_or_command_the_terminal() {
    for address in ["//127.0.0.1/share/a", r"\\127.0.0.1\share\a", "https://127.0.0.1/a"] {
        let channel = format!("[pass.a.inputs]\niChannel0 = '{address}.png'");
        let folder = Folder::new(&[("a.glsl", &glsl("texture(iChannel0, p)")), ("sketch.toml", &channel)]);
        assert!(folder.faults().contains("network address"), "{}", folder.faults());
        let folder = Folder::new(&[("a.glsl", &format!("#include \"{address}\"\n{}", glsl("1")))]);
        assert!(folder.faults().contains("network address"));
    }
    assert!(
        !Folder::new(&[("a.glsl", &format!("#error \x1b]0;title\x07\n{}", glsl("1")))])
            .faults()
            .contains(['\x1b', '\x07'])
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_file_whole() {
    let folder =
        Folder::new(&[("a.glsl", &glsl("fract(sin(p.x * p.y) * 4375.5)")), ("out/old.png", "the old picture")]);
    // A limit on file size fails a write part of the way through, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" render a.glsl -o out/old.png --size 256x256";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_wetpaint")]).env("MESA_SHADER_CACHE_DISABLE", "true");
    let output = shell.current_dir(folder.root()).output().unwrap();
    assert!(
        output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot write out/old.png"),
        "{output:?}"
    );
    assert_eq!(
        (folder.read("out/old.png").as_str(), folder.path("out").read_dir().unwrap().count()),
        ("the old picture", 1)
    );
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let folder = Folder::new(&[("a.glsl", &glsl("1"))]);
    for (arguments, code) in [("presets", 0), ("check absent", 1)] {
        let (_, writer) = std::io::pipe().unwrap();
        let status = folder.command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code));
    }
}

#[test]
fn an_endless_loop_gives_way_to_the_last_good_version_and_its_feedback() {
    let folder = Folder::new(&[("image.glsl", COUNTER)]);
    let mut player = folder.play([2, 2]);
    player.advance(5);
    folder.write("image.glsl", COUNTER.replace("; }", "; while (c.x > 0.0) c += 1.0; }"));
    player.reload().unwrap();
    assert!(player.step().unwrap_err().to_string().contains("loop"));
    assert_eq!(player.pixel(0, 0), [6.0; 4]);
    assert_eq!(player.advance(1).pixel(1, 1), [7.0; 4]);
}
