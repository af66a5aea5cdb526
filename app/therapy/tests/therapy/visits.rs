//! A visit under way, with no window.

use std::collections::BTreeSet;

use mien_debug::runner::{Command, Runner};
use mien_sim::protocol::Stimulus;
use mien_therapy::{Act, Visit, VisitEvent};

use super::*;

fn first_visit(folder: &Folder, project: &str) -> Visit {
    begin(clients(folder).add("A").expect("a client"), project)
}

fn present(visit: &Visit) -> usize {
    visit.view().figures.iter().filter(|figure| figure.is_present).count() - 1
}

#[test]
fn people_who_are_sent_away_in_a_pause_are_gone_before_it_ends() {
    let folder = Folder::empty();
    let mut visit = first_visit(&folder, "talk");
    [Act::PickLevel(2), Act::Play].into_iter().for_each(|act| visit.act(act));
    visit.advance(3.0);
    visit.act(Act::Pause);
    assert_eq!(present(&visit), 22);
    visit.act(Act::PickLevel(0));
    assert_eq!(present(&visit), 4);
    visit.act(Act::Play);
    visit.advance(2.0);
    assert_eq!(present(&visit), 4);

    visit.act(Act::Change(Stimulus::SetControls { values: [("people".into(), 1.0)].into() }));
    visit.advance(0.5);
    assert_eq!(present(&visit), 4, "in plain sight they still walk out");
    visit.act(Act::PickLevel(1));
    visit.advance(20.0);
    assert_eq!(present(&visit), 10);
    let record = visit.finish().1.record().clone();
    let mut replay = Runner::replaying(record.recording(1).unwrap().into());
    replay.handle(Command::Seek(u64::MAX));
    assert_eq!(replay.view().read_only, None);
    let levels = ["A full class", "A few friends", "A few friends (adjusted)", "A small seminar"];
    assert_eq!(record.exposures()[0].levels, levels);
}

#[test]
fn a_repeat_keeps_the_fade() {
    let folder = Folder::empty();
    let mut visit = first_visit(&folder, "square");
    let acts = [Act::Play, Act::Pause, Act::Repeat { is_varied: false }, Act::PickLevel(1), Act::Play];
    let faded = acts.map(|act| {
        visit.act(act);
        visit.is_faded()
    });
    assert_eq!(faded, [false, true, true, true, false]);
}

#[test]
fn neither_setting_up_nor_pauses_count_as_exposure() {
    let folder = Folder::empty();
    let mut visit = first_visit(&folder, "square");
    for (seconds, act) in [
        (600.0, Act::Play),
        (8.0, Act::Pause),
        (60.0, Act::Play),
        (4.0, Act::Repeat { is_varied: true }),
        (10.0, Act::Play),
    ] {
        visit.advance(seconds);
        visit.act(act);
    }
    visit.advance(4.0);
    let record = visit.finish().1.record().clone();
    assert_eq!((record.duration_s(), record.exposure_s().round()), (86.0, 16.0));
}

#[test]
fn every_hand_look_and_unanswered_question_is_counted() {
    let folder = Folder::empty();
    let mut visit = first_visit(&folder, "talk");
    [Act::PickLevel(3), Act::Play].into_iter().for_each(|act| visit.act(act));
    let mut lookers = BTreeSet::new();
    for _ in 0..1800 {
        visit.advance(0.03);
        let view = visit.view();
        lookers.extend((0..view.figures.len()).filter(|&at| view.figures[at].looks_at == Some(view.scene.user)));
    }
    let record = visit.finish().1.record().clone();
    let (tally, timeline) = (record.exposures().remove(0).tally.unwrap(), words(&record));
    let in_trace = |behaviour: &str| {
        record
            .recording(1)
            .unwrap()
            .trace()
            .filter(|line| line["behaviour"] == behaviour && line["kind"] == "act")
            .count()
    };
    let listed = |part: &str| timeline.iter().filter(|words| words.contains(part)).count();
    let hands = in_trace("raise_hand");
    assert!(hands > 6 && tally.questions > 0, "{hands} hands, {tally:?}");
    assert_eq!((listed("A hand went up"), tally.behaviours["A hand went up"]), (hands, hands));
    assert_eq!([listed("Someone asked"), listed("no answer"), tally.unanswered], [tally.questions; 3]);
    assert_eq!((tally.looked, tally.people), (lookers.len(), 32));
}

#[test]
fn the_client_is_asked_for_a_rating_at_the_set_interval() {
    let folder = Folder::empty();
    let mut client = clients(&folder).add("A").unwrap();
    client.change(|client| client.course.rating_interval_s = Some(5)).unwrap();
    let mut visit = begin(client, "square");
    visit.act(Act::Play);
    for value in [10.0, 20.0, 30.0, 40.0] {
        visit.advance(3.0);
        visit.act(Act::ClientRating(value));
    }
    let given: Vec<_> = visit.record().entries.iter().filter(|entry| entry.event.rating().is_some()).collect();
    assert_eq!(
        given.iter().map(|entry| &entry.event).collect::<Vec<_>>(),
        [&VisitEvent::ClientRating { value: 20.0 }, &VisitEvent::ClientRating { value: 40.0 }]
    );
}

#[test]
fn a_clients_own_levels_outlast_going_back_to_the_scenes() {
    let folder = Folder::empty();
    let mut visit = first_visit(&folder, "square");
    let (shipped, own) = (visit.levels(), visit.levels()[1..3].to_vec());
    [Act::KeepLevels(own.clone()), Act::UseSceneLevels].into_iter().for_each(|act| visit.act(act));
    let mut next = begin(visit.finish().0, "square");
    assert_eq!(next.levels(), shipped);
    [Act::UseSetAsideLevels, Act::KeepLevels(Vec::new()), Act::Undo].into_iter().for_each(|act| next.act(act));
    assert_eq!(next.levels(), own);
}

#[test]
fn a_prepared_visit_is_used_up_on_the_disk_once_its_scene_starts() {
    let folder = Folder::empty();
    let mut client = clients(&folder).add("P-014").unwrap();
    let prepared = mien_therapy::PreparedVisit { notes: "Ask about work".to_owned(), ..Default::default() };
    client.change(|client| client.course.next_visit = Some(prepared.clone())).unwrap();
    let is_waiting = || clients(&folder).all().remove(0).unwrap().course.next_visit.is_some();
    let mut visit = begin(client, "square");
    visit.follow(&prepared);
    assert!(is_waiting());
    visit.act(Act::Play);
    assert!(!is_waiting() && words(visit.record()).contains(&prepared.notes));
}
