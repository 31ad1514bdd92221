//! The clips of Aseprite's and TexturePacker's sheets, as they play.

use quadrille_draw::{Atlas, Region, Sprite};

use crate::{Played, play, refusal};

/// Four frames, of which the last lasts two ticks and the rest one.
pub fn sheet(is_hash: bool, tag: &str) -> String {
    let frame = |index: u32| {
        let (name, duration) = (format!(r#""f{}""#, 9 - index), 100 << (index / 3));
        let rest =
            format!(r#""frame": {{"x": {index}, "y": 0, "w": 1, "h": 1}}, "duration": {duration}"#);
        match is_hash {
            true => format!("{name}: {{ {rest} }}"),
            false => format!(r#"{{ "filename": {name}, {rest} }}"#),
        }
    };
    let frames = Vec::from_iter((0..4).map(frame)).join(",");
    let frames = if is_hash {
        format!("{{{frames}}}")
    } else {
        format!("[{frames}]")
    };
    format!(r#"{{ "frames": {frames}, "meta": {{ "image": "a.png", "frameTags": [{tag}] }} }}"#)
}

const LEVEL: &str = r#"{ "resources": { "time": { "rate": 10 } },
    "entities": [{ "name": "hero", "sprite": "a.json", "clips": "a.json" }] }"#;

/// The frame in each of ten ticks.
fn frames(sheet: &str) -> String {
    let mut played = play(&[("level.json", LEVEL), ("a.json", sheet)]).unwrap();
    let shown = (0..10).map(|_| {
        played.game.tick().unwrap();
        match played.get::<Sprite>("hero").region {
            Region::Index(index) => index.to_string(),
            other => panic!("{other:?}"),
        }
    });
    shown.collect()
}

#[test]
fn a_tag_plays_all_of_its_frames_in_its_direction() {
    for (fields, expected) in [
        (r#""direction": "forward""#, "1233123312"),
        (r#""direction": "reverse""#, "3321332133"),
        (r#""direction": "pingpong""#, "1233212332"),
        (r#""direction": "pingpong_reverse""#, "3321233212"),
        (r#""direction": "reverse", "repeat": "2""#, "3321332111"),
        (r#""direction": "pingpong", "repeat": "2""#, "1233211111"),
        (r#""direction": "pingpong", "repeat": "3""#, "1233212333"),
    ] {
        let tag = format!(r#"{{ "name": "walk", "from": 1, "to": 3, {fields} }}"#);
        assert_eq!(frames(&sheet(true, &tag)), expected, "{fields}");
        assert_eq!(frames(&sheet(false, &tag)), expected, "{fields}");
    }
}

#[test]
fn a_sheet_with_no_tags_plays_every_frame_or_its_animations() {
    assert_eq!(frames(&sheet(true, "")), "0123301233");
    let listed = sheet(true, "").replacen('{', r#"{ "animations": { "spin": ["f7", "f9"] },"#, 1);
    assert_eq!(frames(&listed), "2020202020");
}

#[test]
fn a_tag_past_the_last_frame_is_refused() {
    let sheet = sheet(true, r#"{ "name": "walk", "from": 1, "to": 4 }"#);
    let error = refusal(&[("level.json", LEVEL), ("a.json", &sheet)]);
    assert!(
        error.contains("a.json:1:") && error.ends_with("but the sheet has 0 to 3"),
        "{error}"
    );
}

/// The frames of each clip of an export, whose frames have these names and whose tags are these.
fn exported(version: &str, names: &str, tags: &[(&str, i32, i32)]) -> String {
    let frame = |name| {
        format!(r#"{{ "filename": "{name}", "frame": {{ "x": 0, "y": 0, "w": 1, "h": 1 }} }}"#)
    };
    let tag = |(name, from, to): &(&str, i32, i32)| {
        format!(r#"{{ "name": "{name}", "from": {from}, "to": {to} }}"#)
    };
    let frames = Vec::from_iter(
        names
            .replace('*', ".aseprite")
            .split('|')
            .map(|it| frame(it.to_owned())),
    )
    .join(",");
    let tags = Vec::from_iter(tags.iter().map(tag)).join(",");
    let meta = format!(
        r#""app": "https://www.aseprite.org/", "version": "{version}", "frameTags": [{tags}]"#
    );
    let sheet = format!(r#"{{ "frames": [{frames}], "meta": {{ {meta} }} }}"#);
    let played = play(&[("level.json", LEVEL), ("a.json", &sheet)]).unwrap();
    let clips = clips_of(&played, "a.json");
    let clip = |(name, clip): (&String, &serde_json::Value)| format!("{name}{}", clip["frames"]);
    Vec::from_iter(clips.as_object().unwrap().iter().map(clip)).join(" ")
}

/// The clips that the world has read from a sheet.
pub fn clips_of(played: &Played, sheet: &str) -> serde_json::Value {
    let dump = quadrille_level::dump(played.game.world()).unwrap();
    let dump: serde_json::Value = serde_json::from_str(&dump).unwrap();
    dump["resources"]["clip_sheets"][sheet].clone()
}

#[test]
fn a_tag_finds_its_frames_whatever_the_export_left_out() {
    let (two, apart) = (
        [("idle", 0, 1), ("jump", 2, 4)],
        [("idle", 1, 2), ("jump", 4, 5)],
    );
    let nested = [("all", 2, 5), ("hit", 3, 4), ("idle", 0, 1)];
    let cases: [(&str, &str, &[_], &str); 17] = [
        (
            "nothing",
            "a 0*|a 1*|a 2*|a 3*|a 4*",
            &two,
            "idle[0,1] jump[2,3,4]",
        ),
        (
            "counted from 1",
            "a 1*|a 2*|a 3*|a 4*|a 5*",
            &two,
            "idle[0,1] jump[2,3,4]",
        ),
        (
            "a file called as a tag",
            "idle_0|idle_1|idle_2|idle_3|idle_4",
            &two,
            "idle[0,1] jump[2,3,4]",
        ),
        ("empty frames", "a 0*|a 2*|a 4*", &two, "idle[0] jump[1,2]"),
        (
            "an empty first frame",
            "a 1*|a 2*|a 3*|a 4*|a 5*",
            &apart,
            "idle[0,1] jump[3,4]",
        ),
        (
            "empty frames, with more after the tags",
            "a 0*|a 2*|a 3*|a 4*|a 5*|a 6*",
            &two,
            "idle[0] jump[1,2,3]",
        ),
        ("a range", "a 3*|a 4*", &two, "jump[0,1]"),
        (
            "one tag",
            "a #jump 0*|a #jump 1*|a #jump 2*",
            &two,
            "jump[0,1,2]",
        ),
        ("one tag, unnamed", "a 0*|a 1*", &two, "idle[0,1]"),
        (
            "a later tag, unnamed",
            "a 0*|a 1*|a 2*",
            &[("idle", 0, 1), ("jump", 4, 6), ("land", 5, 6)],
            "jump[0,1,2] land[1,2]",
        ),
        (
            "a tag that holds another",
            "a #all 0*|a #all 1*|a #all 2*|a #all 3*",
            &nested,
            "all[0,1,2,3] hit[1,2]",
        ),
        (
            "split tags",
            "a #idle 0*|a #idle 1*|a #jump 0*|a #jump 1*",
            &apart,
            "idle[0,1] jump[2,3]",
        ),
        (
            "split tags that overlap",
            "a #go 0*|a #go 1*|a #go 2*|a #go 2 0*|a #go 2 1*|a #hit1*",
            &[("go", 0, 2), ("go 2", 1, 2), ("hit1", 2, 2)],
            "go[0,1,2] go 2[3,4] hit1[5]",
        ),
        (
            "split tags, with names of one's own",
            "a_idle_1|a_idle_2|a_jump_1|a_jump_2",
            &apart,
            "idle[0,1] jump[2,3]",
        ),
        (
            "split layers",
            "a (up) 1*|a (up) 3*|a (down) 0*|a (down) 1*|a (down) 2*",
            &two,
            "idle[0] jump[1]",
        ),
        (
            "two files",
            "a 0*|a 1*|b 0*|b 1*|b 2*",
            &[("idle", 0, 1), ("jump", 0, 2)],
            "idle[0,1] jump[2,3,4]",
        ),
        (
            "titles in the tags",
            "a #go 0*|a #go 1*|b #go 0*|b #go 1*",
            &[("a_go", 1, 2), ("b_go", 0, 1)],
            "a_go[0,1] b_go[2,3]",
        ),
    ];
    for (case, names, tags, expected) in cases {
        assert_eq!(exported("1.3.7-x64", names, tags), expected, "{case}");
    }
    // This version moves the tags itself.
    let moved = [("idle", 0, 0), ("gone", 1, 0), ("jump", 1, 2)];
    assert_eq!(
        exported("1.2.25-x64", "a 0*|a 3*|a 4*", &moved),
        "idle[0] jump[1,2]"
    );
}

#[test]
fn inner_padding_is_no_part_of_a_frame() {
    let sheet = r#"{ "meta": {}, "frames": [
        { "frame": { "x": 20, "y": 0, "w": 20, "h": 20 }, "spriteSourceSize": { "x": 0, "y": 0, "w": 16, "h": 16 }, "sourceSize": { "w": 16, "h": 16 } },
        { "frame": { "x": 0, "y": 5, "w": 7, "h": 9 }, "spriteSourceSize": { "x": 3, "y": 1, "w": 5, "h": 7 }, "sourceSize": { "w": 16, "h": 16 } }] }"#;
    let played = play(&[("level.json", LEVEL), ("a.json", sheet)]).unwrap();
    let atlas = played.game.assets().wait::<Atlas>("a.json").unwrap();
    let regions = Vec::from_iter(
        atlas
            .regions()
            .iter()
            .map(|it| (it.rect, it.offset, it.size)),
    );
    assert_eq!(
        regions,
        [
            ([22, 2, 16, 16], [0, 0], [16, 16]),
            ([1, 6, 5, 7], [3, 1], [16, 16])
        ]
    );
}
