use super::{Font, Text};
use crate::error::Error;
use crate::limits;

fn text(text: &str) -> Text {
    Text::new(&Font::built_in(), text)
}

/// The atlas's texels under the one glyph of `letter`, row by row.
fn texels_of(letter: char) -> Vec<Vec<[u8; 4]>> {
    let text = text(&letter.to_string());
    let size = text.atlas().size();
    let extent = glam::vec2(size.width as f32, size.height as f32);
    let [first, last] = text.glyphs()[0].uv.map(|uv| (uv * extent).round().as_uvec2());
    let texels = text.atlas().levels()[0].as_chunks::<4>().0;
    let row = |y| (first.x..last.x).map(|x| texels[(y * size.width + x) as usize]).collect();
    (first.y..last.y).map(row).collect()
}

#[test]
fn the_built_in_font_writes_the_languages_of_europe() {
    let names = "Sturmwind Großknecht Hurlevent Cœur Ñandú Łódź Țară Þór Штормград Ёж Їжак Ζευς";
    let font = Font::built_in();
    let lacking: String = names.chars().filter(|&letter| !font.has(letter)).collect();
    assert_eq!(lacking, "");
}

#[test]
fn a_cyrillic_letter_is_itself() {
    assert_eq!(texels_of('А'), texels_of('A'));
    assert_ne!(texels_of('Я'), texels_of('R'));
    assert_ne!(texels_of('Я'), texels_of('?'));
}

#[test]
fn a_missing_character_is_a_question_mark_and_missing_space_is_space() {
    assert_eq!(text("a龍b"), text("a?b"));
    assert_eq!(text("a\tb\u{3000}c"), text("a b c"));
}

#[test]
fn every_letter_is_white_inside_a_whole_outline() {
    for letter in ('A'..='z').chain('А'..='я') {
        let rows = texels_of(letter);
        assert!(rows.iter().flatten().any(|texel| texel[0] > 200), "{letter} has no fill");
        for (y, row) in rows.iter().enumerate() {
            for x in (0..row.len()).filter(|&x| row[x][0] == 255) {
                let around = [row[x - 2], row[x + 2], rows[y - 2][x], rows[y + 2][x]];
                assert!(around.iter().all(|texel| texel[3] == 255), "{letter} at {x}, {y}");
            }
        }
    }
}

#[test]
fn lines_are_centred_and_stacked_from_the_top() {
    let lines = text("MMM\r\n\ni\n");
    assert_eq!(lines, text("MMM\n\ni"));
    assert_eq!(lines.size(), text("MMM").size().with_y(3.0));
    let [first, second, third, lone] = lines.glyphs() else { panic!("not four glyphs") };
    assert_eq!(first.corners[0], glam::vec2(-0.5 * lines.size().x, 3.0));
    assert_eq!(first.corners[1].x, second.corners[0].x);
    approx::assert_relative_eq!(third.corners[1].x, 0.5 * lines.size().x);
    assert_eq!(lone.corners[0].x, -lone.corners[1].x);
    assert_eq!([lone.corners[0].y, lone.corners[1].y], [1.0, 0.0]);
}

#[test]
fn a_long_text_is_cut_between_characters() {
    assert_eq!(text(&"я".repeat(10_000)).glyphs().len(), limits::NAME_LENGTH);
}

#[test]
fn a_hosts_font_has_the_characters_that_were_asked_for() {
    let font = Font::new(notosans::ITALIC_TTF, "abc龍".chars()).unwrap();
    assert!(font.has('a') && !font.has('d') && !font.has('龍'));
    assert_ne!(Text::new(&font, "a").atlas(), Font::built_in().atlas());
}

#[test]
fn a_damaged_font_is_an_error_or_a_font() {
    assert!(matches!(Font::new(b"not a font", 'a'..='z'), Err(Error::Invalid { .. })));
    // The table directory and the headers, which hold the font's scale, are at the start.
    let mut refused = 0;
    for at in 0..600 {
        let mut file = notosans::BOLD_TTF.to_vec();
        file[at] = if file[at] == 0 { 0xFF } else { 0 };
        refused += usize::from(Font::new(&file, ['g']).is_err());
    }
    assert!((1..600).contains(&refused), "{refused} were refused");
}
