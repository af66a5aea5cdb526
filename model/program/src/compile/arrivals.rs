//! A scenario's people who come in over time, and the draws that they share with crowds.

use glam::DVec2;
use mien_base::ids::{CharacterId, TraitId};
use mien_base::limits;
use mien_base::time::{TICK_S, ticks};
use mien_json::diagnostic::quoted;
use mien_json::{Named, Spanned, Text};

use super::ExprContext;
use super::coordinates::{point, radians};
use super::file_compiler::{FileCompiler, SECONDS_RANGE};
use super::seed_names::SeedNames;
use crate::defs::personality::{DEFAULT_TRAIT, TRAIT_RANGE};
use crate::defs::{Arrival, Namespace};
use crate::files::format::{ArrivalEntry, SpreadEntry};

impl FileCompiler<'_, '_> {
    pub fn arrival(
        &mut self,
        name: &Text,
        entry: &ArrivalEntry,
        ground_m: DVec2,
        seed_names: &SeedNames<'_>,
    ) -> Arrival {
        self.mention(&Namespace::Person(self.document.name().clone()), name);
        let has_gap = self.require_at(entry.every.span, "every", name.span);
        let least_s = if has_gap { self.bounded(&entry.every, "The gap", SECONDS_RANGE) } else { 1.0 };
        let most_s =
            entry.up_to.as_ref().map(|most| self.bounded(most, "The longest gap", [least_s, SECONDS_RANGE[1]]));
        if most_s.unwrap_or(least_s) < TICK_S && entry.count.is_none() && entry.most.is_none() {
            let cause = "With no gap and no limit, people would pour in without end";
            self.error(entry.every.span, cause, "Give it some seconds, a \"count\" or a \"most\".");
        }
        if entry.at.map(DVec2::from).is_some_and(|at| at != at.clamp(DVec2::ZERO, ground_m)) {
            let cause = format!("{} arrives off the ground", quoted(name));
            self.warning(name.span, cause, "Move \"at\" onto it. Until then they appear at its edge.");
        }
        Arrival {
            seed_name: seed_names.of(name, entry.seed_name.as_ref()),
            types: self.types(name, &entry.types),
            spreads: self.spreads(&entry.traits),
            first: ticks(self.bounded(&entry.after, "The time", SECONDS_RANGE)),
            gap_s: [least_s, most_s.unwrap_or(least_s)],
            at_m: entry.at.map(point),
            facing_rad: radians(entry.turn),
            count: entry.count.as_ref().map(|count| self.whole(count, "people") as u64),
            most: entry.most.as_ref().map_or(limits::CHARACTERS, |most| self.whole(most, "people")),
            condition: self.optional_expr(&entry.when, ExprContext::World),
        }
    }

    pub fn types(&mut self, owner: &Text, types: &Named<Spanned<f64>>) -> Vec<(CharacterId, f64)> {
        if types.0.is_empty() {
            let cause = format!("{} has no \"types\"", quoted(owner));
            self.error(owner.span, cause, "Name at least one character, like {\"citizen\": 1}.");
        }
        types.iter().filter_map(|(name, share)| Some((self.character_named(name)?, self.weight(share)))).collect()
    }

    pub fn spreads(&mut self, traits: &Named<SpreadEntry>) -> Vec<(TraitId, f64, f64)> {
        let spread = |(pole, spread): (&Text, &SpreadEntry)| {
            let mean = spread.mean.as_ref().map_or(DEFAULT_TRAIT, |mean| self.bounded(mean, "The mean", TRAIT_RANGE));
            let deviation = self.bounded(&spread.deviation, "The deviation", TRAIT_RANGE);
            self.trait_named(pole).map(|(id, pole)| (id, pole.oriented(mean), deviation))
        };
        traits.iter().filter_map(spread).collect()
    }
}
