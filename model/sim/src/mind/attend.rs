//! Chooses a character's partners (the people that it attends to), and loads the profiles that they and the situation
//! call for.

use mien_base::ids::{PersonId, ProfileId, SenseId};
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_program::defs::ProfileChange;
use mien_program::defs::profile::{LoadCause, ProfileLayer, Setting, StackChange};
use smallvec::SmallVec;

use super::mind_tick::MindTick;
use super::partner::PartnerState;
use super::scope::RoleBindings;
use super::state::Mind;
use crate::protocol::Party;
use crate::scene::Scene;
use crate::trace::TraceEntry;

/// Each person, with whether they are an interaction partner and not just a passer-by.
type AttendedPeople = SmallVec<[(Option<PersonId>, bool); 8]>;

impl MindTick<'_> {
    /// Updates the partners and the profile stack. If `has_time_passed`, temporary profiles also count down.
    pub(super) fn attend(&mut self, has_time_passed: bool) {
        let has_turned = self.choose_company();
        let (wanted, profiles) = (self.wanted_profiles(), &self.program().profiles);
        let conversation = self.context.conversation(self.me).map(|conversation| conversation.number);
        let Mind { body_language, journal, .. } = &mut *self.mind;
        let known = journal.len();
        if has_time_passed {
            let before = std::mem::replace(&mut body_language.talk.conversation, conversation);
            body_language.stack.age(before.is_some() && before != conversation, profiles, noting_in(journal));
        }
        body_language.stack.follow(&wanted, profiles, noting_in(journal));
        // Without a person profile, traits and parameters are the same toward everyone.
        let is_personal = || body_language.stack.layers().iter().any(|layer| layer.cause.person().is_some());
        self.has_changed |= has_turned;
        if journal.len() > known || has_turned && is_personal() {
            self.mind.apply_profiles(self.context.scene, self.context.report.tick);
        }
    }

    /// Updates the partners, and returns whether they or the focused partner have changed.
    fn choose_company(&mut self) -> bool {
        let (me, conversation) = (self.me, self.context.conversation(self.me));
        let mates = conversation.into_iter().flat_map(|conversation| conversation.members());
        let mut company: AttendedPeople = mates.filter(|&mate| mate != me).map(|mate| (Some(mate), true)).collect();
        let target = self.mind.activity.and_then(|activity| activity.target).and_then(Party::person);
        if target.is_some_and(|target| target != me) && !company.contains(&(target, true)) {
            company.push((target, true));
        }
        if company.is_empty() {
            company.push((self.passer_by(), false));
        }
        let body_language = &mut self.mind.body_language;
        let was_focused = body_language.focused().other;
        let is_same = company
            .iter()
            .copied()
            .eq(body_language.partners.iter().map(|partner| (partner.other, partner.is_interaction)));
        if let (false, [partner], &[(other, is_interaction)]) = (is_same, &mut body_language.partners[..], &company[..])
        {
            partner.turn_to(other, is_interaction);
        } else if !is_same {
            // A new partner starts from the current controller values, so that the posture does not jump.
            let partner = |&(other, is_interaction): &(Option<PersonId>, bool)| match body_language
                .partners
                .iter()
                .find(|partner| partner.other == other)
            {
                Some(known) => PartnerState { is_interaction, ..known.clone() },
                None => PartnerState::new(other, is_interaction, body_language.focused().signals.clone()),
            };
            body_language.partners = company.iter().map(partner).collect();
        }
        let followed =
            conversation.and_then(|talk| if talk.speaker == Some(me) { talk.addressee } else { talk.speaker });
        let place_of = |person: PersonId| company.iter().position(|&(other, _)| other == Some(person));
        body_language.focus = [followed, was_focused].into_iter().flatten().find_map(place_of).unwrap_or(0);
        !is_same || body_language.focused().other != was_focused
    }

    /// The nearest person in the attention sense. The search runs once a second.
    fn passer_by(&self) -> Option<PersonId> {
        if self.now() > 0 && !self.is_due(TICKS_PER_SECOND) {
            return self
                .mind
                .body_language
                .focused()
                .other
                .filter(|&other| self.context.perceives(self.me, other, SenseId::VIEW));
        }
        self.context.nearest(self.me, self.context.percept(self.me).listed(SenseId::ATTENTION))
    }

    fn wanted_profiles(&self) -> SmallVec<[(ProfileId, LoadCause); 8]> {
        let (scene, inside) = (self.context.scene, &self.context.percept(self.me).inside);
        let own = self.mind.body_language_def(scene);
        let mut wanted: SmallVec<_> = own.profile.map(|profile| (profile, LoadCause::Main)).into_iter().collect();
        for (id, _, situation) in scene.scenario.situations.iter() {
            if situation.zone.is_none_or(|zone| inside.contains(&zone))
                && situation
                    .condition
                    .as_ref()
                    .is_none_or(|condition| condition.holds(&self.watching_scope(RoleBindings::default())))
            {
                let profiles = [situation.profile, situation.roles.profile_for(self.character())];
                wanted.extend(profiles.into_iter().flatten().map(|profile| (profile, LoadCause::Situation(id))));
            }
        }
        // Looking a partner up would miss the cache, and most characters have no person profiles.
        let counts = |partner: &&PartnerState| partner.is_interaction && !own.people.is_empty();
        let partners = self.mind.body_language.partners.iter().filter(counts);
        for other in partners.filter_map(|partner| partner.other) {
            wanted.extend(
                own.people
                    .profile_for(self.context.character(other))
                    .map(|profile| (profile, LoadCause::Person(other))),
            );
        }
        let shared = self.context.conversation(self.me).into_iter().flat_map(|conversation| &conversation.profiles);
        wanted.extend(shared.map(|&profile| (profile, LoadCause::Conversation)));
        wanted
    }

    pub(super) fn change_stack(&mut self, change: ProfileChange) {
        let (profile, change) = match change {
            ProfileChange::Load(profile) => (profile, StackChange::Load),
            ProfileChange::Unload(profile) => (profile, StackChange::Unload),
        };
        self.mind.change_stack(
            self.context.scene,
            (profile, None),
            (change, LoadCause::Rule),
            self.context.report.tick,
        );
    }
}

