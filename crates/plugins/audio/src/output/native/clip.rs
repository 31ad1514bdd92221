//! The sound asset. A short file is decoded when it loads, and a long one stays encoded and is
//! streamed.

use std::sync::Arc;

use kira::Frame;
use quadrille_assets::{Asset, Assets};
use quadrille_ecs::Result;
use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::{Files, Game, Importer};

use super::decoder::SoundDecoder;
use crate::output::EXTENSIONS;
use crate::sounds::{Music, Sound};

/// About 22 seconds at 48 kHz, in 8 MB.
const MAX_DECODED_FRAMES: usize = 1 << 20;
const EMPTY: &str = "it holds no sound";

pub(crate) struct SoundFile {
    pub rate: u32,
    pub length: usize,
    pub data: Samples,
}

pub(crate) enum Samples {
    Decoded(Arc<[Frame]>),
    Encoded(Arc<[u8]>),
}

impl SoundFile {
    fn load(bytes: Arc<[u8]>) -> Result<SoundFile> {
        let length = SoundDecoder::open(Arc::clone(&bytes))?.measure()?;
        let mut decoder = SoundDecoder::open(Arc::clone(&bytes))?;
        let (rate, mut frames) = (decoder.rate, decoder.next()?.ok_or(EMPTY)?);
        while length.max(frames.len()) <= MAX_DECODED_FRAMES {
            match decoder.next()? {
                Some(more) => frames.extend(more),
                None => {
                    let (length, data) = (frames.len(), Samples::Decoded(frames.into()));
                    return Ok(SoundFile { rate, length, data });
                }
            }
        }
        let (length, data) = (length.max(frames.len()), Samples::Encoded(bytes));
        Ok(SoundFile { rate, length, data })
    }

    pub fn get(assets: &Assets, file: AssetPath) -> Asset<SoundFile> {
        assets.get(file)
    }

    pub fn seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.rate)
    }
}

/// Checks a file and describes it. Unlike a load, it decodes a long file to its end.
fn describe(bytes: &[u8]) -> Result<String> {
    let clip = SoundFile::load(bytes.into())?;
    if let Samples::Encoded(bytes) = &clip.data {
        let mut decoder = SoundDecoder::open(Arc::clone(bytes))?;
        while decoder.next()?.is_some() {}
    }
    Ok(format!(
        "a sound of {:.2} s at {} Hz",
        clip.seconds(),
        clip.rate
    ))
}

pub(crate) fn add_formats(game: &mut Game) {
    (game.assets()).add_loader("a sound", EXTENSIONS, |_, bytes| SoundFile::load(bytes));
    game.add_importer(SoundCheck);
    game.add_check(|game| {
        let music = game.world().find_resource::<Music>().map(|it| it.file);
        let sounds = game.world().query_ref::<&Sound, ()>().into_iter();
        let files = music.into_iter().chain(sounds.map(|it| it.file));
        for file in files.filter(|file| !file.is_empty()) {
            _ = game.assets().wait::<SoundFile>(file);
        }
        Ok(())
    });
}

struct SoundCheck;

impl Importer for SoundCheck {
    fn check(&self, path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<String>> {
        let is_its = |known: &&str| known.eq_ignore_ascii_case(path.extension());
        let describe = || describe(bytes).map_err(|error| error.context(files.name(path)));
        EXTENSIONS.iter().any(is_its).then(describe)
    }
}
