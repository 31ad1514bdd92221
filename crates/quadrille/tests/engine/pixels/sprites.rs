//! Regions, flips, slices, repeats, filters and blending.

use quadrille::plugin::{Atlas, AtlasRegion};

use super::*;

#[test]
fn a_sprite_is_centred_at_its_own_size_or_fills_the_entitys() {
    let level = r#"[{"position": [1, 1], "sprite": "four.png"},
        {"position": [3, 0], "size": [4, 2], "sprite": "four.png"},
        {"position": [8, 0], "anchor": [0, 0], "sprite": {"image": "four.png", "flip_x": true}},
        {"position": [12, 1], "sprite": {"image": "four.png", "flip_y": true}},
        {"position": [15, 1], "sprite": "four.png", "rotation": 1.5707964},
        {"position": [18, 1], "sprite": "four.png", "color": "red"}]"#;
    assert_eq!(
        rows(&shot(19, 2, level)),
        ["rg.rrgg.gr.by.gy.r.", "by.bbyy.yb.rg.rb..r"]
    );
}

#[test]
fn a_region_is_a_cell_or_a_rectangle() {
    let level = r#"[{"size": [1, 2], "sprite": {"image": "four.png", "grid": [1, 1]}},
        {"position": [1, 0], "size": [1, 2], "sprite": {"image": "four.png", "grid": [1, 1], "region": 2}},
        {"position": [2, 0], "size": [1, 2], "sprite": {"image": "four.png", "region": [1, 0, 1, 2]}}]"#;
    assert_eq!(rows(&shot(3, 2, level)), ["rbg", "rby"]);
}

#[test]
fn a_trimmed_and_turned_region_is_drawn_as_the_original_is() {
    let styles = [
        "",
        r#", "flip_x": true"#,
        r#", "flip_y": true"#,
        r#", "slice": [2, 1, 2, 2]"#,
        r#", "repeat": "fill", "flip_x": true"#,
    ];
    let [original, packed] = [r#""whole.png""#, r#""atlas.json", "region": "part""#].map(|source| {
        let entities = styles.iter().enumerate().map(|(index, style)| {
            format!(r#"{{"position": [{}, 0], "size": [10, 8], "sprite": {{"image": {source}{style}}}}}"#, index * 10)
        });
        let mut game = game(50, 8, &format!("[{}]", Vec::from_iter(entities).join(",")));
        game.assets().insert("whole.png", image(&["  rgb", "  ywm", "     ", "     "]));
        game.assets().insert("page.png", image(&["www", "wyr", "wwg", "wmb"]));
        let mut part = AtlasRegion::new("part", "page.png".into(), [1, 1, 2, 3]);
        (part.rotated, part.offset, part.size) = (true, [2, 0], [5, 4]);
        let other = AtlasRegion::new("other", "page.png".into(), [0, 0, 1, 1]);
        game.assets().insert("atlas.json", Atlas::new(vec![other, part]));
        rows(&Picture::of(&mut game).unwrap())
    });
    assert_eq!(packed, original);
    assert_eq!(
        original[0],
        [
            "....rrggbb",
            "bbggrr....",
            "..........",
            "..rrrrrrgb",
            "bgr..bgr.."
        ]
        .concat()
    );
}

#[test]
fn nine_slices_keep_their_borders_and_shrink_when_there_is_no_room() {
    let level = r#"{"prefabs": {"frame": {"sprite": {"image": "frame.png", "slice": [1, 1, 1, 1]}}}, "entities": [
        {"is": "frame", "size": [6, 4]},
        {"is": "frame", "position": [7, 0], "size": [7, 3], "sprite": {"repeat": "fill"}},
        {"is": "frame", "position": [15, 0], "size": [2, 2], "sprite": {"slice": [2, 1, 2, 1]}}]}"#;
    let mut game = game(17, 4, level);
    game.assets()
        .insert("frame.png", image(&["rwwg", "wm.w", "bwwy"]));
    let picture = rows(&Picture::of(&mut game).unwrap());
    assert_eq!(
        Vec::from_iter(picture.iter().map(|row| &row[..14])),
        [
            "rwwwwg........",
            "wmm..w.rwwwwwg",
            "wmm..w.wm.m.mw",
            "bwwwwy.bwwwwwy"
        ]
    );
    assert!(
        picture[..2].iter().all(|row| row.ends_with(".."))
            && picture[2..].iter().all(|row| !row.ends_with('.'))
    );
}

#[test]
fn an_endless_sprite_covers_the_view_however_far_the_camera_is() {
    let level = r#"[{"camera": {}, "position": [-100001, 2]},
        {"position": [0, 1], "size": [2, 2], "sprite": {"image": "four.png", "repeat": "x"}}]"#;
    assert_eq!(
        rows(&shot(6, 4, level)),
        ["......", "rgrgrg", "bybyby", "......"]
    );
}

#[test]
fn a_linear_sprite_is_smooth_and_takes_no_colour_from_clear_pixels() {
    let mut game = game(
        4,
        1,
        r#"{"size": [4, 1], "sprite": {"image": "edge.png", "filter": "linear"}}"#,
    );
    game.assets().insert(
        "edge.png",
        Image::new(2, 1, vec![200, 0, 0, 255, 0, 255, 0, 0]).unwrap(),
    );
    let picture = Picture::of(&mut game).unwrap();
    for ((.., color), red) in pixels(&picture).zip([200, 150, 50, 0]) {
        assert!(color.r.abs_diff(red) <= 1 && color.g == 0, "{color:?}");
    }
}

