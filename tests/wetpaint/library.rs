//! The library's public face, and the order of the modules behind it.

use std::path::{Path, PathBuf};

use crate::support::{COUNTER, Folder, glsl, reading};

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

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter((path.extension() == Some("rs".as_ref())).then(|| path.into())),
    }
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let order = ["base", "shader", "project", "media", "runtime", "export", "studio"];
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
            entry.file_type().unwrap().is_dir() && name != "target" && !name.to_string_lossy().starts_with('.')
        };
        let inner = folder.read_dir().unwrap().map(Result::unwrap).filter(is_searched);
        usize::from(folder.join("Cargo.toml").exists()) + inner.map(|entry| manifests(&entry.path())).sum::<usize>()
    }
    assert_eq!(manifests(".".as_ref()), 1);
}
