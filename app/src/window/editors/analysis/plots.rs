//! The pages that plot an outcome: against one trait, against two, and over many people.

use egui::Ui;
use mien_analysis::forecasts::MetricValue;
use mien_base::ids::{Name, TraitId};
use mien_base::limits::written;
use mien_json::diagnostic::capitalised;
use mien_widgets::Icon;
use mien_widgets::charts::{Histogram, SweepMap, SweepPlot};
use mien_widgets::controls::{NamePicker, Pick, caption, empty_state};

use super::case::{AnalysisCase, PopulationChoice};
use super::outcome::{NamedOutcome, OutcomePicker};
use super::status;
use super::study_result::StudyResult;
use crate::window::context::command::WindowCommand;
use crate::window::context::{Cx, Request};
use crate::window::shared::task::LatestTask;
use crate::window::shared::trait_order::traits_by_weight;

const POINTS: usize = 51;
const MAP_SIDE: usize = 11;

type TraitSweep<Traits> = LatestTask<(AnalysisCase, NamedOutcome, Traits), StudyResult<(Traits, Vec<MetricValue>)>>;

#[derive(Default)]
pub(super) struct PlotPages {
    /// The traits on the x and y axes. Until the user chooses, the most heavily weighted ones.
    traits: [String; 2],
    whom: String,
    line: TraitSweep<TraitId>,
    map: TraitSweep<[TraitId; 2]>,
    spread: LatestTask<(AnalysisCase, NamedOutcome, PopulationChoice), StudyResult<OutcomeSpread>>,
}

struct OutcomeSpread {
    sorted: Vec<f64>,
    mean: f64,
    /// The names of the people with the lowest and the highest value.
    extremes: [Name; 2],
}

impl PlotPages {
    pub fn line(&mut self, ui: &mut Ui, case: &AnalysisCase, outcomes: &mut OutcomePicker) {
        let (wanted, along) =
            ui.horizontal_wrapped(|ui| (outcomes.choose(ui), self.choose_trait(ui, case, None))).inner;
        self.line.follow(ui.ctx(), (case.clone(), wanted.clone(), along), || {
            StudyResult::work(case, wanted, move |study, progress| {
                Some((along, study.against_trait(along, POINTS, progress)?))
            })
        });
        status(ui, &mut self.line, |answer| {
            format!("{}, with the other traits as {} has them.", answer.basis(), answer.case.name)
        });
        let Some(answer @ StudyResult { case, wanted, own, found: (along, figures), .. }) = self.line.answer() else {
            return;
        };
        let across = &title(case, *along);
        SweepPlot {
            label: &format!("{} against {across}", wanted.title()),
            across,
            measure: wanted.measure(),
            points: &figures.iter().map(|figure| (figure.value, figure.interval)).collect::<Vec<_>>(),
            marker: ([case.personality.get(*along), own.value], &answer.own_words()),
        }
        .show(ui);
    }

    pub fn map(&mut self, ui: &mut Ui, case: &AnalysisCase, outcomes: &mut OutcomePicker) {
        let choose = |ui: &mut Ui| {
            let (wanted, across) = (outcomes.choose(ui), self.choose_trait(ui, case, None));
            (wanted, [across, self.choose_trait(ui, case, Some(across))])
        };
        let (wanted, two) = ui.horizontal_wrapped(choose).inner;
        self.map.follow(ui.ctx(), (case.clone(), wanted.clone(), two), || {
            StudyResult::work(case, wanted, move |study, progress| {
                Some((two, study.against_two(two, MAP_SIDE, progress)?))
            })
        });
        status(ui, &mut self.map, |answer| {
            format!("{}, with the other traits as {} has them.", answer.basis(), answer.case.name)
        });
        let Some(answer @ StudyResult { case, wanted, found: (two, figures), .. }) = self.map.answer() else { return };
        let [across, up] = &two.map(|id| title(case, id));
        SweepMap {
            label: &format!("{} against {across} and {up}", wanted.title()),
            traits: [across, up],
            measure: wanted.measure(),
            values: &figures.iter().map(|figure| figure.value).collect::<Vec<_>>(),
            marker: (two.map(|id| case.personality.get(id)), &answer.own_words()),
        }
        .show(ui);
    }

