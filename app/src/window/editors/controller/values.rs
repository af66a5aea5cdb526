//! The values that a controller's nodes show: those of the run or, failing that, of one evaluation of the draft.

use std::sync::Arc;

use mien_base::ids::{ControllerId, Id, SlotId};
use mien_debug::runner::SignalHistory;
use mien_program::defs::controller::{Controller, Operand, Signals, Timing};
use mien_program::defs::profile::Setting;
use mien_program::defs::{AssumedScope, Program};
use mien_program::files::project::Document;
use mien_widgets::canvas::circuit::SignalReadings;

use super::offers::slot_prefix;
use crate::window::context::Cx;

/// Maps the draft's slots to the running controller's. The run can be a version behind, so they are matched by name.
#[derive(Default)]
pub(super) struct LiveSlots {
    made_for: Option<(Arc<Program>, ControllerId, u64)>,
    /// `None` if the running controller neither is this one nor contains it.
    slots: Option<Vec<Option<SlotId>>>,
}

pub(super) struct NodeValues<'a> {
    pub controller: &'a Controller,
    source: ValueSource<'a>,
}

enum ValueSource<'a> {
    Live(&'a SignalHistory, &'a [Option<SlotId>]),
    Settled(Signals),
}

impl LiveSlots {
    pub fn values<'a>(&'a mut self, cx: Cx<'a>, document: &Document, controller: &'a Controller) -> NodeValues<'a> {
        let history = cx.view.signals.as_ref().filter(|_| cx.subject.mind_view(cx.view).is_some());
        let live = history
            .and_then(|history| Some(ValueSource::Live(history, self.slots(cx, document, controller, history)?)));
        let source = live.unwrap_or_else(|| {
            let mut signals = Signals::new(controller);
            let scope = AssumedScope { program: cx.draft(), personality: &cx.subject.personality, values: &[] };
            signals.read(controller, &scope, |_| 0.0);
            signals.evaluate(controller, Timing::Settled);
            ValueSource::Settled(signals)
        });
        NodeValues { controller, source }
    }

    fn slots(
        &mut self,
        cx: Cx<'_>,
        document: &Document,
        controller: &Controller,
        history: &SignalHistory,
    ) -> Option<&[Option<SlotId>]> {
        let (program, id, revision) = (&cx.view.scene.program, history.controller, cx.editor.revision());
        if !self.made_for.as_ref().is_some_and(|old| Arc::ptr_eq(&old.0, program) && (old.1, old.2) == (id, revision)) {
            self.made_for = Some((program.clone(), id, revision));
            let way = slot_prefix(cx.editor.project(), program.controllers.name(id), document.name());
            let running = &program.controllers[id].slots;
            self.slots =
                way.map(|way| controller.slots.names().map(|name| running.id(&[&way, name].concat())).collect());
        }
        self.slots.as_deref()
    }
}

impl NodeValues<'_> {
    pub fn is_live(&self) -> bool {
        matches!(self.source, ValueSource::Live(..))
    }

    /// The profile setting of a live parameter. `Some(None)` if an outer controller has wired it.
    pub fn setting_in_run(&self, cx: Cx<'_>, parameter: &str) -> Option<Option<Setting>> {
        let ValueSource::Live(history, slots) = self.source else { return None };
        let slot = slots[self.controller.slots.id(parameter)?.index()]?;
        let mut parameters = cx.view.scene.program.controllers[history.controller].parameters.iter();
        Some(parameters.find(|parameter| parameter.slot == slot).map(|parameter| parameter.setting))
    }

    /// The toolbar text that says whose values these are, and toward whom.
    pub fn origin(&self, cx: Cx<'_>, document: &Document) -> String {
        let name = &cx.subject.name;
        let ValueSource::Live(history, _) = self.source else {
            return match cx.subject.person {
                Some(_) => format!("Not live: {name} does not run this. Parameters are at their defaults"),
                None => "Not live: nobody runs this. Parameters are at their defaults".to_owned(),
            };
        };
        let whom =
            history.other.map_or("alone".to_owned(), |other| format!("toward {}", cx.view.scene.people.name(other)));
        let has_errors = cx.editor.diagnostics_in(document.path()).iter().any(|problem| problem.is_error());
        format!("Live: {name}, {whom}{}", if has_errors { ", in the last good version" } else { "" })
    }
}

impl SignalReadings for NodeValues<'_> {
    fn now(&self, signal: usize) -> Option<f64> {
        if let Some(output) = signal.checked_sub(self.controller.slots.len()) {
            return if let Operand::Number(number) = self.controller.outputs.get(output)?.value {
                Some(number)
            } else {
                None
            };
        }
        match &self.source {
            ValueSource::Live(history, slots) => history.now.get(slots[signal]?.index()).copied(),
            ValueSource::Settled(signals) => Some(signals.values()[signal]),
        }
    }

    fn past(&self, signal: usize) -> Vec<f32> {
        let ValueSource::Live(history, slots) = &self.source else { return Vec::new() };
        slots.get(signal).copied().flatten().map(|slot| history.past(slot).collect()).unwrap_or_default()
    }

    fn capacity(&self) -> usize {
        SignalHistory::CAPACITY
    }
}
