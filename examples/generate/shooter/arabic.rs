//! A font of Arabic, with no vowel marks. A letter is a body and its dots, in each form that joining gives it.

use glam::{Vec2, vec2};

use crate::strokes::Strokes;
use crate::truetype::Font;

/// Its path, on a baseline at y = 6; the x at which it joins the letter before; and the x, and the ys above and below it, of its dots.
#[derive(Clone, Copy)]
struct Body(&'static str, f32, [f32; 3]);

const ALEF: Body = Body("10 16", 1.0, [1.0, -1.6, 8.2]);
const TOOTH: Body = Body("06 26 26 24", 2.0, [1.6, 2.2, 7.8]);
const BEH: Body = Body("14 15 26 36 76 76 74", 7.0, [4.0, 3.0, 7.8]);
const NOON: Body = Body("15 18 39 58 66 64", 6.0, [3.5, 3.5, 0.0]);
const YEH: Body = Body("76 56 57 78 49 18 15", 7.0, [3.0, 4.0, 10.5]);
const YEH_ALONE: Body = Body("73 53 45 77 68 39 18 15", 7.0, [2.5, 3.0, 10.5]);
const HAH: [Body; 2] = [
    Body("06 66 66 44 23 14", 6.0, [3.0, 1.4, 7.8]),
    Body("14 23 44 66 66 26 18 2a 6a", 6.0, [3.8, 1.4, 8.0]),
];
const DAL: Body = Body("16 56 56 44 33", 5.0, [2.8, 1.2, 0.0]);
const REH: Body = Body("44 46 38 19", 4.0, [3.8, 2.2, 0.0]);
const SEEN: [Body; 2] = [
    Body("06 66 66 64; 44 46; 24 26", 6.0, [4.0, 2.2, 0.0]),
    Body(
        "15 18 39 58 56 54; 56 96 96 94; 74 76",
        9.0,
        [7.0, 2.2, 0.0],
    ),
];
const SAD: [Body; 2] = [
    Body("06 86 86 84 63 36; 24 26", 8.0, [6.0, 1.3, 0.0]),
    Body(
        "15 18 39 58 56 54; 56 b6 b6 b4 93 66",
        11.0,
        [9.0, 1.3, 0.0],
    ),
];
const TAH: [Body; 2] = [
    Body("06 76 76 74 53 26; 20 26", 7.0, [5.0, 1.3, 0.0]),
    Body("16 76 76 74 53 26; 20 26", 7.0, [5.0, 1.3, 0.0]),
];
const AIN: [Body; 4] = [
    Body("66 26 18 2a 6a; 36 24 33 53", 6.0, [3.5, 1.3, 0.0]),
    Body(
        "36 53 53 13 13 36 36 66; 36 17 19 3a 6a",
        6.0,
        [3.0, 1.3, 0.0],
    ),
    Body("06 56; 36 24 33 53", 5.0, [3.5, 1.3, 0.0]),
    Body("06 36 36 53 53 13 13 36 36 56", 5.0, [3.0, 1.3, 0.0]),
];
const LOOP: Body = Body("06 46 46 43 32 13 24 44", 4.0, [2.7, 0.4, 0.0]);
const FEH: Body = Body("14 15 26 36 86 86 83 72 53 64 84", 8.0, [6.7, 0.4, 0.0]);
const QAF: Body = Body("15 18 39 68 76 74 63 44 56 76", 7.0, [5.7, 1.3, 0.0]);
const KAF: [Body; 2] = [
    Body("06 56 56 55 13 13 50", 5.0, [0.0; 3]),
    Body("14 15 26 36 76 76 70; 51 32 53 34", 7.0, [0.0; 3]),
];
const LAM: [Body; 2] = [
    Body("06 26 26 20", 2.0, [0.0; 3]),
    Body("15 18 39 58 66 60", 6.0, [0.0; 3]),
];
const MEEM: [Body; 2] = [
    Body("06 56 56 54 43 24 26", 5.0, [0.0; 3]),
    Body("1a 16 16 56 56 54 43 24 26", 5.0, [0.0; 3]),
];
const HEH: [Body; 3] = [
    Body("32 15 26 46 55 32", 5.0, [3.0, 0.4, 0.0]),
    Body("56 45 42 42 14 25 45", 5.0, [3.0, 0.4, 0.0]),
    Body("06 66 66 64 31; 26 14 33 44 36", 6.0, [0.0; 3]),
];
const WAW: Body = Body("19 48 56 54 43 24 36 56", 5.0, [3.6, 0.8, 0.0]);
const LAM_ALEF: Body = Body("50 56 56 16; 11 36", 5.0, [1.2, -0.8, 8.2]);
const HAMZA: &str = "43 23 14 36; 16 46";

#[derive(Clone, Copy)]
enum Mark {
    None,
    /// This many dots: above, or if negative below.
    Dots(i32),
    HamzaAbove,
    HamzaBelow,
}

/// The bodies of a letter that is alone, last, first and in the middle. One that joins nothing after it has two.
fn letters() -> Vec<(char, Mark, Vec<Body>)> {
    use Mark::*;
    let joining = |[before, last]: [Body; 2]| vec![last, last, before, before];
    let (alef, yeh) = (vec![ALEF; 2], vec![YEH_ALONE, YEH, TOOTH, TOOTH]);
    let groups: [(&str, &[Mark], Vec<Body>); 19] = [
        ("اأإ", &[None, HamzaAbove, HamzaBelow], alef),
        ("بتث", &[Dots(-1), Dots(2), Dots(3)], joining([TOOTH, BEH])),
        ("جحخ", &[Dots(-1), None, Dots(1)], joining(HAH)),
        ("دذ", &[None, Dots(1)], vec![DAL; 2]),
        ("رز", &[None, Dots(1)], vec![REH; 2]),
        ("سش", &[None, Dots(3)], joining(SEEN)),
        ("صض", &[None, Dots(1)], joining(SAD)),
        ("طظ", &[None, Dots(1)], joining(TAH)),
        ("عغ", &[None, Dots(1)], AIN.into()),
        ("ف", &[Dots(1)], joining([LOOP, FEH])),
        ("ق", &[Dots(2)], joining([LOOP, QAF])),
        ("ك", &[None], joining(KAF)),
        ("ل", &[None], joining(LAM)),
        ("م", &[None], joining(MEEM)),
        ("ن", &[Dots(1)], joining([TOOTH, NOON])),
        ("ه", &[None], vec![HEH[0], HEH[1], HEH[2], HEH[2]]),
        ("ة", &[Dots(2)], HEH[..2].into()),
        ("وؤ", &[None, HamzaAbove], vec![WAW; 2]),
        ("يىئ", &[Dots(-2), None, HamzaAbove], yeh),
    ];
    let each = groups.into_iter().flat_map(|(all, marks, bodies)| {
        all.chars()
            .zip(marks)
            .map(move |it| (it.0, *it.1, bodies.clone()))
    });
    let alone = [
        ('ء', HAMZA, 4.0),
        ('،', "26; 26 14 23", 2.0),
        ('؟', "42 30 11 12 34; 36", 4.0),
    ];
    each.chain(alone.map(|it| (it.0, None, vec![Body(it.1, it.2, [0.0; 3])])))
        .collect()
}

fn add(
    font: &mut Font,
    Body(path, right, [x, above, below]): Body,
    mark: Mark,
    joins_right: bool,
) -> i32 {
    let hamza = |y: f32| Strokes::parse(HAMZA).placed(Vec2::splat(0.5), vec2(x - 1.25, y - 2.3));
    let mut strokes = Strokes::parse(path).and(match mark {
        Mark::None => Strokes::default(),
        Mark::HamzaAbove => hamza(above),
        Mark::HamzaBelow => hamza(below),
        Mark::Dots(count) => {
            let dots =
                Strokes::parse(["11", "01; 21", "01; 21; 10"][count.unsigned_abs() as usize - 1]);
            dots.placed(
                [0.7, 1.2],
                vec2(x - 0.7, if count > 0 { above } else { below } - 1.2),
            )
        }
    });
    if joins_right {
        strokes = strokes.and(Strokes::parse("06 16").placed(Vec2::ONE, Vec2::X * right));
    }
    font.add(
        (right + 1.0) * 105.0,
        strokes
            .placed([105.0, -110.0], vec2(0.0, 700.0))
            .outlines(36.0),
    )
}

pub fn font() -> Vec<u8> {
    let (mut font, mut all) = (Font::default(), Vec::new());
    for (letter, mark, bodies) in letters() {
        let glyphs = Vec::from_iter(
            bodies
                .iter()
                .enumerate()
                .map(|(form, &body)| add(&mut font, body, mark, form % 2 == 1)),
        );
        font.characters.push((letter, glyphs[0]));
        font.forms
            .iter_mut()
            .zip(&glyphs[1..])
            .for_each(|(forms, &glyph)| forms.push([glyphs[0], glyph]));
        all.push((letter, mark, glyphs));
    }
    for (_, _, lam) in all.iter().filter(|it| it.0 == 'ل') {
        for form in [2, 3] {
            for (_, mark, alef) in &all[..3] {
                let both = add(&mut font, LAM_ALEF, *mark, form == 3);
                font.ligatures.push([lam[form], alef[1], both]);
            }
        }
    }
    font.into_bytes("ShooterArabic")
}
