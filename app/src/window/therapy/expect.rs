//! "What to expect", in counts out of ten. Asking for another count moves the control that is tied to it.

use std::task::Poll;

use egui::{Color32, Label, Sense, Stroke, Ui, vec2};
use mien_analysis::expect::{ControlSuggestion, ExpectedOutcome, OutcomeForecaster, OutcomeGroup};
use mien_base::ids::OutcomeId;
use mien_sim::protocol::Stimulus;
use mien_therapy::{Act, Visit};
use mien_widgets::controls::{Button, card, hint, short_hint};
use mien_widgets::theme::space;
use mien_widgets::{Icon, Theme};

use super::parts;
use crate::window::shared::task::{BackgroundTask, LatestTask};
use crate::window::shared::ui_helpers;

/// Which of the theme's colours the outcomes of a group get, in turn.
const COLORS: [usize; 6] = [2, 0, 1, 3, 5, 4];

/// Each answer says what it is the answer to, so that an old one can be shown as old.
type OutcomeCounts = LatestTask<OutcomeForecaster, (OutcomeForecaster, Vec<OutcomeGroup>)>;

#[derive(Default)]
pub struct Expect {
    exact: OutcomeCounts,
    sampled: OutcomeCounts,
    aiming: Option<Aiming>,
}

struct Aiming {
    from: OutcomeForecaster,
    outcome: OutcomeId,
    wanted: u8,
    task: BackgroundTask<ControlSuggestion>,
}

impl Expect {
    pub fn drop_aim_if(&mut self, is_unwanted: bool) {
        self.aiming.take_if(|_| is_unwanted);
    }

