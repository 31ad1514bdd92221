//! Writes `.aseprite` files for tests.
// The engine's tests share this file, and use a part of it.
#![allow(dead_code)]

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// A zlib stream of one block that is stored as it is.
fn zlib(bytes: &[u8]) -> Vec<u8> {
    let (low, high) = bytes.iter().fold((1, 0), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % 65_521;
        (low, (high + low) % 65_521)
    });
    let length = words(&[bytes.len() as u16, !(bytes.len() as u16)]);
    [
        &[0x78, 1, 1],
        &*length,
        bytes,
        &(high << 16 | low).to_be_bytes(),
    ]
    .concat()
}

/// A chunk or a frame.
fn block(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as u32 + 6]), words(&[kind]), body].concat()
}

/// Frame `n` lasts `n + 1` tenths of a second. In an indexed file, colour 1 is the clear one.
pub fn file([width, height]: [u16; 2], bits: u16, flags: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut header = words(&[
        0,
        0,
        0xa5e0,
        frames.len() as u16,
        width,
        height,
        bits,
        flags,
        0,
        100,
    ]);
    header.resize(128, 0);
    header[28] = 1;
    for (chunks, index) in frames.iter().zip(1u16..) {
        let start = words(&[chunks.len() as u16, index.saturating_mul(100), 0, 0, 0]);
        header.extend(block(0xf1fa, &[&start, &chunks.concat()]));
    }
    let length = longs(&[header.len() as u32]);
    header[..4].copy_from_slice(&length);
    header
}

/// `kind` is 0 for an image, 1 for a group and 2 for a tilemap of tileset 0.
pub fn layer(flags: u16, kind: u16, depth: u16, mode: u16, opacity: u8) -> Vec<u8> {
    let start = words(&[flags, kind, depth, 0, 0, mode, opacity.into(), 0]);
    block(0x2004, &[&start, &string("layer"), &[0; 4]])
}

pub fn plain_layer() -> Vec<u8> {
    layer(VISIBLE, 0, 0, 0, 255)
}

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub at: [i16; 2],
    pub opacity: u8,
    pub z_index: i16,
}

pub fn cel(layer: u16) -> Cel {
    Cel {
        layer,
        at: [0, 0],
        opacity: 255,
        z_index: 0,
    }
}

impl Cel {
    fn chunk(self, kind: u16, parts: &[&[u8]]) -> Vec<u8> {
        let place = words(&[self.layer, self.at[0] as u16, self.at[1] as u16]);
        let kind = words(&[kind, self.z_index as u16]);
        block(
            0x2005,
            &[&place, &[self.opacity], &kind, &[0; 5], &parts.concat()],
        )
    }

    pub fn raw(self, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
        self.chunk(0, &[&words(&size), pixels])
    }

    pub fn linked(self, frame: u16) -> Vec<u8> {
        self.chunk(1, &[&words(&[frame])])
    }

    pub fn image(self, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
        self.chunk(2, &[&words(&size), &zlib(pixels)])
    }

    /// The top three bits of a tile flip it in x, in y and diagonally.
    pub fn tiles(self, [columns, rows]: [u16; 2], tiles: &[u32]) -> Vec<u8> {
        let masks = longs(&[0x1fff_ffff, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(
            3,
            &[
                &words(&[columns, rows, 32]),
                &masks,
                &[0; 10],
                &zlib(&longs(tiles)),
            ],
        )
    }
}

pub fn tileset(count: u32, size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
    let (start, pixels) = (longs(&[0, 2 | 4, count]), zlib(pixels));
    let length = longs(&[pixels.len() as u32]);
    block(
        0x2023,
        &[
            &start,
            &words(&size),
            &[0; 16],
            &string("tiles"),
            &length,
            &pixels,
        ],
    )
}

pub fn palette(first: u32, colors: &[[u8; 4]]) -> Vec<u8> {
    let start = longs(&[256, first, first + colors.len() as u32 - 1, 0, 0]);
    let entry = |color: &[u8; 4]| [&words(&[1]), &color[..], &string("name")].concat();
    block(
        0x2019,
        &[&start, &Vec::from_iter(colors.iter().flat_map(entry))],
    )
}

pub fn old_palette(colors: &[[u8; 3]]) -> Vec<u8> {
    block(
        0x0004,
        &[&[1, 0, 0, colors.len() as u8], colors.as_flattened()],
    )
}

/// Each is a name, the first and last frames, a direction and a number of repeats.
pub fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Vec<u8> {
    let tag = |&(name, range, direction, repeat): &(&str, [u16; 2], u8, u16)| {
        [
            words(&range),
            vec![direction],
            words(&[repeat, 0, 0, 0, 0, 0]),
            string(name),
        ]
        .concat()
    };
    let all = Vec::from_iter(tags.iter().flat_map(tag));
    block(0x2018, &[&words(&[tags.len() as u16]), &[0; 8], &all])
}

/// Each key is a frame, and the slice's x, y, width and height from then on. All have a pivot.
pub fn slice(name: &str, keys: &[[i32; 5]]) -> Vec<u8> {
    let key = |key: &[i32; 5]| [longs(&key.map(|it| it as u32)), vec![0; 8]].concat();
    let all = Vec::from_iter(keys.iter().flat_map(key));
    block(
        0x2022,
        &[&longs(&[keys.len() as u32, 2, 0]), &string(name), &all],
    )
}
