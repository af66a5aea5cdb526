//! One figure, or a few in conversation, on a plain backdrop.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Response, Ui, WidgetType};
use glam::{Vec2, vec3};

use super::camera::{Camera, Shot, raised};
use super::figure::{Detail, Kit, Look, MAX_POSED, Model, Pose};
use super::frame::{Air, Frame, Instance, Material, Source};
use super::gpu;
use super::handling::{Handling, Nudge};
use super::mesh::turn;
use crate::{Theme, access};

/// How far apart two figures stand.
pub const TALKING_DISTANCE_M: f32 = 1.2;
/// Their looks follow from these.
const NAMES: [&str; 2] = ["Ada", "Ben"];

/// Shows figures that face each other, labelled "Figures". A drag or the arrows orbit, the wheel or + and − zoom
/// toward the faces, and a double click or F starts again.
pub fn show_figures(ui: &mut Ui, id: egui::Id, size: egui::Vec2, poses: &[Pose]) -> Response {
    let response = super::allocate(ui, id, size);
    let (rect, drag, nudge) = (response.rect, response.drag_delta(), Nudge::take(&response));
    access::label(&response, WidgetType::Other, "Figures");
    if response.clicked() || response.drag_started() {
        response.request_focus();
    }
    let mut handling = ui.data(|data| data.get_temp::<Handling>(id)).unwrap_or_default();
    handling
        .follow(Vec2::new(drag.x, drag.y), Nudge { wants_fit: nudge.wants_fit || response.double_clicked(), ..nudge });
    ui.data_mut(|data| data.insert_temp(id, handling));

    let is_alone = poses.len() < 2;
    let radius_m = if is_alone { 0.0 } else { TALKING_DISTANCE_M / 2.0 * (poses.len() as f32 / 2.0).sqrt() };
    let whole = Shot {
        focus_m: vec3(0.0, 0.92, 0.0),
        heading_rad: if is_alone { PI + 0.45 } else { -FRAC_PI_2 - 0.4 },
        dip_rad: 0.1,
        distance_m: 0.0,
        field_rad: 0.5,
    };
    let corners = [-1.0, 1.0].map(|side| [-0.08, 1.95].map(|height_m| (side * (radius_m + 0.5), height_m)));
    let right = Camera::new(whole, rect).right;
    let corners = corners.as_flattened().iter().map(|&(across_m, height_m)| (right * across_m).with_y(height_m));
    let whole = whole.framing(corners, rect.aspect_ratio());
    let shot = handling.applied_to(whole, vec3(0.0, 1.58, 0.0));

    let theme = Theme::of(ui.ctx());
    let backdrop = theme.ground.lerp_to_gamma(theme.wall, if theme.is_dark { 0.8 } else { 0.0 });
    let mut frame = Frame::new(&Camera::new(shot, rect), Air { zenith: backdrop, horizon: backdrop, sight_m: 200.0 });
    let floor = Instance::new(vec3(0.0, -0.005, 0.0), Vec2::X * (radius_m + 1.3)).tinted(egui::Color32::WHITE, 0.16);
    frame.add(Material::Decal, Source::Figures, Kit::get().blot, floor);
    for (index, pose) in poses.iter().enumerate().take(MAX_POSED) {
        let facing = Vec2::from_angle(turn(index, poses.len()));
        let look = Look::of(NAMES[index % NAMES.len()]);
        Model { look, feet_m: raised(-facing * radius_m, 0.0), facing, opacity: 1.0 }.add_posed(
            &mut frame,
            pose,
            Detail::Fine,
        );
    }
    gpu::paint(ui, id, rect, frame, None);
    response
}
