//! Turns each partner's share of gaze into a sequence of looks and glances away.
//!
//! A partner is owed their share of the time that passes, and looking at them pays that off. So the shares are exact
//! over time, whatever the lengths of single looks.

use super::mind_tick::MindTick;
use super::partner::PartnerState;

/// The gaze that is owed is clamped to plus or minus this, so that a change in the share shows soon.
const MAX_OWED_S: f64 = 4.0;
/// A character who owes more gaze than this does not break eye contact.
const SLACK_S: f64 = 1.0;

impl MindTick<'_> {
    pub(super) fn direct_gaze(&mut self, elapsed_s: f64) {
        let (context, me, tick) = (self.context, self.me, self.context.report.tick);
        let (body_language, mutual_s) = (&mut self.mind.body_language, self.mind.trait_settings.mutual_gaze_s);
        let gaze = &mut body_language.gaze;
        // Talking, listening and silence have separate accounts, so that gaze owed as a listener is not paid as a
        // speaker.
        let account = |partner: &PartnerState| match partner.other {
            _ if context.is_talking(me) => 0,
            Some(other) if context.is_talking(other) => 1,
            _ => 2,
        };
        for partner in body_language.partners.iter_mut().filter(|partner| partner.other.is_some()) {
            let owed_s = partner.owed_s[account(partner)]
                + (partner.gaze_share - f64::from(gaze.at == partner.other)) * elapsed_s;
            partner.owed_s[account(partner)] = owed_s.clamp(-MAX_OWED_S, MAX_OWED_S);
        }
        let owed_s = |partner: &PartnerState| match partner.gaze_share {
            ..=0.0 => f64::NEG_INFINITY,
            1.0.. => f64::INFINITY,
            _ => partner.owed_s[account(partner)],
        };
        let others =
            body_language.partners.iter().filter(|partner| partner.other.is_some() && partner.other != gaze.at);
        let most_due = others.filter(|partner| owed_s(partner) > 0.0).max_by(|a, b| owed_s(a).total_cmp(&owed_s(b)));
        let is_over =
            match gaze.at.map(|at| (at, body_language.partners.iter().find(|partner| partner.other == Some(at)))) {
                None => {
                    most_due.is_some_and(|due| tick >= gaze.until || due.gaze_share >= 1.0)
                        || tick >= gaze.since + gaze.max_ticks
                }
                Some((_, None)) => true,
                Some((at, Some(partner))) => {
                    let (theirs, owed) = (context.public_state(at), owed_s(partner));
                    let has_met_long =
                        theirs.looks_at == Some(me) && tick >= gaze.since.max(theirs.looks_since) + gaze.max_ticks;
                    // In a long mutual gaze, the one with the lower share of gaze looks away.
                    let must_yield = has_met_long && owed < SLACK_S && partner.gaze_share <= theirs.gaze_share_for(me);
                    let is_paid = owed <= most_due.map_or(0.0, |due| owed_s(due) - SLACK_S).max(0.0);
                    must_yield || is_paid && (tick >= gaze.until || partner.gaze_share <= 0.0)
                }
            };
        if is_over {
            gaze.turn_to(most_due, tick, mutual_s);
        }
    }
}
