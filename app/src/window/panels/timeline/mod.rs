//! The run's controls, over lanes for each character.

mod spans;
mod transport;

use std::ops::Range;

use egui::{Margin, TextEdit, Ui};
use mien_base::ids::{Id, PersonId};
use mien_base::time::{TICKS_PER_SECOND, Tick};
use mien_debug::runner::{Command, View};
use mien_widgets::charts::timeline::{LaneAction, TimeMarker, TimeWindow, TimelineChart, TimelineLane};
use mien_widgets::controls::{Button, Chip, hint};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};
use spans::{LaneKind, MarkFilter, SpanBuilder};
pub use transport::play_controls;

use crate::window::context::workspace::Workspace;
use crate::window::context::{Cx, Request};
use crate::window::shared::display;

pub const SPEEDS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 64.0];
const ZOOM_STEP: f64 = 2.0;

#[derive(Default)]
pub struct TimelinePanel {
    window: TimeWindow,
    /// This and the next two filters apply only in the Debug workspace.
    hidden: Vec<LaneKind>,
    people: String,
    search: String,
}

#[derive(Clone, Copy)]
struct TimelineRow<'a> {
    person: PersonId,
    kind: LaneKind,
    /// Whether this is the person's first row.
    is_head: bool,
    /// The compared branch, if the row shows that one.
    compared: Option<&'a View>,
}

