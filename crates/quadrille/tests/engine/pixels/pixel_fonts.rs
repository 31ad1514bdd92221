//! Bitmap fonts and pixel fonts, which stay crisp.

use super::*;
use crate::Folder;

const TEXT: &str = "info face=\"Two\" size=-2 spacing=-2,-2 unicode=1\r\ncommon lineHeight=2 base=2 scaleW=4 scaleH=2 pages=1\r\n\
    page id=0 file=\"page.png\"\r\nchars count=9\r\n\
    char id=65 x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=3.0 page=0 chnl=15 letter=\"\"\"\r\n\
    char id=63 x=2 y=0 width=1 height=1 xoffset=0 yoffset=1 xadvance=2 page=0 chnl=15\r\n\
    char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=1 page=0 chnl=15\r\n\
    char id=-1 x=0 y=0 width=2 height=2 xadvance=3\r\nkernings count=-1\r\n\
    kerning first=65 second=65 amount=-1\r\n";
const XML: &str = r#"<?xml version="1.0"?><font><info face="Two" size="2"/><common lineHeight="2" base="2" scaleW="4" scaleH="2" pages="1"/>
    <pages><page id="0" file="page.png"/></pages><chars count="3">
    <char id="65" x="0" y="0" width="2" height="2" xoffset="0" yoffset="0" xadvance="3" page="0" chnl="15"/>
    <char id="63" x="2" y="0" width="1" height="1" xoffset="0" yoffset="1" xadvance="2" page="0" chnl="15"/>
    <char id="32" x="0" y="0" width="0" height="0" xoffset="0" yoffset="0" xadvance="1" page="0" chnl="15"/>
    </chars><kernings count="1"><kerning first="65" second="65" amount="-1"/></kernings></font>"#;

fn written(font: (&str, &[u8]), text: Text, [width, height]: [u32; 2]) -> Game {
    let folder = Folder::with(&[]);
    folder.write(font.0, font.1);
    let app = App::new("")
        .window_size(width, height)
        .setup(files_in(&folder));
    let place = (
        Position::new(0.3, 0.2),
        Size::new(width as f32, height as f32),
    );
    let mut game = app.spawn((place, text.with_font(font.0))).start().unwrap();
    game.assets().insert("page.png", image(&["w r ", "ww  "]));
    game.draw_still().unwrap();
    game
}

fn tight(string: &str, size: f32) -> Text {
    let mut text = Text::new(string).with_size(size);
    text.line_height = 1.0;
    text
}

#[test]
fn a_bitmap_font_is_kerned_wrapped_aligned_and_magnified() {
    for file in [TEXT, XML] {
        let font = ("two.fnt", file.as_bytes());
        let mut game = written(
            font,
            tight("AA\tAé", 2.0).with_align(Align::Right, VAlign::Top),
            [7, 4],
        );
        assert_eq!(
            rows(&picture_of(&mut game)),
            ["..w.w..", "..wwww.", "..w....", "..ww.r."]
        );
        let mut game = written(font, tight("A", 4.0), [6, 4]);
        assert_eq!(
            rows(&picture_of(&mut game)),
            ["ww....", "ww....", "wwww..", "wwww.."]
        );
    }
}

#[test]
fn a_broken_bitmap_font_is_reported_and_the_text_is_still_drawn() {
    let wrong_page = TEXT.replace("page=0", "page=4");
    for (file, cause) in [
        (&*wrong_page, "is on page 4"),
        ("char id=x", "two.fnt:1: `id` must be a number"),
        ("", "BMFont"),
    ] {
        let mut game = written(("two.fnt", file.as_bytes()), tight("A", 16.0), [20, 20]);
        let problems = game.problems().concat();
        assert!(
            problems.contains("two.fnt") && problems.contains(cause),
            "{problems}"
        );
        assert_eq!(game.draw_still().unwrap().quads().len(), 1);
    }
}

#[test]
fn a_pixel_font_has_no_soft_edge_at_any_size_or_place() {
    for size in [8.0, 12.0, 24.0] {
        let font = font_files::pixel_font();
        let picture = picture_of(&mut written(
            ("pixel.ttf", &font),
            tight("SS", size).with_align(Align::Center, VAlign::Middle),
            [55, 29],
        ));
        let lit = pixels(&picture).filter(|it| it.2 != Color::BLACK);
        let lit = Vec::from_iter(lit.map(|it| it.2));
        assert!(
            lit.iter().all(|&color| color == Color::WHITE),
            "{:#?}",
            rows(&picture)
        );
        assert!((lit.len() as f32 - 2.0 * size * size * 3.0 / 8.0).abs() <= size % 8.0 * 3.0);
    }
}

#[test]
fn a_binary_bitmap_font_reads_as_the_text_does() {
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes()));
    let blocks = [
        [words(&[2, 0, 100, 1, 0, 0, 0]), b"Two\0".to_vec()].concat(),
        [words(&[2, 2, 4, 2, 1]), vec![0; 5]].concat(),
        b"page.png\0".to_vec(),
        words(&[65, 0, 0, 0, 2, 2, 0, 0, 3, 15 << 8]),
    ];
    let mut file = b"BMF\x03".to_vec();
    for (block, kind) in blocks.iter().zip(1..) {
        file.extend([&[kind][..], &(block.len() as u32).to_le_bytes(), block].concat());
    }
    let mut game = written(("two.fnt", &file), tight("AA", 2.0), [6, 2]);
    assert_eq!(rows(&picture_of(&mut game)), ["w..w..", "ww.ww."]);
}
