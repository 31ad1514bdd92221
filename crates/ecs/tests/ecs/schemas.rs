//! The schemas that the attributes emit.

use std::marker::PhantomData;
use std::net::Ipv4Addr;

use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::{ComponentType, ResourceType};
use quadrille_ecs::schema::{Form, HasSchema, Schema, Tagging};
use quadrille_ecs::value::{from_value, to_value};
use serde::{Deserialize, Serialize};

fn names(schema: Schema) -> Vec<&'static str> {
    schema.fields().iter().map(|field| field.name).collect()
}

fn part(schema: Schema, field: &str) -> Schema {
    schema.field(field).unwrap().schema()
}

#[test]
fn docs_hints_and_version_are_kept() {
    /// A light on a [`Pole`](Self),
    /// or not.
    ///
    /// More.
    #[data(version = 3)]
    struct Lantern {
        /// Of each bulb.
        #[schema(range = -1..)]
        watts: Vec<i8>,
        #[schema(angle, initial = 1.5)]
        tilt: Option<f32>,
    }
    let schema = Lantern::schema();
    assert_eq!(
        (schema.doc, schema.version),
        ("A light on a `Pole`, or not.", 3)
    );
    let watts = part(schema, "watts");
    assert_eq!(watts.doc, "Of each bulb.");
    assert_eq!(
        watts.item_at(0).unwrap().hints.range,
        Some((-1.0, f64::INFINITY))
    );
    assert!(part(schema, "tilt").hints.is_angle);
    let new: Lantern = from_value(&schema.initial(None).unwrap()).unwrap();
    assert_eq!((new.watts.len(), new.tilt), (0, Some(1.5)));
}

#[test]
fn names_are_serdes_under_every_rule() {
    macro_rules! check {
        ($($rule:literal)*) => {$({
            #[data]
            #[serde(rename_all = $rule, rename_all_fields = $rule)]
            enum Named {
                HTTPGet2 { max_2d_speed: u8, r#type: u8, #[serde(rename = "own")] other: u8 },
            }
            let value = Named::HTTPGet2 { max_2d_speed: 0, r#type: 0, other: 0 };
            assert_eq!(Named::schema().initial(None), to_value(&value).ok(), $rule);
        })*};
    }
    check!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE"
        "kebab-case" "SCREAMING-KEBAB-CASE");
}

#[test]
fn skipped_flattened_and_conditional_fields_follow_serde() {
    #[data]
    #[serde(transparent)]
    struct Wrapped {
        inner: bool,
        #[serde(skip)]
        _cache: u8,
    }
    #[data]
    struct Inner {
        #[serde(default, alias = "old")]
        new: Count,
    }
    #[data]
    #[derive(Default)]
    struct Count(u8);
    #[data]
    struct Outer {
        flag: Wrapped,
        #[serde(skip)]
        _cache: u8,
        #[cfg(any())]
        absent: NoSuchType,
        #[serde(flatten)]
        inner: Inner,
    }
    let schema = Outer::schema();
    assert_eq!(names(schema), ["flag", "new"]);
    assert!(schema.has_only_fields() && matches!(part(schema, "flag").form, Form::Bool));
    assert!(!schema.field("old").unwrap().is_required());

    #[data]
    #[serde(tag = "t", content = "c")]
    enum Pair {
        #[serde(skip)]
        _Hidden,
        One(u8),
    }
    assert!(matches!(
        Pair::schema().form,
        Form::Enum([_], Tagging::Adjacent("t", "c"))
    ));
    assert_eq!(Pair::schema().initial(None), to_value(&Pair::One(0)).ok());
}

#[test]
fn type_with_no_schema_is_opaque_inside_known_containers() {
    #[derive(Clone, Debug, Default, Serialize, Deserialize)]
    struct Plain(u8);
    #[data]
    struct Holder {
        list: Vec<Option<Box<(u8, Ipv4Addr)>>>,
        map: Map<String, [Plain; 2]>,
        plain: Plain,
        #[serde(deserialize_with = "Deserialize::deserialize")]
        custom: f32,
    }
    let schema = Holder::schema();
    let Form::Option(pair) = part(schema, "list").item_at(0).unwrap().form else {
        panic!("it is a list of options");
    };
    assert!(matches!(
        pair().item_at(0).unwrap().form,
        Form::Integer { .. }
    ));
    assert!(matches!(pair().item_at(1).unwrap().form, Form::Opaque));
    assert!(matches!(part(schema, "map").form, Form::Map(..)));
    assert!(matches!(part(schema, "custom").form, Form::Opaque));
    assert!(from_value::<Holder>(&schema.initial(None).unwrap()).is_ok());
}

#[test]
fn generic_type_knows_its_arguments() {
    #[data]
    enum Ore {
        Tin,
    }
    #[component]
    struct Heap<T, const N: usize> {
        items: Vec<T>,
        marker: PhantomData<[T; N]>,
    }
    fn item<T: quadrille_ecs::Data>() -> Form {
        let heap = ComponentType::of::<Heap<T, 2>>().schema();
        part(heap, "items").item_at(0).unwrap().form
    }
    assert!(matches!(item::<Ore>(), Form::Enum(..)));
    assert!(matches!(item::<f32>(), Form::Float));
    assert!(matches!(item::<Ipv4Addr>(), Form::Opaque));

    #[state]
    enum SchemaPhase {
        Title,
    }
    let states = ResourceType::of::<States<SchemaPhase>>().schema();
    assert!(part(states, "current").variant("Title").is_some());
}

#[test]
fn unusual_field_types_compile() {
    const SIDE: usize = 2;
    #[data]
    struct Map<const W: usize, const H: usize>(u8);
    #[data]
    struct Unusual {
        map: Map<SIDE, SIDE>,
        text: Box<str>,
        hosts: Box<[Ipv4Addr]>,
        name: std::borrow::Cow<'static, str>,
        next: Option<Box<Self>>,
        nothing: (),
    }
    assert!(from_value::<Unusual>(&Unusual::schema().initial(None).unwrap()).is_ok());
}
