use super::*;
use crate::media::testing::MediaFolder;

/// Frame n is grey 4 n below a red top half.
const COUNTING: &str = "format=gbrp,geq=r=if(lt(Y\\,16)\\,255\\,4*N):g=gte(Y\\,16)*4*N:b=gte(Y\\,16)*4*N";

fn open(path: &Path) -> Clip {
    Clip::open(path, RowOrder::BottomFirst).unwrap()
}

/// Makes 60 counting frames. `timing` is more filters, and `encoding` ends with the file's name.
fn counting(folder: &MediaFolder, fps: &str, timing: &str, encoding: &str) -> Clip {
    open(
        &folder
            .ffmpeg(&format!("-f lavfi -i color=s=32x32:r={fps} -vf trim=end_frame=60,{COUNTING}{timing} {encoding}")),
    )
}

fn first_texel(clip: &Clip, time_secs: f64) -> [u8; 4] {
    clip.frame(time_secs).unwrap().pixels.rounded()[0]
}

fn number_at(clip: &Clip, time_secs: f64) -> u32 {
    (u32::from(first_texel(clip, time_secs)[1]) + 2) / 4
}

#[test]
fn frame_n_shows_at_frame_n_going_forward_back_and_round_in_every_container() {
    let folder = MediaFolder::new();
    let videos = [
        (10.0, "10", "-pix_fmt yuv420p -crf 5 -g 25 a.mp4"),
        (24.0, "24", "-pix_fmt yuv420p -crf 5 a.m4v"),
        (30_000.0 / 1001.0, "30000/1001", "-pix_fmt yuv420p -output_ts_offset 3 -crf 5 a.mkv"),
        (12.0, "12", "-pix_fmt yuv420p -lossless 1 a.webm"),
        (12.0, "12", "-pix_fmt yuv420p -lossless 1 -live 1 no-length.webm"),
        (15.0, "15", "-pix_fmt yuv420p -q 10 a.ogv"),
        (10.0, "10", "-pix_fmt yuv420p -c:v libx264 -crf 5 a.avi"),
        (10.0, "10", "-c:v mjpeg -q 1 b.avi"),
        (25.0, "25", "-pix_fmt yuv420p -c:v libx264 -crf 5 -g 20 a.mts"),
    ];
    for (fps, rate, encoding) in videos {
        let clip = counting(&folder, rate, "", encoding);
        for frame in (0..65).chain([59, 40, 3, 55, 179, 60_031]) {
            assert_eq!(number_at(&clip, f64::from(frame) / fps), frame % 60, "{encoding}");
        }
        let top = clip.frame(0.0).unwrap().pixels.rounded()[32 * 31];
        assert!(matches!(top, [245..=255, 0..=10, 0..=10, 255]), "{encoding}: {top:?}");
    }
}

#[test]
fn with_an_unsteady_rate_each_frame_shows_until_the_next_one_begins() {
    let folder = MediaFolder::new();
    // Frames come every 10 ms, but frame 29 stays for 9 s.
    let timing = ",settb=1/1000,setpts=10*N+9000*gte(N\\,30)";
    for name in ["a.mp4", "a.mkv"] {
        let encoding = format!("-pix_fmt yuv420p -crf 5 -g 10 -enc_time_base 1/1000 -fps_mode passthrough {name}");
        let clip = counting(&folder, "100", timing, &encoding);
        let times_secs = [8.0, 0.015, 9.305, 0.285, 9.295, 9.595, 9.6, 5.0];
        assert_eq!(times_secs.map(|secs| number_at(&clip, secs)), [29, 1, 30, 28, 29, 59, 0, 29], "{name}");
    }
}

