//! Shapes, lines and lights.

use std::f32::consts::PI;

use super::*;

/// How many pixels' worth of white each 100 columns hold.
fn areas(picture: &Picture) -> Vec<f32> {
    let mut areas = vec![0.0; picture.width() as usize / 100];
    pixels(picture).for_each(|(x, _, color)| areas[x as usize / 100] += f32::from(color.r) / 255.0);
    areas
}

#[test]
fn each_shape_covers_its_area() {
    let shapes = [
        (r#""shape": {"circle": 30}"#, PI * 900.0),
        (
            r#""shape": {"circle": 30}, "stroke": 5"#,
            PI * (900.0 - 625.0),
        ),
        (
            r#""shape": {"circle": 3}, "stroke": 1, "scale": [10, 10]"#,
            PI * (900.0 - 400.0),
        ),
        (
            r#""shape": "ellipse", "size": [40, 16], "rotation": 1"#,
            PI * 160.0,
        ),
        (
            r#""shape": {"rounded": 10}, "size": [40, -30]"#,
            1200.0 - (4.0 - PI) * 100.0,
        ),
        (
            r#""shape": {"rounded": 99}, "size": [40, 20], "stroke": 99"#,
            400.0 + PI * 100.0,
        ),
        (
            r#""shape": "rectangle", "size": [30, 30], "stroke": 2, "rotation": 0.3"#,
            900.0 - 676.0,
        ),
        (r#""shape": {"line": [[-30, -40], [30, 40]]}"#, 100.0),
        (
            r#""shape": {"line": [[-30, -40], [30, 40]]}, "stroke": 0.25"#,
            25.0,
        ),
        (
            r#""shape": {"polygon": [[-40, -40], [0, 40], [40, -40], [0, 0], [-40, -40]]}, "rotation": 2"#,
            1600.0,
        ),
    ];
    let entities = (shapes.iter().enumerate()).map(|(index, it)| {
        format!(r#"{{"position": [{index}50.3, 50], {}}}"#, it.0).replace("[050", "[50")
    });
    let picture = shot(
        1000,
        100,
        &format!("[{}]", Vec::from_iter(entities).join(",")),
    );
    for (area, (shape, expected)) in areas(&picture).into_iter().zip(shapes) {
        assert!(
            (area / expected - 1.0).abs() < 0.02,
            "{shape} covers {area}, not {expected}"
        );
    }
}

#[test]
fn shapes_on_whole_pixels_are_crisp() {
    let mut game = game(15, 4, "[]");
    let paint = |mut draw: Draw| {
        draw.outline(
            &Shape::Rectangle,
            Vec2::ZERO,
            vec2(4.0, 4.0),
            1.0,
            Color::RED,
        );
        draw.line(vec2(5.0, 2.0), vec2(9.0, 2.0), 2.0, Color::BLUE);
        let corners =
            [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)].map(|(x, y)| vec2(x as f32, y as f32));
        draw.shape(
            &Shape::Polygon(corners.into()),
            vec2(10.0, 0.0),
            Vec2::ZERO,
            Color::LIME,
        );
    };
    game.add_systems(Draw, paint).unwrap();
    assert_eq!(
        rows(&Picture::of(&mut game).unwrap()),
        [
            "rrrr......gg...",
            "r..r.bbbb.gg...",
            "r..r.bbbb.gggg.",
            "rrrr......gggg."
        ]
    );
}

#[test]
fn a_translucent_polygon_is_even_inside_whatever_its_triangles() {
    let reach = |corner: u32| 25.0 + (corner * corner * 7 % 23) as f32;
    let points =
        (0..120).map(|corner| Rotation(corner as f32 * PI / 60.0).direction() * reach(corner));
    let star = (
        Position::new(50.0, 50.0),
        Shape::Polygon(points.collect()),
        Color::rgba(255, 0, 0, 100),
    );
    let picture = picture(App::new("").window_size(100, 100).spawn(star));
    for (x, y, color) in pixels(&picture) {
        match vec2(x as f32 - 49.5, y as f32 - 49.5).length() {
            ..23.0 => assert_eq!(color.r, 100, "at {x}, {y}"),
            48.0.. => assert_eq!(color.r, 0, "at {x}, {y}"),
            _ => {}
        }
    }
}

#[test]
fn lights_add_to_the_ambient_colour_and_spare_high_layers_and_the_screen() {
    let level = r#"{"resources": {"background": "white", "lighting": {"ambient": [0, 0, 51], "unlit_from": 5}}, "entities": [
        {"position": [20.5, 0.5], "light": 20, "color": "red"},
        {"position": [20.5, 0.5], "light": {"radius": 2, "intensity": 0.4}, "color": "lime"},
        {"position": [50, 0], "size": [1, 1], "color": [9, 9, 100], "layer": 4},
        {"position": [51, 0], "size": [1, 1], "color": "yellow", "layer": 5},
        {"position": [52, 0], "size": [1, 1], "color": "red", "on_screen": true}]}"#;
    let picture = shot(60, 1, level);
    let expected = [
        (20, [255, 102, 51]),
        (30, [143, 0, 51]),
        (41, [0, 0, 51]),
        (50, [0, 0, 20]),
        (51, [255, 255, 0]),
        (52, [255, 0, 0]),
    ];
    for (x, [r, g, b]) in expected {
        assert_eq!(picture.pixel(x, 0), Some(Color::rgb(r, g, b)), "at {x}");
    }
}

