//! A visit as one page of HTML, with no script and nothing to fetch.

mod svg;

use crate::record::clock;
use crate::{Chart, DISCLAIMER, Record, number};

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">"#;

/// Those of the client's `visits` that came before this one are listed with it.
pub fn report(pseudonym: &str, record: &Record, visits: &[&Record]) -> String {
    let heading = &record.heading;
    let title = format!("{pseudonym}, visit {}", heading.visit);
    let ending = if record.is_finished() { "" } else { " · not finished" };
    let about = format!("{} · {} · lasted {}{ending}", heading.title, heading.date(), clock(record.length_s()));
    let mut page = vec![
        HEAD.to_owned(),
        element("title", &title),
        format!("<style>\n{}</style>", include_str!("style.css")),
        element("h1", &title),
        format!(r#"<p class="quiet">{}</p>"#, escaped(&about)),
    ];
    page.extend(record.warning().map(|warning| element("p", &warning)));
    for (question, answer) in
        [("What the client expected", record.expectation()), ("What was learned", record.learned())]
    {
        page.extend((!answer.is_empty()).then(|| element("h2", question) + &element("p", answer)));
    }
    page.extend([element("h2", &format!("Distress, from 0 to {}", heading.scale.top())), distress(record)]);

    let earlier: Vec<_> = visits.iter().copied().filter(|other| other.heading.visit < heading.visit).collect();
    if !earlier.is_empty() {
        let rows = earlier.into_iter().chain([record]).map(visit_row);
        let columns = ["Visit", "Date", "Scene", "Expected", "Peak", "Last"];
        page.extend([element("h2", "Visits so far"), table("visits", columns, rows)]);
    }
    let rows = record
        .timeline()
        .into_iter()
        .filter_map(|(_, entry)| entry.event.words().map(|(kind, words)| [clock(entry.at_s), kind.to_owned(), words]));
    page.extend([
        element("h2", "Timeline"),
        table("timeline", ["Time", "Entry", ""], rows),
        element("footer", DISCLAIMER),
    ]);
    page.join("\n") + "\n</html>\n"
}

fn distress(record: &Record) -> String {
    if record.figures() == [None; 3] {
        return element("p", "No ratings were taken.");
    }
    let figure = |(name, value): (&str, Option<f64>)| {
        format!("<div>{name}<b>{}</b></div>", value.map_or("–".to_owned(), number))
    };
    let figures: String = ["Expected", "Peak", "Last"].into_iter().zip(record.figures()).map(figure).collect();
    format!("<div class=\"figures\">{figures}</div>\n{}", svg::chart(&Chart::of(record)))
}

fn visit_row(record: &Record) -> [String; 6] {
    let (heading, top) = (&record.heading, record.heading.scale.top());
    let [expected, peak, last] =
        record.figures().map(|value| value.map_or("–".to_owned(), |value| format!("{} of {top}", number(value))));
    [heading.visit.to_string(), heading.date(), heading.title.clone(), expected, peak, last]
}

fn table<const N: usize>(class: &str, columns: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let head = columns.map(|column| element("th", column)).concat();
    let body: String =
        rows.map(|row| format!("<tr>{}</tr>\n", row.map(|cell| element("td", &cell)).concat())).collect();
    format!("<table class=\"{class}\">\n<thead><tr>{head}</tr></thead>\n{body}</table>")
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", escaped(text))
}

fn escaped(text: &str) -> String {
    html_escape::encode_double_quoted_attribute(text).into_owned()
}
