//! The clips of Aseprite's and TexturePacker's sheets, as they play.

use quadrille_app::{Region, Sprite};

use crate::{play, refusal};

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
