//! Random machines with targets that are known to be reachable, since other weights of the same machine give them.

use std::sync::Arc;

use mien_analysis::odds::Odds;
use mien_base::ids::MachineId;
use mien_base::random::Rng;
use mien_program::compile::{compile, compile_targets};
use mien_program::defs::personality::BIG_FIVE;
use mien_program::defs::{AssumedScope, Program, TuningTarget};
use mien_program::files::project::ProjectFiles;
use serde_json::{Map, Value, json};

pub const MACHINE: MachineId = MachineId(0);

pub struct Puzzle {
    pub program: Arc<Program>,
    pub targets: Vec<TuningTarget>,
}

impl Puzzle {
    /// The machine must be the first by name. Any further files go beside it.
    #[track_caller]
    pub fn of(machine: &str, targets: &str, others: &[(&str, &str)]) -> Self {
        let project =
            ProjectFiles::from_texts([&[("a.machine.json", machine), ("a.targets.json", targets)], others].concat());
        let compiled = compile(&project);
        assert_eq!(compiled.errors().next(), None);
        let document = project.get("a.targets.json".as_ref()).expect("the targets");
        Self { targets: compile_targets(&compiled.program, document, MACHINE).0, program: compiled.program }
    }

    /// It has loops, dead ends, blocked and locked transitions, and weights of 0. The targets come from weights that
    /// are drawn afresh, so they may be far from the machine's own.
    pub fn random(seed: u64, states: usize, targets: usize) -> Self {
        let mut dice = Rng::new(seed, &["targets"]);
        let target = |_| {
            let traits: Value = BIG_FIVE.iter().map(|(name, _)| (*name, dice.below(11) * 10)).collect();
            let reach = if dice.below(3) == 0 { dice.below(states) } else { states - 1 - dice.below(3) };
            json!({"traits": traits, "reach": format!("s{reach}"), "chance": 0})
        };
        let file = json!({"format": 1, "targets": (0..targets).map(target).collect::<Value>()}).to_string();
        let [mut puzzle, answer] = ["given", "hidden"].map(|label| Self::of(&machine(seed, states, label), &file, &[]));
        puzzle.targets.iter_mut().zip(answer.chances()).for_each(|(target, chance)| target.chance = chance);
        puzzle
    }

    /// By the solver behind `mien odds`.
    pub fn chances(&self) -> Vec<f64> {
        let chance = |target: &TuningTarget| {
            let scope =
                AssumedScope { program: &self.program, personality: &target.personality, values: &target.values };
            Odds::of(MACHINE, &scope).expect("a start").reach(&target.marked, None).chance
        };
        self.targets.iter().map(chance).collect()
    }
}

/// The seed gives the shape and the locked weights, and `label` the rest.
fn machine(seed: u64, count: usize, label: &str) -> String {
    let (mut shape, mut free) = (Rng::new(seed, &["shape"]), Rng::new(seed, &[label]));
    let poles: Vec<_> = BIG_FIVE.iter().flat_map(|&(pole, opposite)| [pole, opposite]).collect();
    let states: Value = (0..count).map(|state| (format!("s{state}"), json!({"end": state + 2 >= count}))).collect();
    let mut transitions = Map::new();
    for from in 0..count - 3 {
        for exit in 0..2 + shape.below(3) {
            let to = if exit == 0 { from + 1 } else { shape.below(count) };
            let (is_locked, is_open) = (shape.below(6) == 0, exit == 0 || shape.below(12) > 0);
            let named: Vec<_> = (0..shape.below(3)).map(|_| poles[shape.below(poles.len())]).collect();
            let has_base = named.is_empty() || shape.below(2) == 0;
            let dice = if is_locked { &mut shape } else { &mut free };
            let mut weight =
                || if dice.below(10) == 0 { 0.0 } else { (libm::exp(dice.between(-2.5, 1.5)) * 100.0).round() / 100.0 };
            let weights: Value = named.into_iter().map(|pole| (pole, weight())).collect();
            let transition = json!({"from": format!("s{from}"), "to": format!("s{to}"), "when": is_open,
                "locked": is_locked, "weights": weights, "base": has_base.then(weight)});
            transitions.insert(format!("t{from}.{exit}"), transition);
        }
    }
    json!({"format": 1, "start": "s0", "states": states, "transitions": transitions}).to_string()
}
