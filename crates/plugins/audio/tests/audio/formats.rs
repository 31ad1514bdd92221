//! Files of each format, damaged ones, and the real ones in `QUADRILLE_CORPUS`.

use std::path::{Path, PathBuf};

use quadrille_audio::PlaySound;
use quadrille_ecs::Result;

use crate::{RATE, Studio, sounding, steady, wav_of};

/// Each is a fifth of a second at 22,050 Hz: 440 Hz on the left and 880 Hz on the right, at 0.5.
const TONES: [(&str, &[u8]); 3] = [
    ("tone.flac", include_bytes!("../fixtures/tone.flac")),
    ("tone.ogg", include_bytes!("../fixtures/tone.ogg")),
    ("tone.mp3", include_bytes!("../fixtures/tone.mp3")),
];

fn check(studio: &mut Studio, name: &str, bytes: &[u8]) -> Result<String> {
    let checked =
        (studio.game).with_files(|_, files| files.check(name.into(), name, &bytes.into()));
    checked.expect("it has the extension of a sound")
}

#[test]
fn each_format_gives_the_tone_that_was_encoded() {
    for (name, bytes) in TONES {
        let mut studio = Studio::new();
        studio.write(name, bytes);
        studio.send(PlaySound::new(name));
        let heard = studio.hear(0.4);
        // An MP3 is a whole number of its frames.
        let slack = if name.ends_with("mp3") { 5000 } else { 20 };
        assert!(
            sounding(&heard).abs_diff(9600) < slack,
            "{name}: {}",
            sounding(&heard)
        );
        for (side, cycles) in [(0, 44), (1, 88)] {
            let tenth = Vec::from_iter(heard[3600..8400].iter().map(|frame| frame[side]));
            let rises = tenth
                .windows(2)
                .filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0);
            let peak = tenth.iter().copied().fold(0.0, f32::max);
            assert!(
                rises.count().abs_diff(cycles) <= 1 && (peak - 0.5).abs() < 0.06,
                "{name}: {peak}"
            );
        }
    }
}

#[test]
fn any_depth_and_any_number_of_channels_comes_out_in_stereo() {
    let half = [0x00, 0x40];
    let cases: [(u16, u16, Vec<u8>, [f32; 2]); 4] = [
        (1, 8, vec![192], [0.5, 0.5]),
        (2, 16, [half, [0, 0xc0]].concat(), [0.5, -0.5]),
        (1, 24, vec![0, 0, 0x40], [0.5, 0.5]),
        (3, 16, [half, [0, 0], half].concat(), [0.5, 0.207]),
    ];
    for (channels, bits, frame, expected) in cases {
        let mut studio = Studio::new();
        studio.write(
            "x.wav",
            wav_of(1, channels, 11_025, bits, &frame.repeat(1000)),
        );
        studio.send(PlaySound::new("x.wav"));
        studio.assert_settles_at(expected);
    }
}

#[test]
fn a_wav_that_was_written_to_a_pipe_is_as_long_as_its_data() {
    for unknown in [0x7fff_f000u32, u32::MAX] {
        let mut bytes = steady(0.5, 0.1);
        bytes[4..8].copy_from_slice(&unknown.saturating_add(36).to_le_bytes());
        bytes[40..44].copy_from_slice(&unknown.to_le_bytes());
        let contents = check(&mut Studio::new(), "piped.wav", &bytes).unwrap();
        assert_eq!(contents, "a sound of 0.10 s at 48000 Hz");
    }
}

