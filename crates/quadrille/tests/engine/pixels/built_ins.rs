//! The effects on an entity that need no shader.

use quadrille::effects::*;

use super::*;

#[test]
fn a_flash_keeps_the_shape_reaches_children_and_shares_a_call_with_plain_sprites() {
    let level = r##"[
        { "size": [2, 2], "sprite": "notch.png", "flash": "white" },
        { "position": [2, 0], "size": [2, 2], "sprite": "four.png" },
        { "position": [4, 0], "flash": "magenta", "children": [{ "size": [2, 2], "sprite": "notch.png" }] }
    ]"##;
    let mut game = game(6, 2, level);
    game.assets().insert("notch.png", image(&["r ", "by"]));
    assert_eq!(game.draw_still().unwrap().draw_calls(), 1);
    assert_eq!(rows(&picture_of(&mut game)), ["w.rgm.", "wwbymm"]);
}

#[test]
fn a_timed_flash_is_seen_whole_and_then_fades_and_goes() -> Result {
    let mut game = game(
        1,
        1,
        r#"{ "size": [1, 1], "color": "red", "flash": { "color": "blue", "seconds": 0.5 } }"#,
    );
    for (ticks, color) in [(1, [0, 0, 255]), (15, [127, 0, 128]), (16, [255, 0, 0])] {
        game.run_ticks(ticks)?;
        assert_row(&picture_of(&mut game), &[color]);
    }
    assert!(game.world_mut().query::<&Flash>().is_empty());
    Ok(())
}

#[test]
fn an_outline_and_a_shadow_follow_the_frame_and_never_show_its_neighbours() {
    let sheet = image(&["mmmmmm", "m r gm", "mr  gm", "mmmmmm"]);
    let level = r#"[
        { "position": [1, 1], "size": [2, 2], "sprite": { "image": "sheet.png", "region": [1, 1, 2, 2] }, "outlined": "white" },
        { "position": [5, 1], "size": [2, 2], "sprite": { "image": "sheet.png", "region": [3, 1, 2, 2], "flip_x": true },
          "outlined": { "color": "white", "width": 1.5 } },
        { "position": [9, 2], "size": [2, 2], "sprite": { "image": "sheet.png", "region": [1, 1, 2, 2] },
          "drop_shadow": { "offset": [1, -2], "color": "blue" } },
        { "position": [14, 1], "size": [1, 2], "color": "red", "outlined": "yellow" }
    ]"#;
    let mut game = game(16, 4, level);
    game.assets().insert("sheet.png", sheet);
    let expected = [
        "..w.www...r..yyy",
        ".wrwwgw..r...yry",
        "wrw.wgw....b.yry",
        ".w..www...b..yyy",
    ];
    assert_eq!(rows(&picture_of(&mut game)), expected);
}

#[test]
fn a_shapes_outline_is_a_band_that_leaves_its_inside_alone() {
    let level = r##"{ "position": [20, 20], "shape": { "circle": 10 }, "color": "#f00", "outlined": { "color": "blue", "width": 4 },
        "children": [{ "position": [30, -10], "shape": { "polygon": [[0, 0], [20, 0], [20, 20], [0, 20]] }, "color": "#f00" }] }"##;
    assert_near(&shot(80, 40, level), 1.0, |at| {
        let square = (at - vec2(60.0, 20.0)).abs() - 10.0;
        let square = square.max(Vec2::ZERO).length() + square.max_element().min(0.0);
        match (at.distance(vec2(20.0, 20.0)) - 10.0).min(square) {
            ..-1.0 => Some([255.0, 0.0, 0.0]),
            1.0..3.0 => Some([0.0, 0.0, 255.0]),
            5.0.. => Some([0.0; 3]),
            _ => None,
        }
    });
}

