use glam::{DVec2, Vec2, vec2};
use quadrille_ecs::prelude::*;
use quadrille_runtime::Tick;
use quadrille_space::{Grid, Radius, SpatialGrid};
use quadrille_space::{Position, Size, Velocity};

use crate::{Dice, game_of, named};

#[component]
struct Red;

#[resource]
struct Seen(Vec<Entity>);

/// Circles of very different sizes, every other one red. Those that are not finite are not listed.
fn circles(points: &[Vec2], dice: &mut Dice) -> (World, Vec<(Entity, DVec2, f64)>) {
    let (mut world, mut circles) = (World::new(), Vec::new());
    for (n, &point) in points.iter().enumerate() {
        let radius = dice.roll([0.0, 3.0, 3.0, 9.0, 9.0, 9.0, 70.0][n % 7]);
        let entity = world.spawn((Position(point), Radius(radius)));
        if n % 2 == 0 {
            world.insert(entity, Red).unwrap();
        }
        circles.extend((point.is_finite()).then_some((entity, point.as_dvec2(), radius.into())));
    }
    (world, circles)
}

#[test]
fn within_and_nearest_agree_with_a_scan_at_any_coordinates() {
    let mut dice = Dice(1);
    for points in dice.crowds(400) {
        let (world, circles) = circles(&points, &mut dice);
        let grid = SpatialGrid::of::<()>(&world);
        for n in 0..120 {
            let from = points[n + 4] + dice.point(Vec2::splat([20.0, 900.0, 1e20][n % 3]));
            let radius = dice.roll([0.0, 30.0, 30.0, 500.0, 1e35][n % 5]);
            let gaps = circles.iter().map(|&(entity, centre, radius)| {
                (entity, (centre.distance(from.into()) - radius).max(0.0))
            });
            let near = gaps.clone().filter(|gap| gap.1 <= radius.into());
            let by_gap = |a: &(Entity, f64), b: &(Entity, f64)| a.1.total_cmp(&b.1);
            assert_eq!(
                grid.within(from, radius),
                Vec::from_iter(near.clone().map(|gap| gap.0))
            );
            assert_eq!(grid.nearest(from), gaps.min_by(by_gap).map(|gap| gap.0));
            let is_red = |entity| world.has::<Red>(entity);
            let red = near.filter(|gap| is_red(gap.0)).min_by(by_gap);
            assert_eq!(
                grid.nearest_where(from, radius, is_red),
                red.map(|gap| gap.0)
            );
        }
    }
}

#[test]
fn pairs_agree_with_a_scan_at_any_coordinates() {
    let mut dice = Dice(2);
    for points in dice.crowds(300) {
        let (world, circles) = circles(&points, &mut dice);
        let all = circles
            .iter()
            .flat_map(|a| circles.iter().map(move |b| (a, b)));
        let overlapping = all.filter(|(a, b)| a.0 != b.0 && a.1.distance(b.1) < a.2 + b.2);
        let overlapping = overlapping.map(|(a, b)| (a.0, b.0));
        let (grid, red) = (
            SpatialGrid::of::<()>(&world),
            SpatialGrid::of::<With<Red>>(&world),
        );
        assert!(!grid.pairs().is_empty());
        assert_eq!(
            grid.pairs(),
            Vec::from_iter(overlapping.clone().filter(|(a, b)| a < b))
        );
        let with_red = overlapping.filter(|pair| world.has::<Red>(pair.0));
        assert_eq!(red.pairs_with(&grid), Vec::from_iter(with_red));
    }
}

#[test]
fn rectangles_follow_their_anchor_rotation_and_parent() {
    let game = game_of(
        r#"[{"name": "wall", "position": [0, 0], "size": [100, 10]},
            {"name": "next", "position": [100, 0], "size": [10, 10]},
            {"name": "ball", "position": [-3, 13], "radius": 4},
            {"name": "far", "position": [500, 0], "rotation": 1.5707964, "children": [
                {"name": "beam", "position": [50, 0], "size": [40, 2], "anchor": [0.5, 0.5]}]}]"#,
    );
    let grid = SpatialGrid::of::<()>(game.world());
    assert_eq!(grid.within(vec2(95.0, 5.0), 0.0), [named(&game, "/wall")]);
    assert_eq!(
        grid.within(vec2(500.0, 68.0), 0.0),
        [named(&game, "/far/beam")]
    );
    assert_eq!(grid.within(vec2(518.0, 50.0), 5.0), []);
    // The next one only touches, and the ball is in the wall's box but misses its corner.
    assert_eq!(grid.pairs(), []);
}

#[test]
fn questions_that_are_not_finite_find_nothing() {
    let mut world = World::new();
    assert_eq!(SpatialGrid::of::<()>(&world).nearest(Vec2::ZERO), None);
    let crowd = Vec::from_iter(world.spawn_batch((0..50).map(|_| Position::default())));
    world.spawn((Position::default(), Size::new(f32::NAN, 1.0)));
    let grid = SpatialGrid::of::<()>(&world);
    assert_eq!(grid.within(Vec2::NAN, 1.0), []);
    assert_eq!(grid.within(Vec2::ZERO, f32::NAN), []);
    assert_eq!(grid.within(Vec2::ZERO, -1.0), []);
    assert_eq!(grid.nearest(Vec2::INFINITY), None);
    assert_eq!(grid.within(Vec2::MAX, f32::INFINITY), crowd);
}

#[test]
fn grid_is_never_stale_after_a_move_a_rewind_or_a_load() {
    fn look(grid: Grid<With<Velocity>>, mut seen: ResMut<Seen>) {
        seen.0 = grid.within(Vec2::ZERO, 5.0);
    }
    let mut game = game_of(r#"{"name": "dart", "position": [0, 0], "velocity": [600, 0]}"#);
    game.world_mut().insert_resource(Seen(Vec::new()));
    game.add_systems(Tick, look).unwrap();
    let (snapshot, save) = (game.snapshot().unwrap(), game.save().unwrap());
    let count_twice = |game: &mut quadrille_runtime::Game| {
        [(); 2].map(|()| {
            game.tick().unwrap();
            game.world().resource::<Seen>().unwrap().0.len()
        })
    };
    assert_eq!(count_twice(&mut game), [1, 0]);
    game.restore(&snapshot).unwrap();
    assert_eq!(count_twice(&mut game), [1, 0]);
    game.load(&save).unwrap();
    assert_eq!(count_twice(&mut game), [1, 0]);
}

#[test]
fn conflict_with_a_grid_suggests_taking_turns() {
    fn push(_: Grid, _: Query<&mut Position>) {}
    let error = World::new().run(push).unwrap_err().to_string();
    assert!(
        error.contains("help: take turns with `Either<A, B>`"),
        "{error}"
    );
}
