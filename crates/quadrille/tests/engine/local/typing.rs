//! Text fields.

use quadrille::Typed;

use super::*;

const FORM: &str = r#"{ "dialog": {}, "children": [
    { "name": "name", "text_field": { "text": "Name", "max_length": 12 }, "sends": { "buy": { "item": "$value", "count": 1 } } },
    { "name": "ok", "button": { "text": "OK", "keys": ["O"] } } ] }"#;

fn type_in(player: &mut Player, typed: impl IntoIterator<Item = Typed>) -> String {
    typed
        .into_iter()
        .for_each(|it| player.game.controls().type_text(it));
    player.wait(2);
    player.get::<TextField>("name").value.clone()
}

fn text(text: &str) -> Typed {
    Typed::Text(text.into())
}

#[test]
fn typing_edits_by_graphemes_and_no_key_gets_past_the_field() {
    let mut player = Player::of(FORM);
    type_in(&mut player, [text("Zoe\u{301}"), text("y")]);
    assert_eq!(player.tap("O Space Left Backspace Home Delete"), [""; 0]);
    assert_eq!(type_in(&mut player, [text("$J")]), "$Joy");
    assert_eq!(player.tap("Enter"), ["name done"]);
    assert_eq!(player.ledger(), ["0: 1 $Joy"]);
    assert_eq!(
        type_in(
            &mut player,
            [Typed::SelectAll, text("a\nb\tc and far too much")]
        ),
        "abc and far "
    );
}

#[test]
fn shift_and_the_mouse_select() {
    let mut player = Player::of(FORM);
    type_in(&mut player, [text("one two")]);
    player.game.controls().press(Key::ShiftLeft);
    player.tap("Left Left Left");
    player.game.controls().release(Key::ShiftLeft);
    assert_eq!(type_in(&mut player, [text("2")]), "one 2");
    let ([x, ..], middle) = (player.bounds("name"), player.middle("name"));
    player.stroke(false, &[middle, middle.with_x(x + 2.0)]);
    assert_eq!(type_in(&mut player, [text("x")]), "x");
}

#[test]
fn an_input_method_composes_at_the_caret_and_its_keys_are_its_own() {
    let mut player = Player::of(FORM);
    let [start, _] = player.game.controls().caret().unwrap();
    assert_eq!(
        type_in(&mut player, [text("A"), Typed::Composing("nihon".into())]),
        "A"
    );
    assert!(player.game.controls().caret().unwrap()[0].x > start.x + 40.0);
    assert_eq!(player.tap("Backspace Enter Down"), [""; 0]);
    assert_eq!(
        type_in(&mut player, [Typed::Composing(String::new()), text("日本")]),
        "A日本"
    );
    player.tap("Down");
    assert_eq!(
        (player.focused(0), player.game.controls().caret()),
        ("ok".into(), None)
    );
}

#[test]
fn a_gamepad_and_a_finger_type_on_a_keyboard_on_the_screen() {
    let mut player = Player::of(FORM);
    player.tap("PadSouth PadDown PadSouth PadRight PadSouth");
    assert_eq!(player.get::<TextField>("name").value, "qw");

    let mut player = Player::of(FORM);
    let field = player.middle("name");
    player.stroke(true, &[field]);
    let buttons = player
        .game
        .local_world()
        .query_ref::<(Entity, &Button), ()>();
    let key = buttons.iter().find(|it| it.1.text == "k").unwrap().0;
    let [x, y, ..] = player.bounds_of(key).unwrap();
    player.stroke(true, &[vec2(x, y) + 9.0]);
    assert_eq!(player.get::<TextField>("name").value, "k");
}

#[test]
fn a_field_that_is_left_sends_what_was_typed_once() {
    let mut player = Player::of(FORM);
    type_in(&mut player, [text("Bo")]);
    player.click("ok");
    player.tap("Up Down Up");
    type_in(&mut player, [text("b")]);
    player.tap("Enter Down");
    assert_eq!(player.ledger(), ["0: 1 Bo", "0: 1 Bob"]);
}
