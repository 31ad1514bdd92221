//! Texture atlases: the named regions of packed images, as an atlas file lists them.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use quadrille_draw_list::Image;
use quadrille_formats::asset_path::AssetPath;

/// The name of a region of an atlas. Each is stored once, so it is cheap to copy and to look up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RegionName(u32);

struct Names {
    numbers: BTreeMap<&'static str, u32>,
    texts: Vec<&'static str>,
}

static NAMES: Mutex<Names> = Mutex::new(Names {
    numbers: BTreeMap::new(),
    texts: Vec::new(),
});

impl RegionName {
    #[inline]
    pub(super) fn number(self) -> u32 {
        self.0
    }

    /// The name as text.
    pub fn as_str(self) -> &'static str {
        NAMES.lock().unwrap_or_else(PoisonError::into_inner).texts[self.0 as usize]
    }
}

impl From<&str> for RegionName {
    fn from(text: &str) -> Self {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&number) = names.numbers.get(text) {
            return Self(number);
        }
        let (text, number): (&'static str, _) = (text.to_owned().leak(), names.texts.len() as u32);
        names.numbers.insert(text, number);
        names.texts.push(text);
        Self(number)
    }
}

/// Compares the text, because the interned numbers differ from run to run.
impl Ord for RegionName {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for RegionName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for RegionName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

/// One picture of an [`Atlas`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasRegion {
    /// What a [`Sprite`](super::Sprite) calls it.
    pub name: RegionName,
    /// The image that holds it. If this is empty, the atlas names the image.
    pub image: AssetPath,
    /// `[x, y, width, height]` as it lies in the image, from the top left.
    pub rect: [u16; 4],
    /// Whether it is stored turned a quarter clockwise.
    pub rotated: bool,
    /// How much was trimmed from its left and top.
    pub offset: [u16; 2],
    /// Its width and height before it was trimmed or turned.
    pub size: [u16; 2],
}

impl AtlasRegion {
    /// A region that is neither trimmed nor turned.
    pub fn new(name: &str, image: AssetPath, rect: [u16; 4]) -> Self {
        let (name, size) = (name.into(), [rect[2], rect[3]]);
        Self {
            name,
            image,
            rect,
            rotated: false,
            offset: [0; 2],
            size,
        }
    }
}

/// The asset that a `.json`, `.xml` or `.aseprite` file gives a [`Sprite`](super::Sprite): regions
/// by number and name.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    regions: Vec<AtlasRegion>,
    image_name: String,
    /// The `packed` and `plain` images given to [`with_images`](Self::with_images).
    pub(super) images: Option<[Arc<Image>; 2]>,
    /// The index of each name's region, by the name's number less `lowest_name`.
    indices: Vec<Option<u32>>,
    lowest_name: u32,
}

impl Atlas {
    /// An atlas of these regions. Where two share a name, it means the first.
    pub fn new(regions: Vec<AtlasRegion>) -> Self {
        let numbers = || regions.iter().map(|region| region.name.0);
        let lowest_name = numbers().min().unwrap_or(0);
        let span = numbers()
            .max()
            .map_or(0, |highest| highest - lowest_name + 1);
        let mut indices = vec![None; span as usize];
        for (number, index) in numbers().zip(0..) {
            indices[(number - lowest_name) as usize].get_or_insert(index);
        }
        Self {
            regions,
            image_name: String::new(),
            images: None,
            indices,
            lowest_name,
        }
    }

    /// Names the image of the regions that name none, as a path from the atlas file's folder.
    #[must_use]
    pub fn with_image_name(self, name: impl Into<String>) -> Self {
        Self {
            image_name: name.into(),
            ..self
        }
    }

    /// Gives the atlas pixels of its own. `packed` holds the regions that name no image. `plain` is
    /// shown where the file is used as an ordinary image: for tiles, a `grid` or a rectangle.
    #[must_use]
    pub fn with_images(self, packed: Arc<Image>, plain: Arc<Image>) -> Self {
        Self {
            images: Some([packed, plain]),
            ..self
        }
    }

    /// The `packed` image of [`with_images`](Self::with_images), if it has one.
    pub fn image(&self) -> Option<&Arc<Image>> {
        self.images.as_ref().map(|[packed, _]| packed)
    }

    /// What [`with_image_name`](Self::with_image_name) was given, or nothing.
    pub fn image_name(&self) -> &str {
        &self.image_name
    }

    /// The regions, in the file's order.
    pub fn regions(&self) -> &[AtlasRegion] {
        &self.regions
    }

    /// The index of the region of this name.
    #[inline]
    pub fn find(&self, name: impl Into<RegionName>) -> Option<u32> {
        *self
            .indices
            .get(name.into().0.wrapping_sub(self.lowest_name) as usize)?
    }
}
