//! Whom the character in focus perceives and, for those whom they do not, why.

use mien_base::ids::{Id, Name, PersonId, SenseId};
use mien_program::defs::expr::shown;
use mien_sim::protocol::GivenPercept;
use mien_sim::simulation::Simulation;
use mien_sim::world::SightingVerdict;

use super::timeline::Timeline;

const NEAREST: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sightings {
    /// As the last [`super::Command::AskAbout`] gave it.
    pub asked_about: Option<Name>,
    /// Whoever was asked about, then the user, then the nearest others. Empty before the first tick.
    pub people: Vec<SightedPerson>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SightedPerson {
    pub person: PersonId,
    /// Missing if either of the two is nowhere.
    pub distance_m: Option<f64>,
    /// One for each sense.
    pub verdicts: Vec<SenseVerdict>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SenseVerdict {
    pub sense: Name,
    pub is_perceived: bool,
    /// Such as "too far: 14.2 m, with a reach of 11 m".
    pub words: String,
}

impl Sightings {
    pub(super) fn of(timeline: &Timeline, asked_about: Option<&Name>) -> Self {
        let (simulation, settings) = (timeline.shown_simulation(), &timeline.settings);
        let id = |name: &Name| simulation.scene().people.id(name);
        let observer = settings.focus.as_ref().filter(|_| settings.explains && simulation.tick() > 0).and_then(id);
        let people = observer.map(|observer| sighted_by(observer, asked_about.and_then(id), simulation));
        Self { asked_about: asked_about.cloned(), people: people.unwrap_or_default() }
    }
}

fn sighted_by(observer: PersonId, asked_about: Option<PersonId>, simulation: &Simulation) -> Vec<SightedPerson> {
    let (scene, statuses) = (simulation.scene(), &simulation.report().statuses);
    let distance_m = |other: PersonId| {
        let [here, there] = [observer, other].map(|person| &statuses[person.index()]);
        (here.is_on_ground() && there.is_on_ground()).then(|| here.position_m.distance(there.position_m))
    };
    let mut listed: Vec<_> = asked_about.into_iter().chain([scene.user]).filter(|&it| it != observer).collect();
    listed.dedup();
    let others = scene.people.ids().filter(|other| *other != observer && !listed.contains(other));
    let mut others: Vec<_> = others.filter_map(|other| Some((distance_m(other)?, other))).collect();
    let by_distance = |a: &(f64, PersonId), b: &(f64, PersonId)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if others.len() > NEAREST {
        others.select_nth_unstable_by(NEAREST, by_distance);
        others.truncate(NEAREST);
    }
    others.sort_by(by_distance);
    listed.extend(others.into_iter().map(|(_, other)| other));

    let sighted = |person: PersonId| {
        let verdicts = scene.program.vocabulary.senses.iter().map(|(sense, name, _)| {
            let verdict = simulation.sighting_verdict([observer, person], sense);
            let given = |sense| simulation.report().given(observer, person).find(|given| given.sense == sense);
            let given = given(sense).or_else(|| given(SenseId::ATTENTION).filter(|_| sense == SenseId::VIEW));
            let is_perceived = verdict == SightingVerdict::Perceived;
            SenseVerdict { sense: name.clone(), is_perceived, words: in_words(verdict, given, simulation) }
        });
        SightedPerson { person, distance_m: distance_m(person), verdicts: verdicts.collect() }
    };
    listed.into_iter().map(sighted).collect()
}

fn in_words(verdict: SightingVerdict, given: Option<&GivenPercept>, simulation: &Simulation) -> String {
    match verdict {
        SightingVerdict::Perceived => given.map_or_else(|| "perceived".to_owned(), as_given),
        SightingVerdict::Nowhere(person) => {
            let scene = simulation.scene();
            let name = if person == scene.user { "the user" } else { &**scene.people.name(person) };
            match simulation.report().statuses[person.index()].is_unplaced || scene.is_hosted && person == scene.user {
                true => format!("the game has not placed {name}"),
                false => format!("{name} is not in the scene"),
            }
        }
        SightingVerdict::NotGiven if given.is_some() => "given by the game, and perceived in the next tick".to_owned(),
        SightingVerdict::NotGiven => "not among the percepts that the game gave".to_owned(),
        SightingVerdict::TooFar { distance_m, reach_m } => {
            let [distance, reach] = told_apart([distance_m, reach_m], 1);
            format!("too far: {distance} m, with a reach of {reach} m")
        }
        SightingVerdict::OffToTheSide { angle_deg, limit_deg } => {
            let [angle, limit] = told_apart([angle_deg, limit_deg], 0);
            format!("outside the cone: {angle}° from straight ahead, with a limit of {limit}°")
        }
        SightingVerdict::BehindWall => "behind a wall".to_owned(),
        SightingVerdict::Refused => "refused by the game's sense filter".to_owned(),
        SightingVerdict::NotInView => "not in view, which attention needs".to_owned(),
        SightingVerdict::Crowded(limit) => format!("crowded out by {limit} nearer people, which is the limit"),
        SightingVerdict::NotScanned => "came within reach since the last look round".to_owned(),
    }
}

fn as_given(given: &GivenPercept) -> String {
    let level = match &*shown(given.height_m.abs().into(), 2) {
        "0" => "on the same level".to_owned(),
        height => format!("{height} m {}", if given.height_m > 0.0 { "above" } else { "below" }),
    };
    format!("perceived with strength {}, {level}", shown(given.strength.into(), 2))
}

/// With more than `decimals`, if the two would else look alike.
fn told_apart(numbers: [f64; 2], decimals: i32) -> [String; 2] {
    let with = |decimals| numbers.map(|number| shown(number, decimals));
    (decimals..6).map(with).find(|[a, b]| a != b).unwrap_or_else(|| with(decimals))
}
