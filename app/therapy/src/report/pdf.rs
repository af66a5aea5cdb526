//! Pages as a PDF, with the glyphs that they use embedded, so that its text prints anywhere and can be searched.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::{GlyphId, MetadataProvider};
use subsetter::GlyphRemapper;

use super::fonts::{FontFace, ReportFonts};
use super::layout::PAGE_SIZE_PT;
use super::shapes::{PageShape, ReportPage};
use crate::error::{RecordError, refused};

const IDENTITY: SystemInfo<'static> = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The glyphs of one face that the document uses, numbered anew, and the text that each stands for.
struct FontSubset {
    glyphs: GlyphRemapper,
    texts: BTreeMap<u16, String>,
}

pub fn write(title: &str, pages: &[ReportPage], fonts: &ReportFonts) -> Result<Vec<u8>, RecordError> {
    let (mut pdf, mut ids, mut subsets) = (Pdf::new(), Ref::new(1), BTreeMap::new());
    let contents: Vec<_> = pages.iter().map(|page| draw(page, fonts, &mut subsets)).collect();
    let mut embedded = Vec::new();
    for (face, subset) in subsets {
        embedded.push((font_name(face), embed(&mut pdf, &mut ids, face, &fonts.face(face), &subset)?));
    }
    let (tree, page_ids) = (ids.bump(), pages.iter().map(|_| ids.bump()).collect::<Vec<_>>());
    pdf.catalog(ids.bump()).pages(tree).lang(TextStr("en"));
    pdf.document_info(ids.bump()).title(TextStr(title)).producer(TextStr("Mien"));
    pdf.pages(tree).kids(page_ids.iter().copied()).count(pages.len() as i32);
    for (id, content) in page_ids.into_iter().zip(contents) {
        let (content_id, mut page) = (ids.bump(), pdf.page(id));
        page.parent(tree).media_box(Rect::new(0.0, 0.0, PAGE_SIZE_PT[0], PAGE_SIZE_PT[1])).contents(content_id);
        page.resources().fonts().pairs(embedded.iter().map(|(name, font)| (Name(name.as_bytes()), *font)));
        page.finish();
        pdf.stream(content_id, &deflated(&content)).filter(Filter::FlateDecode);
    }
    Ok(pdf.finish())
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a write to memory")
}

fn font_name(face: usize) -> String {
    format!("F{face}")
}

fn draw(page: &ReportPage, fonts: &ReportFonts, subsets: &mut BTreeMap<usize, FontSubset>) -> Vec<u8> {
    let (mut content, up) = (Content::new(), |y: f32| PAGE_SIZE_PT[1] - y);
    for shape in &page.shapes {
        let (PageShape::Text { color, .. } | PageShape::Line { color, .. } | PageShape::Dot { color, .. }) = shape;
        let [red, green, blue] = color.map(|part| f32::from(part) / 255.0);
        content.save_state().set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        match shape {
            PageShape::Text { at: [x, y], text, size, is_bold, .. } => {
                let (mut x, mut face) = (*x, None);
                content.begin_text();
                for glyph in fonts.shape(text, *is_bold) {
                    let empty = || FontSubset { glyphs: GlyphRemapper::new(), texts: BTreeMap::new() };
                    let subset = subsets.entry(glyph.face).or_insert_with(empty);
                    let id = subset.glyphs.remap(glyph.id);
                    subset.texts.entry(id).or_insert(glyph.text);
                    if face.replace(glyph.face) != Some(glyph.face) {
                        content.set_font(Name(font_name(glyph.face).as_bytes()), *size);
                    }
                    let [left, base] = [x + glyph.offset[0] * size, up(*y) + glyph.offset[1] * size]
                        .map(|at| (at * 100.0).round() / 100.0);
                    content.set_text_matrix([1.0, 0.0, 0.0, 1.0, left, base]).show(Str(&id.to_be_bytes()));
                    x += glyph.advance * size;
                }
                content.end_text();
            }
            PageShape::Line { points, width, is_dashed, .. } => {
                content.set_line_width(*width).set_dash_pattern(is_dashed.then_some(3.0), 0.0);
                for (index, &[x, y]) in points.iter().enumerate() {
                    if index == 0 {
                        content.move_to(x, up(y))
                    } else {
                        content.line_to(x, up(y))
                    };
                }
                content.stroke();
            }
            // PDF has no circles, but a line of no length with round ends is one.
            PageShape::Dot { at: [x, y], radius, .. } => {
                content.set_line_width(2.0 * radius).set_line_cap(pdf_writer::types::LineCapStyle::RoundCap);
                content.move_to(*x, up(*y)).line_to(x + 0.01, up(*y)).stroke();
            }
        }
        content.restore_state();
    }
    content.finish().into_vec()
}

/// Gives the id of the font.
fn embed(
    pdf: &mut Pdf,
    ids: &mut Ref,
    number: usize,
    face: &FontFace,
    subset: &FontSubset,
) -> Result<Ref, RecordError> {
    let program = subsetter::subset(&face.bytes, face.index, &subset.glyphs)
        .or_else(|error| refused(format!("A font cannot be put into the PDF: {error}.")))?;
    let [id, descendant, descriptor, file, unicode] = [(); 5].map(|()| ids.bump());
    // PDF measures glyphs in thousandths of an em. A subset's name begins with six capitals of its own.
    let (font, size, name) =
        (face.font(), Size::new(1000.0), format!("MIENA{}+Face{number}", char::from(b'A' + (number % 26) as u8)));
    let (name, is_cff) = (Name(name.as_bytes()), font.cff().is_ok());
    let (metrics, advances) =
        (font.metrics(size, LocationRef::default()), font.glyph_metrics(size, LocationRef::default()));

    pdf.type0_font(id)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(descendant)
        .to_unicode(unicode);
    let mut glyphs = pdf.cid_font(descendant);
    glyphs.subtype(if is_cff { CidFontType::Type0 } else { CidFontType::Type2 });
    glyphs.base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
    let widths = subset.glyphs.remapped_gids().map(|glyph| advances.advance_width(GlyphId::from(glyph)).unwrap_or(0.0));
    glyphs.widths().consecutive(0, widths);
    if !is_cff {
        glyphs.cid_to_gid_map_predefined(Name(b"Identity"));
    }
    glyphs.finish();

    let bounds = metrics.bounds.unwrap_or_default();
    let mut described = pdf.font_descriptor(descriptor);
    described.name(name).flags(FontFlags::SYMBOLIC).bbox(Rect::new(
        bounds.x_min,
        bounds.y_min,
        bounds.x_max,
        bounds.y_max,
    ));
    described.italic_angle(0.0).ascent(metrics.ascent).descent(metrics.descent).stem_v(80.0);
    described.cap_height(metrics.cap_height.unwrap_or(metrics.ascent));
    if is_cff {
        described.font_file3(file)
    } else {
        described.font_file2(file)
    };
    described.finish();

    if is_cff {
        let table = skrifa::FontRef::new(&program).ok().and_then(|font| font.table_data(skrifa::Tag::new(b"CFF ")));
        let table = table.map_or_else(|| refused("A font cannot be put into the PDF: it has no outlines."), Ok)?;
        pdf.stream(file, table.as_bytes()).pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
    } else {
        pdf.stream(file, &program);
    }
    let mut texts = UnicodeCmap::<u16>::new(Name(b"Custom"), IDENTITY);
    subset.texts.iter().for_each(|(glyph, text)| texts.pair_with_multiple(*glyph, text.chars()));
    pdf.cmap(unicode, &texts.finish());
    Ok(id)
}