    pub fn show(&mut self, ui: &mut Ui, visit: &Visit, acts: &mut Vec<Act>) {
        if visit.exposure().outcomes.is_empty() {
            return;
        }
        let outlook = OutcomeForecaster::new(visit.view().setup.clone(), visit.controls().clone());
        self.follow(ui, &outlook);
        self.take_aim(visit, &outlook, acts);
        card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = space::XS;
            parts::subtitle(ui, "What to expect");
            let answers = [&self.exact, &self.sampled].into_iter().filter_map(LatestTask::answer);
            let groups = answers.flat_map(|(of, groups)| groups.iter().map(|group| (group, *of == outlook)));
            let (mut asked, mut is_empty) = (None, true);
            for (group, is_fresh) in groups {
                is_empty = false;
                asked = ui.add_enabled_ui(is_fresh, |ui| self.show_group(ui, group)).inner.or(asked);
            }
            if let Some((outcome, wanted)) = asked {
                let from = outlook.clone();
                let task = BackgroundTask::start(ui.ctx(), move |report| {
                    aside(|| from.suggest_control(outcome, wanted, report))
                });
                self.aiming = Some(Aiming { from: outlook.clone(), outcome, wanted, task });
            }
            let is_cancelled = self.aiming.as_ref().is_some_and(|aiming| aiming.task.show(ui, "Adjusting"));
            self.drop_aim_if(is_cancelled);
            if !self.sampled.show_progress(ui, "Trying it out") && is_empty && self.sampled.answer().is_some() {
                hint(ui, "There is nobody here to expect anything of.");
            }
        });
    }

    fn follow(&mut self, ui: &Ui, outlook: &OutcomeForecaster) {
        let (first, second) = (outlook.clone(), outlook.clone());
        self.exact.follow(ui.ctx(), outlook.clone(), || move |_| Some((first.clone(), first.exact())));
        self.sampled.follow(ui.ctx(), outlook.clone(), || {
            move |report| {
                let sampled = aside(|| second.sampled(report))?;
                Some((second, sampled))
            }
        });
    }

    fn take_aim(&mut self, visit: &Visit, outlook: &OutcomeForecaster, acts: &mut Vec<Act>) {
        // What the therapist has done since wins.
        self.aiming.take_if(|aiming| aiming.from != *outlook);
        let Some(Poll::Ready(aim)) = self.aiming.as_ref().map(|aiming| aiming.task.poll()) else { return };
        let (Some(aiming), Some(aim)) = (self.aiming.take(), aim) else { return };
        acts.push(Act::Change(Stimulus::SetControls { values: [(aim.control.clone(), aim.value)].into() }));
        if let Some(control) = visit.exposure().controls.get(&aim.control).filter(|_| !aim.is_met) {
            let is_held = visit.controls().ceiling().get(&aim.control) == Some(&aim.value);
            let (outcome, within) = (
                visit.exposure().outcomes.name(aiming.outcome),
                if is_held { " under this client's ceiling" } else { "" },
            );
            let nearest = (aim.share * 10.0).round();
            let words = format!(
                "{} cannot make {} in 10 {outcome}{within}. The nearest is {nearest}.",
                control.title, aiming.wanted
            );
            acts.push(Act::Notify(Some(words)));
        }
    }

    /// Gives an outcome, and the count that is asked of it.
    fn show_group(&self, ui: &mut Ui, group: &OutcomeGroup) -> Option<(OutcomeId, u8)> {
        let theme = Theme::of(ui.ctx());
        let colored = || group.figures.iter().zip(COLORS.into_iter().cycle().map(|index| theme.category(index)));
        hint(ui, &group.heading()).on_hover_text(group.basis());
        if group.is_whole {
            dots(ui, colored().flat_map(|(figure, color)| std::iter::repeat_n(color, figure.in_ten.into())));
        }
        let mut asked = None;
        for (figure, color) in colored() {
            asked = self.show_figure(ui, figure, color).or(asked);
            if !group.is_whole {
                dots(ui, std::iter::repeat_n(color, figure.in_ten.into()));
            }
        }
        if group.runs.is_some() {
            short_hint(ui, &group.basis());
        }
        asked
    }

    fn show_figure(&self, ui: &mut Ui, figure: &ExpectedOutcome, color: Color32) -> Option<(OutcomeId, u8)> {
        let aiming = self.aiming.as_ref().filter(|aiming| aiming.outcome == figure.outcome);
        let (count, name, mut asked) = (aiming.map_or(figure.in_ten, |aiming| aiming.wanted), &figure.name, None);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui_helpers::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let steps = [
                (Icon::Plus, "More", Some(count + 1).filter(|&more| more <= 10)),
                (Icon::Minus, "Fewer", count.checked_sub(1)),
            ];
            for (icon, word, wanted) in steps.into_iter().filter(|_| figure.control.is_some()) {
                let refusal = wanted.is_none().then_some("The count runs from 0 to 10.");
                if ui.add(Button::icon(icon, &format!("{word} {name}")).disabled(refusal)).clicked() {
                    asked = wanted.map(|wanted| (figure.outcome, wanted));
                }
            }
            ui_helpers::from_left(ui, |ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(18.0, 10.0), Sense::hover());
                ui.painter().circle_filled(rect.left_center() + vec2(5.0, 0.0), 5.0, color);
                ui.add(Label::new(format!("{count} {name}")).truncate());
            });
        });
        asked
    }
}

/// Trial runs get threads of their own, and leave a core free. In the shared pool they would hold up the exact counts
/// and the scene itself for seconds.
fn aside<T: Send>(work: impl FnOnce() -> Option<T> + Send) -> Option<T> {
    let threads = rayon::current_num_threads().saturating_sub(1).max(1);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?.install(work)
}

/// Ten of them. Those past the last colour are hollow.
fn dots(ui: &mut Ui, mut colors: impl Iterator<Item = Color32>) {
    let pitch = (ui.available_width() / 10.0).min(30.0);
    let (rect, _) = ui.allocate_exact_size(vec2(10.0 * pitch, pitch), Sense::hover());
    for place in 0..10_u8 {
        let (middle, radius) = (rect.left_center() + vec2((f32::from(place) + 0.4) * pitch, 0.0), 0.36 * pitch);
        match colors.next() {
            Some(color) => ui.painter().circle_filled(middle, radius, color),
            None => {
                ui.painter().circle_stroke(middle, radius - 0.5, Stroke::new(1.0, Theme::of(ui.ctx()).border_strong))
            }
        };
    }
}
