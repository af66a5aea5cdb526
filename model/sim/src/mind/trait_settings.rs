use mien_base::limits;
use mien_program::defs::expr::{Expr, ExprRole, Var};
use mien_program::defs::personality::Personality;
use mien_program::defs::{AssumedScope, CharacterDef, FEELING_RANGE, Feeling, Program, Sense};
use smallvec::SmallVec;

use crate::protocol::SenseCone;

/// The values that depend only on a character's traits. They are cached, and recomputed when the traits change.
#[derive(Clone, Debug)]
pub(super) struct TraitSettings {
    pub fields: SmallVec<[SenseCone; 3]>,
    pub moods: Vec<FeelingResponse>,
    /// An attitude's resting value depends on its target, so `rest` is unused here.
    pub attitudes: Vec<FeelingResponse>,
    pub goal_limit: usize,
    pub novelty: f64,
    pub novelty_half_life_s: f64,
    pub persistence: f64,
    pub animation_speed: f64,
    pub personal_distance_m: f64,
    pub talkativeness: f64,
    pub turn_length_s: f64,
    pub mutual_gaze_s: f64,
}

/// How one mood or attitude of one character reacts and settles.
#[derive(Clone, Copy, Debug)]
pub(super) struct FeelingResponse {
    pub rest: f64,
    pub half_life_s: f64,
    pub gain: f64,
    pub threshold: f64,
}

impl TraitSettings {
    pub fn new(program: &Program, character: Option<&CharacterDef>, personality: &Personality) -> Self {
        let settings = &program.settings;
        let groups = character.map_or(&[][..], |character| &character.groups);
        let values: Vec<_> = groups.iter().map(|&group| (Var::Member(ExprRole::Me, group), 1.0)).collect();
        let scope = AssumedScope { program, personality, values: &values };
        let within = |expr: &Expr, low: f64, high: f64| expr.value(&scope).clamp(low, high);
        let response = |feeling: &Feeling| FeelingResponse {
            rest: within(&feeling.rest, FEELING_RANGE[0], FEELING_RANGE[1]),
            half_life_s: feeling.half_life_s.value(&scope),
            gain: feeling.gain.value(&scope),
            threshold: feeling.threshold.value(&scope),
        };
        let field = |sense: &Sense| SenseCone {
            reach_m: within(&sense.reach_m, 0.0, limits::GROUND_SIDE_M),
            half_angle_cos: libm::cos(within(&sense.angle_deg, 0.0, 360.0).to_radians() / 2.0),
            through_walls: sense.through_walls,
        };
        Self {
            fields: program.senses.iter().map(field).collect(),
            moods: program.moods.iter().map(response).collect(),
            attitudes: program.attitudes.iter().map(response).collect(),
            goal_limit: within(&settings.goal_limit, 0.0, 1000.0).round() as usize,
            novelty: within(&settings.novelty, 0.0, 1e6),
            novelty_half_life_s: settings.novelty_half_life_s.value(&scope),
            persistence: within(&settings.persistence, 0.0, 1e6),
            animation_speed: within(&settings.animation_speed, 0.01, 100.0),
            personal_distance_m: within(&settings.personal_distance_m, 0.0, 100.0),
            talkativeness: within(&settings.talkativeness, 0.0, 1e6),
            turn_length_s: within(&settings.turn_length_s, 0.0, 1e6),
            mutual_gaze_s: within(&settings.mutual_gaze_s, 0.0, 1e6),
        }
    }
}
