//! A game that logs all that it hears from its host, and has a key for each thing that it can ask.

use quadrille::local::LocalFrame;
use quadrille::prelude::*;
use quadrille::ui::{Edited, TextField};
use quadrille::window::{Clipboard, CursorGrab, GameWindow, MouseCursor, Rumble};
use tracing::info;

const JUMP: Action = Action::new("jump", &[Key::Space]);

/// What a save holds: how often N has been pressed.
#[resource]
struct Count(u32);

fn log_input(input: Res<Input>, cursor: Res<MouseCursor>) {
    for key in [
        Key::A,
        Key::MouseLeft,
        Key::MouseRight,
        Key::PadSouth,
        Key::LeftStickUp,
    ] {
        if input.pressed(key) {
            info!(
                "pressed {key:?} by {:.1} at {:?}",
                input.value(key),
                input.pointer()
            );
        }
        if input.released(key) {
            info!("released {key:?}");
        }
    }
    if input.pressed(JUMP) {
        info!("jumped");
    }
    for touch in (input.touches().iter()).filter(|touch| touch.phase != TouchPhase::Held) {
        info!(
            "finger {} {:?} at {}",
            touch.id, touch.phase, touch.position
        );
    }
    for (name, by) in [("wheel", input.wheel()), ("motion", cursor.motion())] {
        if by != Vec2::ZERO {
            info!("{name} {by}");
        }
    }
}

fn work_window(
    (input, time): (Res<Input>, Res<Time>),
    (mut window, mut settings): (ResMut<GameWindow>, ResMut<WindowSettings>),
    (mut cursor, mut clipboard): (ResMut<MouseCursor>, ResMut<Clipboard>),
    mut rumbles: EventWriter<Rumble>,
) -> Result {
    if input.pressed(Key::T) {
        window.set_title("<b>Probed</b>");
        window.set_icon("assets/dot.png");
        (cursor.image, cursor.hotspot) = (Some("assets/dot.png".into()), [1, 2].into());
    }
    cursor.hidden ^= input.pressed(Key::H);
    if input.pressed(Key::L) {
        cursor.grab = CursorGrab::Locked;
    }
    settings.fullscreen ^= input.pressed(Key::F);
    if input.pressed(Key::Q) {
        window.ask_before_closing(true);
    }
    if input.pressed(Key::C) {
        clipboard.copy("copied 文字")?;
    }
    if input.pressed(Key::V) {
        clipboard.request_paste();
    }
    if let Some(text) = clipboard.pasted() {
        info!(
            "pasted {}",
            text.unwrap_or_else(|cause| format!("nothing: {cause}"))
        );
    }
    if input.pressed(Key::R) {
        rumbles.send(Rumble::new(0, 0.5, 0.25));
    }
    if input.pressed(Key::I) {
        info!(
            "size {:?}, fullscreen {}",
            window.size(),
            settings.fullscreen
        );
    }
    if window.lost_focus() || window.gained_focus() {
        info!("focus {} at {:.2} s", window.has_focus(), time.elapsed());
    }
    Ok(())
}

fn work_game(
    (input, window): (Res<Input>, Res<GameWindow>),
    (mut count, mut saves, mut mixer): (ResMut<Count>, ResMut<Saves>, ResMut<Mixer>),
) -> Result {
    count.0 += u32::from(input.pressed(Key::N));
    for outcome in saves.outcomes() {
        info!("{outcome:?}, with a count of {}", count.0);
    }
    // At a count of 3 it also saves as the player leaves.
    if input.pressed(Key::S) || count.0 == 3 && window.lost_focus() {
        saves.save("first");
    }
    if input.pressed(Key::O) {
        saves.load("first");
    }
    if input.pressed(Key::M) {
        info!("the music was at {}", mixer.volume(Mixer::MUSIC));
        mixer.set_volume(Mixer::MUSIC, 0.0);
    }
    assert!(!input.pressed(Key::P), "it was <i>asked</i> to");
    match input.pressed(Key::E) {
        true => Err("a system gave up".into()),
        false => Ok(()),
    }
}

fn work_field(
    input: Res<Input>,
    edits: EventReader<Edited>,
    fields: Query<&TextField>,
    mut commands: Commands,
) {
    if input.pressed(Key::U) {
        commands.spawn(TextField::default());
    }
    for field in edits
        .iter()
        .filter(|it| it.is_submitted)
        .filter_map(|it| fields.get(it.field))
    {
        info!("typed {}", field.value);
    }
}

fn main() -> quadrille::Result {
    App::new("Probe")
        // The size of the gallery of effects. Scaled, two drivers round its texels differently.
        .window_size(960, 600)
        .resource(Count(0))
        .resource(Music::new("assets/tone.wav"))
        .actions([JUMP])
        .resource(TouchControls::new([TouchControl::button(JUMP, "Jump")]))
        .preload(["assets/dot.png"])
        .spawn((
            Position::new(100.0, 100.0),
            Size::new(50.0, 50.0),
            Color::RED,
        ))
        .systems(Tick, (log_input, work_window, work_game))
        .systems(LocalFrame, work_field)
        .run_cli()
}
