//! Damaged diagrams never cause a panic.

use std::path::Path;

use mien_interop::diagrams::import_bytes;
use mien_testing::fuzz;

use super::{chains, graphs, matrices, plantuml, scxml};

#[test]
#[ignore = "it runs by the clock"]
fn imports() {
    let diagrams = [
        graphs::NESTED,
        graphs::FLOWCHART,
        graphs::DOT,
        graphs::CLUSTERS,
        plantuml::GUARD,
        scxml::GUARD,
        matrices::MOODS,
    ]
    .map(str::to_owned);
    let samples = [&diagrams[..], &[chains::PRISM, chains::STORM].map(|files| files.join("§"))].concat();
    fuzz("imports", &samples, |text| {
        let (text, labels) =
            text.split_once('§').map_or((text, None), |(text, labels)| (text, Some(labels.as_bytes())));
        import_bytes(Path::new("given"), text.as_bytes(), labels).is_ok()
    });
}
