//! Materials from a game's own WGSL.

use quadrille::effects::*;

use super::*;
use crate::Folder;

const INVERT: &str =
    "fn fragment(in: Fragment) -> vec4f { return vec4f(1.0 - in.color.rgb, in.color.a); }";
const PAINT: &str = "
    var<private> amount = 1.0;
    var<private> paint = vec3(0.0, 0.0, 1.0);
    fn fragment(in: Fragment) -> vec4f { return vec4(paint * amount, in.color.a); }";

#[test]
fn a_material_changes_sprites_shapes_tiles_children_and_strokes() {
    let level = r##"[
        { "position": [0, 0], "size": [2, 2], "sprite": "four.png", "material": "invert.wgsl" },
        { "position": [2, 0], "size": [1, 2], "shape": "rectangle", "color": "yellow", "material": "invert.wgsl" },
        { "position": [3, 0], "material": "invert.wgsl", "children": [
            { "size": [1, 1], "color": "blue" },
            { "position": [0, 1], "size": [1, 1], "color": "blue", "material": "" } ] },
        { "position": [4, 0], "material": "invert.wgsl",
          "tile_map": { "cell": [1, 1], "tiles": [{ "symbol": "#", "color": "black" }], "rows": ["#", "#"] } }
    ]"##;
    let stroke = |mut draw: Draw| {
        (draw.material(&Material::new("invert.wgsl"))).rect(
            vec2(5.0, 0.0),
            Vec2::ONE,
            Color::MAGENTA,
        );
        draw.rect(vec2(5.0, 1.0), Vec2::ONE, Color::MAGENTA);
    };
    let mut game = game(6, 2, level);
    game.add_systems(Draw, stroke).unwrap();
    add_shader(&game, "invert.wgsl", INVERT);
    assert_eq!(rows(&picture_of(&mut game)), ["?mbbwm", "ybbywg"]);
}

#[test]
fn a_material_changes_text_and_particles() {
    let level = r#"[
        { "position": [20, 20], "text": { "string": "█", "size": 30 }, "material": "paint.wgsl" },
        { "position": [60, 20], "material": { "shader": "paint.wgsl", "values": { "paint": "lime" } },
          "emitter": { "rate": 60, "speed": [0, 0], "life": [1, 1], "size": [10, 10], "color": ["red", "red"] } }
    ]"#;
    let mut game = game(80, 40, level);
    add_shader(&game, "paint.wgsl", PAINT);
    game.run_ticks(5).unwrap();
    let picture = picture_of(&mut game);
    assert_eq!(
        [20, 60].map(|x| picture.pixel(x, 20).unwrap()),
        [Color::BLUE, Color::LIME]
    );
}

#[test]
fn each_entity_has_values_of_its_own_and_all_share_one_call_in_any_order() {
    let mut game = game(100, 50, "[]");
    add_shader(&game, "paint.wgsl", PAINT);
    for (x, y) in (0..100u8).flat_map(|x| (0..50u8).map(move |y| (x, y))) {
        let material =
            Material::new("paint.wgsl").with_value("amount", f32::from(x + 2 * y) / 255.0);
        let square = rect(x.into(), y.into(), 1.0, 1.0, Color::RED);
        game.world_mut().spawn((square, material, YSort));
    }
    assert_eq!(game.draw_still().unwrap().draw_calls(), 1);
    let blue = |at: Vec2| at.x.floor() + 2.0 * at.y.floor();
    assert_near(&picture_of(&mut game), 0.0, |at| Some([0.0, 0.0, blue(at)]));
}

