//! Warnings of places that nobody can walk to.

use std::collections::BTreeSet;

use glam::DVec2;
use mien_base::geometry::Shape;
use mien_base::ids::PlaceId;
use mien_json::diagnostic::{Diagnostic, Problem, quoted};
use mien_json::{Named, Text};
use mien_program::defs::expr::PartyRef;
use mien_program::defs::{AreaKind, BehaviourStep, Program, Scenario};
use mien_program::files::format::{Asset, Kind, ScenarioFile};

use super::nav_mesh::{NavMesh, Region};
use super::places::Place;
use super::tiles::Tiles;
use super::{ARMS_REACH_M, walkable};

/// A crowd counts as starting in each region in which one of a square of so many by so many points of its area lies.
const CROWD_SAMPLES: u32 = 6;
const REMEDY: &str = "Move it, or leave a way to it that is at least 0.6 m wide.";

/// For each scenario with characters: the zones, the seats, the objects that a step walks to, the paths and the stops of the route
/// that cannot be reached from where anyone starts.
pub fn unreachable_places(program: &Program) -> Vec<Diagnostic> {
    let steps = program.behaviours.values().flat_map(|behaviour| &behaviour.steps);
    let destinations = steps.filter_map(|step| match step.action {
        BehaviourStep::GoTo { target: PartyRef::Place(place), .. }
        | BehaviourStep::Queue { at: PartyRef::Place(place), .. } => Some(place),
        _ => None,
    });
    let (destinations, mut warnings) = (destinations.collect(), Vec::new());
    for (_, name, scenario) in program.scenarios.iter() {
        if let Some(document) = program.source.find(Kind::Scenario, name)
            && let Some(Asset::Scenario(file)) = document.asset()
            && scenario.characters().next().is_some()
        {
            warnings
                .extend(problems(scenario, file, &destinations).into_iter().map(|problem| document.locate(problem)));
        }
    }
    warnings
}

fn problems(scenario: &Scenario, file: &ScenarioFile, destinations: &BTreeSet<PlaceId>) -> Vec<Problem> {
    let (mesh, seats) = walkable(scenario.size_m, Tiles::new(scenario.size_m, 1), &scenario.areas);
    let peopled = starting_regions(scenario, &mesh);
    let users = region_near(&mesh, scenario.user_at_m);
    let is_peopled = |region| peopled.contains(&region) || Some(region) == users;
    let (mut problems, mut seat_ids) = (Vec::new(), seats.in_first_tile());
    let mut warn = |name: &Text, cause: String| problems.push(Problem::warning(name.span, cause, REMEDY));
    // The areas were compiled in this order.
    let entries = [&file.ground, &file.zones, &file.walls, &file.objects].into_iter().flat_map(Named::iter);
    for ((name, _), area) in entries.zip(&scenario.areas) {
        let is_zone = area.kind == AreaKind::Zone;
        let is_destination = area.labels.iter().any(|label| destinations.contains(label));
        let is_cut_off = || {
            let place = Place { shape: area.shape, is_zone, label: PlaceId::default() };
            // That the user can get there does not help a character who walks to it.
            let has_walker = |region| if is_destination { peopled.contains(&region) } else { is_peopled(region) };
            place.reachable_point(&mesh, area.shape.centre, 0.0, has_walker).is_none()
        };
        let own_seats = (1..).zip(seat_ids.by_ref().take(area.seats_m.len()));
        let is_usable = |spot| mesh.region_at(spot).is_some_and(is_peopled);
        let cut_off = own_seats.filter(|&(_, seat)| seats.entrance(seat, DVec2::ZERO, is_usable).is_none());
        let numbers: Vec<_> = cut_off.map(|(number, _)| number.to_string()).collect();
        if (is_zone || is_destination) && is_cut_off() {
            let is_off = mesh.on_ground(area.shape.centre).distance(area.shape.centre) > ARMS_REACH_M;
            let why = if is_off { ", which is off the ground" } else { "" };
            warn(name, format!("Nobody can walk to {}{why}", quoted(name)));
        } else if !numbers.is_empty() {
            let noun = if numbers.len() == 1 { "place" } else { "places" };
            warn(name, format!("Nobody can get to {noun} {} of {} to sit", numbers.join(", "), quoted(name)));
        }
    }
    for ((name, _), path) in file.paths.iter().filter(|(_, path)| !path.points.is_empty()).zip(&scenario.paths) {
        if let Some(index) =
            path.points_m.iter().position(|&at_m| mesh.nearest(at_m, ARMS_REACH_M, is_peopled).is_none())
        {
            warn(name, format!("Nobody can walk to point {} of the path {}", index + 1, quoted(name)));
        }
    }
    for ((name, _), stop) in file.route.iter().zip(&scenario.exposure.route) {
        if mesh.nearest(stop.at_m, ARMS_REACH_M, |region| Some(region) == users).is_none() {
            warn(name, format!("The user cannot walk to the stop {}", quoted(name)));
        }
    }
    problems
}

fn region_near(mesh: &NavMesh, point: DVec2) -> Option<Region> {
    mesh.region_at(mesh.nearest(mesh.on_ground(point), f64::MAX, |_| true)?)
}

/// Those of the characters, without the user's.
fn starting_regions(scenario: &Scenario, mesh: &NavMesh) -> BTreeSet<Region> {
    let half_size = scenario.size_m / 2.0;
    let ground = Shape { centre: half_size, half_size, axis: DVec2::X, is_round: false };
    let is_anywhere = scenario.placements.iter().any(|placed| placed.at_m.is_none());
    let areas = scenario.crowds.iter().map(|crowd| crowd.area.unwrap_or(ground)).chain(is_anywhere.then_some(ground));
    let share = |step: u32| (f64::from(step % CROWD_SAMPLES) + 0.5) / f64::from(CROWD_SAMPLES);
    let samples = areas
        .flat_map(|area| (0..CROWD_SAMPLES.pow(2)).map(move |at| area.point_at(share(at), share(at / CROWD_SAMPLES))));
    let placed = scenario.placements.iter().filter_map(|placed| placed.at_m);
    let placed = placed.chain(scenario.arrivals.values().filter_map(|arrival| arrival.at_m));
    samples.chain(placed).filter_map(|point| region_near(mesh, point)).collect()
}
