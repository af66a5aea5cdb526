//! A visit under way. This is the one place where what the therapist and the client do takes effect.

mod changes;

use std::sync::Arc;
use std::time::Instant;

use jiff::civil::DateTime;
use mien_base::ids::Name;
use mien_base::time::Tick;
use mien_debug::runner::{Command, View};
use mien_program::defs::Exposure;
use mien_sim::controls::Controls;
use mien_sim::protocol::Stimulus;
use mien_sim::scene::Setup;

use crate::round::Round;
use crate::round_recorder::RoundRecorder;
use crate::{Client, Entry, Event, Journal, Level, Record, RecordError, SceneHost, Start, private};

pub struct Visit {
    client: Client,
    journal: Journal,
    host: SceneHost,
    round: Round,
    /// Missing where the disk has refused it.
    recorder: Option<RoundRecorder>,
    is_running: bool,
    follows_route: bool,
    /// The name of the level that was last picked.
    picked: Option<String>,
    /// The visit's time when the clock was started, and that moment.
    clock: (f64, Instant),
    notice: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Act {
    Play,
    Pause,
    Repeat {
        is_varied: bool,
    },
    /// By its place among the client's levels.
    PickLevel(usize),
    /// With none, the scene's own levels hold again.
    KeepLevels(Option<Vec<Level>>),
    /// To the controls, one person or the walk along the route.
    Change(Stimulus),
    /// The hardest value that a control may have for this client.
    Limit(Name, f64),
    /// What the client does. It comes to nothing while the scene is paused.
    Client(Stimulus),
    Write(Event),
    /// Takes back the entry with this index.
    Remove(usize),
    Notify(Option<String>),
    Save,
}

impl Visit {
    pub fn begin(client: Client, start: &Start, began: DateTime, host: SceneHost) -> Result<Self, RecordError> {
        let journal = client.begin_visit(began, &start.scene, &start.title)?;
        let origin = start.visit.map(|visit| format!("{} of visit {visit}", repeat_words(start.is_varied)));
        Ok(Self::open(client, journal, start, host, origin))
    }

    /// The scene begins again, with the controls as they stood. The time that the visit lay still does not count.
    pub fn resume(client: Client, record: &Record, start: &Start, host: SceneHost) -> Result<Self, RecordError> {
        Ok(Self::open(client, Journal::open(&record.folder)?, start, host, Some("Taken up again".to_owned())))
    }

