use egui::{Align, Layout, Ui, vec2};
use mien_model::unstable::body::{Carriage, Cues, eye_height_m};
use mien_model::unstable::glam::vec3;
use mien_widgets::controls::{Button, Edit, SliderRow};
use mien_widgets::stage3d::TALKING_DISTANCE_M;
use mien_widgets::theme::space;

use super::{Desk, Form};
use crate::window::stage3d::show_figures;

/// The figure, as the simulation would pose it, and under it the conditions.
pub fn show(ui: &mut Ui, form: &Form<'_>, desk: &mut Desk) {
    let library = &form.cx.draft().motions;
    let other_m = desk.has_partner.then_some(vec3(0.0, eye_height_m(desk.is_seated), TALKING_DISTANCE_M));
    let cues = Cues { is_seated: desk.is_seated, attend_to_m: other_m, look_at_m: other_m, ..Cues::default() };
    let mut partner = Carriage::new(0);
    partner.settle(&cues, library);
    let shown = library.id(form.document.name());
    let subject = shown.map(|id| Carriage::showing(id, desk.weight as f32, desk.playhead_s as f32, &cues, library));
    let figures = subject.iter().chain(desk.has_partner.then_some(&partner));
    let poses: Vec<_> = figures.map(|figure| figure.pose(library)).collect();

    let size = ui.available_size() - vec2(0.0, space::CONTROL + space::XS);
    show_figures(ui, "figures", size.max(egui::Vec2::splat(space::CONTROL)), &poses);
    ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = space::XS;
        for (label, is_on) in [("Partner", &mut desk.has_partner), ("Seated", &mut desk.is_seated)] {
            *is_on ^= ui.add(Button::secondary(label).selected(*is_on)).clicked();
        }
        let slider = SliderRow::new("Weight", desk.weight, 0.0..=1.0).step(0.05).label_width(46.0);
        if let Some(Edit::Changed(weight) | Edit::Finished(weight)) = slider.show(ui) {
            desk.weight = weight;
        }
    });
}
