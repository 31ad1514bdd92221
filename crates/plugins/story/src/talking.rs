//! Moves each conversation on when it has been answered.

use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_input::OrderReader;
use quadrille_markup::Words;
use quadrille_runtime::Time;
use quadrille_ui::report_widget_problem;

use crate::conversation::{AnswerOrder, Conversation, ConversationEnded, Said, StoryVariables};
use crate::files::Stories;
use crate::ink::{InkLine, InkRun, tag_value};
use crate::speech::Speech;

/// For each story, what ink saves that is no one conversation's: visits, lists and its random numbers.
#[resource(name = "quadrille:story_memory")]
#[derive(Default)]
#[serde(transparent)]
struct StoryMemory(Map<AssetPath, String>);

pub(crate) fn take_answers(
    answers: OrderReader<AnswerOrder>,
    mut conversations: Query<&mut Conversation>,
) {
    for (player, answer) in answers.iter() {
        if let Some(conversation) = conversations.get_mut(answer.conversation)
            && conversation.number == answer.number
            && conversation.player.is_none_or(|only| only == player)
        {
            conversation.answer(answer.choice);
        }
    }
}

pub(crate) fn is_any(conversations: Query<&Conversation>) -> bool {
    !conversations.is_empty()
}

pub(crate) fn run(world: &mut World) -> Result {
    let (delta, period) = world
        .resource::<Time>()
        .map(|it| (it.delta(), it.rate().recip() as f32))?;
    let mut due = Vec::new();
    for (entity, conversation) in world.query::<(Entity, &mut Conversation)>() {
        // A game may well pause while its player reads the box.
        conversation.line.elapsed += if conversation.bubbles { delta } else { period };
        if conversation.bubbles && conversation.line.elapsed >= conversation.line.duration() {
            conversation.answer(None);
        }
        due.extend((conversation.is_answered || conversation.number == 0).then_some(entity));
    }
    due.sort_by_key(|&it| world.spawn_number(it));
    for entity in due {
        let goes_on = go_on(world, entity).unwrap_or_else(|cause| {
            report_widget_problem(world, entity, "conversation", cause);
            false
        });
        if !goes_on {
            world.remove::<Conversation>(entity);
            world.send(ConversationEnded { entity });
        }
    }
    Ok(())
}

/// Returns whether there is more to come.
fn go_on(world: &mut World, entity: Entity) -> Result<bool> {
    let mut conversation = world
        .get::<Conversation>(entity)
        .cloned()
        .unwrap_or_default();
    let file = conversation.file;
    let mut variables = world
        .find_resource::<StoryVariables>()
        .cloned()
        .unwrap_or_default();
    let Some(code) = world
        .find_resource::<Stories>()
        .and_then(|it| it.0.get(&file))
    else {
        // It is read at the end of the tick.
        return if file.is_empty() {
            Err("it names no `file`".into())
        } else {
            Ok(true)
        };
    };
    let mut run = InkRun {
        code,
        memory: world
            .find_resource::<StoryMemory>()
            .and_then(|it| it.0.get(&file))
            .map(String::as_str),
        seed: world.seed(),
        conversation: &conversation,
        variables: &mut variables,
    };
    let InkLine {
        words,
        tags,
        choices,
        place,
        memory,
    } = run
        .next_line(conversation.number == 0)
        .map_err(|it| it.context(file.to_string()))?;
    world.insert_resource(variables);
    world
        .resource_or_default::<StoryMemory>()
        .0
        .insert(file, memory);
    let (has_line, player) = (words.is_some(), conversation.player);
    if let Some(name) = tags.iter().rev().find_map(|it| tag_value(it, "speaker")) {
        conversation.line.speaker = Words::from(name);
        conversation.line.speaker.rich = conversation.rich;
        conversation.line.speaker.key = if name.is_empty() {
            String::new()
        } else {
            format!("speaker-{}", name.replace(' ', "-"))
        };
    }
    if conversation.number == 0
        && !has_line
        && tags.is_empty()
        && choices.is_empty()
        && conversation.knot.is_empty()
    {
        return Err(Error::new(format!(
            "{file}: it says nothing at its top\n  help: name a `knot`, or begin the file with `-> KNOT`"
        )));
    }
    if has_line || !tags.is_empty() {
        world.send(Said {
            conversation: entity,
            player,
            tags,
        });
    }
    if let Some(words) = words {
        conversation.line = Speech {
            speaker: conversation.line.speaker,
            ..Speech::new(words)
        };
    } else if choices.is_empty() {
        return Ok(false);
    }
    let number = conversation.number.checked_add(1).unwrap_or(1);
    world.insert(
        entity,
        Conversation {
            choices,
            place,
            number,
            is_answered: false,
            chosen: None,
            ..conversation
        },
    )?;
    Ok(true)
}
