use mien_base::ids::{EventId, FactId, MotionId, Name, PlaceId, ProfileId, TraitId};

use super::Colour;
use crate::defs::expr::{Expr, ExprRole, PartyRef};
use crate::defs::personality::Personality;

#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    pub steps: Vec<BehaviourStep>,
    pub is_interruptible: bool,
    /// Each animation, with the trait values that suit it best.
    pub animations: Vec<(Name, Vec<(TraitId, f64)>)>,
    /// The motion for each of `animations` or, if there are none, the gesture named like the behaviour.
    pub motions: Vec<Option<MotionId>>,
    pub colour: Option<Colour>,
}

#[derive(Clone, Debug)]
pub enum BehaviourStep {
    Wait(StepDuration),
    Play(StepDuration),
    GoTo { target: PartyRef, within_m: Option<Expr>, hurry: Expr },
    GoAway { target: PartyRef, distance_m: Expr, hurry: Expr },
    Wander { distance_m: Expr, hurry: Expr },
    Face(PartyRef),
    Say { lines: Vec<SpeechLine>, seconds: Option<Expr> },
    Ask { line: SpeechLine, choices: Vec<(SpeechLine, FactChange)>, unanswered: FactChange, seconds: Expr },
    Sit { on: PlaceId, duration: StepDuration },
    Emit(Emit),
    Change(FactChange),
    Converse { lines: Vec<SpeechLine>, duration: StepDuration, profile: Option<ProfileId> },
    Stack(ProfileChange),
    // Only built-in behaviours have these two.
    WalkIn,
    WalkOut,
}

#[derive(Clone, Copy, Debug)]
pub enum ProfileChange {
    Load(ProfileId),
    Unload(ProfileId),
}

#[derive(Clone, Debug)]
pub struct StepDuration {
    pub seconds: Expr,
    pub up_to: Option<Expr>,
}

/// A line of speech, with placeholders.
pub type SpeechLine = Vec<SpeechPart>;

#[derive(Clone, Debug)]
pub enum SpeechPart {
    Text(String),
    NameOf(ExprRole),
    Value(Expr),
}

#[derive(Clone, Debug)]
pub struct Emit {
    pub event: EventId,
    pub target: Option<ExprRole>,
    pub strength: Expr,
}

#[derive(Clone, Debug)]
pub struct FactChange {
    pub fact: FactId,
    pub value: Expr,
    /// Whether `value` is added, or replaces what was there.
    pub adds: bool,
    /// Whom a pair fact is about.
    pub about: Option<PartyRef>,
}

impl Behaviour {
    /// The animation at the least distance from `personality` over the traits that it names.
    /// One that names none is the fallback, and ties go to the first.
    pub fn animation_for(&self, personality: &Personality) -> Option<&Name> {
        self.nearest_animation(personality).map(|index| &self.animations[index].0)
    }

    pub fn motion_for(&self, personality: &Personality) -> Option<MotionId> {
        *self.motions.get(self.nearest_animation(personality).unwrap_or_default())?
    }

    /// Each animation's distance from `personality`. A fallback is infinitely far.
    pub fn animation_distances(&self, personality: &Personality) -> impl Iterator<Item = f64> {
        self.squared_distances(personality).map(f64::sqrt)
    }

    fn nearest_animation(&self, personality: &Personality) -> Option<usize> {
        self.squared_distances(personality).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }

    fn squared_distances(&self, personality: &Personality) -> impl Iterator<Item = f64> {
        let squared_distance = |ideal: &[(TraitId, f64)]| match ideal {
            [] => f64::INFINITY,
            _ => ideal.iter().map(|&(id, value)| personality.get(id) - value).map(|gap| gap * gap).sum(),
        };
        self.animations.iter().map(move |(_, ideal)| squared_distance(ideal))
    }
}
