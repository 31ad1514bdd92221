//! Shapes of about one size, in cells that suit their size and their spacing.

use glam::Vec2;
use quadrille_ecs::Entity;

use super::cells::Cells;
use super::shape::Shape;

/// How many points the spacing is guessed from.
const SAMPLE: usize = 32;
/// So many members are quicker to visit than to look up.
const FEW: usize = 8;

pub type Member = (Entity, Shape);

#[derive(Clone, Debug)]
pub struct Layer {
    cells: Cells,
    pub cell_size: f64,
    /// The greatest reach of a member.
    reach: f64,
    /// In the order of the cells.
    members: Vec<Member>,
}

impl Layer {
    /// One layer for each class of size, so that a few planets do not put all the bullets in one cell.
    pub fn split(members: &[Member]) -> Vec<Self> {
        // The exponent, in steps of a factor of 8. All that is smaller than a unit is one class.
        let class = |(_, shape): &Member| (shape.reach().max(1.0).to_bits() >> 23) as usize / 3;
        let mut classes = Vec::<(usize, Vec<Member>)>::new();
        for member in members {
            match classes.iter_mut().find(|known| known.0 == class(member)) {
                Some((_, alike)) => alike.push(*member),
                None => classes.push((class(member), vec![*member])),
            }
        }
        Vec::from_iter(classes.iter().map(|(_, alike)| Self::new(alike)))
    }

    fn new(unsorted: &[Member]) -> Self {
        let centres = Vec::from_iter(unsorted.iter().map(|(_, shape)| shape.centre));
        let reaches = unsorted.iter().map(|(_, shape)| shape.reach());
        let reach = f64::from(reaches.fold(0.0, f32::max));
        let cell_size = (1.5 * spacing(&centres)).max(2.0 * reach);
        let (mut cells, mut members) = (Cells::default(), unsorted.to_vec());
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
    pub fn near(&self, point: Vec2, distance: f64, mut visit: impl FnMut(&Member)) -> bool {
        if self.members.len() <= FEW {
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

/// About how far apart neighbours are. It goes by the median of a sample, which strays and clusters
/// do not fool as they do the bounds. It affects only the speed.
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
