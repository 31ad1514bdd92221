//! Themes' files.

use quadrille::Picture;

use super::*;

const LEVEL: &str = r#"{ "resources": { "theme": { "file": "ui/game.theme" } }, "entities": [{ "local": "ui" }], "prefabs": { "ui": {
    "dialog": { "bare": true }, "children": [{ "name": "a", "button": {} }, { "name": "b", "button": {}, "style": "danger" }] } } }"#;
const THEME: &str = r#"{
    "button": { "color": "blue", "border": 0, "transition": 0.5, "focused": { "color": "lime" } },
    "large": { "is": "label", "text_size": 40 },
    "danger": { "is": "large", "color": "red" } }"#;

fn colors(player: &mut Player) -> [Color; 2] {
    let picture = Picture::of(&mut player.game).unwrap();
    ["a", "b"]
        .map(|name| player.middle(name).as_uvec2())
        .map(|at| picture.pixel(at.x, at.y).unwrap())
}

#[test]
fn styles_inherit_and_states_fade() {
    let mut player = Player::with(&[("level.json", LEVEL), ("ui/game.theme", THEME)], |app| {
        app
    });
    assert_eq!(
        (
            player.bounds("a")[3],
            player.bounds("b")[3],
            player.problems()
        ),
        (42.0, 84.0, String::new())
    );
    assert_eq!(colors(&mut player), [Color::LIME, Color::RED]);
    player.tap("Down");
    colors(&mut player);
    player.wait(13);
    let [between, _] = colors(&mut player);
    assert!(between.g > 60 && between.b > 60, "{between:?}");
    player.wait(40);
    assert_eq!(colors(&mut player), [Color::BLUE, Color::LIME]);
}

#[test]
fn an_edited_theme_shows_and_a_broken_one_is_reported_with_its_place() {
    let mut player = Player::with(&[("level.json", LEVEL), ("ui/game.theme", THEME)], |app| {
        app
    });
    player
        .folder
        .write("ui/game.theme", THEME.replace("red", "yellow"));
    player.game.assets().reload("ui/game.theme").unwrap();
    player.game.assets().finish();
    player.wait(1);
    assert_eq!(colors(&mut player)[1], Color::YELLOW);

    for (wrong, cause) in [
        (THEME.replace("border", "bordr"), "game.theme:2:"),
        (
            THEME.replace(r#""is": "large""#, r#""is": "danger""#),
            "starts from itself",
        ),
    ] {
        let mut player = Player::with(&[("level.json", LEVEL), ("ui/game.theme", &wrong)], |app| {
            app
        });
        assert_has(&player.problems(), &[cause]);
    }
}
