//! Every route between a type, the tree and the bytes gives the value back.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Decoder, Encoder, MAX_DEPTH, Value, checksum, from_value, tag, to_value};
use crate::entity::Entity;

fn bytes_of(value: &impl Serialize) -> Vec<u8> {
    let mut encoder = Encoder::new();
    encoder.encode(value).unwrap();
    encoder.into_bytes()
}

fn decoded<T: DeserializeOwned>(bytes: &[u8]) -> T {
    let mut decoder = Decoder::new(bytes);
    let value = decoder.decode().unwrap();
    assert!(decoder.is_empty());
    value
}

/// Compares by `Debug`, which tells `-0.0` from `0.0` and finds NaN equal to itself.
#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + Debug>(value: T) {
    let (tree, bytes) = (to_value(&value).unwrap(), bytes_of(&value));
    assert_eq!(decoded::<Value>(&bytes), tree);
    assert_eq!(from_value::<Value>(&tree).unwrap(), tree);
    let routes: [T; 3] = [
        decoded(&bytes),
        from_value(&tree).unwrap(),
        decoded(&bytes_of(&tree)),
    ];
    for back in routes {
        assert_eq!(format!("{back:?}"), format!("{value:?}"));
    }
}

fn entity(slot: u64) -> Entity {
    Entity::from_bits(3 << 32 | slot).unwrap()
}

#[derive(Serialize, Deserialize, Debug)]
enum Order {
    Wait,
    Nothing(()),
    Go(f32, f32),
    Guard {
        wards: Vec<Entity>,
        spare: Option<Option<u8>>,
    },
}

#[derive(Serialize, Deserialize, Debug)]
#[serde(untagged)]
enum Loose {
    Entity(Entity),
    Number(i64),
    Order(Order),
}

#[derive(Serialize, Deserialize, Debug)]
#[serde(tag = "kind")]
enum Tagged {
    Plain,
    Keyed { by_number: BTreeMap<i8, Entity> },
}

#[derive(Serialize, Deserialize, Debug)]
struct Unit {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    skipped: Option<u8>,
    loose: Vec<Loose>,
    #[serde(flatten)]
    tagged: Tagged,
}

fn unit() -> Unit {
    let guard = Order::Guard {
        wards: vec![entity(2)],
        spare: Some(None),
    };
    let orders = [Order::Wait, Order::Go(0.1, f32::INFINITY), guard].map(Loose::Order);
    let loose = [Loose::Entity(entity(1)), Loose::Number(-7)]
        .into_iter()
        .chain(orders)
        .collect();
    Unit {
        skipped: None,
        loose,
        tagged: Tagged::Keyed {
            by_number: [(-1, entity(3))].into(),
        },
    }
}

#[derive(Serialize, Deserialize, Debug)]
struct Chain(Option<Box<Chain>>);

#[test]
fn numbers_survive_at_their_edges() {
    assert_survives([
        f32::NAN,
        f32::INFINITY,
        f32::MIN,
        -0.0,
        1e-45,
        0.1,
        7.038531e-26,
    ]);
    assert_survives([
        f64::NAN,
        f64::NEG_INFINITY,
        f64::MAX,
        -0.0,
        5e-324,
        0.1 + 0.2,
    ]);
    for shift in 0..128 {
        assert_survives((
            u128::MAX >> shift,
            1u128 << shift,
            i128::MIN >> shift,
            i128::MAX >> shift,
        ));
        assert_survives((
            u64::MAX >> (shift / 2),
            i64::MIN >> (shift / 2),
            i64::MAX >> (shift / 2),
        ));
    }
}

