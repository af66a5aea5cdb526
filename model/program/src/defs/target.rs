use crate::defs::expr::Var;
use crate::defs::personality::Personality;

/// A tuning target: a character with these traits should reach these states with this chance.
#[derive(Clone, Debug)]
pub struct TuningTarget {
    /// Its place among its file's targets.
    pub index: usize,
    pub personality: Personality,
    /// The machine's assumptions, followed by the target's overrides.
    pub values: Vec<(Var, f64)>,
    /// The states that count as reaching the target.
    pub marked: Vec<bool>,
    pub chance: f64,
}
