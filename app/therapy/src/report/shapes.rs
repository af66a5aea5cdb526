//! What a page or a chart is drawn with. Positions are in points from the top left.

pub type Rgb = [u8; 3];

pub const INK: Rgb = [0x1a, 0x20, 0x30];
pub const GREY: Rgb = [0x5f, 0x69, 0x7d];
pub const RULE: Rgb = [0xdc, 0xe1, 0xea];
pub const BLUE: Rgb = [0x24, 0x62, 0xc9];
pub const ORANGE: Rgb = [0xb8, 0x5f, 0x1a];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReportPage {
    pub shapes: Vec<PageShape>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PageShape {
    /// One line of text. `at` is the left end of its baseline.
    Text {
        at: [f32; 2],
        text: String,
        size: f32,
        is_bold: bool,
        color: Rgb,
    },
    Line {
        points: Vec<[f32; 2]>,
        width: f32,
        is_dashed: bool,
        color: Rgb,
    },
    Dot {
        at: [f32; 2],
        radius: f32,
        color: Rgb,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub size: f32,
    pub is_bold: bool,
    pub color: Rgb,
}

impl TextStyle {
    pub const fn regular(size: f32, color: Rgb) -> Self {
        Self { size, is_bold: false, color }
    }

    pub const fn bold(size: f32, color: Rgb) -> Self {
        Self { size, is_bold: true, color }
    }

    pub fn line_height(self) -> f32 {
        self.size * 1.4
    }

    pub fn text(self, at: [f32; 2], text: &str) -> PageShape {
        PageShape::Text { at, text: text.to_owned(), size: self.size, is_bold: self.is_bold, color: self.color }
    }
}

impl PageShape {
    pub(super) fn rule(points: impl Into<Vec<[f32; 2]>>) -> Self {
        Self::Line { points: points.into(), width: 0.6, is_dashed: false, color: RULE }
    }

    /// Scaled about the origin, and then moved.
    pub(super) fn placed(mut self, scale: f32, offset: [f32; 2]) -> Self {
        let (points, size) = match &mut self {
            Self::Text { at, size, .. } | Self::Dot { at, radius: size, .. } => (std::slice::from_mut(at), size),
            Self::Line { points, width, .. } => (&mut points[..], width),
        };
        points.iter_mut().for_each(|point| *point = [0, 1].map(|axis| point[axis] * scale + offset[axis]));
        *size *= scale;
        self
    }
}

impl ReportPage {
    /// In reading order, a line to each piece.
    pub fn text(&self) -> String {
        let texts = self
            .shapes
            .iter()
            .filter_map(|shape| if let PageShape::Text { text, .. } = shape { Some(&**text) } else { None });
        texts.collect::<Vec<_>>().join("\n")
    }
}
