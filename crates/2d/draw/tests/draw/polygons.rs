//! The triangles that fill a polygon.

use glam::{Vec2, vec2};
use quadrille_testing::new_game;
use quadrille_testing::prelude::*;

/// The area of a polygon's triangles, and the length of their sides that fade.
fn area_and_faded_length(points: impl IntoIterator<Item = Vec2>) -> (f32, f32) {
    let (mut game, _) = new_game();
    let shape = Shape::Polygon(points.into_iter().collect());
    game.world_mut().spawn((Position::new(100.0, 100.0), shape));
    let mut list = DrawList::default();
    game.draw(game.window_size(), &mut list).unwrap();
    let (mut area, mut faded) = (0.0, 0.0);
    for quad in list.quads() {
        // As the shader reads it: the kind, and then a bit for each side that fades.
        let style = bytemuck::cast_ref::<Quad, [u32; 10]>(quad)[7];
        if style & 15 == 5 {
            let (across, up) = (Vec2::from(quad.across), Vec2::from(quad.up));
            area += across.perp_dot(up) / 2.0;
            for (bit, side) in [across, up, up - across].into_iter().enumerate() {
                faded += side.length() * (style >> (4 + bit) & 1) as f32;
            }
        }
    }
    (area, faded)
}

#[test]
fn triangles_fill_a_polygon_and_fade_along_its_outline_despite_collinear_and_repeated_points() {
    #[rustfmt::skip]
    let mut letter_l = [
        (0, 0), (10, 0), (10, 0), (20, 0), (30, 0), (50, 0), (50, 10), (50, 20), (30, 20), (20, 20),
        (20, 30), (20, 70), (10, 70), (0, 70), (0, 45), (0, 25), (0, 0),
    ]
    .map(|(x, y)| vec2(x as f32, y as f32));
    for _ in 0..2 {
        for _ in 0..letter_l.len() {
            assert_eq!(
                area_and_faded_length(letter_l),
                (2000.0, 240.0),
                "{letter_l:?}"
            );
            letter_l.rotate_left(1);
        }
        letter_l.reverse();
    }
    let line = [0.0, 10.0, 30.0, 20.0].map(Vec2::splat);
    assert_eq!(area_and_faded_length(line), (0.0, 0.0));
}

#[test]
fn an_outline_that_crosses_itself_or_is_not_finite_is_drawn_without_a_panic_or_a_hang() {
    let mut seed = 1_u32;
    let mut random = |steps: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((seed >> 16) % steps) as f32
    };
    for (count, steps) in [(4, 3), (9, 4), (60, 5), (200, 8), (2000, 400)] {
        let mut points = Vec::from_iter((0..count).map(|_| vec2(random(steps), random(steps))));
        assert!(area_and_faded_length(points.clone()).0 >= 0.0);
        for odd in [f32::NAN, f32::INFINITY, f32::MAX] {
            points[2].x = odd;
            area_and_faded_length(points.clone());
        }
    }
}
