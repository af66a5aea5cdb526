//! One figure, or a few in conversation, on a plain backdrop.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::{Key, Response, Sense, Ui, WidgetType, emath::GuiRounding as _};
use glam::{Vec2, vec3};

use super::camera::{Camera, Shot, raised};
use super::figure::{Detail, Kit, Look, MAX_POSED, Model, Pose};
use super::frame::{Air, Frame, Instance, Material, Source};
use super::gpu;
use super::mesh::turn;
use crate::{Theme, access};

/// How far apart two figures stand.
pub const TALKING_DISTANCE_M: f32 = 1.2;
/// Their looks follow from these.
const NAMES: [&str; 2] = ["Ada", "Ben"];

/// How the user has turned and zoomed the camera.
#[derive(Clone, Copy, Default)]
struct Handling {
    turn_rad: egui::Vec2,
    closeness: f32,
}

/// Shows figures that face each other, labelled "Figures". A drag or the arrows orbit, the wheel or + and − zoom
/// toward the faces, and a double click or F starts again.
pub fn show_figures(ui: &mut Ui, id: egui::Id, size: egui::Vec2, poses: &[Pose]) -> Response {
    let (_, rect) = ui.allocate_space(size.clamp(egui::Vec2::splat(40.0), egui::Vec2::splat(8000.0)));
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    let response = ui.interact(rect, id, Sense::click_and_drag());
    access::label(&response, WidgetType::Other, "Figures");
    let handling = ui.data(|data| data.get_temp::<Handling>(id)).unwrap_or_default().after(&response);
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
    let shot = Shot {
        focus_m: whole.focus_m.lerp(vec3(0.0, 1.58, 0.0), 1.0 - (1.0 - handling.closeness).powi(2)),
        heading_rad: whole.heading_rad + handling.turn_rad.x,
        dip_rad: whole.dip_rad + handling.turn_rad.y,
        distance_m: whole.distance_m * 0.22_f32.powf(handling.closeness),
        ..whole
    };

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

impl Handling {
    fn after(mut self, response: &Response) -> Self {
        self.turn_rad += response.drag_delta() * 0.01;
        if response.contains_pointer() {
            self.closeness += response
                .ctx
                .input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta).y * 0.002 + input.zoom_delta().ln());
        }
        if response.has_focus() {
            let filter = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
            response.ctx.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
            let presses = |key| response.ctx.input(|input| input.num_presses(key)) as f32;
            let arrows = [(Key::ArrowLeft, Key::ArrowRight), (Key::ArrowUp, Key::ArrowDown)];
            self.turn_rad += egui::Vec2::from(arrows.map(|(more, less)| presses(more) - presses(less))) * 0.15;
            self.closeness += (presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus)) * 0.1;
            if presses(Key::F) > 0.0 {
                return Self::default();
            }
        }
        if response.double_clicked() {
            return Self::default();
        }
        self.turn_rad.y = self.turn_rad.y.clamp(-0.3, 1.3);
        Self { closeness: self.closeness.clamp(0.0, 1.0), ..self }
    }
}
