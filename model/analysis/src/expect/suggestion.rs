use std::sync::Arc;

use mien_base::ids::{Name, OutcomeId};
use mien_base::progress::Progress;
use mien_sim::protocol::Stimulus;

use super::{OutcomeForecaster, in_ten};

/// The number of search steps. Exact odds are tried at even steps, and sampled odds by bisection.
const EVEN_STEPS: u32 = 100;
const HALVINGS: u32 = 4;

/// The value of a control that brings an outcome nearest to a wanted count.
#[derive(Clone, Debug, PartialEq)]
pub struct ControlSuggestion {
    pub control: Name,
    pub value: f64,
    pub share: f64,
    /// False if the control's range or the ceiling keeps the count from being reached.
    pub is_met: bool,
}

impl OutcomeForecaster {
    /// Finds the control value that gives a wanted count out of ten. `None` if cancelled, or if the outcome has no
    /// control or applies to nobody.
    pub fn suggest_control(
        &self,
        id: OutcomeId,
        wanted_in_ten: u8,
        progress: Progress<'_>,
    ) -> Option<ControlSuggestion> {
        let tied = self.exposure().outcomes[id].control?;
        let (name, control) = (self.exposure().controls.name(tied), &self.exposure().controls[tied]);
        let ([low, high], wanted) = (self.controls.range(tied), f64::from(wanted_in_ten) / 10.0);
        let per_unit = control.step().recip();
        let value_at = |along: f64| (((low + (high - low) * along) * per_unit).round() / per_unit).clamp(low, high);
        let with = |value: f64| {
            let controls = self.controls.after(&Stimulus::SetControls { values: [(name.clone(), value)].into() })?;
            Some(Self::new(self.setup.clone(), Arc::new(controls)))
        };
        let mut tried = Vec::new();
        if self.solve(id).is_some() {
            for along in (0..=EVEN_STEPS).map(|step| f64::from(step) / f64::from(EVEN_STEPS)) {
                progress(along as f32).then_some(())?;
                tried.extend(with(value_at(along))?.solve(id).map(|share| (value_at(along), share)));
            }
        } else {
            let mut share_at = |along: f64, turn: u32| {
                let progress = |share: f32| progress((turn as f32 + share) / (HALVINGS + 2) as f32);
                let share = with(value_at(along))?.sample(&[id], &progress)?.0[0].share();
                tried.extend(share.map(|share| (value_at(along), share)));
                Some(share.unwrap_or_default())
            };
            let ([first, last], mut bounds) = ([share_at(0.0, 0)?, share_at(1.0, 1)?], [0.0, 1.0]);
            for turn in (2..HALVINGS + 2).filter(|_| (first - wanted) * (last - wanted) < 0.0) {
                let middle = (bounds[0] + bounds[1]) / 2.0;
                bounds[usize::from((share_at(middle, turn)? > wanted) == (last > first))] = middle;
            }
        }
        // Ties go to the easier value.
        let rank = |&(value, share): &(f64, f64)| {
            ((share - wanted).abs().to_bits(), (value - control.easiest()).abs().to_bits())
        };
        let (value, share) = tried.into_iter().min_by_key(rank)?;
        Some(ControlSuggestion { control: name.clone(), value, share, is_met: in_ten(share) == wanted_in_ten })
    }
}
