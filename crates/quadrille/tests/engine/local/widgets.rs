//! Each widget, by the keyboard, a gamepad, the mouse and a finger.

use quadrille::window::{AccessRequest, AccessRole, ScreenReader};

use super::*;

const FORM: &str = r#"{ "dialog": "Form", "children": [
    { "name": "go", "button": {}, "layout": "row", "children": [{ "name": "caption", "label": "Go" }] },
    { "name": "hints", "toggle": "Hints", "tooltip": "Shows tips" },
    { "layout": "row", "children": [{ "name": "easy", "radio": { "text": "Easy", "on": true } }, { "name": "hard", "radio": "Hard" }] },
    { "name": "volume", "slider": { "max": 4, "step": 1 } },
    { "name": "hero", "drop_down": { "options": ["Ann", "Bo", "Cy"] } },
    { "name": "pages", "tabs": ["One", "Two"], "children": [{ "name": "first", "label": "1" }, { "name": "second", "label": "2" }] } ] }"#;
const WORKED: [&str; 6] = [
    "go by 0",
    "hints true",
    "hard 1",
    "volume 2",
    "hero 1",
    "pages 1",
];

fn assert_is_filled_in(player: &mut Player) {
    assert_eq!(
        [
            player.get::<Radio>("easy").on,
            player.get::<Radio>("hard").on
        ],
        [false, true]
    );
    assert!(player.get::<Toggle>("hints").on && player.get::<DropDown>("hero").selected == 1);
    assert_eq!(player.texts(), ["Go", "2"]);
    assert_eq!(player.ledger(), [""; 0]);
}

#[test]
fn the_keyboard_and_a_gamepad_work_each_widget() {
    let keys =
        "Enter Down Enter Down Left Right Enter Down Right Right Down Enter Down Enter Down Right";
    let pad = keys.replace("Enter", "South").replace(' ', " Pad");
    for keys in [keys, &format!("Pad{pad}")] {
        let mut player = Player::of(FORM);
        let mut heard = player.tap(keys);
        heard.retain(|it| it != "volume 1");
        assert_eq!(heard, WORKED);
        assert_is_filled_in(&mut player);
    }
}

#[test]
fn the_mouse_and_a_finger_work_each_widget() {
    for is_finger in [false, true] {
        let mut player = Player::of(FORM);
        let mut points = ["caption", "hints", "hard", "volume", "hero"]
            .map(|it| player.middle(it))
            .to_vec();
        let ([_, below, _, row], [x, y, width, height]) =
            (player.bounds("hero"), player.bounds("pages"));
        points.extend([
            vec2(400.0, below - 1.5 * row),
            vec2(x + width * 0.75, y + height - 10.0),
        ]);
        let heard = Vec::from_iter(
            points
                .into_iter()
                .flat_map(|it| player.stroke(is_finger, &[it])),
        );
        assert_eq!(heard, WORKED);
        assert_is_filled_in(&mut player);
    }
}

#[test]
fn a_press_that_leaves_its_button_is_no_click() {
    let mut player = Player::of(FORM);
    let start = player.middle("go");
    assert_eq!(player.stroke(false, &[start, vec2(5.0, 5.0)]), [""; 0]);
}

#[test]
fn a_dialog_takes_all_input_from_what_is_under_it() {
    let level = r#"{ "prefabs": {
        "sure": { "dialog": "Sure?", "children": [{ "name": "yes", "button": "Yes", "closes": true }] },
        "ui": { "name": "quit", "button": "Quit", "dock": "top_left", "opens": "sure" } }, "entities": [{ "local": "ui" }] }"#;
    let mut player = Player::with(&[("level.json", level)], |app| app);
    assert_eq!(
        [player.click("quit"), player.click("quit")],
        [vec!["quit by 0"], vec![]]
    );
    assert_eq!(
        [player.tap("Enter"), player.click("quit")],
        [["yes by 0"], ["quit by 0"]]
    );
}