#[test]
fn tags_and_cover_art_of_any_size_leave_the_sound_as_it_is() {
    // Cover art is compressed, so it is full of what looks like the start of an MP3's frame.
    let art = [0xff, 0xfb, 0x90, 0x64, 0x12, 0x34, 0x56, 0x78].repeat(1 << 18);
    let id3v2 = |mark: &[u8], flags: u8, length: usize| {
        let size = [21, 14, 7, 0].map(|shift| (length >> shift & 0x7f) as u8);
        [mark, &[4, 0, flags], &size].concat()
    };
    let cover = [id3v2(b"ID3", 0, art.len()), art.clone()].concat();
    let appended = [
        id3v2(b"ID3", 0x10, 40),
        vec![7; 40],
        id3v2(b"3DI", 0x10, 40),
    ]
    .concat();
    let id3v1 = [&b"TAG"[..], &[b' '; 125]].concat();
    let ape_end = |flags: u32| {
        let words = [2000, 32 + art.len() as u32, 1, flags, 0, 0].map(u32::to_le_bytes);
        [b"APETAGEX", words.as_flattened()].concat()
    };
    let ape = [ape_end(0xa000_0000), art.clone(), ape_end(0x8000_0000)].concat();
    let cases: [(&[u8], &[u8]); 6] = [
        (&cover, &[]),
        (&[], &id3v1),
        (&cover.repeat(2), &[&ape[..], &id3v1].concat()),
        (&ape, &appended),
        (
            &appended,
            &[&b"LYRICSBEGIN000011LYRICS200"[..], &id3v1].concat(),
        ),
        (&[], &[&b"TAG+"[..], &[b' '; 223], &id3v1].concat()),
    ];
    let heard = |name: &str, bytes: &[u8]| {
        let mut studio = Studio::new();
        let contents = check(&mut studio, name, bytes).map_err(|error| error.to_string());
        studio.write(name, bytes);
        studio.send(PlaySound::new(name));
        (contents, studio.hear(0.3))
    };
    let wav = steady(0.5, 0.1);
    for (name, bytes) in TONES.into_iter().chain([("a.wav", &*wav)]) {
        let plain = heard(name, bytes);
        assert!(plain.0.is_ok() && sounding(&plain.1) > 0);
        for (case, (before, after)) in cases.iter().enumerate() {
            let tagged = heard(name, &[before, bytes, after].concat());
            assert_eq!(tagged.0, plain.0, "{name}, case {case}");
            assert!(tagged.1 == plain.1, "{name}, case {case}");
        }
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let whole = steady(0.5, 0.1);
    let cases: [(&[u8], &str); 7] = [
        (b"", "not a sound of a known format"),
        (b"some text", "not a sound of a known format"),
        (&whole[..whole.len() / 2], "cut short"),
        (&TONES[0].1[..TONES[0].1.len() - 500], "cut short"),
        (&TONES[1].1[..TONES[1].1.len() - 500], "cut short"),
        (&wav_of(1, 1, RATE, 16, &[]), "holds no sound"),
        (&wav_of(1, 1, 5, 16, &[0; 8]), "rate of 5 Hz"),
    ];
    for (case, (bytes, cause)) in cases.into_iter().enumerate() {
        let error = check(&mut Studio::new(), "bad.wav", bytes).map_err(|error| error.to_string());
        let is_right = |error: &String| error.contains("bad.wav: ") && error.contains(cause);
        assert!(
            error.as_ref().is_err_and(is_right),
            "case {case}: {error:?}"
        );
    }
}

#[test]
fn no_damage_to_a_file_panics() {
    let mut studio = Studio::new();
    let short = steady(0.5, 0.001);
    for (name, bytes) in TONES.into_iter().chain([("short.wav", &*short)]) {
        let mut refused = 0;
        for place in (0..64).chain((64..bytes.len()).step_by(997)) {
            let mut damaged = bytes.to_vec();
            damaged[place] = if place % 2 == 0 { !damaged[place] } else { 0 };
            refused += usize::from(check(&mut studio, name, &damaged).is_err());
        }
        assert!(refused > 0 || name.ends_with("mp3"), "{name}");
    }
}

fn sounds_in(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if path.is_dir() => sounds_in(&path, found),
            Some("wav" | "ogg" | "mp3" | "flac") => found.push(path),
            _ => {}
        }
    }
}

#[test]
#[ignore = "needs the folder of real files that `QUADRILLE_CORPUS` names"]
fn every_sound_of_the_corpus_loads_and_is_heard() {
    let corpus = std::env::var_os("QUADRILLE_CORPUS").expect("QUADRILLE_CORPUS is set");
    let mut files = Vec::new();
    sounds_in(&std::path::absolute(corpus).unwrap(), &mut files);
    assert!(!files.is_empty());
    for file in files {
        let mut studio = Studio::new();
        studio.send(PlaySound::new(file.to_str().unwrap()));
        let is_loud = |heard: Vec<[f32; 2]>| heard.as_flattened().iter().any(|it| it.abs() > 0.01);
        let is_heard = (0..50).any(|_| is_loud(studio.hear(0.1)));
        assert!(is_heard, "{file:?}: {:?}", studio.game.assets().problems());
    }
}
