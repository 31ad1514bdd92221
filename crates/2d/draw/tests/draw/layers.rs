//! The order of drawing, what children inherit, and batching.

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_level::Level;
use quadrille_testing::new_game;
use quadrille_testing::prelude::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

pub fn game_of(level: &str) -> Game {
    let (mut game, _) = new_game();
    Level::parse("level", level)
        .unwrap()
        .spawn(game.world_mut())
        .unwrap();
    game
}

/// The x of each of these entities, from back to front. Each is a `box`.
fn order(entities: &str) -> Vec<f32> {
    let prefabs = r#"{"box": {"size": [9, 9], "color": "red"}}"#;
    lefts(&mut game_of(&format!(
        r#"{{"prefabs": {prefabs}, "entities": [{entities}]}}"#
    )))
}

pub fn lefts(game: &mut Game) -> Vec<f32> {
    game.draw_still()
        .unwrap()
        .quads()
        .iter()
        .map(|quad| quad.corner[0])
        .collect()
}

fn add_image(game: &Game, name: &str) {
    game.assets()
        .insert(name, Image::from_fn(8, 8, |_, _| Color::WHITE).unwrap());
}

#[test]
fn layers_come_first_then_height_where_it_is_asked_for_then_the_order_written() {
    let drawn = order(
        r#"{"is": "box", "position": [7, 0], "layer": 2147483647},
           {"is": "box", "position": [5, -3], "y_sort": true},
           {"is": "box", "position": [3, 0], "y_sort": true},
           {"is": "box", "position": [4, -0.0], "y_sort": true},
           {"is": "box", "position": [2, 50], "y_sort": true},
           {"is": "box", "position": [1, 0]},
           {"is": "box", "position": [6, 90], "layer": 1},
           {"is": "box", "position": [0, 0], "layer": -2147483648}"#,
    );
    assert_eq!(drawn, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
}

#[test]
fn children_sort_with_their_parent_unless_they_have_another_layer() {
    let drawn = order(
        r#"{"is": "box", "position": [10, 20], "y_sort": true, "layer": 3, "children": [
             {"is": "box", "position": [1, 400]},
             {"is": "box", "position": [-9, 0], "layer": 2},
             {"is": "box", "position": [2, 0], "layer": 3} ]},
           {"is": "box", "position": [5, 30], "y_sort": true, "layer": 3},
           {"is": "box", "position": [20, 10], "y_sort": true, "layer": 3}"#,
    );
    assert_eq!(drawn, [1.0, 5.0, 10.0, 11.0, 12.0, 20.0]);
}

#[test]
fn many_entities_come_out_as_a_stable_sort_would_put_them() {
    let mut random = Pcg32::seed_from_u64(5);
    let (mut game, _) = new_game();
    let mut expected = Vec::new();
    for index in 0..3000 {
        let (x, layer) = (
            index as f32 / 4.0,
            random.next_u32() as i32 >> 30 << (index % 3 * 12),
        );
        let y = (random.next_u32() % 500) as f32 * 0.37 - 8.0;
        let bundle = (
            Position::new(x, y),
            Size::new(9.0, 9.0),
            Color::RED,
            Layer(layer),
            YSort,
        );
        game.world_mut().spawn(bundle);
        expected.push((layer, -y, x));
    }
    expected.sort_by(|first, second| {
        (first.0, first.1)
            .partial_cmp(&(second.0, second.1))
            .unwrap()
    });
    assert_eq!(
        lefts(&mut game),
        Vec::from_iter(expected.iter().map(|it| it.2))
    );
}

#[test]
fn two_sprites_at_one_depth_keep_their_order_while_others_come_and_go() {
    let (mut game, _) = new_game();
    ["a.png", "b.png"]
        .iter()
        .for_each(|name| add_image(&game, name));
    let sprite = |x: f32, y, image| (Position::new(x + 4.0, y), Sprite::new(image), YSort);
    game.world_mut().spawn(sprite(1.0, 50.0, "b.png"));
    game.world_mut().spawn(sprite(2.0, 50.0, "a.png"));
    for count in [0, 3, 900, 10] {
        let others = (0..count).map(|y| sprite(300.0, (y % 100) as f32, "a.png"));
        let others = Vec::from_iter(game.world_mut().spawn_batch(others));
        assert_eq!(
            Vec::from_iter(lefts(&mut game).into_iter().filter(|&x| x < 9.0)),
            [1.0, 2.0]
        );
        game.world_mut().despawn_batch(&others).unwrap();
    }
}

