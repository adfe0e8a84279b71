//! The command line's contract.

use crate::support::*;

#[test]
fn a_png_is_upright_unconverted_and_the_same_every_time() {
    let folder = Folder::new(&[("a.glsl", &glsl("0.5, step(2.0, p.y), iDate.w + iTime, 0"))]);
    folder.succeed("render . -o one.png --size 3x4 --frames 3 --fps 10 --time 0.1");
    folder.succeed("render a.glsl -o two.png --size 3x4 --frames 3 --fps 10 --time 0.1");
    let picture = folder.picture("one.png");
    assert_eq!(picture.dimensions(), (3, 4));
    assert!(matches!(picture[(0, 0)].0, [127 | 128, 255, 153]));
    assert!(matches!(picture[(0, 3)].0, [127 | 128, 0, 153]));
    assert_eq!(std::fs::read(folder.path("one.png")).unwrap(), std::fs::read(folder.path("two.png")).unwrap());
}

#[test]
fn a_sequence_has_every_frame_and_follows_its_input() {
    let input = "\u{feff}{\"t\": 0.03, \"pointer\": [0.5, 0.5], \"down\": true}\r\n\r\n";
    let folder = Folder::new(&[("a.wgsl", &wgsl("f32(iFrame) / 255, iMouse.x / 255, 0, 1")), ("input.jsonl", input)]);
    folder.succeed("render . -o out/%04d.png --size 20x2 --frames 4 --time 9 --input input.jsonl");
    let pixels = [0, 1, 2, 3].map(|frame| folder.picture(&format!("out/000{frame}.png"))[(0, 0)].0);
    assert_eq!(pixels, [[0, 0, 0], [1, 0, 0], [2, 10, 0], [3, 10, 0]]);
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 4);
}

#[test]
fn probe_prints_stored_values_and_names_non_finite_ones() {
    let folder = Folder::new(&[
        ("a.glsl", &glsl("p.y - 9.6, sqrt(-p.x), vec2(1, -1) / float(iFrame - 1)")),
        ("image.glsl", &glsl("0")),
    ]);
    let expected = r#"{"target":"a","frame":1,"pixel":[1,2],"value":[-7.1000004,"NaN","inf","-inf"]}"#;
    assert_eq!(folder.succeed("probe . --target a --pixel 1,2 --size 4x4 --frames 2").trim(), expected);
}

#[test]
fn exit_codes_tell_a_bad_sketch_from_a_bad_command() {
    let folder = Folder::new(&[
        ("image.glsl", &glsl("1")),
        ("lone.wgsl", &wgsl("oops")),
        ("bad.jsonl", "{\"t\": 0}\n{\"pointer\": 3}"),
    ]);
    folder.fail("check .", 1, "lone.wgsl:1:");
    folder.fail("check image.glsl absent", 1, "absent");
    folder.fail("render . -o absent/a.png", 1, "folder does not exist");
    folder.fail("render . -o a.png --input bad.jsonl", 1, "bad.jsonl:2:1");
    folder.fail("render . -o a.png --target imge", 1, "did you mean `image`");
    folder.fail("render . -o a.tiff", 2, ".png");
    folder.fail("render . -o a.png --size 0x4", 2, "1280x720");
    folder.fail("probe . --pixel 4,0 --size 4x4", 2, "outside");
    assert!(!folder.path("a.png").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn check_needs_no_gpu_and_render_says_what_to_install() {
    let folder = Folder::new(&[("image.glsl", &glsl("1"))]);
    let without_drivers = |arguments| {
        folder.command(arguments).env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none").output().unwrap()
    };
    assert!(without_drivers("check --all-backends .").status.success());
    let render = without_drivers("render . -o a.png");
    assert_eq!(render.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&render.stderr).contains("mesa-vulkan-drivers"));
}

#[test]
fn new_writes_a_preset_and_never_overwrites() {
    let folder = Folder::new(&[("taken/image.glsl", "mine")]);
    assert!(folder.succeed("presets").lines().any(|line| line.starts_with("neon ") && line.len() > 30));
    folder.succeed("new deep/sign --preset neon");
    folder.succeed("new plain");
    folder.succeed("check deep/sign plain");
    folder.fail("new taken --preset neon", 1, "not empty");
    folder.fail("new other --preset noen", 2, "`neon`");
    assert_eq!(folder.read("taken/image.glsl"), "mine");
    assert!(!folder.path("other").exists());
}

#[test]
fn each_shell_gets_completions_with_commands_flags_and_presets() {
    let folder = Folder::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = folder.succeed(&format!("completions {shell}"));
        assert!(["probe", "supersample"].iter().all(|word| script.contains(word)), "{shell}");
    }
    assert!(folder.succeed("completions bash").contains("watercolor-basic"));
    folder.fail("completions csh", 2, "bash");
}

#[test]
fn a_recording_sets_parameters_unless_the_command_line_does() {
    let declarations = "uniform float speed = 2.0;\nuniform vec3 tint;\nuniform bool flash; // trigger\n";
    let source = declarations.to_owned() + &glsl("speed, tint.g, 0, flash");
    let input = r#"{"t": 0.02, "set": {"speed": 7, "tint": [0, 0.5, 0], "flash": true, "gone": 1}}"#;
    let folder = Folder::new(&[("a.glsl", &source), ("in.jsonl", input)]);
    let value = |options: &str| {
        folder.probe(&format!(". --pixel 0,0 --size 1x1 --input in.jsonl {options}"))["value"].to_string()
    };
    assert_eq!(value("--frames 2"), "[2.0,0.0,0.0,0.0]");
    assert_eq!(value("--frames 3"), "[7.0,0.5,0.0,1.0]");
    assert_eq!(value("--frames 4 --set speed=1"), "[1.0,0.5,0.0,0.0]");
    folder.fail("render . -o a.png --size 1x1 --input in.jsonl", 0, "sets `gone`");
}

#[test]
fn doctor_names_the_adapter_and_says_what_is_missing() {
    let folder = Folder::new(&[]);
    let output = folder.command("doctor").env("PATH", "").env("WETPAINT_EDITOR", "no-such-editor").output().unwrap();
    assert!(output.status.success());
    let report = String::from_utf8(output.stdout).unwrap();
    let finding = |subject: &str| report.lines().find_map(|line| line.strip_prefix(subject)).unwrap().trim();
    let adapters = pollster::block_on(instance().enumerate_adapters(wetpaint::wgpu::Backends::all()));
    let mut adapters = adapters.iter().map(|adapter| adapter.get_info());
    let adapter = adapters.find(|adapter| finding("adapter").starts_with(&adapter.name)).unwrap();
    assert_eq!(finding("adapter").contains("software"), adapter.device_type == wetpaint::wgpu::DeviceType::Cpu);
    assert!(finding("ffmpeg").starts_with("missing: "), "{report}");
    assert!(finding("your editor").starts_with("missing: cannot start no-such-editor"), "{report}");
    assert!(!folder.succeed("doctor").lines().any(|line| line.starts_with("ffmpeg") && line.contains("missing")));
}
