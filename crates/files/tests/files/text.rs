//! A file as an editor saves it reads like a clean one.

use quadrille_ecs::prelude::*;
use quadrille_files::{Level, decode_text, dump};
use quadrille_formats::text::read_text;

use crate::game::*;

/// `text` with each line end in each encoding.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let encodings = |text: String| {
        let marked = format!("\u{feff}{text}");
        [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            format!("\u{feff}{marked}").into(),
            marked.into(),
            text.into(),
        ]
    };
    ["\n", "\r\n", "\r"]
        .iter()
        .flat_map(|end| encodings(text.replace('\n', end)))
        .collect()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_world() {
    let clean = dump(&load(FULL).0).unwrap();
    for bytes in as_saved(FULL) {
        let mut world = World::new();
        Level::parse("cave.json", bytes)
            .unwrap()
            .spawn(&mut world)
            .unwrap();
        assert_eq!(dump(&world).unwrap(), clean);
    }
}

#[test]
fn every_encoding_and_line_end_gives_the_same_place_for_an_error() {
    for bytes in as_saved("[\n\n/* 🦇é */ ?]") {
        let error = Level::parse("cave.json", bytes).unwrap_err().to_string();
        assert!(error.starts_with("cave.json:3:10: "), "{error}");
    }
}

#[test]
fn other_encodings_are_refused_where_they_show() {
    let cases: [(&[u8], &str); 6] = [
        (b"a\r\ncaf\xe9", "2:4"),
        (b"{\0}\0", "1:2"),
        (b"\0{\0}", "1:1"),
        (b"\xff\xfe\0\0{\0\0\0", "1:1"),
        (b"\xff\xfea\0b", "1:2"),
        (b"\xff\xfea\0\x3e\xd8b\0", "1:2"),
    ];
    for (bytes, place) in cases {
        let error = decode_text("f", bytes).unwrap_err().to_string();
        let start = format!("f:{place}: this is not UTF-8, or UTF-16 with a byte order mark");
        assert!(error.starts_with(&start), "{error}");
    }
    assert_eq!(
        decode_text("f", "a\u{fffd}".as_bytes()).unwrap(),
        "a\u{fffd}"
    );
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("missing.json"), folder.path().to_owned()] {
        let error = read_text(&path).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("{}: cannot read: ", path.display())),
            "{error}"
        );
    }
}
