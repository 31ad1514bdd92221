//! The effects, and a loop of music in A minor.

use std::path::Path;

use crate::Result;
use crate::synth::Wave::*;
use crate::synth::{Track, Voice, hertz};

pub fn generate(folder: &Path) -> Result {
    let file = |name: &str| folder.join(name);
    let bell = Voice::new(Triangle, 0.4, 2.0);
    Track::new(0.16)
        .play(Voice::new(Saw, 0.3, 2.0).sliding(0.2), 0.0, 0.16, 1700.0)
        .save(&file("laser.wav"))?;
    Track::new(0.2)
        .play(
            Voice::new(Square, 0.22, 1.5).sliding(0.4).muffled(1800.0),
            0.0,
            0.2,
            420.0,
        )
        .save(&file("bolt.wav"))?;
    Track::new(0.08)
        .play(Voice::new(Noise, 0.5, 3.0).sliding(0.3), 0.0, 0.08, 6000.0)
        .save(&file("hit.wav"))?;
    Track::new(0.25)
        .play(Voice::new(Sine, 0.5, 2.0).sliding(2.4), 0.0, 0.25, 240.0)
        .play(Voice::new(Saw, 0.15, 2.0).sliding(2.4), 0.0, 0.25, 247.0)
        .save(&file("shield.wav"))?;
    Track::new(0.08)
        .notes(bell, 0.0, 0.0, 0.08, &[81])
        .save(&file("click.wav"))?;
    // The two halves fade into each other, so the loop has no seam.
    let roar = Voice::new(Noise, 0.8, 0.0).muffled(520.0).swelling(0.05);
    Track::new(0.8)
        .play(roar, 0.0, 0.46, 2400.0)
        .play(roar, 0.4, 0.46, 2400.0)
        .save(&file("thrust.wav"))?;
    Track::new(1.0)
        .play(
            Voice::new(Noise, 1.2, 3.0).sliding(0.06).muffled(2200.0),
            0.0,
            1.0,
            5000.0,
        )
        .play(Voice::new(Sine, 0.8, 2.0).sliding(0.3), 0.0, 0.4, 130.0)
        .save(&file("blast.ogg"))?;
    Track::new(0.9)
        .notes(bell, 0.0, 0.055, 0.25, &[69, 73, 76, 81, 85, 88])
        .echo(0.11, 0.3)
        .save(&file("power_up.ogg"))?;
    Track::new(1.5)
        .notes(
            Voice::new(Saw, 0.25, 1.0).muffled(1800.0),
            0.0,
            0.14,
            0.4,
            &[57, 64, 69],
        )
        .echo(0.25, 0.3)
        .save(&file("wave.ogg"))?;
    Track::new(2.6)
        .notes(
            Voice::new(Square, 0.22, 1.0).muffled(1200.0),
            0.0,
            0.3,
            0.6,
            &[64, 60, 57, 52, 45],
        )
        .echo(0.25, 0.3)
        .save(&file("game_over.ogg"))?;
    music().save(&file("music.ogg"))
}

const BEAT: f32 = 0.48;
const BAR: f32 = 4.0 * BEAT;
/// Am, F, C, G, Am, F, Dm and E, each as its bass note and three more.
const CHORDS: [[i32; 4]; 8] = [
    [33, 57, 60, 64],
    [29, 57, 60, 65],
    [36, 55, 60, 64],
    [31, 55, 59, 62],
    [33, 57, 60, 64],
    [29, 57, 60, 65],
    [38, 57, 62, 65],
    [28, 56, 59, 64],
];
/// In quavers, a bar to each chord.
const TUNE: [[i32; 8]; 8] = [
    [76, 0, 0, 74, 72, 0, 69, 0],
    [72, 0, 0, 74, 77, 0, 76, 74],
    [76, 0, 0, 0, 79, 0, 76, 0],
    [74, 0, 0, 0, 71, 0, 72, 74],
    [76, 0, 0, 79, 81, 0, 76, 0],
    [77, 0, 0, 76, 72, 0, 69, 72],
    [74, 0, 77, 0, 81, 0, 77, 74],
    [76, 0, 0, 0, 71, 0, 68, 0],
];

/// The chords three times: alone, with the tune, and with the tune an octave down.
fn music() -> Track {
    let mut track = Track::new(24.0 * BAR);
    let bars = || (0..24).map(|bar| (bar, bar as f32 * BAR, CHORDS[bar % 8]));
    let pad = Voice::new(Saw, 0.035, 0.0).muffled(900.0).swelling(0.4);
    let pluck = Voice::new(Square, 0.045, 2.5).muffled(2200.0);
    let lead = Voice::new(Saw, 0.1, 0.7).muffled(2600.0).swelling(0.015);
    for (bar, start, [_, low, middle, high]) in bars() {
        for (note, detuned) in [low, middle, high]
            .into_iter()
            .flat_map(|it| [(it, 1.0), (it, 1.005)])
        {
            track.play(pad, start, BAR + 0.4, hertz(note) * detuned);
        }
        let ripple = [low, middle, high, low + 12]
            .map(|note| note + 12)
            .repeat(4);
        track.notes(pluck, start, BEAT / 4.0, BEAT / 3.0, &ripple);
        if bar >= 8 {
            let down = if bar >= 16 { 12 } else { 0 };
            let tune = TUNE[bar % 8].map(|note| (note - down).max(0));
            track.notes(lead, start, BEAT / 2.0, BEAT * 0.9, &tune);
        }
    }
    track.echo(BEAT * 0.75, 0.35);

    let bass = Voice::new(Saw, 0.24, 0.8).muffled(480.0);
    let kick = Voice::new(Sine, 0.5, 1.6).sliding(0.28);
    let (snare, hat) = (Voice::new(Noise, 0.2, 2.5), Voice::new(Noise, 0.06, 3.0));
    for (bar, start, [root, ..]) in bars() {
        let line = [0, 0, 12, 0, 0, 12, 0, 12].map(|up| root + up);
        track.notes(bass, start, BEAT / 2.0, BEAT * 0.45, &line);
        for beat in 0..4 {
            let time = start + beat as f32 * BEAT;
            track
                .play(kick, time, 0.2, 150.0)
                .play(hat, time + BEAT / 2.0, 0.06, 20_000.0);
            if beat % 2 == 1 && bar >= 4 {
                track.play(snare, time, 0.18, 7000.0);
            }
        }
    }
    track
}
