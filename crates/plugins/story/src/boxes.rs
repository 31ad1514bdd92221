//! Shows conversations and speech in the local world, and sends the player's answers.

use quadrille_draw::{Hidden, Reveal, Text, TextMeasure, Tracks};
use quadrille_ecs::prelude::*;
use quadrille_input::{Bindings, Orders};
use quadrille_level::spawn_copy;
use quadrille_local::{Owner, Simulation};
use quadrille_markup::Words;
use quadrille_space::{Anchor, Size};
use quadrille_ui::{Button, Clicked, ForPlayer, Label, report_widget_problem};

use crate::conversation::{AnswerOrder, Conversation};
use crate::speech::Speech;

/// On the top of a box or a bubble.
#[component(name = "quadrille:dialogue_view", transient)]
#[derive(Clone, Default)]
pub(crate) struct DialogueView {
    is_bubble: bool,
    /// The line that it shows, and what it has buttons for.
    number: u32,
    choices: Vec<Words>,
    /// Whether the player has asked to see all of the line at once.
    is_skipped: bool,
    is_revealed: bool,
}

/// On a button of a box: what it answers.
#[component(name = "quadrille:answers", transient)]
pub(crate) struct Answers(Option<usize>);

pub(crate) fn is_needed(simulation: &World) -> bool {
    !simulation
        .query_ref::<Entity, Or<(With<Conversation>, With<Speech>)>>()
        .is_empty()
}

pub(crate) fn answer(
    clicks: EventReader<Clicked>,
    (buttons, tree): (Query<&Answers>, Tree),
    mut views: Query<(&mut DialogueView, &Owner)>,
    mut orders: Orders,
) -> Result {
    for click in &clicks {
        let top = tree.ancestors(click.button).find(|&it| views.contains(it));
        match buttons
            .get(click.button)
            .zip(top.and_then(|it| views.get_mut(it)))
        {
            Some((_, (view, _))) if !view.is_revealed => view.is_skipped = true,
            Some((&Answers(choice), (view, owner))) => {
                orders.send_as(
                    click.player,
                    AnswerOrder {
                        conversation: owner.0,
                        number: view.number,
                        choice,
                    },
                )?;
            }
            None => {}
        }
    }
    Ok(())
}

/// A line that should be on the screen.
struct Wanted {
    line: Speech,
    number: u32,
    choices: Vec<Words>,
    /// At this machine.
    player: Option<usize>,
}

/// By the simulated entity that it is shown for, and whether it is in a bubble.
fn wanted(simulation: &World, bindings: &Bindings) -> Map<(Entity, bool), Wanted> {
    let bubble = |line: &Speech| Wanted {
        line: line.clone(),
        number: 0,
        choices: Vec::new(),
        player: None,
    };
    let mut all = Map::from_iter(
        simulation
            .query_ref::<(Entity, &Speech), ()>()
            .iter()
            .map(|it| ((it.0, true), bubble(it.1))),
    );
    for (entity, it) in simulation
        .query_ref::<(Entity, &Conversation), ()>()
        .iter()
        .filter(|it| it.1.number > 0)
    {
        if it.bubbles && !it.line.text.text.is_empty() {
            let name = &it.line.speaker.text;
            let named = (!name.is_empty())
                .then(|| simulation.tree().lookup(name))
                .flatten();
            all.insert((named.unwrap_or(entity), true), bubble(&it.line));
        }
        if (!it.bubbles || !it.choices.is_empty())
            && it.player.is_none_or(|player| bindings.is_local(player))
        {
            let player = it.player.map(|player| player - bindings.first_player());
            all.insert(
                (entity, false),
                Wanted {
                    line: it.line.clone(),
                    number: it.number,
                    choices: it.choices.clone(),
                    player,
                },
            );
        }
    }
    all
}

