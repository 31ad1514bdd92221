//! A crate with a namespace. Each test binary is a crate, so this one is apart from the others.
#![deny(warnings)]

use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::{ComponentType, ResourceType, event_name};
use quadrille_ecs::value::Value;

quadrille_ecs::namespace!("weather");

#[component]
struct Health(u32);

/// Stands for the `Health` of a crate with no namespace.
#[component(name = ":health")]
struct PlainHealth(u32);

#[component(name = "other:health")]
struct OtherHealth(u32);

#[component(renamed_from = "bag")]
struct Pool<T>(T);

#[resource(name = "breeze")]
struct Wind(u32);

#[event]
struct Strike(u32);

#[relation]
struct Shades;

#[state]
enum Sky {
    Clear,
}

mod nested {
    use super::*;

    #[data(version = 2, migrate = double, renamed_from = "drop")]
    pub struct Rain(pub u32);

    fn double(_: u32, value: &mut Value) -> Result {
        let old: u32 = quadrille_ecs::value::from_value(value)?;
        *value = quadrille_ecs::value::to_value(&(old * 2))?;
        Ok(())
    }

    #[component(renamed_from = "mist", renamed_from = ":fog")]
    pub struct Cloud(pub Rain);
}

use nested::{Cloud, Rain};

fn through_text(save: &Save, edit: impl Fn(String) -> String) -> Save {
    let text = edit(serde_json::to_string(&save.to_value().unwrap()).unwrap());
    Save::from_value(&serde_json::from_str(&text).unwrap()).unwrap()
}

#[test]
fn every_kind_of_type_is_named_in_the_namespace() {
    assert_eq!(ComponentType::of::<Health>().name(), "weather:health");
    assert_eq!(ComponentType::of::<Cloud>().name(), "weather:cloud");
    assert_eq!(ComponentType::of::<Pool<u8>>().name(), "weather:pool<u8>");
    assert_eq!(
        ComponentType::of::<Targets<Shades>>().name(),
        "weather:shades"
    );
    assert_eq!(
        ComponentType::of::<During<Sky>>().name(),
        "during_weather:sky"
    );
    assert_eq!(ResourceType::of::<States<Sky>>().name(), "weather:sky");
    assert_eq!(ResourceType::of::<Wind>().name(), "weather:breeze");
    assert_eq!(event_name::<Strike>(), "weather:strike");
}

#[test]
fn old_names_are_in_the_namespace_unless_they_have_a_colon() {
    assert_eq!(
        ComponentType::of::<Cloud>().old_names(),
        ["weather:mist", "fog"]
    );
    let old = ComponentType::of::<Pool<Rain>>().old_names();
    assert!(old.contains(&"weather:bag<Drop>".to_owned()), "{old:?}");
}

#[test]
fn namesakes_of_other_namespaces_share_a_world_and_a_save() -> Result {
    let mut world = World::new();
    let entity = world.spawn((Health(1), PlainHealth(2), OtherHealth(3)));
    let mut loaded = World::new();
    assert!(
        loaded
            .load(&through_text(&world.save()?, |text| text))?
            .is_empty()
    );
    assert_eq!(loaded.get::<Health>(entity).unwrap().0, 1);
    assert_eq!(loaded.get::<PlainHealth>(entity).unwrap().0, 2);
    assert_eq!(loaded.get::<OtherHealth>(entity).unwrap().0, 3);
    Ok(())
}

#[test]
fn save_from_before_the_namespace_is_renamed_and_migrated() -> Result {
    let mut world = World::new();
    let entity = world.spawn(Cloud(Rain(4)));
    let old = through_text(&world.save()?, |text| {
        assert!(text.contains(r#"["weather:rain",2]"#), "{text}");
        let text = text.replace(r#"["weather:rain",2]"#, r#"["weather:drop",1]"#);
        text.replace("weather:cloud", "fog")
    });
    let mut loaded = World::new();
    loaded.load(&old)?;
    assert_eq!(loaded.get::<Cloud>(entity).unwrap().0.0, 8);
    Ok(())
}

#[test]
fn readers_keep_their_places_across_a_save() -> Result {
    fn count(
        strikes: EventReader<Strike>,
        hurt: Query<Entity, Changed<Health>>,
        mut wind: ResMut<Wind>,
    ) {
        wind.0 += strikes.iter().map(|strike| strike.0).sum::<u32>() + hurt.iter().count() as u32;
    }
    fn strike(mut strikes: EventWriter<Strike>) {
        strikes.send(Strike(10));
    }
    let run = |world: &mut World| {
        let mut schedule = Schedule::new();
        schedule.add((count, strike))?;
        schedule.run(world)
    };
    let mut world = World::new();
    world.insert_resource(Wind(0));
    world.spawn(Health(1));
    run(&mut world)?;
    let mut loaded = World::new();
    assert!(
        loaded
            .load(&through_text(&world.save()?, |text| text))?
            .is_empty()
    );
    run(&mut loaded)?;
    assert_eq!(loaded.resource::<Wind>()?.0, 11);
    Ok(())
}

#[test]
fn clash_between_crates_suggests_a_namespace() {
    #[component(name = "quadrille:name")]
    struct Label;

    let mut world = World::new();
    let error = world
        .register::<Label>()
        .and_then(|()| world.register::<Name>());
    assert!(
        error
            .unwrap_err()
            .to_string()
            .contains("`namespace!(\"…\");`")
    );
}
