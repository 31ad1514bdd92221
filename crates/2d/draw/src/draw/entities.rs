//! Draws every entity: roots in slot order, each followed by its descendants. Each pass later sorts
//! the quads by depth and by spawn order.
//!
//! Plain sprites and rectangles are the most numerous, so runs of them take the fast path in `runs`.

use quadrille_camera::interpolation::Moving;
use quadrille_draw_list::DrawPass;
use quadrille_ecs::prelude::*;
use quadrille_effects::{CastsShadow, Cone, Material, VisibleTo};

use super::columns::{Common, Rare, Sorting};
use super::marks::Marks;
use super::painters::{PaintJobs, Painter, ShadowCaster};
use super::runs::Run;
use super::shadows::Shadows;
use super::styled_pens::with_pens;
use super::tree_walk::{TreeWalker, VisitedEntity};
use super::{Canvas, Pen};
use crate::layers::{DrawState, Hidden, StyleIndex};

type Root<'a> = (
    Entity,
    Moving<'a>,
    Common<'a>,
    Sorting<'a>,
    Rare<'a>,
    Option<&'a Material>,
);

struct EntityDrawing<'a> {
    world: &'a World,
    canvas: &'a mut Canvas,
    paint_jobs: PaintJobs<'a>,
    marks: Marks,
    /// `None` if no entity has one.
    materials: Option<Query<'a, &'static Material>>,
    shadows: Shadows,
}

pub(super) fn draw(
    world: &World,
    painters: &[Painter],
    casters: &[ShadowCaster],
    canvas: &mut Canvas,
) {
    let mut walker = TreeWalker::new(world, canvas.resources.tick_fraction);
    let mut drawing = EntityDrawing {
        world,
        canvas,
        paint_jobs: PaintJobs::find(world, painters),
        marks: Marks::find(world),
        materials: Some(world.query_ref()).filter(|query| !query.is_empty()),
        shadows: Shadows::default(),
    };
    drawing.shadows.is_needed = !world.query_ref::<&Cone, ()>().is_empty()
        || !world.query_ref::<&CastsShadow, ()>().is_empty();
    let mut roots = world.query_ref::<Root, (Without<Parent>, Without<Hidden>)>();
    roots.for_each_slice(
        |(entities, moving, common, (layers, y_sorts, blends), rare, materials)| {
            let count = entities.iter().len();
            let Some(first) = entities.iter().next() else {
                return;
            };
            let mut walk = |drawing: &mut EntityDrawing, root| {
                let spawned = world.spawn_number(root).unwrap_or_default();
                walker.walk(root, |visited| drawing.visit(visited, spawned));
                if !drawing.canvas.stand_ins.is_empty() {
                    drawing.canvas.drop_empty_groups();
                }
            };
            let has_painter = drawing.paint_jobs.has_any(first, count);
            if !matches!(rare, (None, None, None, None, None, None, None)) || has_painter {
                return entities.iter().for_each(|root| walk(&mut drawing, root));
            }
            let (positions, rotations, scales, previous) = moving;
            let (sizes, colors, anchors, sprites) = common;
            let has_marks = drawing.marks.may_have_any(first, count);
            let is_drawable = sprites.is_some() || sizes.and(colors).is_some();
            if !is_drawable && !has_marks {
                return;
            }
            let run = Run {
                positions,
                rotations,
                scales,
                previous,
                sizes,
                colors,
                anchors,
                sprites,
                layers,
                blends,
                materials,
                sorts: y_sorts.is_some(),
                spawned: world.spawn_numbers(first, count),
            };
            // The few that are marked split the run, and the rest keep to the fast path.
            let mut start = 0;
            for (row, root) in entities
                .iter()
                .enumerate()
                .take(if has_marks { count } else { 0 })
            {
                if drawing.marks.has(root) {
                    if is_drawable {
                        run.draw(start..row, drawing.canvas);
                    }
                    walk(&mut drawing, root);
                    start = row + 1;
                }
            }
            if is_drawable {
                run.draw(start..count, drawing.canvas);
            }
        },
    );
    let EntityDrawing {
        canvas, shadows, ..
    } = drawing;
    canvas.shape_lights(world, casters, shadows);
    let grouped = canvas
        .list
        .groups
        .iter_mut()
        .map(|group| &mut group.content);
    (canvas.list.passes.iter_mut().chain(grouped)).for_each(DrawPass::end_entities);
}

impl EntityDrawing<'_> {
    #[inline(always)]
    fn visit(&mut self, visited: &mut VisitedEntity, spawned: u64) {
        let (world, entity) = (self.world, visited.entity);
        visited.is_marked = self.marks.has(entity);
        let has_material =
            (self.materials.as_ref()).is_some_and(|query| query.get(entity).is_some());
        let own = match visited.is_marked || has_material {
            true => self.restyle(visited, spawned),
            false => visited.draw_state.style,
        };
        let draw_state = DrawState {
            style: own,
            ..visited.draw_state
        };
        let pose = visited.pose.into();
        if self.shadows.is_needed
            && (self.canvas.resources.styles.get(own))
                .is_some_and(|it| it.casts_shadow && it.builtins.dissolve < 1.0)
        {
            self.shadows.casters.push((entity, pose, draw_state));
        }
        if visited.has_light() {
            self.add_light(visited);
        }
        if !visited.is_drawable() && !self.paint_jobs.has_any(entity, 1) {
            return;
        }
        self.canvas.for_each_pass(&draw_state, |pass, resources| {
            pass.begin_entities(spawned, 1);
            with_pens(
                pass,
                resources,
                pose,
                &draw_state,
                Some((world, entity)),
                |pen| {
                    visited.paint(world, pen);
                    self.paint_jobs.paint(entity, pen);
                },
            );
        });
    }

    /// Sets what the entity's descendants inherit, and gives the style that it is drawn with itself.
    fn restyle(&mut self, visited: &mut VisitedEntity, spawned: u64) -> StyleIndex {
        let (world, entity, canvas) = (self.world, visited.entity, &mut *self.canvas);
        let (mut style, mut own) = (
            canvas.resources.styles.inherited(visited.draw_state.style),
            None,
        );
        if let Some(material) = self.materials.as_ref().and_then(|query| query.get(entity)) {
            style.set_material(material, &mut canvas.resources);
        }
        if visited.is_marked {
            if let Some(&VisibleTo(bits)) = world.get(entity) {
                visited.draw_state.visible_to = bits;
            }
            style.add_inheritable(world, entity, &mut canvas.resources);
            style.group = canvas.open_groups(world, visited, &style, spawned);
            own = style.with_own(world, entity, &mut canvas.resources);
        }
        let styles = &mut canvas.resources.styles;
        visited.draw_state.style = styles.add(style);
        own.map_or(visited.draw_state.style, |own| styles.add(own))
    }

    /// A light belongs to its camera's pass, whatever group its entity is in.
    fn add_light(&mut self, visited: &VisitedEntity) {
        let (canvas, draw_state) = (&mut *self.canvas, &visited.draw_state);
        for index in canvas.pass_range(draw_state.is_on_screen) {
            let pass = &mut canvas.list.passes[index];
            let pen = Pen::new(pass, &mut canvas.resources, visited.pose.into(), draw_state);
            let quad = visited.light_quad(&pen);
            if let Some(quad) =
                quad.filter(|it| pass.shows & draw_state.visible_to != 0 && pass.shows(it))
            {
                if self.shadows.is_needed {
                    (self.shadows.lights).push((index, pass.lights.len(), visited.entity));
                }
                pass.lights.push(quad);
            }
        }
    }
}
