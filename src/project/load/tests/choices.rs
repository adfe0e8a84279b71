//! Which pass is shown.

use std::time::{Duration, SystemTime};

use crate::project::load::{Choice, Request};
use crate::project::testing::*;

fn set_age(folder: &Folder, name: &str, secs: u64) {
    let file = std::fs::File::options().write(true).open(folder.path(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(secs)).unwrap();
}

fn running(request: &Request) -> Vec<String> {
    load_with(request).plan.passes.iter().map(|pass| pass.name.clone()).collect()
}

#[test]
fn a_gallery_shows_its_newest_unread_pass_and_compiles_no_other() {
    let folder = Folder::new(&[
        ("broken.glsl", &pass("", "oops")),
        ("sink.glsl", &reader("source")),
        ("source.glsl", &pass("", "2")),
        ("other.glsl", &pass("", "3")),
    ]);
    set_age(&folder, "broken.glsl", 90);
    set_age(&folder, "other.glsl", 80);
    set_age(&folder, "sink.glsl", 70);
    let newest = Request { choice: Choice::Newest, ..request(&folder) };
    assert_eq!(running(&newest), ["source", "sink"]);
    set_age(&folder, "other.glsl", 10);
    assert_eq!(running(&newest), ["other"]);

    assert!(errors(&folder).contains("--target\n = the candidates are `broken`, `other`, `sink`"));
    assert_eq!(running(&Request::path(folder.path("sink.glsl"))), ["source", "sink"]);
}
