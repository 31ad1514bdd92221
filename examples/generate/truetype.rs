//! Writes the least that a TrueType font needs: polygons, a character map, and substitutions for Arabic's joining.

use glam::Vec2;

/// Its measures are in thousandths of the text's size.
#[derive(Default)]
pub struct Font {
    /// Each glyph's advance and polygons. They count from 1, since 0 stands for a missing one.
    glyphs: Vec<(f32, Vec<Vec<Vec2>>)>,
    pub characters: Vec<(char, i32)>,
    /// For the features `fina`, `init` and `medi`: a glyph and the one that replaces it, in rising order.
    pub forms: [Vec<[i32; 2]>; 3],
    /// Two glyphs and the one that replaces them, in rising order.
    pub ligatures: Vec<[i32; 3]>,
}

/// Each as 16 bits.
fn words(values: impl IntoIterator<Item = i32>) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|it| (it as u16).to_be_bytes())
        .collect()
}

/// A head, the offset of each part from its start, and the parts. `tags` go before the offsets, if there are any.
fn with_offsets(head: &[i32], tags: &[&str], parts: &[Vec<u8>]) -> Vec<u8> {
    let (mut table, mut offset) = (
        words(head.iter().copied()),
        2 * head.len() + 4 * tags.len() + 2 * parts.len(),
    );
    for (at, part) in parts.iter().enumerate() {
        table.extend(
            tags.get(at)
                .unwrap_or(&"")
                .bytes()
                .chain(words([offset as i32])),
        );
        offset += part.len();
    }
    [table, parts.concat()].concat()
}

/// A substitution's subtable, whose second word is the offset of the list of the glyphs that it covers.
fn covering(mut table: Vec<u8>, glyphs: Vec<i32>) -> Vec<u8> {
    let offset = words([table.len() as i32]);
    table[2..4].copy_from_slice(&offset);
    [table, words([1, glyphs.len() as i32]), words(glyphs)].concat()
}

impl Font {
    /// Returns the glyph's number.
    pub fn add(&mut self, advance: f32, polygons: Vec<Vec<Vec2>>) -> i32 {
        self.glyphs.push((advance, polygons));
        self.glyphs.len() as i32
    }

