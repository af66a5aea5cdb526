//! Routes the edges of an SVG export, and places their labels.

use glam::{DVec2, dvec2};

/// The bends to try: each is an edge's offset from the straight line, as a fraction of its length.
const BENDS: [f64; 11] = [0.0, 0.12, -0.12, 0.22, -0.22, 0.32, -0.32, 0.44, -0.44, 0.58, -0.58];
/// The label positions to try, as fractions of an edge's length.
const STOPS: [f64; 5] = [0.5, 0.4, 0.6, 0.3, 0.7];
/// With more boxes and edges than this, each edge takes its first route, since comparing all with all is quadratic.
const MAX_COMPARED: usize = 1_200;
const SAMPLES: usize = 24;

#[derive(Clone, Copy)]
pub struct Rect {
    pub centre: DVec2,
    pub half: DVec2,
}

/// A cubic Bézier curve between the borders of two boxes, and its label.
#[derive(Clone, Copy)]
pub struct SvgRoute {
    pub points: [DVec2; 4],
    pub label: Rect,
}

impl Rect {
    pub fn corners(self) -> [DVec2; 2] {
        [self.centre - self.half, self.centre + self.half]
    }

    pub fn is_near(self, point: DVec2, reach: DVec2) -> bool {
        (point - self.centre).abs().cmplt(self.half + reach).all()
    }

    /// Just outside the box, on the way from its centre to `point`.
    fn rim(self, point: DVec2) -> DVec2 {
        let way = (point - self.centre).normalize_or(DVec2::X);
        self.centre + way / (way.abs() / (self.half + 3.0)).max_element()
    }
}

impl SvgRoute {
    fn at(&self, t: f64) -> DVec2 {
        let [a, b, c, d] = self.points;
        let (ab, bc, cd) = (a.lerp(b, t), b.lerp(c, t), c.lerp(d, t));
        ab.lerp(bc, t).lerp(bc.lerp(cd, t), t)
    }

    pub fn samples(&self) -> [DVec2; SAMPLES] {
        std::array::from_fn(|step| self.at((step as f64 + 0.5) / SAMPLES as f64))
    }

    fn labelled_at(self, stop: f64) -> Self {
        // A loop's label is moved outward, since it would otherwise hide most of the loop.
        let [start, first, second, end] = self.points;
        let is_loop = start.distance(end) < first.distance(second) * 0.5 && start.y == end.y;
        let lift = if is_loop { (self.label.half.y + 4.0).copysign(first.y - start.y) } else { 0.0 };
        Self { label: Rect { centre: self.at(stop) + dvec2(0.0, lift), ..self.label }, ..self }
    }
}

/// A route for each `(from, to, half of the label's size)`, avoiding the boxes and the other routes where possible.
pub fn routes(boxes: &[Rect], edges: &[(usize, usize, DVec2)]) -> Vec<SvgRoute> {
    let (mut routes, mut drawn) = (Vec::<SvgRoute>::new(), Vec::<DVec2>::new());
    let is_compared = boxes.len() + edges.len() <= MAX_COMPARED;
    let mut pairs = std::collections::BTreeMap::<_, usize>::new();
    edges.iter().for_each(|&(from, to, _)| *pairs.entry((from, to)).or_default() += 1);
    for &(from, to, half) in edges {
        let label = Rect { centre: DVec2::ZERO, half };
        let is_shared = pairs.contains_key(&(to, from));
        let curves: Vec<_> = match from == to {
            true => (0..6).map(|turn| round_trip(boxes[from], turn)).collect(),
            false => BENDS[usize::from(is_shared)..].iter().map(|&bend| bent(boxes[from], boxes[to], bend)).collect(),
        };
        let stops = &STOPS[..if from == to { 1 } else { STOPS.len() }];
        let mut best = (f64::INFINITY, SvgRoute { points: curves[0], label }.labelled_at(0.5));
        for (rank, points) in curves.into_iter().enumerate().filter(|_| is_compared) {
            let samples = SvgRoute { points, label }.samples();
            let crossed = |rect: Rect| samples.iter().filter(|&&at| rect.is_near(at, DVec2::splat(2.0))).count() as f64;
            let through =
                boxes.iter().map(|&rect| 6.0 * crossed(rect)).chain(routes.iter().map(|it| 2.0 * crossed(it.label)));
            let cost = 0.5 * rank as f64 + through.sum::<f64>();
            for (rank, &stop) in stops.iter().enumerate() {
                if cost >= best.0 {
                    break;
                }
                let route = SvgRoute { points, label }.labelled_at(stop);
                let others = boxes.iter().chain(routes.iter().map(|other| &other.label));
                let covered = others.filter(|other| other.is_near(route.label.centre, half + 4.0)).count();
                let hidden = drawn.iter().filter(|&&at| route.label.is_near(at, DVec2::ZERO)).count();
                let cost = cost + 0.2 * rank as f64 + 20.0 * covered as f64 + 2.0 * hidden as f64;
                best = if cost < best.0 { (cost, route) } else { best };
            }
        }
        drawn.extend(best.1.samples().into_iter().filter(|_| is_compared));
        routes.push(best.1);
    }
    routes
}

fn bent(from: Rect, to: Rect, bend: f64) -> [DVec2; 4] {
    let pull = from.centre.midpoint(to.centre) - (to.centre - from.centre).perp() * bend * 1.5;
    let (first, last) = if bend == 0.0 { (to.centre, from.centre) } else { (pull, pull) };
    let (start, end) = (from.rim(first), to.rim(last));
    let pull = if bend == 0.0 { start.midpoint(end) } else { pull };
    [start, start.lerp(pull, 2.0 / 3.0), end.lerp(pull, 2.0 / 3.0), end]
}

/// A self-loop's curve. Loops alternate above and below the box, and each pair lies further out.
fn round_trip(rect: Rect, turn: usize) -> [DVec2; 4] {
    let (side, size) = (if turn.is_multiple_of(2) { -1.0 } else { 1.0 }, 1.0 + 0.8 * (turn / 2) as f64);
    let rim = rect.centre + dvec2(0.0, side * (rect.half.y + 3.0));
    [(-14.0, 0.0), (-42.0, 62.0), (42.0, 62.0), (14.0, 0.0)].map(|(x, y)| rim + dvec2(x, side * y) * size)
}
