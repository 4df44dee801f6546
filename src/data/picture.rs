//! A PNG picture as a grid of colours or of brightness.

use super::file::check_cells;
use crate::diagnostic::Message;
use crate::value::{List, Value};
use crate::world::color;
use png::{BitDepth, DecodingError, Transformations};
use std::collections::HashMap;
use std::io::Cursor;

/// The thousandths of brightness that red, green and blue give, by ITU-R BT.601.
const LUMA: [u32; 3] = [299, 587, 114];

pub fn read(file: &str, bytes: &[u8], gray: bool) -> Result<Vec<Value>, Message> {
    let damaged =
        |error: DecodingError| Message::new(format!("{file} is no PNG picture, or is damaged: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    check_cells(file, height as usize, (width as usize).saturating_mul(height as usize))?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;

    let sample_bytes = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let channels = frame.color_type.samples();
    let empty = Value::from("");
    let mut colors = HashMap::new();
    let mut cell = |pixel: &[u8]| {
        // A byte that stands twice is the same share of 16 bits.
        let sample = |channel: usize| {
            u16::from_be_bytes([pixel[channel * sample_bytes], pixel[(channel + 1) * sample_bytes - 1]])
        };
        let lights = if channels < 3 { [sample(0); 3] } else { [0, 1, 2].map(sample) };
        if channels % 2 == 0 && sample(channels - 1) == 0 {
            empty.clone()
        } else if gray {
            let luma: u32 = lights.iter().zip(LUMA).map(|(&light, share)| u32::from(light) * share).sum();
            (f64::from(luma) / (1000.0 * f64::from(u16::MAX))).into()
        } else {
            let mix = lights.map(|light| (light >> 8) as u8);
            Value::Number(*colors.entry(mix).or_insert_with(|| color::nearest(mix)))
        }
    };
    let row = |line: &[u8]| List::new(line.chunks_exact(channels * sample_bytes).map(&mut cell).collect());
    pixels[..frame.buffer_size()]
        .chunks_exact(frame.line_size)
        .map(row)
        .map(|row| row.map(Value::List))
        .collect()
}
