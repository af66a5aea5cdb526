//! Compiles the choice of controller and profiles for a character, the user or a situation.

use super::Context;
use super::source::Source;
use crate::diagnostic::{Span, quoted, suggest};
use crate::format::{Kind, ProfileChangeEntry, ProfileKind, SituationEntry};
use crate::ids::ProfileId;
use crate::json::{Named, Text};
use crate::program::{Casting, Demeanour, Scenario, Situation, Space, Whom};

impl Source<'_, '_> {
    /// Returns `inherited`, overridden by what the file says.
    pub fn demeanour(
        &mut self,
        mut inherited: Demeanour,
        controller: &Option<Text>,
        profile: &Option<Text>,
        people: &Named<Text>,
    ) -> Demeanour {
        inherited.people.0.extend(self.casting(people, ProfileKind::Person).0);
        Demeanour {
            controller: controller.as_ref().and_then(|name| self.controller_named(name)).or(inherited.controller),
            profile: self.optional_profile(profile, ProfileKind::Main).or(inherited.profile),
            people: inherited.people,
        }
    }

    pub fn optional_profile(&mut self, name: &Option<Text>, kind: ProfileKind) -> Option<ProfileId> {
        self.profile_named(name.as_ref()?, &[kind])
    }

    pub fn situation(&mut self, entry: &SituationEntry) -> Situation {
        Situation {
            zone: entry.zone.as_ref().map(|zone| self.place_named(zone)),
            condition: self.optional_expr(&entry.when, Context::Alone),
            profile: self.optional_profile(&entry.profile, ProfileKind::Situation),
            roles: self.casting(&entry.roles, ProfileKind::Role),
        }
    }

    pub fn changed_profile(&mut self, entry: &ProfileChangeEntry, span: Span) -> Option<ProfileId> {
        self.require(&entry.profile, "profile", span).then(|| self.profile_named(&entry.profile, &ProfileKind::ALL))?
    }

    fn casting(&mut self, entries: &Named<Text>, kind: ProfileKind) -> Casting {
        let cast = |(whom, profile): (&Text, &Text)| self.whom(whom).zip(self.profile_named(profile, &[kind]));
        Casting(entries.iter().filter_map(cast).collect())
    }

    pub fn whom(&mut self, name: &Text) -> Option<Whom> {
        let (characters, groups) = (&self.compiler.characters, &self.compiler.vocabulary.groups);
        let user = (name.value == Scenario::USER).then_some(Whom::User);
        let whom = user.or(characters.id(name).map(Whom::Character)).or(groups.id(name).map(Whom::Group));
        match whom {
            Some(Whom::Character(_)) => self.mention(&Space::Asset(Kind::Character), name),
            Some(Whom::Group(_)) => self.mention(&Space::Group, name),
            None if !self.compiler.is_vocabulary_lost => {
                let known = characters.names().chain(groups.names()).chain([Scenario::USER]);
                let way_out = suggest(name, known, "name a character's file, a group, or \"user\".");
                self.error(name.span, format!("Unknown character or group {}", quoted(name)), way_out);
            }
            _ => {}
        }
        whom
    }
}
