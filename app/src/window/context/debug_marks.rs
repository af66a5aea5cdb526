use std::path::{Path, PathBuf};

use mien_base::ids::Name;
use mien_base::random::hash;
use mien_debug::runner::WatchSpec;
use mien_program::compile::renamed_watch;
use mien_program::defs::{Namespace, Renames};
use mien_program::files::project::write_atomically;
use mien_replay::breakpoint::{Breakpoint, Trigger};
use mien_replay::part::ProjectPart;
use serde::{Deserialize, Serialize};

/// The breakpoints and watches of one project. They are personal, so they are stored outside the project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DebugMarks {
    pub breakpoints: Vec<Breakpoint>,
    pub watches: Vec<WatchSpec>,
}

#[derive(Serialize)]
struct StoredMarks<'a> {
    format: u32,
    #[serde(flatten)]
    marks: &'a DebugMarks,
}

impl DebugMarks {
    pub fn file(data_folder: &Path, project: &Path) -> PathBuf {
        data_folder.join("breakpoints").join(format!("{:016x}.json", hash(&[&project.to_string_lossy()])))
    }

    pub fn load(file: &Path) -> Self {
        std::fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn save(&self, file: &Path) -> std::io::Result<()> {
        write_atomically(file, &serde_json::to_vec_pretty(&StoredMarks { format: 1, marks: self })?)
    }

    /// `Some(is_enabled)` if a matching part has a breakpoint.
    pub fn on(&self, is_it: impl Fn(&ProjectPart) -> bool) -> Option<bool> {
        let on_it =
            self.breakpoints.iter().filter(|breakpoint| matches!(&breakpoint.on, Trigger::Part(part) if is_it(part)));
        on_it.map(|breakpoint| breakpoint.is_enabled).max()
    }

    pub fn toggle(&mut self, part: ProjectPart) {
        let (trigger, before) = (Trigger::Part(part), self.breakpoints.len());
        self.breakpoints.retain(|breakpoint| breakpoint.on != trigger);
        self.breakpoints.extend((self.breakpoints.len() == before).then(|| Breakpoint::on(trigger)));
    }

    pub fn watch(&mut self, character: &Name, expression: String) {
        let watched = WatchSpec { character: character.clone(), expression };
        self.watches.extend((!self.watches.contains(&watched)).then_some(watched));
    }

    /// A copy with `renames` applied. `people` is the namespace of the running scenario's people.
    #[must_use]
    pub fn renamed(&self, renames: &Renames, people: &Namespace) -> Self {
        let person = |name: &Name| renames.follow(people.clone().of(name)).name;
        let breakpoint = |old: &Breakpoint| Breakpoint {
            on: old.on.renamed(renames),
            character: old.character.as_ref().map(person),
            ..*old
        };
        let watch = |old: &WatchSpec| WatchSpec {
            character: person(&old.character),
            expression: renamed_watch(&old.expression, renames),
        };
        Self {
            breakpoints: self.breakpoints.iter().map(breakpoint).collect(),
            watches: self.watches.iter().map(watch).collect(),
        }
    }
}
