//! Compiles the targets of scenes. Their expressions are watches, so they need the finished program.

use mien_base::ids::{Name, ScenarioId};
use mien_base::limits;
use mien_base::time::{TICK_S, Tick, ticks};
use mien_json::diagnostic::{Diagnostic, Problem, Severity, Span, quoted};
use mien_json::{Spanned, Text};

use super::Compiler;
use super::file_compiler::FileCompiler;
use super::targets::file_of;
use super::watch::{Watch, compile_watch, mentions_in_watch};
use crate::defs::{Namespace, Program};
use crate::files::format::{Kind, Measure, TargetEntry, TargetsFile};
use crate::files::project::Document;

/// What the runs of a scenario should show.
#[derive(Clone, Debug)]
pub struct SceneTarget {
    /// Its place among its file's targets.
    pub index: usize,
    pub scenario: Name,
    pub level: Option<usize>,
    pub ticks: Tick,
    pub character: Option<Name>,
    pub measure: Measure,
    pub watch: Watch,
    pub wanted: f64,
    pub within: f64,
}

/// A file's sound scene targets, and what is wrong with the others. The file need not be one of the program's.
pub fn compile_scene_targets(program: &Program, document: &Document) -> (Vec<SceneTarget>, Vec<Diagnostic>) {
    let mut compiler = Compiler::new(&program.source, None);
    compiler.diagnostics = document.problems().iter().map(|problem| document.locate(problem.clone())).collect();
    let targets = file_of(document).map(|file| compiler.source(document).scene_targets(file, program));
    (targets.unwrap_or_default(), super::in_order(compiler.diagnostics))
}

impl Compiler<'_> {
    pub(super) fn check_scene_targets(&mut self, program: &Program) {
        for document in self.project.of_kind(Kind::Targets) {
            file_of(document).map(|file| self.source(document).scene_targets(file, program));
        }
    }
}

impl FileCompiler<'_, '_> {
    fn scene_targets(&mut self, file: &TargetsFile, program: &Program) -> Vec<SceneTarget> {
        let usual = file.scenario.as_ref().map(|name| self.scenario_named(name));
        let entries = file.targets.iter().take(limits::TARGETS).enumerate().filter(|(_, entry)| entry.is_for_scene());
        let compile = |(index, entry): (usize, &Spanned<TargetEntry>)| {
            let known = self.compiler.diagnostics.len();
            let named = entry.scenario.as_ref().map(|name| self.scenario_named(name)).or(usual);
            if named.is_none() && program.default_scenario.is_none() {
                let remedy = "Add a NAME.scenario.json file, and keep these targets in its project.";
                self.error(entry.span.opening(), "There is no scenario for this target to run", remedy);
            }
            let target = self.scene_target(index, entry, named.unwrap_or(program.default_scenario), program);
            target.filter(|_| !self.compiler.diagnostics[known..].iter().any(Diagnostic::is_error))
        };
        entries.filter_map(compile).collect()
    }

    fn scene_target(
        &mut self,
        index: usize,
        entry: &Spanned<TargetEntry>,
        scenario: Option<ScenarioId>,
        program: &Program,
    ) -> Option<SceneTarget> {
        let (measure, text) = self.measure(entry)?;
        let watch = self.watch(text, program);
        let (wanted, within) = self.wanted(entry, measure);
        if measure == Measure::Mean && wanted > 1.0 && watch.as_ref().is_some_and(|watch| watch.is_condition(program)) {
            self.error(entry.about.span, "The mean of a condition is a share, from 0 to 1", "Write 60% as 0.6.");
        }
        let seconds = match self.require_at(entry.seconds.span, "seconds", entry.span.opening()) {
            true => self.bounded(&entry.seconds, "The length of a run", [0.1, limits::TARGET_SECONDS]),
            false => TICK_S,
        };
        let (name, scenario) = scenario.map(|id| (program.scenarios.name(id), &program.scenarios[id]))?;
        let level = entry.level.as_ref().map(|level| (level.span, self.whole(level, "levels")));
        if let Some((span, _)) = level.filter(|(_, level)| !(1..=scenario.exposure.levels.len()).contains(level)) {
            let cause = format!("The scenario {} has no such level", quoted(name));
            self.error(span, cause, "Levels are numbered from 1. Leave it out to run with none.");
        }
        if let Some(character) = &entry.character {
            let (space, placed) = (Namespace::Person(name.clone()), scenario.placements.iter().map(|it| &*it.name));
            self.mention(&space, character);
            if !placed.clone().any(|name| name == character.as_str()) {
                self.report(self.unknown(&space, character, placed));
            }
        }
        Some(SceneTarget {
            index,
            scenario: name.clone(),
            level: level.map(|(_, level)| level),
            ticks: ticks(seconds),
            character: entry.character.as_ref().map(|name| name.as_str().into()),
            measure,
            watch: watch?,
            wanted,
            within,
        })
    }

