//! What can change a variable in a real run, and is left out of the odds.

use std::fmt;

use indexmap::IndexSet;
use mien_base::ids::{BehaviourId, Name};
use mien_json::diagnostic::quoted;
use mien_program::defs::expr::Var;
use mien_program::defs::{CharacterDef, ProfileChange, Program, Rule, StateWrite};

use super::own_writes::{behaviour_name, writes_of};

/// A sentence names this many causes, and counts the rest.
const MAX_NAMED: usize = 3;

/// Something that the odds rest on, and that can change in a way which they do not follow.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldStill {
    pub var: Var,
    /// As an author would write it.
    pub name: String,
    pub changers: Vec<Changer>,
    /// Whether other changes to it, by the machine's own steps, are followed.
    pub is_partly_followed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Changer {
    Rule {
        file: Name,
        name: Name,
    },
    /// In an earlier run, for another goal, or as someone else does it.
    Behaviour(Name),
    /// It loads by itself, with a situation or a person.
    Profile(Name),
    /// To the question that this behaviour of the machine asks.
    Answer(Name),
    Time,
    /// Within the run, by walking, talking or taking a time that only the world knows.
    OwnBehaviour(Name),
    /// The character's main profile, which the machine unloads or cannot override.
    MainProfile(Name),
    /// This behaviour of the machine changes what the goal's `while` reads.
    EndsGoal {
        behaviour: Name,
        goal: Name,
    },
    /// A rule that the machine's own steps set off, in a way that takes a world to follow.
    PromptedRule {
        file: Name,
        name: Name,
    },
    /// An event, a timer or a failure can come when this behaviour has done only some of its steps.
    CutShort(Name),
    /// The time until this transition's event or timer.
    WaitFor(Name),
    /// A blocked run goes on only when the character next looks up from idling.
    Waiting,
    /// A rule that can drop the machine's goal.
    DroppingRule {
        file: Name,
        name: Name,
    },
    /// The `while` of this goal.
    GoalCondition(Name),
    /// It starts the value elsewhere than assumed.
    Scenario(Name),
    /// It starts with another value than assumed.
    Character(Name),
    /// A scenario's control, which sets the fact.
    Control(Name),
    /// The world decides the value, and none is given for it.
    World,
    /// The contract says that the game sets the fact.
    Game,
}

impl HeldStill {
    pub fn sentence(&self) -> String {
        let (name, changers) = (quoted(&self.name), self.listed());
        if self.is_partly_followed {
            format!("Not every change to {name} is followed: {changers} can change it further.")
        } else {
            format!("{name} is held still, though {changers} can change it.")
        }
    }

    /// Such as `the rule "a" in "b" or the behaviour "c"`.
    pub fn listed(&self) -> String {
        let mut named: Vec<_> = self.changers.iter().take(MAX_NAMED).map(ToString::to_string).collect();
        let more = self.changers.len() - named.len();
        let last = if more > 0 { format!("{more} more") } else { named.pop().unwrap_or_default() };
        if named.is_empty() { last } else { format!("{} or {last}", named.join(", ")) }
    }
}

impl Changer {
    /// Whether it is the doing of the very run that reads the variable.
    pub fn is_within_run(&self) -> bool {
        match self {
            Self::OwnBehaviour(_) | Self::MainProfile(_) | Self::PromptedRule { .. } => true,
            Self::Waiting | Self::WaitFor(_) => true,
            // A stated chance is the premise that the behaviour has done nothing by then.
            Self::CutShort(_) => false,
            // That interrupts the run, and changes none of the machine's own chances.
            Self::EndsGoal { .. } | Self::DroppingRule { .. } | Self::GoalCondition(_) => false,
            Self::Scenario(_) | Self::Character(_) | Self::Control(_) | Self::World | Self::Game => false,
            Self::Rule { .. } | Self::Behaviour(_) | Self::Profile(_) | Self::Answer(_) | Self::Time => false,
        }
    }
}

