//! Puts a user's text into HTML or XML.

/// The text as it is written in an element, or in an attribute's quotes.
pub fn escape(text: &str) -> String {
    String::from_iter(text.chars().map(|letter| match letter {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\'' => "&#39;".into(),
        // XML has no way to write most of these.
        _ if letter.is_control() => " ".into(),
        _ => letter.to_string(),
    }))
}
