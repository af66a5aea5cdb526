//! What each format wrote, which every later version must open whole. The files in `1` and `2` are never made again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mien_debug::runner::{Command, Runner};
use mien_model::host::{Game, Options, Project};
use mien_program::files::format::Kind;
use mien_program::files::project::write_atomically;
use mien_replay::recording::Recording;
use mien_therapy::report::ReportDocument;
use mien_therapy::{Clients, Vault, VisitStart};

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

/// Walking and perception have changed since format 1, so these are shown from their frames and not simulated again.
#[test]
fn recordings_show_to_their_end_what_was_recorded() {
    for (name, end, lines) in [("cafe.mienrec", 300, 181), ("flight.mienrec", 210, 22), (ROUND, 479, 801)] {
        let recording = Arc::new(recording(name));
        assert_eq!((&recording.warning, recording.trace().count()), (&None, lines), "{name}");
        let mut runner = Runner::replaying(recording.clone());
        for tick in [end, 0, 60, 150].map(|tick| recording.input_log.start.tick().max(tick)) {
            runner.handle(Command::Seek(tick));
            let (view, recorded) = (runner.view(), recording.frame_track.at(tick));
            let shown: Vec<_> = view.people().filter(|(_, figure)| figure.is_present).collect();
            assert!(view.tick == tick && shown.len() == recorded.len() && shown.len() > 1, "{name} at {tick}");
            for (((person, who, _), figure), frame) in shown.into_iter().zip(recorded) {
                assert_eq!((who, &figure.speech), (&frame.name, &frame.says), "{name} at {tick}");
                assert!(view.read_only.is_none() || figure.position_m == frame.position_m, "{name} at {tick}");
                assert_eq!(view.lanes[person.0 as usize].len(), recording.lanes.of(who).len(), "{name}: {who}");
            }
        }
        // A game moved the people of the flight, so only the others are sure to differ.
        let reason = runner.view().read_only.unwrap_or_default();
        assert!(name == "flight.mienrec" || reason.contains("It is shown as it happened"), "{name}: {reason}");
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

/// Puts the client that format 1 wrote into a data folder.
pub fn copy_client(data_folder: &Path) {
    for file in ["clients/client-1/client.json", "clients/client-1/visit-1/record.jsonl", ROUND] {
        write_atomically(&data_folder.join(file), &std::fs::read(frozen(file)).unwrap()).unwrap();
    }
}

#[test]
fn a_therapy_record_is_read_reported_replayed_and_repeated_before_and_after_it_is_encrypted() {
    let folder = Folder::empty();
    copy_client(&folder.beside(""));
    let check = |clients: Clients| {
        let client = clients.all().remove(0).unwrap();
        let record = client.visits().remove(0).unwrap();
        assert_eq!((&*client.pseudonym, record.entries.len(), record.warning()), ("P-001", 14, None));
        assert_eq!((record.expectation(), record.ratings()), ("They will stare", vec![[14.7, 62.5], [22.6, 40.0]]));
        assert!(ReportDocument::of_visit(&client.pseudonym, &record, &[&record]).to_html().contains("=1+1 &lt;b&gt;"));
        assert!(VisitStart::like(&record).is_ok());
        let mut replay = Runner::replaying(record.recording(1).unwrap().into());
        replay.handle(Command::Seek(u64::MAX));
        assert!(replay.view().tick == 479 && replay.view().figures.iter().any(|figure| figure.is_present));
    };
    let vault = Vault::within(&folder.beside("")).with_work_factor(2);
    check(vault.plain_clients().unwrap());
    check(vault.add_clinician(vault.new_clinician("Dr Lee", "a long passphrase").unwrap()).unwrap());
}

/// The backup holds a clinician's files as they lie on the disk, so it stands for those too.
#[test]
fn encrypted_records_open_whole_even_after_a_damaged_copy_was_restored_first() {
    const PASSPHRASE: &str = "four words here";
    let (folder, backup) = (Folder::empty(), frozen("../2/records.mienbackup"));
    let (vault, mut damaged) = (Vault::within(&folder.beside("data")), std::fs::read(&backup).unwrap());
    damaged[30_000] ^= 1;
    std::fs::write(folder.beside("damaged"), damaged).unwrap();
    let complaint = match vault.restore(&folder.beside("damaged"), PASSPHRASE) {
        Ok((clients, _)) => clients.take_warnings().concat(),
        Err(error) => error.to_string(),
    };
    assert!(complaint.contains("damaged"), "{complaint}");

    vault.restore(&backup, PASSPHRASE).unwrap();
    let client = vault.unlock(&vault.clinicians()[0], PASSPHRASE).unwrap().all().remove(0).unwrap();
    let course = &client.course;
    assert_eq!((&*client.pseudonym, course.item_count(), course.rating_interval_s), ("P-014", 8, Some(30)));
    assert_eq!((course.ladder[0].place(), course.scores[1].value), ("Giving a talk, A small seminar".into(), 61.0));
    let visits: Vec<_> = client.visits().into_iter().map(Result::unwrap).collect();
    let summaries: Vec<_> = visits.iter().map(|record| (record.summary(), record.warning())).collect();
    assert_eq!(summaries, [("expected 70 · peak 75 · last 40".into(), None), ("peak 55 · last 25".into(), None)]);
    let exposure = visits[0].exposures().remove(0);
    assert_eq!((exposure.belief.percent_after, exposure.tally.unwrap().looked), (Some(50.0), 10));
    assert!(visits.iter().all(|record| record.recording(1).unwrap().warning.is_none()));
}