#[test]
fn options_keys_text_and_variants_survive() {
    assert_survives([None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
    assert_survives(BTreeMap::from([
        ((1u8, None), 'é'),
        ((1, Some(entity(9))), '\0'),
    ]));
    assert_survives((
        String::new(),
        "🦇".repeat(100),
        std::ffi::CString::from(c"bytes"),
    ));
    assert_survives([Order::Wait, Order::Nothing(()), Order::Go(1.0, 2.0)]);
}

#[test]
fn skipped_flattened_tagged_and_untagged_data_survives() {
    assert_survives(unit());
    assert_survives(Unit {
        skipped: Some(1),
        loose: vec![],
        tagged: Tagged::Plain,
    });
}

#[test]
fn any_number_of_names_of_any_length_survives() {
    let keys = (0..5000).map(|n| (format!("{n:0width$}", width = n % 300), n));
    let map = BTreeMap::from_iter(keys);
    assert_survives((map.clone(), map, unit(), unit()));
}

#[test]
fn entities_are_found_wherever_they_sit() {
    let mut tree: Value = decoded(&bytes_of(&(
        unit(),
        BTreeMap::from([(entity(4), 4u64 << 32)]),
    )));
    let mut found = Vec::new();
    tree.for_each_entity(&mut |old| found.push(std::mem::replace(old, entity(0))));
    assert_eq!(found, [1, 2, 3, 4].map(entity));
    let (_, map): (Unit, BTreeMap<Entity, u64>) = from_value(&tree).unwrap();
    assert_eq!(map, [(entity(0), 4 << 32)].into());
}

#[test]
fn the_bytes_and_the_checksum_are_pinned() {
    let orders = [Order::Go(1.0, -2.0), Order::Go(0.0, 0.0)];
    let value = (orders, -300, Some(None::<u8>), "a", entity(1));
    let expected = b"\x0f\x0f\x10\x12\x02Go\x0f\x0a\0\0\x80\x3f\x0a\0\0\0\xc0\x11\x11\
        \x10\x80\x0f\x0a\0\0\0\0\x0a\0\0\0\0\x11\x11\x11\
        \x09\x05\x2b\x01\x01\0\x0c\x41a\x0e\x07\x01\0\0\0\x03\0\0\0\x11";
    assert_eq!(bytes_of(&value), expected);
    assert_eq!(checksum(&value).unwrap(), 11_042_580_944_128_393_260);
}

#[test]
fn long_runs_of_bytes_hash_as_their_canonical_encoding_does() {
    let run = |len: usize| Value::Bytes((0..len).map(|n| (n * 31 + len) as u8).collect());
    let map = std::collections::BTreeMap::from([("long", run(70_000)), ("z", run(20_000))]);
    let value = (
        1,
        run(16_384),
        Some(run(16_383)),
        map,
        Some(run(50_001)),
        Some(None::<u8>),
    );
    let [mut whole, mut hashing] = [Encoder::canonical(), Encoder::hashing()];
    whole.encode(&value).unwrap();
    hashing.encode(&value).unwrap();
    assert_eq!(whole.bytes().len() - hashing.bytes().len(), 16_384 + 50_001);
    let expected = xxhash_rust::xxh3::xxh3_64(whole.bytes());
    assert_eq!(hashing.hash_and_len(), (expected, whole.bytes().len()));
}

#[test]
fn a_checksum_ignores_map_order_and_the_kind_of_nan_and_nothing_else() {
    let maps = |last: u32| -> HashMap<String, HashMap<u32, u32>> {
        let inner = |n| (0..20).map(|key| (key, n)).collect();
        (0..50)
            .chain([last])
            .map(|n| (n.to_string(), inner(n)))
            .collect()
    };
    assert_eq!(checksum(&maps(50)).unwrap(), checksum(&maps(50)).unwrap());
    assert_ne!(checksum(&maps(50)).unwrap(), checksum(&maps(51)).unwrap());
    assert_eq!(
        checksum(&(f32::NAN, f64::NAN)).unwrap(),
        checksum(&(-f32::NAN, -f64::NAN)).unwrap()
    );
    assert_ne!(checksum(&0.0).unwrap(), checksum(&-0.0).unwrap());

    let mut canonical = Encoder::canonical();
    canonical.encode(&maps(50)).unwrap();
    assert_eq!(
        decoded::<HashMap<String, HashMap<u32, u32>>>(canonical.bytes()),
        maps(50)
    );
}

#[test]
fn whatever_is_shallow_enough_to_write_can_be_read() {
    let chain = |links| (0..links).fold(Chain(None), |inner, _| Chain(Some(Box::new(inner))));
    assert_survives(chain(MAX_DEPTH / 2 - 1));
    assert!(to_value(&chain(MAX_DEPTH / 2)).is_err());
    assert!(Encoder::new().encode(&chain(MAX_DEPTH / 2)).is_err());
}

#[test]
fn endless_nesting_and_huge_lengths_are_refused() {
    let refusal = |bytes: &[u8]| {
        Decoder::new(bytes)
            .decode::<Value>()
            .unwrap_err()
            .to_string()
    };
    for open in [tag::SEQ, tag::MAP, tag::SOME] {
        assert_eq!(
            refusal(&[open; 100_000]),
            "a value is nested deeper than the limit of 128"
        );
    }
    for kind in [tag::STRING, tag::BYTES] {
        assert_eq!(
            refusal(&[kind, tag::U64, 255, 255, 255, 255, 255, 255, 255, 127]),
            "the data is cut short after 10 bytes"
        );
    }
    assert!(Decoder::new(&[tag::TRUE]).decode::<Chain>().is_err());
    assert!(from_value::<Chain>(&Value::Bool(true)).is_err());
}

#[test]
fn a_value_of_another_type_is_refused() {
    let tree = to_value(&[Order::Go(1.0, 2.0)]).unwrap();
    let error = from_value::<[BTreeMap<String, (f32, bool)>; 1]>(&tree)
        .unwrap_err()
        .to_string();
    assert!(
        error.ends_with("expected a boolean in `[0].Go[1]`"),
        "{error}"
    );
    assert!(from_value::<(u8,)>(&to_value(&(1, 2)).unwrap()).is_err());
    assert!(from_value::<Entity>(&Value::Unsigned(1 << 32)).is_err());
    assert!(Decoder::new(&bytes_of(&(1, 2))).decode::<(u8,)>().is_err());
    assert!(Decoder::new(&bytes_of(&256)).decode::<u8>().is_err());
}

#[test]
fn cut_bytes_are_always_an_error_and_damaged_ones_never_a_panic() {
    let bytes = bytes_of(&(unit(), Order::Go(1.0, 2.0), u128::MAX));
    for at in 0..bytes.len() {
        assert!(Decoder::new(&bytes[..at]).decode::<Value>().is_err());
        for byte in 0..=u8::MAX {
            let mut damaged = bytes.clone();
            damaged[at] = byte;
            let typed = Decoder::new(&damaged).decode::<(Unit, Order, u128)>();
            assert!(typed.is_ok() || byte != bytes[at]);
            if let Ok(tree) = Decoder::new(&damaged).decode::<Value>() {
                assert_eq!(decoded::<Value>(&bytes_of(&tree)), tree);
            }
        }
    }
}

#[test]
fn random_data_survives() {
    type Mixed = (
        Vec<(f32, f64, i64)>,
        BTreeMap<Option<i8>, Vec<Option<Option<String>>>>,
    );
    let mut runner = TestRunner::deterministic();
    for _ in 0..8 {
        assert_survives(any::<Mixed>().new_tree(&mut runner).unwrap().current());
    }
}
