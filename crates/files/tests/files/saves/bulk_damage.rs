//! Damaged or lying bulk values and compressed blocks are refused, or load as a sound world.

use quadrille_ecs::Save;
use quadrille_ecs::prelude::*;
use quadrille_ecs::value::{Decoder, Value, encode};
use quadrille_save::{SaveForm, decode_save, encode_save};

use super::town::*;
use super::village::survives;
use crate::mutation::{Mutator, rounds};

/// The bytes of a file with no metadata before its compressed world.
const HEADER: usize = 46;

/// The error for a save of 300 poses, whose `part` of the bulk has been edited. It has two pages.
fn refusal(part: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut world = World::new();
    let pose = |n| TownPose([n as f32, 1.0], [2.0; 3]);
    world.spawn_batch((0..300).map(pose)).for_each(drop);
    let bytes = world.save().unwrap().to_bytes();
    let mut tree: Value = Decoder::new(&bytes).decode().unwrap();
    let path = ["components", "town_pose", "bulk", part].into_iter();
    edit(path.fold(&mut tree, |value, name| value.field_mut(name).unwrap()));
    let loaded = Save::from_bytes(&encode(&tree).unwrap()).and_then(|save| world.load(&save));
    loaded.unwrap_err().to_string()
}

#[test]
fn a_page_that_lies_is_refused_with_the_cause() {
    const SECOND: usize = 38 + 256 * 4 + 28;
    type Edit = fn(&mut Vec<u8>);
    let cases: [(Edit, &str); 8] = [
        (
            |it| it.truncate(SECOND + 3),
            "the page at byte 1090 of its values is cut short",
        ),
        (
            |it| it[SECOND + 5..][..32].fill(255),
            "the page at byte 1090 of its values is cut short",
        ),
        (
            |it| it[4] = 1,
            "the page at byte 0 of its values has an unknown shape",
        ),
        (
            |it| it[37] = 0,
            "the page at byte 0 of its values stores too little",
        ),
        (
            |it| it[5..37].fill(0),
            "the page at byte 0 of its values stores too little",
        ),
        (
            |it| it[..4].fill(255),
            "page 4294967295 is out of order or out of range",
        ),
        (
            |it| it[SECOND] = 0,
            "page 0 is out of order or out of range",
        ),
        (
            |it| it.swap(SECOND + 5, SECOND + 36),
            "slot 504 holds it and is not alive",
        ),
    ];
    for (edit, cause) in cases {
        let error = refusal("pages", |pages| match pages {
            Value::Bytes(bytes) => edit(bytes),
            _ => panic!("{pages:?}"),
        });
        assert_eq!(error, format!("component `town_pose`: {cause}"));
    }
}

#[test]
fn a_shape_that_is_damaged_or_too_large_is_refused() {
    let with_shape = |bytes: &[u8]| {
        refusal("shapes", |shapes| {
            *shapes = Value::Seq(vec![Value::Bytes(bytes.into())])
        })
    };
    for bytes in [
        &[][..],
        &[0xff],
        &[0x13, 9, b'x'],
        &[0x0b; 129],
        &[0x04; 1025],
    ] {
        assert_eq!(
            with_shape(bytes),
            "a column's shape is damaged, or past the limit of 1024 bytes"
        );
    }
    let unclosed = with_shape(b"\x0f\x0f\x0a\x0a\x11\x0f\x0b\x0b\x0b\x11");
    assert!(unclosed.contains("component `town_pose`: "), "{unclosed}");
}

#[test]
fn a_page_with_too_many_tokens_for_its_bytes_is_refused_and_never_written() -> Result {
    let error = refusal("shapes", |shapes| {
        let shape = [b"\x0f\x0a\x0a\x0b\x0b\x0b".as_slice(), &[0; 27], b"\x11"].concat();
        *shapes = Value::Seq(vec![Value::Bytes(shape)]);
    });
    assert!(error.ends_with("stores too little"), "{error}");

    #[component]
    struct BulkHollow(u8, [(); 29]);
    #[component]
    struct BulkSparse(u8, [(); 20], [u8; 4]);
    let (mut world, mut again) = (World::new(), World::new());
    let both = |n| (BulkHollow(n, [(); 29]), BulkSparse(n, [(); 20], [1; 4]));
    world.spawn_batch((0..=255).map(both)).for_each(drop);
    again.load(&Save::from_bytes(&world.save()?.to_bytes())?)?;
    assert_eq!(again.checksum(), world.checksum());
    Ok(())
}

