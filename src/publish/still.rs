//! Draws the picture that a page shows where its sketch cannot run.

use image::RgbImage;

use super::Subject;
use super::describe::encode_jpeg;
use crate::base::diagnostic::Faults;
use crate::project::load::Request;
use crate::runtime::player::Player;

const USUAL_SIZE_PX: [u32; 2] = [960, 540];
/// A simulation has taken shape after this many frames, which are a second and a half.
const FRAMES: u32 = 90;
const QUALITY: u8 = 80;

pub fn jpeg(Subject { request, params, .. }: Subject, size_px: Option<[u32; 2]>) -> Result<Vec<u8>, Faults> {
    let picture_px = size_px.unwrap_or(USUAL_SIZE_PX);
    let mut player = Player::from_request(Request { picture_px, with_sound: false, ..request.clone() }, None)?;
    player.playback.params = params.clone();
    for _ in 1..FRAMES {
        player.step_unseen()?;
    }
    player.step()?;
    let picture = player.picture()?;
    let [width, height] = picture.size_px;
    let image = RgbImage::from_fn(width, height, |x, y| {
        let [red, green, blue, _] = picture.get([x, height - 1 - y]).unwrap_or_default();
        [red, green, blue].map(|value| (255.0 * value).round() as u8).into()
    });
    Ok(encode_jpeg(&image, QUALITY)?)
}
