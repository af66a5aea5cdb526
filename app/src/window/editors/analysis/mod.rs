//! The analysis of a machine, which takes the place of its canvas so that the plots have room.

mod apart;
mod assumptions;
mod case;
mod levers;
mod odds;
mod outcome;
mod plots;
mod seeds;
mod study_result;

use std::path::PathBuf;

pub use case::AnalysisCase;
use egui::{Align, Frame, Layout, Margin, Ui, UiBuilder, vec2};
use mien_base::ids::MachineId;
use mien_base::limits::written;
use mien_base::observation::Observation;
use mien_base::percent::percent_interval;
use mien_program::files::format::Kind;
use mien_program::files::project::Document;
use mien_widgets::charts::{Bar, ValueKind};
use mien_widgets::controls::{Button, empty_state, scrolling, segmented, short_hint};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};

use crate::window::context::Cx;
use crate::window::context::analysis_page::AnalysisPage;
use crate::window::shared::task::LatestTask;
use crate::window::shared::ui_helpers::from_left;

const ASSUMPTIONS_WIDTH: f32 = 200.0;

#[derive(Default)]
pub struct AnalysisView {
    page: AnalysisPage,
    /// The file whose editor the analysis replaces, while it is open.
    over: Option<PathBuf>,
    /// The project revision that the pages were last refreshed for.
    refreshed_revision: Option<u64>,
    pages: MachinePages,
    seeds: seeds::SeedsPage,
}

/// The state of every page, for one machine.
#[derive(Default)]
struct MachinePages {
    file: PathBuf,
    assumptions: assumptions::AssumptionsPanel,
    outcomes: outcome::OutcomePicker,
    summary: odds::OddsPage,
    plots: plots::PlotPages,
    levers: levers::LeversPage,
    apart: apart::TellApartPage,
}

impl AnalysisView {
    /// Opens a page. With `None`, it toggles between the editor and the last page.
    pub fn run(&mut self, page: Option<AnalysisPage>, current: &Document) {
        self.over = (page.is_some() || !self.covers(current)).then(|| current.path().to_owned());
        self.page = page.unwrap_or(self.page);
    }

    pub fn close(&mut self) {
        self.over = None;
    }

    /// Whether the analysis is shown in place of this file's editor.
    pub fn covers(&self, document: &Document) -> bool {
        self.over.as_deref() == Some(document.path()) && self.page.refusal(Some(document)).is_none()
    }

    /// Returns the name of a transition to select.
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, document: &Document) -> Option<String> {
        let margin = |x: f32| Frame::new().inner_margin(Margin::symmetric(x as i8, space::XS as i8));
        margin(space::S).show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui, document)));

        if self.page == AnalysisPage::Seeds {
            let machine = (document.kind() == Kind::Machine).then_some(&**document.name());
            margin(space::M).show(ui, |ui| self.seeds.show(ui, cx, machine));
            return None;
        }
        let machine = cx.draft().machines.id(document.name())?;
        if self.pages.file != document.path() {
            (self.pages, self.refreshed_revision) =
                (MachinePages { file: document.path().to_owned(), ..MachinePages::default() }, None);
        }
        if self.refreshed_revision.replace(cx.editor.revision()) != Some(cx.editor.revision()) {
            self.pages.assumptions.refresh(cx.draft(), machine);
            self.pages.outcomes.refresh(&cx.draft().machines[machine]);
        }
        if cx.draft().machines[machine].start.is_none() {
            empty_state(ui, Icon::State, "This machine has no start yet. Choose one in the inspector.", None);
            return None;
        }
        margin(space::M).show(ui, |ui| self.pages.show(ui, cx, machine, self.page)).inner
    }

    fn toolbar(&mut self, ui: &mut Ui, document: &Document) {
        let pages: Vec<_> =
            AnalysisPage::ALL.into_iter().filter(|page| page.refusal(Some(document)).is_none()).collect();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.add(Button::icon(Icon::Close, "Close the analysis")).clicked() {
                self.close();
            }
            let titles: Vec<_> = pages.iter().map(|page| page.titles()[0]).collect();
            let selected = pages.iter().position(|&page| page == self.page).unwrap_or(0);
            if let Some(index) = from_left(ui, |ui| segmented(ui, &titles, selected)) {
                self.page = pages[index];
            }
        });
    }
}

impl MachinePages {
    fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, machine: MachineId, page: AnalysisPage) -> Option<String> {
        ui.spacing_mut().item_spacing = vec2(space::S, space::XS);
        let room = ui.available_rect_before_wrap();
        let (main, side) = room.split_left_right_at_x(room.right() - ASSUMPTIONS_WIDTH.min(room.width() * 0.3));
        ui.painter().vline(side.left(), side.y_range(), (1.0, Theme::of(ui.ctx()).border));
        // The assumptions are drawn first, so that the page shows a change in the same frame.
        let side = UiBuilder::new()
            .id_salt("assumptions")
            .max_rect(side.translate(vec2(space::M, 0.0)).with_max_x(side.right() + space::S));
        scrolling(&mut ui.new_child(side), |ui| self.assumptions.show(ui, cx, machine));

        let case = &self.assumptions.case(cx, machine);
        let ui = &mut ui
            .new_child(UiBuilder::new().id_salt(page.titles()).max_rect(main.with_max_x(main.right() - space::S)));
        match page {
            AnalysisPage::Odds => self.summary.show(ui, cx, case),
            AnalysisPage::OneTrait => self.plots.line(ui, case, &mut self.outcomes),
            AnalysisPage::TwoTraits => self.plots.map(ui, case, &mut self.outcomes),
            AnalysisPage::Cast => self.plots.spread(ui, cx, case, &mut self.outcomes),
            AnalysisPage::Levers => return self.levers.show(ui, case, &mut self.outcomes),
            AnalysisPage::Apart => self.apart.show(ui, cx, case),
            AnalysisPage::Seeds => {}
        }
        None
    }
}

/// One row with the progress of slow work, or else the basis of the result, such as "Exact".
fn status<Question: PartialEq, T: Send + 'static>(
    ui: &mut Ui,
    latest: &mut LatestTask<Question, T>,
    basis: impl FnOnce(&T) -> String,
) {
    ui.horizontal(|ui| {
        ui.set_min_height(space::CONTROL);
        if !latest.show_progress(ui, "Working it out") {
            short_hint(ui, &latest.answer().map(basis).unwrap_or_default());
        }
    });
}

/// A bar for an observed frequency, with its count and confidence interval.
fn counted_bar(ui: &mut Ui, name: &str, seen: Observation) {
    let (length, interval) = (seen.frequency().unwrap_or_default(), seen.interval());
    let [taken, draws] = [seen.taken, seen.draws].map(|count| written(count as usize));
    let detail = &format!("{taken} of {draws}, {}", percent_interval(interval, 1));
    Bar { name, length, interval: Some(interval), figure: &ValueKind::Chance.format(length), detail, color: None }
        .show(ui);
}