const BAG: &str = r#"{ "dialog": {}, "layout": { "flow": "grid", "columns": 2 }, "children": [
    { "name": "sword", "panel": true, "dock": { "size": [60, 60] }, "draggable": "weapon" },
    { "name": "head", "panel": true, "dock": { "size": [60, 60] }, "drop_target": "hat" },
    { "name": "spare", "button": "-", "dock": { "size": [60, 60] } },
    { "name": "hand", "panel": true, "dock": { "size": [60, 60] }, "drop_target": "weapon",
      "sends": { "buy": { "item": "$dragged.name", "count": 1 } } } ] }"#;

#[test]
fn each_device_drags_and_drops_onto_what_takes_it() {
    let mut player = Player::of(BAG);
    let [sword, head, hand] = ["sword", "head", "hand"].map(|it| player.middle(it));
    for (keys, back) in [
        ("Enter Right Down Enter", "Up Left"),
        ("PadSouth PadDown PadRight PadSouth", "Up Left"),
    ] {
        assert_eq!(player.tap(keys), ["sword on hand"]);
        player.tap(back);
    }
    assert_eq!(
        player.tap("Enter Right Enter Left Enter Escape Right Down Enter"),
        [""; 0]
    );
    for is_finger in [false, true] {
        assert_eq!(
            player.stroke(is_finger, &[sword, head, hand]),
            ["sword on hand"]
        );
        assert_eq!(player.stroke(is_finger, &[sword, hand, head]), [""; 0]);
    }
    assert_eq!(player.ledger(), ["0: 1 sword"; 4]);
}

fn long_list() -> Player {
    let mut player = Player::of(
        r#"{ "dialog": {}, "children": [{ "name": "rows", "list": { "row_height": 36 }, "layout": { "height": 200 } }] }"#,
    );
    let rows = player.find("rows").unwrap();
    player
        .game
        .local_world_mut()
        .get_mut::<List>(rows)
        .unwrap()
        .items = (0..10_000).map(|it| it.to_string().into()).collect();
    player.wait(2);
    player
}

#[test]
fn a_long_list_has_few_entities_and_scrolls_by_focus_wheel_and_drag() {
    let mut player = long_list();
    let scrolled = |player: &Player| player.get::<Scroll>("rows").offset.y;
    assert_eq!(
        player.tap(&format!("{}Enter", "Down ".repeat(20))),
        ["? by 0", "rows 20"]
    );
    // Rows are 40 apart, and the last one shown ends at the list's edge.
    assert_eq!(scrolled(&player), 21.0 * 40.0 - 4.0 - 200.0);

    let (before, middle) = (scrolled(&player), player.middle("rows"));
    assert_eq!(
        player.stroke(
            true,
            &[middle, middle + vec2(0.0, 30.0), middle + vec2(0.0, 80.0)]
        ),
        [""; 0]
    );
    assert_eq!(scrolled(&player), before + 80.0);

    player.game.controls().point_at_screen(middle, VIEW);
    player.game.controls().turn_wheel(vec2(0.0, -1e6));
    player.wait(2);
    assert_eq!(
        player.stroke(false, &[middle - vec2(0.0, 90.0)]),
        ["? by 0", "rows 9999"]
    );
    assert!(player.game.local_world().len() < 20);
}

#[test]
fn what_is_scrolled_out_of_sight_is_neither_drawn_nor_clicked() -> Result {
    let mut player = Player::of(
        r#"{ "scroll": "vertical", "dock": { "size": [100, 50] }, "children": [
            { "panel": true, "color": "red", "dock": { "size": [0, 80] } }, { "name": "low", "button": "Low" }] }"#,
    );
    let picture = quadrille::Picture::of(&mut player.game)?;
    assert_eq!(
        [picture.pixel(400, 280), picture.pixel(400, 270)],
        [Some(Color::RED), Some(Color::BLACK)]
    );
    assert_eq!(player.click("low"), [""; 0]);
    Ok(())
}

#[test]
fn a_tooltip_shows_after_a_rest() {
    let [before, after] = [5, 40].map(|ticks| {
        let mut player = Player::of(FORM);
        player.tap("Down");
        player.wait(ticks);
        let list = player.game.draw_still().unwrap();
        list.passes.iter().map(|it| it.quads.len()).sum::<usize>()
    });
    assert!(after >= before + "Showstips".len(), "{before} and {after}");
}

