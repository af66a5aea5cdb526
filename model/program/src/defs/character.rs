use std::sync::Arc;

use mien_base::ids::{BehaviourId, CharacterId, EventId, FactId, GoalId, GroupId, Name, PlaceId};

use super::{ActionRule, BodyLanguageDef, Effect, Rule, RuleBase};
use crate::defs::expr::{Expr, PartyRef};
use crate::defs::machine::WeightedChoice;
use crate::defs::personality::Personality;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// A compiled character file, including what it inherits through `like`.
#[derive(Clone, Debug)]
pub struct CharacterDef {
    /// The characters that this one inherits from, then itself.
    pub lineage: Vec<CharacterId>,
    pub personality: Personality,
    pub body_language_def: BodyLanguageDef,
    pub groups: Vec<GroupId>,
    pub feeling_rules: Vec<Arc<Rule>>,
    pub goal_rules: Vec<Arc<Rule>>,
    pub action_rules: Vec<Arc<ActionRule>>,
    pub standing_goals: Vec<GoalId>,
    /// The events that its rules and the machines of its goals wait for, sorted.
    pub awaited: Vec<EventId>,
    pub idle: Vec<IdleOption>,
    /// If a fact is listed twice, the later value wins.
    pub facts: Vec<(FactId, f64)>,
    /// The places with which facts that hold where start.
    pub held: Vec<(FactId, PlaceId)>,
    pub pace_m_per_s: Expr,
    pub reluctance: Expr,
    pub colour: Option<Colour>,
    pub tint: Option<Colour>,
    pub tint_amount: Expr,
    pub opacity: Expr,
}

#[derive(Clone, Debug)]
pub struct IdleOption {
    pub name: Name,
    pub behaviour: BehaviourId,
    pub choice: WeightedChoice,
}

impl CharacterDef {
    /// The goals that it can take up, each with the target that it is given.
    pub fn goals(&self) -> impl Iterator<Item = (GoalId, Option<PartyRef>)> {
        let effects = self.feeling_rules.iter().chain(&self.goal_rules).flat_map(|rule| &rule.effects);
        let activated = effects.filter_map(|effect| match *effect {
            Effect::Activate { goal, target } => Some((goal, target)),
            _ => None,
        });
        activated.chain(self.standing_goals.iter().map(|&goal| (goal, None)))
    }

    pub fn has_rule(&self, file: &str, base: RuleBase, name: &str) -> bool {
        let is_it = |other_file: &str, other_name: &str| (other_file, other_name) == (file, name);
        match base {
            RuleBase::Feeling => self.feeling_rules.iter().any(|rule| is_it(&rule.file, &rule.name)),
            RuleBase::Goal => self.goal_rules.iter().any(|rule| is_it(&rule.file, &rule.name)),
            RuleBase::Action => self.action_rules.iter().any(|rule| is_it(&rule.file, &rule.name)),
        }
    }

    /// Someone with no rules, who walks at an ordinary pace.
    pub fn plain(personality: Personality) -> Self {
        Self {
            lineage: Vec::new(),
            personality,
            body_language_def: BodyLanguageDef::default(),
            groups: Vec::new(),
            feeling_rules: Vec::new(),
            goal_rules: Vec::new(),
            action_rules: Vec::new(),
            standing_goals: Vec::new(),
            awaited: Vec::new(),
            idle: Vec::new(),
            facts: Vec::new(),
            held: Vec::new(),
            pace_m_per_s: Expr::constant(1.3),
            reluctance: Expr::constant(1.0),
            colour: None,
            tint: None,
            tint_amount: Expr::constant(0.0),
            opacity: Expr::constant(1.0),
        }
    }
}
