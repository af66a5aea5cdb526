use html_escape::encode_double_quoted_attribute as escaped;

use super::document::{ReportBlock, ReportDocument, footer};
use super::fonts::ReportFonts;
use super::layout::TEXT_WIDTH;
use super::shapes::{PageShape, Rgb};

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">"#;

pub fn write(report: &ReportDocument) -> String {
    let fonts = ReportFonts::default();
    let mut page = vec![
        HEAD.to_owned(),
        element("title", &report.title),
        format!("<style>\n{}</style>", include_str!("style.css")),
        element("h1", &report.title),
        remark(&report.subtitle),
    ];
    page.extend(report.blocks.iter().map(|content| block(content, &fonts)));
    page.push(element("footer", &footer()));
    page.join("\n") + "\n</html>\n"
}

fn block(block: &ReportBlock, fonts: &ReportFonts) -> String {
    match block {
        ReportBlock::Heading(text) => element("h2", text),
        ReportBlock::Paragraph(text) => element("p", text),
        ReportBlock::Remark(text) => remark(text),
        ReportBlock::Figures(figures) => {
            let figures = figures.iter().map(|(name, value)| format!("<div>{name}{}</div>", element("b", value)));
            format!(r#"<div class="figures">{}</div>"#, figures.collect::<String>())
        }
        ReportBlock::Table(columns, rows) => {
            let total: f32 = columns.iter().map(|(_, share)| share).sum();
            let head = columns
                .iter()
                .map(|(title, share)| format!(r#"<th style="width: {:.0}%">{title}</th>"#, 100.0 * share / total));
            let body = rows
                .iter()
                .map(|row| format!("<tr>{}</tr>\n", row.iter().map(|cell| element("td", cell)).collect::<String>()));
            format!(
                "<table>\n<thead><tr>{}</tr></thead>\n{}</table>",
                head.collect::<String>(),
                body.collect::<String>()
            )
        }
        ReportBlock::Plot(plot) => {
            let shapes: String = plot.shapes(TEXT_WIDTH, fonts).iter().map(|shape| svg(shape) + "\n").collect();
            let (height, description) = (plot.height, escaped(&plot.description));
            format!(
                "<svg viewBox=\"0 0 {TEXT_WIDTH} {height}\" role=\"img\" aria-label=\"{description}\">\n{shapes}</svg>"
            )
        }
    }
}

fn svg(shape: &PageShape) -> String {
    let hex = |[red, green, blue]: Rgb| format!("#{red:02x}{green:02x}{blue:02x}");
    match shape {
        PageShape::Text { at: [x, y], text, size, is_bold, color } => {
            let (weight, color, text) = (if *is_bold { 600 } else { 400 }, hex(*color), escaped(text));
            format!(
                r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" font-weight="{weight}" fill="{color}">{text}</text>"#
            )
        }
        PageShape::Line { points, width, is_dashed, color } => {
            let points = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ");
            let (color, dashes) = (hex(*color), if *is_dashed { r#" stroke-dasharray="3""# } else { "" });
            format!(r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="{width}"{dashes}/>"#)
        }
        PageShape::Dot { at: [x, y], radius, color } => {
            format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{}"/>"#, hex(*color))
        }
    }
}

fn remark(text: &str) -> String {
    format!(r#"<p class="quiet">{}</p>"#, escaped(text))
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escaped(text))
}
