//! A report's pages, shown in the window so that reading one leaves no plain file behind.

use egui::{Align2, Color32, Rect, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use mien_therapy::Client;
use mien_therapy::report::{PAGE_SIZE_PT, PageShape, ReportKind, ReportPage};
use mien_widgets::controls::{Button, hint};
use mien_widgets::theme::{font, space};
use mien_widgets::{Icon, Theme};

use super::parts;
use super::request::PageRequest;
use crate::window::shared::ui_helpers;

const WIDEST_PAGE: f32 = 840.0;
/// How far Inter's line reaches above its baseline, in ems.
const ASCENT: f32 = 0.969;

pub struct ReportView {
    pub client: Client,
    pub kind: ReportKind,
    pub title: String,
    pub pages: Vec<ReportPage>,
}

impl ReportView {
    /// Also says whether it is to be closed.
    pub fn show(&self, ui: &mut Ui) -> (Option<PageRequest>, bool) {
        parts::sheet(ui, "report", ui.available_rect_before_wrap(), |ui| {
            let (is_saved, is_closed) = ui_helpers::from_right(ui, |ui| {
                let is_saved =
                    ui.add(Button::primary("Save as PDF and HTML…").tooltip("To print, or to pass on")).clicked();
                hint(ui, "A saved copy is not encrypted.");
                ui_helpers::from_left(ui, |ui| {
                    let is_closed = ui.add(Button::link("Back").with_icon(Icon::ChevronLeft)).clicked();
                    ui_helpers::title(ui, &self.title);
                    (is_saved, is_closed)
                })
            });
            ui.push_id(&self.title, |ui| {
                parts::scroll(ui, |ui| self.pages.iter().for_each(|page| show_page(ui, page)))
            });
            (is_saved.then(|| PageRequest::Export(self.client.clone(), Some(self.kind.clone()))), is_closed)
        })
    }
}

fn show_page(ui: &mut Ui, page: &ReportPage) {
    let scale = ui.available_width().min(WIDEST_PAGE) / PAGE_SIZE_PT[0];
    let size = egui::Vec2::from(PAGE_SIZE_PT) * scale;
    let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), size.y), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, page.text()));
    if !ui.is_rect_visible(row) {
        return;
    }
    let (painter, paper) = (ui.painter(), Rect::from_center_size(row.center(), size));
    painter.rect(paper, space::XS, Color32::WHITE, Stroke::new(1.0, Theme::of(ui.ctx()).border), StrokeKind::Inside);
    let place = |&[x, y]: &[f32; 2]| paper.min + vec2(x, y) * scale;
    let ink = |&[red, green, blue]: &[u8; 3]| Color32::from_rgb(red, green, blue);
    for shape in &page.shapes {
        match shape {
            PageShape::Text { at, text, size, is_bold, color } => {
                let font = if *is_bold { font::semibold(size * scale) } else { font::regular(size * scale) };
                painter.text(place(at) - vec2(0.0, ASCENT * size * scale), Align2::LEFT_TOP, text, font, ink(color));
            }
            PageShape::Line { points, width, is_dashed, color } => {
                let (points, stroke) =
                    (points.iter().map(place).collect::<Vec<_>>(), Stroke::new(width * scale, ink(color)));
                if *is_dashed {
                    painter.extend(Shape::dashed_line(&points, stroke, 3.0 * scale, 3.0 * scale));
                } else {
                    painter.line(points, stroke);
                }
            }
            PageShape::Dot { at, radius, color } => _ = painter.circle_filled(place(at), radius * scale, ink(color)),
        }
    }
}
