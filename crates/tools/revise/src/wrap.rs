//! Breaks the long lines of a value that an edit has written, so that a later edit makes a small diff.

use quadrille_formats::json::{JsonLayout, reindent};

const LONGEST_LINE: usize = 110;

/// `text` with a line for each entry of its long arrays and objects. What is as in `old` stays.
pub fn wrapped(text: &str, old: &str) -> String {
    // A row of numbers is best left whole.
    let is_nested =
        text.starts_with('{') || text.starts_with('[') && text[1..].contains(['[', '{']);
    if !is_nested || text.lines().all(|line| line.len() <= LONGEST_LINE) || old.contains(text) {
        return text.to_owned();
    }
    let mut layout = JsonLayout::of(text, "");
    let is_written_by_hand =
        text.contains(['\n', '\t']) || old.get(..24).is_some_and(|it| text.starts_with(it));
    if !is_written_by_hand && layout.entries.len() > 1 && !is_pair(&layout) {
        let brackets = [&text[..1], &text[text.len() - 1..]];
        let mut lines = JsonLayout::of(&brackets.concat(), "");
        lines.make_multiline();
        for (place, entry) in layout.entries.iter().enumerate() {
            let key = text.starts_with('{').then(|| entry.key());
            lines.insert(place, key.as_deref(), &wrapped(&entry.value, ""));
        }
        return lines.text();
    }
    let old = Some(old).filter(|it| it.starts_with('{') && text.starts_with('{'));
    let old = old.map(|it| JsonLayout::of(it, ""));
    for entry in &mut layout.entries {
        let earlier = old
            .as_ref()
            .and_then(|it| Some(&it.entries[it.position(|key| key == entry.key())?].value));
        if !entry.value.contains('\n') {
            entry.value = reindent(
                &wrapped(&entry.value, earlier.map_or("", |it| it)),
                "",
                &entry.indent,
            );
        }
    }
    layout.text()
}

/// Whether it is a key and a text, such as a chunk of tiles, which is no shorter on two lines.
fn is_pair(list: &JsonLayout) -> bool {
    matches!(&list.entries[..], [key, text] if key.value.starts_with('[') && text.value.starts_with('"'))
}
