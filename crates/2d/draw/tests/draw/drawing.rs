//! What goes into the draw list, and where things are drawn between ticks.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use quadrille_testing::{frame_after, new_game};

fn square(x: f32, y: f32) -> impl Bundle {
    (Position::new(x, y), Size::new(10.0, 10.0), Color::RED)
}

/// Moves 20 to the right in a tick.
fn mover() -> impl Bundle {
    (square(0.0, 0.0), Velocity::new(1000.0, 0.0))
}

fn quads(game: &mut Game) -> Vec<Quad> {
    let mut list = DrawList::default();
    game.draw(game.window_size(), &mut list).unwrap();
    list.quads().to_vec()
}

fn lefts(game: &mut Game) -> Vec<f32> {
    quads(game).iter().map(|quad| quad.corner[0]).collect()
}

#[track_caller]
fn assert_near(actual: [f32; 2], expected: Vec2) {
    assert!(
        Vec2::from(actual).abs_diff_eq(expected, 1e-3),
        "{actual:?} is not {expected}"
    );
}

#[test]
fn drawing_interpolates_between_the_last_two_ticks() {
    let (mut game, clock) = new_game();
    game.world_mut().spawn(mover());
    game.frame().unwrap();
    for (milliseconds, left) in [(10, 0.0), (15, 5.0), (10, 15.0), (55, 70.0)] {
        frame_after(milliseconds, &mut game, &clock);
        assert_eq!(lefts(&mut game), [left]);
    }
}

#[test]
fn a_still_picture_and_a_tick_by_hand_show_the_last_tick_exactly() {
    let (mut game, clock) = new_game();
    game.world_mut().spawn(mover());
    game.frame().unwrap();
    frame_after(25, &mut game, &clock);
    assert_eq!(game.draw_still().unwrap().quads()[0].corner, [20.0, 0.0]);
    frame_after(20, &mut game, &clock);
    game.tick().unwrap();
    assert_eq!(lefts(&mut game), [60.0]);
}

#[test]
fn a_teleport_is_not_interpolated_and_the_next_move_is() {
    fn jump(
        mut movers: Query<(Entity, &mut Position)>,
        time: Res<Time>,
        mut marks: Column<Teleported>,
    ) {
        for (entity, position) in movers.iter_mut().filter(|_| time.tick() == 1) {
            position.0.x = 500.0;
            marks.insert(entity, Teleported).unwrap();
        }
    }
    let (mut game, clock) = new_game();
    game.world_mut().spawn(mover());
    game.add_systems(Tick, jump).unwrap();
    game.frame().unwrap();
    for (milliseconds, left) in [(30, 10.0), (20, 520.0), (20, 530.0)] {
        frame_after(milliseconds, &mut game, &clock);
        assert_eq!(lefts(&mut game), [left]);
    }
}

#[test]
fn a_newcomer_does_not_slide_in_from_its_slots_last_owner() {
    fn replace(old: Query<Entity, With<Position>>, mut commands: Commands) {
        commands.despawn(old.single().unwrap());
        commands.spawn(square(300.0, 0.0));
    }
    let (mut game, clock) = new_game();
    game.world_mut().spawn(square(0.0, 0.0));
    game.add_systems(Tick, replace).unwrap();
    game.frame().unwrap();
    frame_after(30, &mut game, &clock);
    assert_eq!(lefts(&mut game), [300.0]);
}

#[test]
fn an_angle_that_wraps_is_interpolated_the_short_way() {
    let (mut game, clock) = new_game();
    game.world_mut()
        .spawn((square(100.0, 100.0), Rotation(PI - 0.1)));
    let wrap = |mut things: Query<&mut Rotation>| things.for_each(|rotation| rotation.0 = 0.1 - PI);
    game.add_systems(Tick, wrap).unwrap();
    game.frame().unwrap();
    frame_after(30, &mut game, &clock);
    assert_near(quads(&mut game)[0].across, vec2(-10.0, 0.0));
}

#[test]
fn watching_a_game_does_not_change_its_world() {
    let [(mut watched, clock), (mut unwatched, _)] = [new_game(), new_game()];
    for game in [&mut watched, &mut unwatched] {
        game.add_systems(Tick, |mut commands: Commands| {
            commands.spawn(mover());
        })
        .unwrap();
    }
    for _ in 0..20 {
        unwatched
            .run_ticks(frame_after(13, &mut watched, &clock))
            .unwrap();
        quads(&mut watched);
    }
    let state = |game: &Game| {
        (
            quadrille_level::dump(game.world()).unwrap(),
            game.world().entities().collect::<Vec<_>>(),
        )
    };
    assert_eq!(watched.world().len(), 12);
    assert_eq!(state(&watched), state(&unwatched));
}

