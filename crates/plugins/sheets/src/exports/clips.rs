//! The animations of a sheet: Aseprite's tags, or the `animations` that TexturePacker finds.

use quadrille_animation::{Clip, Playback};
use quadrille_ecs::{Map, Result};
use quadrille_formats::spelling::quoted;

use super::atlas::{frames, read_atlas};
use super::tags::Export;
use crate::document::{DocNode, Warnings};

/// The duration of a frame that does not give one.
const DEFAULT_MILLISECONDS: u32 = 100;
/// The most frames in all of a sheet's clips.
const MAX_STEPS: usize = 1_000_000;

/// A frame's number in the atlas, and its seconds.
pub type TimedFrame = (u32, f32);

/// A named range of frames in Aseprite.
pub struct Tag {
    pub name: String,
    pub from: u32,
    /// This frame is part of it too, and is not before `from`.
    pub to: u32,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// 0 is for ever.
    pub repeat: u16,
}

/// The clips by name. A sheet that names none has one of every frame, called `all`.
pub fn read_clips(root: DocNode, warnings: &Warnings) -> Result<Vec<(String, Clip)>> {
    if root.tag().is_some() {
        let count = read_atlas(root, "", &Warnings::default())?.regions().len() as u32;
        let steps = (0..count).map(|index| (index, DEFAULT_MILLISECONDS as f32 / 1000.0));
        return Ok(vec![("all".to_owned(), Clip::timed(steps))]);
    }
    let frames = frames(root)?;
    let (mut steps, mut by_name) = (Vec::<TimedFrame>::new(), Map::new());
    for ((name, frame), index) in frames.iter().zip(0..) {
        steps.push((
            index,
            frame.or("duration", DEFAULT_MILLISECONDS)? as f32 / 1000.0,
        ));
        by_name.entry(&**name).or_insert(steps[index as usize]);
    }
    let mut clips = Map::new();
    let mut add = |node: DocNode, name: String, clip: Clip| {
        if clips.contains_key(&name) {
            let cause = format!("the second clip called {} is left out", quoted(&name));
            warnings.add(&node.place(), cause);
        }
        clips.entry(name).or_insert(clip);
    };
    if let Some(meta) = root.child("meta") {
        let names = Vec::from_iter(frames.iter().map(|frame| &*frame.0));
        for (node, name, clip) in of_tags(meta, &names, &steps, warnings)? {
            add(node, name, clip);
        }
    }
    for (name, list) in root
        .child("animations")
        .map_or(Vec::new(), DocNode::entries)
    {
        let step = |frame: DocNode| {
            let name = frame.contents();
            let found = by_name.get(&*name).copied();
            found.ok_or_else(|| frame.error(format!("no frame is called {}", quoted(&name))))
        };
        let steps: Vec<TimedFrame> = list.items()?.map(step).collect::<Result<_>>()?;
        add(list, name.into_owned(), Clip::timed(steps));
    }
    if clips.is_empty() {
        clips.insert("all".to_owned(), Clip::timed(steps));
    }
    Ok(clips.into_iter().collect())
}

/// `names` and `steps` are those of the sheet's frames.
fn of_tags<'a>(
    meta: DocNode<'a>,
    names: &[&str],
    steps: &[TimedFrame],
    warnings: &Warnings,
) -> Result<Vec<(DocNode<'a>, String, Clip)>> {
    let mut nodes = meta.list("frameTags")?;
    // Some versions end a tag just before its start, if all of its frames were ignored as empty.
    let end = |tag: &DocNode, key| tag.get::<i32>(key).ok().flatten();
    nodes.retain(|tag| end(tag, "from").is_none_or(|from| end(tag, "to") != Some(from - 1)));
    let tags = nodes.iter().map(|&node| Tag::read(node));
    let tags: Vec<Tag> = tags.collect::<Result<_>>()?;
    let app = meta.text("app")?.to_lowercase();
    let is_export =
        app.contains("aseprite") || app.contains("libresprite") || names[0].contains(".ase");
    let version = meta.text("version")?;
    let export = is_export.then(|| Export::new(names, &tags, &version));
    let (mut clips, mut total) = (Vec::new(), 0);
    for (index, (tag, node)) in tags.iter().zip(nodes).enumerate() {
        let (from, to, last) = (tag.from, tag.to, steps.len() as u32 - 1);
        let places = match &export {
            Some(export) => export.frames_of(index),
            None if to <= last => (from..=to).collect(),
            None => {
                return Err(node.error(format!(
                    "the tag is of frames {from} to {to}, but the sheet has 0 to {last}"
                )));
            }
        };
        let (name, found, length) = (quoted(&tag.name), places.len(), tag.length());
        if export.as_ref().is_some_and(|it| it.is_guessed(index)) {
            let help = "export with Split Tags, which names each frame for its tag";
            let cause = format!(
                "the sheet is as long as the tag {name}, and is taken for an export of that"
            );
            warnings.add(&node.place(), format!("{cause}\n  help: {help}"));
        } else if found < length as usize {
            let cause = format!("the export has {found} of the {length} frames of the tag {name}");
            warnings.add(&node.place(), cause);
        }
        if found > 0 {
            let steps = places.into_iter().map(|place| steps[place as usize]);
            let clip = tag.clip(steps.collect(), &mut total);
            let clip = clip.map_err(|cause| node.error(cause))?;
            clips.push((node, tag.name.clone(), clip));
        }
    }
    Ok(clips)
}

impl Tag {
    fn read(node: DocNode) -> Result<Self> {
        let directions = [
            ("forward", (false, false)),
            ("reverse", (true, false)),
            ("pingpong", (false, true)),
            ("pingpong_reverse", (true, true)),
        ];
        let (is_reversed, is_ping_pong) = node.choice("direction", &directions)?;
        let (from, to) = (node.need("from")?, node.need("to")?);
        if to < from {
            return Err(node.error(format!("the tag is of frames {from} to {to}")));
        }
        Ok(Self {
            name: node.need("name")?,
            from,
            to,
            is_reversed,
            is_ping_pong,
            repeat: node.or("repeat", 0)?,
        })
    }

    /// How many frames it has in the `.aseprite` file.
    pub fn length(&self) -> u32 {
        (self.to - self.from).saturating_add(1)
    }

    /// The clip of these frames, of which there is at least one. `total` counts a sheet's.
    pub fn clip(&self, mut steps: Vec<TimedFrame>, total: &mut usize) -> Result<Clip> {
        let repeat = self.repeat;
        let passes = if self.is_ping_pong { repeat.max(1) } else { 1 };
        *total = total.saturating_add(steps.len().saturating_mul(passes.into()));
        if *total > MAX_STEPS {
            return Err(format!("the tags have more than the limit of {MAX_STEPS} frames").into());
        }
        if self.is_reversed {
            steps.reverse();
        }
        Ok(match (repeat, self.is_ping_pong) {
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
}
