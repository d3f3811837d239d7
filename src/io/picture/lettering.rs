//! The pixels of a picture, and the words on them.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const WEIGHT: FontWeight = FontWeight::Regular;
const SIZE: RasterHeight = RasterHeight::Size20;
pub const LETTER_WIDTH: usize = get_raster_width(WEIGHT, SIZE);
pub const LETTER_HEIGHT: usize = SIZE.val();

/// Rows of pixels, from the top.
pub struct Page {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Page {
    /// Writes `text` in black about the column `middle`, below the row `top`. If it is wider than
    /// `room` pixels, its middle is left out.
    pub fn write(&mut self, text: &str, middle: usize, top: usize, room: usize) {
        let (mut letters, most) = (Vec::from_iter(text.chars()), room / LETTER_WIDTH);
        if letters.len() > most {
            letters.splice(most / 3..letters.len() - (most - most / 3 - 3), ['.'; 3]);
        }
        let left = middle - letters.len() * LETTER_WIDTH / 2;
        let glyph = |letter| get_raster(letter, WEIGHT, SIZE).or(get_raster('?', WEIGHT, SIZE));
        for (at, glyph) in letters.into_iter().filter_map(glyph).enumerate() {
            for (y, row) in glyph.rows().enumerate() {
                let start = (top + y) * self.width + left + at * LETTER_WIDTH;
                for (pixel, &ink) in self.pixels[start..].iter_mut().zip(row) {
                    *pixel = pixel.map(|value| value.min(255 - ink));
                }
            }
        }
    }
}
