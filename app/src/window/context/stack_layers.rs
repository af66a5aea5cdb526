use mien_base::ids::{Name, PersonId};
use mien_base::time::seconds;
use mien_debug::runner::View;
use mien_program::defs::Program;
use mien_program::defs::profile::{LoadCause, Profile, ProfileLayer, ProfileValue, Setting, winner};
use mien_sim::mind::MindView;
use mien_sim::protocol::Party;
use mien_sim::scene::Scene;

/// A running stack, with its values taken from the draft, so that an edit shows without waiting for the run.
pub struct StackLayers<'a> {
    /// From the bottom of the stack up.
    pub rows: Vec<StackRow<'a>>,
    /// The person toward whom the values apply.
    pub toward: Option<PersonId>,
}

pub struct StackRow<'a> {
    pub name: &'a Name,
    pub profile: &'a Profile,
    /// Its ids belong to the running program, not the draft.
    pub layer: ProfileLayer,
    pub can_rise: bool,
    pub can_sink: bool,
}

impl<'a> StackLayers<'a> {
    pub fn new(draft: &'a Program, view: &'a View, mind_view: &MindView) -> Self {
        let running = &view.scene.program.profiles;
        let rows = mind_view.stack.layers().iter().enumerate().filter_map(|(index, &layer)| {
            let name = running.name(layer.profile);
            let [can_rise, can_sink] =
                [true, false].map(|is_above| mind_view.stack.neighbour(index, is_above, running).is_some());
            Some(StackRow { name, profile: draft.profiles.get(name)?, layer, can_rise, can_sink })
        });
        Self { rows: rows.collect(), toward: mind_view.focus }
    }

    /// The row whose value wins for `setting`, and that value.
    pub fn winner(&self, setting: Setting) -> Option<(usize, ProfileValue)> {
        let counted = self.rows.iter().enumerate().filter(|(_, row)| row.layer.counts_toward(self.toward));
        winner(counted.filter_map(|(index, row)| Some((index, *row.profile.values.get(&setting)?))))
    }
}

impl StackRow<'_> {
    /// Why it is loaded, in a few words.
    pub fn cause(&self, scene: &Scene) -> String {
        match (self.layer.cause, self.layer.ticks_left) {
            _ if self.layer.is_off => "unloaded".to_owned(),
            (_, Some(left)) => format!("{:.0} s left", seconds(left).ceil()),
            (LoadCause::Person(other), _) if other == scene.user => "toward you".to_owned(),
            (LoadCause::Person(other), _) => format!("toward {}", scene.name_of(Party::Person(other))),
            (LoadCause::Situation(id), _) if scene.scenario.situations.name(id) != self.name => {
                scene.scenario.situations.name(id).to_string()
            }
            (LoadCause::Rule, _) => "by a rule".to_owned(),
            (LoadCause::User, _) => "by you".to_owned(),
            (cause, _) => cause.word().to_owned(),
        }
    }
}
