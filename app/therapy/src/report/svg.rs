use super::escaped;
use crate::record::clock;
use crate::{Chart, number};

const SIZE: [f64; 2] = [720.0, 250.0];
const LEFT: f64 = 34.0;
const RIGHT: f64 = 700.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = 226.0;
/// The reader's font is not known, so labels are given room by a guess.
const LETTER_WIDTH: f64 = 6.2;
const LONGEST_LABEL: usize = 30;

pub fn chart(chart: &Chart) -> String {
    let x = |at_s: f64| (LEFT + (RIGHT - LEFT) * at_s / chart.end_s).round();
    let y = |value: f64| (BOTTOM - (BOTTOM - TOP) * (value / chart.top).clamp(0.0, 1.0)).round();
    let line = |class: &str, [x1, y1, x2, y2]: [f64; 4]| {
        format!(r#"<line class="{class}" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>"#)
    };
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!(r#"<text x="{x:.0}" y="{y}" text-anchor="{anchor}">{}</text>"#, escaped(words))
    };

    let mut parts =
        vec![format!(r#"<svg viewBox="0 0 {} {}" role="img" aria-label="Distress over time">"#, SIZE[0], SIZE[1])];
    for value in [0.0, chart.top / 2.0, chart.top] {
        parts.extend([
            line("grid", [LEFT, y(value), RIGHT, y(value)]),
            text(LEFT - 8.0, y(value) + 4.0, "end", &number(value)),
        ]);
    }
    let unit_s = if chart.end_s <= 240.0 { 15.0 } else { 60.0 };
    let step_s = (chart.end_s / 8.0 / unit_s).ceil() * unit_s;
    let times_s = (0..).map(|step| f64::from(step) * step_s).take_while(|&at_s| at_s <= chart.end_s);
    parts.extend(times_s.map(|at_s| text(x(at_s), BOTTOM + 18.0, "middle", &clock(at_s))));

    let mut taken: Vec<[f64; 2]> = Vec::new();
    for (at_s, words) in &chart.marks {
        let mut label: String = words.chars().take(LONGEST_LABEL).collect();
        label.extend((label.len() < words.len()).then_some('…'));
        let half = label.chars().count() as f64 * LETTER_WIDTH / 2.0 + 4.0;
        let middle = x(*at_s).clamp(half, SIZE[0] - half);
        if taken.iter().all(|[from, to]| middle + half < *from || *to < middle - half) {
            taken.push([middle - half, middle + half]);
            parts.extend([
                line("mark", [x(*at_s), TOP - 6.0, x(*at_s), BOTTOM]),
                text(middle, TOP - 12.0, "middle", &label),
            ]);
        }
    }
    if let Some(value) = chart.expected {
        parts.extend([
            line("expected", [LEFT, y(value), RIGHT, y(value)]),
            text(RIGHT, y(value) + 13.0, "end", "expected"),
        ]);
    }
    for (_, points) in &chart.lines {
        let corners: Vec<_> = points.iter().map(|&[at_s, value]| format!("{},{}", x(at_s), y(value))).collect();
        parts.push(format!(r#"<polyline points="{}"/>"#, corners.join(" ")));
        parts.extend(
            points.iter().map(|&[at_s, value]| format!(r#"<circle cx="{}" cy="{}" r="4"/>"#, x(at_s), y(value))),
        );
    }
    parts.join("\n") + "\n</svg>"
}
