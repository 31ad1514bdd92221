//! Builds the paths to the model's entities, and updates absolute paths in prefabs when their
//! targets are moved or renamed.

use std::cell::RefCell;

use quadrille_formats::json::JsonKind;
use quadrille_level::RefTarget;
use quadrille_level::syntax::PathResolver;

use crate::model::Model;

impl Model<'_, '_> {
    fn segment(&self, item: usize) -> String {
        self.items[item].name.clone().unwrap_or_else(|| {
            let siblings = &self.children_by_parent[&self.items[item].parent];
            format!("#{}", siblings.iter().take_while(|&&it| it != item).count())
        })
    }

    fn path_from_root(&self, item: usize) -> Vec<usize> {
        let mut chain = Vec::from_iter(self.self_and_ancestors(item));
        chain.reverse();
        chain
    }

    pub fn absolute_path(&self, item: usize) -> String {
        let chain = self.path_from_root(item).into_iter();
        chain
            .map(|item| format!("/{}", self.segment(item)))
            .collect()
    }

    /// The path from one item to another. It is relative if that is wanted, or if both are under
    /// the same unnamed root.
    pub fn path(&self, from: Option<usize>, to: usize, wants_relative: bool) -> String {
        let (from, chain) = (
            from.map(|it| self.path_from_root(it)),
            self.path_from_root(to),
        );
        let from = from.unwrap_or_default();
        let shared = from.iter().zip(&chain).take_while(|(a, b)| a == b).count();
        let is_in_unnamed = shared > 0 && self.items[chain[0]].name.is_none();
        if from.is_empty() || !(wants_relative || is_in_unnamed) {
            return self.absolute_path(to);
        }
        let mut steps = vec!["..".to_owned(); from.len() - shared];
        // Inside a flattened or tagged type, a path must start with a dot.
        if steps.is_empty() {
            steps.push(".".into());
        }
        steps.extend(chain[shared..].iter().map(|&item| self.segment(item)));
        steps.join("/")
    }
}

/// Collects the absolute entity paths that a value refers to.
struct PathRecorder<'a>(&'a Model<'a, 'a>, RefCell<Vec<(String, usize)>>);

impl PathResolver for PathRecorder<'_> {
    fn find(&self, path: &str) -> Option<u64> {
        let mut noted = self.1.borrow_mut();
        if let Some(item) = self.0.base.entity_at(path)
            && path.starts_with('/')
        {
            noted.push((path.to_owned(), item));
        }
        Some(RefTarget::Dangling(noted.len()).entity().to_bits())
    }
}

/// The text of the `prefabs` section with its absolute entity paths updated. `None` if it has no
/// such paths.
pub(crate) fn prefabs_with_updated_paths(model: &Model) -> Option<String> {
    let section = model.base.sections.prefabs?;
    let mut changes = Vec::new();
    for (stored_type, value) in (model.base).values_within(section.entries().map(|(_, body)| body))
    {
        let recorder = PathRecorder(model, RefCell::default());
        // A prefab may leave out fields, which is an error only after the others are read.
        _ = stored_type.read(&[value], &recorder);
        let noted = recorder.1.take();
        for node in value
            .subtree()
            .filter(|node| node.kind() == JsonKind::String)
        {
            let found = noted.iter().find(|(path, _)| *path == node.text());
            let found = found.filter(|&&(_, item)| model.is_alive(item));
            changes.extend(found.map(|&(_, item)| (node, model.absolute_path(item))));
        }
    }
    (!changes.is_empty()).then(|| section.with_strings_replaced(changes))
}
