//! How lively the examples are, over many seeds, beside a committed baseline. A faster simulation must not be a duller one.
//!
//!     cargo bench --workspace --bench life -- [PART OF A SCENE'S NAME]...
//!
//! It fails if a figure has moved. `MIEN_SEED=N` starts from another seed, to tell chance from change, and
//! `MIEN_BLESS=1` writes the baseline again, from twice as many runs.

mod figures;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
mod tally;

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use figures::{Baseline, Estimate, Figures};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/life/baseline.tsv");
    let is_blessing = std::env::var_os("MIEN_BLESS").is_some();
    let first_seed = support::setting("MIEN_SEED", 1)?;
    let (mut baseline, mut moved, mut count) = (Baseline::read(&path)?, Vec::new(), 0);
    let scenes = scenes::all(if is_blessing { 2 } else { 1 });
    baseline.0.retain(|name, _| scenes.iter().any(|scene| scene.name == *name));

    for scene in support::selected(&scenes, |scene| &scene.name)? {
        let (now, before) = (scene.measure(first_seed), baseline.0.entry(scene.name.clone()).or_default());
        println!("\n{}: {} runs. Each figure now, and in the baseline", scene.name, scene.runs);
        for (line, has_moved) in compared(&now, before) {
            println!("{} {line}", if has_moved { '!' } else { ' ' });
            moved.extend(has_moved.then(|| format!("{line} ({})", scene.name)));
            count += 1;
        }
        *before = now;
    }

    println!("\n{} of {count} figures differ by more than their intervals and by more than 10%", moved.len());
    moved.iter().for_each(|line| println!("! {line}"));
    if is_blessing {
        baseline.write(&path)?;
        println!("Wrote {}", path.display());
    }
    Ok(if is_blessing || moved.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A line for each figure, and whether it has moved.
fn compared(now: &Figures, before: &Figures) -> Vec<(String, bool)> {
    let compare = |name: &String| {
        // What never happened on one side is 0 there, and is known no better than on the other.
        let unseen = Estimate { value: 0.0, ..*now.get(name).or(before.get(name))? };
        let [now, before] = [now, before].map(|figures| figures.get(name).copied().unwrap_or(unseen));
        Some((format!("{now} {before}  {name}"), now.differs_from(before)))
    };
    now.keys().chain(before.keys()).collect::<BTreeSet<_>>().into_iter().filter_map(compare).collect()
}
