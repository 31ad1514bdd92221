//! Image and font files, good and bad, through the command.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use crate::Folder;

/// A PNG file of this size, which is cut short if there are too few bytes.
fn png(width: u32, height: u32, rgb: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().unwrap();
    if writer.write_image_data(rgb).is_err() {
        writer.write_chunk(png::chunk::IDAT, &[0x78]).unwrap();
    }
    drop(writer);
    file
}

/// The width and the pixels of `out.png`.
fn screenshot(folder: &Folder) -> (u32, Vec<[u8; 4]>) {
    let mut reader = png::Decoder::new(Cursor::new(folder.read("out.png")))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    (
        reader.next_frame(&mut bytes).unwrap().width,
        bytes.as_chunks().0.to_vec(),
    )
}

#[test]
fn fit_gives_back_an_image_pixel_for_pixel_whatever_the_file_is_called() {
    let folder = Folder::with(&[(
        "level.json",
        r#"{"sprite": "art.jpg", "position": [-900.5, 70.5]}"#,
    )]);
    folder.write("art.jpg", png(3, 1, &[1, 2, 3, 40, 50, 60, 255, 254, 253]));
    assert_eq!(
        folder
            .run("run level.json --fit --screenshot out.png")
            .status,
        Some(0)
    );
    assert_eq!(
        screenshot(&folder),
        (
            3,
            vec![[1, 2, 3, 255], [40, 50, 60, 255], [255, 254, 253, 255]]
        )
    );
}

