//! Runs ink for one line. Its interpreter cannot be kept in a world, so it is made for the line, from the state that it last saved.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bladeink::story::Story;
use bladeink::value_type::ValueType;
use quadrille_ecs::prelude::*;
use quadrille_formats::spelling::quoted;
use quadrille_markup::{Arg, Words, escape};
use serde_json::{Value as Json, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::conversation::{Conversation, StoryValue, StoryVariables};
use crate::operators;

/// The most instructions that one line may take.
const MOST_STEPS: u32 = 100_000;
/// The most lines with no text that may come in a row.
const MOST_EMPTY_LINES: usize = 100;

/// The `x` of the tag `name: x`.
pub(crate) fn tag_value<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    Some(
        tag.trim()
            .strip_prefix(name)?
            .trim_start()
            .strip_prefix(':')?
            .trim(),
    )
}

/// What a story has come to.
pub(crate) struct InkLine {
    /// `None` if there were only choices, or the end.
    pub words: Option<Words>,
    pub tags: Vec<String>,
    pub choices: Vec<Words>,
    /// What is the conversation's own, and what all of the file's share.
    pub place: String,
    pub memory: String,
}

/// What a line is run with.
pub(crate) struct InkRun<'a> {
    pub code: &'a str,
    pub memory: Option<&'a str>,
    pub seed: u64,
    pub conversation: &'a Conversation,
    pub variables: &'a mut StoryVariables,
}

fn failed(error: bladeink::story::error::StoryError) -> Error {
    // What comes before this is advice for a programmer who uses ink directly.
    Error::new(
        error
            .to_string()
            .rsplit("The first issue was: ")
            .next()
            .unwrap_or_default()
            .to_owned(),
    )
}

/// The `LIST`s that an empty value belongs to are in the order of a hash map.
fn sort_origins(state: &mut Json) {
    if let Some(Json::Array(names)) = state.get_mut("origins") {
        names.sort_by_key(Json::to_string);
    }
    match state {
        Json::Array(items) => items.iter_mut().for_each(sort_origins),
        Json::Object(entries) => entries.values_mut().for_each(sort_origins),
        _ => {}
    }
}

pub(crate) fn visit<'a>(json: &'a Json, each: &mut impl FnMut(&'a Json)) {
    each(json);
    let entries = json.as_object().into_iter().flat_map(|it| it.values());
    json.as_array()
        .into_iter()
        .flatten()
        .chain(entries)
        .for_each(|it| visit(it, each));
}

/// A hash of all but the words of the knots that a conversation is in. Its place counts their instructions, and so means
/// something else once they have been edited.
fn shape_at(code: &str, flows: &Json) -> Result<u64> {
    let (code, mut knots, mut shape) = (
        serde_json::from_str::<Json>(code)?,
        Set::new(),
        String::new(),
    );
    visit(flows, &mut |it| {
        let paths = ["cPath", "targetPath"]
            .into_iter()
            .filter_map(|key| it[key].as_str());
        knots.extend(paths.filter_map(|path| path.split('.').next()));
    });
    let root = code["root"].as_array().map_or(&[][..], |it| it);
    for knot in knots {
        let container = match knot.parse::<usize>() {
            Ok(index) => root.get(index),
            Err(_) => root.last().map(|named| &named[knot]),
        };
        visit(container.unwrap_or(&Json::Null), &mut |it| match it {
            Json::String(text) if text.starts_with('^') => shape.push('^'),
            Json::Array(items) => shape += &format!("[{}", items.len()),
            Json::Object(entries) => shape.extend(entries.keys().map(String::as_str)),
            other => shape += &other.to_string(),
        });
    }
    Ok(xxh3_64(shape.as_bytes()))
}

