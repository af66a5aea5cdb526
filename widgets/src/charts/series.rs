//! Values over time.

use egui::{Response, Ui, WidgetType};
use egui_plot::{GridMark, HLine, HoverPosition, Line, LineStyle, Plot};
use mien_base::time::clock;

use crate::controls::Chip;
use crate::input::accessibility;
use crate::{Theme, text};

/// One line of a plot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Series<'a> {
    pub name: &'a str,
    /// Seconds and value, in order of time.
    pub points: &'a [[f64; 2]],
    /// Drawn as a dashed line.
    pub resting: Option<f64>,
    /// An index into the theme's palette.
    pub color: usize,
}

/// Plots series from −10 to 10, under a legend that gives each one's latest value.
/// A click on the legend hides a series.
pub fn show(ui: &mut Ui, label: &str, series: &[Series<'_>], height: f32) -> Response {
    show_within(ui, label, series, height, [-10.0, 10.0])
}

/// Like [`show`], from `low` to `high`, where `low <= 0 < high`.
pub fn show_within(ui: &mut Ui, label: &str, series: &[Series<'_>], height: f32, [low, high]: [f64; 2]) -> Response {
    let (span, decimals) = (high - low, if high < 10.0 { 2 } else { 1 });
    let theme = Theme::of(ui.ctx());
    let id = ui.make_persistent_id(("plot", label));
    let mut shown: Vec<&Series<'_>> = Vec::new();
    // egui_plot's own legend would cover the lines in a narrow panel.
    ui.horizontal_wrapped(|ui| shown.extend(series.iter().filter(|series| legend_entry(ui, id, series, decimals))));

    let times = shown.iter().flat_map(|series| series.points).map(|[time, _]| *time).filter(|time| time.is_finite());
    let first = times.clone().reduce(f64::min).unwrap_or(0.0).clamp(-1.0e9, 1.0e9);
    let last = times.fold(first + 10.0, f64::max).min(2.0e9);
    let plot = Plot::new(id)
        .height(height.max(40.0))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .show_crosshair(false)
        .show_grid([false, true])
        .grid_color(theme.border_strong)
        .y_axis_min_width(26.0)
        .y_grid_spacer(move |_| {
            [low, 0.0, high]
                .into_iter()
                .skip(usize::from(low == 0.0))
                .map(|value| GridMark { value, step_size: high })
                .collect()
        })
        .x_grid_spacer(|input| {
            let step_size = text::round_seconds(input.base_step_size * 8.0);
            let first = (input.bounds.0 / step_size).ceil();
            let values = (0..100).map(|mark| (first + f64::from(mark)) * step_size);
            // A label at the very end would be cut in half.
            let last = input.bounds.1 - input.base_step_size * 2.0;
            values
                .take_while(|&value| value <= last)
                .map(|value| GridMark { value, step_size: step_size * 2.0 })
                .collect()
        })
        .x_axis_formatter(|mark, _| clock(mark.value))
        .label_formatter(move |hover| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } if !plot_name.is_empty() => {
                Some(format!("{plot_name} {:.decimals$} at {}", position.y, clock(position.x)))
            }
            _ => None,
        });
    let add_lines = move |plot: &mut egui_plot::PlotUi<'_>| {
        plot.set_plot_bounds_x(first..=last);
        plot.set_plot_bounds_y(low - 0.075 * span..=high + 0.075 * span);
        for series in shown {
            let color = theme.category(series.color);
            if let Some(resting) = series.resting.filter(|resting| resting.is_finite()) {
                plot.hline(HLine::new("", resting).color(color.gamma_multiply(0.6)).style(LineStyle::dashed_dense()));
            }
            let finite = series.points.iter().copied().filter(|point| point.iter().all(|value| value.is_finite()));
            plot.line(Line::new(series.name, finite.collect::<Vec<_>>()).color(color).width(2.0));
        }
    };
    let response = ui
        .scope(|ui| {
            ui.style_mut().text_styles.insert(egui::TextStyle::Body, crate::theme::font::small());
            ui.visuals_mut().override_text_color = Some(theme.muted);
            plot.show(ui, add_lines).response
        })
        .inner;
    accessibility::label(&response, WidgetType::Image, label);
    response
}

/// Returns whether the series is shown.
fn legend_entry(ui: &mut Ui, plot: egui::Id, series: &Series<'_>, decimals: usize) -> bool {
    let id = plot.with(series.name);
    let mut is_shown = ui.data(|data| data.get_temp(id)).unwrap_or(true);
    let latest = series.points.last().map(|[_, value]| format!(" {value:+.decimals$}").replace('-', "−"));
    let label = format!("{}{}", series.name, latest.unwrap_or_default());
    let mut chip = Chip::new(&label);
    if is_shown {
        chip = chip.color(Theme::of(ui.ctx()).category(series.color));
    }
    if chip.show(ui).response.clicked() {
        is_shown = !is_shown;
        ui.data_mut(|data| data.insert_temp(id, is_shown));
    }
    is_shown
}