#[test]
fn a_rectangle_turns_about_its_anchor() {
    let (mut game, _) = new_game();
    game.world_mut().spawn((
        square(100.0, 100.0),
        Size::new(40.0, 20.0),
        Anchor::CENTER,
        Rotation(FRAC_PI_2),
    ));
    let quad = quads(&mut game)[0];
    assert_near(quad.corner, vec2(110.0, 80.0));
    assert_near(quad.across, vec2(0.0, 40.0));
    assert_near(quad.up, vec2(-20.0, 0.0));
}

#[test]
fn what_cannot_be_seen_is_left_out() {
    let (mut game, _) = new_game();
    for x in [-10.0, -9.0, 799.0, 800.0, f32::NAN, f32::INFINITY] {
        game.world_mut().spawn(square(x, 0.0));
    }
    game.world_mut()
        .spawn((square(805.0, 0.0), Size::new(-10.0, 10.0)));
    game.world_mut()
        .spawn((square(1.0, 0.0), Size::new(f32::INFINITY, 10.0)));
    game.world_mut()
        .spawn((Position::new(2.0, 0.0), Size::new(10.0, 10.0)));
    assert_eq!(lefts(&mut game), [-9.0, 799.0, 805.0]);
}

#[test]
fn draw_systems_paint_over_the_entities_afresh_in_each_picture() {
    let (mut game, _) = new_game();
    let paint = |x| move |mut draw: Draw| draw.rect(vec2(x, 0.0), Vec2::ONE, Color::BLUE);
    game.add_systems(Draw, paint(7.0)).unwrap();
    game.world_mut().spawn(square(1.0, 0.0));
    for _ in 0..2 {
        game.tick().unwrap();
        assert_eq!(lefts(&mut game), [1.0, 7.0]);
    }
}

#[test]
fn children_are_drawn_over_their_parent_in_their_order_whatever_their_slots() {
    let (mut game, _) = new_game();
    let world = game.world_mut();
    let [second, grandchild, first, root, other] =
        [2.0, 0.5, 1.0, 100.0, 300.0].map(|x| world.spawn(square(x, 0.0)));
    for (child, parent) in [(first, root), (second, root), (grandchild, first)] {
        world.set_parent(child, parent).unwrap();
    }
    world.insert(other, Scale::new(-2.0, 1.0)).unwrap();
    assert_eq!(lefts(&mut game), [100.0, 101.0, 101.5, 102.0, 300.0]);
    assert_eq!(quads(&mut game)[4].across, [-20.0, 0.0]);
}

#[test]
fn a_child_moves_smoothly_with_its_parent_and_does_not_slide_when_it_is_dropped() {
    let (mut game, clock) = new_game();
    let carrier = game
        .world_mut()
        .spawn((Position::new(100.0, 0.0), Velocity::new(1000.0, 0.0)));
    let parcel = game.world_mut().spawn(square(5.0, 0.0));
    game.world_mut().set_parent(parcel, carrier).unwrap();
    let let_go = move |world: &mut World| {
        let place = Pose::of(world, parcel).unwrap().position();
        world
            .set_parent(parcel, None)
            .and(world.insert(parcel, Position(place)))
    };
    game.add_systems(Tick, let_go.run_if(|time: Res<Time>| time.tick() == 1))
        .unwrap();
    game.frame().unwrap();
    for (milliseconds, left) in [(30, 115.0), (20, 125.0)] {
        frame_after(milliseconds, &mut game, &clock);
        assert_eq!(lefts(&mut game), [left]);
    }
}

#[test]
fn a_system_that_draws_outside_the_draw_phase_is_refused() {
    fn paint(mut draw: Draw) {
        draw.rect(Vec2::ZERO, Vec2::ONE, Color::RED);
    }
    for (phase, name) in [(Start, "Start"), (Tick, "Tick"), (Frame, "Frame")] {
        let (mut game, _) = new_game();
        game.add_systems(phase, paint).unwrap();
        let error = game.start().unwrap_err().to_string();
        let expected = format!("system `paint` takes `Draw`, but is in `{name}`");
        assert!(error.starts_with(&expected), "{error}");
    }
}

#[test]
fn a_check_reports_the_missing_image_of_a_sprite() {
    let level = r#"{ "sprite": "gone.png", "hidden": true }"#;
    quadrille_testing::assert_check_reports(new_game().0, level, "gone.png");
}
