use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, WritableImage};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::tiff::TiffEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, Rgb, RgbImage};
use moxcms::ColorProfile;
use tiff::encoder::colortype;

use super::*;
use crate::media::testing::MediaFolder;

/// This is sRGB's (200, 60, 30) in Display P3.
const P3_ORANGE: [u8; 3] = [185, 71, 44];

fn described(name: &str) -> ImageFile {
    ImageFile {
        paths: vec![name.into()],
        dimension: Dimension::Flat,
        top_row_first: false,
        is_srgb: false,
        is_red_only: false,
        is_stock: false,
        is_data: false,
    }
}

fn decoded(name: &str, bytes: &[u8]) -> Pixels {
    decode(&described(name), &[bytes.into()]).unwrap_or_else(|fault| panic!("{fault}"))
}

fn values(name: &str, bytes: &[u8]) -> Vec<[f32; 4]> {
    decoded(name, bytes).values()
}

/// Red lies above blue.
fn flag() -> RgbImage {
    RgbImage::from_fn(2, 2, |_, y| Rgb(if y == 0 { [255, 0, 0] } else { [0, 0, 255] }))
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn write_with_profile(mut encoder: impl ImageEncoder, profile: &ColorProfile, pixel: &[u8], color: ExtendedColorType) {
    encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
    encoder.write_image(pixel, 1, 1, color).unwrap();
}

fn png_with_profile(profile: &ColorProfile, pixel: &[u8], color: ExtendedColorType) -> Vec<u8> {
    let mut file = Vec::new();
    write_with_profile(PngEncoder::new(&mut file), profile, pixel, color);
    file
}

#[test]
fn each_format_is_read_upright_whatever_its_extension_claims() {
    let blue_then_red = [[0.0, 0.0, 1.0, 1.0], [1.0, 0.0, 0.0, 1.0]];
    for format in [ImageFormat::WebP, ImageFormat::Tiff, ImageFormat::Bmp, ImageFormat::Qoi, ImageFormat::Pnm] {
        assert_eq!(values("a.jpg", &encoded(flag(), format))[1..3], blue_then_red, "{format:?}");
    }
    assert_eq!(values("a.TGA", &encoded(flag(), ImageFormat::Tga))[1..3], blue_then_red);

    let folder = MediaFolder::new();
    flag().save(folder.path("flag.png")).unwrap();
    let with_palette = "-filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse a.tiff";
    for encoding in ["a.sgi", "-pix_fmt rgb48le a.dpx", with_palette] {
        let bytes = std::fs::read(folder.ffmpeg(&format!("-i flag.png {encoding}"))).unwrap();
        let read = decoded("a.dat", &bytes).rounded();
        assert!(matches!(read[1..3], [[0, 0, 254..=255, 255], [254..=255, 0, 0, 255]]), "{encoding}: {read:?}");
    }
}

#[test]
fn a_broken_or_half_saved_file_is_named_with_the_formats_that_are_read() {
    let whole = encoded(flag(), ImageFormat::Png);
    for (name, bytes) in
        [("a.png", &whole[..whole.len() / 2]), ("a.png", b"words"), ("a.xyz", b"words"), ("a.tif", b"")]
    {
        let text = decode(&described(name), &[bytes.into()]).unwrap_err().to_string();
        assert!(text.contains(&format!("cannot decode {name}")) && text.contains("PNG, JPEG, WebP"), "{text}");
    }
}

#[test]
fn a_colour_profile_is_converted_to_srgb_in_each_format_and_depth() {
    let p3 = ColorProfile::new_display_p3();
    let mut jpeg = Vec::new();
    write_with_profile(JpegEncoder::new_with_quality(&mut jpeg, 100), &p3, &P3_ORANGE, ExtendedColorType::Rgb8);
    let mut webp = Vec::new();
    write_with_profile(WebPEncoder::new_lossless(&mut webp), &p3, &P3_ORANGE, ExtendedColorType::Rgb8);
    let mut tiff = Cursor::new(Vec::new());
    write_with_profile(TiffEncoder::new(&mut tiff), &p3, &P3_ORANGE, ExtendedColorType::Rgb8);
    let deep = png_with_profile(&p3, P3_ORANGE.map(|byte| [byte; 2]).as_flattened(), ExtendedColorType::Rgb16);
    for (index, file) in [jpeg, webp, tiff.into_inner(), deep].iter().enumerate() {
        let color = decoded("a", file).rounded()[0];
        assert!(matches!(color, [198..=202, 58..=62, 27..=33, 255]), "file {index}: {color:?}");
    }

    let linear_grey = png_with_profile(&ColorProfile::new_gray_with_gamma(1.0), &[128, 77], ExtendedColorType::La8);
    assert!(matches!(decoded("a", &linear_grey).rounded()[0], [187..=189, 187..=189, 187..=189, 77]));
}

#[test]
fn data_and_pictures_that_are_srgb_already_keep_their_bytes() {
    let file = png_with_profile(&ColorProfile::new_display_p3(), &P3_ORANGE, ExtendedColorType::Rgb8);
    let data = decode(&ImageFile { is_data: true, ..described("a.png") }, &[file.into()]).unwrap();
    assert_eq!(data.samples, Samples::Bytes(P3_ORANGE.into()));

    let words: [u16; 3] = [1, 12_345, 65_534];
    let file = png_with_profile(&ColorProfile::new_srgb(), bytemuck::bytes_of(&words), ExtendedColorType::Rgb16);
    assert_eq!(decode(&described("a.png"), &[file.into()]).unwrap().samples, Samples::Words(words.into()));
}

/// Each channel's top pixel has its number, from 1, and its bottom pixel has -0.5.
fn exr_with(names: &[&str]) -> Vec<u8> {
    let channel = |(number, name): (u8, &&str)| AnyChannel::new(*name, FlatSamples::F32(vec![number.into(), -0.5]));
    let channels = AnyChannels::sort((1..).zip(names).map(channel).collect());
    let mut file = Cursor::new(Vec::new());
    exr::image::Image::from_channels((1, 2), channels).write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

#[test]
fn floats_with_one_channel_or_in_layers_keep_their_values() {
    for name in ["Y", "R", "depth.Z"] {
        assert_eq!(values("a.exr", &exr_with(&[name])), [[-0.5, -0.5, -0.5, 1.0], [1.0; 4]]);
    }
    assert_eq!(values("a.exr", &exr_with(&["Y", "A"]))[1], [1.0, 1.0, 1.0, 2.0]);
    assert_eq!(values("a.exr", &exr_with(&["R", "G"]))[1], [1.0, 2.0, 0.0, 1.0]);
    let layers = ["View.AO.R", "View.AO.G", "View.AO.B", "View.Combined.R", "View.Combined.G", "View.Combined.B"];
    assert_eq!(values("a.exr", &exr_with(&layers))[1], [4.0, 5.0, 6.0, 1.0]);
    let fault = decode(&described("a.exr"), &[exr_with(&["U", "W"]).into()]).unwrap_err();
    assert!(fault.message.contains("`U`, `W`"), "{fault}");
}

fn tiff_of<C: colortype::ColorType>(pixel: &[C::Inner]) -> Vec<u8>
where
    [C::Inner]: tiff::encoder::TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    tiff::encoder::TiffEncoder::new(&mut file).unwrap().write_image::<C>(1, 1, pixel).unwrap();
    file.into_inner()
}

#[test]
fn a_tiff_of_floats_keeps_its_values_and_one_of_signed_integers_is_refused() {
    assert_eq!(values("a.tif", &tiff_of::<colortype::Gray32Float>(&[8848.5])), [[8848.5, 8848.5, 8848.5, 1.0]]);
    assert_eq!(values("a.tif", &tiff_of::<colortype::RGB64Float>(&[-1.0, 0.5, 9.0])), [[-1.0, 0.5, 9.0, 1.0]]);
    let fault = decode(&described("a.tif"), &[tiff_of::<colortype::GrayI16>(&[-400]).into()]).unwrap_err();
    assert!(fault.message.contains("signed integers"), "{fault}");
}

#[test]
fn a_volume_fills_in_its_missing_channels_and_must_be_whole() {
    let header = [*b"BIN\0", 1u32.to_le_bytes(), 1u32.to_le_bytes(), 2u32.to_le_bytes(), [1, 0, 0, 0]];
    let file = [header.as_flattened(), &[0, 255]].concat();
    assert_eq!(volume::decode(&file).unwrap().values(), [[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]]);
    assert_eq!(volume::decode(&file[..file.len() - 1]), None);
}
