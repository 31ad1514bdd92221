//! The components that an entity is drawn from, and a quick way to fetch them for one entity.

use quadrille_camera::interpolation::{Moving, Previous};
use quadrille_draw_list::Color;
use quadrille_ecs::prelude::*;
use quadrille_space::{Anchor, Position, Rotation, Scale, Size};

use super::{Light, Shape, Sprite, Text};
use crate::layers::{Blend, Hidden, Layer, OnScreen, Parallax, Tint, YSort};

/// What most entities are drawn from.
pub(super) type Common<'a> = (
    Option<&'a Size>,
    Option<&'a Color>,
    Option<&'a Anchor>,
    Option<&'a Sprite>,
);
pub(super) type Sorting<'a> = (Option<&'a Layer>, Option<&'a YSort>, Option<&'a Blend>);
pub(super) type Rare<'a> = (
    Option<&'a Shape>,
    Option<&'a Text>,
    Option<&'a Light>,
    Option<&'a Tint>,
    Option<&'a Parallax>,
    Option<&'a OnScreen>,
    Option<&'a Children>,
);

/// Declares `Columns`, with a separate query for each component. One query with twenty optional
/// parts would pay for all of them in every `get`. Here a component that no entity has costs a
/// single branch.
macro_rules! columns {
    ($($group:ident: $Group:ident = $($name:ident: $T:ty),*;)*) => {
        pub(super) struct Columns<'w> {
            $($($name: Option<Query<'w, &'static $T>>,)*)*
        }

        impl<'w> Columns<'w> {
            pub fn new(world: &'w World) -> Self {
                Self { $($($name: Some(world.query_ref()).filter(|query| !query.is_empty()),)*)* }
            }

            $(#[inline(always)]
            pub fn $group(&self, entity: Entity) -> $Group<'_> {
                ($(self.$name.as_ref().and_then(|query| query.get(entity)),)*)
            })*
        }
    };
}

type Hiding<'a> = (Option<&'a Hidden>,);

columns! {
    hiding: Hiding = hidden: Hidden;
    moving: Moving = position: Position, rotation: Rotation, scale: Scale, previous: Previous;
    common: Common = size: Size, color: Color, anchor: Anchor, sprite: Sprite;
    sorting: Sorting = layer: Layer, y_sort: YSort, blend: Blend;
    rare: Rare = shape: Shape, text: Text, light: Light, tint: Tint, parallax: Parallax, on_screen: OnScreen,
        children: Children;
}
