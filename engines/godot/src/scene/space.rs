use godot::prelude::*;

/// How a scene's coordinates relate to Mien's metres.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Spatial,
    Planar { pixels_per_metre: f32 },
}

impl Space {
    /// A position or a velocity, as a `Vector3` or a `Vector2`.
    pub fn to_godot(self, metres: Vector3) -> Variant {
        match self {
            Self::Spatial => metres.to_variant(),
            Self::Planar { pixels_per_metre } => (ground(metres) * pixels_per_metre).to_variant(),
        }
    }

    /// The reverse of [`to_godot`](Self::to_godot). Gives nothing for any other type.
    pub fn to_metres(self, value: &Variant) -> Option<Vector3> {
        match self {
            Self::Spatial => value.try_to().ok(),
            Self::Planar { pixels_per_metre } => Some(lift(value.try_to::<Vector2>().ok()? / pixels_per_metre, 0.0)),
        }
    }

    /// Where a node is, if it is in this space.
    pub fn locate(self, node: &Gd<Node>) -> Option<Vector3> {
        let node = Some(node).filter(|node| node.is_instance_valid() && node.is_inside_tree())?.clone();
        match self {
            Self::Spatial => Some(node.try_cast::<Node3D>().ok()?.get_global_position()),
            Self::Planar { pixels_per_metre } => {
                Some(lift(node.try_cast::<Node2D>().ok()?.get_global_position() / pixels_per_metre, 0.0))
            }
        }
    }

    /// How the names of Godot's classes for this space end.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Spatial => "3D",
            Self::Planar { .. } => "2D",
        }
    }
}

pub fn ground(position: Vector3) -> Vector2 {
    Vector2::new(position.x, position.z)
}

pub fn lift(position: Vector2, height: f32) -> Vector3 {
    Vector3::new(position.x, height, position.y)
}

pub fn to_mien(position: Vector3) -> [f64; 2] {
    [position.x.into(), position.z.into()]
}

pub fn from_mien([east, south]: [f64; 2], height: f32) -> Vector3 {
    Vector3::new(east as f32, height, south as f32)
}
