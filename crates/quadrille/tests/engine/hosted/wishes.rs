//! What a game asks of its window reaches the host, once.

use quadrille::{Color, Image};

use super::*;

#[test]
fn a_title_is_shown_once_as_plain_text_and_leaves_the_games_own() -> Result {
    let mut hosted = Hosted::new(app(), &Folder::with(&[]))?;
    assert_eq!(hosted.frame(0)?, [Call::Title("Hosted".into())]);
    hosted.get::<GameWindow>().set_title("Lap\0 2\n");
    assert_eq!(hosted.frame(0)?, [Call::Title("Lap 2".into())]);
    hosted.get::<GameWindow>().set_title("Lap 2");
    assert_eq!(hosted.frame(0)?, []);
    hosted.get::<GameWindow>().set_title("é".repeat(1000));
    assert_eq!(hosted.frame(0)?, [Call::Title("é".repeat(256))]);
    assert_eq!(hosted.game.title(), "Hosted");
    Ok(())
}

#[test]
fn an_icon_has_straight_colours_and_a_large_cursor_is_shrunk_with_its_hotspot() -> Result {
    let mut hosted = Hosted::new(app().icon("glass"), &Folder::with(&[]))?;
    let assets = hosted.game.assets();
    assets.insert("glass", Image::new(1, 1, vec![255, 0, 255, 51])?);
    assets.insert("wide", Image::from_fn(256, 2, |_, _| Color::WHITE)?);
    let image = |size: [u32; 2], rgba| WindowImage {
        size: size.into(),
        rgba,
    };
    let icon = image([1, 1], vec![255, 0, 255, 51]);
    assert_eq!(hosted.frame(0)?[1..], [Call::Icon(Some(icon))]);

    let cursor = hosted.get::<MouseCursor>();
    (cursor.image, cursor.hotspot) = (Some("wide".into()), [100, 900].into());
    let look = CursorLook::Image {
        image: image([128, 1], vec![255; 128 * 4]),
        hotspot: [50, 0].into(),
    };
    assert_eq!(hosted.frame(0)?, [Call::Cursor(look)]);
    assert_eq!(hosted.frame(0)?, []);
    Ok(())
}

#[cfg(feature = "render")]
#[test]
fn a_check_names_a_missing_icon() -> Result {
    let mut game = app().icon("no-such-icon.png").start()?;
    game.check()?;
    let problems = game.problems();
    assert!(
        matches!(&problems[..], [only] if only.contains("no-such-icon.png")),
        "{problems:?}"
    );
    Ok(())
}

#[test]
fn a_locked_cursor_is_let_go_for_another_window_and_for_the_editor() -> Result {
    let mut hosted = Hosted::new(app(), &Folder::with(&[]))?;
    hosted.frame(0)?;
    hosted.get::<MouseCursor>().grab = CursorGrab::Locked;
    let held = [
        Call::Grab(CursorGrab::Locked),
        Call::Cursor(CursorLook::Hidden),
    ];
    let free = [
        Call::Grab(CursorGrab::Free),
        Call::Cursor(CursorLook::System),
    ];
    assert_eq!(hosted.frame(0)?, held);
    hosted.focus(false);
    assert_eq!(hosted.frame(0)?, free);
    hosted.focus(true);
    assert_eq!(hosted.frame(0)?, held);
    hosted.driver.set_tool_open(true);
    assert_eq!(hosted.frame(0)?, free);
    Ok(())
}

#[test]
fn a_size_is_held_to_the_limits_and_waits_for_fullscreen_to_end() -> Result {
    let mut hosted = Hosted::new(app().fullscreen(true), &Folder::with(&[]))?;
    hosted.get::<GameWindow>().set_size(0, u32::MAX);
    assert_eq!(hosted.frame(0)?[1..], [Call::Fullscreen(true)]);
    hosted.driver.report_fullscreen(&mut hosted.game, false);
    assert!(!hosted.get::<WindowSettings>().fullscreen);
    assert_eq!(hosted.frame(0)?, [Call::Size(vec2(64.0, 8192.0))]);
    Ok(())
}

#[test]
fn the_clipboard_takes_text_up_to_its_limit_both_ways() -> Result {
    let mut hosted = Hosted::new(app(), &Folder::with(&[]))?;
    let too_long = "x".repeat(Clipboard::MAX_BYTES + 1);
    let clipboard = hosted.get::<Clipboard>();
    clipboard.copy("code")?;
    let error = clipboard.copy(&too_long).unwrap_err().to_string();
    assert!(error.contains("1048577 bytes"), "{error}");
    clipboard.request_paste();
    assert_eq!(
        hosted.frame(0)?[1..],
        [Call::Copy("code".into()), Call::Paste]
    );
    assert!(hosted.get::<Clipboard>().pasted().is_none());

    hosted.driver.report_paste(&mut hosted.game, Ok(too_long));
    assert_eq!(hosted.frame(0)?, []);
    let error = hosted.get::<Clipboard>().pasted().unwrap().unwrap_err();
    assert!(error.to_string().contains("limit is 1048576"), "{error}");
    Ok(())
}

#[test]
fn with_no_window_a_paste_is_answered_with_an_error() -> Result {
    let mut game = app().start()?;
    (game.transients_mut().resource_mut::<Clipboard>()?).request_paste();
    game.frame()?;
    let pasted = game.world().resource::<Clipboard>()?.pasted().unwrap();
    let error = pasted.unwrap_err().to_string();
    assert_eq!(error, "cannot paste: the game has no window");
    Ok(())
}
