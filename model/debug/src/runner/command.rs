use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_replay::breakpoint::Breakpoint;
use mien_replay::part::ProjectPart;
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::Input;

use super::overview::OverviewQuery;
use super::plots::WatchSpec;
use crate::values::NamedValue;

#[derive(Clone, Debug)]
pub enum Command {
    /// Plays or pauses. Played from the past, the run repeats its logged inputs and then goes on.
    Play(bool),
    /// Simulated seconds to a real one.
    SetSpeed(f64),
    Step(StepUnit),
    Back(StepUnit),
    /// Goes to just before this tick, or to the end of the run if that is earlier.
    Seek(Tick),
    /// Runs on until just before this tick, even past the end of the run.
    RunTo(Tick),
    /// Stops a long seek or search.
    Cancel,
    /// Starts a new run with the latest files, and drops every branch and any game. A game's setup only seeks to tick 0.
    Restart(Setup),
    /// Applies an input. In the past, that begins a what-if branch.
    Input(Input),
    /// Goes back to a tick, gives it an input, and runs it as a branch.
    Redo(Tick, Stimulus),
    /// Reloads the latest files, if the tick shown has older ones.
    Update,
    /// Whose mind the view shows.
    Focus(Option<Name>),
    /// Whether a paused run explains the character in focus.
    Explain(bool),
    /// What to answer "why not?" about.
    Ask(Option<ProjectPart>),
    /// Whom the sightings are to include, besides the user and the nearest.
    AskAbout(Option<Name>),
    /// What each view is to say about everyone.
    Overview(Option<OverviewQuery>),
    /// Goes to where a value was last written, as it stood when so many ticks had run.
    GoToWrite(NamedValue, Tick),
    Breakpoints(Vec<Breakpoint>),
    Watches(Vec<WatchSpec>),
    /// These three take a branch's id.
    Switch(u32),
    Compare(Option<u32>),
    Discard(u32),
    /// How many bytes history may take.
    SetBudget(usize),
    /// Disconnects from the game, and keeps the history.
    Detach,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepUnit {
    Stage,
    Tick,
    /// To a decision of the character in focus, or of anyone if there is none.
    Decision,
    Breakpoint,
}

impl Command {
    /// Whether a run that is playing stops for it.
    pub(super) fn pauses(&self) -> bool {
        match self {
            Self::Step(_) | Self::Back(_) | Self::Seek(_) | Self::RunTo(_) | Self::Redo(..) | Self::GoToWrite(..) => {
                true
            }
            Self::Restart(setup) => setup.roster.is_some(),
            _ => false,
        }
    }

    /// Whether what has happened in the run may be different after it.
    pub(super) fn changes_history(&self) -> bool {
        matches!(
            self,
            Self::Restart(_) | Self::Input(_) | Self::Redo(..) | Self::Update | Self::Switch(_) | Self::Discard(_)
        )
    }

    /// Whether it makes a seek or a search that is under way pointless.
    pub fn supersedes(&self) -> bool {
        matches!(self, Self::Seek(_) | Self::GoToWrite(..) | Self::Cancel | Self::Restart(_) | Self::Play(_))
    }
}
