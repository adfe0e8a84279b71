//! Images, samplers and text.

use image::{DynamicImage, ImageEncoder, Rgb, RgbImage, Rgba32FImage};

use crate::support::*;

/// Red above blue.
fn flag() -> DynamicImage {
    RgbImage::from_fn(16, 32, |_, y| Rgb(if y < 16 { [255, 0, 0] } else { [0, 0, 255] })).into()
}

#[test]
fn each_image_format_is_read_upright_by_its_stem() {
    for extension in ["png", "JPG", "hdr", "exr", "webp", "tif", "bmp"] {
        let folder = Folder::new(&[("image.glsl", &reading("flag", "texture(flag, vec2(0.5, 0.9))"))]);
        let picture = if matches!(extension, "hdr" | "exr") { flag().into_rgb32f().into() } else { flag() };
        picture.save(folder.path(&format!("flag.{extension}"))).unwrap();
        let [red, _, blue, alpha] = folder.first_pixel();
        assert!(red > 0.98 && blue < 0.02 && alpha == 1.0, "{extension}: {red} {blue}");
    }
}

#[test]
fn an_exr_keeps_its_exact_floats_in_and_out() {
    let folder = Folder::new(&[("image.glsl", &reading("data", "at(data)"))]);
    let data = Rgba32FImage::from_fn(2, 2, |x, y| image::Rgba([-3.25, 1e20, x as f32 + 0.1, y as f32]));
    data.save(folder.path("data.exr")).unwrap();
    folder.succeed("render . --size 2x2 -o out.exr");
    assert_eq!(image::open(folder.path("out.exr")).unwrap().into_rgba32f(), data);
}

#[test]
fn a_colour_profile_applies_before_srgb_and_not_to_data() {
    let settings =
        "[inputs]\nlight = { source = 'photo.png', srgb = true }\nraw = { source = 'photo.png', data = true }";
    let source = reading("photo, light, raw", "at(photo).r, at(light).r, at(raw).r, 1");
    let folder = Folder::new(&[("image.glsl", &source), ("sketch.toml", settings), ("photo.psd", "the original")]);
    let mut encoder = image::codecs::png::PngEncoder::new(std::fs::File::create(folder.path("photo.png")).unwrap());
    encoder.set_icc_profile(moxcms::ColorProfile::new_display_p3().encode().unwrap()).unwrap();
    RgbImage::from_pixel(1, 1, Rgb([185, 71, 44])).write_with_encoder(encoder).unwrap();
    assert_near(folder.first_pixel(), [200.0 / 255.0, 0.5776, 185.0 / 255.0, 1.0]);
}

#[test]
fn a_deep_picture_keeps_every_level_in_every_band_and_mipmap_with_or_without_optional_features() {
    let color = "at(height).g, textureLod(height, vec2(0.5), 20.0).r, 0, at(height).a";
    let folder = Folder::new(&[
        ("image.glsl", &reading("height", color)),
        ("sketch.toml", "inputs.height = { source = 'height.png', filter = 'mipmap' }"),
    ]);
    let picture = image::ImageBuffer::from_fn(512, 1024, |_, y| image::Luma([(1023 - y) as u16 * 64 + 1]));
    picture.save(folder.path("height.png")).unwrap();
    let plain = Device::open(&instance(), wetpaint::wgpu::Features::FLOAT32_FILTERABLE);
    for options in [options(), plain.options.clone()] {
        let shown = folder.play_with([1, 1024], options).advance(1).shown();
        for (row, [level, mean, _, alpha]) in (0..).zip(shown.values) {
            assert_eq!((level * 65_535.0).round() as u32, 64 * row + 1);
            assert!((mean - 0.4995).abs() < 0.001 && alpha == 1.0, "{mean} {alpha}");
        }
    }
}

