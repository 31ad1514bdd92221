//! The effects, and a loop of music in C major.

use std::path::Path;

use crate::Result;
use crate::synth::Wave::*;
use crate::synth::{Track, Voice, hertz};

pub fn generate(folder: &Path) -> Result {
    let file = |name: &str| folder.join(name);
    let (chip, bell) = (
        Voice::new(Square, 0.16, 1.2).muffled(3500.0),
        Voice::new(Triangle, 0.4, 2.0),
    );
    let sweeps = [
        ("jump.wav", chip.sliding(2.2), 0.14, 300.0),
        (
            "land.wav",
            Voice::new(Noise, 0.4, 3.0).muffled(700.0),
            0.07,
            2000.0,
        ),
        (
            "stomp.wav",
            Voice::new(Triangle, 0.7, 1.5).sliding(0.25),
            0.16,
            520.0,
        ),
        (
            "hurt.wav",
            Voice::new(Saw, 0.3, 1.0).sliding(0.35),
            0.25,
            440.0,
        ),
        (
            "splash.wav",
            Voice::new(Noise, 0.6, 2.0).sliding(0.2).muffled(2500.0),
            0.4,
            7000.0,
        ),
    ];
    for (name, voice, seconds, pitch) in sweeps {
        (Track::new(seconds).play(voice, 0.0, seconds, pitch)).save(&file(name))?;
    }
    (Track::new(0.25).notes(chip, 0.0, 0.06, 0.18, &[83, 88])).save(&file("coin.wav"))?;
    let jingles: [(_, _, &[i32]); 3] = [
        ("heart.ogg", 0.06, &[72, 76, 79, 84]),
        ("checkpoint.ogg", 0.09, &[67, 72, 76, 79, 0, 84]),
        ("goal.ogg", 0.13, &[72, 76, 79, 84, 0, 81, 84, 88, 0, 91]),
    ];
    for (name, step, notes) in jingles {
        let mut track = Track::new(step * notes.len() as f32 + 0.8);
        (track.notes(bell, 0.0, step, 0.35, notes).echo(0.13, 0.25)).save(&file(name))?;
    }
    music().save(&file("music.ogg"))
}

fn music() -> Track {
    const EIGHTH: f32 = 0.22;
    // Each bar has its chord's root and third, and eight notes of the tune.
    let bars = [
        (48, 4, [76, 0, 79, 76, 72, 0, 74, 76]),
        (45, 3, [81, 0, 79, 76, 0, 72, 76, 0]),
        (41, 4, [77, 0, 81, 77, 72, 0, 77, 81]),
        (43, 4, [79, 0, 74, 0, 71, 74, 79, 0]),
        (48, 4, [84, 0, 79, 76, 79, 0, 84, 83]),
        (45, 3, [81, 0, 76, 72, 76, 0, 81, 79]),
        (41, 4, [77, 81, 77, 0, 74, 77, 74, 71]),
        (43, 4, [74, 0, 79, 0, 71, 0, 74, 0]),
    ];
    let mut track = Track::new(16.0 * 8.0 * EIGHTH);
    let leads = [
        Voice::new(Square, 0.08, 1.0).muffled(2200.0),
        Voice::new(Triangle, 0.22, 1.2),
    ];
    for (index, (root, third, tune)) in bars.iter().cycle().take(16).enumerate() {
        let start = index as f32 * 8.0 * EIGHTH;
        let chord = [0, 7, 12, 12 + third]
            .map(|step| root + 12 + step)
            .repeat(2);
        let bass = [*root, root + 7, *root, root + 7];
        track
            .notes(leads[index / 8], start, EIGHTH, 1.7 * EIGHTH, tune)
            .notes(
                Voice::new(Sine, 0.07, 2.0),
                start,
                EIGHTH,
                1.5 * EIGHTH,
                &chord,
            )
            .notes(
                Voice::new(Triangle, 0.26, 0.8),
                start,
                2.0 * EIGHTH,
                1.5 * EIGHTH,
                &bass,
            );
        for beat in 0..4 {
            let at = start + (2 * beat + 1) as f32 * EIGHTH;
            track.play(Voice::new(Noise, 0.05, 3.0), at, 0.05, hertz(120));
        }
    }
    track
}
