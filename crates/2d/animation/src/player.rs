//! Plays an entity's clips on its sprite.

use quadrille_draw::Sprite;
use quadrille_ecs::prelude::*;
use quadrille_runtime::Time;

use crate::clips::{Animation, Clips};
use crate::sheets::Sheets;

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

pub(crate) fn play_clips(
    (entity, clips, mut animation): (Entity, &Clips, Mut<Animation>),
    sprite: Option<Mut<Sprite>>,
    sheets: Option<Res<Sheets>>,
    time: Res<Time>,
    tree: Tree,
    mut ended: EventWriter<AnimationEnded>,
) {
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
}

/// Shows the first frame of each clip that no tick has played yet. A level that has just spawned
/// would otherwise show cell 0, or the whole sheet, until its first tick.
pub(crate) fn show_first_frames(world: &mut World) {
    let (sheets, mut first) = (world.find_resource::<Sheets>(), Vec::new());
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
        let clips = clips.resolve(world.find_resource())?;
        let is_missing = animation.choice(clips).is_none();
        is_missing.then(|| animation.missing_clip_message(world.tree().path(entity), clips))
    };
    animated.iter().filter_map(missing_clip_message).collect()
}

/// A sprite for each frame of each entity's clips.
pub(crate) fn clip_frames(world: &World) -> Vec<Sprite> {
    let mut all = Vec::new();
    for (&sprite, clips) in world.query_ref::<(&Sprite, &Clips), ()>().iter() {
        let clips = clips.resolve(world.find_resource());
        let frames = (clips.into_iter().flatten()).flat_map(|(_, clip)| &clip.frames);
        all.extend(frames.map(|&frame| sprite.with_region(frame)));
    }
    all
}
