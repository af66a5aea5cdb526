//! The page that says whether people could tell two characters apart.

use egui::{RichText, Ui};
use mien_analysis::forecasts::{Distinction, MAX_RUNS, tell_apart};
use mien_base::ids::Name;
use mien_base::limits::written;
use mien_base::progress::Progress;
use mien_program::defs::AssumedScope;
use mien_program::defs::personality::Personality;
use mien_widgets::charts::{Bar, ValueKind};
use mien_widgets::controls::{NamePicker, Pick, caption, card, hint, scrolling, section};
use mien_widgets::theme::font;

use super::case::AnalysisCase;
use super::status;
use crate::window::context::Cx;
use crate::window::shared::display::percent;
use crate::window::shared::task::LatestTask;

const AVERAGE: &str = "Someone average";
const MAX_ROWS: usize = 20;

#[derive(Default)]
pub(super) struct TellApartPage {
    other: String,
    latest: LatestTask<(AnalysisCase, Name, Personality), (AnalysisCase, Name, Distinction)>,
}

impl TellApartPage {
    pub fn show(&mut self, ui: &mut Ui, cx: Cx<'_>, case: &AnalysisCase) {
        let (name, other) = ui.horizontal(|ui| self.choose_other(ui, cx)).inner;
        self.latest.follow(ui.ctx(), (case.clone(), name.clone(), other.clone()), || {
            let case = case.clone();
            move |report: Progress<'_>| {
                let two = [case.scope(), AssumedScope { personality: &other, ..case.scope() }];
                tell_apart(case.machine, two, report).map(|distinction| (case.clone(), name, distinction))
            }
        });
        status(ui, &mut self.latest, |_| "For an ideal observer, who knows both and sees every transition.".to_owned());
        let Some((case, other, distinction)) = self.latest.answer() else { return };
        scrolling(ui, |ui| {
            card(ui, |ui| verdict(ui, distinction));
            if !distinction.giveaways.is_empty() {
                section(ui, "What gives them away, by its share of the evidence");
            }
            for giveaway in distinction.giveaways.iter().take(MAX_ROWS) {
                let machines = &case.program.machines;
                let inner =
                    (giveaway.machine != case.machine).then(|| format!(" (in {})", machines.name(giveaway.machine)));
                let name = machines[giveaway.machine].transitions.name(giveaway.transition);
                let [first, second] = giveaway.chances.map(percent);
                Bar {
                    color: None,
                    name: &format!("{name}{}", inner.unwrap_or_default()),
                    length: giveaway.share,
                    interval: None,
                    figure: &percent(giveaway.share),
                    detail: &format!("{} {first}, {other} {second}", case.name),
                }
                .show(ui);
            }
        });
    }

    /// Shows the picker for the second character: placed people first, then the project's characters, then crowds.
    fn choose_other(&mut self, ui: &mut Ui, cx: Cx<'_>) -> (Name, Personality) {
        let (scene, draft) = (&cx.view.scene, cx.draft());
        let on_stage = |is_placed: bool| {
            let people =
                scene.people.iter().filter(move |&(id, _, person)| person.is_placed == is_placed && id != scene.user);
            people.map(|(_, name, _)| &**name)
        };
        let is_placed = |name: &str| on_stage(true).any(|placed| placed.eq_ignore_ascii_case(name));
        let offstage = draft.characters.names().filter(|name| !is_placed(name));
        let names = on_stage(true).chain([AVERAGE]).chain(offstage).chain(on_stage(false));
        let names: Vec<_> = names.filter(|name| **name != *cx.subject.name).collect();
        let current = |other: &str| names.iter().copied().find(|name| *name == other).or(names.first().copied());
        caption(ui, &format!("Can people tell {} from", cx.subject.name));
        if let Some(Pick::Name(name)) =
            NamePicker::new("The other character", current(&self.other)).width(180.0).show(ui, &names)
        {
            self.other = name;
        }
        let name = current(&self.other).unwrap_or(AVERAGE);
        let living = scene.people.id(name).map(|person| cx.subject.personality_of(person, scene, &draft.vocabulary));
        let written = || draft.characters.get(name).map(|character| character.personality.clone());
        (name.into(), living.or_else(written).unwrap_or_else(|| draft.vocabulary.default_personality()))
    }
}

fn verdict(ui: &mut Ui, distinction: &Distinction) {
    let headline = match distinction.runs {
        Some(1) => "1 run to be 95% sure".to_owned(),
        Some(runs) => format!("{} runs to be 95% sure", written(runs as usize)),
        None if distinction.giveaways.is_empty() => "Never: they behave alike here".to_owned(),
        None => format!("More than {} runs", written(MAX_RUNS as usize)),
    };
    ui.label(RichText::new(headline).font(font::title()));
    let accuracy = ValueKind::Chance.format(distinction.accuracy_of_one);
    hint(
        ui,
        &match distinction.giveaways.is_empty() {
            true => "Weigh a transition by a trait in which they differ.".to_owned(),
            false => {
                format!("After one run, the better guess is right {accuracy} of the time. Real people need more runs.")
            }
        },
    );
    if let Some(steps) = distinction.watched {
        hint(
            ui,
            &format!("A run can go on for longer, and each was watched for {} transitions.", written(steps as usize)),
        );
    }
}
