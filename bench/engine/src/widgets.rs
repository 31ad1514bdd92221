//! Frames of the local world's widgets: input, layout, and the draw list with its text.

use std::time::Duration;

use bench_engine::Round;
use bench_engine::scenes::labels::{FRAMES, GAP, LABELS, ROWS, TEXT_SIZE, change, first};
use bench_engine::scenes::sprites::VIEW;
use bench_engine::scenes::timed;
use quadrille::prelude::*;
use quadrille::ui::{Length, List, Scroll, UiFlow, UiLayout};

use crate::drawing::Stage;

fn stage() -> Result<Stage> {
    Stage::with(|app| {
        app.plugin(quadrille_text::TextPlugin)
            .window_size(VIEW[0] as u32, VIEW[1] as u32)
    })
}

fn frame(stage: &mut Stage) -> Result {
    stage.draw()?;
    stage.uploaded.clear();
    (stage.list.passes.iter()).for_each(|pass| stage.uploaded.extend_from_slice(&pass.quads));
    Ok(())
}

pub fn labels() -> Result<impl FnMut() -> Result<Round>> {
    let (mut stage, mut labels) = (stage()?, Vec::new());
    let world = stage.game.local_world_mut();
    let column = world.spawn((
        UiLayout::new(UiFlow::Column).with_gap(GAP),
        Dock::new(Side::TopLeft),
    ));
    for _ in 0..ROWS {
        let row = world.spawn(UiLayout::new(UiFlow::Row).with_gap(GAP));
        world.set_parent(row, column)?;
        for _ in 0..LABELS {
            let label = world.spawn(Label::new(first(labels.len())).with_size(TEXT_SIZE));
            world.set_parent(label, row)?;
            labels.push(label);
        }
    }
    let mut count = 0;
    Ok(move || {
        let mut time = Duration::ZERO;
        for _ in 0..FRAMES {
            count += 1;
            let (index, text) = change(count);
            stage
                .game
                .local_world_mut()
                .get_mut::<Label>(labels[index])
                .ok_or("a label is gone")?
                .text = text;
            timed(&mut time, || frame(&mut stage))?;
        }
        // Each digit is drawn twice, as it has a shadow.
        Ok(Round {
            time: time / FRAMES,
            check: stage.uploaded.len() as u64 / 2,
        })
    })
}

/// A list that is 600 high, turned by a line of the wheel in each frame.
pub fn list(rows: usize) -> Result<impl FnMut() -> Result<Round>> {
    let mut stage = stage()?;
    let size = UiLayout::default().with_size(Length::Units(400.0), Length::Units(600.0));
    let list = stage
        .game
        .local_world_mut()
        .spawn((List::new((0..rows).map(|it| format!("Row {it}"))), size));
    stage
        .game
        .controls()
        .point_at_screen(Vec2::from(VIEW) / 2.0, VIEW.into());
    Ok(move || {
        let mut time = Duration::ZERO;
        let offset = |stage: &Stage| {
            stage
                .game
                .local_world()
                .get::<Scroll>(list)
                .map_or(0.0, |it| it.offset.y)
        };
        let before = offset(&stage);
        for _ in 0..FRAMES {
            stage.game.controls().turn_wheel(Vec2::NEG_Y);
            timed(&mut time, || frame(&mut stage))?;
        }
        match offset(&stage) - before {
            0.0 => Err("the list has not scrolled".into()),
            moved => Ok(Round {
                time: time / FRAMES,
                check: moved as u64,
            }),
        }
    })
}
