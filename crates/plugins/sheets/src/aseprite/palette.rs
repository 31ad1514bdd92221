//! The colours of an indexed sprite, which any frame may change.

use quadrille_ecs::Result;

use super::blend::Pixel;
use super::bytes::Bytes;

/// A chunk that sets some of the colours.
pub enum PaletteChange<'a> {
    /// Opaque colours, whose channels go up to this number.
    Old(Bytes<'a>, u8),
    New(Bytes<'a>),
}

pub struct ColorTable {
    pub colors: [Pixel; 256],
    /// A file with both kinds of chunk has the old one only for older programs.
    ignores_old: bool,
}

impl ColorTable {
    pub fn new() -> Self {
        Self {
            colors: [[0; 4]; 256],
            ignores_old: false,
        }
    }

    pub fn apply(&mut self, change: &PaletteChange) -> Result {
        match *change {
            PaletteChange::Old(..) if self.ignores_old => {}
            PaletteChange::Old(mut chunk, brightest) => {
                let mut index = 0;
                for _ in 0..chunk.u16()? {
                    index += usize::from(chunk.u8()?);
                    // A count of 0 means 256.
                    for _ in 0..=chunk.u8()?.wrapping_sub(1) {
                        let [r, g, b] = chunk.array()?.map(|channel| match brightest {
                            63 => channel << 2 | channel >> 4,
                            _ => channel,
                        });
                        self.set(index, [r, g, b, 255]);
                        index += 1;
                    }
                }
            }
            PaletteChange::New(mut chunk) => {
                self.ignores_old = true;
                chunk.skip(4)?;
                let (first, last) = (chunk.u32()?, chunk.u32()?);
                chunk.skip(8)?;
                for index in first..=last.min(255) {
                    let has_name = chunk.u16()? & 1 != 0;
                    self.set(index as usize, chunk.array()?);
                    if has_name {
                        chunk.string()?;
                    }
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, index: usize, color: Pixel) {
        if let Some(entry) = self.colors.get_mut(index) {
            *entry = color;
        }
    }
}