#[test]
fn filter_wrap_and_flip_apply_in_both_languages() {
    let cases = [
        ("", "0.5, 1.1", [1.0, 0.0]),
        ("flip = true", "0.5, 0.9", [0.0, 1.0]),
        ("wrap = \"repeat\"", "0.5, 1.1", [0.0, 1.0]),
        ("wrap = \"mirror\"", "0.5, 1.9", [0.0, 1.0]),
        ("filter = \"linear\"", "0.5, 0.5078125", [0.75, 0.25]),
        ("filter = \"nearest\"", "0.5, 0.5078125", [1.0, 0.0]),
        ("filter = \"mipmap\"", "0.5, 0.9", [0.5, 0.5]),
    ];
    for (setting, uv, expected) in cases {
        let sources = [
            ("a.glsl", glsl(&format!("textureLod(iChannel1, vec2({uv}), 9.0).rb, iChannelResolution[1].xy"))),
            (
                "a.wgsl",
                wgsl(&format!(
                    "textureSampleLevel(iChannel1, iChannel1Sampler, vec2f({uv}), 9).rb, iChannelResolution[1].xy"
                )),
            ),
        ];
        for (name, source) in sources {
            let folder = Folder::new(&[
                (name, &source),
                ("sketch.toml", &format!("[pass.a.inputs.iChannel1]\nsource = \"art/깃발 1.png\"\n{setting}")),
                ("art/.keep", ""),
            ]);
            flag().save(folder.path("art/깃발 1.png")).unwrap();
            let [red, blue, width, height] = folder.first_pixel();
            assert!(
                (red - expected[0]).abs() < 0.01 && (blue - expected[1]).abs() < 0.01,
                "{name} {setting}: {red} {blue}"
            );
            assert_eq!([width, height], [16.0, 32.0]);
        }
    }
}

/// The lit pixels' bounds, and how many there are.
fn ink(line: &str, size_px: [u32; 2]) -> ([u32; 2], [u32; 2], usize) {
    let folder = Folder::new(&[
        ("image.glsl", &reading("sign", "at(sign)")),
        ("sketch.toml", &format!("[[text.sign.line]]\n{line}")),
    ]);
    folder.write("own.ttf", epaint_default_fonts::HACK_REGULAR);
    let lit = folder.play(size_px).advance(1).lit();
    let bound =
        |pick: fn(u32, u32) -> u32| lit.iter().copied().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]).unwrap();
    (bound(u32::min), bound(u32::max), lit.len())
}

#[test]
fn text_has_its_place_size_weight_slant_and_font() {
    let line = "text = \"H\"\nsize = 0.4\nposition = [0.25, 0.75]\n";
    let (low, high, plain) = ink(line, [200, 100]);
    assert!((low[0] + high[0]).abs_diff(100) <= 3 && (low[1] + high[1]).abs_diff(150) <= 6, "{low:?} {high:?}");
    assert!((27..=30).contains(&(high[1] - low[1])));
    let (twice_low, twice_high, _) = ink(line, [400, 200]);
    assert!((twice_high[1] - twice_low[1]).abs_diff(2 * (high[1] - low[1])) <= 2);
    assert!(ink(&format!("{line}weight = 900"), [200, 100]).2 > plain * 3 / 2);
    assert!(ink(&format!("{line}slant = \"italic\""), [200, 100]).1[0] >= high[0] + 4);
    assert!(ink(&format!("{line}align = \"left\""), [200, 100]).0[0] >= 50);
    assert_eq!(
        ink(&format!("{line}font = \"own.ttf\""), [200, 100]),
        ink(&format!("{line}font = \"mono\""), [200, 100])
    );
}

#[test]
fn text_is_upright_and_in_its_colour() {
    let settings = "[[text.sign.line]]\ntext = \"T\"\nsize = 1\nweight = 800\ncolor = \"#ff8000\"";
    let folder = Folder::new(&[("image.glsl", &reading("sign", "at(sign)")), ("sketch.toml", settings)]);
    let mut player = folder.play([64, 64]);
    let lit = player.advance(1).lit();
    assert!(lit.iter().filter(|[_, y]| *y > 40).count() > lit.iter().filter(|[_, y]| *y < 24).count() * 3 / 2);
    assert_eq!(player.pixel(32, 32), [1.0, 128.0 / 255.0, 0.0, 1.0]);
}

/// Needs an installed Korean font, such as Debian's fonts-nanum.
#[test]
fn korean_is_shaped_with_an_installed_font() {
    let whole = ink("text = \"한\"\nsize = 0.5", [100, 100]);
    assert!(whole.2 > 200);
    assert_eq!(ink("text = \"\u{1112}\u{1161}\u{11ab}\"\nsize = 0.5", [100, 100]), whole);
}