#[test]
fn a_shader_is_told_the_uv_the_position_the_screen_and_the_time() {
    let level = r#"[{ "position": [8, 4], "size": [16, 8], "color": "white", "material": "tell.wgsl" },
        { "position": [8, 12], "shape": { "polygon": [[0, 0], [16, 0], [16, 8], [0, 8]] }, "material": "tell.wgsl" }]"#;
    let mut game = game(32, 20, level);
    let tell = "fn fragment(in: Fragment) -> vec4f {
        let mixed = in.position.x / 100.0 + in.screen.y / 4.0 + in.time / 2.0 + in.size.x / in.screen_size.x / 10.0;
        return vec4(in.uv, mixed, 1.0);
    }";
    add_shader(&game, "tell.wgsl", tell);
    game.run_ticks(30).unwrap();
    assert_near(&picture_of(&mut game), 1.0, |at| {
        let uv = vec2((at.x - 8.0) / 16.0, 1.0 - (at.y - 4.0) % 8.0 / 8.0);
        let mixed = at.x / 100.0 + (1.0 - at.y / 20.0) / 4.0 + 0.25 + 0.05;
        let is_inside = (9.0..23.0).contains(&at.x) && at.y > 4.0 && (0.1..0.9).contains(&uv.y);
        is_inside.then_some([uv.x, uv.y, mixed].map(|it| it * 255.0))
    });
}

#[test]
fn sample_keeps_to_the_region_and_extra_images_repeat() {
    let level = r#"[
        { "size": [2, 2], "sprite": { "image": "sheet.png", "region": [1, 0, 2, 2] }, "material": "shift.wgsl" },
        { "position": [2, 0], "size": [4, 2], "color": "white", "material": { "shader": "tile.wgsl", "images": ["sheet.png", "four.png"] } }
    ]"#;
    let mut game = game(6, 2, level);
    game.assets().insert("sheet.png", image(&["mrgm", "mbym"]));
    add_shader(
        &game,
        "shift.wgsl",
        "fn fragment(in: Fragment) -> vec4f { return sample(in.uv + vec2(0.5, 0.0)); }",
    );
    let tile = "fn fragment(in: Fragment) -> vec4f { return sample_image(1, in.uv * in.size / image_size(1)); }";
    add_shader(&game, "tile.wgsl", tile);
    assert_eq!(rows(&picture_of(&mut game)), ["g.rgrg", "y.byby"]);
}

#[test]
fn a_shader_moves_vertices_into_view_and_reads_what_is_behind_it() {
    let level = r#"[
        { "position": [-2, 0], "size": [2, 2], "sprite": "four.png", "material": { "shader": "move.wgsl", "values": { "by": [2, 0] } } },
        { "position": [6, 0], "size": [2, 2], "color": "white", "material": "mirror.wgsl" },
        { "position": [0, 0], "size": [1, 1], "color": "white" }
    ]"#;
    let mut game = game(8, 2, level);
    add_shader(
        &game,
        "move.wgsl",
        "var<private> by: vec2f; fn vertex(in: Vertex) -> vec2f { return in.position + by; }",
    );
    let mirror = "fn fragment(in: Fragment) -> vec4f { return behind(vec2(1.0 - in.screen.x, in.screen.y)); }";
    add_shader(&game, "mirror.wgsl", mirror);
    assert_eq!(rows(&picture_of(&mut game)), ["rg....gr", "wy....yb"]);
}

#[test]
fn values_are_tweened_saved_and_rewound() -> Result {
    let level = r##"{ "size": [1, 1], "color": "white",
        "material": { "shader": "paint.wgsl", "values": { "amount": 1, "paint": "#f00" } },
        "tween": { "to": { "values": { "amount": 0.5, "paint": "#00f" } }, "seconds": 1 } }"##;
    let mut game = game(1, 1, level);
    add_shader(&game, "paint.wgsl", PAINT);
    game.run_ticks(30)?;
    let half_way = game.snapshot()?;
    game.run_ticks(30)?;
    assert_row(&picture_of(&mut game), &[[0, 0, 128]]);
    game.restore(&half_way)?;
    assert_row(&picture_of(&mut game), &[[96, 0, 96]]);
    Ok(())
}

