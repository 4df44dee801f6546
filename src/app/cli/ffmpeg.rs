//! An MP4 film, which ffmpeg makes from the frames that it is sent.

use crate::app::files::{Draft, reason};
use crate::diagnostic::Error;
use crate::render::Picture;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// H.264 in the form that browsers, slides and journals accept. The colours are converted and tagged as sRGB, or a
/// player would guess.
const ENCODING: &str = "-c:v libx264 -crf 18 -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 \
                        -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -f mp4 -y";

pub struct Mp4 {
    // Dropped first, so that ffmpeg has ended before its draft is removed.
    ffmpeg: Ffmpeg,
    /// What ffmpeg says. A pipe that nobody read could fill up and stall it.
    log: File,
    draft: Draft,
    path: PathBuf,
}

struct Ffmpeg(Child);

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    // Ctrl-C is for the run, and ffmpeg must live to finish the film.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn cannot_start(error: io::Error) -> Error {
    if error.kind() != io::ErrorKind::NotFound {
        return Error::plain(format!("--film cannot start ffmpeg: {}", reason(&error)));
    }
    Error::plain("--film needs the program ffmpeg, which is not installed").with_hint(
        "install it with `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`; --gif needs nothing",
    )
}

/// Finds out before a run whether there is an ffmpeg.
pub fn check_installed() -> Result<(), Error> {
    command().arg("-version").status().map(drop).map_err(cannot_start)
}

impl Mp4 {
    /// Both sides must be even. `rate` is in frames a second.
    pub fn new(path: &Path, [width, height]: [u32; 2], rate: u32) -> Result<Mp4, Error> {
        let draft = Draft::create(path)?;
        let not_a_file = || Error::plain(format!("--film needs a file, and {} is none", path.display()));
        // With this in front, ffmpeg takes no part of a name for an option or a protocol.
        let mut output = OsString::from("file:");
        output.push(draft.temporary_path().ok_or_else(not_a_file)?);
        let log = tempfile::tempfile().map_err(cannot_start)?;
        let mut command = command();
        command.args([
            "-loglevel",
            "error",
            "-f",
            "rawvideo",
            "-pixel_format",
            "rgba",
            "-framerate",
            &rate.to_string(),
        ]);
        command.args(["-video_size", &format!("{width}x{height}"), "-i", "pipe:0"]);
        command.args(ENCODING.split_whitespace()).arg(output);
        let child = command.stdin(Stdio::piped()).stderr(log.try_clone().map_err(cannot_start)?).spawn();
        Ok(Mp4 { ffmpeg: Ffmpeg(child.map_err(cannot_start)?), log, draft, path: path.into() })
    }

    pub fn add(&mut self, picture: &Picture) -> Result<(), Error> {
        let input = self.ffmpeg.0.stdin.as_mut().expect("ffmpeg's input is open until the end");
        input.write_all(picture.pixels.as_flattened()).map_err(|_| self.failure())
    }

    pub fn keep(mut self) -> Result<(), Error> {
        if self.ffmpeg.0.wait().is_ok_and(|status| status.success()) {
            self.draft.keep()
        } else {
            Err(self.failure())
        }
    }

    fn failure(&mut self) -> Error {
        let status = self.ffmpeg.0.wait().map_or_else(|error| reason(&error), |status| status.to_string());
        let mut said = Vec::new();
        self.log.rewind().and_then(|()| self.log.read_to_end(&mut said)).ok();
        // Its first line names the cause, and the rest what followed from that.
        let said = String::from_utf8_lossy(&said);
        let cause = said.lines().next().unwrap_or(&status);
        Error::plain(format!("ffmpeg failed, so {} is not written: {cause}", self.path.display()))
    }
}
