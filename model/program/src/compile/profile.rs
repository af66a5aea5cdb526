use indexmap::IndexMap;
use mien_base::ids::{Catalog, ProfileId};
use mien_base::limits;
use mien_base::time::ticks;
use mien_json::diagnostic::{quoted, suggest};
use mien_json::{Shorthand, Spanned, Text};

use super::Compiler;
use super::controllers::file_of;
use super::file_compiler::{FileCompiler, SECONDS_RANGE};
use super::order::parts_first;
use crate::defs::profile::{Profile, ProfileValue, Setting, blend};
use crate::defs::{Namespace, Symbol};
use crate::files::format::{Asset, Kind, NodeEntry, Priority, ProfileFile, ProfileKind};
use crate::files::project::Document;

impl Compiler<'_> {
    /// Compiles each profile after its adjectives. The controllers must have declared their parameters.
    pub(super) fn profiles(&mut self) -> Catalog<ProfileId, Profile> {
        let documents = self.profiles.clone();
        let mut profiles: Catalog<ProfileId, _> = documents.names().map(|name| (name, Profile::default())).collect();
        for (id, is_too_deep) in parts_first(&documents) {
            if let Some(file) = profile_file(documents[id]) {
                profiles[id] = self.source(documents[id]).profile(file, &profiles, is_too_deep);
            }
        }
        profiles
    }
}

fn profile_file(document: &Document) -> Option<&ProfileFile> {
    if let Some(Asset::Profile(file)) = document.asset() { Some(file) } else { None }
}

impl FileCompiler<'_, '_> {
    fn profile(&mut self, file: &ProfileFile, others: &Catalog<ProfileId, Profile>, is_too_deep: bool) -> Profile {
        let mut adjectives = Vec::new();
        for (name, slider) in file.adjectives.iter() {
            adjectives
                .extend(self.profile_named(name, &[ProfileKind::Adjective]).map(|id| (&others[id], slider.value)));
        }
        if let Some((name, _)) = file.adjectives.iter().next().filter(|_| is_too_deep) {
            let cause =
                format!("Adjectives list each other in a circle, or deeper than the limit of {}", limits::NESTING);
            self.error(name.span, cause, "Remove one of them.");
        }
        let (mut values, mut own) = (blend(adjectives), IndexMap::new());
        for (name, entry) in file.values.iter() {
            let (value, priority) = match &entry.value {
                Shorthand::Number(value) => (Spanned { value: *value, span: entry.span }, Priority::Optional),
                Shorthand::Full(full) => (full.value.clone(), full.priority),
            };
            self.require_at(value.span, "value", name.span);
            let Some((setting, value)) = self.setting(name, &value) else { continue };
            if own.insert(setting, ProfileValue { value, priority }).is_some() {
                self.error(name.span, format!("{} sets a trait a second time", quoted(name)), "Keep one of the two.");
            }
        }
        values.extend(own);
        if let Some(emoticon) = file.emoticons.first().filter(|_| file.kind != ProfileKind::Temporary) {
            self.warning(
                emoticon.span,
                "An emoticon loads only a temporary profile",
                "Change the kind, or remove this.",
            );
        }
        for emoticon in
            file.emoticons.iter().filter(|emoticon| emoticon.is_empty() || emoticon.contains(char::is_whitespace))
        {
            self.error(emoticon.span, "An emoticon is one word, with no space in it", "Write it like \":)\".");
        }
        let seconds = file.seconds.as_ref().map(|seconds| self.bounded(seconds, "The time", SECONDS_RANGE));
        Profile {
            kind: file.kind,
            values,
            lasts: ticks(seconds.unwrap_or(Profile::DEFAULT_SECONDS)),
            emoticons: file.emoticons.iter().map(|emoticon| emoticon.as_str().into()).collect(),
            event: file.event.as_ref().and_then(|event| self.sent_event(event)),
        }
    }

    pub fn setting(&mut self, name: &Text, value: &Spanned<f64>) -> Option<(Setting, f64)> {
        if self.compiler.vocabulary.is_trait(name) {
            return self.trait_value(name, value).map(|(id, value)| (Setting::Trait(id), value));
        }
        self.mention_parameter(name);
        let vocabulary = &self.compiler.vocabulary;
        let is_declared = vocabulary.parameters.get(name) == Some(&true);
        // No warning is given for a standalone profile, whose controller is unknown, or if a broken controller may have
        // this parameter.
        let can_tell = !(self.compiler.is_vocabulary_lost
            || self.compiler.stands_alone && self.compiler.controllers.is_empty())
            && self.compiler.controllers.values().all(|document| document.asset().is_some());
        if !is_declared && can_tell {
            let remedy = suggest(name, vocabulary.settable_names(), "add a parameter of this name to a controller.");
            self.warning(name.span, format!("{} matches no parameter or trait", quoted(name)), remedy);
        }
        Some((Setting::Parameter(self.compiler.vocabulary.parameters.insert(name.as_str(), is_declared)), value.value))
    }

    /// Records a use of the parameter for renaming, unless another controller also has a parameter of that name.
    fn mention_parameter(&mut self, name: &Text) {
        let Some(Symbol { space: space @ Namespace::Node(sought), .. }) = self.compiler.sought else { return };
        let has_it = |document: &&Document| {
            file_of(document)
                .and_then(|file| file.nodes.get(name))
                .is_some_and(|node| matches!(node.value, NodeEntry::Parameter(_)))
        };
        if self.compiler.controllers.iter().all(|(_, owner, document)| has_it(document) == (owner == sought)) {
            self.mention(space, name);
        }
    }

    /// Looks up a profile. One of an unexpected kind is only a warning: it still loads, but into another tier of the
    /// stack.
    pub fn profile_named(&mut self, name: &Text, expected: &[ProfileKind]) -> Option<ProfileId> {
        let id = self.look_up(&Namespace::Asset(Kind::Profile), name, |compiler| &compiler.profiles)?;
        let kind = profile_file(self.compiler.profiles[id]).map(|file| file.kind);
        if let Some((kind, wanted)) = kind.filter(|kind| !expected.contains(kind)).zip(expected.first()) {
            let cause = format!("The kind of {} is {}, not {}", quoted(name), kind.word(), wanted.word());
            self.warning(name.span, cause, "Change its kind, or name another profile.");
        }
        Some(id)
    }
}
