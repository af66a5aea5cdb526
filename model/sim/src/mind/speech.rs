//! Draws a line, and fills in its placeholders.

use mien_base::ids::{LineId, Name};
use mien_program::defs::expr::{PartyRef, shown};
use mien_program::defs::{SpeechLine, SpeechPart};

use super::mind_tick::MindTick;
use super::scope::RoleBindings;
use crate::protocol::Party;
use crate::trace::TraceEntry;

impl MindTick<'_> {
    /// One of the lines that have not been said yet. Once all have, any but the last.
    pub(super) fn draw_line<'l>(&mut self, lines: &'l [SpeechLine], roll: f64) -> Option<&'l SpeechLine> {
        let (said, is_own) = (&mut self.mind.said, |id: &LineId| lines.iter().any(|line| line.id == *id));
        if lines.iter().all(|line| line.id == lines[0].id) {
            return lines.first();
        }
        let mut last = None;
        if lines.iter().all(|line| said.contains(&line.id)) {
            last = said.extract_if(.., |id| is_own(id)).last();
        }
        let mut fresh = lines.iter().filter(|line| !said.contains(&line.id) && Some(line.id) != last);
        let line = fresh.nth((roll * fresh.clone().count() as f64) as usize)?;
        said.push(line.id);
        Some(line)
    }

    /// Fills a line in, and records that it is said.
    pub(super) fn utter(&mut self, line: &SpeechLine, roles: RoleBindings) -> Name {
        let text = self.fill_in(line, roles);
        self.record(TraceEntry::Said(line.id, text.clone()));
        text
    }

    pub(super) fn fill_in(&self, line: &SpeechLine, roles: RoleBindings) -> Name {
        let (scope, scene) = (self.scope(roles), self.context.scene);
        let name_of = |named: PartyRef| match scope.party(named) {
            Some(party) if party != Party::Person(scene.user) => scene.name_of(party).to_string(),
            None if matches!(named, PartyRef::Held(_)) => "nobody".to_owned(),
            _ => "you".to_owned(),
        };
        let part = |part: &SpeechPart| match part {
            SpeechPart::Text(text) => text.clone(),
            SpeechPart::NameOf(party) => name_of(*party),
            SpeechPart::Value(expr) => shown(expr.value(&scope), 2),
        };
        line.parts.iter().map(part).collect::<String>().into()
    }
}
