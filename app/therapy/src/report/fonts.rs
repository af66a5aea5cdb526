//! Measures and shapes text. Inter is built in, and other scripts come from the computer's fonts.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use harfrust::{Direction, ShapeOptions, ShaperData, UnicodeBuffer};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};
use unicode_bidi::{BidiInfo, Level};

use super::shapes::TextStyle;

/// The regular weight, and then the bold.
static BUILT_IN: [&[u8]; 2] = [
    include_bytes!("../../../../widgets/fonts/Inter-Regular.otf"),
    include_bytes!("../../../../widgets/fonts/Inter-SemiBold.otf"),
];

pub struct ReportFonts {
    faces: RefCell<Vec<Rc<FontFace>>>,
    /// Which face has a character that Inter lacks, if any does.
    fallbacks: RefCell<BTreeMap<char, Option<usize>>>,
    /// In ems, by word and boldness.
    widths: RefCell<BTreeMap<(String, bool), f32>>,
}

pub struct FontFace {
    pub bytes: Cow<'static, [u8]>,
    /// Within a font collection.
    pub index: u32,
    shaper_data: ShaperData,
}

/// Lengths are in ems.
pub struct ShapedGlyph {
    pub face: usize,
    pub id: u16,
    pub advance: f32,
    pub offset: [f32; 2],
    /// What a reader gets who copies it.
    pub text: String,
}

impl FontFace {
    fn new(bytes: Cow<'static, [u8]>, index: u32) -> Option<Rc<Self>> {
        let shaper_data = ShaperData::new(&FontRef::from_index(&bytes, index).ok()?);
        Some(Rc::new(Self { bytes, index, shaper_data }))
    }

    pub fn font(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, self.index).expect("a font that was read before")
    }

    pub fn units_per_em(&self) -> f32 {
        self.font().head().map_or(1000, |head| head.units_per_em()).into()
    }

    fn has(&self, letter: char) -> bool {
        self.font().charmap().map(letter).is_some()
    }
}

impl Default for ReportFonts {
    fn default() -> Self {
        let faces = BUILT_IN.into_iter().filter_map(|bytes| FontFace::new(bytes.into(), 0)).collect();
        Self { faces: RefCell::new(faces), fallbacks: RefCell::default(), widths: RefCell::default() }
    }
}

impl ReportFonts {
    pub fn face(&self, index: usize) -> Rc<FontFace> {
        self.faces.borrow()[index].clone()
    }

    pub fn width(&self, text: &str, style: TextStyle) -> f32 {
        let of_word = |word: &str| {
            let measure = || self.shape(word, style.is_bold).iter().map(|glyph| glyph.advance).sum();
            *self.widths.borrow_mut().entry((word.to_owned(), style.is_bold)).or_insert_with(measure)
        };
        text.split_inclusive(' ').map(of_word).sum::<f32>() * style.size
    }

    /// Breaks at spaces, and within a word that is wider than a line.
    pub fn wrap(&self, text: &str, style: TextStyle, width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.split('\n') {
            let (paragraph, mut line, mut used) = (paragraph.replace(char::is_control, " "), String::new(), 0.0);
            for word in paragraph.split_inclusive(' ') {
                let is_too_wide = self.width(word.trim_end(), style) > width;
                let pieces = if is_too_wide { word.split_inclusive(|_: char| true).collect() } else { vec![word] };
                for piece in pieces {
                    if !line.is_empty() && used + self.width(piece.trim_end(), style) > width {
                        lines.push(std::mem::take(&mut line));
                        used = 0.0;
                    }
                    line.push_str(piece);
                    used += self.width(piece, style);
                }
            }
            lines.push(line);
        }
        lines.into_iter().map(|line| line.trim_end().to_owned()).collect()
    }

    /// From left to right. A character that no font has is written as its code, such as "[U+1F600]".
    pub fn shape(&self, line: &str, is_bold: bool) -> Vec<ShapedGlyph> {
        let spelled = |letter: char| match self.face_for(letter, is_bold) {
            Some(_) => letter.to_string(),
            None => format!("[U+{:04X}]", u32::from(letter)),
        };
        let line: String = line.chars().map(spelled).collect();
        let (bidi, mut glyphs) = (BidiInfo::new(&line, Some(Level::ltr())), Vec::new());
        for paragraph in &bidi.paragraphs {
            let (levels, runs) = bidi.visual_runs(paragraph, paragraph.range.clone());
            for run in runs {
                let is_rtl = levels[run.start].is_rtl();
                let letters: Vec<_> =
                    line[run].chars().map(|letter| (self.face_for(letter, is_bold).unwrap_or(0), letter)).collect();
                let mut spans: Vec<_> = letters.chunk_by(|a, b| a.0 == b.0).collect();
                if is_rtl {
                    spans.reverse();
                }
                for span in spans {
                    glyphs.extend(self.shape_span(
                        span[0].0,
                        &span.iter().map(|(_, letter)| letter).collect::<String>(),
                        is_rtl,
                    ));
                }
            }
        }
        glyphs
    }

    fn shape_span(&self, face_index: usize, text: &str, is_rtl: bool) -> Vec<ShapedGlyph> {
        let (face, mut buffer) = (self.face(face_index), UnicodeBuffer::new());
        buffer.push_str(text);
        buffer.set_direction(if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        let (font, em) = (face.font(), face.units_per_em());
        let shaped = face.shaper_data.shaper(&font).build().shape(buffer, ShapeOptions::new());
        let starts = || shaped.glyph_infos().iter().map(|glyph| glyph.cluster as usize);
        let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions()).map(|(glyph, place)| {
            let start = glyph.cluster as usize;
            ShapedGlyph {
                face: face_index,
                id: glyph.glyph_id as u16,
                advance: place.x_advance as f32 / em,
                offset: [place.x_offset as f32 / em, place.y_offset as f32 / em],
                text: text[start..starts().filter(|&other| other > start).min().unwrap_or(text.len())].to_owned(),
            }
        });
        glyphs.collect()
    }

    fn face_for(&self, letter: char, is_bold: bool) -> Option<usize> {
        let built_in = usize::from(is_bold);
        if letter.is_ascii() || self.face(built_in).has(letter) {
            return Some(built_in);
        }
        *self.fallbacks.borrow_mut().entry(letter).or_insert_with(|| {
            let mut faces = self.faces.borrow_mut();
            faces.iter().position(|face| face.has(letter)).or_else(|| {
                faces.push(system_face(letter)?);
                Some(faces.len() - 1)
            })
        })
    }
}

/// The plainest of the computer's fonts that has the character and can go into a PDF.
fn system_face(letter: char) -> Option<Rc<FontFace>> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let mut faces: Vec<_> = system.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        (face.weight.0.abs_diff(fontdb::Weight::NORMAL.0), face.monospaced, !name.contains("Sans"), name)
    });
    faces.into_iter().find_map(|face| {
        let load = |bytes: &[u8], index| {
            let font = FontRef::from_index(bytes, index).ok().filter(|font| font.colr().is_err())?;
            let glyph = font.charmap().map(letter)?.to_u32() as u16;
            subsetter::subset(bytes, index, &subsetter::GlyphRemapper::new_from_glyphs(&[glyph])).ok()?;
            FontFace::new(bytes.to_vec().into(), index)
        };
        system.with_face_data(face.id, load)?
    })
}
