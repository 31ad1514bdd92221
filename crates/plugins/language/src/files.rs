//! Finds a game's languages, and reads their files.

use std::sync::Arc;

use fluent_bundle::FluentResource;
use quadrille_assets::Assets;
use quadrille_ecs::{Error, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_formats::text::{check_size, decode_text, error_after};
use unic_langid::LanguageIdentifier;

pub(crate) const EXTENSION: &str = "ftl";
const FONT_EXTENSIONS: [&str; 4] = ["ttf", "otf", "ttc", "fnt"];
const MAX_BYTES: u64 = 8 << 20;
/// The parser calls itself for each brace and each call.
const DEEPEST: usize = 32;

pub(crate) struct FluentFile(pub Arc<FluentResource>);

impl FluentFile {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        check_size(name, bytes.len() as u64, MAX_BYTES)?;
        let text = decode_text(name, bytes)?;
        check_depth(name, &text)?;
        FluentResource::try_new(text)
            .map(|it| Self(Arc::new(it)))
            .map_err(|(file, errors)| {
                let (text, error) = (file.source(), &errors[0]);
                error_after(
                    name,
                    &text[..text.floor_char_boundary(error.pos.start)],
                    error,
                )
            })
    }
}

fn check_depth(name: &str, text: &str) -> Result {
    let (mut depth, mut is_quoted, mut last) = (0usize, false, '\n');
    for (at, character) in text.char_indices() {
        match character {
            // A message or a comment begins.
            'a'..='z' | 'A'..='Z' | '-' | '#' if last == '\n' && is_entry(&text[at..]) => {
                (depth, is_quoted) = (0, false)
            }
            '\n' => is_quoted = false,
            '"' if depth > 0 && last != '\\' => is_quoted = !is_quoted,
            '{' if !is_quoted => depth += 1,
            '(' if depth > 0 && !is_quoted && last.is_ascii_alphanumeric() => depth += 1,
            '}' | ')' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > DEEPEST {
            return Err(error_after(
                name,
                &text[..at],
                format!("braces and calls may nest {DEEPEST} deep"),
            ));
        }
        last = character;
    }
    Ok(())
}

fn is_entry(line: &str) -> bool {
    let after_name =
        line.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "-_".contains(it));
    line.starts_with('#') || after_name.trim_start_matches(' ').starts_with('=')
}

/// One language's folder.
#[derive(Clone)]
pub(crate) struct Locale {
    pub id: LanguageIdentifier,
    pub folder: AssetPath,
    pub files: Vec<AssetPath>,
    pub fonts: Vec<AssetPath>,
}

/// The languages in a folder, by their tags. A folder whose name is no tag is an error, and the rest are still found.
pub(crate) fn find_locales(assets: &Assets, top: AssetPath) -> (Vec<Locale>, Vec<Error>) {
    let (disk, mut locales, mut errors) = (assets.disk(), Vec::new(), Vec::new());
    for name in disk
        .names_in(top)
        .into_iter()
        .filter(|name| !name.starts_with('.'))
    {
        let folder = AssetPath::new(&format!("{top}/{name}"));
        let names = disk
            .names_in(folder)
            .into_iter()
            .filter(|name| !name.starts_with('.'));
        let paths = Vec::from_iter(names.map(|name| AssetPath::new(&format!("{folder}/{name}"))));
        let of_kind = |kinds: &[&str]| {
            let is_of_kind = |path: &AssetPath| {
                kinds
                    .iter()
                    .any(|it| path.extension().eq_ignore_ascii_case(it))
            };
            Vec::from_iter(paths.iter().copied().filter(is_of_kind))
        };
        let (files, fonts) = (of_kind(&[EXTENSION]), of_kind(&FONT_EXTENSIONS));
        match name.parse() {
            _ if files.is_empty() => {}
            Ok(id) => locales.push(Locale { id, folder, files, fonts }),
            Err(_) => errors.push(Error::new(format!(
                "{folder}: {} is not a language's tag\n  help: name the folder like `en`, `ja` or `pt-BR`",
                quoted(&name)
            ))),
        }
    }
    (locales, errors)
}
