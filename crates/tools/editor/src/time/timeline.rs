//! The timeline: a strip that shows the history, with a playhead that is dragged to rewind.

use egui::{Align, Align2, Layout, Rect, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use quadrille_runtime::{Game, History};

use super::PlaybackControl;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme::{self, with_commas};

/// The least room between two numbers on the strip.
const LABEL_GAP: f32 = 70.0;

pub fn timeline(
    ui: &mut Ui,
    game: &mut Game,
    state: &mut EditorState,
    playback: &mut PlaybackControl,
) {
    ui.horizontal(|ui| {
        let tick = RichText::new(format!("tick {:<7}", with_commas(game.tick_count())));
        ui.label(tick.monospace());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut is_kept = game.history().is_some();
            let switch = ui.add_enabled(
                !game.is_in_match(),
                egui::Checkbox::new(&mut is_kept, "History"),
            );
            if switch
                .on_hover_text("Takes a snapshot after each tick")
                .changed()
            {
                state.report(playback.want_history(game, is_kept));
            }
            let wanted = game
                .history()
                .and_then(|history| strip(ui, history, game.tick_count()));
            state.requests.extend(wanted.map(EditorRequest::Seek));
        });
    });
}

/// Returns the tick that the playhead is dragged to.
fn strip(ui: &mut Ui, history: &History, now: u64) -> Option<u64> {
    let size = vec2(ui.available_width().max(20.0), theme::ROW);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
    let (first, last) = history.ticks().into_inner();
    let (track, span) = (rect.shrink2(vec2(4.0, 0.0)), (last - first).max(1) as f64);
    let x_of = |tick: u64| {
        track.left() + track.width() * ((tick.clamp(first, last) - first) as f64 / span) as f32
    };
    let tick_at = |x: f32| {
        let share = f64::from((x - track.left()) / track.width()).clamp(0.0, 1.0);
        last.min(first + (share * span).round() as u64)
    };

    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3, theme::SUNKEN);
    painter.rect_filled(
        rect.with_max_x(x_of(now)),
        3,
        theme::SELECTED.gamma_multiply(0.6),
    );
    let step = round_step(span * f64::from(LABEL_GAP / track.width())).max(1.0) as u64;
    for tick in (first.next_multiple_of(step)..=last).step_by(step as usize) {
        let (x, font) = (x_of(tick), egui::FontId::proportional(10.5));
        painter.vline(x, rect.bottom() - 6.0..=rect.bottom(), (1.0, theme::WEAK));
        let text = painter.layout_no_wrap(with_commas(tick), font, theme::WEAK);
        let place = Align2::LEFT_CENTER.anchor_size(pos2(x + 4.0, rect.center().y), text.size());
        if place.right() <= rect.right() {
            painter.galley(place.min, text, theme::WEAK);
        }
    }
    for tick in history.changes() {
        painter.circle_filled(pos2(x_of(tick), rect.top() + 4.0), 2.5, theme::AMBER);
    }
    let head = Rect::from_center_size(pos2(x_of(now), rect.center().y), vec2(4.0, rect.height()));
    painter.rect_filled(head, 2, theme::BLUE);

    let wanted = response
        .interact_pointer_pos()
        .map(|pointer| tick_at(pointer.x));
    let hovered = response.hover_pos().map(|pointer| tick_at(pointer.x));
    hovered.map(|tick| response.on_hover_text_at_pointer(format!("tick {}", with_commas(tick))));
    wanted.filter(|&tick| tick != now)
}

/// The lowest of 1, 2, 5, 10, 20… that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    let steps = [power, 2.0 * power, 5.0 * power];
    steps
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}
