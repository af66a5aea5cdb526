use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;

use super::space::{Space, ground, lift};
use crate::engine::{Names, Unbound, find_descendant};

/// A target that has moved this far gets a new path.
const REPATH_M: f32 = 0.5;

/// A body's `NavigationAgent3D` or `NavigationAgent2D`.
pub struct Navigator {
    agent: Unbound,
    space: Space,
    target: Option<Vector3>,
    /// The end of the path, once the agent counts it as walked. It does so up to a metre short.
    end: Option<Vector3>,
    /// How far the body's origin is above its paths.
    clearance_m: Option<f32>,
    safe_velocity: Rc<Cell<Option<Vector3>>>,
}

pub struct Waypoint {
    pub position: Vector3,
    /// Whether the path goes no further.
    pub is_last: bool,
}

impl Navigator {
    pub fn find(body: &Gd<Node>, space: Space) -> Option<Self> {
        let mut agent = Unbound::new(find_descendant(body, &format!("NavigationAgent{}", space.suffix()))?);
        let safe_velocity = Rc::new(Cell::new(None));
        let latest = Rc::clone(&safe_velocity);
        let keep = move |arguments: &[&Variant]| latest.set(arguments.first().and_then(|it| space.to_metres(it)));
        agent.connect("velocity_computed", &Callable::from_fn("keep_safe_velocity", keep));
        Some(Self { agent, space, target: None, end: None, clearance_m: None, safe_velocity })
    }

    pub fn is_valid(&self) -> bool {
        self.agent.is_valid()
    }

    /// Where to head for. While there is no path, that is where the body is.
    pub fn next(&mut self, from: Vector3, to: Vector3, names: &Names) -> Waypoint {
        if self.target.is_none_or(|target| target.distance_squared_to(to) > REPATH_M * REPATH_M) {
            self.agent.call(&names.set_target_position, &[self.space.to_godot(to)]);
            (self.target, self.end) = (Some(to), None);
        }
        if self.end.is_none() {
            let next = self.point(&names.get_next_path_position).unwrap_or(from);
            if !self.agent.read::<bool>(&names.is_navigation_finished) {
                let height = self.clearance_m(from).map_or(from.y, |clearance_m| next.y + clearance_m);
                return Waypoint { position: lift(ground(next), height), is_last: false };
            }
            self.end = self.point(&names.get_final_position);
        }
        Waypoint { position: lift(ground(self.end.unwrap_or(from)), from.y), is_last: true }
    }

    /// The velocity to take in place of `wanted`. Godot works it out after the frame, so it is a frame old.
    pub fn avoid(&mut self, wanted: Vector3, names: &Names) -> Vector3 {
        if self.end.is_some() || !self.agent.read::<bool>(&names.get_avoidance_enabled) {
            return wanted;
        }
        self.agent.call(&names.set_velocity, &[self.space.to_godot(lift(ground(wanted), 0.0))]);
        self.safe_velocity.take().map_or(wanted, |safe| lift(ground(safe), wanted.y))
    }

    pub fn stop(&mut self, names: &Names) {
        if self.target.take().is_some() {
            self.agent.call(&names.set_velocity, &[self.space.to_godot(Vector3::ZERO)]);
            self.safe_velocity.set(None);
        }
    }

    /// What is wrong with the scene, if that is why a body at `from` makes no headway.
    pub fn diagnose(&mut self, from: Vector3, names: &Names) -> Option<&'static str> {
        if self.agent.call("get_current_navigation_path", &[]).call("is_empty", &[]).booleanize() {
            return Some("Its navigation agent finds no navigation mesh. Add a navigation region, and bake it.");
        }
        let next = self.point(&names.get_next_path_position).filter(|_| self.end.is_none())?;
        (ground(next).distance_to(ground(from)) < 0.1).then_some(
            "Its navigation agent does not count a waypoint as reached. Raise the agent's Path Desired Distance, or set \
             its Path Height Offset.",
        )
    }

    fn point(&mut self, method: &StringName) -> Option<Vector3> {
        self.space.to_metres(&self.agent.call(method, &[]))
    }

    fn clearance_m(&mut self, from: Vector3) -> Option<f32> {
        if self.clearance_m.is_none() && self.space == Space::Spatial {
            let start = self.agent.read::<PackedVector3Array>("get_current_navigation_path").get(0)?;
            self.clearance_m = Some(from.y - start.y + self.agent.read::<f32>("get_path_height_offset"));
        }
        self.clearance_m
    }
}