#[test]
fn text_has_its_outline_behind_all_of_its_letters_and_its_shadow_behind_that() {
    let text = r#""position": [50, 30], "text": { "string": "Will", "size": 32 }"#;
    let plain = shot(100, 60, &format!("{{ {text} }}"));
    let styles = r#""outlined": { "color": "red", "width": 3 }, "drop_shadow": { "offset": [0, -8], "color": "blue" }"#;
    let styled = shot(100, 60, &format!("{{ {text}, {styles} }}"));
    let solid = Vec::from_iter(pixels(&plain).filter(|it| it.2 == Color::WHITE));
    assert!(solid.len() > 30);
    for &(x, y, _) in &solid {
        assert_eq!(styled.pixel(x, y), Some(Color::WHITE));
        assert_eq!(
            [x - 3, x + 3].map(|x| styled.pixel(x, y).unwrap().r),
            [255; 2]
        );
        let below = styled.pixel(x, y - 11).unwrap();
        assert!(u32::from(below.r) + u32::from(below.b) >= 254, "{below:?}");
    }
    let lit = Vec::from_iter(pixels(&plain).filter(|it| it.2 != Color::BLACK));
    for (x, y, _) in pixels(&styled).filter(|it| it.2.r > 0) {
        assert!(
            lit.iter()
                .any(|it| it.0.abs_diff(x).pow(2) + it.1.abs_diff(y).pow(2) < 16)
        );
    }
}

#[test]
fn dissolve_takes_more_as_it_rises_and_its_holes_move_with_the_entity() {
    let left = |amount: f32, x: u32| {
        let level = format!(
            r#"{{ "position": [{x}, 0], "size": [40, 40], "color": "white", "dissolve": {{ "amount": {amount}, "edge": "red" }} }}"#
        );
        let picture = shot(50, 40, &level);
        Vec::from_iter(
            pixels(&picture)
                .filter(|it| it.2 != Color::BLACK)
                .map(|it| (it.0 - x, it.1, it.2)),
        )
    };
    let [none, some, more, all] = [0.0, 0.4, 0.6, 1.0].map(|amount| left(amount, 0));
    assert!(none.len() == 1600 && none.iter().all(|it| it.2 == Color::WHITE) && all.is_empty());
    assert!(
        (900..1300).contains(&some.len()) && (300..700).contains(&more.len()),
        "{} {}",
        some.len(),
        more.len()
    );
    assert!(
        more.iter()
            .all(|it| some.contains(&(it.0, it.1, Color::WHITE)))
    );
    assert!(some.iter().any(|it| it.2 == Color::RED));
    assert_eq!(left(0.4, 7), some);
}

#[test]
fn a_palette_swaps_exact_colours_from_a_list_or_an_images_row() {
    let level = r#"[
        { "size": [2, 2], "sprite": "four.png", "palette": [["red", "white"], ["yellow", "red"]] },
        { "position": [2, 0], "size": [2, 2], "sprite": "four.png", "palette": { "image": "rows.png", "row": 2 } },
        { "position": [4, 0], "size": [2, 2], "sprite": { "image": "four.png", "filter": "linear" }, "palette": [["lime", "white"]] }
    ]"#;
    let mut game = game(6, 2, level);
    game.assets().insert("rows.png", image(&["gb", "rr", "mw"]));
    assert_eq!(rows(&picture_of(&mut game)), ["wgrmrw", "brwyby"]);
}

#[test]
fn greyscale_and_the_blends_give_their_formulas() {
    let level = r##"{ "resources": { "background": [200, 100, 50] }, "entities": [
        { "position": [0, 0], "size": [1, 1], "color": [255, 100, 0], "greyscale": 1 },
        { "position": [1, 0], "size": [1, 1], "color": [255, 100, 0], "greyscale": 0.5 },
        { "position": [2, 0], "size": [1, 1], "color": [102, 255, 0], "blend": "multiply" },
        { "position": [3, 0], "size": [1, 1], "color": [102, 255, 0], "blend": "screen" },
        { "position": [4, 0], "size": [1, 1], "color": [0, 0, 0, 51], "blend": "multiply" },
        { "position": [5, 0], "size": [1, 1], "color": [10, 20, 30], "blend": "add" }
    ] }"##;
    let expected = [
        [126, 126, 126],
        [190, 113, 63],
        [80, 100, 0],
        [222, 255, 50],
        [160, 80, 40],
        [210, 120, 80],
    ];
    assert_row(&shot(6, 1, level), &expected);
}

