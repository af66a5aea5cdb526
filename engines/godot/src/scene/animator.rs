//! Drives an `AnimationTree` by the names of its nodes.

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::{Unbound, find_descendant};

/// Slower than this is standing.
const WALKING_M_PER_S: f32 = 0.15;
/// A body stops for a few frames between two legs of a walk, which must not restart its animation.
const STANDING_AFTER_S: f32 = 0.15;
const FIRE: i64 = 1;

pub struct Animator {
    tree: Unbound,
    machines: Vec<StateMachine>,
    /// Parameters, by the name of their node.
    amounts: FxHashMap<String, Vec<StringName>>,
    one_shots: FxHashMap<String, Vec<StringName>>,
    speeds: Vec<StringName>,
    time_scales: Vec<StringName>,
    /// The states that suit the step, best first.
    states: Vec<StringName>,
    is_walking: bool,
    still_s: f32,
    speed_m_per_s: f32,
}

struct StateMachine {
    states: Unbound,
    playback: Unbound,
    current: Option<StringName>,
}

impl Animator {
    pub fn find(body: &Gd<Node>) -> Option<Self> {
        let tree = find_descendant(body, "AnimationTree")?;
        let mut animator = Self {
            tree: Unbound::new(tree.clone()),
            machines: Vec::new(),
            amounts: FxHashMap::default(),
            one_shots: FxHashMap::default(),
            speeds: Vec::new(),
            time_scales: Vec::new(),
            states: Vec::new(),
            is_walking: false,
            still_s: 0.0,
            speed_m_per_s: 0.0,
        };
        for property in tree.get_property_list().iter_shared() {
            let path = property.get_or_nil("name").to_string();
            let Some(parts) = path.strip_prefix("parameters/") else { continue };
            let (parts, parameter) = (parts.split('/').collect::<Vec<_>>(), StringName::from(&path));
            match parts[..] {
                [ref nodes @ .., "playback"] => {
                    let machine = animator.state_machine(nodes, &tree.get(&parameter));
                    animator.machines.extend(machine);
                }
                [.., "speed", "blend_position"] => animator.speeds.push(parameter),
                [.., "animation_speed", "scale"] => animator.time_scales.push(parameter),
                [.., node, "blend_amount" | "add_amount"] => {
                    animator.amounts.entry(node.to_owned()).or_default().push(parameter);
                }
                [.., node, "request"] => animator.one_shots.entry(node.to_owned()).or_default().push(parameter),
                _ => {}
            }
        }
        Some(animator)
    }

    fn state_machine(&mut self, path: &[&str], playback: &Variant) -> Option<StateMachine> {
        let root = self.tree.object("get_tree_root", &[])?;
        let states = path.iter().try_fold(root, |mut parent, name| {
            // The points of a blend space go by number, and have no `get_node`.
            let has_names = parent.call("has_method", &["get_node".to_variant()]).booleanize();
            has_names.then(|| parent.object("get_node", &[name.to_variant()]))?
        })?;
        Some(StateMachine { states, playback: Unbound::from_variant(playback)?, current: None })
    }

    /// Shows a new step. `names` are what it may be called in the tree, best first.
    pub fn begin_step(&mut self, names: &[String]) {
        for parameter in names.iter().find_map(|name| self.one_shots.get(name)).into_iter().flatten() {
            self.tree.set(parameter, FIRE);
        }
        self.states = names.iter().map(StringName::from).collect();
        self.travel();
    }

    pub fn set_speed(&mut self, speed_m_per_s: f32, seconds: f32) {
        if (speed_m_per_s - self.speed_m_per_s).abs() > 0.01 {
            self.speed_m_per_s = speed_m_per_s;
            self.speeds.iter().for_each(|parameter| self.tree.set(parameter, speed_m_per_s));
        }
        self.still_s = if speed_m_per_s > WALKING_M_PER_S { 0.0 } else { self.still_s + seconds };
        let is_walking = speed_m_per_s > WALKING_M_PER_S || (self.is_walking && self.still_s < STANDING_AFTER_S);
        if is_walking != self.is_walking {
            self.is_walking = is_walking;
            self.travel();
        }
    }

    /// Whether the tree has a node that follows body language.
    pub fn shows_body_language(&self) -> bool {
        !self.amounts.is_empty() || !self.time_scales.is_empty()
    }

    /// The parameters to set for these weights, and for this speed of animations.
    pub fn parameters<'a>(
        &self,
        weights: impl Iterator<Item = (&'a str, f64)>,
        animation_speed: f64,
    ) -> Vec<(StringName, f64)> {
        let amounts = weights.filter_map(|(name, weight)| Some((self.amounts.get(name)?, weight)));
        let all = amounts.chain([(&self.time_scales, animation_speed)]);
        all.flat_map(|(parameters, value)| parameters.iter().map(move |name| (name.clone(), value))).collect()
    }

    pub fn set(&mut self, parameters: Vec<(StringName, f64)>) {
        parameters.into_iter().for_each(|(parameter, value)| self.tree.set(&parameter, value));
    }

    fn travel(&mut self) {
        let usual = ["walk", "speed", "idle"].map(StringName::from);
        for machine in &mut self.machines {
            let mut wanted = self.states.iter().chain(&usual[usize::from(!self.is_walking)..]);
            let state = wanted.find(|state| machine.states.call("has_node", &[state.to_variant()]).booleanize());
            if let Some(state) = state.filter(|&state| machine.current.as_ref() != Some(state)) {
                let method = if machine.playback.read("is_playing") { "travel" } else { "start" };
                machine.playback.call(method, &[state.to_variant()]);
                machine.current = Some(state.clone());
            }
        }
    }
}
