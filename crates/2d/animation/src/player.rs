//! Plays an entity's clips on its sprite.

use std::fmt::Display;

use quadrille_draw::{Region, Sprite};
use quadrille_ecs::prelude::*;
use quadrille_formats::spelling::help;
use quadrille_runtime::Time;

use crate::clip::{Clip, Clips};
use crate::laps::advance;
use crate::sheets::Sheets;

/// Which of the entity's [`Clips`] plays, and how far it has got. It sets the [`Sprite`]'s region.
#[component(name = "quadrille:animation")]
#[derive(PartialEq)]
#[serde(rename = "Animation=clip", default, deny_unknown_fields)]
pub struct Animation {
    /// If this is empty, the clip whose name comes first plays.
    clip: String,
    speed: f32,
    /// `None` until the first frame has been shown, so that it gets its whole time.
    elapsed: Option<f64>,
    laps: u32,
    finished: bool,
}

impl Default for Animation {
    fn default() -> Self {
        Self::new("")
    }
}

impl Animation {
    /// Plays this clip.
    pub fn new(clip: impl Into<String>) -> Self {
        Self {
            clip: clip.into(),
            speed: 1.0,
            elapsed: None,
            laps: 0,
            finished: false,
        }
    }

    /// Changes to this clip. If it is the present one it goes on, so this can be called in every tick.
    pub fn play(&mut self, clip: &str) {
        if self.clip != clip {
            clip.clone_into(&mut self.clip);
            self.restart();
        }
    }

    /// Starts the present clip again.
    pub fn restart(&mut self) {
        (self.elapsed, self.laps, self.finished) = (None, 0, false);
    }

    /// The name of the present clip.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Whether a clip that does not loop has reached its end.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Plays faster or slower, by a factor. At 0 it stands still.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    fn choice<'a>(&self, clips: &'a Map<String, Clip>) -> Option<(&'a String, &'a Clip)> {
        match self.clip() {
            "" => clips.iter().next(),
            name => clips.get_key_value(name),
        }
    }

    fn missing_clip_message(&self, holder: impl Display, clips: &Map<String, Clip>) -> String {
        let names = || clips.keys().map(String::as_str);
        let all = format!("it has `{}`", Vec::from_iter(names()).join("`, `"));
        let help = help(self.clip(), names(), &all);
        format!("`{holder}` has no clip `{}`{help}", self.clip())
    }

    /// Advances by `delta` seconds. Returns the frame to show, and whether a lap of the clip ended.
    fn advance(&mut self, clip: &Clip, delta: f32) -> (Option<Region>, bool) {
        let is_last = |laps: u32| clip.play.is_over_after(laps.saturating_add(1));
        let delta = self.elapsed.map_or(0.0, |_| delta * self.speed);
        let elapsed = self.elapsed.get_or_insert(0.0);
        let laps = advance(elapsed, delta, clip.length(is_last(self.laps)));
        self.laps = self.laps.saturating_add(laps);
        self.finished = clip.play.is_over_after(self.laps);
        let time = if self.finished { f64::MAX } else { *elapsed };
        (clip.frame_at(time, is_last(self.laps)), laps > 0)
    }
}

/// A clip has shown its last frame for all of its time. One that loops sends this after each lap.
#[event(name = "quadrille:animation_ended")]
#[derive(PartialEq)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// The animated entity.
    pub entity: Entity,
    /// The clip's name.
    pub clip: String,
}

impl AnimationEnded {
    /// One for a test to send.
    pub fn new(entity: Entity, clip: impl Into<String>) -> Self {
        Self {
            entity,
            clip: clip.into(),
        }
    }
}

type Animated<'a> = (
    Entity,
    &'a Clips,
    Mut<'a, Animation>,
    Option<Mut<'a, Sprite>>,
);

pub(crate) fn play_clips(
    mut animated: Query<Animated>,
    sheets: Option<Res<Sheets>>,
    time: Res<Time>,
    tree: Tree,
    mut ended: EventWriter<AnimationEnded>,
) {
    animated.for_each(|(entity, clips, mut animation, sprite)| {
        let Some(clips) = clips
            .resolve(sheets.as_deref())
            .filter(|_| !animation.finished)
        else {
            return;
        };
        let Some((name, clip)) = animation.choice(clips) else {
            tracing::warn!(
                "{}",
                animation.missing_clip_message(tree.path(entity), clips)
            );
            animation.finished = true;
            return;
        };
        let (frame, has_ended) = animation.advance(clip, time.delta());
        if let Some((mut sprite, frame)) = sprite.zip(frame)
            && sprite.region != frame
        {
            sprite.region = frame;
        }
        if has_ended {
            let clip = name.clone();
            ended.send(AnimationEnded { entity, clip });
        }
    });
}

/// Shows the first frame of each clip that no tick has played yet. A level that has just spawned
/// would otherwise show cell 0, or the whole sheet, until its first tick.
pub(crate) fn show_first_frames(world: &mut World) {
    let (sheets, mut first) = (Sheets::of(world), Vec::new());
    let animated = world.query_ref::<(Entity, &Clips, &Animation), ()>();
    for (entity, clips, animation) in animated.iter().filter(|it| it.2.elapsed.is_none()) {
        let clip = clips.resolve(sheets).and_then(|all| animation.choice(all));
        first.extend(clip.and_then(|(_, clip)| Some((entity, clip.frame_at(0.0, false)?))));
    }
    for (entity, frame) in first {
        if let Some(sprite) = world.get_mut::<Sprite>(entity) {
            sprite.region = frame;
        }
    }
}

/// An error message for each `Animation` that names a clip which its entity does not have.
pub(crate) fn missing_clips(world: &World) -> Vec<String> {
    let animated = world.query_ref::<(Entity, &Clips, &Animation), ()>();
    let missing_clip_message = |(entity, clips, animation): (Entity, &Clips, &Animation)| {
        let clips = clips.resolve(Sheets::of(world))?;
        let is_missing = animation.choice(clips).is_none();
        is_missing.then(|| animation.missing_clip_message(world.tree().path(entity), clips))
    };
    animated.iter().filter_map(missing_clip_message).collect()
}

/// A sprite for each frame of each entity's clips.
pub(crate) fn clip_frames(world: &World) -> Vec<Sprite> {
    let mut all = Vec::new();
    for (&sprite, clips) in world.query_ref::<(&Sprite, &Clips), ()>().iter() {
        let clips = clips.resolve(Sheets::of(world));
        let frames = (clips.into_iter().flatten()).flat_map(|(_, clip)| &clip.frames);
        all.extend(frames.map(|&frame| sprite.with_region(frame)));
    }
    all
}
