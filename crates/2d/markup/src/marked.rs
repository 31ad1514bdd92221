//! Reads the markup of rich text, such as `[color=red]Stop[/color]`.

use std::ops::Range;

use quadrille_draw_list::Color;
use quadrille_formats::spelling::{hint, quoted};
use unicode_segmentation::UnicodeSegmentation;

/// Keeps an icon's place in a line. Nearly every font has it, it is about as wide as it is high, and it runs either way.
pub const ICON_STAND_IN: char = '@';
const TAGS: [&str; 8] = ["b", "i", "color", "size", "wave", "shake", "icon", "prompt"];
const LONGEST_TAG: usize = 96;
const DEEPEST: usize = 16;
const LARGEST_SCALE: f32 = 16.0;

/// How a part of a text looks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpanStyle {
    /// In place of the text's own colour.
    pub color: Option<Color>,
    /// Its size over the text's.
    pub scale: f32,
    /// Whether it is bold.
    pub is_bold: bool,
    /// Whether it slants.
    pub is_italic: bool,
    /// Whether its letters rise and fall in turn.
    pub waves: bool,
    /// Whether its letters tremble.
    pub shakes: bool,
    /// The name of the icon that is drawn in its place.
    pub icon: Option<String>,
}

impl SpanStyle {
    /// That of text with no markup.
    pub const PLAIN: Self = Self {
        color: None,
        scale: 1.0,
        is_bold: false,
        is_italic: false,
        waves: false,
        shakes: false,
        icon: None,
    };
}

/// A part of a text that is not plain.
#[derive(Clone, Debug, PartialEq)]
pub struct TextSpan {
    /// Its bytes.
    pub range: Range<usize>,
    /// How it looks.
    pub style: SpanStyle,
}

/// What `[prompt=…]` shows for an action.
pub enum PromptLook {
    /// The icon of this name.
    Icon(String),
    /// A key's name.
    Name(String),
}

/// A text with its markup taken out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Marked {
    /// What is left.
    pub string: String,
    /// In order, and with no overlap.
    pub spans: Vec<TextSpan>,
    /// What is wrong with the first tag that could not be read. Such a tag is shown as it is written.
    pub problem: Option<String>,
}

impl Marked {
    /// A text that has no markup.
    pub fn plain(string: String) -> Self {
        Self {
            string,
            ..Self::default()
        }
    }

    /// Reads the markup of a text of this size. `prompt` says what to show for an action.
    pub fn parse(markup: &str, size: f32, prompt: &dyn Fn(&str) -> Option<PromptLook>) -> Self {
        let mut reader = MarkupReader {
            marked: Self::default(),
            open: Vec::new(),
            size,
            prompt,
        };
        let mut rest = markup;
        while let Some((before, after)) = rest.split_once('[') {
            reader.push(before);
            if let Some(after) = after.strip_prefix('[') {
                reader.push("[");
                rest = after;
                continue;
            }
            let end = after
                .bytes()
                .take(LONGEST_TAG)
                .position(|byte| matches!(byte, b']' | b'['));
            let tag = end
                .filter(|&end| after.as_bytes()[end] == b']')
                .map(|end| &after[..end]);
            let tag = tag
                .ok_or_else(|| "a `[` has no `]`\n  help: write `[[` to show a bracket".to_owned());
            rest = match tag.and_then(|tag| reader.tag(tag).map(|()| tag.len())) {
                Ok(length) => &after[length + 1..],
                Err(problem) => {
                    reader.marked.problem.get_or_insert(problem);
                    reader.push("[");
                    after
                }
            };
        }
        reader.push(rest);
        reader.marked
    }

    /// How the character at this byte looks.
    pub fn style_at(&self, byte: usize) -> &SpanStyle {
        let span = self
            .spans
            .get(self.spans.partition_point(|span| span.range.end <= byte));
        span.filter(|span| span.range.start <= byte)
            .map_or(&SpanStyle::PLAIN, |span| &span.style)
    }

    /// How many characters a reader would count. A letter with its accents is one, as is an emoji or an icon.
    pub fn graphemes(&self) -> usize {
        self.string.graphemes(true).count()
    }

    /// How many bytes the first of those take.
    pub fn bytes_of_first(&self, graphemes: usize) -> usize {
        (self.string.grapheme_indices(true).nth(graphemes)).map_or(self.string.len(), |it| it.0)
    }
}

struct MarkupReader<'a> {
    marked: Marked,
    /// The tags that are open, each with the style inside it.
    open: Vec<(&'a str, SpanStyle)>,
    size: f32,
    prompt: &'a dyn Fn(&str) -> Option<PromptLook>,
}

impl<'a> MarkupReader<'a> {
    fn style(&self) -> SpanStyle {
        self.open.last().map_or(SpanStyle::PLAIN, |it| it.1.clone())
    }

    fn push(&mut self, text: &str) {
        self.push_in(text, self.style());
    }

    fn push_in(&mut self, text: &str, style: SpanStyle) {
        let Marked { string, spans, .. } = &mut self.marked;
        let range = string.len()..string.len() + text.len();
        string.push_str(text);
        if !text.is_empty() && style != SpanStyle::PLAIN {
            spans.push(TextSpan { range, style });
        }
    }

    fn push_icon(&mut self, name: String) {
        let style = SpanStyle {
            icon: Some(name),
            is_bold: false,
            ..self.style()
        };
        self.push_in(ICON_STAND_IN.encode_utf8(&mut [0; 4]), style);
    }

    fn tag(&mut self, tag: &'a str) -> Result<(), String> {
        if let Some(name) = tag.strip_prefix('/') {
            let place = self.open.iter().rposition(|it| it.0 == name);
            let place =
                place.ok_or_else(|| format!("{} closes no tag", quoted(&format!("[{tag}]"))))?;
            self.open.truncate(place);
            return Ok(());
        }
        let (name, value) = tag.split_once('=').unwrap_or((tag, ""));
        let (name, value, mut style) = (name.trim(), value.trim(), self.style());
        let bad = |what| format!("`[{name}]` needs {what}, and not {}", quoted(value));
        match name {
            "b" => style.is_bold = true,
            "i" => style.is_italic = true,
            "wave" => style.waves = true,
            "shake" => style.shakes = true,
            "color" => style.color = Some(value.parse().map_err(|_| bad("a colour"))?),
            "size" => {
                let scale = match value.strip_suffix('%') {
                    Some(percent) => percent.parse().map(|it: f32| it / 100.0),
                    None => value.parse().map(|it: f32| it / self.size),
                };
                let scale = scale
                    .ok()
                    .filter(|it| (LARGEST_SCALE.recip()..=LARGEST_SCALE).contains(it));
                style.scale = scale
                    .ok_or_else(|| bad("a size or a percentage, within 16 times the text's"))?;
            }
            "icon" | "prompt" => {
                let icon = || PromptLook::Icon(value.to_owned());
                match (name == "icon")
                    .then(icon)
                    .or_else(|| (self.prompt)(value))
                    .ok_or_else(|| bad("an action"))?
                {
                    PromptLook::Icon(name) => self.push_icon(name),
                    PromptLook::Name(name) => self.push_in(
                        &name,
                        SpanStyle {
                            is_bold: true,
                            ..style
                        },
                    ),
                }
                return Ok(());
            }
            _ => return Err(format!("unknown tag {}{}", quoted(name), hint(name, TAGS))),
        }
        if self.open.len() == DEEPEST {
            return Err(format!("tags may nest {DEEPEST} deep"));
        }
        self.open.push((name, style));
        Ok(())
    }
}
