use crate::expr::Var;
use crate::personality::Personality;

/// This person should get there this often, in one machine.
#[derive(Clone, Debug)]
pub struct Target {
    pub personality: Personality,
    /// What the machine assumes, and over that what the target sets.
    pub values: Vec<(Var, f64)>,
    /// The states that count as getting there.
    pub marked: Vec<bool>,
    pub chance: f64,
}
