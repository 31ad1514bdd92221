//! The draw list while it is being built, and the state that drawing keeps from one frame to the
//! next.

use std::mem::swap;
use std::ops::Range;

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_camera::{Lens, ScreenLayout, ViewState, views};
use quadrille_draw_list::{Color, Depth, DrawList, DrawPass, Quad, QuadStyle, ViewTransform};
use quadrille_ecs::prelude::*;
use quadrille_effects::{
    CameraEffects, DrawTo, Effect, ExpectedShaders, ScreenEffects, Shows, Transition,
};
use quadrille_runtime::Time;

use super::materials::Materials;
use super::quad_cache::QuadCache;
use super::style::Styles;
use super::styled_pens::PenStyle;
use super::textures::Textures;
use super::wording::TextContext;
use super::{Light, Lighting};
use crate::layers::DrawState;

/// The colour behind everything, black by default. Its opacity is ignored.
#[resource(name = "quadrille:background")]
#[derive(Clone, Copy, PartialEq)]
pub struct Background(pub Color);

impl Default for Background {
    fn default() -> Self {
        Self(Color::BLACK)
    }
}

/// The caches and per-frame state that every `Pen` shares.
#[derive(Default)]
pub(crate) struct DrawResources {
    pub(super) textures: Textures,
    pub(super) quad_cache: QuadCache,
    pub(super) materials: Materials,
    pub(super) styles: Styles,
    /// What the pen that is in use draws with, if it has a style.
    pub(super) pen_style: Option<PenStyle>,
    /// Those of earlier groups, whose memory is used again.
    pub(super) spare_passes: Vec<DrawPass>,
    pub text: TextContext,
    /// How far through the last tick the picture is: 0 is before it and 1 is after it.
    pub tick_fraction: f32,
}

/// The draw list being built, lent to the world so that `Draw` systems can add to it. Outside the
/// `Draw` phase it has no passes, so anything drawn is dropped.
#[resource(name = "quadrille:canvas", transient)]
#[derive(Default)]
pub struct Canvas {
    pub(super) list: DrawList,
    pub(super) layout: ScreenLayout,
    pub(super) resources: DrawResources,
    /// Whether a tool looks from a viewpoint of its own, which shows only the world.
    has_viewpoint: bool,
    /// Whether either world has a light, in view or not.
    has_lights: bool,
    /// For each group of the hierarchy that is being drawn: the group that it is in, its camera's pass, and the
    /// state of the quad that keeps its place.
    pub(super) stand_ins: Vec<(Option<usize>, usize, u32)>,
}

/// The number of passes after those of the cameras: one for screen space and one for the whole
/// window, which starts with the letterbox bars.
const LAST_PASSES: usize = 2;
/// The time that shaders are given starts again after this many seconds, while an `f32` still has it finely.
const TIME_WRAP: f64 = 3600.0;

impl DrawResources {
    /// `worlds` is the simulation, and the local world if that is drawn too.
    pub fn begin(&mut self, worlds: &[&World], assets: &Assets, tick_fraction: f32) {
        self.tick_fraction = tick_fraction;
        self.textures.begin(assets);
        self.quad_cache.begin();
        self.materials.begin();
        self.styles.begin();
        for problem in self.textures.declare_targets(worlds) {
            self.materials.report(problem);
        }
        self.text.refresh(worlds[0]);
        self.text.begin(assets);
    }
}

impl DrawResources {
    /// `unit` is the window's pixels to a unit of the screen.
    fn set_up_camera(&mut self, world: &World, camera: Entity, mut unit: f32, pass: &mut DrawPass) {
        if let Some(draw_to) = world.get::<DrawTo>(camera) {
            let Some(image) = self.textures.target(draw_to) else {
                return pass.begin(ViewTransform::default());
            };
            (pass.target, unit) = (Some(image.index), 1.0);
        }
        pass.shows = world.get::<Shows>(camera).copied().unwrap_or_default().0;
        if let Some(effects) = world.get::<CameraEffects>(camera) {
            self.add_effects(&effects.0, unit, &mut pass.effects);
        }
    }
}

impl Canvas {
    pub(super) fn begin(
        worlds @ [world, _]: [&World; 2],
        view_state: &ViewState,
        mut resources: DrawResources,
        view: Vec2,
        mut list: DrawList,
    ) -> Self {
        let layout = view_state.screen_layout(world, view);
        let cameras = view_state.lenses(worlds, &layout, resources.tick_fraction);
        let screen = match view_state.viewpoint {
            Some(_) => ViewTransform::default(),
            None => views::of_screen(&layout),
        };
        let last = [screen, views::of_pixels(layout.window)];
        let lenses = Vec::from_iter(
            cameras
                .iter()
                .copied()
                .chain(last.map(|view| Lens { camera: None, view })),
        );
        (resources.spare_passes).extend(list.groups.drain(..).map(|group| group.content));
        list.effects.clear();
        list.view = view;
        list.pixels = layout.window;
        list.background = world
            .resource::<Background>()
            .copied()
            .unwrap_or_default()
            .0;
        list.passes.resize_with(lenses.len(), DrawPass::default);
        for (
            index,
            (
                pass,
                Lens {
                    camera,
                    view: view_transform,
                },
            ),
        ) in list.passes.iter_mut().zip(lenses).enumerate()
        {
            pass.begin(view_transform);
            if let Some((world, camera)) = camera {
                resources.set_up_camera(world, camera, layout.scale, pass);
            } else if index < cameras.len() && view_state.viewpoint.is_none() {
                pass.shows = Shows::default().0;
            }
            if let Some(color) = view_transform.background {
                let margin = (pass.high - pass.low) * 0.25;
                fill(pass, pass.low - margin, pass.high + margin, color);
            }
        }
        if let Some(bars) = list.passes.last_mut() {
            let ((low, high), window) = ((layout.low, layout.high), layout.window);
            fill(bars, Vec2::ZERO, window.with_x(low.x), Color::BLACK);
            fill(bars, Vec2::ZERO, window.with_y(low.y), Color::BLACK);
            fill(bars, high * Vec2::X, window, Color::BLACK);
            fill(bars, high * Vec2::Y, window, Color::BLACK);
        }
        Self {
            list,
            layout,
            resources,
            has_viewpoint: view_state.viewpoint.is_some(),
            has_lights: worlds
                .iter()
                .any(|it| !it.query_ref::<&Light, ()>().is_empty()),
            stand_ins: Vec::new(),
        }
    }

