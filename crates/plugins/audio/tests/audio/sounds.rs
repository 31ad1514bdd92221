//! One-shots, entities' sounds, places, buses and the voice limit.

use glam::vec2;
use quadrille_audio::*;
use quadrille_draw::Camera;
use quadrille_ecs::prelude::*;
use quadrille_runtime::{Tick, Time};
use quadrille_space::Position;

use crate::{Studio, sounding, steady, wav};

#[test]
fn a_one_shot_is_its_files_samples_and_two_add_up() {
    let mut studio = Studio::new();
    let ramp = Vec::from_iter((1..=480).map(|step| step as f32 / 1000.0));
    studio.write("ramp.wav", wav(ramp.clone()));
    studio.send(PlaySound::new("ramp.wav"));
    let heard = studio.hear(0.02);
    assert_eq!(sounding(&heard), ramp.len());
    assert!((heard.iter().zip(&ramp)).all(|(heard, sample)| *heard == [*sample; 2]));

    studio.send(PlaySound::new("a.wav"));
    studio.send(PlaySound::new("b.wav").with_volume(0.5));
    studio.assert_settles_at([0.3125; 2]);
}

#[test]
fn speed_shortens_a_sound() {
    let mut studio = Studio::new();
    studio.send(PlaySound::new("a.wav").with_speed(2.0));
    assert!(sounding(&studio.hear(0.1)).abs_diff(2400) <= 2);
}

#[test]
fn a_sound_loops_with_no_gap_until_its_entity_is_despawned() -> Result {
    let mut studio = Studio::new();
    let fire = studio.world().spawn(Sound::new("a.wav"));
    assert!(studio.hear(0.35).iter().all(|frame| *frame == [0.25; 2]));
    studio.world().despawn(fire)?;
    studio.assert_settles_at([0.0; 2]);
    assert_eq!(studio.mixer().voices(), 0);
    Ok(())
}

#[test]
fn a_sound_that_plays_once_waits_while_paused_and_does_not_start_again() {
    let mut studio = Studio::new();
    let bell = studio.world().spawn(Sound::new("a.wav").with_once(true));
    let mut heard = 0;
    for (is_paused, seconds) in [
        (true, 0.2),
        (false, 0.04),
        (true, 0.2),
        (false, 0.2),
        (false, 0.2),
    ] {
        studio.world().get_mut::<Sound>(bell).unwrap().paused = is_paused;
        let part = sounding(&studio.hear(seconds));
        assert!(!is_paused || part < 1000, "{part}");
        heard += part;
    }
    assert!(heard.abs_diff(4800) < 300, "{heard}");
}

#[test]
fn of_several_pauses_and_resumes_within_one_buffer_the_last_holds() {
    for (was_paused, changes) in [(true, 2), (true, 3), (false, 2), (false, 3)] {
        let mut studio = Studio::new();
        studio.write("long.wav", steady(0.25, 0.5));
        let bell = studio.world().spawn(Sound::new("long.wav").with_once(true));
        let set_paused = |studio: &mut Studio, is_paused, seconds| {
            studio.world().get_mut::<Sound>(bell).unwrap().paused = is_paused;
            sounding(&studio.hear(seconds))
        };
        let mut heard = set_paused(&mut studio, false, 0.05);
        heard += set_paused(&mut studio, was_paused, 0.05);
        let mut is_paused = was_paused;
        for _ in 0..changes {
            is_paused = !is_paused;
            set_paused(&mut studio, is_paused, 0.0);
        }
        heard += sounding(&studio.microphone.listen(0.03));
        let later = sounding(&studio.microphone.listen(0.1));
        let expected = if is_paused { 0 } else { 4800 };
        assert_eq!(later, expected, "{was_paused}, {changes}");
        // It kept its place, too.
        heard += later + set_paused(&mut studio, false, 0.6);
        assert!(heard.abs_diff(24_000) < 600, "{heard}");
    }
}

#[test]
fn a_sound_fades_in_and_out() -> Result {
    let mut studio = Studio::new();
    let wind = studio.world().spawn(Sound::new("a.wav").with_fade(0.2));
    let rise = studio.hear(0.25);
    assert!(rise.is_sorted() && rise[0][0] < 0.01 && rise[2400][0] < 0.1);
    assert_eq!(rise[11_000], [0.25; 2]);
    studio.world().despawn(wind)?;
    let fall = studio.hear(0.25);
    assert!(fall.iter().rev().is_sorted() && fall[4800][0] > 0.1 && fall[11_000][0] == 0.0);
    Ok(())
}

#[test]
fn a_placed_sound_pans_and_dies_away_as_it_or_the_nearest_listener_moves() -> Result {
    let mut studio = Studio::new();
    let cart = studio.world().spawn(Position::new(400.0, 0.0));
    let wheel = (studio.world()).spawn((Sound::new("a.wav"), Position::new(0.0, 300.0)));
    studio.world().set_parent(wheel, cart)?;
    studio.assert_settles_at([0.25; 2]);
    let one_side = 0.25 * 0.75 * std::f32::consts::SQRT_2;
    studio.world().insert(cart, Position::new(900.0, 0.0))?;
    studio.assert_settles_at([0.0, one_side]);
    studio
        .world()
        .spawn((Camera::default(), Position::new(900.0, 300.0)));
    studio.assert_settles_at([0.25; 2]);
    studio
        .world()
        .spawn((Listener, Position::new(1900.0, 300.0)));
    studio.assert_settles_at([0.0; 2]);
    studio
        .world()
        .spawn((Listener, Position::new(1400.0, 300.0)));
    studio.assert_settles_at([one_side, 0.0]);
    studio.world().despawn(cart)?;
    studio.send(PlaySound::new("b.wav").at(vec2(1400.0, 800.0)));
    studio.assert_settles_at([0.125 * 0.75; 2]);
    Ok(())
}

