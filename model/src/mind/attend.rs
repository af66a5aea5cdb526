//! Chooses a character's partners (the people that it attends to), and loads the profiles that they and the situation
//! call for.

use smallvec::SmallVec;

use super::Turn;
use super::regard::Regard;
use super::state::Mind;
use super::viewpoint::Roles;
use crate::exchange::Party;
use crate::ids::{PersonId, ProfileId, SenseId};
use crate::profile::{Cause, Layer, Setting, StackChange};
use crate::program::ProfileChange;
use crate::scene::Scene;
use crate::time::TICKS_PER_SECOND;
use crate::trace::Entry;

/// Each person, with whether they are an interaction partner and not just a passer-by.
type Company = SmallVec<[(Option<PersonId>, bool); 8]>;

impl Turn<'_> {
    /// Updates the partners and the profile stack. If `has_time_passed`, temporary profiles also count down.
    pub(super) fn attend(&mut self, has_time_passed: bool) {
        let has_turned = self.choose_company();
        let (wanted, profiles) = (self.wanted_profiles(), &self.program().profiles);
        let (Mind { manner, journal, .. }, now) = (&mut *self.mind, self.around.face(self.me).conversation);
        let known = journal.len();
        if has_time_passed {
            let before = std::mem::replace(&mut manner.talk.conversation, now);
            manner.stack.age(before.is_some() && before != now, profiles, noting_in(journal));
        }
        manner.stack.follow(&wanted, profiles, noting_in(journal));
        if has_turned || journal.len() > known {
            self.mind.restack(self.around.scene, self.me);
        }
    }

    /// Updates the partners, and returns whether they or the focused partner have changed.
    fn choose_company(&mut self) -> bool {
        let (me, conversation) = (self.me, self.around.conversation(self.me));
        let mates = conversation.into_iter().flat_map(|conversation| conversation.members());
        let mut company: Company = mates.filter(|&mate| mate != me).map(|mate| (Some(mate), true)).collect();
        let target = self.mind.activity.and_then(|activity| activity.target).and_then(Party::person);
        if target.is_some_and(|target| target != me) && !company.contains(&(target, true)) {
            company.push((target, true));
        }
        if company.is_empty() {
            company.push((self.passer_by(), false));
        }
        let manner = &mut self.mind.manner;
        let was_focused = manner.focused().other;
        let is_same =
            company.iter().copied().eq(manner.regards.iter().map(|regard| (regard.other, regard.is_interaction)));
        if !is_same {
            // A new partner starts from the current controller values, so that the posture does not jump.
            let regard = |&(other, is_interaction): &(Option<PersonId>, bool)| match manner
                .regards
                .iter()
                .find(|regard| regard.other == other)
            {
                Some(known) => Regard { is_interaction, ..known.clone() },
                None => Regard::new(other, is_interaction, manner.focused().signals.clone()),
            };
            manner.regards = company.iter().map(regard).collect();
        }
        let followed =
            conversation.and_then(|talk| if talk.speaker == Some(me) { talk.addressee } else { talk.speaker });
        let place_of = |person: PersonId| company.iter().position(|&(other, _)| other == Some(person));
        manner.focus = [followed, was_focused].into_iter().flatten().find_map(place_of).unwrap_or(0);
        !is_same || manner.focused().other != was_focused
    }

    /// The nearest person in the attention sense. The search runs once a second.
    fn passer_by(&self) -> Option<PersonId> {
        let own = self.around.percept(self.me);
        if !self.around.report.tick.is_multiple_of(TICKS_PER_SECOND) {
            return self.mind.manner.focused().other.filter(|&other| own.perceives(other, SenseId::VIEW));
        }
        self.around.nearest(self.me, own.perceived(SenseId::ATTENTION))
    }

    fn wanted_profiles(&self) -> SmallVec<[(ProfileId, Cause); 8]> {
        let (scene, inside) = (self.around.scene, &self.around.percept(self.me).inside);
        let own = scene.demeanour(self.me);
        let mut wanted: SmallVec<_> = own.profile.map(|profile| (profile, Cause::Main)).into_iter().collect();
        for (id, _, situation) in scene.scenario.situations.iter() {
            if situation.zone.is_none_or(|zone| inside.contains(&zone))
                && situation.condition.as_ref().is_none_or(|condition| condition.holds(&self.scope(Roles::default())))
            {
                let profiles = [situation.profile, situation.roles.profile_for(scene.character(self.me))];
                wanted.extend(profiles.into_iter().flatten().map(|profile| (profile, Cause::Situation(id))));
            }
        }
        let partners = self.mind.manner.regards.iter().filter(|regard| regard.is_interaction);
        for other in partners.filter_map(|regard| regard.other) {
            wanted
                .extend(own.people.profile_for(scene.character(other)).map(|profile| (profile, Cause::Person(other))));
        }
        let shared = self.around.conversation(self.me).into_iter().flat_map(|conversation| &conversation.profiles);
        wanted.extend(shared.map(|&profile| (profile, Cause::Conversation)));
        wanted
    }

    pub(super) fn change_stack(&mut self, change: ProfileChange) {
        let (profile, change) = match change {
            ProfileChange::Load(profile) => (profile, StackChange::Load),
            ProfileChange::Unload(profile) => (profile, StackChange::Unload),
        };
        self.mind.change_stack(self.around.scene, self.me, (profile, None), (change, Cause::Rule));
    }
}

impl Mind {
    pub fn change_stack(
        &mut self,
        scene: &Scene,
        me: PersonId,
        layer: (ProfileId, Option<PersonId>),
        change: (StackChange, Cause),
    ) {
        self.manner.stack.change(layer, change, &scene.program.profiles, noting_in(&mut self.journal));
        self.restack(scene, me);
    }

    /// Recomputes traits and parameters from the whole stack, so that an unloaded profile leaves no trace.
    pub(crate) fn restack(&mut self, scene: &Scene, me: PersonId) {
        let (stack, profiles) = (&self.manner.stack, &scene.program.profiles);
        let given = |setting, toward| stack.winner(profiles, setting, toward).map(|(_, given)| given.value);
        let traits = scene.program.vocabulary.traits.ids();
        let masks = traits.filter_map(|id| Some((id, given(Setting::Trait(id), self.manner.focused().other)?)));
        let personality = self.shifts.applied_to(self.own_personality.clone().with(masks));
        if let Some(controller) = scene.controller(me) {
            for regard in &mut self.manner.regards {
                regard.signals.set_parameters(controller, |setting| match (given(setting, regard.other), setting) {
                    (None, Setting::Trait(id)) => Some(self.own_personality.get(id)),
                    (value, _) => value,
                });
                regard.signals.shift_parameters(controller, |setting| self.shifts.of(setting));
            }
        }
        if personality != self.personality {
            self.take_on(scene, me, personality);
        }
    }
}

fn noting_in(journal: &mut Vec<Entry>) -> impl FnMut(Layer, StackChange) {
    |Layer { profile, cause, .. }, change| journal.push(Entry::Profile { profile, cause, change })
}
