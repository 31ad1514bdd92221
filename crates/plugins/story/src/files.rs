//! Compiles ink files into a resource. They are kept in the world, because the simulation depends on them.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use bladeink_compiler::{Compiler, CompilerError, CompilerOptions};
use quadrille_content::Merge;
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::{hint, quoted};
use quadrille_formats::text::check_size;
use quadrille_language::{KeyUse, check_keys};
use quadrille_runtime::{Files, Game, Importer};
use quadrille_ui::report_widget_problem;
use serde_json::{Value as Json, json};

use crate::conversation::Conversation;
use crate::faults::{first_fault, knots, line_of};
use crate::ink::tag_value;
use crate::operators;
use crate::sequence::{Sequence, SequenceStep};

/// Of a story with all that it includes.
const MAX_BYTES: u64 = 4 << 20;
const MOST_FILES: usize = 1024;
/// Of brackets in one another, and of the marks before a choice.
const DEEPEST: usize = 16;

/// Each story that has been named, in ink's compiled form.
#[resource(name = "quadrille:stories")]
#[derive(Default)]
#[serde(transparent)]
pub(crate) struct Stories(pub Map<AssetPath, String>);

/// Those that entities have, and those that new sequences will start.
fn each_conversation(world: &World, mut visit: impl FnMut(Entity, &Conversation)) {
    world
        .query_ref::<(Entity, &Conversation), ()>()
        .iter()
        .for_each(|it| visit(it.0, it.1));
    for (entity, sequence) in world
        .query_ref::<(Entity, &Sequence), ()>()
        .iter()
        .filter(|it| !it.1.has_begun())
    {
        sequence.visit(&mut |step| {
            if let SequenceStep::Talk(conversation) = step {
                visit(entity, conversation);
            }
        });
    }
}

pub(crate) struct InkImporter;

impl Importer for InkImporter {
    fn import(&self, world: &mut World, files: &Files) -> Result {
        let mut named = Set::new();
        each_conversation(world, |_, it| _ = named.insert(it.file));
        named.retain(|path| {
            !path.is_empty()
                && world
                    .find_resource::<Stories>()
                    .is_none_or(|it| !it.0.contains_key(path))
        });
        for path in named {
            let code = compile(path, files)?;
            world.resource_or_default::<Stories>().0.insert(path, code);
        }
        Ok(())
    }

    fn update(&self, world: &mut World, files: &Files, merge: &mut Merge) -> Result {
        let mut changed = Vec::new();
        for (&path, old) in world
            .find_resource::<Stories>()
            .into_iter()
            .flat_map(|it| &it.0)
        {
            changed.extend(
                merge
                    .tolerate(compile(path, files))?
                    .filter(|new| new != old)
                    .map(|new| (path, new)),
            );
        }
        merge.count(changed.len());
        if !changed.is_empty() {
            world.resource_mut::<Stories>()?.0.extend(changed);
        }
        Ok(())
    }

    fn check(&self, path: AssetPath, _: &[u8], files: &Files) -> Option<Result<String>> {
        (path.extension().eq_ignore_ascii_case("ink"))
            .then(|| compile(path, files).map(|_| "a story".to_owned()))
    }
}

