//! Figures with their 95% intervals, and the file that keeps them.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{fmt, fs, io};

use mien_base::percent::significant;

/// The share of its baseline by which a figure may move, however well both are known.
const TOLERANCE: f64 = 0.1;
const HEADER: &str = "scene\tfigure\tvalue\thalf of the 95% interval\n";

pub type Figures = BTreeMap<String, Estimate>;

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    /// Half of the 95% interval.
    pub margin: f64,
}

/// Each scene's figures.
pub struct Baseline(pub BTreeMap<String, Figures>);

impl Estimate {
    /// The ratio of two sums over runs, each given as `[part, whole]`. Only runs are independent, so the interval comes
    /// from how they vary.
    pub fn of_ratio(runs: &[[f64; 2]]) -> Self {
        let [part, whole] = [0, 1].map(|side| runs.iter().map(|run| run[side]).sum::<f64>());
        let (value, count) = (part / whole, runs.len() as f64);
        let squares: f64 = runs.iter().map(|[part, whole]| (part - value * whole).powi(2)).sum();
        let standard_error = (squares * count / (count - 1.0)).sqrt() / whole;
        // Runs that all agree still leave room for about three occurrences more or fewer.
        Self { value, margin: (student_t(count - 1.0) * standard_error).max(3.0 / whole) }
    }

    /// Whether the two intervals are apart. It is stricter than a 95% test, since hundreds of figures are compared.
    pub fn stands_out_from(self, baseline: Self) -> bool {
        self.is_beyond(baseline, self.margin + baseline.margin)
    }

    /// A plain 95% test, for a figure that was picked beforehand.
    pub fn differs_from(self, baseline: Self) -> bool {
        self.is_beyond(baseline, self.margin.hypot(baseline.margin))
    }

    fn is_beyond(self, baseline: Self, margin: f64) -> bool {
        (self.value - baseline.value).abs() > margin.max(TOLERANCE * baseline.value.abs())
    }
}

/// The 97.5th percentile, to within 0.1 from three degrees of freedom up.
fn student_t(freedom: f64) -> f64 {
    1.96 + 2.4 / freedom + 3.1 / freedom.powi(2)
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:9.4} ± {:<7.4}", self.value, self.margin)
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        let mut scenes = BTreeMap::<String, Figures>::new();
        let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
        for (index, line) in text.lines().enumerate().skip(1) {
            let [scene, figure, value, margin] = line.split('\t').collect::<Vec<_>>()[..] else {
                return Err(format!("{}:{}: a line needs four fields", path.display(), index + 1).into());
            };
            let estimate = Estimate { value: value.parse()?, margin: margin.parse()? };
            scenes.entry(scene.to_owned()).or_default().insert(figure.to_owned(), estimate);
        }
        Ok(Self(scenes))
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let mut text = HEADER.to_owned();
        for (scene, figures) in &self.0 {
            for (figure, Estimate { value, margin }) in figures {
                text += &format!("{scene}\t{figure}\t{}\t{}\n", significant(*value, 4), significant(*margin, 3));
            }
        }
        fs::write(path, text)
    }
}