#[test]
fn what_cannot_be_shown_is_named_once_drawn_as_a_placeholder_and_fails_the_check() {
    for (sprite, message) in [
        (r#""gone.png""#, "gone.png"),
        (r#""cut.png""#, "cut.png: the image is damaged"),
        (r#""huge.png""#, "huge.png: the image is 60000×60000"),
        (r#""empty.png""#, "empty.png: the file is empty"),
        (r#""cut.ase""#, "cut.ase: at byte 0: the file is cut short"),
        (r#""ase.png""#, "end its name in `.aseprite`"),
        (r#""words.png""#, "words.png: cannot read it as an image"),
        (
            r#"{"image": "dot.png", "grid": [1, 1], "region": 1}"#,
            "dot.png: this image of 1×1 has no cell 1",
        ),
        (
            r#"{"image": "dot.png", "region": "idle"}"#,
            "only an atlas file names regions",
        ),
    ] {
        let level = format!(r#"[{{"sprite": {sprite}}}, {{"sprite": {sprite}}}]"#);
        let folder = Folder::with(&[
            ("level.json", &level),
            ("empty.png", ""),
            ("words.png", "some words"),
        ]);
        folder.write("cut.png", png(4, 4, &[]));
        folder.write("huge.png", png(60_000, 60_000, &[]));
        folder.write("dot.png", png(1, 1, &[0; 3]));
        for name in ["cut.ase", "ase.png"] {
            folder.write(name, [128, 0, 0, 0, 0xe0, 0xa5, 1, 0]);
        }
        let run = folder.run("run level.json --fit --screenshot out.png");
        assert_eq!(
            (run.status, run.stderr.matches(message).count()),
            (Some(0), 1),
            "{}",
            run.stderr
        );
        let (width, pixels) = screenshot(&folder);
        assert_eq!(
            (width, pixels[0], pixels[8]),
            (32, [255, 0, 255, 255], [0, 0, 0, 255])
        );
        folder.run("check level.json").assert_fails(1, message);
    }
}

#[test]
fn the_check_finds_what_the_first_picture_does_not_show() {
    let cell = r#""image": "dot.png", "grid": [1, 1]"#;
    for (fields, message) in [
        (
            format!(r#""hidden": true, "sprite": {{ {cell}, "region": 7 }}"#),
            "has no cell 7",
        ),
        (
            format!(r#""sprite": {{ {cell} }}, "clips": {{ "a": {{ "frames": [0, 8] }} }}"#),
            "has no cell 8",
        ),
        #[cfg(feature = "audio")]
        (
            r#""sound": "dot.png""#.to_owned(),
            "dot.png: it is not a sound",
        ),
    ] {
        let folder = Folder::with(&[("level.json", &format!("{{ {fields} }}"))]);
        folder.write("dot.png", png(1, 1, &[0; 3]));
        folder.run("check level.json").assert_fails(1, message);
    }
}

#[test]
fn the_check_finds_a_missing_region_or_clip_in_a_prefab_that_nothing_spawns() {
    let check = |fields: &str| {
        let level = format!(
            r#"{{ "prefabs": {{
                "cell": {{ "sprite": {{ "image": "dot.png", "grid": [1, 1] }} }},
                "part": {{ "sprite": {{ "flip_x": true }} }},
                "bat": {{ "is": "cell", {fields} }} }} }}"#
        );
        let folder = Folder::with(&[("level.json", &level)]);
        folder.write("dot.png", png(1, 1, &[0; 3]));
        folder.run("check level.json")
    };
    let clips = r#""clips": { "fly": { "frames": [0] } }"#;
    let sound = check(&format!(r#"{clips}, "animation": "fly""#));
    assert_eq!(sound.status, Some(0), "{}", sound.stderr);
    let no_cell = "level.json: prefab `bat`: dot.png: this image of 1×1 has no cell 7";
    check(r#""sprite": { "region": 7 }"#).assert_fails(1, no_cell);
    check(&clips.replace('0', "7")).assert_fails(1, no_cell);
    check(&format!(r#"{clips}, "animation": "fyl""#))
        .assert_fails(1, "level.json: prefab `bat`: `/bat` has no clip `fyl`");
}

#[test]
fn the_check_finds_a_file_of_the_wrong_kind_in_a_prefab_that_nothing_spawns() {
    let map = |fields: &str| format!(r#""tile_map": {{ "cell": [1, 1], {fields} }}"#);
    for (fields, file) in [
        #[cfg(feature = "audio")]
        (r#""sound": "dot.png""#.to_owned(), "dot.png"),
        (r#""text": { "font": "dot.png" }"#.to_owned(), "dot.png"),
        (r#""emitter": { "sprite": "a.ttf" }"#.to_owned(), "a.ttf"),
        (map(r#""sheets": [{ "image": "a.ttf" }]"#), "a.ttf"),
        (map(r#""tiles": [{ "image": "a.ttf" }]"#), "a.ttf"),
    ] {
        let level = format!(r#"{{ "prefabs": {{ "bat": {{ {fields} }} }} }}"#);
        let folder = Folder::with(&[("level.json", &level)]);
        folder.write("dot.png", png(1, 1, &[0; 3]));
        folder.write("a.ttf", epaint_default_fonts::HACK_REGULAR);
        let message = format!("level.json: prefab `bat`: {file}: ");
        folder.run("check level.json").assert_fails(1, &message);
    }
}

#[test]
fn the_check_finds_a_file_of_the_wrong_kind_that_nothing_shows_yet() {
    for level in [
        r#"{ "hidden": true, "text": { "font": "dot.png" } }"#,
        r#"{ "resources": { "fonts": ["dot.png"] } }"#,
        #[cfg(feature = "audio")]
        r#"{ "resources": { "music": "dot.png" } }"#,
        r#"{ "resources": { "theme": { "font": "dot.png" } } }"#,
    ] {
        let folder = Folder::with(&[("level.json", level)]);
        folder.write("dot.png", png(1, 1, &[0; 3]));
        (folder.run("check level.json")).assert_fails(1, "level.json: dot.png: ");
    }
}

#[test]
fn a_character_that_no_font_has_is_named_once() {
    let level = r#"[{ "text": "a\tb\n\u200bc" }, { "text": "a語" }, { "text": "語b" }]"#;
    let run = Folder::with(&[("level.json", level)]).run("run level.json --screenshot out.png");
    let counts = ["no font has", "'語'"].map(|words| run.stderr.matches(words).count());
    assert_eq!(counts, [1, 1], "{}", run.stderr);
}

#[test]
fn a_games_font_is_used_and_a_broken_one_gives_way_to_the_next() {
    let drawn = |fonts: &str, font: &str| {
        let level = format!(
            r#"{{"resources": {{"fonts": {fonts}}}, "entities": [{{"text": {{"string": "iii", "font": "{font}"}}}}]}}"#
        );
        let folder = Folder::with(&[("level.json", &level)]);
        folder.write("mono.ttf", epaint_default_fonts::HACK_REGULAR);
        folder.write("light.ttf", epaint_default_fonts::UBUNTU_LIGHT);
        folder.write("cut.ttf", &epaint_default_fonts::HACK_REGULAR[..200_000]);
        let run = folder.run("run level.json --fit --screenshot out.png");
        assert_eq!(
            run.stderr.contains("cut.ttf: "),
            font == "cut.ttf",
            "{}",
            run.stderr
        );
        screenshot(&folder)
    };
    let (usual, mono) = (drawn("[]", ""), drawn(r#"["light.ttf"]"#, "mono.ttf"));
    assert!(mono.0 > usual.0 * 2);
    assert!(drawn(r#"["mono.ttf", "light.ttf"]"#, "cut.ttf") == mono);
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
#[ignore = "needs the folder of real files that `QUADRILLE_CORPUS` names"]
fn every_image_and_font_of_the_corpus_loads() {
    let corpus = std::env::var_os("QUADRILLE_CORPUS").expect("QUADRILLE_CORPUS is set");
    let mut files = files_in(&Path::new(&corpus).canonicalize().unwrap());
    files.retain(|file| {
        ["png", "jpg", "ttf"]
            .iter()
            .any(|it| file.extension().is_some_and(|own| own == *it))
    });
    let output = Folder::with(&[])
        .command("check")
        .args(&files)
        .output()
        .unwrap();
    assert!(
        files.len() > 100 && output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
