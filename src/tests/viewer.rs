//! How the viewer turns stored values into colours.

use crate::project::sketch::settings::Format;
use crate::runtime::inspect::{Comparison, Inspector, Look, Picture, PlaneRef, Viewer};
use crate::runtime::render::{Readback, Texture, TextureDesc};
use crate::testing::*;

#[test]
fn the_viewer_isolates_exposes_marks_and_compares() {
    let values = "vec4[](vec4(0.2, 0.4, 0.6, 1), vec4(-1, 0, 0, 1), vec4(1.0 / iTime), vec4(sqrt(-p.x)))[int(p.x)]";
    let mut player = Folder::new(&[("a.glsl", &glsl("0.4")), ("image.glsl", &reading("a", values))]).play([4, 1]);
    let resources = player.advance(1).playback.resources();
    let gpu = player.playback.gpu();
    let shown = |look: Look, comparison: Option<Comparison>| -> Vec<[u8; 3]> {
        let compared = comparison.map(|comparison| (PlaneRef::named("a"), comparison));
        let picture = Picture { look, compared, ..Picture::whole(PlaneRef::named("image")) };
        let find = |plane: &PlaneRef| Inspector::default().plane(&resources, plane);
        let cover = Viewer::new(wgpu::TextureFormat::Rgba8Unorm).prepare(gpu, &picture, [4, 1], find).unwrap();
        let screen = Texture::new(gpu, "screen", TextureDesc::flat([4, 1], Format::Rgba8)).plane(0, 0);
        gpu.submit("test", |encoder| cover.draw(&mut screen.begin_pass(encoder, None, Default::default()), 0));
        let bytes = Readback::whole(gpu, &screen).wait(gpu).unwrap().bytes;
        bytes.chunks(4).map(|texel| [texel[0], texel[1], texel[2]]).collect()
    };
    let plain = Look::default();
    assert_eq!(shown(Look { channels: [false, true, false, false], ..plain }, None)[0], [102; 3]);
    assert_eq!(shown(Look { range: [0.2, 0.7], ..plain }, None)[0], [0, 102, 204]);
    assert_eq!(shown(Look { marks_bad_values: true, ..plain }, None)[1..], [[0, 0, 255], [0, 255, 0], [255, 0, 0]]);
    assert_eq!(shown(plain, Some(Comparison::Difference))[0], [51, 0, 51]);
    assert_eq!(shown(plain, Some(Comparison::Wipe(0.25)))[..2], [[51, 102, 153], [102; 3]]);
}
