//! Music: cross-fades, and long files that are streamed.

use quadrille_audio::{Mixer, Music};
use quadrille_ecs::Result;

use crate::{RATE, Studio, sounding, wav_of};

#[test]
fn a_level_starts_music_and_sounds_from_its_own_folder() -> Result {
    let mut studio = Studio::new();
    std::fs::create_dir(studio.folder.path().join("levels"))?;
    studio.write(
        "levels/cave.json",
        r#"{
            "resources": { "music": { "file": "../a.wav", "fade": 0 }, "volumes": { "music": 0.5 } },
            "entities": [{ "sound": "../b.wav" }, { "sound": "../b.wav" }]
        }"#,
    );
    studio.game.spawn_level("levels/cave.json")?;
    studio.assert_settles_at([0.375; 2]);
    Ok(())
}

#[test]
fn another_file_cross_fades_with_no_dip_and_no_music_fades_out() {
    let mut studio = Studio::new();
    let side = |frame: [f32; 2]| {
        wav_of(
            3,
            2,
            RATE,
            32,
            &frame.map(f32::to_le_bytes).concat().repeat(100),
        )
    };
    studio.write("left.wav", side([0.5, 0.0]));
    studio.write("right.wav", side([0.0, 0.5]));
    studio.mixer().set_voice_limit(0);
    (studio.world()).insert_resource(Music::new("left.wav").with_fade(0.0));
    studio.assert_settles_at([0.5, 0.0]);

    (studio.world()).insert_resource(Music::new("right.wav").with_fade(0.2));
    let heard = studio.hear(0.25);
    let power = |frame: &[f32; 2]| (frame[0] * frame[0] + frame[1] * frame[1]) / 0.25;
    assert!(
        heard
            .iter()
            .map(power)
            .all(|power| (0.8..1.1).contains(&power))
    );
    assert!((heard[4800][0] - heard[4800][1]).abs() < 0.03);
    assert_eq!(heard[11_000], [0.0, 0.5]);

    studio.mixer().set_volume(Mixer::MUSIC, 0.5);
    studio.assert_settles_at([0.0, 0.25]);
    studio.world().remove_resource::<Music>();
    assert!(sounding(&studio.hear(0.3)).abs_diff(9600) < 300);
}

#[test]
fn a_long_file_is_streamed_to_its_last_sample_and_loops() {
    // Just too long to be kept decoded, and at a rate that gets through it in three seconds.
    let (length, step) = ((1 << 20) + 4096, 8);
    let mut samples = vec![160u8; length];
    samples[..2048].fill(144);
    samples[length - 2048..].fill(192);
    let mut studio = Studio::new();
    studio.write("long.wav", wav_of(1, 1, RATE * step, 8, &samples));
    (studio.world()).insert_resource(Music::new("long.wav").with_fade(0.0));
    let mut heard: Vec<f32> = Vec::new();
    studio.hear(0.0);
    while heard.len() < (length + 20_000) / step as usize {
        // Silence is only the decoder's thread falling behind.
        let more = studio
            .microphone
            .listen(0.01)
            .into_iter()
            .map(|frame| frame[0]);
        heard.extend(more.filter(|sample| *sample != 0.0));
        std::thread::yield_now();
    }
    heard.dedup();
    assert_eq!(heard[..5], [0.125, 0.25, 0.5, 0.125, 0.25]);
}
