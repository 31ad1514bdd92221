//! Resolves a sprite to a texture and a region of it. Each file is requested from `Assets` at most
//! once for each draw list.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Weak};

use glam::Vec2;
use quadrille_assets::{Asset, Assets};
use quadrille_camera::Camera;
use quadrille_draw_list::{Color, Image, Orientation, QuadStyle};
use quadrille_ecs::{With, World};
use quadrille_effects::DrawTo;
use quadrille_formats::asset_path::{self, AssetPath};
use quadrille_formats::spelling::help;

use super::{Atlas, Filter, Region, Sprite};

static PLACEHOLDER: LazyLock<Arc<Image>> = LazyLock::new(|| Arc::new(Image::placeholder()));

/// Limits memory use in a game that keeps asking for new invalid regions.
const MAX_PROBLEMS: usize = 100;
/// How many images cameras may draw to, and the most pixels that a side of one may have.
const MOST_TARGETS: usize = 16;
const LONGEST_TARGET_SIDE: u16 = 4096;

/// A handle to an image in the draw list that is being built.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub(super) index: u32,
    size: [u16; 2],
    pub(super) is_placeholder: bool,
}

impl Texture {
    /// Its width and height in pixels.
    pub fn size(self) -> [u16; 2] {
        self.size
    }

    /// Whether this stands in for an image that is missing or broken.
    pub fn is_broken(self) -> bool {
        self.is_placeholder
    }

    pub(super) fn whole(self) -> [u16; 4] {
        [0, 0, self.size[0], self.size[1]]
    }

    #[inline]
    fn holds(self, [x, y, width, height]: [u16; 4]) -> bool {
        let fits = |start, length, side| u32::from(start) + u32::from(length) <= u32::from(side);
        fits(x, width, self.size[0]) && fits(y, height, self.size[1])
    }
}

/// The part of a texture that a sprite shows, with the trimming, rotation and flips needed to place
/// it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureRegion {
    pub(super) rect: [u16; 4],
    pub(super) style: QuadStyle,
    pub(super) offset: [u16; 2],
    pub(super) full: [u16; 2],
    pub(super) rotated: bool,
    pub(super) flip: [bool; 2],
}

