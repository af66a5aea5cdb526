//! Compiles the choice of controller and profiles for a character, the user or a situation.

use mien_base::ids::ProfileId;
use mien_json::diagnostic::{Span, quoted, suggest};
use mien_json::{Named, Text};

use super::ExprContext;
use super::file_compiler::FileCompiler;
use crate::defs::{BodyLanguageDef, Namespace, PersonFilter, ProfileAssignments, Scenario, Situation};
use crate::files::format::{Kind, ProfileChangeEntry, ProfileKind, SituationEntry};

impl FileCompiler<'_, '_> {
    /// Returns `inherited`, overridden by what the file says.
    pub fn body_language_def(
        &mut self,
        mut inherited: BodyLanguageDef,
        controller: &Option<Text>,
        profile: &Option<Text>,
        people: &Named<Text>,
    ) -> BodyLanguageDef {
        inherited.people.0.extend(self.profile_assignments(people, ProfileKind::Person).0);
        BodyLanguageDef {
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
            condition: self.optional_expr(&entry.when, ExprContext::Alone),
            profile: self.optional_profile(&entry.profile, ProfileKind::Situation),
            roles: self.profile_assignments(&entry.roles, ProfileKind::Role),
        }
    }

    pub fn changed_profile(&mut self, entry: &ProfileChangeEntry, span: Span) -> Option<ProfileId> {
        self.require(&entry.profile, "profile", span).then(|| self.profile_named(&entry.profile, &ProfileKind::ALL))?
    }

    fn profile_assignments(&mut self, entries: &Named<Text>, kind: ProfileKind) -> ProfileAssignments {
        let cast = |(whom, profile): (&Text, &Text)| self.whom(whom).zip(self.profile_named(profile, &[kind]));
        ProfileAssignments(entries.iter().filter_map(cast).collect())
    }

    pub fn whom(&mut self, name: &Text) -> Option<PersonFilter> {
        let (characters, groups) = (&self.compiler.characters, &self.compiler.vocabulary.groups);
        let user = (name.value == Scenario::USER).then_some(PersonFilter::User);
        let whom =
            user.or(characters.id(name).map(PersonFilter::Character)).or(groups.id(name).map(PersonFilter::Group));
        match whom {
            Some(PersonFilter::Character(_)) => self.mention(&Namespace::Asset(Kind::Character), name),
            Some(PersonFilter::Group(_)) => self.mention(&Namespace::Group, name),
            None if !self.compiler.is_vocabulary_lost => {
                let known = characters.names().chain(groups.names()).chain([Scenario::USER]);
                let remedy = suggest(name, known, "name a character's file, a group, or \"user\".");
                self.error(name.span, format!("Unknown character or group {}", quoted(name)), remedy);
            }
            _ => {}
        }
        whom
    }
}
