//! The rules of the source tree, which `docs/architecture.md` gives.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each may depend only on itself and on those before it.
const GROUPS: [&[&str]; 6] = [
    &["core", "ecs", "files"],
    &["2d"],
    &["plugins"],
    &["hosts"],
    &["tools"],
    &["engine", "dylib", "quadrille", "testing"],
];
/// The files that have what macros expand to.
const MAY_HIDE: &[&str] = &[
    "core/assets/src/embedded.rs",
    "ecs/src/lib.rs",
    "ecs/src/relation/mod.rs",
    "ecs/src/state.rs",
    "ecs/src/value/history.rs",
    "ecs/src/world/declare.rs",
    "ecs/src/world/event/mod.rs",
    "ecs/src/world/reflect/codec.rs",
    "ecs/src/world/reflect/registry.rs",
    "ecs/src/world/reflect/types.rs",
    "ecs/src/world/constraints.rs",
    "ecs/src/world/storage/ops.rs",
    "engine/src/lib.rs",
];
const MOST_LINES: usize = 6_300;

struct Crate {
    /// From `crates`, such as `core/input`.
    folder: String,
    manifest: String,
    /// Each source file's path from `src`, with its text.
    files: Vec<(String, String)>,
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let expand = |path: PathBuf| match path.is_dir() {
        true => files_below(&path),
        false => vec![path],
    };
    paths.flat_map(expand).collect()
}

fn crates() -> Vec<Crate> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let from = |base: &Path, path: &Path| {
        let path = path.strip_prefix(base).unwrap();
        path.to_str().unwrap().replace('\\', "/")
    };
    let read = |manifest: PathBuf| {
        let source = manifest.with_file_name("src");
        let files = files_below(&source).into_iter();
        let files = files.filter(|it| it.extension().is_some_and(|it| it == "rs"));
        Crate {
            folder: from(top, manifest.parent().unwrap()),
            files: (files.map(|it| (from(&source, &it), fs::read_to_string(it).unwrap())))
                .collect(),
            manifest: fs::read_to_string(manifest).unwrap(),
        }
    };
    let manifests = files_below(top).into_iter();
    let crates = Vec::from_iter(manifests.filter(|it| it.ends_with("Cargo.toml")).map(read));
    assert!(crates.len() > 20);
    crates
}

/// The tokens of a file, with each bracket as one of its own. Comments are left out.
fn tokens(text: &str) -> Vec<String> {
    fn spread(stream: TokenStream, out: &mut Vec<String>) {
        for token in stream {
            let TokenTree::Group(group) = token else {
                out.push(token.to_string());
                continue;
            };
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ["{", "}"],
                Delimiter::Bracket => ["[", "]"],
                _ => ["(", ")"],
            };
            out.push(open.into());
            spread(group.stream(), out);
            out.push(close.into());
        }
    }
    let mut out = Vec::new();
    spread(text.parse().unwrap(), &mut out);
    out
}

fn starts_with(tokens: &[String], words: &str) -> bool {
    (words.split(' ').enumerate()).all(|(at, word)| tokens.get(at).is_some_and(|it| it == word))
}

/// The tokens up to the `}` that matches the first `{`.
fn through_block(tokens: &[String]) -> &[String] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i32::from(token == "{") - i32::from(token == "}");
        token == "}" && depth == 0
    });
    &tokens[..=end.unwrap()]
}

/// The names that a `use` brings in, from the tokens after that word.
fn used_names(tokens: &[String]) -> Vec<String> {
    let end = tokens.iter().position(|token| token == ";").unwrap();
    let is_last = |pair: &&[String]| [",", "}", ";"].contains(&&*pair[1]);
    let names = tokens[..=end].windows(2).filter(is_last);
    let names = names.map(|pair| pair[0].clone());
    Vec::from_iter(names.filter(|name| ![",", "}"].contains(&&**name)))
}

fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults = Vec::from_iter(BTreeSet::from_iter(faults));
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn only_what_macros_expand_to_is_hidden() {
    let (mut expanded, mut hidden) = (BTreeSet::new(), Vec::new());
    for it in crates() {
        for (path, text) in &it.files {
            let tokens = tokens(text);
            if it.folder == "core/macros" {
                expanded.extend(tokens.iter().cloned());
            }
            for rest in (0..tokens.len()).map(|at| &tokens[at..]) {
                if starts_with(rest, "macro_export") {
                    // A macro's own name does not count.
                    let body = through_block(rest).iter();
                    expanded.extend(body.skip_while(|it| *it != "{").cloned());
                } else if starts_with(rest, "doc ( hidden") {
                    let words = "use fn struct enum trait type mod ! impl const";
                    let is_keyword = |at: &usize| {
                        words.split(' ').any(|word| word == rest[*at]) && rest[at + 1] != "fn"
                    };
                    let at = (0..rest.len()).find(is_keyword).unwrap();
                    let names = match &*rest[at] {
                        "use" => used_names(&rest[at + 1..]),
                        "impl" => vec!["a whole impl".into()],
                        _ => vec![rest[at + 1].clone()],
                    };
                    let place = format!("{}/src/{path}", it.folder);
                    hidden.extend(names.into_iter().map(|name| (place.clone(), name)));
                }
            }
        }
    }
    assert!(hidden.iter().any(|(_, name)| name == "__private"));
    hidden.retain(|(place, name)| !(MAY_HIDE.contains(&&**place) && expanded.contains(name)));
    assert_none(
        hidden
            .iter()
            .map(|(place, name)| format!("{place}: no macro names `{name}`")),
    );
}

#[test]
fn a_group_depends_only_on_those_before_it() {
    let crates = crates();
    let group = |it: &Crate| {
        let top = it.folder.split('/').next().unwrap();
        GROUPS.iter().position(|tops| tops.contains(&top)).unwrap()
    };
    let mut faults = Vec::new();
    for it in &crates {
        let tables = it.manifest.split("\n[");
        let tables = tables.filter(|table| !table.lines().next().unwrap().contains("dev-"));
        // A dependency is a key, or the end of a table's name.
        let keys = tables
            .flat_map(str::lines)
            .map(|it| it.rsplit("dependencies.").next().unwrap());
        let keys = keys.filter_map(|line| line.split(['.', ' ', ']']).next());
        for name in keys.filter(|key| key.starts_with("quadrille")) {
            let name = name.trim_start_matches("quadrille-");
            let is_it = |other: &&Crate| other.folder.rsplit('/').next() == Some(name);
            if group(crates.iter().find(is_it).unwrap()) > group(it) {
                faults.push(format!("{} depends on {name}", it.folder));
            }
        }
    }
    assert_none(faults);
}

/// The names at the crate's root that a file mentions, through `crate::` or `super::`.
fn root_names(path: &str, text: &str) -> Vec<String> {
    let (tokens, mut names) = (tokens(text), Vec::new());
    let file_depth = path.trim_end_matches("/mod.rs").split('/').count();
    // Where each `mod name { … }` around the present token ends.
    let mut inline_ends = Vec::new();
    for at in 1..tokens.len() {
        let mut rest = &tokens[at..];
        inline_ends.retain(|&end| end > at);
        if rest[0] == "mod" && rest[2] == "{" {
            inline_ends.push(at + through_block(rest).len());
        }
        let to_root = vec!["super : :"; file_depth + inline_ends.len()].join(" ");
        let mut starts = ["crate : :", &to_root].into_iter();
        let Some(start) = starts.find(|it| starts_with(rest, it) && tokens[at - 1] != "$") else {
            continue;
        };
        rest = &rest[start.split(' ').count()..];
        if rest[0] != "{" {
            names.push(rest[0].clone());
            continue;
        }
        let mut depth = 0;
        for pair in through_block(rest).windows(2) {
            depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
            if depth == 1 && ["{", ","].contains(&&*pair[0]) && pair[1] != "}" {
                names.push(pair[1].clone());
            }
        }
    }
    names
}

