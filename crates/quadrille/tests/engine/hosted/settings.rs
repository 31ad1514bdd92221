//! The window's size and mode and the volumes are kept in the profile.

use quadrille::plugin::Rollback;
use serde_json::{Value, json};

use super::*;
use crate::logged;

fn profile(folder: &Folder) -> Result<quadrille::files::Profile> {
    SaveFolder::at(folder.0.path()).profile()
}

fn stored(folder: &Folder, key: &str) -> Result<Option<Value>> {
    profile(folder)?.get(key)
}

fn with_music(volume: f32) -> App {
    let set_up = move |mut mixer: ResMut<Mixer>| {
        mixer.set_volume(Mixer::MUSIC, volume);
        mixer.set_volume(Mixer::EFFECTS, volume);
    };
    app().systems(Start, set_up)
}

fn volumes(game: &Game) -> [f32; 2] {
    let mixer = game.world().resource::<Mixer>().unwrap();
    [Mixer::MUSIC, Mixer::EFFECTS].map(|bus| mixer.volume(bus))
}

#[test]
fn what_the_player_changed_comes_back_and_the_rest_follows_a_patch() -> Result {
    let folder = Folder::with(&[]);
    let mut first = Hosted::new(with_music(0.5), &folder)?;
    first.resize(640.0, 480.0, false);
    first.resize(1900.0, 1000.0, true);
    first.get::<Mixer>().set_volume(Mixer::MUSIC, 0.25);
    let settings = first.get::<WindowSettings>();
    (settings.fullscreen, settings.vsync) = (true, false);
    first.frame(0)?;
    first.resize(1920.0, 1080.0, false);
    first.driver.finish(&mut first.game);
    // Later releases must read these.
    let window = json!({"size": [640, 480], "maximized": true, "fullscreen": true, "vsync": false});
    assert_eq!(stored(&folder, "quadrille:window")?, Some(window));
    let mixer = json!({"music": 0.25});
    assert_eq!(stored(&folder, "quadrille:mixer")?, Some(mixer));

    let mut later = Hosted::new(with_music(0.75), &folder)?;
    assert_eq!(volumes(&later.game), [0.25, 0.75]);
    assert!(!later.get::<WindowSettings>().vsync);
    let screen = Some(vec2(600.0, 600.0));
    let opening = later.driver.opening(&mut later.game, screen);
    assert!(opening.fullscreen && opening.maximized);
    assert_eq!(opening.size, vec2(600.0, 480.0));
    Ok(())
}

#[test]
fn a_drag_is_written_once_it_has_stood_still_or_the_focus_goes() -> Result {
    let folder = Folder::with(&[]);
    let mut hosted = Hosted::new(app(), &folder)?;
    for width in [500.0, 510.0, 520.0] {
        hosted.resize(width, 400.0, false);
        hosted.frame(400)?;
        assert!(!folder.0.path().join("profile.json").exists());
    }
    hosted.frame(500)?;
    let size = json!({"size": [520, 400]});
    assert_eq!(stored(&folder, "quadrille:window")?, Some(size));
    hosted.resize(800.0, 600.0, false);
    hosted.focus(false);
    assert_eq!(stored(&folder, "quadrille:window")?, None);
    Ok(())
}

#[test]
fn a_headless_game_and_one_that_opts_out_neither_restore_nor_store() -> Result {
    let folder = Folder::with(&[]);
    profile(&folder)?.set("quadrille:mixer", &json!({"music": 0.25}))?;
    let before = folder.read("profile.json");

    let machine = crate::Machine(folder.0.path().into());
    let mut headless = with_music(0.5).platform(machine).start()?;
    assert_eq!(volumes(&headless), [0.5; 2]);
    (headless.world_mut().resource_mut::<Mixer>()?).set_volume(Mixer::MUSIC, 0.0);
    headless.frame()?;
    drop(headless);

    let kiosk = with_music(0.5).setup(|game| {
        KeptSettings::of(game).set_enabled(false);
        Ok(())
    });
    let mut kiosk = Hosted::new(kiosk, &folder)?;
    assert_eq!(volumes(&kiosk.game), [0.5; 2]);
    kiosk.resize(500.0, 400.0, false);
    kiosk.driver.finish(&mut kiosk.game);
    assert_eq!(folder.read("profile.json"), before);
    Ok(())
}

#[test]
fn a_useless_value_is_named_and_ignored_and_the_others_hold() -> Result {
    let folder = Folder::with(&[]);
    let window = json!({"size": [0, 99999], "fullscreen": "yes", "vsync": false, "later": 1});
    profile(&folder)?.set("quadrille:window", &window)?;
    let mixer = json!({"music": -3.0, "effects": 0.25});
    profile(&folder)?.set("quadrille:mixer", &mixer)?;
    let (hosted, log) = logged(|| Hosted::new(with_music(0.5), &folder));
    let mut hosted = hosted?;
    for name in ["size", "fullscreen", "music"] {
        assert!(log.contains(&format!("`{name}` of `quadrille:")), "{log}");
    }
    assert_eq!(volumes(&hosted.game), [0.5, 0.25]);
    let opening = hosted.driver.opening(&mut hosted.game, None);
    assert_eq!(opening.size, vec2(800.0, 600.0));
    assert!(!opening.fullscreen && !hosted.get::<WindowSettings>().vsync);
    Ok(())
}

