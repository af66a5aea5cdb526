use std::sync::Arc;

use mien_debug::runner::{Command, LiveRunner, Runner, View};
use mien_program::defs::Program;
use mien_sim::controls::Controls;
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;
use mien_sim::simulation::Input;

/// How scenes run on this machine.
#[derive(Clone)]
pub struct SceneHost {
    /// If not, time passes only when it is told to.
    pub has_clock: bool,
    /// Called from any thread when there is something new to show.
    pub wake: Arc<dyn Fn() + Send + Sync>,
}

/// One run of a visit's scene, from its start.
pub(crate) struct Round {
    pub number: u32,
    pub live: LiveRunner,
    pub view: Arc<View>,
    /// With every change that has been sent. The view's are a moment behind.
    pub controls: Arc<Controls>,
    pub has_started: bool,
    /// How many of the view's notable events are in the record.
    pub noted: usize,
}

impl SceneHost {
    pub fn run(&self, runner: Runner) -> LiveRunner {
        let wake = self.wake.clone();
        if self.has_clock { LiveRunner::threaded(runner, move || wake()) } else { LiveRunner::by_hand(runner) }
    }
}

impl Round {
    pub fn new(host: &SceneHost, number: u32, program: Arc<Program>, setup: Setup, people: &[Stimulus]) -> Self {
        let mut runner = Runner::new(program, setup);
        people.iter().for_each(|stimulus| runner.handle(Command::Input(Input::Stimulus(stimulus.clone()))));
        let live = host.run(runner);
        let view = live.view();
        Self { number, controls: view.controls.clone(), live, view, has_started: false, noted: 0 }
    }

    pub fn send(&mut self, stimulus: Stimulus) {
        if let Some(controls) = self.controls.after(&stimulus) {
            self.controls = Arc::new(controls);
        }
        self.live.send(Command::Input(Input::Stimulus(stimulus)));
    }
}
