//! Unsaved text against the disk.

use crate::base::files::Files;
use crate::studio::editor::Documents;

use crate::Player;
use crate::project::load::Request;
use crate::testing::*;

fn edit(documents: &mut Documents, folder: &Folder, old: &str, new: &str) {
    let path = folder.path("a.glsl");
    let shown = documents.get(&path).map_or_else(|| Files::default().text(&path).unwrap(), |open| open.text.clone());
    documents.edit(shown.clone(), shown.text.replace(old, new), true);
}

#[test]
fn unsaved_text_runs_and_a_save_keeps_the_files_line_ends() {
    let source = format!("\u{feff}// 색\r\n{}", glsl("0.25").replace('\n', "\r\n"));
    let (folder, mut documents) = (Folder::new(&[("a.glsl", &source)]), Documents::default());
    edit(&mut documents, &folder, "0.25", "\n0.5");
    let request = Request { drafts: documents.drafts(), ..Request::path(folder.root()) };
    let mut player = Player::from_request(request, options().gpu).unwrap();
    assert_eq!((player.advance(1).pixel(0, 0)[0], folder.read("a.glsl")), (0.5, source.clone()));
    documents.save(&folder.path("a.glsl"), false).unwrap();
    assert_eq!((folder.read("a.glsl"), documents.unsaved().count()), (source.replace("0.25", "\r\n0.5"), 0));
}

#[test]
fn neither_side_of_a_conflict_is_lost_unasked() {
    let (folder, mut documents) = (Folder::new(&[("a.glsl", "one")]), Documents::default());
    let path = folder.path("a.glsl");
    let state = |documents: &Documents| {
        documents.get(&path).map(|open| (open.text.text.clone(), open.is_in_conflict, folder.read("a.glsl"))).unwrap()
    };
    edit(&mut documents, &folder, "one", "mine");
    folder.write("a.glsl", "theirs");
    assert!(documents.save(&path, false).is_err());
    documents.look_at_disk();
    assert_eq!(state(&documents), ("mine".into(), true, "theirs".into()));
    documents.revert(&path);
    assert_eq!(state(&documents), ("theirs".into(), false, "theirs".into()));

    folder.write("a.glsl", "newer");
    documents.look_at_disk();
    assert_eq!(state(&documents).0, "newer");

    // Typing into text that the disk has already left behind.
    folder.write("a.glsl", "newest");
    edit(&mut documents, &folder, "newer", "mine");
    assert_eq!(state(&documents), ("mine".into(), true, "newest".into()));
    documents.save(&path, true).unwrap();
    assert_eq!(state(&documents), ("mine".into(), false, "mine".into()));
}