/// The compiler recurses for each level, and would run out of stack.
fn check_nesting(name: &str, text: &str) -> Result {
    let mut braces = 0usize;
    for (number, line) in text.lines().enumerate() {
        let marks = line
            .chars()
            .filter(|it| !it.is_whitespace())
            .take_while(|it| "*+-".contains(*it));
        let (mut rounds, mut deepest) = (0usize, marks.filter(|&it| it != '-').count());
        for character in line.chars() {
            match character {
                '{' => braces += 1,
                '}' => braces = braces.saturating_sub(1),
                '(' => rounds += 1,
                ')' => rounds = rounds.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(braces).max(rounds);
        }
        if deepest > DEEPEST {
            return Err(Error::new(format!(
                "{name}:{}: it is nested more than {DEEPEST} deep",
                number + 1
            )));
        }
    }
    Ok(())
}

fn compile(path: AssetPath, files: &Files) -> Result<String> {
    let (name, total, unread) = (files.name(path), Cell::new((0, 0)), RefCell::new(None));
    let read = |path: AssetPath| {
        let (count, bytes) = total.get();
        total.set((count + 1, bytes + files.read(path)?.len() as u64));
        check_size(&name, total.get().1, MAX_BYTES)?;
        if count == MOST_FILES {
            return Err(Error::new(format!(
                "{name}: it includes more than {MOST_FILES} files"
            )));
        }
        let text = quadrille_markup::normalize_line_ends(&files.read_text(path)?);
        check_nesting(&files.name(path), &text)?;
        // In ink such a line is the author's own note, which the compiler would take for a line of the story.
        let lines = text.lines().map(|it| {
            if it.trim_start().starts_with("TODO:") {
                ""
            } else {
                it
            }
        });
        Ok(Vec::from_iter(lines).join("\n"))
    };
    let include = |included: &str| {
        read(path.sibling(included)).map_err(|error| {
            unread.replace(Some(error.context(format!("{name}: `INCLUDE {included}`"))));
            CompilerError::invalid_source("")
        })
    };
    let options = CompilerOptions {
        source_filename: Some(name.clone()),
        ..CompilerOptions::default()
    };
    let text = read(path)?;
    let compiled = catch_unwind(AssertUnwindSafe(|| {
        Compiler::with_options(options).compile_with_file_handler(&text, include)
    }));
    let compiled =
        compiled.map_err(|_| Error::new(format!("{name}: ink's compiler failed on it")))?;
    let code = compiled.map_err(|error| {
        // Such an error ends in the name that is wrong, and has no line.
        let word = error
            .message()
            .trim_end_matches('\'')
            .rsplit([' ', '\''])
            .next()
            .unwrap_or_default();
        let error = match line_of(word, &text) {
            Some(line) => error.with_line(line),
            None => error,
        };
        let named = || Error::new(error.with_file(&*name).to_string());
        unread.take().unwrap_or_else(named)
    })?;
    let mut code: Json = serde_json::from_str(&code)
        .map_err(|cause| Error::new(format!("{name}: it is nested too deep: {cause}")))?;
    let lists = code["listDefs"].clone();
    mend_list_items(&mut code, &lists);
    if let Some((word, fault)) = first_fault(&code) {
        let line = line_of(&word, &text).map_or(String::new(), |it| format!(":{it}"));
        return Err(Error::new(format!("{name}{line}: {fault}")));
    }
    operators::rewrite(&mut code);
    // A save and a replay hold it, so it must not depend on the order of a hash map.
    code.sort_all_objects();
    Ok(code.to_string())
}

/// The compiler takes `mood.cross` for a count of visits, even where that is an item of a `LIST`.
fn mend_list_items(code: &mut Json, lists: &Json) {
    let is_item = |name: &&str| {
        name.split_once('.')
            .is_some_and(|(list, item)| lists[list][item].is_number())
    };
    let name = code
        .get("CNT?")
        .and_then(Json::as_str)
        .filter(is_item)
        .map(str::to_owned);
    match (name, code) {
        (Some(name), code) => *code = json!({ "VAR?": name }),
        (None, Json::Array(items)) => items.iter_mut().for_each(|it| mend_list_items(it, lists)),
        (None, Json::Object(entries)) => entries
            .values_mut()
            .for_each(|it| mend_list_items(it, lists)),
        _ => {}
    }
}

/// Compiled, a tag is `"#"`, its text after a `^`, and `"/#"`.
fn gather_keys(code: &Json, keys: &mut Vec<String>) {
    match code {
        Json::Array(items) => {
            let tags = items.windows(3).filter(|it| it[0] == "#" && it[2] == "/#");
            keys.extend(
                tags.filter_map(|it| tag_value(it[1].as_str()?.strip_prefix('^')?, "key"))
                    .map(str::to_owned),
            );
            items.iter().for_each(|it| gather_keys(it, keys));
        }
        Json::Object(entries) => entries.values().for_each(|it| gather_keys(it, keys)),
        _ => {}
    }
}

/// Checks the knots that conversations start at, and the keys that the stories' lines name.
pub(crate) fn check(game: &mut Game) -> Result {
    let (mut uses, mut faults) = (Vec::new(), Vec::new());
    for (path, code) in game
        .world()
        .find_resource::<Stories>()
        .into_iter()
        .flat_map(|it| &it.0)
    {
        let mut keys = Vec::new();
        let code = serde_json::from_str(code)?;
        each_conversation(game.world(), |entity, it| {
            let knot = it.knot.split('.').next().unwrap_or_default();
            if it.file == *path && !knot.is_empty() && knots(&code).all(|it| it != knot) {
                faults.push((
                    entity,
                    format!(
                        "{path}: there is no knot {}{}",
                        quoted(knot),
                        hint(knot, knots(&code))
                    ),
                ));
            }
        });
        gather_keys(&code, &mut keys);
        uses.extend(keys.into_iter().map(|key| KeyUse {
            key,
            font: AssetPath::NONE,
            place: path.to_string(),
        }));
    }
    for (entity, fault) in faults {
        report_widget_problem(game.transients_mut(), entity, "conversation", fault);
    }
    check_keys(game, &uses)
}
