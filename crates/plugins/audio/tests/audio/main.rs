//! Sound, heard as mixed samples. Most files hold one constant value, so a sample shows the gain.

mod formats;
mod music;
mod sounds;

use quadrille_audio::{Microphone, Mixer, PlaySound};
use quadrille_ecs::prelude::*;
use quadrille_runtime::Game;
use tempfile::TempDir;

const RATE: u32 = Microphone::RATE;

/// A WAV file of `format` 1 (integers) or 3 (floats).
fn wav_of(format: u16, channels: u16, rate: u32, bits: u16, data: &[u8]) -> Vec<u8> {
    let (block, size) = (channels * bits / 8, data.len() as u32);
    let parts: [&[u8]; 13] = [
        b"RIFF",
        &(36 + size).to_le_bytes(),
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &format.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(block)).to_le_bytes(),
        &block.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &size.to_le_bytes(),
        data,
    ];
    parts.concat()
}

fn wav(samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let data = Vec::from_iter(samples.into_iter().flat_map(f32::to_le_bytes));
    wav_of(3, 1, RATE, 32, &data)
}

fn steady(value: f32, seconds: f32) -> Vec<u8> {
    wav(vec![value; (seconds * RATE as f32) as usize])
}

struct Studio {
    game: Game,
    microphone: Microphone,
    folder: TempDir,
}

impl Studio {
    /// It has `a.wav` and `b.wav`: a tenth of a second at 0.25 and at 0.125.
    fn new() -> Self {
        let (mut game, microphone) = (quadrille_testing::game(""), Microphone::default());
        let folder = TempDir::new().unwrap();
        game.add_plugin(quadrille_audio::AudioPlugin).unwrap();
        game.set_threads(1);
        game.assets().set_folder(folder.path());
        microphone.connect(&mut game).unwrap();
        let studio = Self {
            game,
            microphone,
            folder,
        };
        studio.write("a.wav", steady(0.25, 0.1));
        studio.write("b.wav", steady(0.125, 0.1));
        studio
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.folder.path().join(name), bytes).unwrap();
    }

    fn world(&mut self) -> &mut World {
        self.game.world_mut()
    }

    fn send(&mut self, sound: PlaySound) {
        self.game.start().unwrap();
        self.world().send(sound);
    }

    fn mixer(&mut self) -> &mut Mixer {
        self.world().resource_mut().unwrap()
    }

    /// Runs `Frame`, and mixes.
    fn hear(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        self.game.draw_still().unwrap();
        self.microphone.listen(seconds)
    }

    /// Both sides, once changes have had 30 ms to settle.
    #[track_caller]
    fn assert_settles_at(&mut self, expected: [f32; 2]) {
        let heard = *self.hear(0.03).last().unwrap();
        let is_near = (0..2).all(|side| (heard[side] - expected[side]).abs() < 1e-3);
        assert!(is_near, "heard {heard:?}, expected {expected:?}");
    }
}

/// How many frames are not silent.
fn sounding(frames: &[[f32; 2]]) -> usize {
    frames.iter().filter(|frame| **frame != [0.0; 2]).count()
}