    /// The pass of the whole window, in physical pixels.
    pub(super) fn window_pass(&mut self) -> (&mut [DrawPass], &mut DrawResources) {
        let last = self.list.passes.last_mut().filter(|_| !self.has_viewpoint);
        (
            last.map_or(&mut [], std::slice::from_mut),
            &mut self.resources,
        )
    }

    /// The places of the pass of screen space, or of those of the cameras.
    #[inline]
    pub(super) fn pass_range(&self, is_on_screen: bool) -> Range<usize> {
        match self.list.passes.len().checked_sub(LAST_PASSES) {
            Some(cameras) if is_on_screen => cameras..cameras + 1,
            cameras => 0..cameras.unwrap_or(0),
        }
    }

    /// Visits each pass that something of this state is drawn in.
    #[inline(always)]
    pub(super) fn for_each_pass(
        &mut self,
        draw_state: &DrawState,
        mut visit: impl FnMut(&mut DrawPass, &mut DrawResources),
    ) {
        let group = (self.resources.styles.get(draw_state.style)).and_then(|style| style.group);
        let group = group.filter(|group| group.is_on_screen == draw_state.is_on_screen);
        for (camera, index) in self.pass_range(draw_state.is_on_screen).enumerate() {
            let pass = match group {
                Some(group) => &mut self.list.groups[group.first + camera].content,
                None => &mut self.list.passes[index],
            };
            if pass.shows & draw_state.visible_to != 0 {
                visit(pass, &mut self.resources);
            }
        }
    }

    /// Adds what comes after all else on the screen.
    fn add_screen_effects(&mut self, world: &World) {
        if let Some(transition) = world.find_resource::<Transition>() {
            self.draw_transition(transition);
        }
        let effects = world.find_resource::<ScreenEffects>();
        let screen = self.list.passes.iter_mut().nth_back(1);
        if let Some((effects, screen)) = effects.zip(screen).filter(|_| !self.has_viewpoint) {
            let ui = effects.0.iter().position(|effect| *effect == Effect::Ui);
            let (before, after) = effects.0.split_at(ui.unwrap_or(effects.0.len()));
            (self.resources).add_effects(before, self.layout.scale, &mut self.list.effects);
            (self.resources).add_effects(after, self.layout.scale, &mut screen.effects);
        }
    }

    pub(super) fn finish(mut self, world: &World) -> (DrawList, DrawResources) {
        let lighting = match world.find_resource::<Lighting>() {
            Some(&lighting) => Some(lighting),
            None => self.has_lights.then(Lighting::default),
        };
        self.add_screen_effects(world);
        let (cameras, list, resources) =
            (self.pass_range(false), &mut self.list, &mut self.resources);
        for &path in world
            .find_resource::<ExpectedShaders>()
            .iter()
            .flat_map(|it| &it.0)
        {
            resources.materials.shader(path, &resources.textures);
        }
        swap(&mut list.images, &mut resources.textures.images);
        swap(&mut list.mipmapped, &mut resources.textures.mipmapped);
        swap(&mut list.shaders, &mut resources.materials.shaders);
        swap(&mut list.states, &mut resources.materials.states);
        swap(&mut list.words, &mut resources.materials.words);
        list.has_surfaces = resources.styles.has_surfaces;
        list.time = world.resource::<Time>().map_or(0.0, |time| {
            let back = f64::from(time.delta() * (1.0 - resources.tick_fraction));
            ((time.elapsed() - back) % TIME_WRAP) as f32
        });

        // The plain shader has neither surfaces nor mipmaps.
        let all_are_styled = list.has_surfaces || !list.mipmapped.is_empty();
        let groups = list.groups.iter_mut();
        let grouped =
            groups.flat_map(|group| std::iter::once(&mut group.content).chain(&mut group.mask));
        for (index, pass) in list.passes.iter_mut().chain(grouped).enumerate() {
            pass.is_styled |= all_are_styled;
            let lighting = lighting.filter(|_| cameras.contains(&index));
            pass.finish(
                lighting.map(|it| (it.ambient, it.unlit_from)),
                list.images.len(),
            );
        }
        (self.list, self.resources)
    }
}

fn fill(pass: &mut DrawPass, low: Vec2, high: Vec2, color: Color) {
    let frame = [low, (high - low) * Vec2::X, (high - low) * Vec2::Y];
    pass.push(
        Depth::BACK,
        Quad::new(frame, color, QuadStyle::FLAT.off_grid(), [0; 2]),
    );
}
