//! What a game reads of its characters. All of it is as of the last tick.

use mien_base::ids::{Id, Name, PersonId};
use mien_base::time::seconds;
use mien_program::defs::ArgumentValue;
use mien_sim::protocol::host_input::{HostEvent, HostStep, NamedParty};
use mien_sim::trace::{TraceEntry, TraceRecord};
use mien_sim::world::Body;

use super::error::{known, on_ground};
use super::{Action, Argument, Character, Error, Game};

/// What a character is doing: one step of a behaviour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step<'a> {
    /// When this changes, drop the old step and start on this one.
    pub id: StepId,
    /// The behaviour that it is a part of.
    pub behaviour: &'a str,
    /// Of that behaviour's animations, the one that suits the character.
    pub animation: Option<&'a str>,
    /// What it asks of the body.
    pub action: Action,
    /// Whom or what it is toward.
    pub target: Option<Target<'a>>,
    /// How long a timed step lasts, how long to sit, or how long an action's stand-in takes.
    pub seconds: f64,
    /// How near to come, or how far to go.
    pub distance_m: f64,
    /// What is said or asked.
    pub line: Option<&'a str>,
    /// Which of the contract's actions it is, if the action is [`Game`](Action::Game).
    pub game_action: Option<&'a str>,
    choices: &'a [Name],
    arguments: &'a [(Name, ArgumentValue)],
}

/// Identifies one of a character's steps. It stays valid across saving and restoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepId(u64);

/// Whom or what a [`Step`] is toward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target<'a> {
    /// Another character, or the user.
    Character(Character),
    /// The name or tag of a place. The game picks the nearest.
    Place(&'a str),
    /// The name of a group.
    Group(&'a str),
    /// A point on the ground, such as one of a path, a place in a queue, or where someone was last seen.
    Spot(Spot),
}

/// A point on the ground, to the millimetre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub(super) mien_sim::protocol::Spot);

/// How a character moves and attends, whatever they are doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bearing<'a> {
    /// How fast to walk, with the hurry of the step under way.
    pub speed_m_per_s: f64,
    /// How fast to play animations; 1 is as they were made.
    pub animation_speed: f64,
    /// How far they like to stay from others.
    pub personal_distance_m: f64,
    /// In a conversation, from -1 to 1: a step back from the others, or a step toward them.
    pub approach: f64,
    /// Whose eyes they look at. Missing while they look away.
    pub gaze: Option<Character>,
    /// The same number for all who are in one conversation.
    pub conversation: Option<u64>,
    /// Whether it is their turn to speak.
    pub is_talking: bool,
    /// What they are saying.
    pub line: Option<&'a str>,
}

/// An event that a character's rule or behaviour has sent, such as a blow for the game to deal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The event's name in the project.
    pub name: &'a str,
    /// Who sent it.
    pub actor: Option<Character>,
    /// Whom it is aimed at.
    pub target: Option<Character>,
    /// An ordinary one is 1.
    pub strength: f64,
    /// Where one that has no actor happened, unless that was everywhere.
    pub at: Option<Spot>,
}

/// A line that a character begins to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<'a> {
    /// Who says it.
    pub speaker: Character,
    /// With its names and values filled in.
    pub text: &'a str,
    /// The id by which a translation or a recorded voice knows it.
    pub id: &'a str,
}

impl<'a> Step<'a> {
    /// Every argument of the [game's action](Self::game_action), in the contract's order.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = (&'a str, Argument<'a>)> + use<'a> {
        self.arguments.iter().map(|(name, value)| (&**name, Argument::of(value)))
    }

    /// The answers that an [`Ask`](Action::Ask) offers.
    pub fn choices(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        self.choices.iter().map(|choice| &**choice)
    }
}

impl Spot {
    /// From metres east and south, within 2,000 km of the origin.
    pub fn new(position_m: [f64; 2]) -> Result<Self, Error> {
        Ok(Self(mien_sim::protocol::Spot::at(on_ground(position_m)?)))
    }

    /// Metres east and south.
    pub fn position_m(self) -> [f64; 2] {
        self.0.position_m().to_array()
    }
}

impl StepId {
    pub(super) fn of(assignment: &HostStep) -> Self {
        Self(assignment.since.saturating_add(1))
    }

