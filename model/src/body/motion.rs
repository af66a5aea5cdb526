use crate::ids::{Catalog, MotionId};

/// Every posture and gesture that a project can use.
pub type Library = Catalog<MotionId, Motion>;

/// A posture or a gesture.
#[derive(Clone, Debug, Default)]
pub struct Motion {}
