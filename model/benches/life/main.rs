//! How lively the examples are, over many seeds, beside a committed baseline. A faster simulation must not be a duller one.
//!
//!     cargo bench --workspace --bench life -- [PART OF A SCENE'S NAME]...
//!
//! Among hundreds of figures, a few move by chance. So a scene in which one has moved is run again, with twice as many
//! fresh seeds, and it fails if that figure moves the same way again. `MIEN_SEED=N` starts from another seed, and
//! `MIEN_BLESS=1` writes the baseline again, from twice as many runs.

mod figures;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
mod tally;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use figures::{Baseline, Estimate, Figures};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/life/baseline.tsv");
    let is_blessing = std::env::var_os("MIEN_BLESS").is_some();
    let first_seed = support::setting("MIEN_SEED", 1)?;
    let (mut baseline, mut moved, mut count) = (Baseline::read(&path)?, Vec::new(), 0);
    let scenes = scenes::all();
    baseline.0.retain(|name, _| scenes.iter().any(|scene| scene.name == *name));

    for scene in support::selected(&scenes, |scene| &scene.name)? {
        let (runs, before) =
            (scene.runs * if is_blessing { 2 } else { 1 }, baseline.0.entry(scene.name.clone()).or_default());
        let now = scene.measure(first_seed..first_seed + runs);
        let first = compared(&now, before, Estimate::stands_out_from);
        println!("\n{}: {runs} runs. Each figure now, and in the baseline", scene.name);
        first.values().for_each(|(line, way)| println!("{} {line}", if way.is_ne() { '?' } else { ' ' }));
        count += first.len();
        if !is_blessing && first.values().any(|(_, way)| way.is_ne()) {
            println!("Those with a ? again, from {} other runs", 2 * runs);
            let again = scene.measure(first_seed + runs..first_seed + 3 * runs);
            let second = compared(&again, before, Estimate::differs_from);
            for (name, (line, way)) in &second {
                let Some((_, earlier)) = first.get(name).filter(|(_, earlier)| earlier.is_ne()) else { continue };
                println!("{} {line}", if way == earlier { '!' } else { ' ' });
                moved.extend((way == earlier).then(|| format!("{line} ({})", scene.name)));
            }
        }
        *before = now;
    }

    println!("\n{} of {count} figures moved by more than 10% and than chance would, in two sets of runs", moved.len());
    moved.iter().for_each(|line| println!("! {line}"));
    if is_blessing {
        baseline.write(&path)?;
        println!("Wrote {}", path.display());
    }
    Ok(if moved.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A line for each figure, and which way it has moved.
fn compared(
    now: &Figures,
    before: &Figures,
    has_moved: fn(Estimate, Estimate) -> bool,
) -> BTreeMap<String, (String, Ordering)> {
    let compare = |name: &String| {
        // What never happened on one side is 0 there, and is known no better than on the other.
        let unseen = Estimate { value: 0.0, ..*now.get(name).or(before.get(name))? };
        let [now, before] = [now, before].map(|figures| figures.get(name).copied().unwrap_or(unseen));
        let way = if has_moved(now, before) { now.value.total_cmp(&before.value) } else { Ordering::Equal };
        Some((name.clone(), (format!("{now} {before}  {name}"), way)))
    };
    now.keys().chain(before.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(compare).collect()
}
