//! Finds a scene's zones, objects and paths. On a ground of many tiles, each person has those of their own tile.

use glam::DVec2;
use mien_base::ids::{Name, PlaceId};
use mien_program::defs::{Area, AreaKind};

use super::Scene;

/// An index into [`Scene::areas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AreaId(u32);

impl Scene {
    pub fn area(&self, id: AreaId) -> &Area {
        &self.areas[id.0 as usize]
    }

    pub(crate) fn areas_near(&self, position_m: DVec2) -> impl Iterator<Item = (AreaId, &Area)> + Clone {
        let count = self.scenario.areas.len();
        let first = Some(self.tiling.tile_at(position_m) * count).filter(|first| first + count <= self.areas.len());
        let first = first.unwrap_or_default();
        (first as u32..).map(AreaId).zip(&self.areas[first..first + count])
    }

    /// The zones and objects with this name or tag.
    pub(crate) fn places_near(
        &self,
        position_m: DVec2,
        label: PlaceId,
    ) -> impl Iterator<Item = (AreaId, &Area)> + Clone {
        self.areas_near(position_m).filter(move |(_, area)| area.labels.contains(&label))
    }

    /// The middle of the nearest zone or object with this name or tag.
    pub fn nearest_place_m(&self, position_m: DVec2, label: PlaceId) -> Option<DVec2> {
        let places = self.places_near(position_m, label).map(|(_, area)| area);
        places.min_by(|a, b| gap_m(a, position_m).total_cmp(&gap_m(b, position_m))).map(|area| area.shape.centre)
    }

    pub(crate) fn objects_near(
        &self,
        position_m: DVec2,
        label: PlaceId,
    ) -> impl Iterator<Item = (AreaId, &Area)> + Clone {
        self.places_near(position_m, label).filter(|(_, area)| matches!(area.kind, AreaKind::Object { .. }))
    }

    pub(crate) fn object_named(&self, position_m: DVec2, name: &Name) -> Option<AreaId> {
        let mut objects = self.objects_near(position_m, self.program.vocabulary.places.id(name)?);
        objects.find(|(_, area)| area.name == *name).map(|(id, _)| id)
    }

    /// A path's points, and whether it is a loop.
    pub(crate) fn path_near(&self, position_m: DVec2, label: PlaceId) -> Option<(Vec<DVec2>, bool)> {
        let path = self.scenario.paths.iter().find(|path| path.label == label)?;
        let tile = self.tiling.tile(self.tiling.tile_at(position_m));
        let points = path.points_m.iter().map(|&point| tile.centre - tile.half_size + self.tiling.point(point));
        Some((points.collect(), path.is_loop))
    }
}

/// The metres from a point to the edge of an area, and 0 within it.
pub(crate) fn gap_m(area: &Area, position_m: DVec2) -> f64 {
    area.shape.nearest_point(position_m).distance(position_m)
}