    fn open(mut client: Client, journal: Journal, start: &Start, host: SceneHost, origin: Option<String>) -> Self {
        // Another window may have lowered the ceiling since this one read it.
        let notice = client.change(|_| ()).err().map(|error| error.to_string());
        let (record, mut setup) = (journal.record(), start.setup.clone());
        let number = private::next_number(&record.folder, "round");
        if let Some(scenario) = setup.scenario.as_ref().and_then(|name| start.program.scenarios.get(name)) {
            setup.ceiling = client.ceiling(&start.scene, &scenario.exposure);
            let own = client.plans.get(&start.scene).and_then(|plan| plan.levels.as_ref()?.first());
            if let Some(level) = own.filter(|_| start.visit.is_none()) {
                setup.controls.clone_from(&level.values);
            }
        }
        if start.is_varied {
            setup.variation = variation(record, number);
        }
        let (follows_route, clock) = (setup.walks_route, (record.length_s(), Instant::now()));
        let round = Round::new(&host, number, start.program.clone(), setup, &start.people);
        let mut visit = Self {
            client,
            journal,
            host,
            round,
            recorder: None,
            is_running: false,
            follows_route,
            picked: None,
            clock,
            notice,
        };
        visit.begin_recording();
        origin.into_iter().for_each(|text| visit.write(Event::Round { text }));
        visit.write_settings();
        visit
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn record(&self) -> &Record {
        self.journal.record()
    }

    pub fn view(&self) -> &Arc<View> {
        &self.round.view
    }

    pub fn controls(&self) -> &Arc<Controls> {
        &self.round.controls
    }

    pub fn exposure(&self) -> &Exposure {
        &self.round.view.scene.scenario.exposure
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Whether this round has.
    pub fn has_started(&self) -> bool {
        self.round.has_started
    }

    /// What the therapist should know about the last act.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    pub fn elapsed_s(&self) -> f64 {
        self.clock.0 + if self.host.has_clock { self.clock.1.elapsed().as_secs_f64() } else { 0.0 }
    }

    /// Lets time pass where the host has no clock.
    pub fn advance(&mut self, seconds: f64) {
        self.clock.0 += seconds;
        self.round.live.advance(seconds);
        self.poll_updates();
    }

    /// Takes the latest view of the scene, and puts what has happened in it on the disk.
    pub fn poll_updates(&mut self) {
        let view = self.round.live.view();
        if Arc::ptr_eq(&view, &self.round.view) {
            return;
        }
        for (tick, notable) in view.notable.iter().skip(self.round.noted) {
            self.write_at(tick, Event::Notable { text: notable.sentence.to_string() });
        }
        if let Some(Err(error)) = self.recorder.as_mut().map(|recorder| recorder.follow(&view.input_log)) {
            self.report_lost_recording(&error);
        }
        (self.round.noted, self.round.view) = (view.notable.len(), view);
    }

    pub fn act(&mut self, act: Act) {
        match act {
            Act::Play => self.run(true),
            Act::Pause => self.run(false),
            Act::Repeat { is_varied } => self.repeat(is_varied),
            Act::PickLevel(index) => self.pick_level(index),
            Act::KeepLevels(levels) => self.plan(|plan| plan.levels = levels),
            Act::Change(stimulus) => self.change(stimulus),
            Act::Limit(control, value) => self.limit(&control, value),
            Act::Client(stimulus) if self.is_running => self.round.send(stimulus),
            Act::Client(_) => return,
            Act::Write(event) => self.write(event),
            Act::Remove(index) => self.journal.remove(index),
            Act::Notify(notice) => self.notice = notice,
            Act::Save => self.journal.save(),
        }
        self.poll_updates();
        (self.host.wake)();
    }

    /// Gives the record, still open, and what went wrong with its last replay.
    pub fn finish(mut self) -> (Client, Journal, Option<RecordError>) {
        self.round.live.send(Command::Play(false));
        self.poll_updates();
        self.write(Event::Finished);
        (self.client, self.journal, self.recorder.and_then(|mut recorder| recorder.end().err()))
    }

    fn run(&mut self, is_running: bool) {
        if std::mem::replace(&mut self.is_running, is_running) != is_running {
            self.round.live.send(Command::Play(is_running));
            self.round.has_started = true;
            self.write(if is_running { Event::Started } else { Event::Paused });
        }
    }

    /// The new round waits to be started.
    fn repeat(&mut self, is_varied: bool) {
        self.round.live.send(Command::Play(false));
        self.poll_updates();
        let number = self.round.number + u32::from(self.round.has_started);
        let variation = if is_varied { variation(self.record(), number) } else { self.round.view.setup.variation };
        self.set_out(number, variation);
        self.write(Event::Round { text: repeat_words(is_varied).to_owned() });
    }

    fn set_out(&mut self, number: u32, variation: u64) {
        let Round { controls, view, .. } = &self.round;
        let setup = Setup { variation, walks_route: self.follows_route, ..controls.setup(&view.setup) };
        let people: Vec<_> = controls.personal_stimuli().collect();
        self.round = Round::new(&self.host, number, view.scene.program.clone(), setup, &people);
        self.is_running = false;
        self.begin_recording();
    }

    fn begin_recording(&mut self) {
        let ended = self.recorder.take().map_or(Ok(()), |mut recorder| recorder.end());
        let begun = RoundRecorder::begin(&self.record().round_file(self.round.number), &self.round.view.input_log);
        if let Err(error) = begun.map(|recorder| self.recorder = Some(recorder)).and(ended) {
            self.report_lost_recording(&error);
        }
    }

    fn report_lost_recording(&mut self, error: &RecordError) {
        self.notice = Some(format!("A round cannot be kept for replay. {error}"));
    }

    fn write(&mut self, event: Event) {
        self.write_at(self.round.view.tick, event);
    }

    fn write_at(&mut self, tick: Tick, event: Event) {
        let at_s = (self.elapsed_s() * 10.0).round() / 10.0;
        self.journal.add(Entry { at_s, round: self.round.number, tick, event });
    }
}

/// No two rounds of one client get the same.
fn variation(record: &Record, round: u32) -> u64 {
    u64::from(record.heading.visit) << 16 | u64::from(round)
}

fn repeat_words(is_varied: bool) -> &'static str {
    if is_varied { "Varied repeat" } else { "Exact repeat" }
}
