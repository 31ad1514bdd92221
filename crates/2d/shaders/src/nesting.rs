//! Bounds how deeply a shader nests. Compilers go through one by recursion, so a very deep one would
//! overflow a thread's stack.

/// Each bracket is a level, and so is each operator, member and `else` of a chain.
pub(crate) const DEEPEST: usize = 48;

/// The offset at which the text passes the limit, if it does.
pub(crate) fn too_deep_at(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    // For each open bracket, the depth just inside it and the depth just before it.
    let mut open = Vec::<(usize, usize)>::new();
    let (mut depth, mut members, mut comments, mut at) = (0, 0, 0, 0);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        let inside = open.last().map_or(0, |bracket| bracket.0);
        match rest {
            [b'/', b'*', ..] => (comments, at) = (comments + 1, at + 1),
            [b'*', b'/', ..] if comments > 0 => (comments, at) = (comments - 1, at + 1),
            _ if comments > 0 => {}
            [b'/', b'/', ..] => at += rest.iter().take_while(|&&byte| byte != b'\n').count(),
            [b'(' | b'[' | b'{', ..] => {
                open.push((depth + 1, depth));
                depth += 1;
            }
            [b'}', after @ ..] => {
                let before = open.pop().map_or(0, |bracket| bracket.1);
                depth = match after.trim_ascii_start() {
                    [b'e', b'l', b's', b'e', ..] | [b'/', ..] if !open.is_empty() => before + 1,
                    _ => open.last().map_or(0, |bracket| bracket.0),
                };
            }
            [b')', ..] => depth = open.pop().map_or(0, |bracket| bracket.1),
            [b']', ..] => (depth, members) = (open.pop().map_or(0, |it| it.1), members + 1),
            [b';' | b',', ..] => (depth, members) = (inside, 0),
            [b'.', next, ..] if !next.is_ascii_digit() => members += 1,
            [
                b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~' | b'<' | b'>',
                ..,
            ] => (depth, members) = (depth + 1, 0),
            _ => {}
        }
        if depth + members > DEEPEST {
            return Some(at);
        }
        at += 1;
    }
    None
}
