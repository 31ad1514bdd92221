//! What the attributes derive, and the names that they give.

use crate::observe::{error_of, panic_of};
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::{ComponentType, ResourceType};
use serde_json::{from_value, json, to_value};

#[test]
fn name_is_snake_case_unless_it_is_given() {
    #[component]
    struct HTTPHitPoints2d;
    #[component(name = "game:hp")]
    struct Renamed;
    #[resource]
    struct HighScore;

    assert_eq!(
        ComponentType::of::<HTTPHitPoints2d>().name(),
        "http_hit_points2d"
    );
    assert_eq!(ComponentType::of::<Renamed>().name(), "game:hp");
    assert_eq!(ResourceType::of::<HighScore>().name(), "high_score");
}

#[test]
fn serde_attributes_and_own_derives_work() {
    #[data]
    #[derive(Clone, Copy, Default, PartialEq)]
    #[serde(rename_all = "snake_case")]
    enum Mood {
        #[default]
        VeryCalm,
    }
    #[component]
    struct Mind {
        #[serde(default, rename = "feeling")]
        mood: Mood,
        dreams: Vec<Self>,
    }

    let mind: Mind = from_value(json!({ "dreams": [] })).unwrap();
    assert_eq!(
        to_value(mind.clone()).unwrap(),
        json!({ "feeling": "very_calm", "dreams": [] })
    );
    assert_eq!(format!("{mind:?}"), "Mind { mood: VeryCalm, dreams: [] }");
}

#[test]
fn manual_serde_leaves_the_format_to_the_type() {
    #[component(manual_serde)]
    struct Percent(u8);

    impl serde::Serialize for Percent {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(&format_args!("{}%", self.0))
        }
    }
    impl<'de> serde::Deserialize<'de> for Percent {
        fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            u8::deserialize(input).map(Self)
        }
    }

    let value = ComponentType::of::<Percent>()
        .deserialize(json!(7))
        .unwrap();
    assert_eq!(to_value(value.value()).unwrap(), "7%");
}

#[test]
fn transient_field_is_left_out_of_copies_and_files() {
    #[component]
    struct Route {
        goal: u8,
        cache: Transient<Vec<std::time::Instant>>,
    }

    let mut route: Route = from_value(json!({ "goal": 3 })).unwrap();
    route.cache.push(std::time::Instant::now());
    assert_eq!((route.cache.len(), route.clone().cache.len()), (1, 0));
    assert_eq!(
        to_value(&route).unwrap(),
        json!({ "goal": 3, "cache": null })
    );
    assert_eq!(format!("{route:?}"), "Route { goal: 3, cache: transient }");
}

#[test]
fn each_instance_of_a_generic_type_has_its_own_name_once_registered() {
    #[component(storage = packed)]
    struct Pool<T>(T);
    #[resource]
    struct Stock<T>(T);
    #[event]
    struct Restocked<T>(T);

    let pools = |world: &World| {
        let components = world.component_types().into_iter().map(ComponentType::name);
        let names = components.chain(world.resource_types().into_iter().map(ResourceType::name));
        Vec::from_iter(names.filter(|name| name.starts_with("pool") || name.starts_with("stock")))
    };
    let mut world = World::new();
    assert!(pools(&world).is_empty());
    world.register::<Pool<u8>>().unwrap();
    world.spawn(Pool((1_i8, String::new())));
    world.register_resource::<Stock<Vec<bool>>>().unwrap();
    assert_eq!(
        pools(&world),
        ["pool<(i8,String)>", "pool<u8>", "stock<Vec<bool>>"]
    );

    world.register_event::<Restocked<u8>>().unwrap();
    world.send(Restocked(1_u8));
    world.send(Restocked('a'));
    world
        .run(|events: EventReader<Restocked<u8>>| assert_eq!(events.iter().len(), 1))
        .unwrap();
}

macro_rules! twins {
    ($($module:ident)*) => {$(
        mod $module {
            #[quadrille_ecs::component] pub struct Twin;
            #[quadrille_ecs::resource] pub struct Purse;
            #[quadrille_ecs::event] pub struct Echo;
        }
    )*};
}

twins!(left right);

fn clash(attribute: &str, name: &str) -> String {
    let (lower, path) = (name.to_lowercase(), module_path!());
    format!(
        "two {attribute}s in one world are named `{lower}`: `{path}::left::{name}` and `{path}::right::{name}`\n  \
         help: rename one with `#[{attribute}(name = \"…\")]`"
    )
}

#[test]
fn two_components_of_one_name_are_an_error_whichever_comes_first() {
    let mut world = World::new();
    let entity = world.spawn(left::Twin);
    assert_eq!(
        error_of(world.insert(entity, right::Twin)),
        clash("component", "Twin")
    );
    assert_eq!(
        panic_of(|| world.spawn(right::Twin)),
        clash("component", "Twin")
    );
    assert_eq!(world.len(), 1);

    let mut world = World::new();
    world.register::<right::Twin>().unwrap();
    assert_eq!(
        error_of(world.run(|_: Query<&left::Twin>| {})),
        format!("system `closure`: {}", clash("component", "Twin"))
    );
}

#[test]
fn two_resources_or_events_of_one_name_are_an_error() {
    let mut world = World::new();
    world.insert_resource(left::Purse);
    world.send(left::Echo);
    assert_eq!(
        error_of(world.register_resource::<right::Purse>()),
        clash("resource", "Purse")
    );
    assert_eq!(panic_of(|| world.send(right::Echo)), clash("event", "Echo"));
}

#[test]
fn name_is_ambiguous_only_until_the_world_meets_one_of_its_types() {
    let twins = |world: &World| {
        Vec::from_iter(
            world
                .component_types()
                .into_iter()
                .filter(|ty| ty.name() == "twin"),
        )
    };
    let (left, right) = (
        ComponentType::of::<left::Twin>(),
        ComponentType::of::<right::Twin>(),
    );
    let mut world = World::new();
    assert_eq!(twins(&world), [left, right]);
    world.register_any(right).unwrap();
    assert_eq!(twins(&world), [right]);
}
