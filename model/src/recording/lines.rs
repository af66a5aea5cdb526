//! The JSON lines of a recording. They use names and not ids, and a reader skips any that it does not know.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::casts;
use crate::compile::compile;
use crate::feed::Feed;
use crate::format::Kind;
use crate::history::Cue;
use crate::ids::Name;
use crate::program::{Cast, ControlValues, Program, Renames, Space, Symbol};
use crate::project::{Document, Project, Storage};
use crate::saved;
use crate::scene::Setup;
use crate::simulation::{Input, Simulation};
use crate::time::Tick;

pub(super) const FORMAT: u64 = 1;
pub(crate) const MAKER: &str = env!("CARGO_PKG_VERSION");

pub(super) const ABSENT: [i32; 4] = [0, 0, 0, 4];

/// The first line.
#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub mienrec: u64,
    pub mien: String,
    pub scenario: Option<Name>,
    pub seed: Option<u64>,
    pub crowd: Option<usize>,
    /// Each person, with their traits.
    pub cast: Option<Vec<(Name, BTreeMap<Name, f64>)>>,
    pub level: Option<usize>,
    #[serde(default)]
    pub controls: ControlValues,
    #[serde(default)]
    pub ceiling: ControlValues,
    #[serde(default)]
    pub walks_route: bool,
    #[serde(default)]
    pub variation: u64,
    /// For a recording that a game made: its starting state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<saved::Run>,
    pub files: Files,
}

/// File texts by path. `None` is a deleted file.
pub(crate) type Files = BTreeMap<String, Option<Arc<str>>>;

/// Every line after the header. Each has a tick and one other field.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(super) tick: Tick,
    /// Kept as plain JSON, so that one from a later version does not hide the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) input: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reload: Option<Reload>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) feed: Option<Arc<Feed>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) trace: Option<Value>,
    /// The people that the following frames describe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) people: Option<Vec<Name>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) frame: Option<Frame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) check: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) end: Option<End>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reload {
    /// Only the files that changed.
    pub files: Files,
    pub renames: Vec<Rename>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rename {
    kind: String,
    /// The asset that contains the renamed thing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    within: Option<Name>,
    from: Name,
    to: Name,
}

/// The state of the stage just before a tick runs.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Frame {
    /// For each person: centimetres east and south, degrees from east, and 1 if seated plus 2 if talking.
    /// Someone who is absent is [`ABSENT`].
    pub at: Vec<[i32; 4]>,
    /// Keyed by index in the list of people. Only those that changed since the last frame are included.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shows: BTreeMap<usize, Show>,
}

/// What a person is saying, and their visible postures and gestures.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Show {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<Name>,
    /// Postures and gestures, each with its weight in tenths.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub poses: Vec<(Name, u8)>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct End {
    pub character: Option<Name>,
    pub note: Option<String>,
}

impl Header {
    /// Also gives the files that it holds.
    pub fn of(simulation: &Simulation) -> (Self, Project) {
        let Setup { scenario, seed, crowd, cast: _, level, controls, ceiling, walks_route, variation, roster: _ } =
            simulation.setup().clone();
        let program = &simulation.scene().program;
        let traits = &program.vocabulary.traits;
        let person = |(name, values): &(Name, Vec<_>)| {
            (name.clone(), values.iter().map(|&(id, value)| (traits.name(id).clone(), value)).collect())
        };
        let cast = casts::used_of(simulation.setup()).map(|cast| cast.people.iter().map(person).collect());
        let shared = casts::shareable_files(program, simulation.setup());
        let files = changed_files(&Project::default(), &shared);
        let header = Self {
            mienrec: FORMAT,
            mien: MAKER.to_owned(),
            scenario,
            seed,
            crowd,
            cast,
            level,
            controls,
            ceiling,
            walks_route,
            variation,
            game: simulation.saved(),
            files,
        };
        (header, shared)
    }

    /// The run before its first input.
    pub fn start(mut self) -> Simulation {
        let mut files = Project::default();
        change_files(&mut files, &self.files);
        let program = compile(&files).program;
        match self.game.take() {
            Some(saved) => Simulation::restored(program, &saved),
            None => Simulation::new(program.clone(), self.setup(&program)),
        }
    }

