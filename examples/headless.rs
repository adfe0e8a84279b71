//! Draws a second of a sketch with no window, and saves the last frame.
//!
//! `cargo run --example headless -- presets/bloom bloom.png`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [sketch, output] = &arguments[..] else { return Err("usage: headless SKETCH OUTPUT.png".into()) };

    let mut player = wetpaint::Player::open(sketch, [640, 360])?;
    for _ in 0..60 {
        player.step()?;
    }

    let wetpaint::Picture { size_px: [width, height], values } = player.picture()?;
    // A sketch's rows count up from the bottom, and a file's down from the top.
    let image = image::RgbImage::from_fn(width, height, |x, y| {
        let [red, green, blue, _] = values[((height - 1 - y) * width + x) as usize];
        [red, green, blue].map(|value| (255.0 * value).round() as u8).into()
    });
    Ok(image.save(output)?)
}
