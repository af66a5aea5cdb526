use std::sync::Arc;

use glam::DVec2;
use mien_base::geometry::{Shape, heading};
use mien_base::ids::{CastId, Catalog, Name};
use mien_base::limits;
use mien_base::time::ticks;
use mien_json::diagnostic::quoted;
use mien_json::{Spanned, Text};

use super::coordinates::{point, radians};
use super::exposure::CompiledAssets;
use super::file_compiler::{FileCompiler, SECONDS_RANGE};
use super::seed_names::SeedNames;
use crate::defs::{Area, AreaKind, BodyLanguageDef, Cast, Crowd, Namespace, Path, Placement, Scenario, ScheduledEvent};
use crate::files::format::{
    AreaEntry, Asset, CrowdEntry, FactScope, Kind, PathEntry, PlacementEntry, ScenarioFile, ScheduleEntry,
};

const DEFAULT_CROWD: usize = 10;
const MIN_SIDE_M: f64 = 0.05;
/// The largest whole number that JSON readers agree on.
const LARGEST_SEED: f64 = 9_007_199_254_740_991.0;
const COST_RANGE: [f64; 2] = [1.0, 1000.0];

impl FileCompiler<'_, '_> {
    pub fn scenario(
        &mut self,
        casts: &Catalog<CastId, Arc<Cast>>,
        usual: &BodyLanguageDef,
        parts: CompiledAssets<'_>,
    ) -> Scenario {
        let blank = Scenario::default();
        let Some(Asset::Scenario(file)) = self.document.asset() else { return blank };
        let size_m = self.size(&file.size, blank.size_m).max(DVec2::ONE);
        let seed_names = SeedNames::in_file(file);
        let placements: Vec<_> =
            file.characters.iter().filter_map(|(name, entry)| self.placement(name, entry, &seed_names)).collect();
        if let Some((name, _)) = file.characters.0.get(limits::CHARACTERS) {
            self.error(name.span, too_many_characters(), "Remove some.");
        }
        let mut room = limits::CHARACTERS.saturating_sub(placements.len());
        for (name, entry) in file.characters.iter() {
            if entry.at.map(DVec2::from).is_some_and(|at| at != at.clamp(DVec2::ZERO, size_m)) {
                self.warning(
                    name.span,
                    format!("{} is placed off the ground", quoted(name)),
                    "Move them onto it. Until then they start at its edge.",
                );
            }
        }
        let mut areas = Vec::new();
        for (name, entry) in file.ground.iter() {
            let cost = entry.cost.as_ref().map_or(2.0, |cost| self.bounded(cost, "The cost", COST_RANGE));
            areas.push(self.area(name, entry, AreaKind::Ground { cost }));
        }
        areas.extend(file.zones.iter().map(|(name, entry)| self.area(name, entry, AreaKind::Zone)));
        areas.extend(
            file.walls.iter().map(|(name, entry)| self.area(name, entry, AreaKind::Wall { is_low: entry.low })),
        );
        areas.extend(
            file.objects.iter().map(|(name, entry)| self.area(name, entry, AreaKind::Object { is_solid: entry.solid })),
        );
        let exposure = self.exposure(file, parts);
        let crowds = file.crowds.iter().map(|(name, entry)| {
            let control = exposure.controls.values().find(|control| control.crowd.as_deref() == Some(name.as_str()));
            self.crowd(name, entry, control.map(|control| control.range[1] as usize), casts, &mut room, &seed_names)
        });
        let (crowds, mut held) = (crowds.collect(), Vec::new());
        Scenario {
            size_m,
            seed: file
                .seed
                .as_ref()
                .map_or(blank.seed, |seed| self.bounded(seed, "The seed", [0.0, LARGEST_SEED]) as u64),
            room_for: file
                .room_for
                .as_ref()
                .map(|room| self.bounded(room, "The room", [1.0, limits::CHARACTERS as f64]) as usize),
            user_at_m: file.user.at.map_or(size_m / 2.0, point),
            user_facing_rad: radians(file.user.turn),
            facts: self.starting_facts(&file.facts, FactScope::World, &mut held),
            held,
            schedule: file
                .events
                .iter()
                .filter_map(|(name, entry)| self.part(name, |source| source.scheduled(name, entry, file)))
                .collect(),
            user_body_language_def: self.body_language_def(
                usual.clone(),
                &file.user.controller,
                &file.user.profile,
                &file.user.people,
            ),
            situations: file.situations.iter().map(|(name, entry)| (name.as_str(), self.situation(entry))).collect(),
            arrivals: file
                .arrivals
                .iter()
                .map(|(name, entry)| (name.as_str(), self.arrival(name, entry, size_m, &seed_names)))
                .collect(),
            paths: file.paths.iter().filter_map(|(name, entry)| self.path(name, entry)).collect(),
            placements,
            areas,
            crowds,
            exposure,
        }
    }

    fn size(&mut self, size: &Option<Spanned<[f64; 2]>>, default: DVec2) -> DVec2 {
        let Some(size) = size else { return default };
        let side =
            |value| self.bounded(&Spanned { value, span: size.span }, "A side", [MIN_SIDE_M, limits::GROUND_SIDE_M]);
        size.value.map(side).into()
    }

