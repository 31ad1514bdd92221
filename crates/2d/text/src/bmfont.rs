//! Reads BMFont files. Exporters add keys of their own to the text and XML forms, miscount, and write
//! fractions and negative numbers, so only what drawing needs is looked at.

use std::collections::{BTreeMap, HashMap};

use quadrille_ecs::{Error, Result};
use quadrille_formats::spelling::quoted;
use quadrille_formats::text::{check_size, decode_text};

pub(crate) const EXTENSION: &str = "fnt";
const MAX_BYTES: u64 = 32 << 20;

/// A font whose letters are rectangles of images. Its lengths are in those images' pixels.
#[derive(Default)]
pub(crate) struct BitmapFont {
    /// The text size at which one of its pixels is one unit.
    pub size: f32,
    /// The height of the box that its letters are placed in.
    pub height: f32,
    /// Its images' paths, from its own folder.
    pub pages: BTreeMap<u16, String>,
    pub letters: HashMap<char, Letter>,
    pub kerning: HashMap<[char; 2], f32>,
}

#[derive(Clone, Copy)]
pub(crate) struct Letter {
    pub character: char,
    pub page: u16,
    pub rect: [u16; 4],
    /// From the top left of its box, with y down.
    pub offset: [f32; 2],
    pub advance: f32,
    /// In a text, its first byte.
    pub start: usize,
}

impl BitmapFont {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        check_size(name, bytes.len() as u64, MAX_BYTES)?;
        let mut font = Self::default();
        if bytes.starts_with(b"BMF") {
            font.read_binary(bytes)
                .map_err(|cause| format!("cannot read it as a BMFont: {cause}"))?;
        } else {
            font.read_text(name, &decode_text(name, bytes)?)?;
        }
        let lost = font
            .letters
            .values()
            .filter(|it| !font.pages.contains_key(&it.page));
        if let Some((letter, page)) = lost.map(|it| (it.character, it.page)).min() {
            return Err(Error::new(format!(
                "{letter:?} is on page {page}, which the font lacks"
            )));
        } else if font.letters.is_empty() || font.height < 1.0 {
            return Err("cannot read it as a BMFont: it has no `char`, or no `lineHeight`".into());
        }
        font.size = if font.size >= 1.0 {
            font.size
        } else {
            font.height
        };
        Ok(font)
    }

    fn read_binary(&mut self, bytes: &[u8]) -> bmfont_rs::Result<()> {
        let font = bmfont_rs::binary::from_bytes(bytes)?;
        (self.size, self.height) = (
            font.info.size.unsigned_abs().into(),
            font.common.line_height.into(),
        );
        self.pages = (0..).zip(font.pages).collect();
        for it in font.chars {
            let rect = [it.x, it.y, it.width, it.height].map(f32::from);
            let metrics = [it.xoffset, it.yoffset, it.xadvance, it.page.into()].map(f32::from);
            self.add_letter(it.id as f32, rect, metrics);
        }
        for it in font.kernings {
            self.add_kerning([it.first as f32, it.second as f32, it.amount.into()]);
        }
        Ok(())
    }

    fn read_text(&mut self, name: &str, text: &str) -> Result {
        if !text.trim_start().starts_with('<') {
            return text.lines().zip(1..).try_for_each(|(line, number)| {
                let (tag, rest) = line
                    .trim()
                    .split_once(char::is_whitespace)
                    .unwrap_or_default();
                let outcome = self.read_tag(tag, &|key| value_in(rest, key));
                outcome.map_err(|cause| format!("{name}:{number}: {cause}").into())
            });
        }
        let document = roxmltree::Document::parse(text.trim())
            .map_err(|cause| format!("it is not XML: {cause}"))?;
        // The format has three levels: the font, its lists and their items.
        let lists = document.root_element().children();
        for node in lists.flat_map(|list| std::iter::once(list).chain(list.children())) {
            let outcome = self.read_tag(node.tag_name().name(), &|key| node.attribute(key));
            outcome.map_err(|cause| {
                format!(
                    "{name}:{}: {cause}",
                    document.text_pos_at(node.range().start)
                )
            })?;
        }
        Ok(())
    }

    fn read_tag<'a>(&mut self, tag: &str, value: &dyn Fn(&str) -> Option<&'a str>) -> Result {
        // A key that is left out is 0.
        let number = |key: &str| -> Result<f32> {
            let text = value(key).unwrap_or("0");
            let number = text.trim().parse().ok().filter(|it: &f32| it.is_finite());
            number
                .ok_or_else(|| format!("`{key}` must be a number, and not {}", quoted(text)).into())
        };
        let four = |[a, b, c, d]: [&str; 4]| {
            Ok::<_, Error>([number(a)?, number(b)?, number(c)?, number(d)?])
        };
        match tag {
            "info" => self.size = number("size")?.abs(),
            "common" => self.height = number("lineHeight")?,
            "page" => {
                _ = self.pages.insert(
                    number("id")? as u16,
                    value("file").unwrap_or_default().into(),
                )
            }
            "char" => self.add_letter(
                number("id")?,
                four(["x", "y", "width", "height"])?,
                four(["xoffset", "yoffset", "xadvance", "page"])?,
            ),
            "kerning" => self.add_kerning([number("first")?, number("second")?, number("amount")?]),
            _ => {}
        }
        Ok(())
    }

    fn add_letter(&mut self, id: f32, rect: [f32; 4], [x, y, advance, page]: [f32; 4]) {
        let letter = character(id).map(|character| Letter {
            character,
            page: page as u16,
            rect: rect.map(|it| it as u16),
            offset: [x, y],
            advance,
            start: 0,
        });
        self.letters.extend(letter.map(|it| (it.character, it)));
    }

    fn add_kerning(&mut self, [first, second, amount]: [f32; 3]) {
        let pair = character(first).zip(character(second));
        self.kerning.extend(pair.map(|pair| (pair.into(), amount)));
    }
}

fn character(id: f32) -> Option<char> {
    char::from_u32(id as u32).filter(|_| id >= 0.0)
}

/// The value of a key in a line such as `id=0 file="a b.png"`.
fn value_in<'a>(mut rest: &'a str, wanted: &str) -> Option<&'a str> {
    loop {
        let (key, after) = rest.split_once('=')?;
        let (value, after) = match after.strip_prefix('"') {
            Some(inside) => inside.split_once('"').unwrap_or((inside, "")),
            None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
        };
        if key.split_whitespace().next_back() == Some(wanted) {
            return Some(value);
        }
        rest = after;
    }
}