pub(crate) fn show(world: &mut World) -> Result {
    let wanted = wanted(world.resource::<Simulation>()?, world.resource()?);
    let views = world.query_ref::<(Entity, &Owner, &DialogueView), ()>();
    let mut views = Map::from_iter(
        views
            .iter()
            .map(|(top, owner, view)| ((owner.0, view.is_bubble), top)),
    );
    for ((owner, is_bubble), wanted) in wanted {
        let top = match views.remove(&(owner, is_bubble)) {
            Some(top) => top,
            None => {
                let height = top_of(world.resource::<Simulation>()?, owner);
                let top = copy_of(
                    world,
                    if is_bubble {
                        "speech_bubble"
                    } else {
                        "dialogue_box"
                    },
                );
                if let Some(tracks) = world.get_mut::<Tracks>(top) {
                    tracks.offset.y += height;
                }
                world.insert(
                    top,
                    (
                        Owner(owner),
                        DialogueView {
                            is_bubble,
                            ..DialogueView::default()
                        },
                    ),
                )?;
                wanted
                    .player
                    .map_or(Ok(()), |player| world.insert(top, ForPlayer(player)))?;
                top
            }
        };
        fill(world, top, wanted)?;
    }
    views.into_values().try_for_each(|top| world.despawn(top))
}

/// How far an entity reaches above its position.
fn top_of(simulation: &World, entity: Entity) -> f32 {
    let below = simulation.get::<Anchor>(entity).map_or(0.0, |it| it.0.y);
    simulation
        .get::<Size>(entity)
        .map_or(0.0, |it| it.0.y * (1.0 - below))
}

fn copy_of(world: &mut World, prefab: &str) -> Entity {
    spawn_copy(world, prefab, false)
        .map(|it| it.0)
        .unwrap_or_else(|cause| {
            let empty = world.spawn(());
            report_widget_problem(world, empty, prefab, cause);
            empty
        })
}

fn part(world: &World, top: Entity, name: &str) -> Option<Entity> {
    let tree = world.tree();
    tree.descendants(top)
        .find(|&it| tree.name(it) == Some(name))
}

fn set_shown(world: &mut World, widget: Entity, is_shown: bool) {
    match (is_shown, world.has::<Hidden>(widget)) {
        (true, true) => _ = world.remove::<Hidden>(widget),
        (false, false) => _ = world.insert(widget, Hidden),
        _ => {}
    }
}

fn set_label(world: &mut World, widget: Entity, words: Words) {
    set_shown(
        world,
        widget,
        !words.text.is_empty() || !words.key.is_empty(),
    );
    if let Some(label) = world.get_mut::<Label>(widget) {
        (label.text, label.key, label.args, label.rich) =
            (words.text, words.key, words.args, words.rich);
    }
}

fn fill(
    world: &mut World,
    top: Entity,
    Wanted {
        line,
        number,
        choices,
        ..
    }: Wanted,
) -> Result {
    let mut view = world.get::<DialogueView>(top).cloned().unwrap_or_default();
    view.is_skipped &= view.number == number;
    view.is_revealed = true;
    if let Some(speaker) = part(world, top, "speaker") {
        set_label(world, speaker, line.speaker);
    }
    if let Some(label) = part(world, top, "line") {
        let length = world
            .resource::<TextMeasure>()?
            .said(&Text::of(line.text.clone()))
            .graphemes();
        if let Some(reveal) = world.get_mut::<Reveal>(label) {
            reveal.shown = if view.is_skipped {
                length as f32
            } else {
                line.elapsed * reveal.speed
            };
            view.is_revealed = reveal.count() >= length;
        }
        set_label(world, label, line.text);
    }
    let offers_choices = view.is_revealed && !choices.is_empty();
    if let Some(next) = part(world, top, "next") {
        set_shown(world, next, !offers_choices);
        world.insert(next, Answers(None))?;
    }
    if let Some(list) = part(world, top, "choices") {
        set_shown(world, list, offers_choices);
        if (view.number, &view.choices) != (number, &choices) {
            Vec::from_iter(world.tree().children(list))
                .into_iter()
                .try_for_each(|old| world.despawn(old))?;
            for (index, words) in choices.iter().enumerate() {
                let button = copy_of(world, "dialogue_choice");
                world.insert(button, (Button::of(words.clone()), Answers(Some(index))))?;
                world.set_parent(button, list)?;
            }
        }
    }
    world.insert(
        top,
        DialogueView {
            number,
            choices,
            ..view
        },
    )
}
