//! Makes media files for tests, with the ffmpeg on the path.

use std::path::PathBuf;

/// A scratch folder that ffmpeg runs in.
pub struct MediaFolder(tempfile::TempDir);

impl MediaFolder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs ffmpeg with `arguments`, which are parted by spaces and end with the file to write. Returns its path.
    pub fn ffmpeg(&self, arguments: &str) -> PathBuf {
        let mut command = super::ffmpeg::command("ffmpeg");
        command.current_dir(&self.0).arg("-y").args(arguments.split_whitespace());
        super::ffmpeg::output_of(&mut command).unwrap_or_else(|fault| panic!("{arguments}: {fault}"));
        self.path(arguments.split_whitespace().last().unwrap())
    }
}
