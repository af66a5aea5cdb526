//! A picture for a page or a slide: the states where the designer put them, and each chance as a colour and a width.

use glam::{DVec2, dvec2};
use mien_analysis::odds::Odds;
use mien_base::ids::Id;
use mien_base::percent::{Precision, percent};
use mien_program::files::format::{Asset, Kind};

use super::routes::{Rect, SvgRoute, routes};
use super::{MachineExport, one_line};
use crate::diagrams::widths::{state_width, text_width};
use crate::layout::place_missing;

const INK: &str = "#1a2030";
const QUIET_INK: &str = "#5f697d";
const FAINT_INK: &str = "#b4bdcd";
const STATE_FILL: &str = "#f2f4f8";
const MARGIN: f64 = 28.0;
/// The height above the drawing for the title and caption, and the height below it for the legend.
const BANDS: [f64; 2] = [60.0, 40.0];
/// Wider names are cut short. The whole name is in the tooltip.
const WIDEST_TEXT: f64 = 240.0;
const FURTHEST: f64 = 1e7;

pub fn svg(snapshot: &MachineExport<'_>) -> String {
    let machine = snapshot.machine;
    let boxes = boxes(snapshot);
    let value =
        |chance: &Option<f64>| chance.map_or("blocked".to_owned(), |chance| percent(chance, Precision::Digits(3)));
    let labelled = || machine.transitions.iter().zip(&snapshot.chances);
    let edges = labelled().map(|((_, name, transition), chance)| {
        let width = text_width(name).min(WIDEST_TEXT).max(text_width(&value(chance)) + 6.0);
        (transition.from.index(), transition.to.index(), dvec2(width * 0.44 + 4.0, 16.0))
    });
    let routes = routes(&boxes, &edges.collect::<Vec<_>>());
    let entry = boxes[snapshot.start.index()].centre - dvec2(boxes[snapshot.start.index()].half.x + 34.0, 0.0);
    let points = boxes.iter().chain(routes.iter().map(|route| &route.label)).flat_map(|rect| rect.corners());
    let points = points.chain(routes.iter().flat_map(SvgRoute::samples));
    let (low, high) = points.fold((entry, entry), |(low, high), at| (low.min(at), high.max(at)));
    let (corner, caption) = (low - MARGIN - dvec2(0.0, BANDS[0]), snapshot.caption());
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
        format!("<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"5\"/>", entry.x, entry.y),
        arrow([0.0, 10.0, 20.0, 31.0].map(|x| entry + dvec2(x, 0.0)), INK, 1.5, ""),
    ];
    for (route, chance) in routes.iter().zip(&snapshot.chances) {
        parts.push(match *chance {
            Some(chance) => arrow(route.points, &heat(chance), 1.2 + 4.0 * chance, ""),
            None => arrow(route.points, FAINT_INK, 1.2, " stroke-dasharray=\"5 4\""),
        });
    }
    for (((_, name, _), chance), SvgRoute { label, .. }) in labelled().zip(&routes) {
        parts.extend([
            format!("<g><title>{}</title>{}", escaped(name), rounded(*label, 6.0, "fill=\"#ffffff\" opacity=\"0.92\"")),
            text(label.centre - dvec2(0.0, 3.0), &cut(name, WIDEST_TEXT), &format!("fill=\"{QUIET_INK}\"")),
            text(label.centre + dvec2(0.0, 12.0), &value(chance), "font-weight=\"600\"") + "</g>",
        ]);
    }
    parts.extend(states(snapshot, &boxes));
    parts.join("\n") + "\n</g>\n</svg>\n"
}

fn boxes(snapshot: &MachineExport<'_>) -> Vec<Rect> {
    let machine = snapshot.machine;
    let mut known = vec![None; machine.states.len()];
    let document = snapshot.scope.program.source.find(Kind::Machine, snapshot.name);
    if let Some(Asset::Machine(file)) = document.and_then(|document| document.asset()) {
        for (state, at) in file.layout.iter().filter_map(|(name, at)| Some((machine.states.id(name)?, at))) {
            known[state.index()] = Some(at.map(|coordinate| coordinate.clamp(-FURTHEST, FURTHEST)));
        }
    }
    let widths = machine.states.iter().map(|(_, name, it)| state_width(name).max(if it.is_end { 124.0 } else { 0.0 }));
    let widths: Vec<f64> = widths.collect();
    let links: Vec<_> = machine.transitions.values().map(|it| (it.from.index(), it.to.index())).collect();
    let centres = place_missing(&widths, &links, Some(snapshot.start.index()), &known);
    centres
        .into_iter()
        .zip(widths)
        .map(|(at, width)| Rect { centre: at.into(), half: dvec2(width / 2.0, 24.0) })
        .collect()
}

fn states(snapshot: &MachineExport<'_>, boxes: &[Rect]) -> Vec<String> {
    // The endings of a machine that changes what it reads do not follow from the chances that are drawn.
    let odds = Odds::of(snapshot.id, &snapshot.scope).filter(|_| !snapshot.dependencies.is_self_changing());
    let drawn = snapshot.machine.states.iter().zip(boxes).map(|((id, name, state), &rect)| {
        let outline = format!("fill=\"{STATE_FILL}\" stroke=\"{QUIET_INK}\"");
        let mut parts = vec![format!("<g><title>{}</title>", escaped(name)), rounded(rect, 12.0, &outline)];
        let below = match odds.as_ref().filter(|_| state.is_end) {
            Some(odds) if odds.is_exact => {
                format!("ends here {}", percent(odds.ends[id.index()], Precision::Digits(3)))
            }
            Some(odds) => format!("ends here about {}", percent(odds.ends[id.index()], Precision::Digits(2))),
            None => state.tags.join(", "),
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