#[test]
fn a_gradient_runs_across_what_the_entity_draws() {
    let level = r#"[
        { "size": [20, 20], "gradient": ["red", "blue"] },
        { "position": [20, 0], "size": [20, 20], "sprite": "white.png", "gradient": { "colors": ["black", "red", "yellow"], "direction": [1, 0] } },
        { "position": [40, 0], "size": [20, 20], "color": "lime", "gradient": { "colors": ["white", "black"], "radial": true } }
    ]"#;
    let mut game = game(60, 20, level);
    game.assets().insert("white.png", image(&["w"]));
    assert_near(&picture_of(&mut game), 1.0, |at| {
        let parts = match at.x {
            ..20.0 => [at.y / 20.0, 0.0, 1.0 - at.y / 20.0],
            ..40.0 => [(at.x - 20.0) / 10.0, (at.x - 30.0) / 10.0, 0.0],
            _ => [0.0, 1.0 - at.distance(vec2(50.0, 10.0)) / 10.0, 0.0],
        };
        Some(parts.map(|it| it * 255.0))
    });
}

#[test]
fn marked_entities_keep_their_place_in_the_order_among_plain_ones() {
    let mut game = game(12, 1, "[]");
    for x in 0..12u8 {
        let color = [Color::RED, Color::BLUE][usize::from(x % 2)];
        let square = game
            .world_mut()
            .spawn(rect(x.into(), 0.0, 12.0, 1.0, color));
        if x % 3 == 1 {
            game.world_mut()
                .insert(square, Flash::new(Color::WHITE))
                .unwrap();
        }
    }
    assert_eq!(rows(&picture_of(&mut game)), ["rwrbwbrwrbwb"]);
}

#[test]
fn a_sliced_sprite_and_a_translucent_polygon_have_an_even_outline_only_outside() {
    let level = r##"[
        { "position": [1, 1], "size": [9, 4], "sprite": { "image": "panel.png", "slice": [1, 1, 1, 1] }, "outlined": { "color": "white", "width": 1.5 } },
        { "position": [13, 1], "shape": { "polygon": [[0, 0], [0, 4], [6, 4], [6, 0]] }, "color": "#000", "blend": "add", "outlined": "white" }
    ]"##;
    let mut game = game(20, 6, level);
    game.assets()
        .insert("panel.png", image(&["rrr", "rbr", "rrr"]));
    let rows = rows(&picture_of(&mut game));
    let panel = [
        "wwwwwwwwwww",
        "wrrrrrrrrrw",
        "wrbbbbbbbrw",
        "wrbbbbbbbrw",
        "wrrrrrrrrrw",
        "wwwwwwwwwww",
    ];
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[..11])), panel);
    assert_eq!(
        [&rows[0][13..19], &rows[2][12..], &rows[5][13..19]],
        ["wwwwww", "w......w", "wwwwww"]
    );
}

#[test]
fn a_trail_has_a_shadow_and_a_gradient_and_a_small_sprite_dissolves_texel_by_texel() -> Result {
    let level = r#"[
        { "position": [-20, 5], "velocity": [60, 0], "drop_shadow": { "offset": [0, -4], "color": "lime" }, "gradient": ["red", "red", "blue", "blue"],
          "trail": { "seconds": 0.5, "width": [2, 2], "color": ["white", "white"] } },
        { "position": [50, 0], "size": [1, 1], "scale": [8, 8], "sprite": "white.png", "dissolve": { "amount": 0.5, "grain": 0.1 } }
    ]"#;
    let mut game = game(58, 8, level);
    game.assets().insert("white.png", image(&["wwwwwwww"; 8]));
    game.run_ticks(60)?;
    let rows = rows(&picture_of(&mut game));
    assert_eq!(
        String::from_iter(rows.iter().map(|row| &row[20..21])),
        "..rb..gg"
    );
    assert!(
        (16..48).contains(&rows.concat().matches('w').count()),
        "{rows:#?}"
    );
    Ok(())
}
