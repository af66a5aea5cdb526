//! Saved games: gzipped JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use mien_base::ids::{Id, Name};
use mien_base::limits;
use mien_base::time::TICK_S;
use mien_replay::recording::MAKER;
use mien_sim::protocol::Stimulus;
use mien_sim::protocol::host_input::PackedTransform;
use mien_sim::saved::SavedRun;
use mien_sim::simulation::Simulation;
use serde::{Deserialize, Serialize};

use super::pending::PendingInputs;
use super::{Error, ErrorKind, Game};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct SavedGame {
    miengame: u64,
    mien: String,
    run: SavedRun,
    /// The remaining fields are the game's inputs since the last tick.
    leftover_s: f64,
    removed: BTreeSet<Name>,
    added: BTreeMap<Name, Name>,
    moved: BTreeMap<Name, PackedTransform>,
    inputs: Vec<Stimulus>,
}

#[derive(Deserialize)]
struct Version {
    miengame: u64,
}

impl Game {
    /// All that the characters remember, to put in a saved game. Later versions of Mien can restore it.
    pub fn save(&self) -> Vec<u8> {
        let moved = self.registry.members().filter(|member| member.spot != member.last_sent);
        let saved = SavedGame {
            miengame: FORMAT,
            mien: MAKER.to_owned(),
            run: self.simulation.saved().expect("a game's run has a roster"),
            leftover_s: self.leftover_s,
            removed: self.pending.removed.clone(),
            added: self.pending.added.clone(),
            moved: moved.filter_map(|member| Some((member.name.clone(), member.spot?))).collect(),
            inputs: self.pending.stimuli().cloned().collect(),
        };
        let (text, mut packed) = (serde_json::to_vec(&saved), GzEncoder::new(Vec::new(), Compression::fast()));
        packed
            .write_all(&text.expect("every key is a name"))
            .and_then(|()| packed.finish())
            .expect("memory takes any bytes")
    }

    /// Resumes a saved game, which then runs exactly as the original would have. Its characters, seed and scenario
    /// replace the current ones. A [`Character`](super::Character) stays valid if someone of its name was saved;
    /// [find](Self::find) the others.
    ///
    /// The project may have changed since. What it no longer has is dropped, and a goal whose state is gone starts
    /// again.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), Error> {
        let saved = SavedGame::read(saved).map_err(|why| Error::new(ErrorKind::SavedGame, why))?;
        self.simulation = Simulation::restored(self.program().clone(), &saved.run);
        (self.leftover_s, self.pending) = (saved.leftover_s.clamp(0.0, TICK_S), PendingInputs::default());
        let scene = self.simulation.scene().clone();
        let user = scene.people.name(scene.user);
        self.pending.removed = saved.removed.into_iter().filter(|name| name != user).collect();
        let staying: BTreeSet<_> =
            scene.people.names().map(Name::from).filter(|name| !self.pending.removed.contains(name)).collect();
        self.pending.added = saved.added.into_iter().filter(|(name, _)| !staying.contains(name)).collect();
        saved.inputs.into_iter().filter(Stimulus::is_for_a_game).for_each(|stimulus| _ = self.pending.tell(stimulus));

        let everyone: BTreeSet<_> = staying.iter().chain(self.pending.added.keys()).cloned().collect();
        let before: BTreeSet<_> = self.registry.members().map(|member| member.name.clone()).collect();
        before.difference(&everyone).for_each(|name| self.registry.remove(name));
        everyone.difference(&before).for_each(|name| _ = self.registry.add(name.clone(), None));
        self.registry.bind_to_scene(&scene);
        for member in self.registry.members_mut() {
            member.person = member.person.filter(|_| staying.contains(&member.name));
            member.last_sent = member.person.and_then(|person| self.simulation.world().bodies()[person.index()].spot());
            member.spot = saved.moved.get(&member.name).copied().or(member.last_sent);
        }
        self.records.clear();
        self.events.clear();
        self.flight.begin(&self.simulation);
        self.send_start_to_editor();
        Ok(())
    }
}

impl SavedGame {
    fn read(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |why: &dyn std::fmt::Display| {
            format!("This is no saved game, or it is damaged: {why}. Give all the bytes that saving gave.")
        };
        let mut unpacked = Vec::new();
        // Plain JSON is accepted too, so that a save that was unzipped for inspection still opens.
        let text = if bytes.starts_with(&[0x1f, 0x8b]) {
            let most = limits::unpacked_bytes(bytes.len() as u64);
            if GzDecoder::new(bytes).take(most).read_to_end(&mut unpacked).map_err(|error| damaged(&error))? as u64
                == most
            {
                return Err(damaged(&format_args!("it unpacks to more than the limit of {} MB", most >> 20)));
            }
            &unpacked
        } else {
            bytes
        };
        match serde_json::from_slice(text).map_err(|error| damaged(&error))? {
            Version { miengame: ..=FORMAT } => serde_json::from_slice(text).map_err(|error| damaged(&error)),
            Version { miengame } => Err(format!(
                "The saved game has format {miengame}, and this version of Mien reads format {FORMAT}. Restore it with a newer Mien."
            )),
        }
    }
}
