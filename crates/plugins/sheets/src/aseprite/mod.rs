//! Aseprite's own files, `.aseprite` and `.ase`, as an atlas of frames and slices and as clips.
//!
//! `file` parses one without unpacking any pixels, which is all that its clips need. `flatten` draws
//! each frame's layers into one picture.
//!
//! No crate does this job: `asefile` has no z-index or flipped tiles, and `aseprite-loader` draws no
//! tilemaps, z-index or cel opacity. Neither limits what a damaged file may allocate.

mod blend;
mod bytes;
mod cel;
mod file;
mod flatten;
mod palette;

use std::sync::Arc;

use quadrille_animation::Clip;
use quadrille_draw::{Atlas, AtlasRegion};
use quadrille_draw_list::Image;
use quadrille_ecs::{Error, Map, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;

use crate::exports::counted;
use file::{File, Slice};
use flatten::Flattener;

pub const EXTENSIONS: &[&str] = &["ase", "aseprite"];

/// Whether a file name has one of Aseprite's extensions.
pub fn is_aseprite(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |parts| parts.1);
    EXTENSIONS
        .iter()
        .any(|it| it.eq_ignore_ascii_case(extension))
}

/// The width and height of a frame.
pub fn size(name: &str, bytes: &[u8]) -> Result<[u16; 2]> {
    Ok(File::parse(bytes).map_err(|it| it.context(name))?.size)
}

/// A clip for each tag, or else one of every frame, called `all`.
pub fn read_clips(name: &str, bytes: &[u8]) -> Result<Vec<(String, Clip)>> {
    let clips = File::parse(bytes).and_then(|file| clips_of(&file, name));
    clips.map_err(|error| error.context(name))
}

/// The frames in order, and then the slices. `name` is what messages call the file.
pub fn read_atlas(name: &str, bytes: &[u8]) -> Result<Atlas> {
    let atlas = File::parse(bytes).and_then(|file| atlas_of(&file, name));
    atlas.map_err(|error| error.context(name))
}

/// Checks a file and summarizes its contents, for `quadrille check`.
pub fn describe(name: &str, bytes: &[u8]) -> Result<String> {
    let describe = |file: File| {
        let (clips, _) = (clips_of(&file, name)?, atlas_of(&file, name)?);
        if let Some(slice) = file.slices.iter().find(|slice| slice.has_borders_or_pivot) {
            tracing::warn!(
                "{name}: the borders and the pivot of the slice {} are not applied\n  \
                 help: give the sprite a `slice`, or the entity an `anchor`",
                quoted(&slice.name)
            );
        }
        let [frames, clips, slices] = [
            (file.frames.len(), "frame"),
            (clips.len(), "clip"),
            (file.slices.len(), "slice"),
        ]
        .map(|(count, noun)| counted(count, noun));
        Ok(format!(
            "an Aseprite file of {frames}, {clips} and {slices}"
        ))
    };
    (File::parse(bytes).and_then(describe)).map_err(|error: Error| error.context(name))
}

fn clips_of(file: &File, name: &str) -> Result<Vec<(String, Clip)>> {
    let step = |index: u32| {
        let milliseconds = file.frames[index as usize].milliseconds;
        (index, f32::from(milliseconds) / 1000.0)
    };
    let (mut clips, mut total, mut repeated) = (Map::new(), 0, None);
    for tag in &file.tags {
        let clip = tag.clip((tag.from..=tag.to).map(step).collect(), &mut total)?;
        if clips.contains_key(&tag.name) {
            repeated.get_or_insert(&tag.name);
        }
        clips.entry(tag.name.clone()).or_insert(clip);
    }
    if let Some(tag) = repeated {
        tracing::warn!("{name}: the second clip called {} is left out", quoted(tag));
    }
    if clips.is_empty() {
        let all = (0..file.frames.len() as u32).map(step);
        clips.insert("all".to_owned(), Clip::timed(all));
    }
    Ok(clips.into_iter().collect())
}

/// Lays the frames out in a grid that is about square.
fn atlas_of(file: &File, name: &str) -> Result<Atlas> {
    let ([width, height], count) = (file.size.map(u32::from), file.frames.len() as u32);
    let columns = (count * height / width).isqrt().clamp(1, count);
    let (across, down) = (columns * width, count.div_ceil(columns) * height);
    Image::check_size(across, down).map_err(|cause| {
        cause.context(format!(
            "{count} frames of {width}×{height} do not fit in one image"
        ))
    })?;
    let mut flattener = Flattener::new(file)?;
    let mut sheet = vec![[0; 4]; across as usize * down as usize];
    let (mut regions, mut first) = (Vec::new(), None);
    // These are the names that an export gives.
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let (title, extension) = file_name.rsplit_once('.').unwrap_or_default();
    for index in 0..count {
        let pixels = flattener.next_frame()?;
        let (x, y) = (index % columns * width, index / columns * height);
        for (row, y) in pixels.chunks(width as usize).zip(y..) {
            sheet[(y * across + x) as usize..][..row.len()].copy_from_slice(row);
        }
        first.get_or_insert(pixels);
        let name = match count {
            1 => file_name.to_owned(),
            _ => format!("{title} {index}.{extension}"),
        };
        let rect = [x, y, width, height].map(|it| it as u16);
        regions.push(AtlasRegion::new(&name, AssetPath::NONE, rect));
    }
    for slice in &file.slices {
        regions.push(region_of(slice, regions[slice.frame].rect));
    }
    let sheet = Arc::new(Image::new(across, down, sheet.into_flattened())?);
    let first = match first.filter(|_| count > 1) {
        Some(pixels) => Arc::new(Image::new(width, height, pixels.into_flattened())?),
        None => Arc::clone(&sheet),
    };
    Ok(Atlas::new(regions).with_images(sheet, first))
}

/// The atlas region of a slice. Any part outside the frame is transparent, as if it had been
/// trimmed.
fn region_of(slice: &Slice, frame: [u16; 4]) -> AtlasRegion {
    let [[x, width, left], [y, height, top]] = [0, 1].map(|axis| {
        let (start, length) = (i64::from(slice.corner[axis]), i64::from(slice.size[axis]));
        let inside = |at: i64| at.clamp(0, frame[axis + 2].into()) as u16;
        let (low, high) = (inside(start), inside(start + length));
        [
            frame[axis] + low,
            high - low,
            (-start).clamp(0, length) as u16,
        ]
    });
    let mut region = AtlasRegion::new(&slice.name, AssetPath::NONE, [x, y, width, height]);
    (region.offset, region.size) = ([left, top], slice.size);
    region
}
