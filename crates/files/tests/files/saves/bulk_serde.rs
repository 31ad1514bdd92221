//! Whatever a type does with serde, a load in bulk gives what a load with tags does.

#![expect(
    dead_code,
    reason = "fields that are never saved are read through `Debug`"
)]

use std::any::type_name;
use std::cell::Cell;
use std::fmt::{self, Debug};
use std::time::Duration;

use quadrille_ecs::prelude::*;
use quadrille_ecs::value::ValueError;
use quadrille_ecs::{Component, Save};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Saves 300 values of `make`, and loads them as `T` in both ways, which must agree. Returns the
/// hundredth and the warnings, or the error. The two types' names are equally long.
fn load_both<S: Component, T: Component + Debug>(
    [saved_name, name]: [&str; 2],
    make: fn(u32) -> S,
) -> String {
    let mut world = World::new();
    let all = Vec::from_iter(world.spawn_batch((0..300).map(make)));
    let saves = [world.save(), world.save_with_tags()].map(|save| save.unwrap().to_bytes());
    assert!(saves[0] != saves[1], "`{saved_name}` is not in bulk");
    let [bulk, tagged] = saves.map(|mut bytes| {
        for at in 0..bytes.len() {
            if bytes[at..].starts_with(saved_name.as_bytes()) {
                bytes[at..][..name.len()].copy_from_slice(name.as_bytes());
            }
        }
        let mut world = World::new();
        let loaded = world.load(&Save::from_bytes(&bytes).unwrap());
        let warnings = loaded.map_err(|error| error.to_string())?;
        let show = |&entity| format!("{:?} {warnings:?}", world.get::<T>(entity).unwrap());
        Ok::<_, String>(Vec::from_iter(all.iter().map(show)))
    });
    assert_eq!(bulk, tagged, "{name}");
    bulk.map_or_else(|error| error, |mut all| all.swap_remove(100))
}

/// Declares each type, and checks a part of what it loads as.
macro_rules! table {
    ($($type:item $make:expr => $name:literal, $expected:literal;)*) => {$({
        $type
        let loaded = same_type($name, $make);
        assert!(loaded.contains($expected), "{loaded}");
    })*};
}

fn same_type<T: Component + Debug>(name: &str, make: fn(u32) -> T) -> String {
    load_both::<T, T>([name; 2], make)
}

#[data]
#[derive(Copy, Default)]
struct SerdePair {
    a: u32,
    b: u32,
}

fn doubled<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    u32::deserialize(input).map(|number| 2 * number)
}

fn as_number<S: Serializer>(pair: &SerdePair, output: S) -> Result<S::Ok, S::Error> {
    output.serialize_u32(pair.a)
}

fn or_default<'de, D: Deserializer<'de>>(input: D) -> Result<SerdePair, D::Error> {
    Ok(SerdePair::deserialize(input).unwrap_or_default())
}

#[test]
fn each_of_serdes_attributes_counts_as_with_tags() {
    table! {
        #[component] struct SerdeCache { now: u32, #[serde(default, skip_serializing)] cache: u32 }
        |now| SerdeCache { now, cache: 7 } => "serde_cache", "{ now: 100, cache: 0 } []";

        #[component] struct SerdeFirst { #[serde(default, skip_serializing)] cache: u32, now: u32 }
        |now| SerdeFirst { now, cache: 7 } => "serde_first", "{ cache: 0, now: 100 } []";

        #[component] struct SerdeNeeds { now: u32, #[serde(skip_serializing)] cache: u32 }
        |now| SerdeNeeds { now, cache: 7 } => "serde_needs", "missing field `cache`";

        #[component] struct SerdeTuple(u32, #[serde(default, skip_serializing)] u32);
        |now| SerdeTuple(now, 7) => "serde_tuple", "(100, 0) []";

        #[component] struct SerdeMaybe(u32, #[serde(default, skip_serializing)] Option<u32>);
        |now| SerdeMaybe(now, Some(7)) => "serde_maybe", "(100, None) []";

        #[component] struct SerdeCrossed {
            #[serde(skip_deserializing)] written: u32,
            #[serde(default, skip_serializing)] read: u32,
            now: u32,
        }
        |now| SerdeCrossed { written: 5, read: 7, now } =>
            "serde_crossed", "{ written: 0, read: 0, now: 100 }";

        #[component] struct SerdeSkipped { #[serde(skip)] cache: u32, now: u32 }
        |now| SerdeSkipped { cache: 7, now } => "serde_skipped", "{ cache: 0, now: 100 } []";

        #[component] struct SerdeSwapped {
            #[serde(rename(serialize = "b"))] a: u32,
            #[serde(rename(serialize = "a"))] b: u32,
        }
        |a| SerdeSwapped { a, b: 7 } => "serde_swapped", "{ a: 7, b: 100 } []";

        #[component] struct SerdeAlias { #[serde(alias = "old")] a: u32, b: u32 }
        |a| SerdeAlias { a, b: 7 } => "serde_alias", "{ a: 100, b: 7 } []";

        #[component] struct SerdeTwice { #[serde(alias = "b")] a: u32, #[serde(skip_deserializing)] b: u32 }
        |a| SerdeTwice { a, b: 7 } => "serde_twice", "duplicate field `a`";

        #[component] #[serde(deny_unknown_fields)]
        struct SerdeStrict { a: u32, #[serde(skip_deserializing)] b: u32 }
        |a| SerdeStrict { a, b: 7 } => "serde_strict", "unknown field `b`";

        #[component] struct SerdeWith { #[serde(deserialize_with = "doubled")] a: u32, b: u32 }
        |a| SerdeWith { a, b: 7 } => "serde_with", "{ a: 200, b: 7 } []";

        #[component] struct SerdeFlat { now: u32, pair: (SerdePair, Option<SerdePair>), time: Duration }
        |now| SerdeFlat { now, pair: (SerdePair { a: 1, b: now }, None), time: Duration::new(now.into(), 0) } =>
            "serde_flat", "{ now: 100, pair: (SerdePair { a: 1, b: 100 }, None), time: 100s } []";

        #[component] struct SerdeLenient {
            now: u32,
            #[serde(serialize_with = "as_number", deserialize_with = "or_default")] pair: SerdePair,
        }
        |now| SerdeLenient { now, pair: SerdePair { a: 7, b: 7 } } =>
            "serde_lenient", "cannot load the save";
    }
}

