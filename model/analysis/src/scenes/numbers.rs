//! The numbers that a designer has marked as tunable. They change more than draws, so their slopes take runs of their own.

use std::path::{Path, PathBuf};

use mien_base::percent::significant;
use mien_json::Edit;
use mien_json::tunable::{self, Tunable};
use mien_program::compile::{affects_runs, compile};
use mien_program::files::project::ProjectFiles;

pub(super) struct TunableNumber {
    file: PathBuf,
    mark: Tunable,
    is_whole: bool,
}

/// Whether a project has no error that stops it from running. A number in its own range may still clash with another.
pub(super) fn runs(project: &ProjectFiles) -> bool {
    compile(project).errors().all(|error| !affects_runs(&error.file))
}

impl TunableNumber {
    /// Those in the files that `may_edit` passes.
    pub fn all(project: &ProjectFiles, may_edit: impl Fn(&Path) -> bool) -> Vec<Self> {
        let files = project.documents().filter(|document| affects_runs(document.path()) && may_edit(document.path()));
        let marks =
            files.flat_map(|file| file.root().into_iter().flat_map(tunable::all_in).map(|mark| (file.path(), mark)));
        let number = |(file, mark): (&Path, Tunable)| {
            // Only the compiler knows which keys are counts.
            let is_refused = |value: f64| {
                let tried = project.edited([(file, Edit::Set(mark.pointer.clone(), mien_json::number(value)))]);
                !runs(&tried)
            };
            let is_whole =
                mark.value.fract() == 0.0 && [0.001, -0.001].into_iter().all(|offset| is_refused(mark.value + offset));
            Self { file: file.to_owned(), mark, is_whole }
        };
        marks.map(number).collect()
    }

    /// Where the written value lies in the range, from 0 to 1.
    pub fn start(&self) -> f64 {
        let [low, high] = self.mark.range;
        (self.mark.value - low) / (high - low)
    }

    /// The place nearest to `place` whose value is in the range and can be written.
    pub fn nearest(&self, place: f64) -> f64 {
        let [low, high] = self.mark.range;
        (self.value(place) - low) / (high - low)
    }

    fn value(&self, place: f64) -> f64 {
        let [low, high] = self.mark.range;
        let value = low + (high - low) * place;
        if self.is_whole {
            return value.round().min(high.floor()).max(low.ceil());
        }
        let digits = 3.0 + libm::log10(value.abs() / (high - low)).clamp(0.0, 10.0).floor();
        significant(value, digits as usize).clamp(low, high)
    }

    pub fn edit(&self, place: f64) -> Option<(&Path, Edit)> {
        let edit = Edit::Set(self.mark.pointer.clone(), mien_json::number(self.value(place)));
        (place != self.start()).then_some((&self.file, edit))
    }
}
