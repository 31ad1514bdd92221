//! The game's icon, at each size that a system wants.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use png::{ColorType, Decoder, Encoder, Transformations};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Result, cannot};

const LONGEST_SIDE: u32 = 4096;

/// A square of RGBA pixels.
pub struct Icon {
    side: usize,
    pixels: Vec<[u8; 4]>,
}

impl Icon {
    /// Reads a PNG file. One that is not square is centred.
    pub fn read(file: &Path) -> Result<Self> {
        let input = BufReader::new(File::open(file).map_err(cannot("read", file))?);
        Self::decode(input).map_err(|cause| {
            format!(
                "{}: cannot make an icon of it as PNG: {cause}",
                file.display()
            )
            .into()
        })
    }

    fn decode(input: BufReader<File>) -> Result<Self> {
        let mut decoder = Decoder::new(input);
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        if reader.info().width.max(reader.info().height) > LONGEST_SIDE {
            return Err(format!("it has more than {LONGEST_SIDE} pixels a side").into());
        }
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut bytes)?;
        let (width, height) = (frame.width as usize, frame.height as usize);
        let side = width.max(height);
        let mut pixels = vec![[0; 4]; side * side];
        let corner = (side - height) / 2 * side + (side - width) / 2;
        let samples = bytes[..frame.buffer_size()].chunks(frame.color_type.samples());
        for (index, sample) in samples.enumerate() {
            pixels[corner + index / width * side + index % width] = match *sample {
                [grey, alpha] => [grey, grey, grey, alpha],
                _ => sample.try_into()?,
            };
        }
        Ok(Self { side, pixels })
    }

    /// For a game with no icon: a mirrored pattern of squares, which differs with the title.
    pub fn made_from(title: &str) -> Self {
        const BACKGROUND: [u8; 4] = [27, 30, 43, 255];
        let bits = xxh3_64(title.as_bytes());
        let [.., red, green, blue] = bits.to_le_bytes().map(|byte| 95 + byte % 160);
        let pixel = |index: usize| {
            let (x, y) = ((index % 8).min(7 - index % 8), index / 8);
            match x > 0 && (1..7).contains(&y) && bits >> (3 * y + x) & 1 == 1 {
                true => [red, green, blue, 255],
                false => BACKGROUND,
            }
        };
        let pixels = Vec::from_iter((0..64).map(pixel));
        Self { side: 8, pixels }
    }

    /// A PNG file of this many pixels a side.
    pub fn png(&self, side: usize) -> Result<Vec<u8>> {
        let pixels = (0..side * side).flat_map(|at| self.average(at % side, at / side, side));
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, side as u32, side as u32);
        encoder.set_color(ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&Vec::from_iter(pixels))?;
        writer.finish()?;
        Ok(file)
    }

    /// The mean of what one pixel covers at another size. Enlarged pixel art stays sharp, and the
    /// colours of clear pixels do not bleed.
    fn average(&self, x: usize, y: usize, side: usize) -> [u8; 4] {
        let covered = |at: usize| {
            let start = at * self.side / side;
            start..((at + 1) * self.side / side).max(start + 1)
        };
        let (mut colour, mut alpha, mut count) = ([0; 3], 0, 0);
        for row in covered(y) {
            for pixel in &self.pixels[row * self.side..][covered(x)] {
                let weight = u64::from(pixel[3]);
                colour = [0, 1, 2].map(|at| colour[at] + weight * u64::from(pixel[at]));
                (alpha, count) = (alpha + weight, count + 1);
            }
        }
        let [red, green, blue] = colour.map(|sum| (sum / alpha.max(1)) as u8);
        [red, green, blue, (alpha / count) as u8]
    }
}
