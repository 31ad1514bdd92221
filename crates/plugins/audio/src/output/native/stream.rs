//! Feeds a long file to kira's streaming thread. It loops by itself, at the file's true end, so
//! there is no gap whatever the header says.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use kira::Frame;
use quadrille_ecs::Result;
use quadrille_formats::asset_path::AssetPath;

use super::decoder::SoundDecoder;

pub(super) struct Stream {
    file: AssetPath,
    bytes: Arc<[u8]>,
    rate: u32,
    /// `None` for a loop.
    length: Option<usize>,
    decoder: Option<SoundDecoder>,
    has_ended: bool,
}

impl Stream {
    pub fn new(file: AssetPath, bytes: Arc<[u8]>, rate: u32, length: Option<usize>) -> Self {
        Self {
            file,
            bytes,
            rate,
            length,
            decoder: None,
            has_ended: false,
        }
    }

    fn next(&mut self) -> Result<Option<Vec<Frame>>> {
        if let Some(decoder) = &mut self.decoder {
            let frames = decoder.next()?;
            if frames.is_some() || self.length.is_some() {
                return Ok(frames);
            }
        }
        let decoder = SoundDecoder::open(Arc::clone(&self.bytes))?;
        self.decoder.insert(decoder).next()
    }
}

impl kira::sound::streaming::Decoder for Stream {
    type Error = ();

    fn sample_rate(&self) -> u32 {
        self.rate
    }

    fn num_frames(&self) -> usize {
        self.length.unwrap_or(usize::MAX)
    }

    /// kira asks again at once after an error or an empty answer, so past the end it gets silence.
    fn decode(&mut self) -> Result<Vec<Frame>, ()> {
        if !self.has_ended {
            let frames = catch_unwind(AssertUnwindSafe(|| self.next()));
            match frames.unwrap_or_else(|_| Err("the sound is damaged".into())) {
                Ok(Some(frames)) => return Ok(frames),
                Ok(None) => {}
                Err(error) => tracing::warn!("{}: {error}", self.file),
            }
            self.has_ended = true;
        }
        Ok(vec![Frame::ZERO; 1024])
    }

    /// Only the start is ever asked for, and kira decodes forward from wherever this says.
    fn seek(&mut self, _: usize) -> Result<usize, ()> {
        (self.decoder, self.has_ended) = (None, false);
        Ok(0)
    }
}
