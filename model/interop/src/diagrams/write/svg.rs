//! A picture for a page or a slide: the states where the designer put them, and each chance as a colour and a width.

use glam::{DVec2, dvec2};
use mien_analysis::odds::Odds;
use mien_base::ids::Id;
use mien_base::percent::{Precision, percent};

use super::labels::Standing;
use super::routes::{Rect, SvgRoute, routes};
use super::svg_layout::SvgLayout;
use super::{MachineExport, one_line};
use crate::diagrams::widths::text_width;

const INK: &str = "#1a2030";
const QUIET_INK: &str = "#5f697d";
const FAINT_INK: &str = "#b4bdcd";
const STATE_FILL: &str = "#f2f4f8";
const HEADING_FILL: &str = "#dfe4ee";
const MARGIN: f64 = 28.0;
/// The height above the drawing for the title and caption, and the height below it for the legend.
const BANDS: [f64; 2] = [60.0, 40.0];
/// Wider names are cut short. The whole name is in the tooltip.
const WIDEST_TEXT: f64 = 240.0;

/// With `has_endings`, each end gives its chance.
pub fn svg(snapshot: &MachineExport<'_>, has_endings: bool) -> String {
    let (machine, SvgLayout { boxes, frames }) = (snapshot.machine, SvgLayout::of(snapshot));
    let labels = machine.transitions.iter().zip(&snapshot.standings).map(|((id, name, transition), &standing)| {
        let trigger = snapshot.trigger(id).map(|it| if transition.event().is_some() { format!("on {it}") } else { it });
        let figure = figure(standing, trigger.is_some());
        let steps = snapshot.steps_in_place(id).map(|steps| format!(" / {steps}")).unwrap_or_default();
        (format!("{name}{steps}"), Vec::from_iter(trigger.into_iter().chain(figure)).join(", "))
    });
    let labels: Vec<_> = labels.collect();
    let edges = machine.transitions.values().zip(&labels).map(|(transition, (name, value))| {
        let width = text_width(name).min(WIDEST_TEXT).max(text_width(value).min(WIDEST_TEXT) + 6.0);
        let from = transition.from.map_or(machine.states.len(), Id::index);
        (from, transition.named_to.index(), dvec2(width * 0.44 + 4.0, 16.0))
    });
    let routes = routes(&boxes, &edges.collect::<Vec<_>>());
    let entry = boxes[snapshot.start.index()].centre - dvec2(boxes[snapshot.start.index()].half.x + 34.0, 0.0);
    let points =
        boxes.iter().chain(&frames).chain(routes.iter().map(|route| &route.label)).flat_map(|rect| rect.corners());
    let points = points.chain(routes.iter().flat_map(SvgRoute::samples));
    let (low, high) = points.fold((entry, entry), |(low, high), at| (low.min(at), high.max(at)));
    let is_stated = has_endings && !snapshot.dependencies.triggers.is_empty();
    let caption = [if is_stated { "The endings use stated chances. " } else { "" }, &snapshot.caption()].concat();
    let corner = low - MARGIN - dvec2(0.0, BANDS[0]);
    let size = (high + MARGIN + dvec2(0.0, BANDS[1]) - corner).max(dvec2(420.0, 0.0)).ceil();

    let DVec2 { x: width, y: height } = size;
    let mut parts = vec![
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Inter, Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"{INK}\">"
        ),
        format!("<title>{}</title>\n<desc>{}</desc>", escaped(snapshot.name), escaped(&caption)),
        format!("<rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>"),
        text(dvec2(MARGIN, 34.0), &cut(snapshot.name, width * 0.65), "font-size=\"17\" font-weight=\"600\""),
        text(dvec2(MARGIN, 54.0), &cut(&caption, (width - 2.0 * MARGIN) * 1.15), &format!("fill=\"{QUIET_INK}\"")),
        legend(dvec2(MARGIN, height - MARGIN)),
        format!("<g transform=\"translate({})\" text-anchor=\"middle\">", pair(-corner)),
    ];
    let tint = format!("fill=\"{QUIET_INK}\" fill-opacity=\"0.05\" stroke=\"{FAINT_INK}\"");
    parts.extend(frames.iter().map(|&frame| rounded(frame, 18.0, &tint)));
    parts.push(format!("<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"5\"/>", entry.x, entry.y));
    parts.push(arrow([0.0, 10.0, 20.0, 31.0].map(|x| entry + dvec2(x, 0.0)), INK, 1.5, ""));
    for ((route, standing), transition) in routes.iter().zip(&snapshot.standings).zip(machine.transitions.values()) {
        parts.push(match *standing {
            Some(Standing { has_rivals: false, .. }) if transition.trigger.is_some() => {
                arrow(route.points, QUIET_INK, 1.5, "")
            }
            Some(Standing { chances: [_, chance], .. }) => arrow(route.points, &heat(chance), 1.2 + 4.0 * chance, ""),
            None => arrow(route.points, FAINT_INK, 1.2, " stroke-dasharray=\"5 4\""),
        });
    }
    for ((name, value), SvgRoute { label, .. }) in labels.iter().zip(&routes) {
        parts.extend([
            format!("<g><title>{}</title>{}", escaped(name), rounded(*label, 6.0, "fill=\"#ffffff\" opacity=\"0.92\"")),
            text(label.centre - dvec2(0.0, 3.0), &cut(name, WIDEST_TEXT), &format!("fill=\"{QUIET_INK}\"")),
            text(label.centre + dvec2(0.0, 12.0), &cut(value, WIDEST_TEXT), "font-weight=\"600\"") + "</g>",
        ]);
    }
    parts.extend(states(snapshot, &boxes, has_endings));
    parts.extend(boxes.get(machine.states.len()).map(|&anywhere| {
        let outline = format!("fill=\"#ffffff\" stroke=\"{QUIET_INK}\" stroke-dasharray=\"4 3\"");
        rounded(anywhere, anywhere.half.y, &outline)
            + &text(anywhere.centre + dvec2(0.0, 4.0), "anywhere", "font-style=\"italic\"")
    }));
    parts.join("\n") + "\n</g>\n</svg>\n"
}

