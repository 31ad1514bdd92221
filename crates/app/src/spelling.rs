//! Words for the errors that a misspelt name gives.

/// A line of help: the nearest known word if one is near, and `otherwise` if not.
pub(crate) fn help<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    match quadrille_files::nearest_name(typed, known) {
        Some(word) => format!("\n  help: did you mean `{word}`?"),
        None => format!("\n  help: {otherwise}"),
    }
}

/// A user's word in backquotes, short and free of control characters, for an error message.
pub(crate) fn quoted(word: &str) -> String {
    let mut letters = word.chars();
    let shown: String = letters.by_ref().take(40).collect();
    let cut = if letters.next().is_some() { "…" } else { "" };
    format!("`{}{cut}`", shown.escape_debug())
}
