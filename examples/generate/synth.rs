//! A small synthesiser, in mono.

use std::f32::consts::TAU;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Result, random};

const RATE: u32 = 22_050;

#[derive(Clone, Copy)]
pub enum Wave {
    Sine,
    Triangle,
    Square,
    Saw,
    /// Its pitch is the number of random values in a second.
    Noise,
}

/// One note or effect.
#[derive(Clone, Copy)]
pub struct Voice {
    pub wave: Wave,
    pub volume: f32,
    /// The seconds in which it swells.
    pub attack: f32,
    /// How it dies down over its length: 0 holds, 1 is a straight line, and more is quicker.
    pub decay: f32,
    /// Its pitch at the end, as a multiple of that at the start.
    pub slide: f32,
    /// What is above this frequency is muffled.
    pub cutoff: f32,
}

impl Voice {
    pub const fn new(wave: Wave, volume: f32, decay: f32) -> Self {
        Self {
            wave,
            volume,
            attack: 0.003,
            decay,
            slide: 1.0,
            cutoff: 6000.0,
        }
    }

    pub const fn sliding(self, slide: f32) -> Self {
        Self { slide, ..self }
    }

    pub const fn muffled(self, cutoff: f32) -> Self {
        Self { cutoff, ..self }
    }

    pub const fn swelling(self, attack: f32) -> Self {
        Self { attack, ..self }
    }
}

/// The frequency of a MIDI note: 69 is the A at 440 Hz.
pub fn hertz(note: i32) -> f32 {
    440.0 * ((note - 69) as f32 / 12.0).exp2()
}

/// What runs past a track's end comes in at its start, so that it loops.
pub struct Track(Vec<f32>);

fn samples(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

impl Track {
    pub fn new(seconds: f32) -> Self {
        Self(vec![0.0; samples(seconds)])
    }

    pub fn play(&mut self, voice: Voice, start: f32, seconds: f32, pitch: f32) -> &mut Self {
        let (count, length) = (samples(seconds), self.0.len());
        let follow = 1.0 - (-TAU * voice.cutoff / RATE as f32).exp();
        let (mut turns, mut filter) = (0.0_f64, [0.0; 2]);
        for index in 0..count {
            let part = index as f32 / count as f32;
            turns += f64::from(pitch * voice.slide.powf(part) / RATE as f32);
            let phase = turns.fract() as f32;
            let raw = match voice.wave {
                Wave::Sine => (phase * TAU).sin(),
                Wave::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
                Wave::Square => (0.5 - phase).signum(),
                Wave::Saw => 2.0 * phase - 1.0,
                Wave::Noise => 2.0 * random(turns as i32, samples(start) as i32) - 1.0,
            };
            filter[0] += (raw - filter[0]) * follow;
            filter[1] += (filter[0] - filter[1]) * follow;
            let swell = (part * seconds / voice.attack).min(1.0);
            // A note that is cut off would click.
            let release = ((1.0 - part) * seconds / voice.attack.max(0.005)).min(1.0);
            let loudness = voice.volume * swell * release * (1.0 - part).powf(voice.decay);
            self.0[(samples(start) + index) % length] += filter[1] * loudness;
        }
        self
    }

    /// Plays MIDI notes one after another, `step` seconds apart. 0 is a rest.
    pub fn notes(
        &mut self,
        voice: Voice,
        start: f32,
        step: f32,
        hold: f32,
        notes: &[i32],
    ) -> &mut Self {
        for (index, &note) in notes.iter().enumerate().filter(|it| *it.1 != 0) {
            self.play(voice, start + index as f32 * step, hold, hertz(note));
        }
        self
    }

    /// Adds three repeats of all that is there so far, each quieter by `part`.
    pub fn echo(&mut self, delay: f32, part: f32) -> &mut Self {
        let dry = self.0.clone();
        for repeat in 1..=3 {
            for (index, sample) in dry.iter().enumerate() {
                let later = (index + samples(delay) * repeat) % dry.len();
                self.0[later] += sample * part.powi(repeat as i32);
            }
        }
        self
    }

    /// Writes a `.wav` file, or any other kind by way of `sox`. Peaks are rounded off, not clipped.
    pub fn save(&self, path: &Path) -> Result {
        let size = 2 * self.0.len() as u32;
        let mut wav = [b"RIFF", &(36 + size).to_le_bytes()[..], b"WAVEfmt "].concat();
        // The header's length; PCM and one channel; the rates; 2 bytes and 16 bits a sample.
        wav.extend(
            [16, 0x1_0001, RATE, 2 * RATE, 0x10_0002]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        wav.extend([*b"data", size.to_le_bytes()].as_flattened());
        wav.extend((self.0.iter()).flat_map(|it| ((it.tanh() * 30_000.0) as i16).to_le_bytes()));
        if path.extension().is_some_and(|kind| kind == "wav") {
            return Ok(std::fs::write(path, wav)?);
        }
        let mut sox = Command::new("sox");
        sox.args(["-R", "-t", "wav", "-", "-C", "1"])
            .arg(path)
            .stdin(Stdio::piped());
        let mut sox = sox
            .spawn()
            .map_err(|cause| format!("cannot run sox: {cause}"))?;
        sox.stdin
            .take()
            .ok_or("sox takes no input")?
            .write_all(&wav)?;
        Ok((sox.wait()?.success().then_some(())).ok_or("sox failed")?)
    }
}