#[test]
fn buses_multiply_the_games_volumes_by_the_players() {
    let mut studio = Studio::new();
    studio.world().spawn(Sound::new("a.wav"));
    studio.world().spawn(Sound::new("b.wav").with_bus("speech"));
    studio.mixer().set_volume(Mixer::EFFECTS, 0.0);
    studio.assert_settles_at([0.125; 2]);
    studio.mixer().set_volume(Mixer::EFFECTS, 0.5);
    studio.mixer().set_volume(Mixer::MASTER, 0.5);
    (studio.world()).insert_resource(Volumes([("speech".into(), 4.0)].into()));
    studio.assert_settles_at([0.0625 + 0.25; 2]);
}

#[test]
fn a_thousand_one_shots_keep_to_the_limit_and_their_voices_are_freed() {
    let mut studio = Studio::new();
    studio.write("tick.wav", steady(0.01, 0.002));
    // More voices in all than kira has room for at once.
    for _ in 0..40 {
        (0..1000).for_each(|_| studio.send(PlaySound::new("tick.wav")));
        let heard = studio.hear(0.004)[50][0];
        assert!((heard - 0.64).abs() < 1e-3, "{heard}");
        assert_eq!(studio.mixer().voices(), 64);
    }
    assert_eq!(sounding(&studio.hear(0.01)), 0);
    assert_eq!(studio.mixer().voices(), 0);
}

#[test]
fn past_the_limit_the_quietest_gives_way_and_a_loop_comes_back() {
    let mut studio = Studio::new();
    studio.mixer().set_voice_limit(2);
    studio.world().spawn(Sound::new("a.wav").with_volume(0.1));
    studio.world().spawn(Sound::new("a.wav"));
    studio.assert_settles_at([0.275; 2]);
    studio.send(PlaySound::new("b.wav"));
    studio.assert_settles_at([0.375; 2]);
    studio.hear(0.1);
    studio.assert_settles_at([0.275; 2]);
}

#[test]
fn a_mix_that_would_clip_keeps_its_shape() {
    let mut studio = Studio::new();
    studio.write("steps.wav", wav([0.5, 0.25].into_iter().cycle().take(4800)));
    (0..8).for_each(|_| studio.send(PlaySound::new("steps.wav")));
    let heard = studio.hear(0.05);
    assert!(
        heard[2000][0] > 0.9 && (0.4..0.65).contains(&heard[2001][0]),
        "{:?}",
        &heard[2000..2002]
    );
}

#[test]
fn no_number_in_a_sound_spoils_the_mix() {
    for odd in [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        -1.0,
        0.0,
        f32::MAX,
    ] {
        let mut studio = Studio::new();
        studio.write("odd.wav", wav([odd; 100]));
        let sound = || Sound::new("a.wav");
        for sound in [
            sound().with_volume(odd),
            sound().with_speed(odd),
            sound().with_fade(odd),
            sound().with_range(odd),
            Sound::new("odd.wav"),
        ] {
            studio
                .world()
                .spawn((sound.clone(), Position::new(400.0, 300.0)));
            studio.world().spawn((sound, Position::new(odd, odd)));
        }
        (studio.world()).insert_resource(Volumes([("other".into(), odd)].into()));
        studio.world().spawn(sound().with_bus("other"));
        let heard = studio.hear(0.01);
        assert!(
            heard
                .as_flattened()
                .iter()
                .all(|sample| sample.abs() <= 1.0),
            "{odd}"
        );
        assert!(sounding(&heard) > 400, "{odd}");
    }
}

fn bang(time: Res<Time>, mut sounds: EventWriter<PlaySound>) {
    if time.tick() == 2 {
        sounds.send(PlaySound::new("a.wav"));
    }
}

#[test]
fn a_tick_that_is_run_again_is_heard_once() -> Result {
    let mut studio = Studio::new();
    studio.game.add_systems(Tick, bang)?;
    let before = studio.game.snapshot()?;
    for _ in 0..2 {
        studio.game.restore(&before)?;
        studio.game.run_ticks(5)?;
        studio.assert_settles_at([0.25; 2]);
    }
    Ok(())
}

#[test]
fn a_game_has_one_checksum_whether_it_is_heard_or_not() -> Result {
    let (mut studio, mut deaf) = (Studio::new(), quadrille_testing::game(""));
    for game in [&mut studio.game, &mut deaf] {
        game.add_systems(Tick, bang)?;
        game.world_mut().spawn(Sound::new("b.wav"));
        game.run_ticks(3)?;
    }
    studio.assert_settles_at([0.375; 2]);
    assert_eq!(studio.game.checksum()?, deaf.checksum()?);
    studio.game.check_determinism(10).map(drop)
}

#[test]
fn a_reloaded_file_is_heard_and_a_missing_one_is_only_silent() -> Result {
    let mut studio = Studio::new();
    studio.world().spawn(Sound::new("a.wav"));
    studio.world().spawn(Sound::new("lost.wav"));
    studio.world().spawn(Sound::default());
    studio.assert_settles_at([0.25; 2]);
    assert_eq!(studio.game.assets().problems().len(), 1);
    studio.write("a.wav", steady(0.5, 0.1));
    studio.game.assets().reload("a.wav")?;
    studio.assert_settles_at([0.5; 2]);
    Ok(())
}
