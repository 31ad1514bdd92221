//! Auto-tiling: picks the tile of a terrain that suits each cell's neighbours.

use glam::IVec2;
use quadrille_ecs::{Error, Result};
use quadrille_formats::spelling::{help, quoted};

use crate::kinds::TileKind;
use crate::map::TileMap;
use crate::terrain_rule::TerrainRule;
use crate::tile::Tile;

/// Terrains.
impl TileMap {
    /// The [terrain](TileKind::terrain) of the tile in a cell, if it has one.
    pub fn terrain(&self, cell: IVec2) -> Option<&str> {
        Some(self.kind(cell)?.terrain.as_str()).filter(|name| !name.is_empty())
    }

    /// Fills these cells with a terrain, or with `None` empties them, and then [retiles](Self::retile)
    /// them and their neighbours.
    ///
    /// # Errors
    ///
    /// If no tile has that terrain and a rule.
    pub fn set_terrain(
        &mut self,
        cells: impl IntoIterator<Item = IVec2>,
        terrain: Option<&str>,
    ) -> Result {
        let tile = terrain.map(|name| self.any_tile_of(name)).transpose()?;
        let cells = Vec::from_iter(cells);
        for &cell in &cells {
            if tile.is_some() || self.get(cell).is_some() {
                self.set(cell, tile);
            }
        }
        let around = |cell: IVec2| TerrainRule::steps().map(move |step| cell.wrapping_add(step));
        let mut touched = Vec::from_iter(
            cells
                .iter()
                .flat_map(|&it| around(it))
                .map(|it| (it.y, it.x)),
        );
        touched.sort_unstable();
        touched.dedup();
        touched
            .into_iter()
            .for_each(|(y, x)| self.retile(IVec2::new(x, y)));
        Ok(())
    }

    /// Gives a cell the tile of its terrain whose rule best fits its neighbours. Among equals the choice
    /// looks random, and depends only on the cell. A tile with no rule stays.
    pub fn retile(&mut self, cell: IVec2) {
        let Some(terrain) = self.kind(cell).and_then(|it| it.rule.map(|_| &it.terrain)) else {
            return;
        };
        let is_same = |step| self.terrain(cell.wrapping_add(step)) == Some(terrain);
        let bits = TerrainRule::steps()
            .zip(0..)
            .map(|(step, place)| u16::from(is_same(step)) << place);
        let around = bits.sum();
        let rank = |kind: &TileKind| {
            let (rule, id) = kind
                .rule
                .zip(kind.id)
                .filter(|_| kind.terrain == *terrain)?;
            let words = [cell.x as u32, cell.y as u32, id].map(u32::to_le_bytes);
            Some((
                rule.misfit(around),
                xxhash_rust::xxh3::xxh3_64(words.as_flattened()),
                id,
            ))
        };
        if let Some((.., id)) = self.tiles.kinds().iter().filter_map(rank).min() {
            self.set(cell, Tile::new(id));
        }
    }

    fn any_tile_of(&self, terrain: &str) -> Result<Tile> {
        let ruled = || self.tiles.kinds().iter().filter(|it| it.rule.is_some());
        let found = ruled()
            .find(|it| it.terrain == terrain)
            .and_then(|it| it.id);
        found.map(Tile::new).ok_or_else(|| {
            let known = ruled().map(|it| it.terrain.as_str());
            let help = help(
                terrain,
                known,
                "give some of the map's `tiles` a `terrain` and a `rule`",
            );
            Error::new(format!("the map has no terrain {}{help}", quoted(terrain)))
        })
    }
}
