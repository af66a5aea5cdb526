use serde::{Deserialize, Serialize};

/// A tab of the editor that shows the whole run, and no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OverviewPage {
    Map,
    Values,
}

impl OverviewPage {
    pub const ALL: [Self; 2] = [Self::Map, Self::Values];

    /// Its tab's title, and its command's label.
    pub fn titles(self) -> [&'static str; 2] {
        match self {
            Self::Map => ["Map", "Map of the scene"],
            Self::Values => ["Facts and feelings", "Table of facts and feelings"],
        }
    }
}
