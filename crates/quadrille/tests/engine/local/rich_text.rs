//! Markup, as it is measured and drawn.

use quadrille::{Image, Picture};

use super::*;

/// The pixels that a text of size 40 covers, with their colours.
fn inked(fields: &str) -> Vec<(u32, u32, Color)> {
    let level = format!(
        r#"{{ "resources": {{ "icons": {{ "coin": "coin.png" }} }}, "entities": [{{ "position": [10, 70], "anchor": [0, 1], "text": {{ "size": 40, "rich": true, {fields} }} }}] }}"#
    );
    let mut player = Player::with(&[("level.json", &level)], |app| app.window_size(300, 80));
    player.game.assets().insert(
        "coin.png",
        Image::from_fn(1, 1, |_, _| Color::YELLOW).unwrap(),
    );
    let picture = Picture::of(&mut player.game).unwrap();
    let all = (0..300).flat_map(|x| (0..80).map(move |y| (x, y)));
    all.map(|(x, y)| (x, y, picture.pixel(x, y).unwrap()))
        .filter(|it| it.2 != Color::BLACK)
        .collect()
}

fn of(markup: &str) -> Vec<(u32, u32, Color)> {
    inked(&format!(r#""string": "{markup}""#))
}

#[test]
fn each_tag_changes_what_it_says() {
    let (plain, right) = (of("HH"), |all: &[(u32, u32, Color)]| all.last().unwrap().0);
    let red = of("H[color=red]H[/color]");
    let xs = |color| Vec::from_iter(red.iter().filter(|it| it.2 == color).map(|it| it.0));
    assert!(xs(Color::WHITE).last().unwrap() < &xs(Color::RED)[0]);
    assert!(of("[b]HH").len() > plain.len() * 9 / 8);
    assert!(right(&of("[i]HH")) > right(&plain) + 2);
    assert!(of("[size=50%]HH").len() < plain.len() / 2);
    assert!(of("[wave]HH") != plain && of("[shake]HH") != plain);
    assert!(
        of("H[icon=coin]")
            .iter()
            .filter(|it| it.2 == Color::YELLOW)
            .count()
            > 900
    );
}

#[test]
fn revealing_goes_by_graphemes_and_moves_nothing() {
    let shown = |count: usize| {
        inked(&format!(
            r#""string": "e\u0301[color=red]W[/color]x", "shown": {count}"#
        ))
    };
    let steps = [0, 1, 2, 3].map(shown);
    assert!(steps[0].is_empty() && steps[1].iter().all(|it| it.2.r == it.2.g));
    for pair in steps.windows(2) {
        let is_kept = |it: &(u32, u32, Color)| {
            pair[1]
                .iter()
                .any(|other| (other.0, other.1) == (it.0, it.1))
        };
        assert!(pair[0].len() < pair[1].len() && pair[0].iter().all(is_kept));
    }
    assert_eq!(steps[3], shown(99));
}

#[test]
fn an_argument_stays_text_and_a_bad_tag_is_shown() {
    let mut player = Player::of("{}");
    let name = "[color=red]{other}[[";
    assert_eq!(
        player.said(
            Words::from("[b]{name}[/b]!")
                .with_arg("name", name)
                .with_arg("other", 1)
                .rich()
        ),
        format!("{name}!")
    );
    assert_eq!(
        player.said(Words::from("[blink]a [[b]").rich()),
        "[blink]a [b]"
    );
    assert_eq!(player.said("[b]plain".into()), "[b]plain");
}

#[test]
fn a_text_is_measured_with_its_markup() -> Result {
    let mut player = Player::of("{}");
    player.game.draw_still()?;
    let measure = player.game.world().resource::<TextMeasure>()?;
    let [plain, colored, large] = ["Word", "[color=red]Word", "[size=32]Word"]
        .map(|it| measure.size(&Text::new(it).rich(), None).unwrap());
    assert!(
        plain == colored && (large / plain - 2.0).abs().max_element() < 0.05,
        "{plain} {large}"
    );
    Ok(())
}

#[test]
fn a_prompt_shows_the_device_in_use_and_follows_rebinding() -> Result {
    let mut player = Player::of(r#"{ "label": { "text": "[prompt=jump] jumps", "rich": true } }"#);
    assert_eq!(player.texts(), ["Space jumps"]);
    player.tap("PadNorth");
    assert_eq!(player.texts(), ["Pad South jumps"]);
    player
        .game
        .world_mut()
        .resource_mut::<Bindings>()?
        .bind(0, JUMP, &[Key::J])?;
    player.tap("K");
    assert_eq!(player.texts(), ["J jumps"]);
    Ok(())
}
