//! Types and values that are known only at run time, as loaders and editors use them.

use crate::observe::{error_of, panic_of};
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::{AnyComponent, ComponentType, ResourceType};
use serde_json::{json, to_value};

#[component]
#[derive(PartialEq)]
struct Mana(u32);

#[component]
struct Aim(Entity);

#[component]
struct Cursed;

#[component(transient)]
struct Halo;

#[resource]
struct Tide(u8);

#[resource(transient)]
struct Cursor;

#[relation(many)]
struct Knows;

#[relation]
struct Owes(u32);

pub fn spawn_any(world: &mut World, components: Vec<AnyComponent>) -> Entity {
    let types = Vec::from_iter(components.iter().map(AnyComponent::component_type));
    let reserved = world.reserve(&types);
    world.spawn_reserved(reserved, components)
}

#[test]
fn type_describes_itself() {
    let (mana, halo) = (ComponentType::of::<Mana>(), ComponentType::of::<Halo>());
    assert_eq!(
        (mana.rust_name(), &*format!("{mana:?}")),
        ("ecs::reflection::Mana", "Mana")
    );
    assert!(!mana.is_tag() && !mana.is_transient() && !mana.is_relation());
    assert!(halo.is_tag() && halo.is_transient() && ResourceType::of::<Cursor>().is_transient());
    assert!(ComponentType::of::<Targets<Knows>>().is_relation());
}

#[test]
fn declared_types_are_listed_by_name_without_those_that_only_the_world_writes() {
    let mut world = World::new();
    let [a, b] = [(); 2].map(|()| world.spawn(()));
    world.set_parent(a, b).unwrap();
    world.link(a, Knows, b).unwrap();
    let types = world.component_types();
    assert!(types.is_sorted_by_key(|ty| ty.name()));
    assert!(
        types.contains(&ComponentType::of::<Mana>())
            && types.contains(&ComponentType::of::<Targets<Knows>>())
    );
    assert!(
        !types.contains(&ComponentType::of::<Parent>())
            && !types.contains(&ComponentType::of::<Sources<Knows>>())
    );
    assert!(world.resource_types().contains(&ResourceType::of::<Tide>()));
}

#[test]
fn values_go_in_and_come_out_through_serde() {
    let mut world = World::new();
    let mana = ComponentType::of::<Mana>().deserialize(json!(7)).unwrap();
    assert_eq!(mana.component_type().name(), "mana");
    let wizard = spawn_any(&mut world, vec![mana, AnyComponent::new(Halo)]);
    world.insert_any(wizard, AnyComponent::new(Cursed)).unwrap();
    let values = Vec::from_iter(
        world
            .values_of(wizard)
            .into_iter()
            .map(|(ty, value)| (ty.name(), value)),
    );
    assert_eq!(
        to_value(values).unwrap(),
        json!([["cursed", null], ["mana", 7]])
    );

    let tide = ResourceType::of::<Tide>().deserialize(json!(2)).unwrap();
    assert_eq!(to_value(tide.value()).unwrap(), 2);
    world.insert_any_resource(tide);
    world.insert_resource(Cursor);
    assert_eq!(
        format!("{:?}", world.resource_values()),
        "[(Tide, Tide(2))]"
    );
}

#[test]
fn transient_value_is_not_copied_shown_or_loaded() {
    let halo = AnyComponent::new(Halo);
    assert!(halo.value().is_none());
    let error = halo
        .component_type()
        .deserialize(json!(null))
        .err()
        .unwrap();
    assert_eq!(
        error.to_string(),
        "`halo` is transient, so it cannot be loaded"
    );
}

#[test]
fn loaded_links_are_made_at_both_ends_and_need_data_only_if_they_have_fields() {
    let mut world = World::new();
    let [a, b] = [(); 2].map(|()| world.spawn(()));
    let knows = ComponentType::of::<Targets<Knows>>()
        .deserialize(json!([{ "to": b }]))
        .unwrap();
    assert_eq!(to_value(knows.value()).unwrap(), json!([{ "to": b }]));
    world.insert_any(a, knows).unwrap();
    assert!(world.relations::<Knows>().sources(b).eq([a]));

    let owes = ComponentType::of::<Targets<Owes>>();
    assert!(
        owes.deserialize(json!([{ "to": b }]))
            .err()
            .unwrap()
            .to_string()
            .contains("missing field `data`")
    );
    world
        .insert_any(
            a,
            owes.deserialize(json!([{ "to": b, "data": 5 }])).unwrap(),
        )
        .unwrap();
    assert_eq!(world.relations::<Owes>().get(a, b).unwrap().0, 5);
}

#[test]
fn parent_cannot_be_written_through_reflection() {
    let mut world = World::new();
    let entity = world.spawn(());
    let parent = ComponentType::of::<Parent>()
        .deserialize(json!(entity))
        .unwrap();
    assert_eq!(
        error_of(world.insert_any(entity, parent)),
        "only the world writes `Parent`"
    );
    assert_eq!(world.tree().parent(entity), None);
}

#[test]
fn reserved_ids_let_values_refer_to_each_other() {
    let mut world = World::new();
    let [first, second] = [(); 2].map(|()| world.reserve(&[ComponentType::of::<Aim>()]));
    let (a, b) = (first.entity(), second.entity());
    assert!(!world.contains(a) && world.query::<Entity>().is_empty());
    assert_eq!(world.spawn(Aim(a)).to_string(), "2v1");
    assert_eq!(
        world.spawn_reserved(second, vec![AnyComponent::new(Aim(a))]),
        b
    );
    world.spawn_reserved(first, vec![AnyComponent::new(Aim(b))]);
    assert_eq!(world.get::<Aim>(a).unwrap().0, b);
}

#[test]
fn released_id_leaves_no_trace() {
    let mut world = World::new();
    let reserved = world.reserve(&[ComponentType::of::<Aim>()]);
    world.release(reserved);
    assert_eq!(world.spawn(Mana(0)), World::new().spawn(Mana(0)));
}

#[test]
fn id_reserved_in_another_world_takes_nothing_from_this_one() {
    let mut world = World::new();
    let wizard = world.spawn(Mana(1));
    world.release(World::new().reserve(&[]));
    let stranger = World::new().reserve(&[]);
    assert!(
        panic_of(|| world.spawn_reserved(stranger, Vec::new()))
            .starts_with("cannot spawn entity 0v1")
    );
    assert_ne!(world.spawn(Mana(2)), wizard);
    assert_eq!(world.get(wizard), Some(&Mana(1)));
}

#[test]
fn describe_lists_components_by_name_with_references_as_paths() {
    let mut world = World::new();
    let orc = world.spawn(());
    world.set_name(orc, "orc").unwrap();
    let wizard = world.spawn((Mana(3), Halo, Aim(orc)));
    assert_eq!(
        world.describe(wizard),
        "256v1\n  aim: Aim(0v1 (/orc))\n  halo: (transient)\n  mana: Mana(3)"
    );
    world.despawn(wizard).unwrap();
    assert_eq!(world.describe(wizard), "256v1 is not alive");
    assert!(world.values_of(wizard).is_empty());
}

#[test]
fn debug_of_a_large_world_is_cut_short() {
    let mut world = World::new();
    world.spawn_batch([(); 150]);
    let text = format!("{world:?}");
    assert!(
        text.starts_with("World of 150 entities\n0v1\n") && text.ends_with("\n99v1\nand 50 more")
    );
}
