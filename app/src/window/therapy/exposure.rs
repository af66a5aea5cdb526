//! One exposure's form: what the client feared, how strongly, and what happened.

use egui::{Label, Ui};
use mien_therapy::{BeliefTest, Happened, SceneTally, VisitEvent, VisitRecord, number};
use mien_widgets::controls::{NamePicker, Pick, TextField, card, hint, segmented, toggle};
use mien_widgets::theme::space;

use super::parts;
use crate::window::shared::ui_helpers;

#[derive(Default)]
pub struct ExposureForm {
    /// An earlier round that was picked, and the latest round at that time.
    picked: Option<(u32, u32)>,
}

impl ExposureForm {
    /// `live` is the round under way, with its tally so far. Gives a change, or why one is refused.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        record: &VisitRecord,
        live: Option<(u32, Option<SceneTally>)>,
        planned_safety: &[String],
    ) -> Option<Result<VisitEvent, String>> {
        let mut rounds = record.rounds();
        rounds.extend(live.as_ref().map(|(round, _)| *round));
        rounds.dedup();
        let Some(&latest) = rounds.last() else {
            hint(ui, "The scene was never started in this visit.");
            return None;
        };
        let round = self.picked.filter(|(_, then)| *then == latest).map_or(latest, |(round, _)| round);
        let name = |round: u32| format!("Round {round}");
        let names: Vec<_> = rounds.iter().copied().map(name).collect();
        if names.len() > 1
            && let Some(Pick::Name(picked)) = NamePicker::new("Exposure shown", Some(&name(round))).show(ui, &names)
        {
            self.picked = rounds.iter().find(|&&round| name(round) == picked).map(|&round| (round, latest));
        }
        let summary = record.round_summary(round);
        let tally = live.filter(|(live, _)| *live == round).map_or(summary.tally, |(_, tally)| tally);
        let mut belief = summary.belief.clone();
        let fields =
            |ui: &mut Ui| fields(ui, &mut belief, record.expectation(), (&summary.feared, tally), planned_safety);
        match ui.push_id(round, fields).inner {
            Err(why) => Some(Err(why)),
            Ok(()) => (belief != summary.belief).then_some(Ok(VisitEvent::Belief(belief))),
        }
    }
}

fn fields(
    ui: &mut Ui,
    belief: &mut BeliefTest,
    expectation: &str,
    (feared, tally): (&str, Option<SceneTally>),
    planned_safety: &[String],
) -> Result<(), String> {
    parts::subtitle(ui, "Before this exposure");
    let prompt = if expectation.is_empty() { "What does the client fear will happen?" } else { expectation };
    parts::edit(
        ui,
        TextField::new("Feared outcome", &belief.feared.clone()).hint(prompt).multiline(2),
        &mut belief.feared,
    );
    let before = percent(ui, "Belief before", &mut belief.percent_before);

    ui.add_space(space::XS);
    parts::subtitle(ui, "After it");
    if let Some(tally) = tally {
        card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            if !feared.is_empty() {
                hint(ui, &format!("Expected: {feared}"));
            }
            ui.add(Label::new(format!("In the scene: {}", tally.sentence())).wrap());
        });
    }
    hint(ui, "Did what they feared happen?");
    let [no, partly, yes] = Happened::ALL.map(Happened::word);
    if let Some(index) =
        segmented(ui, &["Not asked", no, partly, yes], belief.happened.map_or(0, |happened| happened as usize + 1))
    {
        belief.happened = index.checked_sub(1).map(|index| Happened::ALL[index]);
    }
    let after = percent(ui, "Belief after", &mut belief.percent_after);

    ui.add_space(space::XS);
    parts::subtitle(ui, "Safety behaviours used");
    let used = &mut belief.safety_behaviours;
    let unplanned: Vec<_> = used.iter().filter(|name| !planned_safety.contains(name)).cloned().collect();
    for name in planned_safety.iter().chain(&unplanned) {
        ui.horizontal(|ui| {
            match toggle(ui, &format!("Used: {name}"), used.contains(name)) {
                Some(true) => used.push(name.clone()),
                Some(false) => used.retain(|other| other != name),
                None => {}
            }
            ui.add(Label::new(name).wrap());
        });
    }
    let added = parts::new_item(ui, "Another safety behaviour", "Add one that was used");
    used.extend(added.filter(|name| !used.contains(name)));
    before.and(after)
}

fn percent(ui: &mut Ui, label: &str, value: &mut Option<f64>) -> Result<(), String> {
    let typed = ui_helpers::from_right(ui, |ui| {
        let typed = TextField::new(label, &value.map(number).unwrap_or_default()).hint("0–100").width(56.0).show(ui);
        ui_helpers::from_left(ui, |ui| hint(ui, &format!("{label}, in percent")));
        typed
    });
    let Some(typed) = typed else { return Ok(()) };
    let parsed = parts::optional_rating(mien_therapy::RatingScale::Hundred, typed.trim().trim_end_matches('%'));
    parsed.map(|parsed| *value = parsed).map_err(|_| "A belief is a percentage from 0 to 100.".to_owned())
}