#[test]
fn a_field_that_a_later_release_adds_and_never_writes_has_its_default() {
    #[component]
    struct SerdeWas {
        now: u32,
    }
    #[component]
    struct SerdeNow {
        now: u32,
        #[serde(default, skip_serializing)]
        cache: u32,
    }
    let loaded = load_both::<_, SerdeNow>(["serde_was", "serde_now"], |now| SerdeWas { now });
    assert_eq!(loaded, "SerdeNow { now: 100, cache: 0 } []");
}

#[test]
fn a_type_that_is_converted_from_another_is_converted_as_with_tags() {
    #[component]
    #[serde(from = "SerdePair", into = "(u32, u32)")]
    struct SerdeMixed(u32);
    #[component]
    #[serde(from = "SerdePair", into = "SerdePair")]
    struct SerdeSum(u32);
    impl From<SerdePair> for SerdeMixed {
        fn from(pair: SerdePair) -> Self {
            Self(pair.a)
        }
    }
    impl From<SerdeMixed> for (u32, u32) {
        fn from(mixed: SerdeMixed) -> Self {
            (mixed.0, 0)
        }
    }
    impl From<SerdePair> for SerdeSum {
        fn from(pair: SerdePair) -> Self {
            Self(pair.a + pair.b)
        }
    }
    impl From<SerdeSum> for SerdePair {
        fn from(sum: SerdeSum) -> Self {
            Self { a: sum.0, b: 1 }
        }
    }
    same_type("serde_mixed", SerdeMixed);
    assert_eq!(same_type("serde_sum", SerdeSum), "SerdeSum(101) []");
}

#[test]
fn hand_written_code_is_called_as_with_tags() {
    #[component(manual_serde)]
    #[derive(Deserialize)]
    struct SerdeShort {
        now: u32,
        #[serde(default)]
        cache: u32,
    }
    impl Serialize for SerdeShort {
        fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            let mut fields = output.serialize_struct("SerdeShort", 1)?;
            fields.serialize_field("now", &self.now)?;
            fields.end()
        }
    }
    let loaded = same_type("serde_short", |now| SerdeShort { now, cache: 7 });
    assert_eq!(loaded, "SerdeShort { now: 100, cache: 0 } []");

    #[component(manual_serde)]
    #[derive(Serialize)]
    struct SerdeHand {
        now: u32,
        #[serde(skip)]
        by_name: bool,
    }
    struct Either;
    impl<'de> Visitor<'de> for Either {
        type Value = (u32, bool);

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a number")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
            Ok((seq.next_element()?.unwrap(), false))
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            Ok((map.next_entry::<&str, _>()?.unwrap().1, true))
        }
    }
    impl<'de> Deserialize<'de> for SerdeHand {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            let (now, by_name) = input.deserialize_struct("SerdeHand", &["now"], Either)?;
            Ok(Self { now, by_name })
        }
    }
    let make = |now| SerdeHand {
        now,
        by_name: false,
    };
    let loaded = same_type("serde_hand", make);
    assert_eq!(loaded, "SerdeHand { now: 100, by_name: true } []");
}

#[test]
fn of_a_plain_struct_only_the_first_value_is_read_with_tags() -> Result {
    thread_local!(static WITH_TAGS: Cell<u32> = const { Cell::new(0) });
    fn counted<'de, D: Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
        let has_tags = type_name::<D::Error>() == type_name::<ValueError>();
        WITH_TAGS.set(WITH_TAGS.get() + u32::from(has_tags));
        u32::deserialize(input)
    }
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Generic<T> {
        inner: T,
    }
    #[component]
    struct SerdePlain {
        #[serde(deserialize_with = "counted")]
        now: u32,
        rest: (Generic<Option<SerdePair>>, Option<i8>, (), char, SerdePair),
    }
    let pair = SerdePair { a: 1, b: 2 };
    let rest = || (Generic { inner: Some(pair) }, None, (), 'a', pair);
    let (mut world, mut again) = (World::new(), World::new());
    let all = (0..300).map(|now| SerdePlain { now, rest: rest() });
    world.spawn_batch(all).for_each(drop);
    again.load(&world.save()?)?;
    assert_eq!((WITH_TAGS.get(), again.checksum()), (1, world.checksum()));
    Ok(())
}
