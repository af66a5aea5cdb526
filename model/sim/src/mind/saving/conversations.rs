use std::collections::BTreeSet;

use mien_base::ids::{Name, PersonId};
use mien_base::time::LATEST;

use crate::mind::conversation::{Conversation, Conversations};
use crate::saved::{SavedConversation, SavedConversations};
use crate::scene::Scene;

impl Conversations {
    pub(super) fn saved(&self, scene: &Scene) -> SavedConversations {
        let name = |person: PersonId| scene.people.name(person).clone();
        let going = self.all().map(|conversation| SavedConversation {
            number: conversation.number,
            members: conversation.members.iter().map(|&(member, since)| (name(member), since)).collect(),
            speaker: conversation.speaker.map(name),
            addressee: conversation.addressee.map(name),
            is_silent: conversation.is_silent,
            turn_ends: conversation.turn_ends,
            turns: conversation.turns,
            profiles: conversation.profiles.iter().map(|&id| scene.program.profiles.name(id).clone()).collect(),
            draws: conversation.rng.clone(),
        });
        let mut going: Vec<_> = going.collect();
        going.sort_by_key(|conversation| conversation.number);
        SavedConversations { begun: self.begun, going }
    }

    pub(super) fn restore(&mut self, saved: &SavedConversations, scene: &Scene) {
        let (person, mut engaged) = (|name: &Option<Name>| scene.people.id(name.as_ref()?), BTreeSet::new());
        self.begun = saved.begun.min(LATEST);
        for saved in saved.going.iter().filter(|going| going.number <= saved.begun.min(LATEST)) {
            let members = scene.people.known(&saved.members).filter(|&(member, _)| engaged.insert(member));
            let conversation = Conversation {
                number: saved.number,
                members: members.map(|(member, since)| (member, LATEST.min(*since))).collect(),
                speaker: person(&saved.speaker),
                addressee: person(&saved.addressee),
                is_silent: saved.is_silent,
                turn_ends: saved.turn_ends,
                turns: saved.turns,
                profiles: saved.profiles.iter().filter_map(|name| scene.program.profiles.id(name)).collect(),
                rng: saved.draws.clone(),
            };
            if conversation.members.len() >= 2 {
                self.insert(conversation);
            }
        }
    }
}