    pub fn into_bytes(mut self, name: &str) -> Vec<u8> {
        self.characters.sort();
        let (mut outlines, mut offsets, mut metrics) = (Vec::new(), vec![0, 0], vec![500, 0]);
        for (advance, polygons) in &self.glyphs {
            let points = Vec::from_iter(polygons.iter().flatten().map(|it| it.round().as_ivec2()));
            let [low, high] = [glam::IVec2::min, glam::IVec2::max]
                .map(|it| points.iter().copied().reduce(it).unwrap_or_default());
            let ends = polygons.iter().scan(-1, |end, it| {
                Some(std::mem::replace(end, *end + it.len() as i32) + it.len() as i32)
            });
            let steps = Vec::from_iter(points.iter().scan(glam::IVec2::ZERO, |last, &it| {
                Some(it - std::mem::replace(last, it))
            }));
            outlines.extend(words(
                [polygons.len() as i32, low.x, low.y, high.x, high.y]
                    .into_iter()
                    .chain(ends)
                    .chain([0]),
            ));
            // Every point is on the outline.
            outlines.extend(vec![1; points.len()]);
            outlines.extend(words(
                steps
                    .iter()
                    .map(|it| it.x)
                    .chain(steps.iter().map(|it| it.y)),
            ));
            outlines.resize(outlines.len().next_multiple_of(2), 0);
            offsets.push(outlines.len() as i32 / 2);
            metrics.extend([*advance as i32, low.x]);
        }
        let (count, ranges) = (self.glyphs.len() as i32 + 1, self.characters.len() as i32);
        let map = self
            .characters
            .iter()
            .flat_map(|&(it, glyph)| [0, it as i32, 0, it as i32, 0, glyph]);
        let length = 2 * name.len() as i32;
        let names = [
            0, 2, 30, 3, 1, 0x409, 1, length, 0, 3, 1, 0x409, 6, length, 0,
        ];
        let tables = [
            ("GSUB", self.substitutions()),
            (
                "cmap",
                words(
                    [
                        0,
                        1,
                        3,
                        10,
                        0,
                        12,
                        12,
                        0,
                        0,
                        16 + 12 * ranges,
                        0,
                        0,
                        0,
                        ranges,
                    ]
                    .into_iter()
                    .chain(map),
                ),
            ),
            ("glyf", outlines),
            (
                "head",
                words(
                    [
                        &[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, 1000][..],
                        &[0; 8],
                        &[-200, -600, 1400, 1100, 0, 8, 2, 0, 0],
                    ]
                    .concat(),
                ),
            ),
            (
                "hhea",
                words(
                    [
                        &[1, 0, 930, -190, 0, 1400, 0, 0, 1400, 1][..],
                        &[0; 7],
                        &[count],
                    ]
                    .concat(),
                ),
            ),
            ("hmtx", words(metrics)),
            ("loca", words(offsets)),
            (
                "maxp",
                words([&[1, 0, count, 1024, 32, 0, 0, 1][..], &[0; 8]].concat()),
            ),
            (
                "name",
                words(names.into_iter().chain(name.bytes().map(i32::from))),
            ),
            ("post", words([&[3][..], &[0; 15]].concat())),
        ];
        let (mut directory, mut data) =
            (words([1, 0, tables.len() as i32, 128, 3, 32]), Vec::new());
        for (tag, table) in &tables {
            let start = data.len();
            data.extend(table);
            data.resize(data.len().next_multiple_of(4), 0);
            let sum = data[start..]
                .as_chunks()
                .0
                .iter()
                .fold(0u32, |sum, &it| sum.wrapping_add(u32::from_be_bytes(it)));
            let numbers = [
                sum,
                (12 + 16 * tables.len() + start) as u32,
                table.len() as u32,
            ];
            directory.extend(
                tag.bytes()
                    .chain(numbers.into_iter().flat_map(u32::to_be_bytes)),
            );
        }
        [directory, data].concat()
    }

    fn substitutions(&self) -> Vec<u8> {
        let single = |pairs: &Vec<[i32; 2]>| {
            let table = words(
                [2, 0, pairs.len() as i32]
                    .into_iter()
                    .chain(pairs.iter().map(|it| it[1])),
            );
            with_offsets(
                &[1, 0, 1],
                &[],
                &[covering(table, pairs.iter().map(|it| it[0]).collect())],
            )
        };
        let by_first = Vec::from_iter(self.ligatures.chunk_by(|a, b| a[0] == b[0]));
        let set = |all: &&[[i32; 3]]| {
            with_offsets(
                &[all.len() as i32],
                &[],
                &Vec::from_iter(all.iter().map(|it| words([it[2], 2, it[1]]))),
            )
        };
        let ligatures = with_offsets(
            &[1, 0, by_first.len() as i32],
            &[],
            &Vec::from_iter(by_first.iter().map(set)),
        );
        let ligatures = with_offsets(
            &[4, 0, 1],
            &[],
            &[covering(
                ligatures,
                by_first.iter().map(|it| it[0][0]).collect(),
            )],
        );
        let lookups = Vec::from_iter(self.forms.iter().map(single).chain([ligatures]));
        let scripts = with_offsets(&[1], &["arab"], &[words([4, 0, 0, 0xffff, 4, 0, 1, 2, 3])]);
        let features = with_offsets(
            &[4],
            &["fina", "init", "medi", "rlig"],
            &[0, 1, 2, 3].map(|it| words([0, 1, it])),
        );
        with_offsets(
            &[1, 0],
            &[],
            &[scripts, features, with_offsets(&[4], &[], &lookups)],
        )
    }
}