impl fmt::Display for Changer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule { file, name } | Self::PromptedRule { file, name } | Self::DroppingRule { file, name } => {
                write!(out, "the rule {} in {}", quoted(name), quoted(file))
            }
            Self::Behaviour(name) | Self::OwnBehaviour(name) => write!(out, "the behaviour {}", quoted(name)),
            Self::Profile(name) => write!(out, "the profile {}", quoted(name)),
            Self::MainProfile(name) => write!(out, "the main profile {}", quoted(name)),
            Self::Answer(name) => write!(out, "the user's answer to {}", quoted(name)),
            Self::CutShort(name) => write!(out, "cutting short the behaviour {}", quoted(name)),
            Self::WaitFor(name) => write!(out, "the wait for the transition {}", quoted(name)),
            Self::Waiting => write!(out, "waiting between moves"),
            Self::GoalCondition(goal) => write!(out, "the \"while\" of the goal {}", quoted(goal)),
            Self::Scenario(name) => write!(out, "the scenario {}", quoted(name)),
            Self::Character(name) => write!(out, "being the character {}", quoted(name)),
            Self::Control(name) => write!(out, "the control {}", quoted(name)),
            Self::World => write!(out, "the world"),
            Self::Game => write!(out, "the game"),
            Self::Time => write!(out, "the passing of time"),
            Self::EndsGoal { behaviour, goal } => {
                write!(out, "the behaviour {} (which may so end the goal {})", quoted(behaviour), quoted(goal))
            }
        }
    }
}

/// One write that some characters can make to their minds or to the world's facts.
pub(super) struct Source<'a> {
    pub write: StateWrite<'a>,
    pub changer: Changer,
    pub behaviour: Option<BehaviourId>,
    pub rule: Option<&'a Rule>,
}

/// All that these characters' rules, behaviours and profiles write, and what the behaviours in `further` do.
pub(super) fn sources<'a>(
    program: &'a Program,
    characters: &[&'a CharacterDef],
    further: &IndexSet<BehaviourId>,
) -> Vec<Source<'a>> {
    let (mut found, mut seen_rules) = (Vec::new(), IndexSet::new());
    let rules = characters.iter().flat_map(|character| character.feeling_rules.iter().chain(&character.goal_rules));
    for rule in rules.filter(|rule| seen_rules.insert(rule.id)) {
        let changer = Changer::Rule { file: rule.file.clone(), name: rule.name.clone() };
        let writes = rule.effects.iter().filter_map(|effect| effect.write());
        found.extend(writes.map(|write| Source { write, changer: changer.clone(), behaviour: None, rule: Some(rule) }));
    }

    let goals = characters.iter().flat_map(|character| character.goals());
    let outer: IndexSet<_> = goals.filter_map(|(goal, _)| program.goals[goal].machine).collect();
    let machines: IndexSet<_> = outer.into_iter().flat_map(|id| program.machines_within(id)).collect();
    let drawn = machines.into_iter().flat_map(|id| program.machines[id].transitions.values());
    let idle = characters.iter().flat_map(|character| &character.idle).map(|idle| idle.behaviour);
    let ruled = characters.iter().flat_map(|character| &character.action_rules).map(|rule| rule.behaviour);
    let behaviours = drawn.filter_map(|transition| transition.behaviour).chain(idle).chain(ruled);
    for id in further.iter().copied().chain(behaviours).collect::<IndexSet<_>>() {
        let changer = Changer::Behaviour(behaviour_name(program, id));
        let writes = writes_of(program, id).filter(|write| write.is_mental());
        found.extend(writes.map(|write| Source { write, changer: changer.clone(), behaviour: Some(id), rule: None }));
    }

    let situations = || program.scenarios.values().flat_map(|scenario| scenario.situations.values());
    let castings = characters.iter().map(|character| &character.body_language_def.people);
    let castings = castings.chain(situations().map(|situation| &situation.roles));
    let cast = castings.flat_map(|profile_assignments| &profile_assignments.0).map(|&(_, profile)| profile);
    for id in situations().filter_map(|situation| situation.profile).chain(cast).collect::<IndexSet<_>>() {
        let changer = Changer::Profile(program.profiles.name(id).clone());
        found.push(Source { write: StateWrite::Stack(ProfileChange::Load(id)), changer, behaviour: None, rule: None });
    }
    found
}
