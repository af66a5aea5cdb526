//! The inputs of an analysis, in a form that can be sent to another thread.

use std::sync::Arc;

use egui::Ui;
use mien_analysis::forecasts::ForecastQuery;
use mien_base::ids::{MachineId, Name};
use mien_program::defs::expr::Var;
use mien_program::defs::machine::Machine;
use mien_program::defs::personality::Personality;
use mien_program::defs::{AssumedScope, Cast, Program};
use mien_widgets::controls::{NamePicker, Pick};

use crate::window::context::Cx;

const STAGE: &str = "Everyone on the stage";

/// One machine of the draft, for one character under some assumptions.
#[derive(Clone)]
pub struct AnalysisCase {
    pub program: Arc<Program>,
    pub machine: MachineId,
    pub name: Name,
    pub personality: Personality,
    pub values: Vec<(Var, f64)>,
}

/// The people to analyse. A cast is expanded only on the worker thread, since it may have millions.
#[derive(Clone)]
pub(super) enum Population {
    Stage(Vec<(Name, Personality)>),
    Cast(Arc<Cast>),
}

/// Identifies the chosen population, as a cache key. It changes whenever the people do.
#[derive(Clone, PartialEq)]
pub(super) enum PopulationChoice {
    /// The scenario, the seed of its crowds, and the number of people.
    Stage(Option<Name>, u64, usize),
    Cast(Name),
}

impl AnalysisCase {
    /// For the selected character.
    pub fn new(cx: Cx<'_>, machine: MachineId, values: Vec<(Var, f64)>) -> Self {
        let (name, personality) = (cx.subject.name.clone(), cx.subject.personality.clone());
        Self { program: cx.editor.shared_draft().clone(), machine, name, personality, values }
    }

    pub fn machine(&self) -> &Machine {
        &self.program.machines[self.machine]
    }

    pub fn scope(&self) -> AssumedScope<'_> {
        AssumedScope { program: &self.program, personality: &self.personality, values: &self.values }
    }

    pub fn query(&self) -> ForecastQuery<'_> {
        let (program, machine, values) = (&*self.program, self.machine, &*self.values);
        let people = std::slice::from_ref(&self.personality);
        ForecastQuery { program, machine, people, values, destinations: &[], within: None }
    }
}

impl PartialEq for AnalysisCase {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program)
            && (self.machine, &self.name, &self.personality, &self.values)
                == (other.machine, &other.name, &other.personality, &other.values)
    }
}

impl PopulationChoice {
    /// A picker of the stage and the project's casts. With `alone`, it also offers that one character, and returns
    /// `None` for them.
    pub fn choose(ui: &mut Ui, cx: Cx<'_>, chosen: &mut String, alone: Option<&str>) -> Option<Self> {
        let (casts, scene) = (&cx.draft().casts, &cx.view.scene);
        let stage = (STAGE.to_owned(), Some(Self::Stage(scene.scenario_name.clone(), scene.seed, scene.people.len())));
        let casts = casts.iter().filter(|(.., cast)| !cast.people.is_empty());
        let mut offers: Vec<_> = alone.map(|name| (format!("{name} alone"), None)).into_iter().collect();
        offers.extend((scene.people.len() > 1).then_some(stage));
        offers.extend(casts.map(|(_, name, _)| (format!("The cast “{name}”"), Some(Self::Cast(name.clone())))));
        let titles: Vec<_> = offers.iter().map(|(title, _)| title.as_str()).collect();
        let place = |chosen: &str| titles.iter().position(|title| *title == chosen).unwrap_or(0);
        let picker = NamePicker::new("For whom", Some(titles.get(place(chosen))?)).width(190.0);
        if let Some(Pick::Name(title)) = picker.show(ui, &titles) {
            *chosen = title;
        }
        offers[place(chosen)].1.clone()
    }

    pub fn population(&self, cx: Cx<'_>) -> Population {
        let scene = &cx.view.scene;
        match self {
            Self::Cast(name) => Population::Cast(cx.draft().casts.get(name).cloned().unwrap_or_default()),
            Self::Stage(..) => {
                let people = scene.people.iter().filter(|&(id, ..)| id != scene.user);
                let traits = |id| cx.subject.personality_of(id, scene, &cx.draft().vocabulary);
                Population::Stage(people.map(|(id, name, _)| (name.clone(), traits(id))).collect())
            }
        }
    }
}

impl Population {
    pub fn people(self, program: &Program) -> (Vec<Name>, Vec<Personality>) {
        let usual = program.vocabulary.default_personality();
        match self {
            Self::Stage(people) => people.into_iter().unzip(),
            Self::Cast(cast) => cast
                .people
                .iter()
                .map(|(name, traits)| (name.clone(), usual.clone().with(traits.iter().copied())))
                .unzip(),
        }
    }
}
