//! Clients, records and reports, with no window.

mod records;
mod reports;
mod taken_back;

use std::fs;
use std::path::{Path, PathBuf};

use jiff::civil::date;
use mien_therapy::{Client, Clients, Entry, Event, Journal};
use tempfile::TempDir;

/// A temporary folder.
struct Folder(TempDir);

impl Folder {
    fn empty() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}

fn everything_in(folder: &Path) -> Vec<PathBuf> {
    let within = fs::read_dir(folder).into_iter().flatten().flatten().flat_map(|entry| everything_in(&entry.path()));
    within.chain([folder.to_owned()]).collect()
}

const AWKWARD: [&str; 5] = [
    "<script>document.title = 'broken'</script>",
    "=1+1",
    "</td></table><img src=x onerror=alert(1)> &amp; <!--",
    "She said \"no\", twice,\nand left. Zoë 挨拶",
    " @SUM(A1)",
];

fn clients(folder: &Folder) -> Clients {
    Clients::within(&folder.beside("data"))
}

fn entry(at_s: f64, event: Event) -> Entry {
    Entry { at_s, round: 1, tick: 0, event }
}

/// Four ratings, of which one is taken back, and every awkward note.
fn visit(client: &Client) -> Journal {
    let began = date(2026, 3, 9).at(14, 5, 0, 0);
    let mut journal = client.begin_visit(began, "square/crossing", "Crossing the square").expect("a visit");
    let events = [
        Event::Expectation { text: "Everyone will <b>stare</b>".to_owned() },
        Event::ExpectedRating { value: Some(70.0) },
        Event::Rating { value: 30.0 },
        Event::Level { text: "Market <day>".to_owned() },
        Event::Rating { value: 99.0 },
        Event::Removed { entry: 4 },
        Event::Rating { value: 62.5 },
        Event::Started,
        Event::Rating { value: 40.0 },
    ];
    let notes = AWKWARD.map(|text| Event::Note { text: text.to_owned() });
    for (step, event) in (0..).zip(events.into_iter().chain(notes)) {
        journal.add(entry(f64::from(step) * 30.0, event));
    }
    journal
}
