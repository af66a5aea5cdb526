use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Workspace {
    Design,
    Debug,
    Therapy,
}

impl Workspace {
    pub const ALL: [Self; 3] = [Self::Design, Self::Debug, Self::Therapy];

    pub fn title(self) -> &'static str {
        match self {
            Self::Design => "Design",
            Self::Debug => "Debug",
            Self::Therapy => "Therapy",
        }
    }
}