impl Mind {
    pub fn change_stack(
        &mut self,
        scene: &Scene,
        layer: (ProfileId, Option<PersonId>),
        change: (StackChange, LoadCause),
        now: Tick,
    ) {
        self.body_language.stack.change(layer, change, &scene.program.profiles, noting_in(&mut self.journal));
        self.apply_profiles(scene, now);
    }

    /// Recomputes traits and parameters from the whole stack, so that an unloaded profile leaves no trace.
    pub fn apply_profiles(&mut self, scene: &Scene, now: Tick) {
        let (stack, profiles) = (&self.body_language.stack, &scene.program.profiles);
        let given = |setting, toward| stack.winner(profiles, setting, toward).map(|(_, given)| given.value);
        let traits = scene.program.vocabulary.traits.ids();
        let masks = traits.filter_map(|id| Some((id, given(Setting::Trait(id), self.body_language.focused().other)?)));
        let personality = self.shifts.applied_to(self.own_personality.clone().with(masks));
        if let Some(controller) = self.controller(scene) {
            for partner in &mut self.body_language.partners {
                partner.signals.set_parameters(controller, |setting| match (given(setting, partner.other), setting) {
                    (None, Setting::Trait(id)) => Some(self.own_personality.get(id)),
                    (value, _) => value,
                });
                partner.signals.shift_parameters(controller, |setting| self.shifts.of(setting));
            }
        }
        if personality != self.personality {
            self.take_on(&scene.program, personality, now);
        }
    }
}

fn noting_in(journal: &mut Vec<TraceEntry>) -> impl FnMut(ProfileLayer, StackChange) {
    |ProfileLayer { profile, cause, .. }, change| journal.push(TraceEntry::Profile { profile, cause, change })
}
