//! Breaks a report into lines and pages.

use super::document::{ReportBlock, ReportDocument, footer};
use super::fonts::ReportFonts;
use super::shapes::{GREY, INK, PageShape, ReportPage, TextStyle};

/// A4.
pub const PAGE_SIZE_PT: [f32; 2] = [595.0, 842.0];
pub const TEXT_WIDTH: f32 = PAGE_SIZE_PT[0] - 2.0 * MARGIN;
const MARGIN: f32 = 50.0;
const TEXT_HEIGHT: f32 = PAGE_SIZE_PT[1] - 2.0 * MARGIN - 24.0;
const CELL_PADDING: f32 = 3.0;

const TITLE: TextStyle = TextStyle::bold(19.0, INK);
const HEADING: TextStyle = TextStyle::bold(12.0, INK);
const BODY: TextStyle = TextStyle::regular(10.0, INK);
const REMARK: TextStyle = TextStyle::regular(8.5, GREY);
const CELL: TextStyle = TextStyle::regular(9.0, INK);
const COLUMN_TITLE: TextStyle = TextStyle::bold(8.0, GREY);
const FOOTER: TextStyle = TextStyle::regular(7.0, GREY);

/// Fills pages of `width` by `height` from the top.
struct Typesetter<'a> {
    fonts: &'a ReportFonts,
    width: f32,
    height: f32,
    full_pages: Vec<Vec<PageShape>>,
    shapes: Vec<PageShape>,
    y: f32,
}

pub fn pages(report: &ReportDocument, fonts: &ReportFonts) -> Vec<ReportPage> {
    let mut scale = 1.0;
    let mut pages = typeset(report, fonts, scale);
    while report.is_one_page && pages.len() > 1 {
        scale *= 0.94;
        pages = typeset(report, fonts, scale);
    }
    let count = pages.len();
    let finish = |(index, shapes): (usize, Vec<PageShape>)| {
        let mut shapes: Vec<_> = shapes.into_iter().map(|shape| shape.placed(scale, [MARGIN; 2])).collect();
        // A page that gets loose still says whose it is.
        let lines = [format!("{} · page {} of {count}", report.title, index + 1), footer()];
        let lines = lines.iter().flat_map(|line| fonts.wrap(line, FOOTER, TEXT_WIDTH));
        let top = PAGE_SIZE_PT[1] - MARGIN - 4.0;
        shapes.extend(
            lines.enumerate().map(|(row, line)| FOOTER.text([MARGIN, top + row as f32 * FOOTER.line_height()], &line)),
        );
        ReportPage { shapes }
    };
    pages.into_iter().enumerate().map(finish).collect()
}

fn typeset(report: &ReportDocument, fonts: &ReportFonts, scale: f32) -> Vec<Vec<PageShape>> {
    let (width, height) = (TEXT_WIDTH / scale, TEXT_HEIGHT / scale);
    let mut setter = Typesetter { fonts, width, height, full_pages: Vec::new(), shapes: Vec::new(), y: 0.0 };
    setter.paragraph(&report.title, TITLE);
    setter.paragraph(&report.subtitle, TextStyle { color: GREY, ..BODY });
    for (index, block) in report.blocks.iter().enumerate() {
        match block {
            ReportBlock::Heading(text) => {
                // A heading stays with the start of its section.
                let next =
                    if let Some(ReportBlock::Plot(plot)) = report.blocks.get(index + 1) { plot.height } else { 70.0 };
                setter.y += 12.0;
                setter.make_room(HEADING.line_height() + 4.0 + next);
                setter.paragraph(text, HEADING);
            }
            ReportBlock::Paragraph(text) => setter.paragraph(text, BODY),
            ReportBlock::Remark(text) => setter.paragraph(text, REMARK),
            ReportBlock::Figures(figures) => setter.figures(figures),
            ReportBlock::Table(columns, rows) => setter.table(columns, rows),
            ReportBlock::Plot(plot) => {
                setter.make_room(plot.height);
                let top = setter.y;
                setter.shapes.extend(plot.shapes(width, fonts).into_iter().map(|shape| shape.placed(1.0, [0.0, top])));
                setter.y += plot.height + 6.0;
            }
        }
    }
    setter.full_pages.push(setter.shapes);
    setter.full_pages
}