#[test]
fn adding_brightens_and_is_inherited() {
    let level = r#"{"resources": {"background": [10, 20, 200]}, "entities": [{"blend": "add", "children": [
        {"size": [2, 1], "color": [100, 0, 100]},
        {"position": [1, 0], "size": [1, 1], "color": [0, 255, 0, 51]} ]}]}"#;
    let colors = Vec::from_iter(pixels(&shot(2, 1, level)).map(|it| it.2));
    assert_eq!(colors, [Color::rgb(110, 20, 255), Color::rgb(110, 71, 255)]);
}

#[test]
fn each_of_many_images_is_drawn_from_its_own_pixels() {
    for count in [2, 3, 8, 21] {
        let mut game = game(count * 2, 1, "[]");
        let color = |x: u32| Color::rgb((x % count * 9) as u8, 7, 7);
        for x in 0..count * 2 {
            let name = format!("{}.png", x % count);
            game.assets()
                .insert(&*name, Image::from_fn(1, 1, |_, _| color(x)).unwrap());
            game.world_mut()
                .spawn((Position::new(x as f32 + 0.5, 0.5), Sprite::new(&*name)));
        }
        assert!(pixels(&Picture::of(&mut game).unwrap()).all(|(x, _, drawn)| drawn == color(x)));
    }
}

#[test]
fn tiles_show_no_seam_and_no_neighbours_texel_under_any_camera() {
    // Each camera has a viewport of its own, so one picture tries 64 of them.
    let mut game = game(512, 512, "[]");
    let sheet = |x, y| {
        if (8..16).contains(&x) && (8..16).contains(&y) {
            Color::LIME
        } else {
            Color::RED
        }
    };
    game.assets()
        .insert("sheet.png", Image::from_fn(24, 24, sheet).unwrap());
    for index in 0..40 * 40 {
        let filter = [Filter::Nearest, Filter::Linear][index % 3 % 2];
        let sprite = Sprite::new("sheet.png")
            .with_grid(8, 8)
            .with_region(4)
            .with_filter(filter);
        let place = Position::new((index % 40 * 8 + 5000) as f32, (index / 40 * 8) as f32);
        game.world_mut().spawn((
            place,
            Size::new(8.0, 8.0),
            sprite.with_flip(index % 2 == 0, false),
        ));
    }
    for index in 0..64 {
        let (step, viewport) = (
            index as f32,
            [
                (index % 8) as f32 / 8.0,
                (index / 8) as f32 / 8.0,
                0.125,
                0.125,
            ],
        );
        let zoom = if index < 16 {
            1.0
        } else {
            0.37 + (step - 16.0) * 0.113
        };
        let place = Position::new(5160.5 + step / 512.0 * step, 160.0 + step * 0.171);
        let angle = if index % 5 == 4 { step } else { 0.0 };
        game.world_mut().spawn((
            Camera::default().with_zoom(zoom).with_viewport(viewport),
            place,
            Rotation(angle),
        ));
    }
    assert_eq!(
        pixels(&Picture::of(&mut game).unwrap()).find(|it| it.2 != Color::LIME),
        None
    );
}

#[test]
fn a_sprite_of_odd_size_keeps_each_pixel_once_however_it_is_mirrored_or_turned() {
    let (plain, mirrored) = (["rgb", "ywm", "bry"], ["bgr", "mwy", "yrb"]);
    let (upside_down, half_turned) = (["bry", "ywm", "rgb"], ["yrb", "mwy", "bgr"]);
    let (turned_left, turned_and_mirrored) = (["bmy", "gwr", "ryb"], ["ryb", "gwr", "bmy"]);
    let quarter = r#""rotation": 1.5707964,"#;
    for (entity, sprite, camera, expected) in [
        ("", "", "", plain),
        ("", r#""flip_x": true,"#, "", mirrored),
        ("", r#""flip_y": true,"#, "", upside_down),
        (r#""scale": [-1, 1],"#, "", "", mirrored),
        (r#""scale": [-1, -1],"#, r#""flip_y": true,"#, "", mirrored),
        (r#""rotation": 3.1415927,"#, "", "", half_turned),
        (quarter, "", "", turned_left),
        (quarter, r#""flip_x": true,"#, "", turned_and_mirrored),
        ("", "", r#""rotation": -1.5707964,"#, turned_left),
    ] {
        let level = format!(
            r#"[{{{entity} "sprite": {{{sprite} "image": "odd.png"}}}}, {{{camera} "camera": {{}}}}]"#
        );
        let mut game = game(4, 4, &level);
        game.assets().insert("odd.png", image(&plain));
        let shown = expected.map(|row| format!("{row}."));
        let rows = rows(&Picture::of(&mut game).unwrap());
        assert_eq!((&rows[..3], &*rows[3]), (&shown[..], "...."), "{level}");
    }
}

#[test]
fn flipped_tiles_between_pixels_keep_each_pixel_once() {
    use quadrille::{Tile, TileLayout, TileMap, TileSet, TileSheet};

    let tiles = [Tile::new(0), Tile::new(0).flip_diagonal()];
    let tiles = tiles.into_iter().flat_map(|it| [it, it.flip_horizontal()]);
    for tile in tiles.flat_map(|it| [it, it.flip_vertical()]) {
        let [whole, between] = [vec2(0.0, 1.0), vec2(0.5, 0.5)].map(|corner| {
            let tiles = TileSet::new(vec![TileSheet::new("four.png")], Vec::new()).unwrap();
            let mut map = TileMap::new(Vec2::splat(2.0), TileLayout::Orthogonal, tiles).unwrap();
            map.set(quadrille::glam::IVec2::ZERO, tile);
            let mut game = game(3, 3, "[]");
            game.world_mut().spawn((Position(corner), map));
            rows(&Picture::of(&mut game).unwrap())
        });
        assert_eq!(whole.concat().replace('.', "").len(), 4);
        assert_eq!(between, whole, "{tile:?}");
    }
}
