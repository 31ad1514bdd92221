//! Following, bounds, shaking, parallax, and the way from the window to the world.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, vec2};
use quadrille_draw::GameDrawing;
use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{frame_after, new_game};

use crate::layers::game_of;

/// The point of the world in the middle of the first camera's picture.
fn shown_center(game: &mut Game) -> Vec2 {
    let mut list = DrawList::default();
    game.draw(game.window_size(), &mut list).unwrap();
    list.passes[0].view_transform.center
}

fn following(camera: &str) -> Game {
    game_of(&format!(
        r#"[{{"name": "hero", "position": [990, 490], "size": [20, 20], "velocity": [500, 0]}},
            {{"camera": {{"follow": "/hero", {camera}}}}}]"#
    ))
}

fn camera(game: &mut Game) -> &mut Camera {
    let entity = game
        .world_mut()
        .query_filtered::<Entity, With<Camera>>()
        .single()
        .unwrap();
    game.world_mut().get_mut(entity).unwrap()
}

/// What the next tick is told of a pointer at this point of an 800×600 window.
fn pointing(game: &mut Game, at: Vec2) -> [Vec2; 3] {
    game.controls().point_at_screen(at, vec2(800.0, 600.0));
    let input = game.take_input().unwrap();
    [input.view(), input.screen_pointer(), input.pointer()].map(Option::unwrap)
}