impl TextureRegion {
    /// The natural size, at one unit a pixel.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.full.map(f32::from).into()
    }

    /// The width and height of what trimming left, the right way up.
    #[inline]
    pub(super) fn kept(&self) -> [u16; 2] {
        let [_, _, width, height] = self.rect;
        if self.rotated {
            [height, width]
        } else {
            [width, height]
        }
    }

    #[inline]
    fn plain(texture: Texture, rect: [u16; 4], sprite: &Sprite) -> Self {
        Self {
            rect,
            style: match sprite.filter {
                Filter::Mipmap => QuadStyle::mipmapped(texture.index),
                filter => QuadStyle::image(texture.index, filter == Filter::Linear),
            },
            offset: [0; 2],
            full: [rect[2], rect[3]],
            rotated: false,
            flip: [sprite.flip_x, sprite.flip_y],
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Source {
    NotRequested,
    /// Still loading, or no file at all.
    Absent,
    Image(Texture),
    Atlas(u32),
}

#[derive(Default)]
pub(super) struct Textures {
    pub assets: Option<Assets>,
    /// The images of the current draw list, in order of first use.
    pub images: Vec<Arc<Image>>,
    /// What each file resolved to, indexed by [`asset_path::index`].
    sources: Vec<Source>,
    requested: Vec<usize>,
    /// Each atlas in use, with the default image for those of its regions that name none.
    atlases: Vec<(Arc<Atlas>, AssetPath)>,
    by_id: BTreeMap<u64, Texture>,
    keyed: Vec<(Weak<Image>, Color, Arc<Image>)>,
    /// The indices of the images that need mipmaps.
    pub mipmapped: Vec<u32>,
    /// The images that cameras draw.
    targets: BTreeMap<AssetPath, Arc<Image>>,
    pub problems: BTreeMap<(AssetPath, Region), String>,
}

impl Textures {
    pub fn begin(&mut self, assets: &Assets) {
        self.assets = Some(assets.clone());
        for index in self.requested.drain(..) {
            self.sources[index] = Source::NotRequested;
        }
        self.images.clear();
        self.mipmapped.clear();
        self.atlases.clear();
        self.by_id.clear();
        self.keyed
            .retain(|(original, ..)| original.strong_count() > 0);
    }

    /// Makes an image for each name that a camera draws to, and gives the faults of those that it cannot.
    pub fn declare_targets(&mut self, worlds: &[&World]) -> Vec<String> {
        let (mut old, mut faults) = (std::mem::take(&mut self.targets), Vec::new());
        for draw_to in worlds
            .iter()
            .flat_map(|world| world.query_ref::<&DrawTo, With<Camera>>())
        {
            let (path, size @ [width, height]) = (draw_to.image(), draw_to.size);
            let fault = match self.targets.get(&path) {
                Some(image) if image.size() == size => continue,
                Some(_) => "two cameras draw it at different sizes".to_owned(),
                None if !size
                    .iter()
                    .all(|side| (1..=LONGEST_TARGET_SIDE).contains(side)) =>
                {
                    format!(
                        "it is {width}×{height}, and a side must be from 1 to {LONGEST_TARGET_SIDE}"
                    )
                }
                None if self.targets.len() == MOST_TARGETS => {
                    format!("cameras may draw to {MOST_TARGETS} images")
                }
                None => {
                    let image = old.remove(&path).filter(|image| image.size() == size);
                    let image = image.unwrap_or_else(|| Arc::new(Image::render_target(size)));
                    self.targets.insert(path, image);
                    continue;
                }
            };
            faults.push(format!("{path}: {fault}"));
        }
        faults
    }

    /// The image that a camera draws to, unless it has a fault.
    pub fn target(&mut self, draw_to: &DrawTo) -> Option<Texture> {
        let image = self.targets.get(&draw_to.image());
        let image = Arc::clone(image.filter(|image| image.size() == draw_to.size)?);
        Some(self.add(&image))
    }

    fn request_target(&mut self, path: AssetPath, name: &str) -> Source {
        let image = self.targets.get(&path).cloned().unwrap_or_else(|| {
            let key = (path, Region::Whole);
            if self.problems.len() < MAX_PROBLEMS && !self.problems.contains_key(&key) {
                let names = self.targets.keys().filter_map(|path| path.camera_name());
                let help = help(name, names, "give a camera a `draw_to` with that name");
                let problem = format!("{path}: no camera draws this image{help}");
                tracing::warn!("{problem}");
                self.problems.insert(key, problem);
            }
            Arc::clone(&PLACEHOLDER)
        });
        Source::Image(self.add(&image))
    }

    pub fn add(&mut self, image: &Arc<Image>) -> Texture {
        *self.by_id.entry(image.id()).or_insert_with(|| {
            self.images.push(Arc::clone(image));
            Texture {
                index: self.images.len() as u32 - 1,
                size: image.size(),
                is_placeholder: Arc::ptr_eq(image, &PLACEHOLDER),
            }
        })
    }

    #[inline]
    pub fn texture(&mut self, path: AssetPath) -> Option<Texture> {
        match self.source(path) {
            Source::Image(texture) => Some(texture),
            Source::Atlas(atlas) => {
                (self.plain_image(atlas)).or_else(|| Some(self.add(&PLACEHOLDER)))
            }
            _ => None,
        }
    }

    /// What an atlas that has its own pixels shows as an ordinary image.
    fn plain_image(&mut self, atlas: u32) -> Option<Texture> {
        let [_, plain] = self.atlases[atlas as usize].0.images.clone()?;
        Some(self.add(&plain))
    }

    /// The source of a sprite's pixels. A sprite with a grid or a rectangle needs an ordinary
    /// image, so for an atlas it gets the atlas's plain image, if there is one.
    #[inline]
    fn source_of(&mut self, sprite: &Sprite) -> Source {
        let source = self.source(sprite.image);
        match (source, sprite.region, sprite.grid) {
            (_, Region::Name(_), _) => source,
            (Source::Atlas(atlas), Region::Rect(_), _) | (Source::Atlas(atlas), _, Some(_)) => {
                self.plain_image(atlas).map_or(source, Source::Image)
            }
            _ => source,
        }
    }

    pub fn keyed(&mut self, path: AssetPath, key: Color) -> Option<Texture> {
        let texture = self.texture(path)?;
        if texture.is_placeholder || path.camera_name().is_some() {
            return Some(texture);
        }
        let original = Arc::clone(&self.images[texture.index as usize]);
        let made = self
            .keyed
            .iter()
            .find(|it| it.0.as_ptr() == Arc::as_ptr(&original) && it.1 == key);
        let image = made.map(|it| Arc::clone(&it.2)).unwrap_or_else(|| {
            let image = Arc::new(original.without(key));
            self.keyed
                .push((Arc::downgrade(&original), key, Arc::clone(&image)));
            image
        });
        Some(self.add(&image))
    }

    /// `None` while it loads. What is missing or broken gives the placeholder.
    pub fn region(&mut self, sprite: &Sprite) -> Option<TextureRegion> {
        let region = match self.source_of(sprite) {
            Source::Image(texture) => Some(match rect_in(texture, sprite) {
                Some(rect) => TextureRegion::plain(texture, rect, sprite),
                None => self.placeholder_for(sprite),
            }),
            Source::Atlas(atlas) => self.packed(atlas, sprite),
            _ => None,
        }?;
        if sprite.filter == Filter::Mipmap {
            let new = region
                .style
                .image_index()
                .filter(|it| !self.mipmapped.contains(it));
            self.mipmapped.extend(new);
        }
        Some(region)
    }

    fn packed(&mut self, atlas: u32, sprite: &Sprite) -> Option<TextureRegion> {
        let (atlas, default_image) = &self.atlases[atlas as usize];
        let index = match sprite.region {
            Region::Whole => Some(0),
            Region::Index(index) => Some(index),
            Region::Name(name) => atlas.find(name),
            Region::Rect(_) => None,
        };
        let Some(region) = index.and_then(|index| atlas.regions().get(index as usize)) else {
            return Some(self.placeholder_for(sprite));
        };
        let (rect, offset, full, rotated) =
            (region.rect, region.offset, region.size, region.rotated);
        let texture = match (region.image, atlas.image().cloned(), *default_image) {
            (AssetPath::NONE, Some(own), _) => self.add(&own),
            (AssetPath::NONE, None, image) | (image, ..) => self.texture(image)?,
        };
        if texture.is_placeholder || !texture.holds(rect) {
            return Some(self.placeholder_for(sprite));
        }
        let plain = TextureRegion::plain(texture, rect, sprite);
        let style = plain
            .style
            .oriented(Orientation::new(false, rotated, rotated));
        Some(TextureRegion {
            style,
            offset,
            full,
            rotated,
            ..plain
        })
    }

    #[inline(always)]
    fn source(&mut self, path: AssetPath) -> Source {
        match self.sources.get(asset_path::index(path)) {
            None | Some(Source::NotRequested) => self.request(path),
            Some(&source) => source,
        }
    }

    #[cold]
    fn request(&mut self, path: AssetPath) -> Source {
        let Some(assets) = self.assets.clone().filter(|_| !path.is_empty()) else {
            return Source::Absent;
        };
        let is_atlas = ["json", "xml", "ase", "aseprite"]
            .iter()
            .any(|it| path.extension().eq_ignore_ascii_case(it));
        let source = if let Some(name) = path.camera_name() {
            self.request_target(path, name)
        } else if is_atlas {
            self.resolve(assets.get::<Atlas>(path), |textures, atlas| {
                let default_image = path.sibling(atlas.image_name());
                textures.atlases.push((atlas, default_image));
                Source::Atlas(textures.atlases.len() as u32 - 1)
            })
        } else {
            self.resolve(assets.get::<Image>(path), |textures, image| {
                Source::Image(textures.add(&image))
            })
        };
        let index = asset_path::index(path);
        if self.sources.len() <= index {
            self.sources.resize(index + 1, Source::NotRequested);
        }
        self.sources[index] = source;
        self.requested.push(index);
        source
    }

    fn resolve<T>(
        &mut self,
        asset: Asset<T>,
        ready: impl FnOnce(&mut Self, Arc<T>) -> Source,
    ) -> Source {
        match asset {
            Asset::Ready(value) => ready(self, value),
            Asset::Loading => Source::Absent,
            _ => Source::Image(self.add(&PLACEHOLDER)),
        }
    }

    #[cold]
    fn placeholder_for(&mut self, sprite: &Sprite) -> TextureRegion {
        let key = (sprite.image, sprite.region);
        if self.problems.len() < MAX_PROBLEMS
            && !self.problems.contains_key(&key)
            && let Some(cause) = self.problem_with(sprite)
        {
            let problem = format!("{}: {cause}", sprite.image);
            tracing::warn!("{problem}");
            self.problems.insert(key, problem);
        }
        let texture = self.add(&PLACEHOLDER);
        TextureRegion::plain(texture, texture.whole(), sprite)
    }

    /// Why a sprite's region is invalid. `None` if the cause is a bad file, which `Assets` reports.
    fn problem_with(&mut self, sprite: &Sprite) -> Option<String> {
        let (atlas, default_image) = match (self.source_of(sprite), sprite.region) {
            (Source::Atlas(atlas), _) => self.atlases[atlas as usize].clone(),
            (Source::Image(texture), region) if !texture.is_placeholder => {
                let [width, height] = texture.size;
                let lacked = match (region, sprite.grid) {
                    (Region::Name(name), _) => format!(
                        "no region `{}`: only an atlas file names regions",
                        name.as_str()
                    ),
                    (Region::Rect(rect), _) => format!("no rectangle {rect:?}"),
                    (Region::Index(index), None) => {
                        format!("no cell {index}: the sprite has no `grid`")
                    }
                    (Region::Index(index), Some([x, y])) => {
                        format!("no cell {index} in a grid of {x}×{y}")
                    }
                    (Region::Whole, grid) => format!("no cell of the size {:?}", grid?),
                };
                return Some(format!("this image of {width}×{height} has {lacked}"));
            }
            _ => return None,
        };
        let regions = atlas.regions();
        let index = match sprite.region {
            Region::Name(name) => match atlas.find(name) {
                Some(index) => index,
                None => {
                    let names = regions.iter().map(|region| region.name.as_str());
                    let help = help(name.as_str(), names, "the names are those in the file");
                    return Some(format!("the atlas has no region `{}`{help}", name.as_str()));
                }
            },
            Region::Rect(_) => return Some("a region of an atlas is a name or a number".into()),
            Region::Index(index) => index,
            Region::Whole => 0,
        };
        let Some(region) = regions.get(index as usize) else {
            return Some(format!(
                "the atlas has no region {index}, as it has {} in all",
                regions.len()
            ));
        };
        let image = if region.image.is_empty() {
            default_image
        } else {
            region.image
        };
        let outside = format!("region `{}` lies outside `{image}`", region.name.as_str());
        (!self.texture(image)?.is_placeholder).then_some(outside)
    }
}

fn rect_in(texture: Texture, sprite: &Sprite) -> Option<[u16; 4]> {
    let index = match (sprite.region, sprite.grid) {
        _ if texture.is_placeholder => return None,
        (Region::Rect(rect), _) => return texture.holds(rect).then_some(rect),
        (Region::Whole | Region::Index(0), None) => return Some(texture.whole()),
        (Region::Name(_), _) => return None,
        (Region::Whole, _) => 0,
        (Region::Index(index), _) => index,
    };
    let [width, height] = sprite.grid?;
    let columns = u32::from(texture.size[0].checked_div(width)?);
    let (row, column) = (index.checked_div(columns)?, index % columns);
    let top = u16::try_from(row.checked_mul(height.into())?).ok()?;
    let rect = [column as u16 * width, top, width, height];
    texture.holds(rect).then_some(rect)
}
