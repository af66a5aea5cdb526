//! What format 1 wrote, which every later version must open whole. The files in `1` are never made again.

use std::path::{Path, PathBuf};

use mien_debug::runner::{Command, Runner};
use mien_model::host::{Game, Options, Project};
use mien_program::files::format::Kind;
use mien_program::files::project::write_atomically;
use mien_replay::recording::Recording;
use mien_therapy::{Clients, Start, report};

use crate::folder::Folder;

const ROUND: &str = "clients/client-1/visit-1/round-1.mienrec";

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/app/frozen/1").join(name)
}

fn recording(name: &str) -> Recording {
    Recording::open(&frozen(name), &|_| true).unwrap()
}

/// A recording holds the text of its whole project.
fn project_in(name: &str) -> Folder {
    let folder = Folder::empty();
    for document in recording(name).input_log.start.scene().program.source.documents() {
        write_atomically(&folder.path(document.path()), &document.to_bytes()).unwrap();
    }
    folder
}

#[test]
fn projects_with_every_kind_of_file_open_without_an_error() {
    let editors = [("cafe.mienrec", 105), (ROUND, 81)].map(|(name, files)| {
        let editor = project_in(name).editor();
        assert_eq!(
            (editor.project().documents().count(), editor.diagnostics().iter().find(|found| found.is_error())),
            (files, None)
        );
        editor
    });
    for kind in
        [Kind::Machine, Kind::Targets, Kind::Controller, Kind::Profile, Kind::Posture, Kind::Gesture, Kind::Cast]
    {
        assert!(editors.iter().any(|editor| editor.project().of_kind(kind).next().is_some()), "{kind:?}");
    }
}

#[test]
fn recordings_replay_to_their_end_just_as_they_were_recorded() {
    for (name, end, lines) in [("cafe.mienrec", 300, 181), ("flight.mienrec", 210, 22), (ROUND, 479, 801)] {
        let recording = recording(name);
        assert_eq!((&recording.warning, recording.trace().count()), (&None, lines), "{name}");
        let (mut simulation, mut trace) = ((*recording.input_log.start).clone(), Vec::new());
        while simulation.tick() < end {
            recording.input_log.inputs_at(simulation.tick()).for_each(|input| _ = simulation.apply(&input));
            simulation.step();
            assert!(recording.mismatch(&simulation).is_none(), "{name}: {:?}", recording.mismatch(&simulation));
            trace.extend(simulation.trace());
        }
        // Lines may have gained fields since.
        for (recorded, replayed) in recording.trace().zip(&trace) {
            let mut fields = recorded.as_object().unwrap().iter();
            assert!(fields.all(|(key, value)| replayed[key] == *value), "{name}: {recorded} is now {replayed}");
        }
        assert_eq!(trace.len(), lines, "{name}");

        let mut runner = Runner::replaying(recording.into());
        runner.handle(Command::Seek(u64::MAX));
        assert_eq!(runner.view().read_only, None, "{name}");
        assert!(runner.view().tick == end && runner.view().figures.iter().any(|figure| figure.is_present), "{name}");
    }
}

#[test]
fn a_saved_game_goes_on_where_it_was() {
    let mut game =
        Game::new(&Project::load(project_in("cafe.mienrec").project()).unwrap(), &Options::default()).unwrap();
    game.restore(&std::fs::read(frozen("cafe.miengame")).unwrap()).unwrap();
    let nora = game.find("Nora").unwrap();
    let values = ["conversing", "loaded(friend)", "node(close)"].map(|what| game.value(nora, what).unwrap());
    assert_eq!((game.ticks(), values), (210, [1.0, 1.0, 0.9950811992504685]));
    assert_eq!(game.step(nora).unwrap().map(|step| (step.behaviour, step.id.to_bits())), Some(("reply", 163)));
    assert_eq!(game.advance(10.0), Ok(300));
}

#[test]
fn a_therapy_record_is_read_reported_and_repeated() {
    let folder = Folder::empty();
    for file in ["clients/client-1/client.json", "clients/client-1/visit-1/record.jsonl", ROUND] {
        write_atomically(&folder.beside(file), &std::fs::read(frozen(file)).unwrap()).unwrap();
    }
    let client = Clients::within(&folder.beside("")).all().remove(0).unwrap();
    let record = client.visits().remove(0).unwrap();
    assert_eq!((&*client.pseudonym, record.entries.len(), record.warning()), ("P-001", 14, None));
    assert_eq!((record.expectation(), record.ratings()), ("They will stare", vec![[14.7, 62.5], [22.6, 40.0]]));
    assert!(report(&client.pseudonym, &record, &[&record]).contains("=1+1 &lt;b&gt;"));
    assert!(Start::like(&record, &|_| true).is_ok());
}
