//! A response curve whose points can be dragged.

use egui::{
    Align2, CursorIcon, PointerButton, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetType, pos2, vec2,
};

use crate::input::accessibility;
use crate::input::pointer::{PointerStep, PointerTracker};
use crate::theme::{font, space};
use crate::{Theme, text};

const HEIGHT: f32 = 170.0;
const REACH: f32 = 10.0;

/// Points are `[in, out]`, and are given by their index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CurveEdit {
    Dragging(usize, [f64; 2]),
    Dropped(usize, [f64; 2]),
    /// Escape was pressed during a drag.
    Cancelled,
    Add([f64; 2]),
    Remove(usize),
}

/// The range of each axis, and the plot's rectangle on screen.
#[derive(Clone, Copy)]
struct CurveAxes {
    ranges: [[f64; 2]; 2],
    rect: Rect,
}

#[derive(Clone, Default)]
struct CurveDrag {
    pointer: PointerTracker,
    /// The dragged point. The axes are frozen during the drag, or rescaling would move the point away from the pointer.
    held: Option<(usize, [f64; 2], CurveAxes)>,
}

/// `now` is marked on the curve. A double click adds a point, and a right click removes one.
pub fn curve_editor(ui: &mut Ui, label: &str, points: &[[f64; 2]], now: Option<[f64; 2]>) -> Option<CurveEdit> {
    let (_, frame) = ui.allocate_space(vec2(ui.available_width(), HEIGHT));
    let response = ui.interact(frame, ui.make_persistent_id(("curve", label)), Sense::CLICK | Sense::DRAG);
    accessibility::label(&response, WidgetType::Other, label);
    let mut memory: CurveDrag = ui.data(|data| data.get_temp(response.id)).unwrap_or_default();
    let inner = Rect::from_min_max(frame.min + vec2(36.0, space::M), frame.max - vec2(space::L, space::XL));
    let axes = memory.held.map_or_else(|| CurveAxes::around(points, inner), |(.., axes)| axes);
    let point_at = |pos: Pos2| points.iter().rposition(|&point| axes.project(point).distance(pos) <= REACH);

    let mut edit = None;
    for step in memory.pointer.steps(&response) {
        match (step, &mut memory.held) {
            (PointerStep::DragStart(press), held) => {
                *held = point_at(press.pos).map(|index| (index, points[index], axes))
            }
            (PointerStep::DragTo(pos), Some((index, point, _))) => {
                *point = axes.unproject(frame.clamp(pos));
                edit = Some(CurveEdit::Dragging(*index, *point));
            }
            (PointerStep::DragEnd, held) => {
                edit = held.take().map(|(index, point, _)| CurveEdit::Dropped(index, point))
            }
            (PointerStep::DragCancel, held) => edit = held.take().map(|_| CurveEdit::Cancelled),
            (PointerStep::DoubleClick(press), _) if point_at(press.pos).is_none() => {
                edit = Some(CurveEdit::Add(axes.unproject(press.pos)));
            }
            (PointerStep::Click(press), _) if press.button == PointerButton::Secondary && points.len() > 1 => {
                edit = point_at(press.pos).map(CurveEdit::Remove);
            }
            _ => {}
        }
    }
    let lit = memory.held.map(|(index, ..)| index).or_else(|| point_at(response.hover_pos()?));
    if lit.is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::Grab);
    }
    paint(ui, frame, axes, points, lit, now);
    for (index, &point) in
        points.iter().enumerate().take(accessibility::MAX_EXPOSED).filter(|_| accessibility::is_on(&response))
    {
        let rect = Rect::from_center_size(axes.project(point), Vec2::splat(REACH));
        accessibility::expose_part(
            ui,
            response.id.with(index),
            rect,
            &format!("Point {}", index + 1),
            lit == Some(index),
        );
    }
    ui.data_mut(|data| data.insert_temp(response.id, memory));
    edit
}

