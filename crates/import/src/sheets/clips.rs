//! The animations of a sheet: Aseprite's tags, or the `animations` that TexturePacker finds.

use quadrille_app::{Clip, Playback};
use quadrille_ecs::{Map, Result};
use quadrille_files::spelling::quoted;

use super::atlas::{frames, read_atlas};
use crate::document::Node;
use crate::reading::Warnings;

/// The milliseconds of a frame that does not say.
const USUAL: u32 = 100;
/// The most frames in all of a sheet's clips.
const MAX_STEPS: usize = 1_000_000;

/// A frame's number in the atlas, and its seconds.
type Step = (u32, f32);

/// The clips by name. A sheet that names none has one of every frame, called `all`.
pub fn read_clips(root: Node, warnings: &Warnings) -> Result<Vec<(String, Clip)>> {
    if root.tag().is_some() {
        let count = read_atlas(root, "", &Warnings::default())?.regions().len() as u32;
        let steps = (0..count).map(|index| (index, USUAL as f32 / 1000.0));
        return Ok(vec![("all".to_owned(), Clip::timed(steps))]);
    }
    let (mut steps, mut by_name) = (Vec::<Step>::new(), Map::new());
    for ((name, frame), index) in frames(root)?.into_iter().zip(0..) {
        steps.push((index, frame.or("duration", USUAL)? as f32 / 1000.0));
        by_name.entry(name).or_insert(steps[index as usize]);
    }
    let (mut clips, mut total) = (Map::new(), 0);
    let mut add = |node: Node, name: String, clip: Clip| {
        if clips.contains_key(&name) {
            let cause = format!("the second clip called {} is left out", quoted(&name));
            warnings.add(&node.place(), cause);
        }
        clips.entry(name).or_insert(clip);
    };
    if let Some(meta) = root.child("meta") {
        for tag in meta.list("frameTags")? {
            add(tag, tag.need("name")?, of_tag(tag, &steps, &mut total)?);
        }
    }
    for (name, list) in root.child("animations").map_or(Vec::new(), Node::entries) {
        let step = |frame: Node| {
            let name = frame.contents();
            let found = by_name.get(&*name).copied();
            found.ok_or_else(|| frame.error(format!("no frame is called {}", quoted(&name))))
        };
        let steps: Vec<Step> = list.items()?.map(step).collect::<Result<_>>()?;
        add(list, name.into_owned(), Clip::timed(steps));
    }
    if clips.is_empty() {
        clips.insert("all".to_owned(), Clip::timed(steps));
    }
    Ok(clips.into_iter().collect())
}

fn of_tag(tag: Node, all: &[Step], total: &mut usize) -> Result<Clip> {
    let (from, to): (u32, u32) = (tag.need("from")?, tag.need("to")?);
    // Both ends are part of the tag.
    let steps = all.get(from as usize..=to as usize);
    let mut steps =
        (steps.filter(|steps| !steps.is_empty()).map(<[_]>::to_vec)).ok_or_else(|| {
            let last = all.len() - 1;
            tag.error(format!(
                "the tag is of frames {from} to {to}, but the sheet has 0 to {last}"
            ))
        })?;
    let directions = [
        ("forward", (false, false)),
        ("reverse", (true, false)),
        ("pingpong", (false, true)),
        ("pingpong_reverse", (true, true)),
    ];
    let (is_reversed, is_ping_pong) = tag.choice("direction", &directions)?;
    let repeat: u16 = tag.or("repeat", 0)?;
    let passes = if is_ping_pong { repeat.max(1) } else { 1 };
    *total += steps.len() * usize::from(passes);
    if *total > MAX_STEPS {
        return Err(tag.error(format!(
            "the tags have more than the limit of {MAX_STEPS} frames"
        )));
    }
    if is_reversed {
        steps.reverse();
    }
    Ok(match (repeat, is_ping_pong) {
        (0, false) => Clip::timed(steps),
        (0, true) => Clip::timed(steps).ping_pong(),
        (_, false) => Clip::timed(steps).playing(Playback::Times(repeat.into())),
        // Aseprite counts the way there and the way back as one each.
        (_, true) => {
            let mut written = steps.clone();
            for _ in 1..repeat {
                steps.reverse();
                written.extend(&steps[1..]);
            }
            Clip::timed(written).playing(Playback::Once)
        }
    })
}
