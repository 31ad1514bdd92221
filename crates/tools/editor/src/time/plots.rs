//! The Plots tab: graphs of numeric fields over time. Past values come from the history's
//! snapshots, and new ones are sampled in each frame.

use std::collections::BTreeMap;

use egui::{Color32, RichText, Ui};
use egui_plot::{Line, Plot, Points, VLine};
use quadrille_ecs::value::Value;
use quadrille_runtime::Game;

use quadrille_editor_kit::field_ref::{FieldRef, number};
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;

const COLORS: [Color32; 5] = [
    theme::AMBER,
    theme::GREEN,
    theme::VIOLET,
    theme::RED,
    theme::TEXT,
];
const MAX_POINTS: usize = 4000;

struct Series {
    field_ref: FieldRef,
    name: String,
    by_tick: BTreeMap<u64, f64>,
}

impl Series {
    /// The samples of each run of consecutive ticks, and those that stand alone.
    fn runs(&self) -> (Vec<Vec<[f64; 2]>>, Vec<[f64; 2]>) {
        let points = Vec::from_iter(
            self.by_tick
                .iter()
                .map(|(&tick, &value)| [tick as f64, value]),
        );
        let runs = points
            .chunk_by(|a, b| a[0] + 1.0 == b[0])
            .map(<[_]>::to_vec);
        let (runs, lone): (Vec<_>, Vec<_>) = runs.partition(|it| it.len() > 1);
        (runs, lone.concat())
    }

    fn note(&mut self, tick: u64, value: Option<Value>) {
        // The plot works out differences in `f32`.
        match value
            .as_ref()
            .and_then(number)
            .filter(|number| number.abs() < 1e30)
        {
            Some(number) => self.by_tick.insert(tick, number),
            None => self.by_tick.remove(&tick),
        };
    }
}

#[derive(Default)]
pub struct Plots {
    series: Vec<Series>,
    /// The game's tick, and the last in its history, at the last sample.
    sampled: (u64, u64),
}

impl Plots {
    pub fn add(&mut self, game: &Game, field_ref: FieldRef) {
        if self
            .series
            .iter()
            .all(|series| series.field_ref != field_ref)
        {
            let name = field_ref.full_name(game.world());
            let mut series = Series {
                field_ref,
                name,
                by_tick: BTreeMap::new(),
            };
            for snapshot in game
                .history()
                .into_iter()
                .flat_map(|history| history.kept())
            {
                series.note(
                    snapshot.tick(),
                    series.field_ref.read_past(snapshot.world()),
                );
            }
            self.series.push(series);
        }
    }

    pub fn sample(&mut self, game: &Game) {
        let now = game.tick_count();
        let end = game.history().map_or(now, |history| *history.ticks().end());
        let (then, old_end) = std::mem::replace(&mut self.sampled, (now, end));
        for series in &mut self.series {
            // New ticks have run, so the samples after `then` belong to a discarded future.
            if end != old_end {
                series.by_tick.split_off(&(then.min(now) + 1));
            }
            series.note(now, series.field_ref.read(game.world()));
            while series.by_tick.len() > MAX_POINTS {
                series.by_tick.pop_first();
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, game: &Game, state: &mut EditorState) {
        if self.series.is_empty() {
            ui.weak("Right-click a number in the inspector, and choose Plot.");
            return;
        }
        let now = game.tick_count();
        ui.horizontal_wrapped(|ui| {
            let mut colors = COLORS.into_iter().cycle();
            self.series.retain(|Series { name, by_tick, .. }| {
                let value = by_tick
                    .get(&now)
                    .map_or("none".into(), |&it| (it as f32).to_string());
                let text = RichText::new(format!("{name} = {value}")).monospace();
                ui.label(text.color(colors.next().unwrap_or_default()));
                !theme::symbol_button(ui, "×", &format!("Stop plotting {name}")).clicked()
            });
        });
        let plot = Plot::new("plots")
            .grid_color(theme::LINE)
            .y_axis_min_width(36.0);
        let plot = plot
            .allow_drag(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false);
        let wanted = ui.name_inputs("Plot area", |ui| {
            plot.show(ui, |plot| {
                for (series, color) in self.series.iter().zip(COLORS.into_iter().cycle()) {
                    // Nothing is known of the ticks between two samples, so only neighbours are joined.
                    let (runs, lone) = series.runs();
                    for run in runs {
                        plot.line(Line::new(&series.name, run).color(color).width(1.5));
                    }
                    plot.points(Points::new(&series.name, lone).color(color).radius(2.0));
                }
                plot.vline(VLine::new("now", now as f64).color(theme::BLUE));
                plot.pointer_coordinate()
                    .filter(|_| plot.response().clicked())
            })
        });
        state.requests.extend(
            wanted
                .inner
                .map(|point| EditorRequest::Seek(point.x.round() as u64)),
        );
    }
}