fn paint(ui: &Ui, frame: Rect, axes: CurveAxes, points: &[[f64; 2]], lit: Option<usize>, now: Option<[f64; 2]>) {
    let (theme, painter, rect) = (Theme::of(ui.ctx()), ui.painter_at(frame), axes.rect);
    painter.rect(frame, space::RADIUS, theme.canvas, Stroke::new(1.0, theme.border), StrokeKind::Inside);
    let write = |pos, anchor, value: f64| {
        let words = if value.abs() < 1.0e4 { value.to_string() } else { format!("{value:.0e}") }.replace('-', "−");
        text::place(&painter, pos, anchor, text::line(&painter, &words, font::small(), 40.0), theme.muted);
    };
    let ([x_marks, y_marks], grid) = (axes.ranges.map(|[low, high]| [low, 0.0, high]), Stroke::new(1.0, theme.border));
    for (index, (x, y)) in x_marks.into_iter().zip(y_marks).enumerate() {
        let pos = axes.project([x, y]);
        painter.vline(pos.x, rect.y_range(), grid);
        painter.hline(rect.x_range(), pos.y, grid);
        if index == 1 || x != 0.0 {
            write(pos2(pos.x, rect.bottom() + 6.0), Align2::CENTER_TOP, x);
        }
        if index == 1 || y != 0.0 {
            write(pos2(rect.left() - space::S, pos.y), Align2::RIGHT_CENTER, y);
        }
    }
    let mut line: Vec<_> = points.iter().map(|&point| axes.project(point)).collect();
    line.sort_by(|a, b| a.x.total_cmp(&b.x));
    if let Some((first, last)) = line.first().copied().zip(line.last().copied()) {
        let level = Stroke::new(1.0, theme.accent.gamma_multiply(0.5));
        painter.hline(rect.left().min(first.x)..=first.x, first.y, level);
        painter.hline(last.x..=frame.right(), last.y, level);
    }
    painter.line(line, Stroke::new(2.0, theme.accent));
    if let Some(now) = now.map(|now| rect.clamp(axes.project(now))) {
        painter.vline(now.x, rect.y_range(), Stroke::new(1.0, theme.positive.gamma_multiply(0.6)));
        painter.circle_filled(now, 3.5, theme.positive);
    }
    for (index, &point) in points.iter().enumerate() {
        let radius = if lit == Some(index) { 6.0 } else { 4.5 };
        painter.circle(axes.project(point), radius, theme.knob, Stroke::new(2.0, theme.accent));
    }
}

impl CurveAxes {
    /// Axes between whole numbers that contain 0, 1 and every point.
    fn around(points: &[[f64; 2]], rect: Rect) -> Self {
        let range = |axis: usize| {
            let values = points.iter().map(|point| point[axis].clamp(-1.0e300, 1.0e300));
            values.fold([0.0, 1.0], |[low, high], value| [value.floor().min(low), value.ceil().max(high)])
        };
        Self { ranges: [range(0), range(1)], rect }
    }

    fn project(&self, point: [f64; 2]) -> Pos2 {
        let share = |axis: usize| {
            let [low, high] = self.ranges[axis];
            ((point[axis] - low) / (high - low)).clamp(-1.0, 2.0) as f32
        };
        self.rect.lerp_inside(vec2(share(0), 1.0 - share(1)))
    }

    /// Rounds to about a hundredth of each axis.
    fn unproject(&self, pos: Pos2) -> [f64; 2] {
        let shares =
            [(pos.x - self.rect.left()) / self.rect.width(), (self.rect.bottom() - pos.y) / self.rect.height()];
        [0, 1].map(|axis| {
            let [low, high] = self.ranges[axis];
            let steps_per_unit = 100.0 / 10_f64.powf((high - low).log10().floor());
            ((low + f64::from(shares[axis]) * (high - low)) * steps_per_unit).round() / steps_per_unit + 0.0
        })
    }
}
