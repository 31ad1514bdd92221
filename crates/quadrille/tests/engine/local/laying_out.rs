//! Where layouts put widgets. The screen is 800×600 with a margin of 20, and the usual gap is 8.

use super::*;

fn places<const N: usize>(layout: &str, children: [&str; N]) -> [[f32; 4]; N] {
    let children = Vec::from_iter(
        children
            .iter()
            .enumerate()
            .map(|(at, it)| format!(r#"{{ "name": "c{at}", "bar": 1, "layout": {{ {it} }} }}"#)),
    );
    let mut player = Player::of(&format!(
        r#"{{ "dock": "bottom_left", "layout": {{ {layout} }}, "children": [{}] }}"#,
        children.join(",")
    ));
    std::array::from_fn(|at| player.bounds(&format!("c{at}")))
}

const SQUARE: &str = r#""width": 50, "height": 50"#;

#[test]
fn a_row_has_padding_gaps_percentages_and_growth() {
    let row = r#""flow": "row", "width": 420, "padding": 10, "gap": 5, "align": "end""#;
    let found = places(
        row,
        [
            SQUARE,
            r#""width": "25%", "height": 20"#,
            r#""width": 0, "grow": 1, "height": 10"#,
        ],
    );
    assert_eq!(
        found,
        [
            [30.0, 30.0, 50.0, 50.0],
            [85.0, 30.0, 100.0, 20.0],
            [190.0, 30.0, 240.0, 10.0]
        ]
    );
}

#[test]
fn a_column_is_as_large_as_its_content_and_stretches_it() {
    let found = places(
        r#""flow": "column""#,
        [r#""width": "15em", "height": 30"#, r#""height": 10"#],
    );
    assert_eq!(
        found,
        [[20.0, 38.0, 300.0, 30.0], [20.0, 20.0, 300.0, 10.0]]
    );
}

#[test]
fn wrapping_and_a_grid_go_on_in_the_next_line() {
    let expected = [
        [20.0, 78.0, 50.0, 50.0],
        [78.0, 78.0, 50.0, 50.0],
        [20.0, 20.0, 50.0, 50.0],
    ];
    assert_eq!(
        places(r#""flow": "wrap", "width": 150"#, [SQUARE; 3]),
        expected
    );
    let cells = places(
        r#""flow": "grid", "columns": 2, "width": 108"#,
        [
            r#""height": 50"#,
            r#""height": 50"#,
            r#""height": 50, "span": 2"#,
        ],
    );
    assert_eq!(cells, [expected[0], expected[1], [20.0, 20.0, 108.0, 50.0]]);
}

#[test]
fn a_label_wraps_and_its_panel_grows_to_hold_it() {
    let height = |width: u32| {
        let label = r#"{ "name": "text", "label": "Mind the gap, please" }"#;
        let mut player = Player::of(&format!(
            r#"{{ "panel": true, "layout": {{ "width": {width}, "padding": 0 }}, "children": [{label}] }}"#
        ));
        assert_eq!(player.bounds("ui"), player.bounds("text"));
        player.bounds("ui")[3]
    };
    assert_eq!([height(400), height(130)], [26.0, 52.0]);
}

#[test]
fn the_safe_area_and_the_players_scale_apply() -> Result {
    let mut player = Player::of(r#"{ "bar": 1, "dock": { "to": "top_left", "size": [100, 10] } }"#);
    player
        .game
        .controls()
        .set_safe_area_insets([30.0, 5.0, 0.0, 0.0]);
    assert_eq!(player.bounds("ui"), [50.0, 565.0, 100.0, 10.0]);
    player.game.transients_mut().insert_resource(UiScale(2.0));
    assert_eq!(player.bounds("ui"), [70.0, 535.0, 200.0, 20.0]);
    Ok(())
}

#[test]
fn nothing_is_laid_out_until_it_changes_and_then_little() -> Result {
    let row = |at| {
        format!(
            r#"{{ "layout": "row", "children": [{{ "name": "l{at}", "label": "0" }}{}] }}"#,
            r#", { "label": "x" }"#.repeat(9)
        )
    };
    let rows = Vec::from_iter((0..20).map(row)).join(",");
    let mut player = Player::of(&format!(
        r#"{{ "layout": "column", "children": [{rows}] }}"#
    ));
    let layouts = |player: &mut Player| {
        player.wait(2);
        player.ask(|ui| ui.layouts())
    };
    let first = layouts(&mut player);
    assert_eq!(layouts(&mut player), first);
    let label = player.find("l7").unwrap();
    player
        .game
        .local_world_mut()
        .insert(label, Label::new("1"))?;
    let more = layouts(&mut player) - first;
    assert!(more > 0 && more < first / 10, "{more} after {first}");
    Ok(())
}