#[test]
fn a_shortcut_follows_its_actions_keys() -> Result {
    let mut player = Player::of(r#"{ "button": "Bag", "shortcut": "jump" }"#);
    assert_eq!(player.tap("Space"), ["ui by 0"]);
    player.game.bindings().bind(0, JUMP, &[Key::J])?;
    assert_eq!(player.tap("Space J"), ["ui by 0"]);
    Ok(())
}

#[test]
fn a_text_that_is_too_long_is_made_to_fit() -> Result {
    let mut player =
        Player::of(r#"{ "button": "Geschwindigkeitsbegrenzung", "dock": { "size": [120, 40] } }"#);
    let picture = quadrille::Picture::of(&mut player.game)?;
    let lit = Vec::from_iter(
        (0..800).filter(|&x| (280..320).any(|y| picture.pixel(x, y).unwrap().r > 100)),
    );
    assert!(
        lit[0] > 340 && lit[lit.len() - 1] < 460 && lit.len() > 50,
        "{lit:?}"
    );
    Ok(())
}

#[test]
fn after_a_page_the_focus_is_on_a_row_in_sight() {
    let mut player = long_list();
    for page in 1..4 {
        let row: usize = player.tap("PageDown Enter")[1]["rows ".len()..]
            .parse()
            .unwrap();
        let first = (player.get::<Scroll>("rows").offset.y / 40.0) as usize;
        assert!(
            first >= 4 * page && (first..first + 6).contains(&row),
            "{row} from {first}"
        );
    }
}

#[test]
fn a_menu_that_was_opened_follows_an_edit_to_its_prefab() -> Result {
    let level = r#"{ "prefabs": { "more": { "dialog": {}, "children": [{ "label": "Old" }] }, "ui": { "button": { "keys": ["M"] }, "opens": "more" } },
        "entities": [{ "name": "owner" }] }"#;
    let mut player = Player::with(&[("level.json", level)], |app| app);
    player.game.local_world_mut().spawn_prefab("ui", ())?;
    player.tap("M");
    player
        .folder
        .write("level.json", level.replace("Old", "New"));
    let save = player.game.save()?;
    player.game.load(&save)?;
    player.wait(2);
    assert_eq!(player.texts(), ["New"]);
    Ok(())
}

#[test]
fn a_sprite_on_a_higher_layer_is_drawn_over_a_widget() -> Result {
    for (layer, expected) in [(-1, Color::RED), (1, Color::BLUE)] {
        let level = format!(
            r#"{{ "prefabs": {{ "ui": {{ "panel": true, "color": "red", "dock": {{ "size": [90, 90] }} }} }}, "entities": [{{ "local": "ui" }},
            {{ "on_screen": true, "position": [390, 290], "size": [20, 20], "color": "blue", "layer": {layer} }}] }}"#
        );
        let mut player = Player::with(&[("level.json", &level)], |app| app);
        assert_eq!(
            quadrille::Picture::of(&mut player.game)?.pixel(400, 300),
            Some(expected)
        );
    }
    Ok(())
}

#[test]
fn a_screen_reader_hears_the_widgets_and_works_them() -> Result {
    let mut player = Player::of(FORM);
    player
        .game
        .transients_mut()
        .resource_mut::<ScreenReader>()?
        .is_active = true;
    player.game.draw_still()?;
    let reader = player
        .game
        .transients_mut()
        .resource_mut::<ScreenReader>()?;
    let toggle = reader
        .nodes
        .iter()
        .find(|it| it.role == AccessRole::Toggle)
        .unwrap();
    assert_eq!(
        (&*toggle.label, &*toggle.description, toggle.is_on),
        ("Hints", "Shows tips", Some(false))
    );
    assert_eq!(
        reader
            .nodes
            .iter()
            .find(|it| Some(it.id) == reader.focus)
            .map(|it| &*it.label),
        Some("Go")
    );
    reader.requests.push((toggle.id, AccessRequest::Click));
    player.game.draw_still()?;
    player.wait(2);
    assert_eq!(player.heard(), ["hints true"]);
    Ok(())
}
