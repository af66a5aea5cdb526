//! Thousands of round dots of one size. Each is a textured square, which takes a sixth of a soft-edged polygon's data.

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Context, Id, Mesh, Painter, Pos2, TextureHandle, TextureOptions, pos2, vec2};

/// A larger dot is stretched, which only softens its edge.
const MAX_DIAMETER_PX: f32 = 64.0;

/// The radius is in points. Room is made at once for `count` dots.
pub fn paint(painter: &Painter, radius: f32, count: usize, dots: impl Iterator<Item = (Pos2, Color32)>) {
    let diameter_px = (2.0 * radius * painter.pixels_per_point()).round().clamp(2.0, MAX_DIAMETER_PX);
    let mut mesh = Mesh::with_texture(disc(painter.ctx(), diameter_px as usize).id());
    mesh.reserve_vertices(4 * count);
    let reach = radius * (diameter_px + 2.0) / diameter_px;
    let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)];
    let corners = corners.map(|(u, v)| (vec2(2.0 * u - 1.0, 2.0 * v - 1.0) * reach, pos2(u, v)));
    for (center, color) in dots {
        mesh.vertices.extend(corners.map(|(offset, uv)| Vertex { pos: center + offset, uv, color }));
    }
    let squares = (0..mesh.vertices.len() as u32 / 4).map(|dot| [0, 1, 2, 2, 1, 3].map(|corner| 4 * dot + corner));
    mesh.indices = squares.collect::<Vec<_>>().into_flattened();
    if !mesh.is_empty() {
        painter.add(mesh);
    }
}

/// A white disc with a clear pixel all round it.
fn disc(ctx: &Context, diameter_px: usize) -> TextureHandle {
    let (id, side) = (Id::new(("dot", diameter_px)), diameter_px + 2);
    ctx.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let pixel = |index: usize| {
            let offset =
                vec2((index % side) as f32, (index / side) as f32) - egui::Vec2::splat((side - 1) as f32 / 2.0);
            let cover = (diameter_px as f32 / 2.0 + 0.5 - offset.length()).clamp(0.0, 1.0);
            Color32::from_white_alpha((255.0 * cover).round() as u8)
        };
        let image = ColorImage::new([side; 2], (0..side * side).map(pixel).collect());
        let texture = ctx.load_texture("dot", image, TextureOptions::LINEAR);
        ctx.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    })
}
