//! The expressions in `mien.json` that say how minds feel, sense and decide.

use mien_base::ids::{Catalog, Id, SenseId};
use mien_json::Named;

use super::ExprContext;
use super::file_compiler::FileCompiler;
use crate::defs::expr::Expr;
use crate::defs::{Feeling, Sense, Settings, defaults};
use crate::files::format::{FeelingEntry, Manifest};

impl FileCompiler<'_, '_> {
    /// The settings, moods, attitudes and senses, each with the built-in value for whatever the project leaves out.
    pub fn dynamics(&mut self, manifest: &Manifest) -> (Settings, Vec<Feeling>, Vec<Feeling>, Vec<Sense>) {
        let given = &manifest.settings;
        self.refuse_negative([&given.half_life, &given.goal_limit, &given.novelty, &given.novelty_half_life]);
        self.refuse_negative([&given.persistence, &given.animation_speed, &given.personal_distance]);
        self.refuse_negative([&given.talkativeness, &given.turn_length, &given.mutual_gaze]);
        manifest
            .moods
            .iter()
            .chain(manifest.attitudes.iter())
            .for_each(|(_, feeling)| self.refuse_negative([&feeling.half_life]));
        manifest.senses.iter().for_each(|(_, sense)| self.refuse_negative([&sense.reach, &sense.angle]));
        let settings = Settings {
            goal_limit: self.trait_expr(given.goal_limit.as_ref(), defaults::GOAL_LIMIT),
            novelty: self.trait_expr(given.novelty.as_ref(), defaults::NOVELTY),
            novelty_half_life_s: self.trait_expr(given.novelty_half_life.as_ref(), defaults::NOVELTY_HALF_LIFE),
            persistence: self.trait_expr(given.persistence.as_ref(), defaults::PERSISTENCE),
            animation_speed: self.trait_expr(given.animation_speed.as_ref(), defaults::ANIMATION_SPEED),
            personal_distance_m: self.trait_expr(given.personal_distance.as_ref(), defaults::PERSONAL_DISTANCE),
            talkativeness: self.trait_expr(given.talkativeness.as_ref(), defaults::TALKATIVENESS),
            turn_length_s: self.trait_expr(given.turn_length.as_ref(), defaults::TURN_LENGTH),
            mutual_gaze_s: self.trait_expr(given.mutual_gaze.as_ref(), defaults::MUTUAL_GAZE),
        };
        let usual = Feeling {
            rest: Expr::constant(0.0),
            half_life_s: self.trait_expr(given.half_life.as_ref(), defaults::HALF_LIFE),
            gain: self.trait_expr(given.gain.as_ref(), defaults::GAIN),
            threshold: self.trait_expr(given.threshold.as_ref(), defaults::THRESHOLD),
        };
        let words = self.compiler.vocabulary.clone();
        let moods = self.feelings(&words.moods, &manifest.moods, &usual, ExprContext::Traits);
        let attitudes = self.feelings(&words.attitudes, &manifest.attitudes, &usual, ExprContext::TraitsAndTarget);
        let senses = words.senses.iter().map(|(id, name, _)| {
            let (reach, angle) = match id {
                SenseId::VIEW => (defaults::VIEW_REACH, defaults::VIEW_ANGLE),
                SenseId::ATTENTION => (defaults::ATTENTION_REACH, defaults::SENSE_ANGLE),
                _ => (defaults::SENSE_REACH, defaults::SENSE_ANGLE),
            };
            let entry = manifest.senses.get(name);
            Sense {
                reach_m: self.trait_expr(entry.and_then(|entry| entry.reach.as_ref()), reach),
                angle_deg: self.trait_expr(entry.and_then(|entry| entry.angle.as_ref()), angle),
                through_walls: entry.is_some_and(|entry| entry.through_walls),
            }
        });
        (settings, moods, attitudes, senses.collect())
    }

    fn feelings<I: Id>(
        &mut self,
        names: &Catalog<I, ()>,
        entries: &Named<FeelingEntry>,
        usual: &Feeling,
        rest: ExprContext,
    ) -> Vec<Feeling> {
        let blank = FeelingEntry::default();
        let feeling = |name: &str| {
            let entry = entries.iter().find(|(key, _)| key.to_lowercase() == name.to_lowercase());
            let entry = entry.map_or(&blank, |(_, entry)| entry);
            let mut or_usual =
                |formula, context, usual: &Expr| self.optional_expr(formula, context).unwrap_or(usual.clone());
            Feeling {
                rest: or_usual(&entry.rest, rest, &usual.rest),
                half_life_s: or_usual(&entry.half_life, ExprContext::Traits, &usual.half_life_s),
                gain: or_usual(&entry.gain, ExprContext::Traits, &usual.gain),
                threshold: or_usual(&entry.threshold, ExprContext::Traits, &usual.threshold),
            }
        };
        names.names().map(feeling).collect()
    }
}