#[test]
fn values_that_stand_for_more_than_the_limit_are_refused_unread() {
    const STRING: u8 = 0x0c;
    assert_eq!(
        million_values_with_long(STRING).unwrap_err().to_string(),
        "the components are larger than the limit of 2 GB when written out in full"
    );
}

#[test]
fn a_name_counts_against_the_limit_as_the_byte_that_it_is_with_tags() -> Result {
    const NAME: u8 = 0x13;
    million_values_with_long(NAME).map(drop)
}

/// Each value stores 32 bytes and is 2,048 with its texts spelt out, so 4,096 pages of them are 2 GB.
fn million_values_with_long(text: u8) -> Result<Save> {
    const PAGES: u32 = 4097;
    let text = [[text, 222].as_slice(), &[b'a'; 222]].concat();
    let shape = [vec![0x0b; 128], text.repeat(4)].concat();
    let mut pages = Vec::new();
    for number in 0..PAGES {
        pages.extend_from_slice(&[&number.to_le_bytes()[..], &[0], &[255; 32], &[15]].concat());
        pages.extend_from_slice(&[0; 15 + 32 * 256 + 992]);
    }
    let mut world = World::new();
    let poses = vec![TownPose([0.0; 2], [0.0; 3]); 256];
    world.spawn_batch(poses).for_each(drop);
    let mut tree: Value = Decoder::new(&world.save()?.to_bytes()).decode()?;
    if let Some(Value::Seq(entities)) = tree.field_mut("pages") {
        entities.resize(PAGES as usize, entities[0].clone());
    }
    let path = ["components", "town_pose", "bulk"].into_iter();
    let bulk = path.fold(&mut tree, |value, name| value.field_mut(name).unwrap());
    bulk.set_field("shapes", Value::Seq(vec![Value::Bytes(shape)]));
    bulk.set_field("pages", Value::Bytes(pages));
    Save::from_bytes(&encode(&tree)?)
}

#[test]
fn a_compressed_world_that_lies_about_its_length_is_refused() {
    let file = encode_save(&town(0, 50).save().unwrap(), SaveForm::Binary).unwrap();
    let (length, blocks) = file[HEADER..].split_first_chunk().unwrap();
    let length = u64::from_le_bytes(*length);
    let read = |length: u64, extra: &[u8]| {
        decode_save(
            "slot",
            &file_around(&[&length.to_le_bytes(), blocks, extra].concat()),
        )
    };
    read(length, &[]).unwrap();
    for (length, extra, cause) in [
        (
            u64::MAX,
            &[][..],
            "its world claims 18446744073709551615 bytes, and the limit",
        ),
        (
            2 << 20,
            &[],
            "its world claims 2097152 bytes, and the limit",
        ),
        (
            length + 1,
            &[],
            "block 1 of its world cannot be decompressed",
        ),
        (
            length - 1,
            &[],
            "block 1 of its world cannot be decompressed",
        ),
        (length, &[0], "its world goes on after its last block"),
    ] {
        let error = read(length, extra).unwrap_err().to_string();
        let expected = format!("slot: the save is damaged: {cause}");
        assert!(error.starts_with(&expected), "{error}");
    }
}

#[test]
fn a_mutated_town_is_refused_or_loads_as_its_text_does() {
    let save = town(5, 20).save().unwrap();
    assert_ne!(
        save.to_bytes(),
        town(5, 20).save_with_tags().unwrap().to_bytes()
    );
    let file = encode_save(&save, SaveForm::Binary).unwrap();
    let originals = [save.to_bytes(), file[HEADER..].to_vec()];
    let (mut mutator, mut loaded) = (Mutator::new(""), [0; 2]);
    for round in 0..rounds(1000) {
        let mut bytes = originals[round % 2].clone();
        mutator.change_bytes(&mut bytes);
        let mutated = match round % 2 {
            0 => Save::from_bytes(&bytes),
            _ => decode_save("slot", &file_around(&bytes)),
        };
        let Ok(mutated) = mutated else { continue };
        let tree = mutated.to_value();
        if survives(&mutated) {
            let sums = [mutated, Save::from_value(&tree.unwrap()).unwrap()].map(|save| {
                let mut world = World::new();
                world.load(&save).map(|_| world.checksum()).unwrap()
            });
            assert_eq!(sums[0], sums[1], "round {round}");
            loaded[round % 2] += 1;
        }
    }
    assert!(loaded.iter().all(|&count| count > 10), "{loaded:?}");
}