#[test]
fn a_bad_shader_keeps_the_last_good_one_and_a_good_one_takes_its_place() -> Result {
    let folder = Folder::with(&[("look.wgsl", INVERT)]);
    let square = (
        rect(0.0, 0.0, 1.0, 1.0, Color::BLUE),
        Material::new("look.wgsl"),
    );
    let app = App::new("").window_size(1, 1).setup(files_in(&folder));
    let mut game = app.spawn(square).start()?;
    assert_eq!(rows(&picture_of(&mut game)), ["y"]);
    folder.write(
        "look.wgsl",
        "\u{feff}// Half done.\r\nfn fragment(in: Fragment) -> vec4f {\r\n  return in.colour;\r\n}",
    );
    let error = game.assets().reload("look.wgsl").unwrap_err().to_string();
    assert!(
        error.contains("look.wgsl:3:13: ") && error.contains("colour"),
        "{error}"
    );
    assert_eq!(rows(&Picture::of(&mut game)?), ["y"]);
    folder.write("look.wgsl", PAINT);
    game.assets().reload("look.wgsl")?;
    assert_eq!(rows(&picture_of(&mut game)), ["b"]);
    Ok(())
}

#[test]
fn check_finds_each_mistake_with_no_gpu_wherever_the_material_is() {
    let cases = [
        (
            r#"{ "hidden": true, "material": "bad.wgsl" }"#,
            "bad.wgsl:2:5: ",
        ),
        (
            r#"{ "material": { "shader": "paint.wgsl", "values": { "amont": 1 } } }"#,
            "it has no value `amont`\n  help: did you mean `amount`?",
        ),
        (
            r#"{ "prefabs": { "a": { "material": { "shader": "paint.wgsl", "values": { "paint": 1 } } } } }"#,
            "`paint` must be three numbers or a colour",
        ),
        (
            r#"{ "resources": { "effects": [{ "shader": "paint.wgsl", "values": { "x": 1 } }] } }"#,
            "it has no value `x`",
        ),
        (
            r#"{ "camera": {}, "effects": [{ "shader": "gone.wgsl" }] }"#,
            "gone.wgsl",
        ),
        (
            r#"{ "camera": {}, "effects": ["blom"] }"#,
            "level.json:1:29: ",
        ),
        (
            r#"{ "sprite": "camera://mop", "children": [{ "camera": {}, "draw_to": "map" }] }"#,
            "did you mean `map`?",
        ),
        (
            r#"{ "camera": {}, "draw_to": { "name": "map", "size": [0, 9000] } }"#,
            "a side must be from 1 to 4096",
        ),
        (
            r#"{ "mesh": { "points": [[0, 0]], "triangles": [[0, 0, 3]] } }"#,
            "has no point 3",
        ),
    ];
    for (level, message) in cases {
        let folder = Folder::with(&[
            ("level.json", level),
            ("paint.wgsl", PAINT),
            ("bad.wgsl", "fn\n    1"),
        ]);
        let output = folder
            .command("check level.json")
            .env("WGPU_BACKEND", "metal")
            .output();
        let outcome = crate::Outcome::from(output.unwrap());
        assert!(
            outcome.status == Some(1) && outcome.stderr.contains(message),
            "{level}: {outcome:#?}"
        );
    }
}

#[test]
fn the_shaders_of_prefabs_and_of_hidden_entities_are_in_the_list_before_they_are_drawn() -> Result {
    let level = r#"{ "prefabs": { "ghost": { "material": "a.wgsl" } },
        "entities": [{ "hidden": true, "children": [{ "material": "b.wgsl" }] }] }"#;
    let mut game = game(1, 1, level);
    (["a.wgsl", "b.wgsl", "unused.wgsl"].iter()).for_each(|name| add_shader(&game, name, INVERT));
    let list = game.draw_still()?;
    assert_eq!(
        Vec::from_iter(list.shaders.iter().map(|it| &it.name)),
        ["a.wgsl", "b.wgsl"]
    );
    Ok(())
}
