//! The paths that lead to the model's entities, and those in prefabs that must follow them.

use std::cell::RefCell;

use super::model::Model;
use crate::json::Kind;
use crate::level::outline::Standin;
use crate::level::plan::Found;
use crate::level::read::References;

impl Model<'_, '_> {
    fn segment(&self, item: usize) -> String {
        self.items[item].name.clone().unwrap_or_else(|| {
            let family = &self.families[&self.items[item].parent];
            format!("#{}", family.iter().take_while(|&&it| it != item).count())
        })
    }

    fn downward(&self, item: usize) -> Vec<usize> {
        let mut line = Vec::from_iter(self.line(item));
        line.reverse();
        line
    }

    pub fn absolute_path(&self, item: usize) -> String {
        let line = self.downward(item).into_iter();
        line.map(|item| format!("/{}", self.segment(item)))
            .collect()
    }

    /// It is relative if that is wanted, or if it then stays within a top entity that has no name.
    pub fn path(&self, from: Option<usize>, to: usize, wants_relative: bool) -> String {
        let (from, line) = (from.map(|it| self.downward(it)), self.downward(to));
        let from = from.unwrap_or_default();
        let shared = from.iter().zip(&line).take_while(|(a, b)| a == b).count();
        let is_in_unnamed = shared > 0 && self.items[line[0]].name.is_none();
        if from.is_empty() || !(wants_relative || is_in_unnamed) {
            return self.absolute_path(to);
        }
        let mut steps = vec!["..".to_owned(); from.len() - shared];
        // Inside a flattened or tagged type, a path must start with a dot.
        if steps.is_empty() {
            steps.push(".".into());
        }
        steps.extend(line[shared..].iter().map(|&item| self.segment(item)));
        steps.join("/")
    }
}

/// Notes the absolute paths that a value takes for references.
struct Noting<'a>(&'a Model<'a, 'a>, RefCell<Vec<(String, usize)>>);

impl References for Noting<'_> {
    fn find(&self, path: &str) -> Option<u64> {
        let mut noted = self.1.borrow_mut();
        if let Ok(Found::Inside(item)) = self.0.base.plan.walk(None, path)
            && path.starts_with('/')
        {
            noted.push((path.to_owned(), item as usize));
        }
        Some(Standin::Dangling(noted.len()).entity().to_bits())
    }

    fn hint(&self, _: &str) -> String {
        String::new()
    }
}

/// The level's prefabs, with the absolute paths in them following their entities, if they have any.
pub(super) fn followed_prefabs(model: &Model) -> Option<String> {
    let section = model.base.sections.prefabs?;
    let mut changes = Vec::new();
    for (datum, value) in (model.base).values_within(section.entries().map(|(_, body)| body)) {
        let noting = Noting(model, RefCell::default());
        // A prefab may leave out fields, which is an error only after the others are read.
        _ = datum.read(&[value], &noting);
        let noted = noting.1.take();
        for node in value.subtree().filter(|node| node.kind() == Kind::String) {
            let found = noted.iter().find(|(path, _)| *path == node.text());
            let found = found.filter(|&&(_, item)| model.is_alive(item));
            changes.extend(found.map(|&(_, item)| (node, model.absolute_path(item))));
        }
    }
    (!changes.is_empty()).then(|| section.respelled(changes))
}
