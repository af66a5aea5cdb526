//! The type scale, set in Inter.

use std::sync::{Arc, LazyLock};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId};

pub const SMALL: f32 = 11.5;
pub const BODY: f32 = 13.0;
pub const HEADING: f32 = 15.0;
pub const TITLE: f32 = 22.0;

static SEMIBOLD: LazyLock<FontFamily> = LazyLock::new(|| FontFamily::Name("semibold".into()));

pub fn regular(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn semibold(size: f32) -> FontId {
    FontId::new(size, SEMIBOLD.clone())
}

pub fn small() -> FontId {
    regular(SMALL)
}

pub fn body() -> FontId {
    regular(BODY)
}

/// Body text with emphasis.
pub fn strong() -> FontId {
    semibold(BODY)
}

pub fn heading() -> FontId {
    semibold(HEADING)
}

pub fn title() -> FontId {
    semibold(TITLE)
}

/// Adds a font for the scripts that Inter lacks. `face_index` picks a face from a collection, and is otherwise 0.
///
/// The bytes must be a valid font, such as one that a font database has parsed.
pub fn add_fallback_font(ctx: &Context, name: &str, bytes: Vec<u8>, face_index: u32) {
    let families = [FontFamily::Proportional, FontFamily::Monospace, SEMIBOLD.clone()]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    let data = FontData { index: face_index, ..FontData::from_owned(bytes) };
    ctx.add_font(FontInsert::new(name, data, families.into()));
}

pub(super) fn definitions() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let faces: [(_, _, &'static [u8]); 2] = [
        (FontFamily::Proportional, "Inter", include_bytes!("../../fonts/Inter-Regular.otf")),
        (SEMIBOLD.clone(), "Inter SemiBold", include_bytes!("../../fonts/Inter-SemiBold.otf")),
    ];
    for (family, name, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, [&[name.to_owned()], fallbacks.as_slice()].concat());
    }
    fonts
}
