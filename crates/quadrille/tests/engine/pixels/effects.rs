//! Effects on a camera and on the screen, and transitions.

use quadrille::effects::*;

use super::*;
use crate::Folder;

fn screen(effects: &str, entities: &str) -> String {
    format!(r#"{{ "resources": {{ "effects": {effects} }}, "entities": [{entities}] }}"#)
}

/// The share of a Gaussian of this deviation that lies within `half` of a point so far from its middle.
fn share_within(half: f32, distance: f32, deviation: f32) -> f32 {
    let steps = (0..400).map(|step| distance - half + (step as f32 + 0.5) * half / 200.0);
    let sum: f32 = steps
        .map(|x| math::exp(-0.5 * (x / deviation).powi(2)))
        .sum();
    sum * half / 200.0 / (deviation * std::f32::consts::TAU.sqrt())
}

/// How a square of this half side in the middle of 128×128 pixels looks at a point, once it is blurred.
fn blurred_square(half: f32, at: Vec2, deviation: f32) -> f32 {
    share_within(half, at.x - 64.0, deviation) * share_within(half, at.y - 64.0, deviation)
}

#[test]
fn blur_is_a_gaussian_at_any_width() {
    for deviation in [2.0, 5.0, 14.0] {
        let square = r#"{ "position": [48, 48], "size": [32, 32], "color": "red" }"#;
        let picture = shot(
            128,
            128,
            &screen(&format!(r#"[{{ "blur": {deviation} }}]"#), square),
        );
        assert_near(&picture, 4.0, |at| {
            Some([255.0 * blurred_square(16.0, at, deviation), 0.0, 0.0])
        });
    }
}

#[test]
fn bloom_adds_a_glow_to_what_is_bright_or_emissive_and_not_covered() {
    let glowing = |extra: &str, color: [f32; 3], glow: f32| {
        let square =
            format!(r#"{{ "position": [56, 56], "size": [16, 16], "color": {color:?} {extra} }}"#);
        let picture = shot(
            128,
            128,
            &screen(
                r#"[{ "bloom": { "radius": 12, "threshold": 0.6 } }]"#,
                &square,
            ),
        );
        assert_near(&picture, 4.0, |at| {
            let own = f32::from((at - 64.0).abs().max_element() < 8.0);
            let spread = (blurred_square(8.0, at, 4.0) + blurred_square(8.0, at, 12.0)) / 2.0;
            Some(color.map(|part| part * own + part * glow * spread * (1.0 - own * part / 255.0)))
        });
    };
    glowing("", [204.0, 100.0, 0.0], 0.5);
    glowing("", [0.0, 100.0, 120.0], 0.0);
    glowing(r#", "emissive": 1"#, [0.0, 100.0, 120.0], 1.0);
    glowing(
        r#", "emissive": 1 }, { "position": [56, 56], "size": [16, 16], "color": [0, 100, 120]"#,
        [0.0, 100.0, 120.0],
        0.0,
    );
}

#[test]
fn a_vignette_keeps_to_its_cameras_viewport() {
    let level = r#"[
        { "camera": { "viewport": [0, 0, 0.5, 1], "background": "white" }, "effects": [{ "vignette": 0.8 }] },
        { "camera": { "viewport": [0.5, 0, 0.5, 1], "background": "white" } }
    ]"#;
    assert_near(&shot(80, 20, level), 1.0, |at| {
        let out =
            (((at / vec2(20.0, 10.0) - 1.0).length() / 2f32.sqrt() - 0.3) / 0.7).clamp(0.0, 1.0);
        let dimmed = if at.x < 40.0 {
            0.8 * out * out * (3.0 - 2.0 * out)
        } else {
            0.0
        };
        Some([255.0 * (1.0 - dimmed); 3])
    });
}

#[test]
fn a_table_grades_colours_between_its_entries_too() {
    let squares = r#"{ "size": [1, 1], "color": [200, 30, 100] }, { "position": [1, 0], "size": [1, 1], "color": "blue" }"#;
    let mut game = game(2, 1, &screen(r#"[{ "grade": "turn.png" }]"#, squares));
    // It turns red into green, green into blue and blue into red.
    let entry = |x: u32, y: u32| Color::rgb((x / 4 * 85) as u8, (x % 4 * 85) as u8, (y * 85) as u8);
    game.assets()
        .insert("turn.png", Image::from_fn(16, 4, entry).unwrap());
    assert_row(&picture_of(&mut game), &[[100, 200, 30], [255, 0, 0]]);
    game.assets().insert("turn.png", image(&["rgb"]));
    assert_row(
        &Picture::of(&mut game).unwrap(),
        &[[200, 30, 100], [0, 0, 255]],
    );
    assert!(game.problems()[0].ends_with("and not 3×1"));
}

#[test]
fn pixelate_fills_each_square_from_its_middle() {
    let level = screen(
        r#"[{ "pixelate": 3 }]"#,
        r#"{ "size": [6, 3], "sprite": "noise.png" }"#,
    );
    let mut game = game(6, 3, &level);
    game.assets()
        .insert("noise.png", image(&["wwwwww", "wrwwbw", "wwwwww"]));
    assert_eq!(rows(&picture_of(&mut game)), ["rrrbbb"; 3]);
}

#[test]
fn a_picture_tube_has_scan_lines_and_dark_corners() {
    let picture = shot(
        120,
        90,
        &screen(r#"["crt"]"#, r#"{ "size": [120, 90], "color": "gray" }"#),
    );
    let row = |y| {
        (57..63)
            .map(|x| u32::from(picture.pixel(x, y).unwrap().g))
            .sum::<u32>()
    };
    // Rows 45 and 47 are the top and the bottom of one line, and 46 its middle.
    assert!(row(46) > row(45) * 5 / 4 && row(45) == row(47) && row(46) == row(49));
    assert_eq!(picture.pixel(0, 0), Some(Color::BLACK));
}

#[test]
fn effects_run_in_order_and_leave_the_ui_alone_unless_it_comes_before_them() {
    let turn = "fn fragment(in: Fragment) -> vec4f { return vec4(in.color.brg, 1.0); }";
    let keep = "var<private> kept: vec3f; fn fragment(in: Fragment) -> vec4f { return sample(in.uv) * vec4(kept, 1.0); }";
    let squares = r#"{ "size": [1, 1], "color": "red" }, { "position": [1, 0], "size": [1, 1], "color": "yellow", "on_screen": true }"#;
    let (turned, green) = (
        r#"{ "shader": "turn.wgsl" }"#,
        r#"{ "shader": "keep.wgsl", "values": { "kept": "lime" } }"#,
    );
    for (effects, expected) in [
        (format!("[{turned}, {green}]"), "gy"),
        (format!("[{green}, {turned}]"), ".y"),
        (format!(r#"[{turned}, "ui", {green}]"#), "gg"),
    ] {
        let mut game = game(2, 1, &screen(&effects, squares));
        add_shader(&game, "turn.wgsl", turn);
        add_shader(&game, "keep.wgsl", keep);
        assert_eq!(rows(&picture_of(&mut game)), [expected]);
    }
}

#[test]
fn a_transition_covers_the_screen_switches_the_level_and_uncovers_it_while_paused() -> Result {
    let folder = Folder::with(&[("next.json", r#"{ "size": [4, 1], "color": "blue" }"#)]);
    let app = App::new("").window_size(4, 1).setup(files_in(&folder));
    let mut game = app
        .spawn((rect(0.0, 0.0, 4.0, 1.0, Color::RED), OnScreen))
        .tick_rate(4.0)
        .start()?;
    game.world_mut().resource_mut::<Time>()?.set_paused(true);
    let wipe = Transition::new(TransitionStyle::WipeRight, 1.0).with_color(Color::WHITE);
    game.world_mut().insert_resource(wipe.to("next.json"));
    for expected in ["wwrr", "wwww", "bbww", "bbbb"] {
        game.tick()?;
        assert_eq!(rows(&picture_of(&mut game)), [expected]);
    }
    assert!(game.world().find_resource::<Transition>().is_none());

    game.world_mut()
        .insert_resource(Transition::new(TransitionStyle::Fade, 1.0));
    game.tick()?;
    assert_row(&picture_of(&mut game), &[[0, 0, 127]; 4]);
    Ok(())
}

#[test]
fn an_iris_closes_on_the_middle() {
    let level = r#"{ "resources": { "background": "white", "transition": { "style": "iris", "progress": 0.6 } } }"#;
    assert_near(&shot(40, 30, level), 0.0, |at| {
        match at.distance(vec2(20.0, 15.0)) {
            ..9.0 => Some([255.0; 3]),
            11.0.. => Some([0.0; 3]),
            _ => None,
        }
    });
}

#[test]
fn every_effect_and_component_comes_back_from_a_dump_and_from_both_kinds_of_save() {
    let level = r##"{
        "resources": { "transition": "wipe_up", "effects": ["bloom", { "bloom": 2 }, "ui", { "grade": "art/t.png" }, "crt",
            { "shader": "art/a.wgsl", "values": { "a": [1, 2], "b": "#1234", "c": -1 }, "images": ["camera://map"] }] },
        "prefabs": { "map": { "sprite": "camera://map" } },
        "entities": [
            { "name": "a", "material": "art/a.wgsl", "flash": { "seconds": 9 }, "outlined": "red", "drop_shadow": [1, 1], "trail": 1,
              "dissolve": 0.5, "palette": [["red", "blue"]], "greyscale": 1, "emissive": 1, "opacity": 0.5, "gradient": ["red"],
              "mask": { "sprite": "art/m.png" }, "mesh": {}, "cone": 1, "casts_shadow": true, "soft_shadows": 2, "normal_map": "art/n.png",
              "visible_to": 3, "velocity": [1, 1], "tween": { "to": { "values": { "a": 1 }, "opacity": 1, "dissolve": 1, "greyscale": 0 } } },
            { "camera": {}, "draw_to": "map", "shows": 2, "follow_all": ["/a"], "effects": [{ "blur": 2 }, "pixelate", "vignette"] }
        ] }"##;
    let folder = Folder::with(&[("level.json", level)]);
    let run = |arguments: &str| {
        let outcome = folder.run(&format!("run {arguments} --headless --checksum"));
        assert_eq!(outcome.status, Some(0), "{outcome:#?}");
        outcome.stdout
    };
    let straight = run("level.json --ticks 10");
    for save in ["a.save", "a.json"] {
        run(&format!("level.json --ticks 4 --save {save}"));
        assert_eq!(run(&format!("--load {save} --ticks 6")), straight);
    }
    run("level.json --ticks 4 --dump first.json");
    run("first.json --ticks 0 --dump second.json");
    let [first, second] = ["first.json", "second.json"]
        .map(|it| serde_json::from_slice::<serde_json::Value>(&folder.read(it)).unwrap());
    assert_eq!(
        first["resources"]["effects"][5]["shader"]["images"][0],
        "camera://map"
    );
    assert_eq!(first["prefabs"]["map"]["sprite"], "camera://map");
    assert_eq!(
        (&first["entities"], &first["resources"]["effects"]),
        (&second["entities"], &second["resources"]["effects"])
    );
}

#[test]
fn the_console_adds_useful_values_and_saves_a_cameras_image_by_its_name_in_any_folder() {
    let level = r#"[{ "name": "a", "sprite": "camera://m" }, { "name": "c", "camera": {}, "draw_to": "m", "effects": ["blur"] }]"#;
    let script =
        "0 add /a opacity\n0 add /c shows\n0 set /c effects[0].blur 2\n0 save sub/saved.json\n";
    let folder = Folder::with(&[("level.json", level), ("edit.txt", script)]);
    std::fs::create_dir(folder.0.path().join("sub")).unwrap();
    let outcome = folder.run("run level.json --headless --ticks 1 --script edit.txt");
    assert_eq!(outcome.status, Some(0), "{outcome:#?}");
    let saved: serde_json::Value = serde_json::from_slice(&folder.read("sub/saved.json")).unwrap();
    assert_eq!(saved[0]["sprite"], "camera://m");
    let numbers = [
        &saved[0]["opacity"],
        &saved[1]["shows"],
        &saved[1]["effects"][0]["blur"],
    ];
    assert_eq!(numbers.map(|it| it.as_f64()), [1.0, 1.0, 2.0].map(Some));
}
