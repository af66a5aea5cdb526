//! What a field can name as someone or somewhere.

use std::collections::BTreeSet;

use egui::Ui;
use mien_program::compile::ExprContext;
use mien_program::defs::expr::{ExprRole, PartyRef};
use mien_program::defs::{Area, AreaKind};
use mien_program::files::format::{FactScope, Holds};

use super::JsonForm;

/// What a target field can name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetKinds {
    People,
    /// People, places, paths and spots.
    Positions,
    /// People, groups and places: whatever an attitude or a goal can be about.
    Parties,
    Paths,
    Objects,
    Seats,
}

impl TargetKinds {
    /// What can be given to a fact or a parameter that holds who or where.
    pub fn holding(holds: Holds) -> Self {
        if holds == Holds::Who { Self::People } else { Self::Positions }
    }
}

impl JsonForm<'_> {
    /// `none` says what leaving it out means.
    pub(super) fn target_picker(
        &self,
        ui: &mut Ui,
        key: &str,
        label: &str,
        context: ExprContext,
        kinds: TargetKinds,
        none: &str,
    ) {
        self.pick(ui, key, label, &self.target_names(context, kinds), Some(none));
    }

    pub(super) fn target_names(&self, context: ExprContext, kinds: TargetKinds) -> Vec<String> {
        let (draft, vocabulary) = (self.cx.draft(), &self.cx.draft().vocabulary);
        let roles = || ExprRole::ALL.into_iter().filter(|&role| context.has(role)).map(|role| role.word().to_owned());
        let facts =
            vocabulary.facts.iter().filter(|(.., fact)| fact.scope != FactScope::Goal || context.has(ExprRole::Target));
        let holders = self.parameters_in_scope().into_iter().chain(facts.map(|(_, name, fact)| (&**name, fact.holds)));
        let holders = holders.filter(|&(_, holds)| match holds {
            Holds::Number => false,
            Holds::Who => matches!(kinds, TargetKinds::People | TargetKinds::Positions | TargetKinds::Parties),
            Holds::Where => kinds != TargetKinds::People,
        });
        let holders = holders.map(|(name, _)| name.to_owned());
        let places = || vocabulary.places.names().map(str::to_owned);
        let areas = |fits: fn(&Area) -> bool| {
            let areas = draft.scenarios.values().flat_map(|scenario| &scenario.areas).filter(|area| fits(area));
            let labels: BTreeSet<_> = areas.flat_map(|area| &area.labels).collect();
            labels
                .into_iter()
                .map(|&label| vocabulary.places.name(label).to_string())
                .chain([ExprRole::Target.word().to_owned()])
        };
        match kinds {
            TargetKinds::People => roles().chain(holders).collect(),
            TargetKinds::Positions => roles().chain(holders).chain(places()).chain(spot_names(context)).collect(),
            TargetKinds::Parties => {
                let own_groups = roles().filter(|_| !vocabulary.groups.is_empty()).map(|role| format!("{role}_group"));
                let groups = own_groups.chain(vocabulary.groups.names().map(str::to_owned));
                roles().chain(holders).chain(groups).chain(places()).chain(spot_names(context)).collect()
            }
            TargetKinds::Paths => {
                let paths: BTreeSet<_> =
                    draft.scenarios.values().flat_map(|scenario| &scenario.paths).map(|path| path.label).collect();
                paths.into_iter().map(|label| vocabulary.places.name(label).to_string()).chain(holders).collect()
            }
            TargetKinds::Objects => areas(|area| matches!(area.kind, AreaKind::Object { .. })).chain(holders).collect(),
            TargetKinds::Seats => areas(|area| !area.seats_m.is_empty()).chain(holders).collect(),
        }
    }
}

/// The spots that a character remembers: where the event happened, and where it last saw each role.
pub(super) fn spot_names(context: ExprContext) -> Vec<String> {
    let others = ExprRole::ALL.into_iter().filter(|&role| role != ExprRole::Me && context.has(role));
    let event = context.has(ExprRole::Actor).then(|| PartyRef::EVENT_SPOT.to_owned());
    event.into_iter().chain(others.map(|role| format!("{}_last_seen", role.word()))).collect()
}
