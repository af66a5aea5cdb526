//! The pages that plot an outcome: against one trait, against two, and over many people.

use egui::Ui;
use mien_model::unstable::analysis::Figure;
use mien_model::unstable::diagnostic::capitalised;
use mien_model::unstable::ids::{Name, TraitId};
use mien_model::unstable::limits::written;
use mien_widgets::Icon;
use mien_widgets::controls::{NamePicker, Pick, caption, empty_state};
use mien_widgets::plot::{Histogram, Map, Sweep};

use super::case::{Case, Whom};
use super::outcome::{Outcomes, Wanted};
use super::status;
use super::studied::Studied;
use crate::window::command::Command;
use crate::window::machine::grid::traits_by_weight;
use crate::window::task::Latest;
use crate::window::{Cx, Request};

const POINTS: usize = 51;
const MAP_SIDE: usize = 11;

type Against<Traits> = Latest<(Case, Wanted, Traits), Studied<(Traits, Vec<Figure>)>>;

#[derive(Default)]
pub(super) struct Plots {
    /// Across and up. Until they are chosen, those that weigh most.
    traits: [String; 2],
    whom: String,
    line: Against<TraitId>,
    map: Against<[TraitId; 2]>,
    spread: Latest<(Case, Wanted, Whom), Studied<Spread>>,
}

struct Spread {
    sorted: Vec<f64>,
    mean: f64,
    /// Who has the least, and who the most.
    extremes: [Name; 2],
}

impl Plots {
    pub fn line(&mut self, ui: &mut Ui, case: &Case, outcomes: &mut Outcomes) {
        let (wanted, along) =
            ui.horizontal_wrapped(|ui| (outcomes.choose(ui), self.choose_trait(ui, case, None))).inner;
        self.line.follow(ui.ctx(), (case.clone(), wanted.clone(), along), || {
            Studied::work(case, wanted, move |study, progress| {
                Some((along, study.against_trait(along, POINTS, progress)?))
            })
        });
        status(ui, &mut self.line, |answer| {
            format!("{}, with the other traits as {} has them.", answer.basis(), answer.case.name)
        });
        let Some(answer @ Studied { case, wanted, own, found: (along, figures), .. }) = self.line.answer() else {
            return;
        };
        let across = &title(case, *along);
        Sweep {
            label: &format!("{} against {across}", wanted.title()),
            across,
            measure: wanted.measure(),
            points: &figures.iter().map(|figure| (figure.value, figure.interval)).collect::<Vec<_>>(),
            marker: ([case.personality.get(*along), own.value], &answer.own_words()),
        }
        .show(ui);
    }

    pub fn map(&mut self, ui: &mut Ui, case: &Case, outcomes: &mut Outcomes) {
        let choose = |ui: &mut Ui| {
            let (wanted, across) = (outcomes.choose(ui), self.choose_trait(ui, case, None));
            (wanted, [across, self.choose_trait(ui, case, Some(across))])
        };
        let (wanted, two) = ui.horizontal_wrapped(choose).inner;
        self.map.follow(ui.ctx(), (case.clone(), wanted.clone(), two), || {
            Studied::work(case, wanted, move |study, progress| Some((two, study.against_two(two, MAP_SIDE, progress)?)))
        });
        status(ui, &mut self.map, |answer| {
            format!("{}, with the other traits as {} has them.", answer.basis(), answer.case.name)
        });
        let Some(answer @ Studied { case, wanted, found: (two, figures), .. }) = self.map.answer() else { return };
        let [across, up] = &two.map(|id| title(case, id));
        Map {
            label: &format!("{} against {across} and {up}", wanted.title()),
            traits: [across, up],
            measure: wanted.measure(),
            values: &figures.iter().map(|figure| figure.value).collect::<Vec<_>>(),
            marker: (two.map(|id| case.personality.get(id)), &answer.own_words()),
        }
        .show(ui);
    }

    pub fn spread(&mut self, ui: &mut Ui, cx: Cx<'_>, case: &Case, outcomes: &mut Outcomes) {
        let (wanted, whom) =
            ui.horizontal_wrapped(|ui| (outcomes.choose(ui), Whom::choose(ui, cx, &mut self.whom, None))).inner;
        let Some(whom) = whom else {
            let advice = "There is nobody to compare. Place characters in a scenario, or import a cast.";
            if empty_state(ui, Icon::Cast, advice, Some("Import a cast")) {
                cx.ask(Request::Command(Command::ImportCast));
            }
            return;
        };
        self.spread.follow(ui.ctx(), (case.clone(), wanted.clone(), whom.clone()), || {
            let (group, program) = (whom.group(cx), case.program.clone());
            Studied::work(case, wanted, move |study, progress| {
                let (names, people) = group.people(&program);
                Spread::of(names, &study.for_people(people.into_iter(), progress)?)
            })
        });
        status(ui, &mut self.spread, |answer| {
            let (Spread { sorted, mean, extremes: [least, most] }, measure) = (&answer.found, answer.wanted.measure());
            let [mean, low, high] = [*mean, sorted[0], sorted[sorted.len() - 1]].map(|value| measure.words(value));
            format!("{}. Mean {mean}, from {low} ({least}) to {high} ({most}).", answer.basis())
        });
        let Some(answer @ Studied { wanted, own, found: Spread { sorted, .. }, .. }) = self.spread.answer() else {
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

    /// The second trait is any but the `first`.
    fn choose_trait(&mut self, ui: &mut Ui, case: &Case, first: Option<TraitId>) -> TraitId {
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

fn title(case: &Case, id: TraitId) -> String {
    capitalised(case.program.vocabulary.traits.name(id))
}

impl Spread {
    fn of(names: Vec<Name>, figures: &[Figure]) -> Option<Self> {
        let mut people: Vec<_> = figures.iter().map(|figure| figure.value).zip(names).collect();
        people.sort_by(|a, b| a.0.total_cmp(&b.0));
        let extremes = [people.first()?.1.clone(), people.last()?.1.clone()];
        let sorted: Vec<_> = people.into_iter().map(|(value, _)| value).collect();
        Some(Self { mean: sorted.iter().sum::<f64>() / sorted.len() as f64, sorted, extremes })
    }
}
