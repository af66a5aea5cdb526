//! Every colour, font and spacing in Mien.

pub mod font;
mod style;

use std::sync::LazyLock;

use egui::{Color32, Context};
pub use font::add_fallback_font;
pub use style::install;

/// The semantic colours of the dark or the light theme.
#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    pub is_dark: bool,
    /// Behind graphs; the deepest surface.
    pub canvas: Color32,
    pub panel: Color32,
    /// A group of controls on a panel.
    pub card: Color32,
    /// Behind text that can be edited.
    pub field: Color32,
    /// Buttons and graph nodes.
    pub raised: Color32,
    pub popup: Color32,
    pub hover: Color32,
    pub selected: Color32,
    pub border: Color32,
    pub border_strong: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    /// Text on top of [`Self::accent`].
    pub on_accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub ok: Color32,
    /// A signal above zero, and one below. See [`Self::signal`].
    pub positive: Color32,
    pub negative: Color32,
    /// The handle of a slider or a switch.
    pub knob: Color32,
    pub shadow: Color32,
    /// The paper of a sticky note.
    pub note: Color32,
    /// The floor of the stage.
    pub ground: Color32,
    pub wall: Color32,
    /// A character with no tint of its own.
    pub figure: Color32,
    /// Colours that tell things apart and mean nothing. See [`Self::category`].
    pub palette: [Color32; 8],
}

pub(crate) const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

impl Theme {
    pub const DARK: Self = Self {
        is_dark: true,
        canvas: rgb(0x14161b),
        panel: rgb(0x1c1f26),
        card: rgb(0x232731),
        field: rgb(0x14161b),
        raised: rgb(0x2a2f3b),
        popup: rgb(0x222630),
        hover: rgb(0x2f3543),
        selected: rgb(0x2e3950),
        border: rgb(0x2e333f),
        border_strong: rgb(0x485063),
        text: rgb(0xe6e9ef),
        muted: rgb(0x939bad),
        accent: rgb(0x6ca6ff),
        on_accent: rgb(0x0d1626),
        error: rgb(0xff7b7b),
        warning: rgb(0xf2b84b),
        ok: rgb(0x74d37f),
        positive: rgb(0x4fd6e0),
        negative: rgb(0xffa052),
        knob: rgb(0xffffff),
        shadow: Color32::from_black_alpha(110),
        note: rgb(0x3b3622),
        ground: rgb(0x262a33),
        wall: rgb(0x434a5b),
        figure: rgb(0x9aa3b8),
        palette: [
            rgb(0x6ca6ff),
            rgb(0xee9658),
            rgb(0x45c9a2),
            rgb(0xb78cf7),
            rgb(0xe5c558),
            rgb(0xf080ab),
            rgb(0x58c7e6),
            rgb(0xa2c963),
        ],
    };

    pub const LIGHT: Self = Self {
        is_dark: false,
        canvas: rgb(0xf2f4f8),
        panel: rgb(0xffffff),
        card: rgb(0xf2f4f8),
        field: rgb(0xffffff),
        raised: rgb(0xffffff),
        popup: rgb(0xffffff),
        hover: rgb(0xebeff6),
        selected: rgb(0xe0eafc),
        border: rgb(0xdce1ea),
        border_strong: rgb(0xb4bdcd),
        text: rgb(0x1a2030),
        muted: rgb(0x5f697d),
        accent: rgb(0x2462c9),
        on_accent: rgb(0xffffff),
        error: rgb(0xc62f3b),
        warning: rgb(0x9a5b00),
        ok: rgb(0x1a7f45),
        positive: rgb(0x06748a),
        negative: rgb(0xb34f00),
        knob: rgb(0xffffff),
        shadow: Color32::from_black_alpha(36),
        note: rgb(0xfdf3c4),
        ground: rgb(0xe7e2d7),
        wall: rgb(0xa9a59f),
        figure: rgb(0x6b7690),
        palette: [
            rgb(0x2f6fd6),
            rgb(0xc9702a),
            rgb(0x189a78),
            rgb(0x8557d1),
            rgb(0xa88710),
            rgb(0xcc4a82),
            rgb(0x1c8fb0),
            rgb(0x66912a),
        ],
    };

    /// The theme in use.
    pub fn of(ctx: &Context) -> &'static Self {
        match ctx.theme() {
            egui::Theme::Dark => &Self::DARK,
            egui::Theme::Light => &Self::LIGHT,
        }
    }

    /// The palette's colour for any index.
    pub fn category(&self, index: usize) -> Color32 {
        self.palette[index % self.palette.len()]
    }

    /// An opaque blend of `color` into the panel colour, on which [`Self::text`] stays readable.
    pub fn tint(&self, color: Color32, strength: f32) -> Color32 {
        self.panel.lerp_to_gamma(color, strength)
    }

    /// The colour of a value from -1 to 1: grey at 0, and two hues that the colour-blind can tell apart.
    pub fn signal(&self, value: f32) -> Color32 {
        let strength = if value.is_nan() { 0.0 } else { value.abs().min(1.0).sqrt() };
        let idle = self.border_strong.lerp_to_gamma(self.muted, 0.2);
        idle.lerp_to_gamma(if value < 0.0 { self.negative } else { self.positive }, strength)
    }

    /// The colour of a chance from 0 to 1: viridis, without the end that would vanish into the background.
    pub fn heat(&self, chance: f32) -> Color32 {
        static ON_DARK: LazyLock<[Color32; 256]> = LazyLock::new(|| viridis(0.15, 1.0, 0.14));
        static ON_LIGHT: LazyLock<[Color32; 256]> = LazyLock::new(|| viridis(0.08, 0.8, 0.0));
        let scale = if self.is_dark { &ON_DARK } else { &ON_LIGHT };
        // The cast saturates, and takes NaN to zero.
        scale[usize::from((chance * 255.0).round() as u8)]
    }
}

fn viridis(from: f32, to: f32, low_end_lift: f32) -> [Color32; 256] {
    std::array::from_fn(|step| {
        let t = step as f32 / 255.0;
        let color = colorous::VIRIDIS.eval_continuous(f64::from(egui::lerp(from..=to, t)));
        Color32::from_rgb(color.r, color.g, color.b).lerp_to_gamma(Color32::WHITE, low_end_lift * (1.0 - t).powi(2))
    })
}

/// Gaps and sizes, in points.
pub mod space {
    pub const XS: f32 = 4.0;
    pub const S: f32 = 8.0;
    pub const M: f32 = 12.0;
    pub const L: f32 = 16.0;
    pub const XL: f32 = 24.0;
    /// The height of a button, a field or a row.
    pub const CONTROL: f32 = 26.0;
    pub const ICON: f32 = 16.0;
    /// The corner radius of a control.
    pub const RADIUS: f32 = 6.0;
    /// The corner radius of a card or a popup.
    pub const RADIUS_LARGE: f32 = 9.0;
}
