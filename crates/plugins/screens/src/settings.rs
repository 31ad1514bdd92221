//! Ties widgets to this machine's settings, which the engine keeps in the profile.

use quadrille_audio::Mixer;
use quadrille_draw::Hidden;
use quadrille_ecs::prelude::*;
use quadrille_input::Bindings;
use quadrille_language::Language;
use quadrille_markup::Words;
use quadrille_runtime::WindowSettings;
use quadrille_ui::{Adjusted, Chosen, Clicked, DropDown, Slider, Toggle, Toggled, UiScale};

/// What a player can choose for [`UiScale`].
const SCALES: [f32; 5] = [0.75, 1.0, 1.25, 1.5, 2.0];

/// On a local widget: the setting that it shows and changes.
#[component(name = "quadrille:setting")]
#[derive(PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Setting {
    /// For a toggle.
    Fullscreen,
    /// For a toggle.
    Vsync,
    /// For a slider: the volume of the bus of this name.
    Volume(String),
    /// For a drop-down, which is hidden unless the game has two languages or more.
    Language,
    /// For a drop-down.
    UiScale,
    /// For a button, which gives every action its first keys back.
    ResetControls,
}

pub(crate) fn apply(
    (adjusted, toggled): (EventReader<Adjusted>, EventReader<Toggled>),
    (chosen, clicked): (EventReader<Chosen>, EventReader<Clicked>),
    settings: Query<&Setting>,
    (mut mixer, mut window): (ResMut<Mixer>, ResMut<WindowSettings>),
    (mut language, mut scale, mut bindings): (ResMut<Language>, ResMut<UiScale>, ResMut<Bindings>),
) -> Result {
    for change in &adjusted {
        if let Some(Setting::Volume(bus)) = settings.get(change.slider) {
            mixer.set_volume(bus, change.value);
        }
    }
    for change in &toggled {
        match settings.get(change.toggle) {
            Some(Setting::Fullscreen) => window.fullscreen = change.on,
            Some(Setting::Vsync) => window.vsync = change.on,
            _ => {}
        }
    }
    for change in &chosen {
        let tag = language
            .available()
            .get(change.index)
            .map(|it| it.tag.clone());
        match (settings.get(change.widget), tag) {
            (Some(Setting::Language), Some(tag)) => language.set(&tag)?,
            (Some(Setting::UiScale), _) => {
                scale.0 = SCALES.get(change.index).copied().unwrap_or(scale.0)
            }
            _ => {}
        }
    }
    if clicked
        .iter()
        .any(|it| settings.get(it.button) == Some(&Setting::ResetControls))
    {
        bindings.reset();
    }
    Ok(())
}

type SettingWidgets<'a> = (
    Option<&'a mut Slider>,
    Option<&'a mut Toggle>,
    Option<&'a mut DropDown>,
);

pub(crate) fn show(
    mut widgets: Query<(Entity, &Setting, SettingWidgets)>,
    (mixer, window, language, scale): (
        Res<Mixer>,
        Res<WindowSettings>,
        Res<Language>,
        Res<UiScale>,
    ),
    mut commands: Commands,
) {
    for (entity, setting, shows) in &mut widgets {
        match (setting, shows) {
            (Setting::Volume(bus), (Some(slider), ..)) => slider.value = mixer.volume(bus),
            (Setting::Fullscreen, (_, Some(toggle), _)) => toggle.on = window.fullscreen,
            (Setting::Vsync, (_, Some(toggle), _)) => toggle.on = window.vsync,
            (Setting::Language, (.., Some(list))) => {
                let all = language.available();
                list.options = all.iter().map(|it| Words::from(&*it.name)).collect();
                list.selected = all
                    .iter()
                    .position(|it| it.tag == language.current())
                    .unwrap_or(0);
                if all.len() < 2 {
                    commands.insert(entity, Hidden);
                }
            }
            (Setting::UiScale, (.., Some(list))) => {
                list.options = SCALES
                    .map(|it| Words::key("quadrille-percent").with_arg("percent", it * 100.0))
                    .into();
                list.selected = SCALES.iter().rposition(|&it| it <= scale.0).unwrap_or(0);
            }
            _ => {}
        }
    }
}
