//! Which pass the window shows.

use std::time::{Duration, SystemTime};

use crate::Player;
use crate::project::load::{Choice, Request};
use crate::testing::*;

#[test]
fn a_gallery_shows_its_newest_unread_pass_and_compiles_no_other() {
    let folder = Folder::new(&[
        ("broken.glsl", &glsl("oops")),
        ("sink.glsl", &reading("source", "at(source)")),
        ("source.glsl", &glsl("2")),
        ("other.wgsl", &wgsl("3")),
    ]);
    let age = |name: &str, secs| {
        let file = std::fs::File::options().write(true).open(folder.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(secs)).unwrap();
    };
    [("broken.glsl", 90), ("other.wgsl", 80), ("sink.glsl", 70)].into_iter().for_each(|(name, secs)| age(name, secs));
    let mut player =
        Player::from_request(Request { choice: Choice::Newest, ..Request::path(folder.root()) }, options().gpu)
            .unwrap();
    assert_eq!(player.target_names(), ["source", "sink"]);
    age("other.wgsl", 10);
    player.reload().unwrap();
    assert_eq!(player.target_names(), ["other"]);
    assert!(folder.faults().contains("--target\n = the candidates are `broken`, `other`, `sink`"));
    assert_eq!(play(folder.path("sink.glsl"), [1, 1]).advance(1).pixel(0, 0), [2.0; 4]);
}
