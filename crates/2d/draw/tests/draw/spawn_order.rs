//! Among equals, what was spawned later is drawn on top.

use glam::{Vec2, vec2};
use quadrille_draw::GameDrawing;
use quadrille_ecs::prelude::*;
use quadrille_level::{Level, SpawnPrefab, dump};
use quadrille_testing::new_game;
use quadrille_testing::prelude::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

use crate::layers::{game_of, lefts};

fn square(x: f32) -> impl Bundle {
    (Position::new(x, 0.0), Size::new(9.0, 9.0), Color::RED)
}

#[test]
fn a_crowd_that_comes_and_goes_is_drawn_by_layer_and_then_as_spawned() -> Result {
    let mut random = Pcg32::seed_from_u64(8);
    let (mut game, _) = new_game();
    let paint = |mut draw: Draw| draw.layer(0).rect(vec2(799.0, 0.0), Vec2::ONE, Color::BLUE);
    game.add_systems(Draw, paint)?;
    // Each entity, its layer, and the left edge of each of its quads.
    let mut crowd: Vec<(Entity, i32, Vec<f32>)> = Vec::new();
    for round in 0..6 {
        let world = game.world_mut();
        for index in 0..[20, 900][round % 2] {
            let x = (round * 900 + index) as f32 / 8.0;
            crowd.push(match random.next_u32() % 7 {
                0 => (world.spawn((square(x), Velocity::default())), 0, vec![x]),
                1 => (world.spawn((square(x), Rotation(0.0))), 0, vec![x]),
                2 => (world.spawn((square(x), Layer(-1))), -1, vec![x]),
                3 => (world.spawn(square(-99.0)), 0, Vec::new()),
                4 => {
                    let (child, parent) = (world.spawn(square(1.0)), world.spawn(square(x)));
                    world.set_parent(child, parent)?;
                    (parent, 0, vec![x, x + 1.0])
                }
                _ => (world.spawn(square(x)), 0, vec![x]),
            });
        }
        let batch = world.spawn_batch([700.0, 701.0].map(square));
        crowd.extend(batch.zip([700.0, 701.0]).map(|(it, x)| (it, 0, vec![x])));

        let mut sorted = crowd.clone();
        sorted.sort_by_key(|it| it.1);
        let expected = sorted.into_iter().flat_map(|it| it.2).chain([799.0]);
        assert_eq!(lefts(&mut game), Vec::from_iter(expected));
        for (entity, ..) in crowd.extract_if(.., |_| random.next_u32().is_multiple_of(3)) {
            game.world_mut().despawn(entity)?;
        }
    }
    Ok(())
}

/// Entities at 1, 2, 3 and 4, spawned in that order, whose slots are in another.
fn shuffled() -> Result<Game> {
    let mut game = game_of(
        r#"{"prefabs": {"box": {"position": [3, 0], "size": [9, 9], "color": "red"}},
            "entities": [{"is": "box", "name": "gone"}, {"is": "box", "position": [1, 0]}]}"#,
    );
    let world = game.world_mut();
    world.spawn((square(2.0), Velocity::default()));
    world.despawn(world.tree().lookup("/gone").unwrap())?;
    world.spawn_prefab("box", ())?;
    world.run(|mut commands: Commands| _ = commands.spawn(square(4.0)))?;
    let by_slot = Vec::from_iter(world.query::<&Position>().iter().map(|it| it.0.x));
    assert_eq!(by_slot, [3.0, 1.0, 4.0, 2.0]);
    Ok(game)
}

#[test]
fn a_load_a_rollback_and_a_dump_keep_the_order() -> Result {
    const ORDER: [f32; 4] = [1.0, 2.0, 3.0, 4.0];
    let mut game = shuffled()?;
    assert_eq!(lefts(&mut game), ORDER);

    let (mut loaded, _) = new_game();
    loaded.load(&game.save()?)?;
    assert_eq!(lefts(&mut loaded), ORDER);
    loaded.world_mut().spawn(square(5.0));
    assert_eq!(lefts(&mut loaded), [1.0, 2.0, 3.0, 4.0, 5.0]);

    let (mut dumped, _) = new_game();
    Level::parse("dump", dump(game.world())?)?.spawn(dumped.world_mut())?;
    assert_eq!(lefts(&mut dumped), ORDER);

    let snapshot = game.world_mut().snapshot();
    game.world_mut().clear();
    game.world_mut().spawn_batch([7.0, 8.0, 9.0].map(square));
    game.world_mut().restore(&snapshot);
    assert_eq!(lefts(&mut game), ORDER);
    Ok(())
}

#[test]
fn picking_goes_by_the_order_drawn() -> Result {
    let drawn = shuffled()?.drawn();
    let lefts = Vec::from_iter(drawn.iter().map(|it| it.pose.position().x));
    assert_eq!(lefts, [1.0, 2.0, 3.0, 4.0]);
    Ok(())
}

#[test]
fn of_two_equal_cameras_the_later_is_drawn_later() -> Result {
    let (mut game, _) = new_game();
    let camera = |x| (Position::new(x, 0.0), Camera::default());
    let world = game.world_mut();
    let gone = world.spawn(camera(0.0));
    world.spawn(camera(1.0));
    world.despawn(gone)?;
    world.spawn(camera(2.0));
    let list = game.draw_still()?;
    assert_eq!(
        [0, 1].map(|it| list.passes[it].view_transform.center.x),
        [1.0, 2.0]
    );
    Ok(())
}