    /// As a number, which is never 0.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Game {
    /// What someone is to do. There is nothing before their first tick, in the tick in which a timed step ends, or once
    /// the one whom the step is toward has been removed.
    pub fn step(&self, character: Character) -> Result<Option<Step<'_>>, Error> {
        let is_gone = |other| self.registry.handle(other).is_none();
        let body = self.body(character)?.filter(|body| !body.attending().is_some_and(is_gone));
        Ok(body.and_then(Body::assignment).map(|step| Step {
            id: StepId::of(step),
            behaviour: &step.behaviour,
            animation: step.animation.as_deref(),
            action: step.action,
            target: step.target.as_ref().and_then(|target| match target {
                NamedParty::Person(name) => self.find(name).map(Target::Character),
                NamedParty::Place(name) => Some(Target::Place(name)),
                NamedParty::Group(name) => Some(Target::Group(name)),
                NamedParty::Spot(spot) => Some(Target::Spot(Spot(*spot))),
            }),
            seconds: seconds(step.ticks),
            distance_m: step.distance_m,
            line: step.line.as_deref(),
            game_action: step.call.as_ref().map(|call| &*call.action),
            choices: &step.choices,
            arguments: step.call.as_ref().map_or(&[], |call| &call.arguments),
        }))
    }

    /// How someone moves and attends. All of it is 0 before their first tick.
    pub fn bearing(&self, character: Character) -> Result<Bearing<'_>, Error> {
        let Some(person) = self.person(character)? else { return Ok(Bearing::default()) };
        let (minds, body) = (self.simulation.minds(), &self.simulation.world().bodies()[person.index()]);
        let (intent, bearing) = (&minds.intents().each[person.index()], minds.body_language(person));
        let hurry = body.assignment().filter(|step| !step.action.is_timed()).map_or(1.0, |step| step.hurry);
        Ok(Bearing {
            speed_m_per_s: intent.gait.speed_m_per_s(hurry),
            animation_speed: bearing.animation_speed,
            personal_distance_m: intent.gait.personal_distance_m,
            approach: intent.company.map_or(0.0, |company| company.approach),
            gaze: bearing.looks_at.and_then(|other| self.registry.handle(other)),
            conversation: bearing.conversation,
            is_talking: bearing.is_talking,
            line: body.speech.as_ref().or(bearing.line).map(|line| &**line),
        })
    }

    /// The events that characters sent in the last frame.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let find = |name: &Option<Name>| self.find(name.as_ref()?);
        self.events.iter().filter_map(move |host_event| match host_event {
            HostEvent::Event { event, actor, target, strength, at, .. } => Some(Event {
                name: event,
                actor: find(actor),
                target: find(target),
                strength: *strength,
                at: at.map(Spot),
            }),
            _ => None,
        })
    }

    /// All that happened in the last frame, as the JSON lines of `mien run --trace`.
    pub fn trace(&self) -> impl Iterator<Item = String> {
        let ticks = self.records.iter();
        ticks.flat_map(|(tick, scene, records)| {
            records.iter().filter_map(|record| Some(record.to_json(*tick, scene)?.to_string()))
        })
    }

    /// Those whose [step](Self::step) the last frame has changed or ended, in the order of their names.
    pub fn changed_steps(&self) -> &[Character] {
        &self.changed_steps
    }

    /// The lines that characters began in the last frame.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.records.iter().flat_map(move |(_, scene, records)| {
            records.iter().filter_map(move |record| {
                let TraceRecord::Of(speaker, TraceEntry::Said(line, text)) = record else { return None };
                Some(Line {
                    speaker: self.find(scene.people.name(*speaker))?,
                    text,
                    id: scene.program.lines.name(*line),
                })
            })
        })
    }

    /// The middle of the scenario's zone or object with this name or tag that is nearest to someone.
    pub fn find_place(&self, character: Character, place: &str) -> Result<Option<[f64; 2]>, Error> {
        let (scene, here) = (self.simulation.scene(), self.registry.get(character)?.spot.unwrap_or_default());
        known(&self.program().vocabulary.places, "place", place)?;
        let label = scene.program.vocabulary.places.id(place);
        Ok(label.and_then(|label| scene.nearest_place_m(here.position_m(), label)).map(Into::into))
    }

    pub(super) fn person(&self, character: Character) -> Result<Option<PersonId>, Error> {
        Ok(self.registry.get(character)?.person)
    }

    pub(super) fn body(&self, character: Character) -> Result<Option<&Body>, Error> {
        Ok(self.person(character)?.map(|person| &self.simulation.world().bodies()[person.index()]))
    }
}
