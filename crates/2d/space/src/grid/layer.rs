//! One layer of the spatial grid: a spatial hash of shapes of about one size, with a cell size that
//! suits their size and their spacing.

use glam::Vec2;
use quadrille_ecs::Entity;

use super::shape::RoundedBox;
use super::spatial_hash::SpatialHash;

/// How many points the spacing is guessed from.
const SAMPLE: usize = 32;
/// Up to this many members, a linear scan is quicker than a lookup.
const MAX_LINEAR_SCAN: usize = 8;

pub type GridEntry = (Entity, RoundedBox);

#[derive(Clone, Debug)]
pub struct GridLayer {
    cells: SpatialHash,
    pub cell_size: f64,
    /// The farthest that any member extends from its centre along an axis.
    reach: f64,
    /// In the order of the cells.
    members: Vec<GridEntry>,
}

impl GridLayer {
    /// One layer for each class of size, so that a few planets do not put all the bullets in one cell.
    pub fn split(members: &[GridEntry]) -> Vec<Self> {
        // The exponent, in steps of a factor of 8. All that is smaller than a unit is one class.
        let class = |(_, shape): &GridEntry| (shape.reach().max(1.0).to_bits() >> 23) as usize / 3;
        let mut classes = Vec::<(usize, Vec<GridEntry>)>::new();
        for member in members {
            match classes.iter_mut().find(|known| known.0 == class(member)) {
                Some((_, alike)) => alike.push(*member),
                None => classes.push((class(member), vec![*member])),
            }
        }
        Vec::from_iter(classes.iter().map(|(_, alike)| Self::new(alike)))
    }

    fn new(unsorted: &[GridEntry]) -> Self {
        let centres = Vec::from_iter(unsorted.iter().map(|(_, shape)| shape.centre));
        let reaches = unsorted.iter().map(|(_, shape)| shape.reach());
        let reach = f64::from(reaches.fold(0.0, f32::max));
        let cell_size = (1.5 * spacing(&centres)).max(2.0 * reach);
        let (mut cells, mut members) = (SpatialHash::default(), unsorted.to_vec());
        cells.sort(&centres, cell_size, |index, place| {
            members[place] = unsorted[index];
        });
        Self {
            cells,
            cell_size,
            reach,
            members,
        }
    }

    /// Visits, once each, at least the members that come within `distance` of a finite point. It
    /// returns `true` only if those were all the members.
    #[inline]
    pub fn near(&self, point: Vec2, distance: f64, mut visit: impl FnMut(&GridEntry)) -> bool {
        if self.members.len() <= MAX_LINEAR_SCAN {
            self.members.iter().for_each(visit);
            return true;
        }
        let (block, is_all) = self.cells.square(point.as_dvec2(), distance + self.reach);
        for row in 0..block.rows {
            for run in self.cells.row(block, row) {
                self.members[run].iter().for_each(&mut visit);
            }
        }
        is_all
    }
}

/// Estimates the distance between neighbours from the median of a sample. Unlike the bounding box,
/// that is not skewed by outliers or clusters. The estimate affects only the speed.
fn spacing(points: &[Vec2]) -> f64 {
    let every = points.len().div_ceil(SAMPLE) | 1;
    let sample = Vec::from_iter(points.iter().step_by(every).map(|point| point.as_dvec2()));
    let mut nearest = Vec::from_iter(sample.iter().filter_map(|point| {
        let squares = sample.iter().map(|other| point.distance_squared(*other));
        squares.filter(|&square| square > 0.0).reduce(f64::min)
    }));
    nearest.sort_unstable_by(f64::total_cmp);
    let median = nearest.get(nearest.len() / 2);
    median.map_or(1.0, |square| 2.0 * (square / every as f64).sqrt())
}