#[test]
fn no_number_makes_drawing_panic_or_hang() {
    let looks = [
        r#""shape": {"circle": N}, "stroke": N"#,
        r#""shape": {"rounded": N}, "size": [N, 9]"#,
        r#""shape": {"polygon": [[0, 0], [N, 5], [9, N], [0, 9], [N, N]]}"#,
        r#""shape": {"polygon": []}"#,
        r#""shape": {"polygon": [[N, N]]}"#,
        r#""shape": {"line": [[N, 1], [N, 1], [1, 1]]}, "stroke": N"#,
        r#""text": {"string": "a b", "size": N}"#,
        r#""text": {"string": "a\nb", "line_height": N}"#,
        r#""text": {"string": "a b", "align": "justify"}, "size": [N, N]"#,
        r#""text": "a", "scale": [N, 1]"#,
        r#""sprite": {"image": "four.png", "repeat": "x"}, "size": [N, 1]"#,
        r#""sprite": {"image": "four.png", "repeat": "fill", "slice": [65535, 0, 65535, 1]}, "size": [N, N]"#,
        r#""sprite": {"image": "four.png", "grid": [0, 1], "region": 4294967295}, "rotation": N, "y_sort": true"#,
        r#""sprite": {"image": "four.png", "region": [65535, 0, 65535, 0]}, "parallax": [N, N]"#,
        r#""light": {"radius": N, "intensity": N}"#,
        r#""camera": {"zoom": N, "shake": N, "shake_seconds": N, "viewport": [0, 0, 0.2, 0.2]}"#,
        r#""camera": {"viewport": [N, 0, N, 0.2], "bounds": [[N, 0], [1, N]], "follow": "/#0", "lag": N, "dead_zone": [N, N]}"#,
    ];
    let numbers = [
        "0",
        "-3",
        "1e-30",
        "1e30",
        "-3e38",
        r#""NaN""#,
        r#""Infinity""#,
    ];
    for number in numbers {
        let entities = looks
            .map(|look| format!("{{{}}}", look.replace('N', number)))
            .join(",");
        let marker = r#"{"camera": {}}, {"on_screen": true, "size": [99, 99], "color": "red"}"#;
        let level = format!(
            r#"{{"resources": {{"resolution": [{number}, {number}]}}, "entities": [{entities}, {marker}]}}"#
        );
        let mut game = game(20, 20, &level);
        game.controls()
            .point_at_screen(Vec2::ONE, Vec2::splat(20.0));
        game.run_ticks(2).unwrap();
        assert_eq!(Picture::of(&mut game).unwrap().width(), 20);
        game.fit_picture().unwrap();
        assert!(game.draw_still().unwrap().view.max_element() <= 8192.0);
    }
}
