use std::collections::BTreeMap;
use std::path::PathBuf;

use mien_base::ids::{Id, MachineId, Name, PersonId, TraitId};
use mien_debug::runner::View;
use mien_editor::ProjectEditor;
use mien_program::defs::expr::Var;
use mien_program::defs::personality::Personality;
use mien_program::defs::profile::Setting;
use mien_program::defs::{Namespace, Program, Renames, Vocabulary};
use mien_program::files::format::Kind;
use mien_sim::mind::{MachinePosition, MindView};
use mien_sim::scene::Scene;

use super::stack_layers::StackLayers;

/// Trait values that hold for this run only, by character and trait.
pub type Adjustments = BTreeMap<(Name, Name), f64>;

pub fn follow_renames(adjustments: &mut Adjustments, renames: &Renames, people: &Namespace) {
    let renamed = |space: &Namespace, name: &Name| renames.follow(space.clone().of(name)).name;
    let followed = adjustments
        .iter()
        .map(|((who, pole), &value)| ((renamed(people, who), renamed(&Namespace::Pole, pole)), value));
    *adjustments = followed.collect();
}

/// The selected character. Their traits come from the draft, so an edit shows without waiting for the run.
pub struct Subject {
    pub name: Name,
    /// Their id in the view's scene. `None` if nobody is on the stage.
    pub person: Option<PersonId>,
    /// Their traits with the loaded profiles applied.
    pub personality: Personality,
    pub own_personality: Personality,
    /// Each trait that a profile overrides, and that profile.
    pub masks: Vec<(TraitId, Name)>,
    /// Their character file. For a member of a crowd, it is the file of their type.
    pub file: Option<PathBuf>,
    /// Whether their traits are stored in `file`. False for a member of a crowd.
    pub owns_file: bool,
    adjustments: Adjustments,
}

impl Subject {
    pub fn find(editor: &ProjectEditor, view: &View, focus: Option<&Name>, adjustments: &Adjustments) -> Self {
        let (scene, vocabulary) = (&view.scene, &editor.draft().vocabulary);
        let person = focus.and_then(|name| scene.people.id(name));
        let name = person.map_or_else(|| "Anyone".into(), |person| scene.people.name(person).clone());
        let character =
            person.and_then(|person| scene.people[person].character).map(|id| scene.program.characters.name(id));
        let drafted = character.and_then(|name| editor.draft().characters.get(name));
        let owns_file = drafted.is_some() && person.is_some_and(|person| scene.people[person].is_placed);
        let personality = match (drafted.filter(|_| owns_file), person) {
            (Some(character), _) => character.personality.clone(),
            (None, Some(person)) => drafted_personality(scene, person, vocabulary),
            (None, None) => vocabulary.default_personality(),
        };

        let own_personality = adjusted(personality, &name, adjustments, vocabulary);
        let layers = view
            .mind_view
            .as_ref()
            .filter(|mind_view| Some(mind_view.person) == person)
            .map(|mind_view| StackLayers::new(editor.draft(), view, mind_view));
        let masks: Vec<_> = vocabulary
            .traits
            .ids()
            .filter_map(|id| {
                let layers = layers.as_ref()?;
                layers.winner(Setting::Trait(id)).map(|(row, given)| (id, given.value, layers.rows[row].name))
            })
            .collect();
        Self {
            personality: own_personality.clone().with(masks.iter().map(|&(id, value, _)| (id, value))),
            own_personality,
            masks: masks.into_iter().map(|(id, _, profile)| (id, profile.clone())).collect(),
            adjustments: adjustments.clone(),
            file: character
                .and_then(|name| editor.project().find(Kind::Character, name))
                .map(|file| file.path().to_owned()),
            name,
            person,
            owns_file,
        }
    }

    /// Any person's traits in the draft's vocabulary, with this run's adjustments.
    pub fn personality_of(&self, person: PersonId, scene: &Scene, draft: &Vocabulary) -> Personality {
        if self.person == Some(person) {
            return self.personality.clone();
        }
        adjusted(drafted_personality(scene, person, draft), scene.people.name(person), &self.adjustments, draft)
    }

    /// The state of their mind. `None` until the runner has received the new focus.
    pub fn mind_view<'v>(&self, view: &'v View) -> Option<&'v MindView> {
        view.mind_view.as_ref().filter(|mind_view| Some(mind_view.person) == self.person)
    }

    /// Where they are in the running machine of this name, once for each goal that runs it. The current goal is first.
    pub fn machine_positions(&self, view: &View, machine: &str) -> Vec<MachinePosition> {
        let machine = view.scene.program.machines.id(machine);
        let mut goals: Vec<_> = self.mind_view(view).into_iter().flat_map(|mind_view| &mind_view.goals).collect();
        goals.sort_by_key(|goal| !goal.is_current);
        let places = goals.into_iter().flat_map(|goal| &goal.machine_positions);
        places.filter(|place| Some(place.machine) == machine).copied().collect()
    }

    /// The values of the variables that a draft machine reads: its assumptions, overridden by the run's live values.
    pub fn variable_values(&self, view: &View, draft: &Program, id: MachineId) -> Vec<(Var, f64)> {
        let (machine, running) = (&draft.machines[id], &view.scene.program);
        let readings = self.mind_view(view).zip(running.machines.id(draft.machines.name(id)));
        let readings = readings.map_or(&[][..], |(mind_view, id)| &mind_view.readings[id.index()]);
        // The run may be a version behind, so its variables are matched by how they are spelled.
        let live: BTreeMap<_, _> =
            readings.iter().map(|&(var, value)| (running.vocabulary.spell(var), value)).collect();
        let known = machine.reads.iter().filter_map(|&var| Some((var, *live.get(&draft.vocabulary.spell(var))?)));
        draft.assumptions_of(id).into_iter().chain(known).collect()
    }
}

/// A running person's traits in a draft's vocabulary, which may have gained or lost some.
fn drafted_personality(scene: &Scene, person: PersonId, draft: &Vocabulary) -> Personality {
    let running = scene.program.vocabulary.traits.names().zip(scene.people[person].personality.values());
    draft.default_personality().with(running.filter_map(|(name, &value)| draft.trait_value(name, value)))
}

fn adjusted(personality: Personality, name: &Name, adjustments: &Adjustments, draft: &Vocabulary) -> Personality {
    let own = adjustments.iter().filter(|((who, _), _)| who == name);
    personality.with(own.filter_map(|((_, pole), &value)| draft.trait_value(pole, value)))
}