/// Its chance among its rivals. A transition that is alone with its trigger has none.
fn figure(standing: Option<Standing>, has_trigger: bool) -> Option<String> {
    let Some(Standing { chances, has_rivals, .. }) = standing else { return Some("blocked".to_owned()) };
    let [least, most] = chances.map(|chance| percent(chance, Precision::Digits(3)));
    (has_rivals || !has_trigger).then(|| if least == most { least } else { format!("{least} to {most}") })
}

fn states(snapshot: &MachineExport<'_>, boxes: &[Rect], has_endings: bool) -> Vec<String> {
    let odds = Odds::of(snapshot.id, &snapshot.scope).filter(|_| has_endings);
    let drawn = snapshot.machine.states.iter().zip(boxes).map(|((id, name, state), &rect)| {
        let [fill, stroke] = if state.is_parent { [HEADING_FILL, FAINT_INK] } else { [STATE_FILL, QUIET_INK] };
        let outline = format!("fill=\"{fill}\" stroke=\"{stroke}\"");
        let mut parts = vec![format!("<g><title>{}</title>", escaped(name)), rounded(rect, 12.0, &outline)];
        let below = match odds.as_ref().filter(|_| state.is_end) {
            Some(odds) if odds.is_exact => {
                format!("ends here {}", percent(odds.ends[id.index()], Precision::Digits(3)))
            }
            Some(odds) => format!("ends here about {}", percent(odds.ends[id.index()], Precision::Digits(2))),
            None => {
                let start = state.start.map(|start| format!("starts in {}", snapshot.machine.states.name(start)));
                Vec::from_iter(start.into_iter().chain(state.tags.iter().map(ToString::to_string))).join(", ")
            }
        };
        parts.extend(state.is_end.then(|| rounded(Rect { half: rect.half - 3.0, ..rect }, 9.0, &outline)));
        let lift = if below.is_empty() { 4.5 } else { -2.0 };
        parts.push(text(
            rect.centre + dvec2(0.0, lift),
            &cut(name, WIDEST_TEXT),
            "font-size=\"13\" font-weight=\"600\"",
        ));
        let (below, quiet) = (cut(&below, rect.half.x * 2.3), format!("font-size=\"11\" fill=\"{QUIET_INK}\""));
        parts.extend((!below.is_empty()).then(|| text(rect.centre + dvec2(0.0, 13.0), &below, &quiet)));
        parts.concat() + "</g>"
    });
    drawn.collect()
}

fn legend(at: DVec2) -> String {
    let swatch = |step: u8| {
        let rect = Rect { centre: at + dvec2(76.0 + 6.0 * f64::from(step), -4.0), half: dvec2(3.5, 4.0) };
        rounded(rect, 0.0, &format!("fill=\"{}\"", heat(f64::from(step) / 20.0)))
    };
    let quiet = format!("fill=\"{QUIET_INK}\"");
    text(at, "Chance 0%", &quiet)
        + &(0..=20).map(swatch).collect::<String>()
        + &text(at + dvec2(206.0, 0.0), "100%", &quiet)
}

/// A chance's colour: Viridis, without the light end, which would not show on white.
fn heat(chance: f64) -> String {
    format!("#{:x}", colorous::VIRIDIS.eval_continuous(0.08 + 0.72 * chance))
}

fn arrow([start, first, second, tip]: [DVec2; 4], colour: &str, width: f64, style: &str) -> String {
    let way = (tip - second).normalize_or(DVec2::X) * (7.0 + 1.3 * width);
    let (neck, side) = (tip - way, way.perp() * 0.5);
    let [start, first, second, end, tip, left, right] =
        [start, first, second, neck + way * 0.1, tip, neck + side, neck - side].map(pair);
    format!(
        "<path d=\"M{start} C{first} {second} {end}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width:.2}\"{style}/>\
         <path d=\"M{tip} L{left} L{right} Z\" fill=\"{colour}\"/>"
    )
}

fn rounded(rect: Rect, radius: f64, style: &str) -> String {
    let (DVec2 { x, y }, DVec2 { x: width, y: height }) = (rect.centre - rect.half, rect.half * 2.0);
    format!("<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{radius}\" {style}/>")
}

fn text(at: DVec2, words: &str, style: &str) -> String {
    format!("<text x=\"{:.1}\" y=\"{:.1}\" {style}>{}</text>", at.x, at.y, escaped(words))
}

fn pair(point: DVec2) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}

fn cut(words: &str, width: f64) -> String {
    let mut used = 0.0;
    let end = words.find(|c: char| {
        used += text_width(c.encode_utf8(&mut [0; 4]));
        used > width
    });
    end.map_or_else(|| words.to_owned(), |end| format!("{}…", &words[..end]))
}

fn escaped(words: &str) -> String {
    one_line(words).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
