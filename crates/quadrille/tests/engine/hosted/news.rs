//! What happens to the window reaches ticks, and replays, rewinds and matches stay exact.

use quadrille::Replay;
use quadrille::plugin::Rollback;

use super::*;

/// What the ticks have read, a line for each.
#[resource]
#[derive(Default)]
struct Diary(Vec<String>);

fn keep_diary(
    (mut window, cursor): (ResMut<GameWindow>, Res<MouseCursor>),
    (mut clipboard, mixer): (ResMut<Clipboard>, Res<Mixer>),
    mut diary: ResMut<Diary>,
) -> Result {
    window.ask_before_closing(true);
    clipboard.copy("from a tick")?;
    let mut words = vec![mixer.volume(Mixer::MUSIC).to_string()];
    let events = [
        (window.gained_focus(), "gained"),
        (window.lost_focus(), "lost"),
        (!window.has_focus(), "away"),
        (window.close_requested(), "close"),
    ];
    words.extend(events.iter().filter(|it| it.0).map(|it| it.1.to_owned()));
    words.extend(window.size().map(|size| format!("{}×{}", size.x, size.y)));
    words.extend((cursor.motion().x != 0.0).then(|| format!("moved {}", cursor.motion().x)));
    words.extend(clipboard.pasted().transpose()?);
    diary.0.push(words.join(" "));
    Ok(())
}

fn diarist() -> App {
    let set_up = |mut mixer: ResMut<Mixer>, mut cursor: ResMut<MouseCursor>| {
        mixer.set_volume(Mixer::MUSIC, 0.5);
        cursor.grab = CursorGrab::Locked;
    };
    let app = app().resource(Diary::default());
    app.systems(Start, set_up).systems(Tick, keep_diary)
}

fn diary(game: &Game) -> &[String] {
    &game.world().resource::<Diary>().unwrap().0
}

/// Has something of each kind happen, between ticks that `tick` runs.
fn live(hosted: &mut Hosted, tick: fn(&mut Game) -> Result) -> Result {
    hosted.frame(0)?;
    tick(&mut hosted.game)?;
    for by in [2.0, 3.0] {
        (hosted.driver).report_mouse_motion(&mut hosted.game, vec2(by, 0.0));
    }
    (hosted.driver).report_paste(&mut hosted.game, Ok("text".into()));
    tick(&mut hosted.game)?;
    hosted.focus(false);
    hosted.close();
    tick(&mut hosted.game)?;
    hosted.resize(300.0, 200.0, false);
    hosted.get::<Mixer>().set_volume(Mixer::MUSIC, 0.25);
    tick(&mut hosted.game)
}

const DIARY: [&str; 4] = [
    "0.5 gained",
    "0.5 moved 5 text",
    "0.5 lost away close",
    "0.25 away 300×200",
];

#[test]
fn a_replay_hears_the_same_with_no_window_and_in_another_and_copies_nothing() -> Result {
    let mut hosted = Hosted::new(diarist(), &Folder::with(&[]))?;
    hosted.game.record()?;
    live(&mut hosted, Game::tick)?;
    assert_eq!(diary(&hosted.game), DIARY);
    let bytes = hosted.game.recording()?.to_bytes()?;

    let mut headless = diarist().start()?;
    headless.play(Replay::from_bytes("run.replay", &bytes)?)?;
    headless.run_ticks(9)?;
    assert_eq!(diary(&headless), DIARY);

    let mut other = Hosted::new(diarist(), &Folder::with(&[]))?;
    other.game.play(Replay::from_bytes("run.replay", &bytes)?)?;
    other.frame(0)?;
    other.resize(999.0, 999.0, false);
    other.focus(false);
    other.game.run_ticks(9)?;
    assert_eq!(diary(&other.game), DIARY);
    let calls = other.frame(0)?;
    assert!(!calls.iter().any(|call| matches!(call, Call::Copy(_))));
    assert!(other.close());
    Ok(())
}

#[test]
fn a_rewind_hears_the_same_and_leaves_fresh_news_for_the_next_new_tick() -> Result {
    let mut hosted = Hosted::new(diarist(), &Folder::with(&[]))?;
    hosted.game.keep_history(1 << 20)?;
    live(&mut hosted, Game::tick)?;
    hosted.focus(true);
    for ticks in [1, 3, 0, 4] {
        hosted.game.seek(ticks as u64)?;
        assert_eq!(diary(&hosted.game), &DIARY[..ticks]);
    }
    hosted.game.tick()?;
    assert_eq!(diary(&hosted.game)[4], "0.25 gained 300×200");
    Ok(())
}

#[test]
fn the_ticks_of_a_match_hear_nothing_of_this_machine_and_its_frames_do() -> Result {
    let mut hosted = Hosted::new(diarist(), &Folder::with(&[]))?;
    hosted.game.begin_predicting()?;
    live(&mut hosted, |game| game.predict(Input::default()))?;
    assert_eq!(diary(&hosted.game), ["0.5"; 4]);
    assert!(hosted.close());
    let calls = hosted.frame(0)?;
    assert!(!calls.iter().any(|call| matches!(call, Call::Copy(_))));
    assert!(hosted.get::<GameWindow>().lost_focus());
    assert_eq!(hosted.get::<Mixer>().volume(Mixer::MUSIC), 0.25);
    Ok(())
}

#[test]
fn news_waits_for_a_tick_through_frames_that_have_none_and_only_one_frame_sees_it() -> Result {
    let mut hosted = Hosted::new(diarist(), &Folder::with(&[]))?;
    hosted.focus(false);
    for is_first in [true, false] {
        hosted.frame(0)?;
        assert_eq!(hosted.get::<GameWindow>().lost_focus(), is_first);
    }
    hosted.frame(40)?;
    assert_eq!(
        diary(&hosted.game)[..2],
        ["0.5 gained lost away", "0.5 away"]
    );
    Ok(())
}

#[test]
fn a_game_that_does_not_listen_has_the_checksum_of_a_headless_one() -> Result {
    let rumble = |mut rumbles: EventWriter<Rumble>| rumbles.send(Rumble::new(0, 1.0, 1.0));
    let deaf = || app().icon("icon.png").systems(Tick, rumble);
    let mut hosted = Hosted::new(deaf(), &Folder::with(&[]))?;
    live(&mut hosted, Game::tick)?;
    let mut headless = deaf().start()?;
    headless.run_ticks(4)?;
    assert_eq!(hosted.game.checksum()?, headless.checksum()?);
    Ok(())
}

#[test]
fn a_game_that_asks_is_closed_by_the_third_request_in_ten_seconds() -> Result {
    let mut hosted = Hosted::new(app(), &Folder::with(&[]))?;
    assert!(hosted.close());
    hosted.get::<GameWindow>().ask_before_closing(true);
    assert_eq!([hosted.close(), hosted.close()], [false; 2]);
    hosted.frame(10_000)?;
    assert_eq!([(); 3].map(|()| hosted.close()), [false, false, true]);
    Ok(())
}