    fn measure<'e>(&mut self, entry: &'e Spanned<TargetEntry>) -> Option<(Measure, &'e Text)> {
        let mut measures = entry.measures();
        let Some(first) = measures.next() else {
            let remedy = "Give one of \"happens\", \"never\", \"count\", \"lasts\" and \"mean\".";
            self.error(entry.span.opening(), "This target does not say what to measure", remedy);
            return None;
        };
        let others = measures.map(|(_, text)| text.span).chain([entry.reach.span]).filter(|span| !span.is_empty());
        for span in others {
            let cause = format!("This target has {} already", quoted(first.0.key()));
            self.error(span, cause, "Give each measure a target of its own.");
        }
        for span in entry.traits.iter().map(|it| it.0.span).chain(entry.set.iter().map(|it| it.0.span)) {
            let cause = "A scene runs with its own people and facts, so a target cannot set them";
            self.error(span, cause, "Remove this, and change the scenario or a copy of it.");
        }
        Some(first)
    }

    fn watch(&mut self, text: &Text, program: &Program) -> Option<Watch> {
        let mentions = self.compiler.sought.map(|sought| mentions_in_watch(text, sought));
        self.note_uses(text, mentions.unwrap_or_default(), true);
        // What is only doubtful in a file, such as an unknown place, would leave this target unchecked.
        let as_error = |problem| Problem { severity: Severity::Error, ..problem };
        compile_watch(program, text).map_err(|problem| self.report_within(text, as_error(problem))).ok()
    }

    /// What is wanted, and how far off it may be.
    fn wanted(&mut self, entry: &Spanned<TargetEntry>, measure: Measure) -> (f64, f64) {
        let mut refuse = |span: Span, key: &str, remedy: &str| {
            if !span.is_empty() {
                self.error(span, format!("{} does not go with {}", quoted(key), quoted(measure.key())), remedy);
            }
        };
        let wanted = match measure {
            Measure::Never => {
                refuse(entry.chance.span, "chance", "Remove it, or write \"happens\".");
                refuse(entry.about.span, "about", "Remove it.");
                0.0
            }
            Measure::Happens => {
                refuse(entry.about.span, "about", "Write \"chance\".");
                self.wanted_chance(entry)
            }
            Measure::Count | Measure::Lasts | Measure::Mean => {
                refuse(entry.chance.span, "chance", "Write \"about\".");
                let is_given = self.require_at(entry.about.span, "about", entry.span.opening());
                if is_given && entry.about.value == 0.0 && entry.within.is_none() {
                    self.error(
                        entry.about.span,
                        "A fifth of 0 leaves no room",
                        "Say how far off it may be, as \"within\".",
                    );
                } else if entry.about.value < 0.0 && measure != Measure::Mean {
                    self.error(entry.about.span, "A count or a time is never below 0", "Use a number from 0.");
                }
                entry.about.value
            }
        };
        let Some(within) = &entry.within else { return (wanted, measure.usual_tolerance(wanted)) };
        if within.value <= 0.0 {
            self.error(
                within.span,
                "No number of runs can show that a scene is off by nothing",
                "Use a number above 0.",
            );
        } else if measure.is_chance() && within.value >= 1.0 {
            self.error(within.span, "Every chance is within this", "Write 3 points as 0.03.");
        }
        (wanted, within.value)
    }
}