    fn placement(&mut self, name: &Text, entry: &PlacementEntry, seed_names: &SeedNames<'_>) -> Option<Placement> {
        self.mention(&Namespace::Person(self.document.name().clone()), name);
        if name.value == Scenario::USER {
            self.error(
                name.span,
                format!("{} is the user's own name", quoted(name)),
                "Call this character something else.",
            );
            return None;
        }
        let character = self
            .require(&entry.character, "character", name.span)
            .then(|| self.character_named(&entry.character))??;
        Some(Placement {
            name: name.as_str().into(),
            seed_name: seed_names.of(name, entry.seed_name.as_ref()),
            character,
            at_m: entry.at.map(point),
            facing_rad: radians(entry.turn),
        })
    }

    /// `most` is the maximum of the control that sizes the crowd. `room` is how many more people the limit allows.
    fn crowd(
        &mut self,
        name: &Text,
        entry: &CrowdEntry,
        most: Option<usize>,
        casts: &Catalog<CastId, Arc<Cast>>,
        room: &mut usize,
        seed_names: &SeedNames<'_>,
    ) -> Crowd {
        self.mention(&Namespace::Person(self.document.name().clone()), name);
        let (types, spreads) = (self.types(name, &entry.types), self.spreads(&entry.traits));
        let cast = entry
            .cast
            .as_ref()
            .and_then(|name| self.look_up(&Namespace::Asset(Kind::Cast), name, |compiler| &compiler.casts));
        let count = match &entry.count {
            Some(count) => self.whole(count, "people"),
            None => cast.map_or(DEFAULT_CROWD, |cast| casts[cast].people.len()),
        };
        let count = most.unwrap_or(count);
        if count > *room {
            let span = entry.count.as_ref().map_or(name.span, |count| count.span);
            self.error(span, too_many_characters(), "Set a lower \"count\".");
        }
        let count = if count > *room { 0 } else { count };
        *room -= count;
        let size = self.size(&entry.size, DVec2::splat(10.0));
        let area = entry.at.map(|at| shape(at, size, entry.turn, false));
        let sit_on = entry.sit_on.as_ref().map(|on| self.seating_named(on));
        let seed_name = seed_names.of(name, entry.seed_name.as_ref());
        Crowd { name: name.as_str().into(), seed_name, count, types, cast, spreads, area, sit_on }
    }

    fn area(&mut self, name: &Text, entry: &AreaEntry, kind: AreaKind) -> Area {
        let is_place = matches!(kind, AreaKind::Zone | AreaKind::Object { .. });
        let labels = [name].into_iter().chain(&entry.tags).filter(|_| is_place);
        Area {
            name: name.as_str().into(),
            kind,
            labels: labels
                .filter_map(|label| self.look_up(&Namespace::Place, label, |compiler| &compiler.vocabulary.places))
                .collect(),
            shape: shape(entry.at, self.size(&entry.size, DVec2::ONE), entry.turn, entry.round),
            colour: self.colour(&entry.colour),
            height_m: entry.height.as_ref().map(|height| self.bounded(height, "The height", [MIN_SIDE_M, 1000.0])),
            seats_m: entry.places.iter().copied().map(point).collect(),
            capacity: entry.capacity.as_ref().map(|capacity| self.whole(capacity, "people")),
            line_m: entry.line.iter().copied().map(point).collect(),
        }
    }

    fn path(&mut self, name: &Text, entry: &PathEntry) -> Option<Path> {
        let label = self.look_up(&Namespace::Place, name, |compiler| &compiler.vocabulary.places)?;
        if entry.points.is_empty() {
            self.error(
                name.span,
                format!("The path {} has no \"points\"", quoted(name)),
                "List them, like [[2, 3], [8, 3]].",
            );
            return None;
        }
        Some(Path { label, points_m: entry.points.iter().copied().map(point).collect(), is_loop: entry.is_loop })
    }

    fn scheduled(&mut self, name: &Text, entry: &ScheduleEntry, file: &ScenarioFile) -> Option<ScheduledEvent> {
        let event = self.require(&entry.event, "event", name.span).then(|| self.sent_event(&entry.event));
        if let Some(actor) = entry.actor.as_ref().filter(|_| entry.at.is_some()) {
            self.error(actor.span, "An event at a spot has no actor", "Remove \"actor\" or \"at\".");
        }
        event?.into_iter().for_each(|event| self.check_addressed(event, &entry.event, entry.target.is_some()));
        Some(ScheduledEvent {
            at_m: entry.at.map(point),
            first: ticks(self.bounded(&entry.after, "The time", SECONDS_RANGE)),
            every: entry.every.as_ref().map(|every| ticks(self.bounded(every, "The time", SECONDS_RANGE))),
            actor: entry.actor.as_ref().map(|name| self.placed(name, file)),
            target: entry.target.as_ref().map(|name| self.placed(name, file)),
            strength: entry.strength.as_ref().map_or(1.0, |strength| strength.value),
            event: event??,
        })
    }

    fn placed(&mut self, name: &Text, file: &ScenarioFile) -> Name {
        let space = Namespace::Person(self.document.name().clone());
        self.mention(&space, name);
        if name.value != Scenario::USER && file.characters.get(name).is_none() {
            let known = file.characters.iter().map(|(name, _)| name.as_str()).chain([Scenario::USER]);
            self.report(self.unknown(&space, name, known));
        }
        name.as_str().into()
    }
}

fn too_many_characters() -> String {
    format!("The scenario has more characters than the limit of {}", limits::written(limits::CHARACTERS))
}

fn shape(at: [f64; 2], size: DVec2, turn_deg: f64, is_round: bool) -> Shape {
    Shape { centre: point(at), half_size: size / 2.0, axis: heading(radians(turn_deg)), is_round }
}
