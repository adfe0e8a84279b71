//! What a reload redoes, and what survives it.

use crate::support::*;

#[test]
fn time_and_feedback_survive_a_reload_a_typo_and_a_resize() {
    let image = reading("count", "at(count).x, iFrame, 0, 0");
    let folder = Folder::new(&[
        ("count.glsl", COUNTER),
        ("image.glsl", &image),
        ("sketch.toml", "[pass.count]\nstart = [100, 0, 0]"),
    ]);
    let mut player = folder.play([4, 4]);
    player.advance(3);
    folder.write("count.glsl", COUNTER.replace("1.0", "10.0"));
    player.reload().unwrap();
    assert_eq!(player.advance(1).pixel(0, 0), [113.0, 3.0, 0.0, 0.0]);
    for broken in [COUNTER.replace(';', ""), COUNTER.replace("mainImage", "mainIm"), String::new()] {
        folder.write("count.glsl", broken);
        player.reload().unwrap_err();
    }
    assert_eq!(player.advance(1).pixel(0, 0)[0], 123.0);
    player.resize([7, 3]).unwrap();
    assert_eq!((player.advance(1).pixel(3, 2)[0], player.pixel(4, 2)[0]), (133.0, 110.0));
}

#[test]
fn a_pass_that_a_typo_disconnects_comes_back_with_its_feedback() {
    let folder = Folder::new(&[("count.glsl", COUNTER), ("image.glsl", &reading("count", "at(count)"))]);
    let mut player = folder.play([1, 1]);
    player.advance(5);
    for name in ["cont", "count"] {
        folder.write("image.glsl", reading(name, &format!("at({name})")));
        player.reload().unwrap();
        player.advance(1);
    }
    assert_eq!(player.pixel(0, 0)[0], 6.0);
}

#[test]
fn a_save_while_paused_shows_without_advancing() {
    let folder =
        Folder::new(&[("image.glsl", &glsl("texelFetch(iPrev, ivec2(0), 0).x + 1.0, iFrame, iTime * 60.0, 0"))]);
    let mut player = folder.play([1, 1]);
    player.advance(3);
    folder.write("image.glsl", folder.read("image.glsl").replace("60.0, 0", "60.0, 9"));
    player.reload().unwrap();
    (0..2).for_each(|_| player.redraw().unwrap());
    assert_near(player.pixel(0, 0), [3.0, 2.0, 2.0, 9.0]);
}

#[test]
fn new_renamed_and_deleted_files_and_images_take_effect() {
    let folder = Folder::new(&[("image.glsl", &reading("source", "texture(source, p)"))]);
    let mut player = folder.play([1, 1]);
    let mut red = || player.reload().map(|_| player.advance(1).pixel(0, 0)[0]).unwrap();
    for level in [255, 51] {
        image::RgbImage::from_pixel(1, 1, image::Rgb([level; 3])).save(folder.path("source.png")).unwrap();
        assert_near([red(); 4], [f32::from(level) / 255.0; 4]);
    }
    std::fs::remove_file(folder.path("source.png")).unwrap();
    folder.write("draft.wgsl", wgsl("5"));
    assert_eq!(red(), 0.0);
    std::fs::rename(folder.path("draft.wgsl"), folder.path("source.wgsl")).unwrap();
    assert_eq!(red(), 5.0);
    folder.write("sketch.toml", "[pass.source]\nformat = \"rgba8\"");
    assert_eq!(red(), 1.0);
}

#[test]
fn a_version_that_the_device_refuses_changes_nothing() {
    let folder = Folder::new(&[("image.glsl", COUNTER)]);
    let mut player = folder.play([1, 1]);
    player.advance(2);
    folder.write("sketch.toml", "[pass.image]\nsize = [65536, 1]");
    assert!(player.reload().unwrap_err().to_string().contains("limit"));
    assert_eq!(player.advance(1).pixel(0, 0), [3.0; 4]);
}

/// Set `WETPAINT_RELOADS` for a longer soak; its memory figures show with `--nocapture`.
#[test]
fn reloads_and_resizes_leave_no_gpu_objects_behind() {
    let instance = instance();
    let gpu = Device::open(&instance, wetpaint::Options::FEATURES);
    let folder = Folder::new(&[("count.glsl", COUNTER), ("image.glsl", &reading("count", "at(count)"))]);
    let mut player = folder.play_with([8, 8], gpu.options);
    let reloads = std::env::var("WETPAINT_RELOADS").map_or(120, |count| count.parse::<u32>().unwrap());
    let mut counts = Vec::new();
    for round in 1..=reloads {
        folder.write("image.glsl", reading("count", &format!("at(count) + float(iFrame % {round})")));
        player.reload().unwrap();
        player.resize([8 + round % 20, 8]).unwrap();
        assert_eq!(player.advance(1).read("count").get([0, 0]), Some([round as f32; 4]));
        if round % (reloads / 4) == 0 {
            let hub = instance.generate_report().unwrap().hub;
            let kinds = [
                hub.buffers,
                hub.textures,
                hub.texture_views,
                hub.bind_groups,
                hub.render_pipelines,
                hub.shader_modules,
            ];
            counts.push(kinds.map(|kind| kind.num_allocated));
            println!("{round}: {:?}, pages {:?}", counts.last(), std::fs::read_to_string("/proc/self/statm"));
        }
    }
    assert!(counts.iter().all(|count| *count == counts[0]), "{counts:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_drivers_pipelines_are_kept_between_runs_and_a_spoilt_file_is_harmless() {
    let folder = Folder::new(&[("a.glsl", &glsl("0.25"))]);
    let first = folder.probe(". --pixel 0,0 --size 1x1");
    let kept = folder.path(".cache/wetpaint/pipelines").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(folder.probe(". --pixel 0,0 --size 1x1"), first);
    std::fs::write(&kept, "spoilt").unwrap();
    assert_eq!(folder.probe(". --pixel 0,0 --size 1x1"), first);
    assert_ne!(std::fs::read(&kept).unwrap(), b"spoilt");
}
