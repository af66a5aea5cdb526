//! What a page of the analysis is about, in a form that another thread can work on.

use std::sync::Arc;

use egui::Ui;
use mien_model::unstable::analysis::Inquiry;
use mien_model::unstable::expr::Var;
use mien_model::unstable::ids::{MachineId, Name};
use mien_model::unstable::machine::Machine;
use mien_model::unstable::personality::Personality;
use mien_model::unstable::program::{Assumed, Cast, Program};
use mien_widgets::controls::{NamePicker, Pick};

use crate::window::Cx;

const STAGE: &str = "Everyone on the stage";

/// One machine of the draft, for one character under some assumptions.
#[derive(Clone)]
pub struct Case {
    pub program: Arc<Program>,
    pub machine: MachineId,
    pub name: Name,
    pub personality: Personality,
    pub values: Vec<(Var, f64)>,
}

/// Several people. Those of a cast are listed only on the thread that needs them, since they may be millions.
#[derive(Clone)]
pub(super) enum Group {
    Stage(Vec<(Name, Personality)>),
    Cast(Arc<Cast>),
}

/// Which people were chosen. Two are equal only while they stand for the same people.
#[derive(Clone, PartialEq)]
pub(super) enum Whom {
    /// With the seed that drew its crowds, and how many there are.
    Stage(Option<Name>, u64, usize),
    Cast(Name),
}

impl Case {
    /// For the selected character.
    pub fn new(cx: Cx<'_>, machine: MachineId, values: Vec<(Var, f64)>) -> Self {
        let (name, personality) = (cx.subject.name.clone(), cx.subject.personality.clone());
        Self { program: cx.editor.shared_draft().clone(), machine, name, personality, values }
    }

    pub fn machine(&self) -> &Machine {
        &self.program.machines[self.machine]
    }

    pub fn scope(&self) -> Assumed<'_> {
        Assumed { program: &self.program, personality: &self.personality, values: &self.values }
    }

    pub fn inquiry(&self) -> Inquiry<'_> {
        let (program, machine, values) = (&*self.program, self.machine, &*self.values);
        let people = std::slice::from_ref(&self.personality);
        Inquiry { program, machine, people, values, destinations: &[], within: None }
    }
}

impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program)
            && (self.machine, &self.name, &self.personality, &self.values)
                == (other.machine, &other.name, &other.personality, &other.values)
    }
}

impl Whom {
    /// A picker of the stage and the project's casts and, if `alone` names them, of one character, who is no group.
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

    pub fn group(&self, cx: Cx<'_>) -> Group {
        let scene = &cx.view.scene;
        match self {
            Self::Cast(name) => Group::Cast(cx.draft().casts.get(name).cloned().unwrap_or_default()),
            Self::Stage(..) => {
                let people = scene.people.iter().filter(|&(id, ..)| id != scene.user);
                let traits = |id| cx.subject.personality_of(id, scene, &cx.draft().vocabulary);
                Group::Stage(people.map(|(id, name, _)| (name.clone(), traits(id))).collect())
            }
        }
    }
}

impl Group {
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