impl InkRun<'_> {
    /// Takes the conversation's answer, and goes on to the next line. With `is_fresh` it starts from its knot.
    pub fn next_line(&mut self, is_fresh: bool) -> Result<InkLine> {
        catch_unwind(AssertUnwindSafe(|| self.run(is_fresh)))
            .unwrap_or_else(|_| Err("ink's interpreter failed on it".into()))
    }

    fn run(&mut self, is_fresh: bool) -> Result<InkLine> {
        let conversation = self.conversation;
        let mut story = self.story(is_fresh)?;
        let given = self.give_variables(&mut story)?;
        if is_fresh && !conversation.knot.is_empty() {
            let missing =
                |_| Error::new(format!("there is no knot {}", quoted(&conversation.knot)));
            story
                .choose_path_string(&conversation.knot, true, None)
                .map_err(missing)?;
        } else if let Some(choice) = conversation.chosen.filter(|_| !is_fresh) {
            story.choose_choice_index(choice).map_err(failed)?;
        }
        let (mut text, mut tags) = (String::new(), Vec::new());
        for count in 0.. {
            if !text.is_empty() || !story.can_continue() {
                break;
            }
            // The limit is in the milliseconds of a clock that shows one more each time that it is read.
            story.continue_async(MOST_STEPS as f32).map_err(failed)?;
            if story.is_async_continue_active() || count == MOST_EMPTY_LINES {
                return Err(Error::new(format!(
                    "it takes more than {MOST_STEPS} steps to come to a line"
                )));
            }
            story
                .get_current_text()
                .map_err(failed)?
                .trim()
                .clone_into(&mut text);
            tags.extend(story.get_current_tags().map_err(failed)?);
        }
        self.take_variables(&story, &given);
        let choices = if story.can_continue() {
            Vec::new()
        } else {
            story.get_current_choice_infos()
        };
        let mut state: Json = serde_json::from_str(&story.save_state().map_err(failed)?)?;
        state.sort_all_objects();
        sort_origins(&mut state);
        let flows = state["flows"].take();
        Ok(InkLine {
            words: (!text.is_empty()).then(|| self.words(text, &tags, &given)),
            choices: choices
                .into_iter()
                .map(|it| self.words(it.text, &it.tags, &given))
                .collect(),
            tags,
            place: json!([shape_at(self.code, &flows)?, flows]).to_string(),
            memory: state.to_string(),
        })
    }

    fn story(&self, is_fresh: bool) -> Result<Story> {
        let mut story =
            Story::new_with_seed(self.code, (self.seed % 1_000_003) as i32).map_err(failed)?;
        let clock = Cell::new(Duration::ZERO);
        story.set_time_source(move || clock.replace(clock.get() + Duration::from_millis(1)));
        story.set_allow_external_function_fallbacks(true);
        operators::bind(&mut story).map_err(failed)?;
        if let Some(memory) = self.memory {
            let mut state: serde_json::Map<String, Json> = serde_json::from_str(memory)?;
            let flows = match is_fresh {
                true => {
                    serde_json::from_str::<Json>(&story.save_state().map_err(failed)?)?["flows"]
                        .take()
                }
                false => match serde_json::from_str::<(u64, Json)>(&self.conversation.place)? {
                    (shape, flows) if shape == shape_at(self.code, &flows)? => flows,
                    _ => {
                        return Err(
                            "the knot that it was in has been edited, so it cannot go on".into(),
                        );
                    }
                },
            };
            state.insert("flows".into(), flows);
            story
                .load_state(&Json::Object(state).to_string())
                .map_err(failed)?;
        }
        Ok(story)
    }

    /// Returns each of the story's variables, with the value that the game has given it.
    fn give_variables(&self, story: &mut Story) -> Result<Map<String, Option<ValueType>>> {
        let mut given = Map::new();
        for name in story.get_global_variables() {
            if self
                .variables
                .number(&name)
                .is_some_and(|it| !(it as f32).is_finite())
            {
                return Err(Error::new(format!(
                    "the variable {} is no number, or is too large",
                    quoted(&name)
                )));
            }
            let value =
                self.variables
                    .0
                    .get(&name)
                    .map(|value| match (value, story.get_variable(&name)) {
                        (StoryValue::Bool(it), _) => ValueType::Bool(*it),
                        (StoryValue::Number(it), Some(ValueType::Float(_))) => {
                            ValueType::Float(*it as f32)
                        }
                        (StoryValue::Number(it), _) if f64::from(*it as i32) == *it => {
                            ValueType::Int(*it as i32)
                        }
                        (StoryValue::Number(it), _) => ValueType::Float(*it as f32),
                        (StoryValue::Text(it), _) if self.conversation.rich => {
                            escape(it).as_str().into()
                        }
                        (StoryValue::Text(it), _) => it.as_str().into(),
                    });
            if let Some(value) = &value {
                story.set_variable(&name, value).map_err(failed)?;
            }
            given.insert(name, value);
        }
        Ok(given)
    }

    /// ink's lists and diverts stay in the story's own memory.
    fn take_variables(&mut self, story: &Story, given: &Map<String, Option<ValueType>>) {
        for (name, before) in given {
            let value = match story
                .get_variable(name)
                .filter(|now| Some(now) != before.as_ref())
            {
                Some(ValueType::Bool(it)) => it.into(),
                Some(ValueType::Int(it)) => it.into(),
                Some(ValueType::Float(it)) => it.into(),
                Some(ValueType::String(it)) if self.conversation.rich => {
                    it.string.replace("[[", "[").into()
                }
                Some(ValueType::String(it)) => it.string.into(),
                _ => continue,
            };
            self.variables.0.insert(name.clone(), value);
        }
    }

    /// A line with a `key` tag has the story's variables as the translation's arguments.
    fn words(
        &self,
        text: String,
        tags: &[String],
        given: &Map<String, Option<ValueType>>,
    ) -> Words {
        let mut words = Words::from(text);
        words.rich = self.conversation.rich;
        if let Some(key) = tags.iter().find_map(|it| tag_value(it, "key")) {
            key.clone_into(&mut words.key);
            for (name, value) in self
                .variables
                .0
                .iter()
                .filter(|it| given.contains_key(it.0))
            {
                let arg = match value {
                    StoryValue::Bool(it) => Arg::Text(it.to_string()),
                    StoryValue::Number(it) => Arg::Number(*it),
                    StoryValue::Text(it) => Arg::Text(it.clone()),
                };
                words.args.set(name, arg);
            }
        }
        words
    }
}