#[test]
fn tints_multiply_down_a_tree_and_hiding_takes_descendants_too() {
    let mut game = game_of(
        r##"[{"tint": "#ff800080", "children": [
               {"size": [9, 9], "color": [200, 200, 200], "tint": "#80ffff"},
               {"hidden": true, "children": [{"size": [9, 9], "color": "red"}]} ]},
             {"size": [9, 9], "color": "red", "hidden": true}]"##,
    );
    let list = game.draw_still().unwrap();
    assert_eq!(
        Vec::from_iter(list.quads().iter().map(|quad| quad.color)),
        [[100, 100, 0, 128]]
    );
}

#[test]
fn a_brush_draws_over_the_entities_of_its_layer() {
    let mut game = game_of(
        r#"[{"position": [3, 0], "size": [9, 9], "color": "red", "layer": 2},
            {"position": [1, 0], "size": [9, 9], "color": "red", "layer": 1, "y_sort": true}]"#,
    );
    let paint = |mut draw: Draw| {
        draw.rect(vec2(4.0, 0.0), Vec2::ONE, Color::RED);
        draw.layer(1)
            .at(vec2(2.0, 0.0), 0.0)
            .rect(Vec2::ZERO, Vec2::ONE, Color::RED);
    };
    game.add_systems(Draw, paint).unwrap();
    assert_eq!(lefts(&mut game), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn an_entity_is_drawn_the_same_alone_and_in_a_tree() {
    let mut random = Pcg32::seed_from_u64(9);
    let extras = [
        r#""size": [30, -12]"#,
        r#""color": "tan""#,
        r#""anchor": [0.25, 1]"#,
        r#""rotation": -40.5"#,
        r#""scale": [-2, 3]"#,
        r#""blend": "add""#,
        r#""layer": -4"#,
        r#""y_sort": true"#,
    ];
    let sprites = [
        "null",
        r#""a.png""#,
        r#"{"image": "a.png", "flip_y": true, "slice": [1, 2, 3, 1]}"#,
    ];
    let entities = Vec::from_iter((0..200).map(|index| {
        let chosen = String::from_iter(
            extras
                .iter()
                .filter(|_| random.next_u32() % 2 == 0)
                .flat_map(|it| [",", it]),
        );
        format!(
            r#"{{"position": [300, {}], "sprite": {} {chosen}}}"#,
            99 + index % 7,
            sprites[index % 3]
        )
    }))
    .join(",");
    let [alone, in_tree] = [
        format!("[{entities}]"),
        format!(r#"{{"children": [{entities}]}}"#),
    ]
    .map(|level| {
        let mut game = game_of(&level);
        add_image(&game, "a.png");
        game.draw_still().unwrap().quads().to_vec()
    });
    assert!(alone.len() > 600 && alone.len() == in_tree.len());
    for (alone, in_tree) in alone.iter().zip(in_tree) {
        assert!(Vec2::from(alone.corner).abs_diff_eq(in_tree.corner.into(), 1e-3));
        let mut moved = *alone;
        moved.corner = in_tree.corner;
        assert_eq!(moved, in_tree);
    }
}

#[test]
fn a_drawn_angle_is_the_simulations_to_a_millionth() {
    let (mut game, _) = new_game();
    let angles = Vec::from_iter(
        (-400..400)
            .map(|step| step as f32 * 0.0731)
            .chain([9e5, -3e9]),
    );
    let bar = |&angle| {
        (
            Position::new(9.0, 9.0),
            Size::new(1.0, 1.0),
            Color::RED,
            Rotation(angle),
        )
    };
    game.world_mut().spawn_batch(angles.iter().map(bar)).count();
    let list = game.draw_still().unwrap();
    for (index, &angle) in angles.iter().enumerate() {
        assert!(
            Rotation(angle)
                .direction()
                .abs_diff_eq(list.quads()[index].across.into(), 1e-6),
            "{angle}"
        );
    }
}

#[test]
fn a_hundred_thousand_sprites_of_one_atlas_take_one_call() {
    let (mut game, _) = new_game();
    add_image(&game, "a.png");
    let sprite = |index: u32| {
        let sprite = Sprite::new("a.png").with_grid(4, 4).with_region(index % 4);
        let blend = [Blend::Alpha, Blend::Add][index as usize % 2];
        (
            Position::new((index % 800) as f32, (index % 599) as f32),
            sprite,
            blend,
            Layer(index as i32 % 3),
        )
    };
    game.world_mut()
        .spawn_batch((0..100_000).map(sprite))
        .count();
    let list = game.draw_still().unwrap();
    assert_eq!((list.quads().len(), list.draw_calls()), (100_000, 1));
}

#[test]
fn eight_images_share_a_call_however_they_are_interleaved() {
    for (images, calls) in [(8, 1), (16, 8)] {
        let (mut game, _) = new_game();
        for index in 0..64 {
            let name = format!("{}.png", index % images);
            add_image(&game, &name);
            game.world_mut().spawn(Sprite::new(&*name));
        }
        assert_eq!(game.draw_still().unwrap().draw_calls(), calls);
    }
}

#[test]
fn a_struct_may_be_written_as_its_main_field_and_still_merges() {
    let mut game = game_of(
        r#"{"prefabs": {"short": {"sprite": "a.png"}, "long": {"sprite": {"image": "a.png", "region": "idle"}}},
            "entities": [{"is": "short", "sprite": {"region": [1, 2, 3, 4]}}, {"is": "long", "sprite": "b.json"}]}"#,
    );
    let sprites = Vec::from_iter(game.world_mut().query::<&Sprite>().iter().copied());
    assert_eq!(
        sprites,
        [
            Sprite::new("a.png").with_region([1, 2, 3, 4]),
            Sprite::new("b.json").with_region("idle")
        ]
    );
}

#[test]
fn a_wrong_value_names_its_place_and_what_would_do() {
    for (entity, message) in [
        (
            r#"{"sprite": 5}"#,
            "1:12: expected a string, found `5` in `sprite`",
        ),
        (r#"{"sprite": {"imge": "a"}}"#, "did you mean `image`"),
        (
            r#"{"sprite": {"region": -1}}"#,
            "a number from 0, a name, or [x, y, width, height]",
        ),
        (r#"{"sprite": {"region": 1.5}}"#, "a number from 0"),
        (r#"{"sprite": {"region": [1, 2, 3]}}"#, "in `sprite.region`"),
        (
            r#"{"sprite": {"region": [1, 2, 3, 4, 5]}}"#,
            "an array of 4",
        ),
        (r#"{"text": {"align": "centre"}}"#, "did you mean `center`"),
        (r#"{"parallax": 0.5}"#, "[x, y]"),
    ] {
        let error = Level::parse("level", entity)
            .unwrap()
            .spawn(&mut World::new())
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn every_look_survives_a_save_and_a_dump() {
    let level = r#"{"resources": {"lighting": "navy", "fonts": ["a.ttf"], "resolution": [320, 180]}, "entities": [
        {"name": "a", "sprite": "a.png", "layer": -1, "tint": "red", "blend": "add", "parallax": [0, 1], "light": 5},
        {"sprite": {"image": "a.json", "region": "/a"}, "text": "NaN", "camera": {"follow": "/a"}},
        {"sprite": {"image": "a.png", "region": [1, 2, 3, 4]}, "shape": {"line": [[0, 0], [1, 1]]}, "stroke": 2},
        {"sprite": {"image": "a.png", "region": 7, "grid": [4, 4], "repeat": "both"}, "on_screen": true}]}"#;
    let mut game = game_of(level);
    let dump = quadrille_level::dump(game.world()).unwrap();
    assert_eq!(quadrille_level::dump(game_of(&dump).world()).unwrap(), dump);
    game.check_determinism(3).unwrap();
}
