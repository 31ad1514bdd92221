//! What is at each address, and which game is to be built next. The server's threads and the
//! builder share it. All files are in memory, so no address can reach the disk.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::json;

use crate::markup::escape;
use crate::ship::game::GameProgram;

/// An open page asks for its game's status much more often than this.
const PAGE_TIMEOUT: Duration = Duration::from_secs(3);
const RELOAD_TAG: &str = r#"<script type="module" src="/reload.js"></script>"#;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub struct WebBuild {
    pub id: String,
    pub files: BTreeMap<String, Arc<[u8]>>,
}

pub enum Answer {
    /// A file's extension, and its bytes.
    File(String, Arc<[u8]>),
    Redirect(String),
    NotFound,
}

#[derive(Default)]
struct Page {
    /// The first paragraph of the comment that opens the game's source.
    summary: String,
    /// The last good build.
    build: Option<WebBuild>,
    errors: String,
    is_current: bool,
    is_building: bool,
    visited: Option<Instant>,
}

/// The page of each game, by its name.
#[derive(Clone)]
pub struct Site(Arc<Mutex<BTreeMap<String, Page>>>);

impl Site {
    pub fn new(games: &[GameProgram]) -> Self {
        let page = |game: &GameProgram| {
            let source = fs::read_to_string(&game.source).unwrap_or_default();
            let comment = source.lines().map_while(|line| line.strip_prefix("//! "));
            let page = Page {
                summary: Vec::from_iter(comment).join(" "),
                ..Page::default()
            };
            (game.name.clone(), page)
        };
        Self(Arc::new(Mutex::new(games.iter().map(page).collect())))
    }

    fn pages(&self) -> MutexGuard<'_, BTreeMap<String, Page>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn mark_stale(&self) {
        (self.pages().values_mut()).for_each(|page| page.is_current = false);
    }

    /// A game that needs building, and that is the only one or has its page open.
    pub fn begin_build(&self) -> Option<String> {
        let mut pages = self.pages();
        let is_alone = pages.len() == 1;
        let (name, page) = pages.iter_mut().find(|(_, page)| {
            let is_open = page.visited.is_some_and(|at| at.elapsed() < PAGE_TIMEOUT);
            !page.is_current && (is_alone || is_open)
        })?;
        (page.is_current, page.is_building) = (true, true);
        Some(name.clone())
    }

    pub fn end_build(&self, name: &str, outcome: Result<WebBuild, String>) {
        if let Some(page) = self.pages().get_mut(name) {
            page.is_building = false;
            match outcome {
                Ok(build) => (page.build, page.errors) = (Some(build), String::new()),
                Err(errors) => page.errors = errors,
            }
        }
    }

    pub fn answer(&self, url: &str) -> Answer {
        let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let path = percent_decode_str(path).decode_utf8_lossy();
        let path = path.strip_prefix('/').unwrap_or(&path);
        let mut pages = self.pages();
        if let Some((name, file)) = path.split_once('/') {
            return (pages.get_mut(name)).map_or(Answer::NotFound, |page| page.answer(name, file));
        }
        let to_game = |name: &str| Answer::Redirect(address_of(name) + query);
        match (path, pages.keys().next().filter(|_| pages.len() == 1)) {
            ("reload.js", _) => text("js", include_str!("reload.js")),
            ("", Some(only)) => to_game(only),
            ("", None) => gallery(&pages),
            (name, _) if pages.contains_key(name) => to_game(name),
            _ => Answer::NotFound,
        }
    }
}

impl Page {
    fn answer(&mut self, name: &str, file: &str) -> Answer {
        let built = |file| self.build.as_ref()?.files.get(file).cloned();
        match (file, built("index.html")) {
            ("status", _) => {
                self.visited = Some(Instant::now());
                let status = json!({
                    "build": self.build.as_ref().map(|build| &build.id),
                    "building": self.is_building || !self.is_current,
                    "errors": self.errors,
                });
                text("json", &status.to_string())
            }
            ("" | "index.html", Some(index)) => Answer::File(
                "html".into(),
                [&index, RELOAD_TAG.as_bytes()].concat().into(),
            ),
            ("" | "index.html", None) => {
                let note =
                    "<p>The first build takes some minutes. This page then starts the game.</p>";
                html(name, &format!("{note}{RELOAD_TAG}"))
            }
            _ => built(file).map_or(Answer::NotFound, |bytes| {
                Answer::File(file.rsplit('.').next().unwrap_or_default().into(), bytes)
            }),
        }
    }
}

fn address_of(game: &str) -> String {
    format!("/{}/", utf8_percent_encode(game, ESCAPED))
}

fn text(extension: &str, text: &str) -> Answer {
    Answer::File(extension.into(), text.as_bytes().into())
}

fn html(title: &str, body: &str) -> Answer {
    let head = include_str!("head.html").replace("{{title}}", &escape(title));
    text("html", &(head + body))
}

fn gallery(pages: &BTreeMap<String, Page>) -> Answer {
    let cards = String::from_iter(pages.iter().map(|(name, page)| {
        let (address, name, summary) = (address_of(name), escape(name), escape(&page.summary));
        format!("<a href=\"{address}\"><h2>{name}</h2><p>{summary}</p></a>\n")
    }));
    html("Games", &format!("<nav>\n{cards}</nav>"))
}
