//! Writes small TrueType fonts, whose glyphs are squares of one em.

/// The glyph of a plain character.
pub const SQUARE: u16 = 1;
/// The left half of that, as a layer.
pub const LEFT_HALF: u16 = 2;
/// The glyph of a coloured character. It has no outline of its own.
const COLORED: u16 = 3;
const GLYPHS: u16 = 4;
const EM: u16 = 1024;

/// The places in the palette.
pub const RED: u16 = 0;
pub const BLUE: u16 = 1;
pub const HALF_CLEAR_WHITE: u16 = 2;
pub const TEXT_COLOR: u16 = 0xffff;

pub type Table = (&'static [u8; 4], Vec<u8>);

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_be_bytes()).collect()
}

fn rectangle(width: u16) -> Vec<u8> {
    let header = words(&[1, 0, 0, width, EM, 3, 0]);
    let steps = words(&[0, 0, width, 0, 0, EM, 0, EM.wrapping_neg()]);
    [header, vec![1; 4], steps].concat()
}

/// A font with these characters. `colors` says how the coloured ones are drawn.
pub fn font(plain: &str, colored: &str, colors: Option<Table>) -> Vec<u8> {
    font_named("Q", plain, colored, colors)
}

pub fn font_named(name: &str, plain: &str, colored: &str, colors: Option<Table>) -> Vec<u8> {
    font_of_width(EM, name, plain, colored, colors)
}

/// A font on a grid of 8 to the em, whose one letter is 3 of those wide.
pub fn pixel_font() -> Vec<u8> {
    font_of_width(EM / 8 * 3, "Q", "S", "", None)
}

fn font_of_width(
    width: u16,
    name: &str,
    plain: &str,
    colored: &str,
    colors: Option<Table>,
) -> Vec<u8> {
    let plain = plain.chars().map(|it| (it, SQUARE));
    let mut characters = Vec::from_iter(plain.chain(colored.chars().map(|it| (it, COLORED))));
    characters.sort_unstable();
    let count = characters.len() as u32;
    let mut map = words(&[0, 1, 3, 10, 0, 12, 12, 0]);
    map.extend(longs(&[16 + 12 * count, 0, count]));
    for (character, glyph) in characters {
        map.extend(longs(&[character.into(), character.into(), glyph.into()]));
    }
    let half_outline = rectangle(EM).len() as u16 / 2;
    let mut head = words(&[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, EM]);
    head.extend([vec![0; 16], words(&[0, 0, EM, EM, 0, 8, 2, 0, 0])].concat());
    let length = 2 * name.len() as u16;
    let mut names = vec![
        0, 2, 30, 3, 1, 0x409, 1, length, 0, 3, 1, 0x409, 6, length, 0,
    ];
    names.extend(name.encode_utf16());
    let blue_green_red_alpha = vec![0, 0, 255, 255, 255, 0, 0, 255, 255, 255, 255, 128];
    let mut tables: Vec<Table> = vec![
        (
            b"CPAL",
            [words(&[0, 3, 1, 3, 0, 14, 0]), blue_green_red_alpha].concat(),
        ),
        (b"cmap", map),
        (b"glyf", [rectangle(width), rectangle(EM / 2)].concat()),
        (b"head", head),
        (
            b"hhea",
            [words(&[1, 0, EM, 0, 0, EM]), vec![0; 22], words(&[1])].concat(),
        ),
        (b"hmtx", words(&[EM, 0, 0, 0, 0])),
        (b"loca", words(&[0, 0, 1, 2, 2].map(|it| it * half_outline))),
        (
            b"maxp",
            [words(&[1, 0, GLYPHS, 4, 1, 0, 0, 2]), vec![0; 16]].concat(),
        ),
        (b"name", words(&names)),
    ];
    tables.extend(colors);
    tables.sort_unstable();

    let (mut file, mut bodies) = (words(&[1, 0, tables.len() as u16, 0, 0, 0]), Vec::new());
    for (tag, body) in &tables {
        let offset = 12 + 16 * tables.len() + bodies.len();
        file.extend(*tag);
        file.extend(longs(&[0, offset as u32, body.len() as u32]));
        bodies.extend(body);
        bodies.resize(bodies.len().next_multiple_of(4), 0u8);
    }
    [file, bodies].concat()
}

/// `COLR` version 0: each layer's glyph and colour, from the bottom.
pub fn layers(layers: &[[u16; 2]]) -> Option<Table> {
    let count = layers.len() as u16;
    let header = words(&[0, 1, 0, 14, 0, 20, count, COLORED, 0, count]);
    Some((b"COLR", [header, words(layers.as_flattened())].concat()))
}

/// `COLR` version 1.
pub fn painted(paint: Vec<u8>) -> Option<Table> {
    let header = [words(&[1, 0, 0, 0, 0, 0, 0]), longs(&[34, 0, 0, 0, 0])].concat();
    let list = words(&[0, 1, COLORED, 0, 10]);
    Some((b"COLR", [header, list, paint].concat()))
}

/// A paint of this format, with its fields and then the one thing that it points to.
fn paint(format: u8, fields: &[u16], inner: Vec<u8>) -> Vec<u8> {
    let offset = 4 + 2 * fields.len() as u8;
    [vec![format, 0, 0, offset], words(fields), inner].concat()
}

/// 1 in the fonts' fixed point.
const ONE: u16 = 1 << 14;

pub fn solid(color: u16) -> Vec<u8> {
    [vec![2], words(&[color, ONE])].concat()
}

/// From the left of the em to its right.
pub fn gradient(from: u16, to: u16) -> Vec<u8> {
    let stops = [vec![0], words(&[2, 0, from, ONE, ONE, to, ONE])].concat();
    paint(4, &[0, 0, EM, 0, 0, EM], stops)
}

pub fn within(glyph: u16, inner: Vec<u8>) -> Vec<u8> {
    paint(10, &[glyph], inner)
}

pub fn moved_right_by_half(inner: Vec<u8>) -> Vec<u8> {
    paint(14, &[EM / 2, 0], inner)
}

/// A paint that is the coloured glyph itself.
pub fn endless() -> Vec<u8> {
    [vec![11], words(&[COLORED])].concat()
}

/// `sbix`: a bitmap of 64 pixels to the em, whose left half is this colour, and the rest clear black.
pub fn bitmap(rgba: [u8; 4]) -> Option<Table> {
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, 64, 64);
    encoder.set_color(png::ColorType::Rgba);
    let row = [rgba.repeat(32), vec![0; 4 * 32]].concat();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&row.repeat(64)).unwrap();
    writer.finish().unwrap();
    let offsets = longs(&[24, 24, 24, 24, 32 + image.len() as u32]);
    let header = words(&[1, 1, 0, 1, 0, 12, 64, 72]);
    let table = [header, offsets, words(&[0, 0]), b"png ".to_vec(), image];
    Some((b"sbix", table.concat()))
}