#[test]
fn modules_depend_one_way_and_never_through_the_crates_root() {
    let mut faults = Vec::new();
    for it in crates() {
        let module = |path: &str| path.split(['/', '.']).next().unwrap().to_owned();
        let modules = it
            .files
            .iter()
            .map(|file| (module(&file.0), BTreeSet::new()));
        let mut needs = BTreeMap::from_iter(modules);
        // The root and a prelude gather what the rest have, and tests see a crate as users do.
        let is_exempt = |path: &str| {
            ["lib.rs", "prelude.rs", "tests.rs"]
                .iter()
                .any(|it| path.ends_with(it))
        };
        for (path, text) in it.files.iter().filter(|file| !is_exempt(&file.0)) {
            // `namespace!` names that constant at the root of its caller's crate, and attributes glob it.
            let is_in_macro = it.folder == "core/macros" && path == "namespace.rs";
            let is_own =
                |name: &String| name != "__QUADRILLE_NAMESPACE" && !(is_in_macro && name == "*");
            for name in root_names(path, text).into_iter().filter(is_own) {
                if !needs.contains_key(&name) {
                    faults.push(format!(
                        "{}/src/{path}: `{name}` is through lib.rs",
                        it.folder
                    ));
                } else if name != module(path) {
                    needs.get_mut(&module(path)).unwrap().insert(name);
                }
            }
        }
        // What cannot be peeled off from either end is in a cycle.
        let is_loose = |needs: &BTreeMap<String, BTreeSet<String>>, name: &String| {
            needs[name].is_empty() || needs.values().all(|others| !others.contains(name))
        };
        while let Some(name) = needs.keys().find(|name| is_loose(&needs, name)).cloned() {
            needs.remove(&name);
            needs
                .values_mut()
                .for_each(|others| _ = others.remove(&name));
        }
        faults.extend((!needs.is_empty()).then(|| format!("{}: a cycle in {needs:?}", it.folder)));
    }
    assert_none(faults);
}

#[test]
fn no_crate_but_the_ecs_is_large() {
    let fault = |it: &Crate| {
        let lines: usize = it.files.iter().map(|file| file.1.lines().count()).sum();
        (lines > MOST_LINES && it.folder != "ecs").then(|| format!("{}: {lines} lines", it.folder))
    };
    assert_none(crates().iter().filter_map(fault));
}

#[test]
fn each_crate_opens_with_a_tested_example() {
    let lacks_one = |it: &&Crate| {
        let (_, root) = it.files.iter().find(|file| file.0 == "lib.rs").unwrap();
        // Only what needs a display is not run.
        let fence = root.lines().find(|line| line.starts_with("//! ```"));
        let needs_display = it.folder.starts_with("hosts/") || it.folder == "quadrille";
        let is_tested = fence == Some("//! ```") || needs_display && fence == Some("//! ```no_run");
        !is_tested || it.manifest.contains("doctest = false")
    };
    // The shared library has no items.
    let crates = Vec::from_iter(crates().into_iter().filter(|it| it.folder != "dylib"));
    assert_none(crates.iter().filter(lacks_one).map(|it| it.folder.clone()));
}

#[test]
fn each_public_type_has_a_name_of_its_own() {
    // The first release's API has two of each, and modules have their own `Result`s.
    let allowed = ["Filter", "Profile", "Result"];
    let (mut places, mut public) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
    for it in crates() {
        let (_, root) = it.files.iter().find(|file| file.0 == "lib.rs").unwrap();
        for (path, text) in &it.files {
            // What is at the margin is neither an associated type nor inside a function.
            for line in text.lines().filter(|line| !line.starts_with([' ', '/'])) {
                let mut words = line.split(|it: char| !it.is_alphanumeric() && it != '_');
                let is_keyword = |it: &str| ["struct", "enum", "trait", "type"].contains(&it);
                if let Some(name) = words.find(|it| is_keyword(it)).and_then(|_| words.next()) {
                    let place = format!("{}/src/{path}", it.folder);
                    let module = format!("pub mod {};", path.split(['/', '.']).next().unwrap());
                    if line.starts_with("pub ") && (path == "lib.rs" || root.contains(&module)) {
                        public.insert(name.to_owned());
                    }
                    places.entry(name.to_owned()).or_default().push(place);
                }
            }
            if path == "lib.rs" {
                let tokens = tokens(text);
                let rests = (0..tokens.len()).map(|at| &tokens[at..]);
                let uses = rests.filter(|rest| starts_with(rest, "pub use"));
                public.extend(uses.flat_map(|rest| used_names(&rest[2..])));
            }
        }
    }
    // Saves record this private type's name, among the parameters of systems.
    let states = places.get_mut("State").unwrap();
    states.retain(|place| place != "plugins/physics/src/simulation/mod.rs");
    places.retain(|name, at| at.len() > 1 && public.contains(name) && !allowed.contains(&&**name));
    assert_none(
        places
            .iter()
            .map(|(name, at)| format!("`{name}` is in {}", at.join(", "))),
    );
}
