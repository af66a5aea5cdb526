//! A clinician with 200 clients of 20 visits each: how soon after unlocking their workspace has all that it shows.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Instant;

use mien_therapy::Vault;
use serde_json::json;

const CLIENTS: usize = 200;
const VISITS: usize = 20;
const ENTRIES: usize = 100;
const PASSPHRASE: &str = "a benchmark's passphrase";

/// In format 1, which is quick to write and gives the migration something to do.
fn write_clients(data: &Path) -> std::io::Result<()> {
    for client in 1..=CLIENTS {
        let folder = data.join(format!("clients/client-{client}"));
        for visit in 1..=VISITS {
            let heading = json!({"format": 1, "visit": visit, "began": "2026-03-09T14:05:00", "scene": "s", "title": "S", "scale": "0-100"});
            let note = |at_s| json!({"at_s": at_s, "round": 1, "tick": at_s, "kind": "note", "text": "Slowed down near the fountain"});
            let end = json!({"at_s": ENTRIES, "round": 1, "tick": ENTRIES, "kind": "finished"});
            let lines: String = [heading]
                .into_iter()
                .chain((1..ENTRIES).map(note))
                .chain([end])
                .map(|line| format!("{line}\n"))
                .collect();
            fs::create_dir_all(folder.join(format!("visit-{visit}")))?;
            fs::write(folder.join(format!("visit-{visit}/record.jsonl")), lines)?;
        }
        fs::write(folder.join("client.json"), json!({"format": 1, "pseudonym": format!("P-{client}")}).to_string())?;
    }
    Ok(())
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let (start, result) = (Instant::now(), work());
    println!("{what}: {:.0} ms", start.elapsed().as_secs_f64() * 1000.0);
    result
}

fn main() -> Result<(), Box<dyn Error>> {
    let data = tempfile::tempdir()?;
    write_clients(data.path())?;
    let vault = Vault::within(data.path());
    let new = vault.new_clinician("Dr Lee", PASSPHRASE)?;
    let recovery_key = new.recovery_key();
    timed("Migrating them all", || vault.add_clinician(new))?;
    timed("Unlocking with the passphrase, which is slow on purpose", || {
        vault.unlock(&vault.clinicians()[0], PASSPHRASE)
    })?;
    // The recovery key takes the same path, without the derivation of a key.
    let visits = timed("From the key to the list of clients and one client's visits (target: 1,000 ms)", || {
        let clients = vault.unlock(&vault.clinicians()[0], &recovery_key)?;
        let all = clients.all().into_iter().collect::<Result<Vec<_>, _>>()?;
        assert_eq!((all.len(), clients.interrupted().len()), (CLIENTS, 0));
        all[0].visits().into_iter().collect::<Result<Vec<_>, _>>()
    })?;
    assert_eq!((visits.len(), visits[0].entries.len()), (VISITS, ENTRIES));
    Ok(())
}
