//! An animated GIF, written a frame at a time. Only the frame before is remembered, and a frame holds
//! only the pixels that changed.

use std::io::{self, Write};

use super::palette::{self, ByColor};
use super::picture::Picture;

/// The place in each frame's palette that means "as before".
const UNCHANGED: u8 = 0;

pub(crate) struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    shown: Picture,
    /// Hundredths of a second for each frame.
    delay: u16,
}

fn failed(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

impl<W: Write> Gif<W> {
    /// An empty recording, to be given one frame in every `every` steps.
    pub(crate) fn new(file: W, [width, height]: [u32; 2], every: u32) -> io::Result<Gif<W>> {
        let side = |pixels: u32| u16::try_from(pixels).map_err(io::Error::other);
        let mut encoder = gif::Encoder::new(file, side(width)?, side(height)?, &[]).map_err(failed)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;
        // The window's pace of 60 steps a second, within what browsers honour and eyes take for motion.
        let delay = (f64::from(every) * 100.0 / 60.0).round().clamp(2.0, 10.0) as u16;
        Ok(Gif { encoder, shown: Picture::clear(width, height), delay })
    }

    pub(crate) fn add(&mut self, picture: Picture) -> io::Result<()> {
        let changes = || {
            let pairs = picture.pixels.iter().zip(&self.shown.pixels);
            pairs.map(|(new, old)| (new != old).then_some([new[0], new[1], new[2]]))
        };
        let mut counts = ByColor::default();
        changes().flatten().for_each(|color| *counts.entry(color).or_insert(0) += 1);
        let (colors, places) = palette::choose(counts, 255);
        let frame = gif::Frame {
            width: picture.width as u16,
            height: picture.height as u16,
            delay: self.delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            palette: Some([&[0; 3], colors.as_flattened()].concat()),
            buffer: changes().map(|change| change.map_or(UNCHANGED, |color| places[&color] + 1)).collect(),
            ..gif::Frame::default()
        };
        self.shown = picture;
        self.encoder.write_frame(&frame).map_err(failed)
    }

    /// Ends the file, and gives it back.
    pub(crate) fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(failed)
    }
}
