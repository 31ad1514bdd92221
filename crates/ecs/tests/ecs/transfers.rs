//! Cloning a subtree, and moving one to another world.

use crate::observe::error_of;
use quadrille_ecs::prelude::*;

#[data]
#[derive(PartialEq)]
enum Order {
    Guard(Vec<Entity>),
}

#[component]
#[derive(PartialEq)]
struct Orders(Order);

#[component(transient)]
struct Sprite;

#[relation(many)]
struct Covers;

/// A ship in a fleet, with two guns, and a port that has nothing to do with them but references.
struct Scene {
    world: World,
    fleet: Entity,
    ship: Entity,
    port: Entity,
}

fn scene() -> Scene {
    let mut world = World::new();
    let [port, fleet, ship, aft, bow] = ["port", "fleet", "ship", "aft", "bow"].map(|name| {
        let entity = world.spawn(Sprite);
        world.set_name(entity, name).unwrap();
        entity
    });
    for (child, parent) in [(ship, fleet), (bow, ship), (aft, ship)] {
        world.set_parent(child, parent).unwrap();
    }
    world
        .insert(ship, Orders(Order::Guard(vec![aft, port])))
        .unwrap();
    for (source, target) in [(bow, port), (bow, aft), (port, ship)] {
        world.link(source, Covers, target).unwrap();
    }
    Scene {
        world,
        fleet,
        ship,
        port,
    }
}

fn guns(world: &World, ship: Entity) -> [Entity; 2] {
    let guns = ["bow", "aft"].map(|name| world.tree().lookup_from(ship, name).unwrap());
    assert!(world.tree().children(ship).eq(guns));
    guns
}

fn covered_by(world: &World, source: Entity) -> Vec<Entity> {
    world
        .relations::<Covers>()
        .targets(source)
        .map(|link| link.0)
        .collect()
}

#[test]
fn clone_remaps_references_within_the_subtree_and_keeps_the_others() {
    let Scene {
        mut world,
        fleet,
        ship,
        port,
    } = scene();
    let original = world.describe(ship);
    let copy = world.clone_entity(ship).unwrap();
    let [bow, aft] = guns(&world, copy);
    assert!(world.tree().children(fleet).eq([ship, copy]));
    assert_eq!(world.tree().name(copy), None);
    assert_eq!(
        world.get(copy),
        Some(&Orders(Order::Guard(vec![aft, port])))
    );
    assert_eq!(
        (covered_by(&world, bow), covered_by(&world, port)),
        (vec![port, aft], vec![ship])
    );
    assert!(!world.has::<Sprite>(copy));
    assert_eq!((world.describe(ship), world.len()), (original, 8));
}

#[test]
fn move_remaps_references_within_the_subtree_and_kills_the_others() {
    let (
        Scene {
            mut world,
            fleet,
            ship,
            port,
        },
        mut other,
    ) = (scene(), World::new());
    // The port's id means another entity there.
    assert_eq!(other.spawn(()), port);
    let moved = world.move_entity(ship, &mut other).unwrap();
    assert!(world.entities().eq([port, fleet]) && covered_by(&world, port).is_empty());

    let [bow, aft] = guns(&other, moved);
    assert_eq!(other.tree().lookup("/ship"), Some(moved));
    let Orders(Order::Guard(wards)) = other.get(moved).unwrap();
    assert!(wards[0] == aft && !other.contains(wards[1]));
    assert_eq!(covered_by(&other, bow), [aft]);
    assert!(other.has::<Sprite>(moved) && other.has::<Sprite>(bow));
}

#[test]
fn move_to_a_taken_name_changes_neither_world() {
    let (
        Scene {
            mut world, port, ..
        },
        mut other,
    ) = (scene(), scene().world);
    let before = world.checksum();
    assert_eq!(
        error_of(world.move_entity(port, &mut other)),
        "cannot move entity 0v1 (/port): the other world has a `/port`\n  help: rename one of them first"
    );
    assert_eq!([world.checksum(), other.checksum()], [before; 2]);
}

#[test]
fn value_that_cannot_be_remapped_changes_neither_world() {
    #[component]
    struct Chain(Option<Box<Chain>>);

    let (
        Scene {
            mut world, ship, ..
        },
        mut other,
    ) = (scene(), World::new());
    let chain = (0..200).fold(Chain(None), |inner, _| Chain(Some(Box::new(inner))));
    world.insert(ship, chain).unwrap();
    let before = world.checksum();
    let refusal =
        "`Chain` of entity 2v1 (/fleet/ship): a value is nested deeper than the limit of 128";
    assert_eq!(error_of(world.clone_entity(ship)), refusal);
    assert_eq!(error_of(world.move_entity(ship, &mut other)), refusal);
    assert_eq!(
        (world.checksum(), world.spawn(()).to_string()),
        (before, "5v1".into())
    );
    assert_eq!(other.spawn(()).to_string(), "0v1");
}

#[test]
fn dead_entity_is_neither_cloned_nor_moved() {
    let Scene {
        mut world, port, ..
    } = scene();
    world.despawn(port).unwrap();
    assert_eq!(
        error_of(world.clone_entity(port)),
        "cannot clone entity 0v1: it was despawned"
    );
    assert_eq!(
        error_of(world.move_entity(port, &mut World::new())),
        "cannot move entity 0v1: it was despawned"
    );
}