#[test]
fn a_damaged_profile_is_left_as_it_is_and_the_game_goes_on() -> Result {
    let folder = Folder::with(&[("profile.json", "{ damaged")]);
    let (outcome, log) = logged(|| {
        let mut hosted = Hosted::new(app(), &folder)?;
        hosted.resize(500.0, 400.0, false);
        hosted.driver.finish(&mut hosted.game);
        hosted.frame(100)
    });
    outcome?;
    assert!(log.contains("profile.json"), "{log}");
    assert_eq!(folder.read("profile.json"), b"{ damaged");
    Ok(())
}

#[test]
fn a_size_that_the_editor_gave_the_window_is_not_kept() -> Result {
    let folder = Folder::with(&[]);
    let mut hosted = Hosted::new(app(), &folder)?;
    hosted.driver.set_tool_open(true);
    hosted.resize(1360.0, 840.0, false);
    hosted.driver.finish(&mut hosted.game);
    assert_eq!(stored(&folder, "quadrille:window")?, None);
    Ok(())
}

#[test]
fn a_replay_has_the_settings_of_its_recorder_and_leaves_the_watchers_alone() -> Result {
    let options = || {
        let toggle =
            |mut it: ResMut<WindowSettings>, mut mixer: ResMut<Mixer>, mut commands: Commands| {
                commands.spawn(Position::new(f32::from(it.vsync), 0.0));
                it.fullscreen = true;
                mixer.set_volume(Mixer::MUSIC, 0.0);
            };
        app().systems(Tick, toggle)
    };
    let recorders = Folder::with(&[]);
    profile(&recorders)?.set("quadrille:window", &json!({"vsync": false}))?;
    let mut recorder = Hosted::new(options(), &recorders)?;
    recorder.game.record()?;
    recorder.game.run_ticks(2)?;

    let watchers = Folder::with(&[]);
    let mut watcher = Hosted::new(options(), &watchers)?;
    watcher.game.play(recorder.game.recording()?)?;
    watcher.game.run_ticks(2)?;
    assert_eq!(watcher.game.checksum()?, recorder.game.checksum()?);
    assert!(*watcher.get::<WindowSettings>() == WindowSettings::default());
    watcher.driver.finish(&mut watcher.game);
    assert!(!watchers.0.path().join("profile.json").exists());
    Ok(())
}

#[test]
fn the_ticks_of_a_match_read_the_games_settings_whatever_each_player_keeps() -> Result {
    let options = || {
        let note = |mut it: ResMut<WindowSettings>, mut commands: Commands| {
            commands.spawn(Position::new(f32::from(it.vsync), f32::from(it.fullscreen)));
            it.fullscreen = true;
        };
        app().systems(Tick, note)
    };
    for vsync in [false, true] {
        let folder = Folder::with(&[]);
        profile(&folder)?.set("quadrille:window", &json!({"vsync": vsync}))?;
        let mut player = Hosted::new(options(), &folder)?;
        player.game.begin_predicting()?;
        (0..2).try_for_each(|_| player.game.predict(Input::default()))?;
        let world = player.game.world_mut();
        let read = Vec::from_iter(world.query::<&Position>().iter().map(|it| it.0));
        assert_eq!(read, [vec2(1.0, 0.0); 2]);
        let own = player.get::<WindowSettings>();
        assert_eq!((own.vsync, own.fullscreen), (vsync, true));
    }
    Ok(())
}

#[test]
fn a_replay_with_no_record_of_a_volume_reads_the_default_and_not_the_kept_one() -> Result {
    let note = |mixer: Res<Mixer>, mut commands: Commands| {
        commands.spawn(Position::new(mixer.volume(Mixer::MUSIC), 0.0));
    };
    // The first release recorded no volumes, and its ticks did as this one does.
    let assume = |mut commands: Commands| _ = commands.spawn(Position::new(0.5, 0.0));
    let mut recorder = with_music(0.5).systems(Tick, assume).start()?;
    recorder.record()?;
    recorder.run_ticks(2)?;

    let folder = Folder::with(&[]);
    profile(&folder)?.set("quadrille:mixer", &json!({"music": 0.25}))?;
    let mut watcher = Hosted::new(with_music(0.5).systems(Tick, note), &folder)?;
    watcher.game.play(recorder.recording()?)?;
    watcher.game.run_ticks(2)?;
    assert_eq!(watcher.game.checksum()?, recorder.checksum()?);
    assert_eq!(volumes(&watcher.game), [0.25, 0.5]);
    Ok(())
}