impl Typesetter<'_> {
    /// Begins a new page if this one has less room left. Says whether it did.
    fn make_room(&mut self, height: f32) -> bool {
        let is_full = self.y + height > self.height && !self.shapes.is_empty();
        if is_full {
            self.full_pages.push(std::mem::take(&mut self.shapes));
            self.y = 0.0;
        }
        is_full
    }

    fn paragraph(&mut self, text: &str, style: TextStyle) {
        for line in self.fonts.wrap(text, style, self.width) {
            self.make_room(style.line_height());
            self.shapes.push(style.text([0.0, self.y + style.size], &line));
            self.y += style.line_height();
        }
        self.y += 3.0;
    }

    fn figures(&mut self, figures: &[(&str, String)]) {
        let (gap, height) = (8.0, 42.0);
        let width = (self.width + gap) / figures.len() as f32 - gap;
        self.y += 5.0;
        self.make_room(height);
        for (index, (name, value)) in figures.iter().enumerate() {
            let (left, top) = (index as f32 * (width + gap), self.y);
            let (right, bottom) = (left + width, top + height);
            self.shapes.extend([
                PageShape::rule([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]]),
                REMARK.text([left + 8.0, top + 14.0], name),
                TextStyle::bold(15.0, INK).text([left + 8.0, top + 33.0], value),
            ]);
        }
        self.y += height + 8.0;
    }

    /// The column titles are repeated on each page. Only a very long row is broken across pages.
    fn table(&mut self, columns: &[(&str, f32)], rows: &[Vec<String>]) {
        let total: f32 = columns.iter().map(|(_, share)| share).sum();
        let widths: Vec<_> = columns.iter().map(|(_, share)| share / total * self.width).collect();
        let titles: Vec<_> = columns.iter().map(|(title, _)| (*title).to_owned()).collect();
        let titles = self.wrap_row(&titles, &widths, COLUMN_TITLE);
        let write_titles = |setter: &mut Self| {
            titles.iter().for_each(|line| setter.row_line(line, &widths, COLUMN_TITLE));
            setter.end_row();
        };
        for (index, row) in rows.iter().enumerate() {
            let lines = self.wrap_row(row, &widths, CELL);
            let kept_together = lines.len().min(12) + if index == 0 { titles.len() + 1 } else { 0 };
            if self.make_room(kept_together as f32 * CELL.line_height() + CELL_PADDING) || index == 0 {
                write_titles(self);
            }
            for line in &lines {
                if self.make_room(CELL.line_height()) {
                    write_titles(self);
                }
                self.row_line(line, &widths, CELL);
            }
            self.end_row();
        }
        self.y += 4.0;
    }

    /// Gives the row line by line, each with a piece for every column.
    fn wrap_row(&self, row: &[String], widths: &[f32], style: TextStyle) -> Vec<Vec<String>> {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(text, width)| self.fonts.wrap(text, style, width - 7.0)).collect();
        let height = cells.iter().map(Vec::len).max().unwrap_or(0);
        (0..height).map(|line| cells.iter().map(|cell| cell.get(line).cloned().unwrap_or_default()).collect()).collect()
    }

    fn row_line(&mut self, pieces: &[String], widths: &[f32], style: TextStyle) {
        let mut left = 0.0;
        for (piece, width) in pieces.iter().zip(widths) {
            self.shapes.extend((!piece.is_empty()).then(|| style.text([left, self.y + style.size], piece)));
            left += width;
        }
        self.y += style.line_height();
    }

    fn end_row(&mut self) {
        self.y += CELL_PADDING - 1.0;
        self.shapes.push(PageShape::rule([[0.0, self.y], [self.width, self.y]]));
        self.y += CELL_PADDING;
    }
}