    pub fn spread(&mut self, ui: &mut Ui, cx: Cx<'_>, case: &AnalysisCase, outcomes: &mut OutcomePicker) {
        let (wanted, whom) = ui
            .horizontal_wrapped(|ui| (outcomes.choose(ui), PopulationChoice::choose(ui, cx, &mut self.whom, None)))
            .inner;
        let Some(whom) = whom else {
            let advice = "There is nobody to compare. Place characters in a scenario, or import a cast.";
            if empty_state(ui, Icon::Cast, advice, Some("Import a cast")) {
                cx.ask(Request::Command(WindowCommand::ImportCast));
            }
            return;
        };
        self.spread.follow(ui.ctx(), (case.clone(), wanted.clone(), whom.clone()), || {
            let (group, program) = (whom.population(cx), case.program.clone());
            StudyResult::work(case, wanted, move |study, progress| {
                let (names, people) = group.people(&program);
                OutcomeSpread::of(names, &study.for_people(people.into_iter(), progress)?)
            })
        });
        status(ui, &mut self.spread, |answer| {
            let (OutcomeSpread { sorted, mean, extremes: [least, most] }, measure) =
                (&answer.found, answer.wanted.measure());
            let [mean, low, high] = [*mean, sorted[0], sorted[sorted.len() - 1]].map(|value| measure.format(value));
            format!("{}. Mean {mean}, from {low} ({least}) to {high} ({most}).", answer.basis())
        });
        let Some(answer @ StudyResult { wanted, own, found: OutcomeSpread { sorted, .. }, .. }) = self.spread.answer()
        else {
            return;
        };
        let across = &format!("{}: how many of {} people", wanted.title(), written(sorted.len()));
        Histogram {
            label: across,
            across,
            measure: wanted.measure(),
            sorted,
            marker: (own.value, &answer.own_words()),
        }
        .show(ui);
    }

    /// Shows a trait picker. For the second axis, `first` is the trait to exclude.
    fn choose_trait(&mut self, ui: &mut Ui, case: &AnalysisCase, first: Option<TraitId>) -> TraitId {
        let mut ids = traits_by_weight(case.machine(), &case.program.vocabulary);
        ids.retain(|&id| Some(id) != first);
        let titles: Vec<_> = ids.iter().map(|&id| title(case, id)).collect();
        let (chosen, [word, label]) = match first {
            None => (&mut self.traits[0], ["by", "Trait across"]),
            Some(_) => (&mut self.traits[1], ["and", "Trait up"]),
        };
        let place = |chosen: &str| titles.iter().position(|title| title == chosen).unwrap_or(0);
        caption(ui, word);
        if let Some(Pick::Name(title)) =
            NamePicker::new(label, Some(&titles[place(chosen)])).width(125.0).show(ui, &titles)
        {
            *chosen = title;
        }
        ids[place(chosen)]
    }
}

fn title(case: &AnalysisCase, id: TraitId) -> String {
    capitalised(case.program.vocabulary.traits.name(id))
}

impl OutcomeSpread {
    fn of(names: Vec<Name>, figures: &[MetricValue]) -> Option<Self> {
        let mut people: Vec<_> = figures.iter().map(|figure| figure.value).zip(names).collect();
        people.sort_by(|a, b| a.0.total_cmp(&b.0));
        let extremes = [people.first()?.1.clone(), people.last()?.1.clone()];
        let sorted: Vec<_> = people.into_iter().map(|(value, _)| value).collect();
        Some(Self { mean: sorted.iter().sum::<f64>() / sorted.len() as f64, sorted, extremes })
    }
}
