//! For error messages: makes a user's text safe to show, and suggests the name that they
//! probably meant.

/// Longer text is cut short in a message, and is not compared with known names.
const MAX_SHOWN: usize = 80;
/// How many names a hint lists when none is near.
const MAX_LISTED: usize = 24;

/// The known name that `word` is most likely a misspelling of, if any is close.
///
/// Letter case is ignored, and a third of the letters may be wrong, missing or swapped.
/// Failing that, a name counts if it starts with `word` or `word` starts with it.
pub fn nearest_name<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_SHOWN {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = word.chars().count().div_ceil(3);
    let distance = |name: &'a str| {
        let lower = name.to_lowercase();
        let edits = strsim::osa_distance(&word, &lower);
        let shortened = word.len().min(lower.len()) >= 3
            && (lower.starts_with(&word) || word.starts_with(&lower));
        let related = edits < lower.chars().count().max(word.chars().count());
        (related && edits <= allowed || shortened).then_some((edits, name))
    };
    let known = known.into_iter().filter(|name| name.len() <= MAX_SHOWN);
    known.filter_map(distance).min().map(|(_, name)| name)
}

/// The last line of an error about the unknown `word`: the nearest name, or else `otherwise`.
pub fn help<'a>(word: &str, known: impl IntoIterator<Item = &'a str>, otherwise: &str) -> String {
    match nearest_name(word, known) {
        Some(name) => format!("\n  help: did you mean {}?", quoted(name)),
        None => format!("\n  help: {otherwise}"),
    }
}

/// A [`help`] line that lists the choices when none is near.
pub fn hint<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    if known.is_empty() {
        return String::new();
    }
    known.sort_unstable();
    known.dedup();
    let listed = known.iter().take(MAX_LISTED);
    let mut listed: Vec<String> = listed.map(|name| quoted(name)).collect();
    if known.len() > MAX_LISTED {
        listed.push(format!("and {} more", known.len() - MAX_LISTED));
    }
    let choices = format!("the choices are {}", listed.join(", "));
    help(word, known, &choices)
}

/// [`shown`], in backquotes.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shown(text))
}

/// A user's text as it goes in a message: short, on one line, with nothing invisible in it.
pub fn shown(text: &str) -> String {
    let mut out = String::new();
    for (count, letter) in text.chars().enumerate() {
        match letter {
            _ if count == MAX_SHOWN => return out + "…",
            '"' | '\'' | '\\' => out.push(letter),
            _ => out.extend(letter.escape_debug()),
        }
    }
    out
}
