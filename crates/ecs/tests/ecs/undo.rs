//! Taking changes back, as an editor does.

use quadrille_ecs::Targets;
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::{AnyComponent, ComponentType};

#[component]
#[derive(Default)]
struct Keel(u8);

#[component(requires(Keel))]
struct Mast;

#[relation(on_target_death = despawn)]
struct Moored;

#[test]
fn required_component_goes_only_with_what_requires_it() {
    let mut world = World::new();
    let boat = world.spawn(Mast);
    let (keel, mast) = (ComponentType::of::<Keel>(), ComponentType::of::<Mast>());
    assert_eq!(mast.requirements(), [keel]);
    let refusal = world.remove_any(boat, &[keel]).unwrap_err().to_string();
    assert!(refusal.contains("its `Mast` requires it"), "{refusal}");
    world.remove_any(boat, &[keel, mast]).unwrap();
    assert!(world.values_of(boat).is_empty());
}

#[test]
fn removing_a_relation_unlinks_both_ends() {
    let mut world = World::new();
    let (boat, pier) = (world.spawn(()), world.spawn(()));
    world.link(boat, Moored, pier).unwrap();
    let moored = ComponentType::of::<Targets<Moored>>();
    assert!(moored.dies_with_target());
    world.remove_any(boat, &[moored]).unwrap();
    world.despawn(pier).unwrap();
    assert!(world.contains(boat));
}

#[test]
fn id_lives_again_only_if_its_slot_had_no_other_owner() {
    let mut world = World::new();
    let boat = world.spawn(Keel(1));
    let before = world.snapshot().checksum();
    assert!(world.reserve_despawned(boat).is_none());
    world.despawn(boat).unwrap();
    world.snapshot();
    let reserved = world.reserve_despawned(boat).unwrap();
    world.spawn_reserved(reserved, vec![AnyComponent::new(Keel(1))]);
    assert_eq!(world.snapshot().checksum(), before);

    world.despawn(boat).unwrap();
    let next = world.spawn(Keel(2));
    assert!(world.reserve_despawned(boat).is_none());
    world.despawn(next).unwrap();
    assert!(world.reserve_despawned(boat).is_none());
}
