//! The library's public face, and the order of the modules behind it.

use std::path::{Path, PathBuf};

use wetpaint::{Action, Live, Severity, Style, wgpu};

use crate::support::*;

#[test]
fn a_player_steps_takes_parameters_and_reads_any_target() {
    let image = "uniform float gain = 1.0;\n".to_owned() + &reading("count", "gain * at(count).x, iTime, p.y, -1");
    let folder = Folder::new(&[("count.glsl", COUNTER), ("image.glsl", &image)]);
    let mut player = wetpaint::Player::open(folder.root(), [1, 2]).unwrap();
    player.step().unwrap();
    player.restart(5.0, 2.0).unwrap();
    player.set("gain", "10").unwrap();
    (0..3).for_each(|_| player.step().unwrap());
    assert_eq!(player.picture().unwrap().values, [[30.0, 6.0, 0.5, -1.0], [30.0, 6.0, 1.5, -1.0]]);
    assert_eq!(player.target("count").unwrap().values, [[3.0; 4]; 2]);
}

#[test]
fn a_player_says_what_is_wrong() {
    let folder = Folder::new(&[("good.glsl", &glsl("1")), ("bad.glsl", &glsl("oops"))]);
    let open = |name, size_px| wetpaint::Player::open(folder.path(name), size_px);
    let mut player = open("good.glsl", [1, 1]).unwrap();
    let faults = [
        (open("bad.glsl", [1, 1]).map(drop), "bad.glsl:1:"),
        (open("good.glsl", [0, 1]).map(drop), "0x1"),
        (open("good.glsl", [1 << 20, 1]).map(drop), "limit"),
        (player.set("gain", "1"), "`gain`"),
        (player.target("absent").map(drop), "`absent`"),
        (player.restart(0.0, 0.0), "0 frames a second"),
    ];
    for (outcome, words) in faults {
        assert!(outcome.as_ref().is_err_and(|fault| fault.to_string().contains(words)), "{words}: {outcome:?}");
    }
}

#[test]
fn a_player_lists_its_parameters_and_diagnostics_and_takes_input() {
    let source = "uniform float gain = 1.0; // 0..4 how loud\nuniform vec3 tint = vec3(1); // color\n".to_owned();
    let folder =
        Folder::new(&[("image.glsl", &(source + &reading("nobody", "iMouse.xy, gain * tint.r, at(nobody).r")))]);
    let mut player = folder.play([10, 10]);
    player.set("gain", "3").unwrap();
    player.input(Action::Move([0.5, 0.2]));
    player.input(Action::Button { down: true });
    assert_eq!(player.advance(1).pixel(0, 0), [5.0, 2.0, 3.0, 0.0]);

    let [gain, tint] = &player.parameters()[..] else { panic!("{:?}", player.parameters()) };
    assert_eq!((&*gain.name, &*gain.value, &*gain.default, gain.range), ("gain", &[3.0][..], &[1.0][..], [0.0, 4.0]));
    assert_eq!((&*gain.help, &tint.style), ("how loud", &Style::Color));
    let [unwired] = &player.diagnostics()[..] else { panic!("{:?}", player.diagnostics()) };
    assert!(unwired.severity == Severity::Warning && unwired.message.contains("`nobody`"));
}

/// Makes a texture one pixel wide, as another program would: with its top row first.
fn column(texels: &[[u8; 4]]) -> wgpu::Texture {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { height: texels.len() as u32, ..Default::default() },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let order = wgpu::util::TextureDataOrder::default();
    wgpu::util::DeviceExt::create_texture_with_data(
        &DEVICE.device,
        &DEVICE.queue,
        &descriptor,
        order,
        texels.as_flattened(),
    )
}

#[test]
fn outside_textures_are_upright_and_one_sketchs_picture_can_feed_another() {
    const RED: [u8; 4] = [255, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    let filter =
        Folder::new(&[("image.glsl", &glsl("texelFetch(iChannel0, ivec2(p), 0).rb, iChannelResolution[0].y, 1"))]);
    let mut player = filter.play_with([1, 2], options().texture("iChannel0", &column(&[RED, BLUE])));
    assert_eq!(player.advance(1).shown().values, [[0.0, 1.0, 2.0, 1.0], [1.0, 0.0, 2.0, 1.0]]);
    assert!(player.diagnostics().is_empty());

    player.set_texture("iChannel0", &column(&[BLUE, BLUE, RED])).unwrap();
    assert_eq!(player.advance(1).pixel(0, 0), [1.0, 0.0, 3.0, 1.0]);
    assert!(player.set_texture("iChannel1", &column(&[RED])).is_err());

    let mut source = Folder::new(&[("image.glsl", &glsl("p.y > 1.0, 0, iFrame, 0"))]).play([1, 2]);
    player.set_texture("iChannel0", source.advance(1).texture().unwrap()).unwrap();
    assert_eq!(player.advance(1).shown().values, [[0.0, 0.0, 2.0, 1.0], [1.0, 0.0, 2.0, 1.0]]);
    source.advance(1).texture().unwrap();
    assert_eq!(player.advance(1).pixel(0, 1), [1.0, 1.0, 2.0, 1.0]);
}

#[test]
fn a_live_sketch_keeps_its_last_good_version_and_says_why() {
    let folder = Folder::new(&[("image.glsl", &glsl("1"))]);
    let mut live = Live::open(folder.root(), [1, 1], options()).unwrap();
    for (color, red, error_count) in [("2", 2.0, 0), ("oops", 2.0, 1), ("3", 3.0, 0)] {
        folder.write("image.glsl", glsl(color));
        live.reload();
        while live.update().is_some() {}
        assert_eq!((live.player().pixel(0, 0)[0], live.diagnostics().len()), (red, error_count));
    }
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter((path.extension() == Some("rs".as_ref())).then(|| path.into())),
    }
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let order = ["base", "shader", "project", "media", "runtime", "export", "publish", "language", "studio"];
    for path in rust_files("src".as_ref()) {
        let folder = path.iter().nth(1).unwrap();
        let Some(place) = order.iter().position(|name| folder == *name) else { continue };
        let text = std::fs::read_to_string(&path).unwrap();
        for later in &order[place + 1..] {
            assert!(!text.contains(&format!("crate::{later}::")), "{} uses `{later}`", path.display());
        }
    }
}

/// `cargo install --git` searches every folder but these, and refuses to choose between packages.
#[test]
fn the_repository_offers_one_package_to_install() {
    fn manifests(folder: &std::path::Path) -> usize {
        let is_searched = |entry: &std::fs::DirEntry| {
            let name = entry.file_name();
            // A clone has neither of these, which builds and linters make.
            let is_made_here = name == "target" || name == "node_modules";
            entry.file_type().unwrap().is_dir() && !is_made_here && !name.to_string_lossy().starts_with('.')
        };
        let inner = folder.read_dir().unwrap().map(Result::unwrap).filter(is_searched);
        usize::from(folder.join("Cargo.toml").exists()) + inner.map(|entry| manifests(&entry.path())).sum::<usize>()
    }
    assert_eq!(manifests(".".as_ref()), 1);
}
