//! Meshes, trails, translucent lines and mipmaps.

use super::*;

#[test]
fn a_mesh_blends_its_corners_colours_and_shows_its_sprites_region() {
    let level = r#"[
        { "mesh": { "points": [[0, 0], [16, 0], [0, 16]], "colors": ["red", "lime", "blue"] } },
        { "position": [16, 0], "sprite": { "image": "sheet.png", "region": [1, 0, 2, 2] },
          "mesh": { "points": [[0, 0], [16, 0], [16, 16], [0, 16]], "uvs": [[1, 1], [1, 0], [0, 0], [0, 1]],
                    "triangles": [[0, 1, 2], [2, 0, 3]] } }
    ]"#;
    let mut game = game(32, 16, level);
    game.assets().insert("sheet.png", image(&["mrgm", "mbym"]));
    assert_near(&picture_of(&mut game), 1.0, |at| {
        let parts = match (at.x > 16.0, at.x > 24.0, at.y > 8.0) {
            (false, ..) if at.x + at.y < 15.5 => {
                [1.0 - (at.x + at.y) / 16.0, at.x / 16.0, at.y / 16.0]
            }
            (false, ..) => return (at.x + at.y > 16.5).then_some([0.0; 3]),
            (_, false, false) => [1.0, 1.0, 0.0],
            (_, true, false) => [0.0, 1.0, 0.0],
            (_, false, true) => [0.0, 0.0, 1.0],
            (_, true, true) => [1.0, 0.0, 0.0],
        };
        Some(parts.map(|it| it * 255.0))
    });
}

#[test]
fn a_trail_fades_along_the_way_and_is_rewound() -> Result {
    let level = r#"{ "position": [-20, 4], "velocity": [60, 0], "trail": { "seconds": 0.5, "width": [4, 4], "color": ["white", "black"] } }"#;
    let mut game = game(50, 8, level);
    game.run_ticks(60)?;
    let now = game.snapshot()?;
    game.run_ticks(9)?;
    game.restore(&now)?;
    assert_near(&picture_of(&mut game), 2.0, |at| {
        let is_on = (at.y - 4.0).abs() < 2.0 && at.x < 40.0;
        Some([f32::from(is_on) * 255.0 * (at.x - 10.0) / 30.0; 3])
    });
    Ok(())
}

#[test]
fn a_translucent_line_is_even_through_its_joins() {
    let points = [
        [8.0, 8.0],
        [30.0, 8.0],
        [30.0, 30.0],
        [50.0, 6.0],
        [52.0, 30.0],
        [53.0, 30.5],
    ]
    .map(Vec2::from);
    let shapes = [
        (Shape::Line(points.into()), &points[..]),
        (
            Shape::Polygon(points[..3].into()),
            &[points[0], points[1], points[2], points[0]],
        ),
    ];
    for (shape, path) in shapes {
        let line = (shape, Stroke(6.0), Color::WHITE.with_alpha(100));
        assert_near(
            &picture(App::new("").window_size(60, 40).spawn(line)),
            1.5,
            |at| {
                let distances = path.windows(2).map(|ends| {
                    let along = ends[1] - ends[0];
                    at.distance(
                        ends[0]
                            + along
                                * ((at - ends[0]).dot(along) / along.length_squared())
                                    .clamp(0.0, 1.0),
                    )
                });
                Some([100.0 * (3.5 - distances.fold(f32::MAX, f32::min)).clamp(0.0, 1.0); 3])
            },
        );
    }
}

#[test]
fn mipmaps_average_a_shrunken_region_and_take_nothing_from_its_neighbours() {
    let level = r#"[
        { "size": [3, 3], "sprite": { "image": "sheet.png", "region": [5, 3, 50, 54], "filter": "mipmap" } },
        { "position": [3, 0], "size": [1, 3], "sprite": { "image": "sheet.png", "region": [5, 3, 50, 54], "filter": "mipmap" } }
    ]"#;
    let mut game = game(4, 3, level);
    let texel = |x: u32, y: u32| match (5..55).contains(&x) && (3..57).contains(&y) {
        true => [Color::RED, Color::BLUE][(x + y) as usize % 2],
        false => Color::LIME,
    };
    game.assets()
        .insert("sheet.png", Image::from_fn(67, 61, texel).unwrap());
    assert_near(&picture_of(&mut game), 1.0, |_| Some([128.0, 0.0, 128.0]));
}
