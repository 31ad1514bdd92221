//! Cuts a text to the longest that is drawn, and gives it one kind of line end.

/// Marks a place where a word may break.
pub const SOFT_HYPHEN: char = '\u{ad}';
const MAX_BYTES: usize = 1 << 16;

/// Every kind of line end becomes `\n`, as the shaper panics on some of the others.
pub fn normalize_line_ends(string: &str) -> String {
    let string = string[..string.floor_char_boundary(MAX_BYTES)].replace("\r\n", "\n");
    string.replace(
        [
            '\r', '\u{b}', '\u{c}', '\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}',
        ],
        "\n",
    )
}
