//! `TileSet`: maps tile ids to their images and kinds.

use std::sync::Arc;

use glam::{Vec2, vec2};
use quadrille_ecs::{Error, Result, Set};
use quadrille_formats::asset_path::AssetPath;
use quadrille_math as math;

use crate::kinds::{TileKind, TileSheet};
use crate::tile::Tile;

/// The sheets and kinds of tile that a map draws on. Any number of maps can share one.
#[derive(Clone, Debug, PartialEq)]
pub struct TileSet(Arc<Contents>);

/// No sheets and no kinds.
impl Default for TileSet {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new()).expect("an empty set has no faults")
    }
}

#[derive(Debug, PartialEq)]
struct Contents {
    sheets: Vec<TileSheet>,
    kinds: Vec<TileKind>,
    hash: u64,
    reach: f32,
    /// The least and the most width and height of the tiles that have a size of their own.
    sizes: Option<(Vec2, Vec2)>,
    has_offsets: bool,
}

/// The picture of one tile.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileLook<'a> {
    /// Its kind, if the set has one for it.
    pub kind: Option<&'a TileKind>,
    /// Its sheet, unless its kind has an image.
    pub sheet: Option<&'a TileSheet>,
    /// The size that it is drawn at.
    pub size: Vec2,
    /// Where its corner is drawn, from that of its cell.
    pub offset: Vec2,
}

impl TileSet {
    /// A set of these sheets and kinds, in any order.
    ///
    /// # Errors
    ///
    /// For an id or a symbol that is given twice, and for a number that is out of range.
    pub fn new(mut sheets: Vec<TileSheet>, mut kinds: Vec<TileKind>) -> Result<Self> {
        let refuse = |cause: String| Err(Error::new(cause));
        let (mut next, mut symbols) = (0, Set::new());
        for kind in &mut kinds {
            let id = *kind.id.get_or_insert(next);
            if let Some(fault) = kind.fault() {
                return refuse(format!("tile {id}: {fault}"));
            }
            if let Some(symbol) = kind.symbol.filter(|&symbol| !symbols.insert(symbol)) {
                return refuse(format!("two tiles have the symbol `{symbol}`"));
            }
            next = id + 1;
        }
        kinds.sort_by_key(|kind| kind.id);
        sheets.sort_by_key(|sheet| sheet.first);
        if let Some(pair) = kinds.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return refuse(format!("two tiles have the id {}", pair[0].id.unwrap_or(0)));
        }
        if let Some(pair) = sheets.windows(2).find(|two| two[0].first == two[1].first) {
            return refuse(format!("two sheets start at the id {}", pair[0].first));
        }
        let is_bad =
            |sheet: &&TileSheet| !(sheet.offset + sheet.size.unwrap_or_default()).is_finite();
        if let Some(TileSheet { image, .. }) = sheets.iter().find(is_bad) {
            return refuse(format!(
                "the sheet `{image}` needs a finite size and offset"
            ));
        }
        let sizes = sheets.iter().filter_map(size_of_sheet);
        let sizes = sizes.chain(kinds.iter().filter_map(size_of_kind));
        let offset = longest(sheets.iter().map(|sheet| sheet.offset))
            + longest(kinds.iter().map(|kind| kind.offset));
        Ok(Self(Arc::new(Contents {
            hash: quadrille_ecs::value::checksum(&(&sheets, &kinds))?,
            reach: longest(sizes.clone()) + offset,
            sizes: (sizes.map(|size| (size, size))).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))),
            has_offsets: offset > 0.0,
            sheets,
            kinds,
        })))
    }

    /// The sheets, by their first id.
    pub fn sheets(&self) -> &[TileSheet] {
        &self.0.sheets
    }

    /// The tiles that have something special, by id.
    pub fn kinds(&self) -> &[TileKind] {
        &self.0.kinds
    }

    /// The images of its sheets and kinds.
    pub fn images(&self) -> impl Iterator<Item = AssetPath> {
        let sheets = self.sheets().iter().map(|sheet| sheet.image);
        sheets.chain(self.kinds().iter().filter_map(|kind| kind.image))
    }

    /// What is special about a tile, if anything is.
    #[inline]
    pub fn kind(&self, tile: Tile) -> Option<&TileKind> {
        let found = (self.kinds()).binary_search_by_key(&Some(tile.id()), |kind| kind.id);
        found.ok().map(|index| &self.kinds()[index])
    }

    /// The first tile that has this name or this symbol.
    pub fn find(&self, name: &str) -> Option<Tile> {
        let symbol = name.parse().ok();
        let is_it =
            |kind: &&TileKind| kind.name == name || symbol.is_some() && kind.symbol == symbol;
        self.kinds().iter().find(is_it)?.id.map(Tile::new)
    }

    /// How a tile looks in a cell of this size, leaving its frames aside.
    #[inline]
    pub fn look(&self, tile: Tile, cell: Vec2) -> TileLook<'_> {
        let kind = self.kind(tile);
        let before = (self.sheets()).partition_point(|sheet| sheet.first <= tile.id());
        let sheet = self.sheets()[..before].last();
        let sheet = sheet.filter(|_| kind.is_none_or(|kind| kind.image.is_none()));
        let size = kind
            .and_then(size_of_kind)
            .or(sheet.and_then(size_of_sheet));
        let offset = kind.map_or(Vec2::ZERO, |kind| kind.offset)
            + sheet.map_or(Vec2::ZERO, |sheet| sheet.offset);
        TileLook {
            kind,
            sheet,
            size: size.unwrap_or(cell),
            offset,
        }
    }

    /// The tile that an animated one shows after this many seconds.
    pub(crate) fn frame(&self, tile: Tile, seconds: f64) -> Tile {
        let frames = self.kind(tile).map_or(&[][..], |kind| &kind.frames);
        // In whole microseconds, so that a frame of 0.1 s ends when the clock says 0.1 s.
        let whole = |seconds: f64| (seconds * 1e6).round();
        let mut lengths = frames
            .iter()
            .map(|&(id, length)| (id, whole(length.into())));
        let mut left = whole(seconds) % math::max(lengths.clone().map(|it| it.1).sum(), 1.0);
        let shown = lengths.find(|(_, length)| {
            left -= length;
            left < 0.0
        });
        shown.map_or(tile, |(id, _)| tile.with_id(id))
    }

    /// Whether every tile is the size of a cell, with no offset.
    pub(crate) fn fits_cells_exactly(&self, cell: Vec2) -> bool {
        let sizes = &self.0.sizes;
        !self.0.has_offsets && sizes.is_none_or(|all| all == (cell, cell))
    }

    pub(crate) fn hash(&self) -> u64 {
        self.0.hash
    }

    /// The longest side of a tile that has a size of its own, plus the furthest offset.
    pub(crate) fn reach(&self) -> f32 {
        self.0.reach
    }
}

fn longest(sides: impl Iterator<Item = Vec2>) -> f32 {
    sides.fold(0.0, |most, side| math::max(most, side.abs().max_element()))
}

fn size_of_sheet(sheet: &TileSheet) -> Option<Vec2> {
    sheet.size.or(sheet.tile.map(|size| size.as_vec2()))
}

fn size_of_kind(kind: &TileKind) -> Option<Vec2> {
    let of_region = |[_, _, width, height]: [u32; 4]| vec2(width as f32, height as f32);
    kind.size.or(kind.region.map(of_region))
}