impl TimelinePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let is_debugging = cx.workspace == Workspace::Debug;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            transport::buttons(ui, cx);
            transport::clock(ui, cx);
            if !is_debugging {
                transport::setup(ui, cx);
            }
            transport::run_status(ui, cx);
        });
        if ui.available_height() < space::CONTROL {
            return;
        }
        if is_debugging {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = space::XS;
                self.show_filters(ui, cx);
                transport::setup(ui, cx);
            });
        }
        match self.rows(cx) {
            _ if cx.view.scene.people.len() < 2 && cx.view.scene.is_hosted => {
                _ = hint(ui, "The game has added nobody yet.")
            }
            _ if cx.view.scene.people.len() < 2 => _ = hint(ui, display::nobody_here(&cx.view.scene)),
            rows if rows.is_empty() => _ = hint(ui, "The filters leave no lane to show."),
            rows => self.show_lanes(ui, cx, &rows),
        }
    }

    fn show_filters(&mut self, ui: &mut Ui, cx: Cx<'_>) {
        let field = |ui: &mut Ui, label: &str, text: &mut String, width: f32| {
            let response = ui.add(
                TextEdit::singleline(text)
                    .id_salt(label)
                    .hint_text(label)
                    .margin(Margin::symmetric(7, 4))
                    .desired_width(width),
            );
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(label));
            response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
        };
        field(ui, "Filter people", &mut self.people, 96.0);
        for kind in LaneKind::ALL {
            let (chip, is_hidden) = (Chip::new(kind.title()), self.hidden.contains(&kind));
            let chip = if is_hidden { chip } else { chip.color(Theme::of(ui.ctx()).accent) };
            if chip
                .show(ui)
                .response
                .on_hover_text("Show or hide these lanes. All but the selected character have only the first kind.")
                .clicked()
            {
                self.hidden.retain(|&other| other != kind);
                self.hidden.extend((!is_hidden).then_some(kind));
            }
        }
        let is_entered = field(ui, "Search the past", &mut self.search, 112.0);
        let refusal = self
            .search
            .trim()
            .is_empty()
            .then_some("Type the name of a behaviour, transition, goal, event, rule or profile.");
        for (icon, label, is_forward) in
            [(Icon::ChevronLeft, "Find the previous", false), (Icon::ChevronRight, "Find the next", true)]
        {
            // Enter searches forward from the past, and backward from the present.
            if ui.add(Button::icon(icon, label).disabled(refusal)).clicked()
                || is_entered && is_forward == cx.view.is_past()
            {
                self.find(cx, is_forward);
            }
        }
        for (icon, label, factor) in
            [(Icon::Minus, "Zoom the lanes out", 1.0 / ZOOM_STEP), (Icon::Plus, "Zoom the lanes in", ZOOM_STEP)]
        {
            if ui.add(Button::icon(icon, label)).clicked() {
                self.window.zoom(factor);
            }
        }
    }

    fn people(&self, cx: Cx<'_>) -> Vec<PersonId> {
        let (scene, filter) = (&cx.view.scene, self.people.trim().to_lowercase());
        let is_shown = |&person: &PersonId| match cx.workspace == Workspace::Debug && !filter.is_empty() {
            true => MarkFilter(&filter).has(scene.people.name(person)),
            false => person != scene.user,
        };
        let (mut placed, mut crowds): (Vec<_>, Vec<_>) =
            scene.people.ids().filter(is_shown).partition(|person| cx.view.figures[person.index()].is_placed);
        placed.append(&mut crowds);
        placed
    }

    fn find(&self, cx: Cx<'_>, is_forward: bool) {
        let (view, search) = (cx.view, self.search.trim().to_lowercase());
        let nearest = self.people(cx).into_iter().filter_map(|person| {
            let (lane, is_found) =
                (&view.lanes[person.index()], |(_, mark): &(Tick, &_)| MarkFilter(&search).finds(mark));
            let found = if is_forward {
                lane.within(view.tick..Tick::MAX).find(is_found)
            } else {
                lane.within(0..view.tick.saturating_sub(1)).rfind(is_found)
            };
            Some((found?.0, person))
        });
        match nearest.min_by_key(|&(tick, _)| tick.abs_diff(view.tick)) {
            Some((tick, person)) => {
                cx.ask(Request::Focus(view.scene.people.name(person).clone()));
                cx.run(Command::Seek(tick + 1));
            }
            None => cx.ask(Request::Status(format!(
                "“{}” is not found {}",
                self.search.trim(),
                if is_forward { "later" } else { "earlier" }
            ))),
        }
    }

    fn rows<'a>(&self, cx: Cx<'a>) -> Vec<TimelineRow<'a>> {
        let is_debugging = cx.workspace == Workspace::Debug;
        let is_shown =
            |kind: &LaneKind| if is_debugging { !self.hidden.contains(kind) } else { *kind == LaneKind::Behaviours };
        let (kinds, compared) =
            (LaneKind::ALL.into_iter().filter(is_shown), cx.view.comparison.as_ref().map(|other| &other.view));
        let (people, kinds) = (self.people(cx), kinds.collect::<Vec<_>>());
        let mut rows = Vec::with_capacity(people.len() + kinds.len());
        for person in people {
            for (index, &kind) in
                kinds.iter().take(if Some(person) == cx.subject.person { LaneKind::ALL.len() } else { 1 }).enumerate()
            {
                let row = TimelineRow { person, kind, is_head: index == 0, compared: None };
                rows.push(row);
                rows.extend(compared.filter(|_| row.is_head && is_debugging).map(|_| TimelineRow {
                    is_head: false,
                    compared,
                    ..row
                }));
            }
        }
        rows
    }

    fn show_lanes(&mut self, ui: &mut Ui, cx: Cx<'_>, rows: &[TimelineRow<'_>]) {
        let (theme, view, people) = (Theme::of(ui.ctx()), cx.view, &cx.view.scene.people);
        let search = if cx.workspace == Workspace::Debug { self.search.trim().to_lowercase() } else { String::new() };
        let span_builder = SpanBuilder { theme, program: &view.scene.program, search: MarkFilter(&search) };
        let lane = |index: usize, shown: Range<Tick>| {
            let (TimelineRow { person, kind, is_head, compared }, name) =
                (rows[index], people.name(rows[index].person));
            let (of, person) =
                compared.map_or((view, Some(person)), |compared| (compared, compared.scene.people.id(name)));
            let spans = person
                .map(|person| span_builder.spans(kind, &of.lanes[person.index()], shown, of.input_log.end))
                .unwrap_or_default();
            let name = compared
                .map_or(if is_head { &**name } else { kind.title() }.into(), |compared| compared.branch.name().into());
            TimelineLane { name, is_indented: !is_head, spans }
        };
        let is_selected = |row: &TimelineRow<'_>| Some(row.person) == cx.subject.person;
        let selected_rows =
            rows.iter().position(is_selected).zip(rows.iter().rposition(is_selected)).map(<[_; 2]>::from);
        let difference = view.comparison.as_ref().and_then(|other| other.difference.as_ref());
        let flags = [
            (view.branch.since, "The branch begins here", theme.muted),
            (difference.map(|difference| difference.tick), "The branches first differ here", theme.warning),
            (
                Some(view.lanes_from).filter(|&tick| tick > 0),
                "Earlier lanes gave way to the memory budget. Their ticks can still be gone to.",
                theme.muted,
            ),
        ];
        let flags: Vec<_> = flags
            .into_iter()
            .filter_map(|(tick, label, color)| Some(TimeMarker { tick: tick?, label, color }))
            .collect();
        let lanes = TimelineChart {
            rows: rows.len(),
            lane: &lane,
            now_tick: view.tick,
            start_tick: view.input_log.start.tick(),
            end_tick: view.input_log.end.max(view.tick),
            is_playing: view.is_playing,
            ticks_per_second: TICKS_PER_SECOND as f32,
            selected_rows,
            flags: &flags,
        };
        match lanes.show(ui, &mut self.window) {
            Some(LaneAction::Seek(tick)) => cx.run(Command::Seek(tick)),
            Some(LaneAction::Pick { row, start_tick }) => {
                cx.ask(Request::Focus(people.name(rows[row].person).clone()));
                if let Some(tick) = start_tick.filter(|_| cx.workspace == Workspace::Debug) {
                    cx.run(Command::Seek(tick + 1));
                }
            }
            None => {}
        }
    }
}