    fn setup(self, program: &Program) -> Setup {
        let person = |(name, values): (Name, BTreeMap<Name, f64>)| {
            (name, values.iter().filter_map(|(name, &value)| program.vocabulary.trait_value(name, value)).collect())
        };
        let cast = self.cast.map(|people| Arc::new(Cast { people: people.into_iter().map(person).collect() }));
        let Self { scenario, seed, crowd, level, controls, ceiling, walks_route, variation, .. } = self;
        Setup { scenario, seed, crowd, cast, level, controls, ceiling, walks_route, variation, roster: None }
    }
}

impl Line {
    /// Here and in the next, `files` are those of the last reload, and are brought up to date.
    /// `files_of` gives what is to be written of a reload's program.
    pub fn of_input(
        tick: Tick,
        input: &Input,
        files: &mut Project,
        files_of: impl FnOnce(&Program) -> Project,
    ) -> Self {
        let line = Self { tick, ..Self::default() };
        match input {
            Input::Stimulus(stimulus) => Self { input: Some(serde_json::json!(stimulus)), ..line },
            Input::Feed(feed) => Self { feed: Some(feed.clone()), ..line },
            Input::Reload { program, renames } => {
                let old = std::mem::replace(files, files_of(program));
                let files = changed_files(&old, files);
                Self { reload: Some(Reload { files, renames: Rename::all(renames) }), ..line }
            }
        }
    }

    /// Takes the line's input. One from a later version is skipped, and the check values then reveal that the replay
    /// differs.
    pub fn take_cue(&mut self, files: &mut Project) -> Option<Cue> {
        let Some(reload) = self.reload.take() else {
            let stimulus = self.input.take().and_then(|input| serde_json::from_value(input).ok());
            return stimulus.map(Cue::Stimulus).or_else(|| self.feed.take().map(Cue::Feed));
        };
        change_files(files, &reload.files);
        let renames = reload.renames.into_iter().filter_map(Rename::step).collect();
        Some(Cue::Reload { source: files.clone(), program: Weak::new(), renames })
    }
}

fn changed_files(old: &Project, new: &Project) -> Files {
    let key =
        |document: &Document| document.path().iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    let gone =
        old.documents().filter(|document| new.get(document.path()).is_none()).map(|document| (key(document), None));
    let written =
        new.documents().filter(|document| old.get(document.path()).is_none_or(|old| old.text() != document.text()));
    gone.chain(written.map(|document| (key(document), Some(document.text().clone())))).collect()
}

/// Applies file changes. Paths that lead out of the project are skipped, since these files can later be saved to disk.
fn change_files(project: &mut Project, files: &Files) {
    let is_inside = |path: &Path| path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    for (path, text) in files.iter().map(|(path, text)| (Path::new(path), text)).filter(|(path, _)| is_inside(path)) {
        match text.clone().and_then(|text| Document::from_text(path, text, Storage::Plain)) {
            Some(document) => project.insert(document),
            None => project.remove(path),
        }
    }
}

impl Rename {
    pub fn all(renames: &Renames) -> Vec<Self> {
        let of = |(symbol, to): &(Symbol, Name)| {
            let within = match &symbol.space {
                Space::State(owner)
                | Space::Transition(owner)
                | Space::Node(owner)
                | Space::Person(owner)
                | Space::Control(owner) => Some(owner.clone()),
                _ => None,
            };
            Self { kind: symbol.space.word().to_owned(), within, from: symbol.name.clone(), to: to.clone() }
        };
        renames.steps().map(of).collect()
    }

    pub fn step(self) -> Option<(Symbol, Name)> {
        let spaces: Vec<_> = match self.within {
            Some(owner) => [Space::State, Space::Transition, Space::Node, Space::Person, Space::Control]
                .map(|space| space(owner.clone()))
                .into(),
            None => {
                let words = [Space::Pole, Space::Fact, Space::Group, Space::Sense, Space::Event, Space::Place];
                Kind::ALL.map(Space::Asset).into_iter().chain(words).collect()
            }
        };
        Some((spaces.into_iter().find(|space| space.word() == self.kind)?.of(&self.from), self.to))
    }
}