#[test]
fn a_camera_starts_on_its_target_and_keeps_up_in_the_same_tick() {
    let mut game = following(r#""offset": [0, 30]"#);
    assert_eq!(shown_center(&mut game), vec2(1000.0, 530.0));
    game.run_ticks(3).unwrap();
    assert_eq!(shown_center(&mut game), vec2(1030.0, 530.0));
}

#[test]
fn a_lagging_camera_makes_up_two_thirds_in_its_lag() {
    let mut game = following(r#""lag": 0.2"#);
    game.tick().unwrap();
    let hero = game.world().tree().lookup("/hero").unwrap();
    game.world_mut().remove::<Velocity>(hero);
    game.world_mut().get_mut::<Position>(hero).unwrap().0.x += 100.0;
    game.run_ticks(10).unwrap();
    assert!(shown_center(&mut game).abs_diff_eq(vec2(1073.21, 500.0), 0.01));
    camera(&mut game).snap = true;
    game.tick().unwrap();
    assert_eq!(shown_center(&mut game), vec2(1110.0, 500.0));
}

#[test]
fn a_camera_rests_while_its_target_is_in_the_dead_zone_and_when_that_dies() {
    let mut game = following(r#""dead_zone": [50, 50]"#);
    for x in [1010.0, 1010.0, 1010.0, 1015.0, 1025.0] {
        game.tick().unwrap();
        assert_eq!(shown_center(&mut game).x, x);
    }
    let hero = game.world().tree().lookup("/hero").unwrap();
    game.world_mut().despawn(hero).unwrap();
    game.tick().unwrap();
    assert_eq!(shown_center(&mut game).x, 1025.0);
}

#[test]
fn the_view_stays_in_bounds_at_any_window_size_and_the_world_does_not_depend_on_that() {
    let sums = [(800, 900.0), (400, 1000.0), (4000, 550.0)].map(|(width, x)| {
        let mut game = following(r#""zoom": 2, "bounds": [[1100, 2000], [0, 400]]"#);
        game.set_window_size(width, 600);
        game.run_ticks(2).unwrap();
        assert_eq!(shown_center(&mut game), vec2(x, 550.0));
        game.checksum().unwrap()
    });
    assert_eq!(sums, [sums[0]; 3]);
}

#[test]
fn a_camera_moves_and_zooms_smoothly_between_ticks_and_jumps_with_a_teleport() {
    let (mut game, clock) = new_game();
    let hero = game
        .world_mut()
        .spawn((Position::default(), Velocity::new(1000.0, 0.0)));
    game.world_mut().spawn(Camera::following(hero));
    let act = move |mut cameras: Query<&mut Camera>, time: Res<Time>, mut commands: Commands| {
        cameras.for_each(|camera| camera.zoom += 1.0);
        if time.tick() == 2 {
            commands.insert(hero, (Position::new(900.0, 0.0), Teleported));
        }
    };
    game.add_systems(Tick, act).unwrap();
    game.frame().unwrap();
    frame_after(45, &mut game, &clock);
    let mut list = DrawList::default();
    game.draw(game.window_size(), &mut list).unwrap();
    let view_transform = list.passes[0].view_transform;
    assert_eq!(
        (view_transform.center.x, view_transform.matrix.x_axis.x),
        (25.0, 2.25)
    );
    frame_after(20, &mut game, &clock);
    assert_eq!(shown_center(&mut game).x, 920.0);
}

#[test]
fn a_shake_stays_within_its_distance_dies_down_and_leaves_the_pointer_alone() {
    let mut game = game_of(r#"{"camera": {}}"#);
    camera(&mut game).shake(10.0, 0.5);
    camera(&mut game).shake(1.0, 9.0);
    let mut furthest = Vec2::ZERO;
    for tick in 1..=26 {
        game.tick().unwrap();
        let offset = shown_center(&mut game).abs();
        assert!(
            offset.max_element() <= math::max(10.0 - tick as f32 * 0.4, 0.0) + 1e-3,
            "{offset} at {tick}"
        );
        assert_eq!(pointing(&mut game, vec2(400.0, 300.0))[2], Vec2::ZERO);
        furthest = furthest.max(offset);
    }
    assert!(furthest.min_element() > 4.0 && camera(&mut game).shake == 0.0);
}

#[test]
fn parallax_multiplies_down_a_tree_and_what_it_brings_into_view_is_drawn() {
    let mut game = game_of(
        r#"[{"camera": {}, "position": [2100, 0]},
            {"size": [9, 9], "color": "red"},
            {"parallax": [0.25, 1], "children": [
              {"position": [500, 0], "size": [9, 9], "color": "red"},
              {"size": [9, 9], "color": "red", "parallax": {"factor": [0.5, 1], "origin": [100, 0]}} ]}]"#,
    );
    let list = game.draw_still().unwrap();
    assert_eq!(
        Vec::from_iter(list.quads().iter().map(|quad| quad.corner)),
        [[2075.0, 0.0], [1750.0, 0.0]]
    );
}

#[test]
fn the_pointer_goes_through_the_camera_that_is_under_it() {
    let mut game = game_of(
        r#"[{"camera": {"viewport": [0.25, 0, 0.1, 0.1], "order": 1}, "position": [-7, -7]},
            {"camera": {"viewport": [0, 0, 0.5, 1], "zoom": 2}, "position": [1000, 0]},
            {"camera": {"viewport": [0.5, 0, 0.5, 1]}, "rotation": 1.5707964}]"#,
    );
    assert_eq!(
        pointing(&mut game, vec2(220.0, 310.0))[2],
        vec2(1010.0, 5.0)
    );
    assert_eq!(pointing(&mut game, vec2(240.0, 30.0))[2], vec2(-7.0, -7.0));
    assert!(pointing(&mut game, vec2(620.0, 300.0))[2].abs_diff_eq(vec2(0.0, 20.0), 1e-3));
}

#[test]
fn a_tick_is_told_of_screen_space_and_not_of_the_letterbox() {
    for (scaling, scale, view, at) in [
        ("letterbox", 1.0, vec2(320.0, 180.0), vec2(80.0, 50.0)),
        ("expand", 1.0, vec2(320.0, 240.0), vec2(80.0, 80.0)),
        ("pixel_perfect", 1.0, vec2(320.0, 180.0), vec2(60.0, 40.0)),
        ("pixel_perfect", 2.0, vec2(320.0, 180.0), vec2(80.0, 50.0)),
    ] {
        let mut game = game_of(&format!(
            r#"{{"resources": {{"resolution": {{"size": [320, 180], "scaling": "{scaling}"}}}}}}"#
        ));
        game.set_display_scale(scale);
        assert_eq!(
            pointing(&mut game, vec2(200.0, 200.0)),
            [view, at, at],
            "{scaling}"
        );
    }
}

#[test]
fn a_view_maps_both_ways() {
    let view =
        Camera::default()
            .with_zoom(4.0)
            .view(vec2(10.0, 20.0), FRAC_PI_2, vec2(800.0, 400.0));
    assert!(
        view.to_screen(vec2(10.0, 30.0))
            .abs_diff_eq(vec2(440.0, 200.0), 1e-3)
    );
    assert!(
        view.to_world(vec2(440.0, 200.0))
            .abs_diff_eq(vec2(10.0, 30.0), 1e-3)
    );
    assert!(view.visible().0.abs_diff_eq(vec2(-40.0, -80.0), 1e-3));
}

#[test]
fn a_fitted_picture_holds_what_is_drawn_in_the_world() {
    let mut game = game_of(
        r#"[{"position": [-30.5, 10], "shape": {"circle": 10}, "parallax": [0, 0]},
            {"position": [100, 100], "size": [20, 10], "rotation": 1.5707964, "color": "red"},
            {"position": [0, -50], "size": [5, 5], "fit_bounds": true, "children": [{"size": [999, 9], "color": "red"}]},
            {"size": [999, 999], "color": "red", "on_screen": true},
            {"size": [999, 999], "color": "red", "hidden": true},
            {"size": [999, 999]}, {"position": ["NaN", 0], "size": [9, 9], "color": "red"},
            {"camera": {"zoom": 9}, "position": [5000, 0], "light": 900}]"#,
    );
    game.fit_picture().unwrap();
    assert_eq!(
        (game.window_size(), shown_center(&mut game)),
        (vec2(141.0, 170.0), vec2(29.5, 35.0))
    );

    let mut wide = game_of(r#"{"size": [81920, 100], "color": "red"}"#);
    wide.fit_picture().unwrap();
    assert_eq!(wide.window_size(), vec2(8192.0, 10.0));
}

#[test]
fn a_level_that_is_fitted_to_the_window_stays_whole_when_that_is_resized() {
    let mut game = game_of(r#"{"size": [100, 50], "color": "red"}"#);
    game.fit_to_window().unwrap();
    for (view, zoom) in [(vec2(800.0, 600.0), 8.0), (vec2(900.0, 100.0), 2.0)] {
        game.draw(view, &mut DrawList::default()).unwrap();
        assert_eq!(
            game.viewpoint(),
            Some(Viewpoint::new(vec2(50.0, 25.0), zoom))
        );
    }
    let elsewhere = Some(Viewpoint::new(Vec2::ZERO, 3.0));
    game.set_viewpoint(elsewhere);
    game.draw_still().unwrap();
    assert_eq!(game.viewpoint(), elsewhere);
}

fn pixel_perfect(speed: f32, camera: &str) -> String {
    format!(
        r#"{{"resources": {{"resolution": {{"size": [200, 150], "scaling": "pixel_perfect"}}}},
            "entities": [{{"name": "hero", "size": [9, 9], "color": "red", "velocity": [{speed}, 0]}},
                         {{"camera": {{"follow": "/hero", {camera}}}}}]}}"#
    )
}

/// The x of the camera in the world and of the hero on the screen, in frames of this length.
fn walk(level: &str, milliseconds: u64) -> (Vec<f32>, Vec<f32>) {
    let (mut game, clock) = new_game();
    let level = quadrille_level::Level::parse("level", level).unwrap();
    level.spawn(game.world_mut()).unwrap();
    game.frame().unwrap();
    let frame = |_| {
        frame_after(milliseconds, &mut game, &clock);
        let mut list = DrawList::default();
        game.draw(game.window_size(), &mut list).unwrap();
        let center = list.passes[0].view_transform.center.x;
        (center, list.quads()[0].corner[0] - center)
    };
    (0..4000 / milliseconds).map(frame).unzip()
}

#[test]
fn in_a_pixel_perfect_picture_a_steady_hero_stands_still_and_the_ground_never_steps_back() {
    let cameras = [
        r#""lag": 0.2"#,
        r#""lag": 0.05, "offset": [3.3, 0]"#,
        r#""dead_zone": [15, 15]"#,
        r#""dead_zone": [20, 20], "lag": 0.1"#,
    ];
    for camera in cameras {
        for (speed, milliseconds) in [(37.0, 20), (37.0, 7), (-11.0, 16), (133.0, 7)] {
            let (ground, hero) = walk(&pixel_perfect(speed, camera), milliseconds);
            let case = format!("{camera} at {speed}");
            assert!(ground.is_sorted_by_key(|x| x * speed), "{case}: {ground:?}");
            let steady = &hero[hero.len() / 2..];
            assert!(steady.iter().all(|&x| x == steady[0]), "{case}: {steady:?}");
        }
    }
}

#[test]
fn a_lagging_pixel_perfect_camera_shows_the_same_after_a_load() -> Result {
    let mut game = game_of(&pixel_perfect(37.0, r#""lag": 0.2"#));
    game.run_ticks(100)?;
    for _ in 0..10 {
        game.tick()?;
        let (mut loaded, _) = new_game();
        loaded.load(&game.save()?)?;
        assert_eq!(shown_center(&mut loaded), shown_center(&mut game));
    }
    Ok(())
}
