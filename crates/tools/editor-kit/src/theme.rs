//! Colours, fonts and the few widgets that give every panel the same look.

use egui::{Button, Color32, Context, FontDefinitions, FontFamily, FontId, Frame, Margin};
use egui::{Response, RichText, Stroke, TextStyle, Theme, Ui, vec2};

/// Behind a panel.
pub const PANEL: Color32 = Color32::from_rgb(0x20, 0x23, 0x2a);
/// Behind a toolbar.
pub const BAR: Color32 = Color32::from_rgb(0x19, 0x1b, 0x21);
/// Behind what is set into a panel.
pub const SUNKEN: Color32 = Color32::from_rgb(0x14, 0x16, 0x1b);
/// Behind a button or a field.
pub const RAISED: Color32 = Color32::from_rgb(0x2d, 0x31, 0x3b);
/// Borders, and what the pointer is over.
pub const LINE: Color32 = Color32::from_rgb(0x3a, 0x3f, 0x4b);
/// Ordinary text.
pub const TEXT: Color32 = Color32::from_rgb(0xdc, 0xdf, 0xe6);
/// Labels and hints.
pub const WEAK: Color32 = Color32::from_rgb(0x93, 0x9a, 0xa9);
/// Behind what is selected.
pub const SELECTED: Color32 = Color32::from_rgb(0x2c, 0x55, 0x8c);
/// Links, markers and overrides.
pub const BLUE: Color32 = Color32::from_rgb(0x62, 0xa8, 0xff);
/// Handles and warnings.
pub const AMBER: Color32 = Color32::from_rgb(0xff, 0xb8, 0x4d);
/// Answers and colliders.
pub const GREEN: Color32 = Color32::from_rgb(0x6f, 0xd0, 0x8c);
/// Relations and paths.
pub const VIOLET: Color32 = Color32::from_rgb(0xc0, 0x92, 0xff);
/// Errors.
pub const RED: Color32 = Color32::from_rgb(0xff, 0x7b, 0x72);

/// The height of a line in any list.
pub const ROW: f32 = 20.0;

/// Gives egui the fonts and the style.
pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    // Only the monospace font has arrows and triangles.
    let fallbacks = fonts.families[&FontFamily::Monospace].clone();
    let proportional = fonts.families.entry(FontFamily::Proportional).or_default();
    proportional.extend(fallbacks.into_iter().take(1));
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.text_styles.extend([
            (TextStyle::Body, body()),
            (TextStyle::Button, body()),
            (TextStyle::Small, FontId::proportional(11.5)),
            (TextStyle::Heading, FontId::proportional(16.0)),
            (TextStyle::Monospace, monospace()),
        ]);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size = vec2(24.0, ROW);
        style.spacing.scroll.dormant_handle_opacity = 0.5;
        style.spacing.scroll.floating_allocated_width = 6.0;
        style.spacing.indent = 12.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        (visuals.extreme_bg_color, visuals.weak_text_color) = (SUNKEN, Some(WEAK));
        (visuals.warn_fg_color, visuals.error_fg_color) = (AMBER, RED);
        visuals.window_stroke.color = LINE;
        visuals.hyperlink_color = BLUE;
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke.color = Color32::WHITE;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RAISED;
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.inactive.fg_stroke.color = TEXT;
        for (state, fill) in [
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, LINE),
            (&mut widgets.open, LINE),
            (&mut widgets.active, SELECTED),
        ] {
            (state.bg_fill, state.weak_bg_fill) = (fill, fill);
            (state.bg_stroke, state.expansion) = (Stroke::NONE, 0.0);
            state.corner_radius = 3.into();
        }
    });
}

/// The font of ordinary text.
pub fn body() -> FontId {
    FontId::proportional(13.0)
}

/// The font of values.
pub fn monospace() -> FontId {
    FontId::monospace(12.0)
}

/// A panel's background and margin.
pub fn panel(fill: Color32) -> Frame {
    Frame::new()
        .fill(fill)
        .inner_margin(Margin::symmetric(8, 5))
}

/// A button that shows a symbol, and has `name` for its tooltip and for a screen reader.
pub fn symbol_button(ui: &mut Ui, symbol: &str, name: &str) -> Response {
    let button = Button::new(symbol).frame_when_inactive(false);
    ui.add(button).accessible_name(name).on_hover_text(name)
}

/// One of a row of tabs, which makes `current` its `value` when clicked.
pub fn tab<T: PartialEq>(ui: &mut Ui, current: &mut T, value: T, name: &str) -> Response {
    let is_current = *current == value;
    let text = RichText::new(name).color(if is_current { Color32::WHITE } else { WEAK });
    let response = ui.add(Button::new(text).frame_when_inactive(false));
    if is_current {
        let rect = response.rect;
        (ui.painter()).hline(rect.x_range().shrink(4.0), rect.bottom(), (2.0, BLUE));
    }
    if response.clicked() {
        *current = value;
    }
    response
}

/// `1234567` as `1,234,567`.
pub fn with_commas(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    Vec::from_iter(groups.map(String::from_utf8_lossy)).join(",")
}

/// The start of a text that may be far too long to lay out, on one line.
pub fn truncated(text: &str) -> String {
    const MAX_LENGTH: usize = 160;
    let letters = text.chars().take(MAX_LENGTH);
    let mut start = String::from_iter(letters.map(|it| if it.is_control() { ' ' } else { it }));
    start.extend(text.chars().nth(MAX_LENGTH).map(|_| '…'));
    start
}
