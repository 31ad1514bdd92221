//! World poses through parents.

use std::f32::consts::FRAC_PI_2;

use glam::vec2;
use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;

fn child(world: &mut World, parent: Entity, bundle: impl Bundle) -> Entity {
    let child = world.spawn(bundle);
    world.set_parent(child, parent).unwrap();
    child
}

#[test]
fn position_rotation_and_scale_are_relative_to_the_parent() {
    let mut world = World::new();
    let ship = world.spawn((
        Position::new(100.0, 0.0),
        Rotation(FRAC_PI_2),
        Scale::new(2.0, 2.0),
    ));
    let group = child(&mut world, ship, ());
    let gun = child(
        &mut world,
        group,
        (
            Position::new(10.0, 0.0),
            Rotation(0.5),
            Scale::new(3.0, -1.0),
        ),
    );
    let pose = Pose::of(&world, gun).unwrap();
    assert!(
        pose.position().abs_diff_eq(vec2(100.0, 20.0), 1e-4),
        "{pose:?}"
    );
    assert!((pose.rotation() - FRAC_PI_2 - 0.5).abs() < 1e-5, "{pose:?}");
    assert!(pose.scale().abs_diff_eq(vec2(6.0, -2.0), 1e-5), "{pose:?}");
    assert!(
        pose.to_local(pose.to_world(vec2(3.0, 4.0)))
            .abs_diff_eq(vec2(3.0, 4.0), 1e-4)
    );

    world.despawn(ship).unwrap();
    assert_eq!(Pose::of(&world, gun), None);
}

#[test]
fn a_pose_is_never_stale_even_within_one_system() {
    let mut world = World::new();
    let ship = world.spawn(Position::new(1.0, 0.0));
    let gun = child(&mut world, ship, Position::new(10.0, 0.0));
    let check = move |mut both: Either<Query<&mut Position>, Poses>| {
        both.first().get_mut(ship).unwrap().0.x = 5.0;
        assert_eq!(both.second().get(gun).unwrap().position(), vec2(15.0, 0.0));
    };
    world.run(check).unwrap();
    assert_eq!(Pose::of(&world, gun).unwrap().position(), vec2(15.0, 0.0));
    world.set_parent(gun, None).unwrap();
    assert_eq!(Pose::of(&world, gun).unwrap().position(), vec2(10.0, 0.0));
}

#[resource(transient)]
#[derive(Default)]
struct Visited(Vec<(Entity, Pose)>);

fn visit_all(world: &mut World) -> Vec<(Entity, Pose)> {
    world.insert_resource(Visited::default());
    let visit = |mut poses: Poses, mut visited: ResMut<Visited>| {
        poses.for_each(|entity, pose| visited.0.push((entity, pose)))
    };
    world.run(visit).unwrap();
    world.remove_resource::<Visited>().unwrap().0
}

#[test]
fn one_pass_over_a_random_forest_gives_the_same_bits_as_asking_one_by_one() {
    let grow = |mut commands: Commands, mut rng: Rng| {
        let mut all = Vec::from_iter((0..600).map(|_| {
            let [x, y, angle, width, height] = [(); 5].map(|()| 0.5 + rng.f32());
            commands.spawn((
                Position::new(x, y),
                Rotation(angle),
                Scale::new(width, height),
            ))
        }));
        // So that parents come both before and after their children in slot order.
        rng.shuffle(&mut all);
        for place in 0..all.len() {
            let parent = rng.pick(&all[..place]).copied();
            commands.set_parent(all[place], parent.filter(|_| rng.chance(0.9)));
        }
    };
    let mut world = World::new();
    world.run(grow).unwrap();
    let visited = visit_all(&mut world);
    assert_eq!(visited.len(), 600);
    for (entity, pose) in visited {
        assert_eq!(Some(pose), Pose::of(&world, entity));
    }
}

#[test]
fn a_chain_a_hundred_thousand_deep_is_posed_and_drawn() {
    let (mut game, _) = quadrille_testing::new_game();
    let world = game.world_mut();
    // Every parent's slot is after its child's, which is the worst order for one pass.
    let chain = Vec::from_iter(world.spawn_batch((0..=100_000).map(|_| Position::new(1.0, 0.0))));
    for pair in chain.windows(2).rev() {
        world.set_parent(pair[0], pair[1]).unwrap();
    }
    let (tip, root) = (chain[0], chain[100_000]);
    world.insert(root, Position::new(-100_000.0, 0.0)).unwrap();
    world
        .insert(tip, (Size::new(1.0, 1.0), Color::RED))
        .unwrap();
    assert_eq!(Pose::of(world, tip).unwrap().position(), vec2(0.0, 0.0));
    assert_eq!(visit_all(world).len(), 100_001);
    assert_eq!(game.draw_still().unwrap().quads()[0].corner, [0.0, 0.0]);
}