#[test]
fn a_webm_keeps_its_alpha() {
    let folder = MediaFolder::new();
    for encoder in ["libvpx", "libvpx-vp9"] {
        let source = "-f lavfi -i color=lime@0.4:s=16x16:d=0.1,format=rgba -pix_fmt yuva420p -auto-alt-ref 0";
        let texel = first_texel(&open(&folder.ffmpeg(&format!("{source} -c:v {encoder} a.webm"))), 0.0);
        assert!(matches!(texel, [0..=4, 250..=255, 0..=4, 100..=104]), "{encoder}: {texel:?}");
    }
}

#[test]
fn a_recording_that_changes_its_size_plays_on_at_the_first() {
    let folder = MediaFolder::new();
    folder.ffmpeg("-f lavfi -i color=red:s=64x64:d=1:r=10 red.webm");
    folder.ffmpeg("-f lavfi -i color=lime:s=32x48:d=1:r=10 green.webm");
    std::fs::write(folder.path("parts.txt"), "file red.webm\nfile green.webm\n").unwrap();
    let clip = open(&folder.ffmpeg("-f concat -i parts.txt -c copy a.webm"));
    assert_eq!(clip.size_px(), [64, 64]);
    assert_eq!(
        [0.0, 0.9, 1.0, 1.9, 2.0].map(|secs| first_texel(&clip, secs)[1] > 128),
        [false, false, true, true, false]
    );
}

#[test]
fn a_video_loops_at_its_own_end_though_its_sound_goes_on() {
    let folder = MediaFolder::new();
    for name in ["a.mov", "a.mkv", "a.mpg", "a.avi"] {
        let clip = open(&folder.ffmpeg(&format!("-f lavfi -i color=s=16x16:d=2 -f lavfi -i sine=d=5 {name}")));
        assert!((clip.stream.length_secs - 2.0).abs() < 0.05, "{name}: {}", clip.stream.length_secs);
    }
}

#[test]
fn wide_pixels_are_shown_square() {
    let folder = MediaFolder::new();
    assert_eq!(open(&folder.ffmpeg("-f lavfi -i color=s=48x32:d=0.1 -vf setsar=4/3 a.mp4")).size_px(), [64, 32]);
}

#[test]
fn hdr_and_wide_gamut_come_to_the_colour_that_they_stand_for() {
    let folder = MediaFolder::new();
    // Each signal is sRGB's (200, 60, 30) in that encoding, with paper white at 203 nits.
    let encodings = [
        ("bt2020", "smpte2084", "0x7b5740", true),
        ("bt2020", "arib-std-b67", "0x945031", true),
        ("smpte432", "bt709", "0xb9472c", false),
    ];
    for (primaries, transfer, signal, is_hdr) in encodings {
        let tags = format!("setparams=color_primaries={primaries}:color_trc={transfer}");
        let source = format!("-f lavfi -i color={signal}:s=16x16:d=0.1,format=rgb24 -vf {tags}");
        let stream_tags = format!("-color_primaries {primaries} -color_trc {transfer}");
        let clip = open(&folder.ffmpeg(&format!("{source} {stream_tags} -c:v libx264rgb -crf 0 a.mkv")));
        let texel = first_texel(&clip, 0.0);
        assert!(matches!(texel, [196..=204, 56..=64, 26..=34, 255]), "{transfer}: {texel:?}");
        assert_eq!(clip.note().is_some(), is_hdr);
    }
}

#[test]
fn a_playlist_is_refused_whatever_its_name() {
    let folder = MediaFolder::new();
    folder.ffmpeg("-f lavfi -i color=s=16x16:d=0.1 -f mpegts clip.ts");
    let playlists = [
        "ffconcat version 1.0\nfile clip.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nclip.ts\n#EXT-X-ENDLIST\n",
    ];
    for playlist in playlists {
        std::fs::write(folder.path("list.mp4"), playlist).unwrap();
        let text = Clip::open(&folder.path("list.mp4"), RowOrder::TopFirst).unwrap_err().to_string();
        assert!(text.contains("list.mp4") && text.contains("WebM"), "{text}");
    }
}
