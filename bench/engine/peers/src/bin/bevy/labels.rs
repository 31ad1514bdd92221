//! The labels on bevy_ui, timed as the sprites are.

use std::time::Duration;

use bevy::prelude::*;
use bevy::text::TextLayoutInfo;
use engine_peers::scenes::labels::{FRAMES, GAP, LABELS, ROWS, TEXT_SIZE, change, first};
use engine_peers::scenes::{self, Round};

use crate::sprites::{frame, new_app, warm_up};

pub fn serve() {
    let mut app = new_app(false, |_| {});
    let overhead = (0..30).map(|_| frame(&mut app)).min().unwrap();
    let (world, mut labels) = (app.world_mut(), Vec::new());
    let camera = world
        .query_filtered::<Entity, With<Camera2d>>()
        .single(world)
        .unwrap();
    let flowing = |flex_direction| Node {
        flex_direction,
        row_gap: px(GAP),
        column_gap: px(GAP),
        ..default()
    };
    let column = world
        .spawn((flowing(FlexDirection::Column), UiTargetCamera(camera)))
        .id();
    for _ in 0..ROWS {
        let row = world
            .spawn((flowing(FlexDirection::Row), ChildOf(column)))
            .id();
        for _ in 0..LABELS {
            let label = (
                Text::new(first(labels.len())),
                TextFont::from_font_size(TEXT_SIZE),
                ChildOf(row),
            );
            labels.push(world.spawn(label).id());
        }
    }
    warm_up(&mut app);

    let (mut laid_out, mut count) = (app.world_mut().query::<&TextLayoutInfo>(), 0);
    scenes::serve(|| {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES {
            count += 1;
            let (index, text) = change(count);
            app.world_mut().get_mut::<Text>(labels[index]).unwrap().0 = text;
            time += frame(&mut app).saturating_sub(overhead);
        }
        let glyphs = laid_out.iter(app.world()).map(|it| it.glyphs.len() as u64);
        Round {
            time: time / FRAMES,
            check: glyphs.sum(),
        }
    });
}
