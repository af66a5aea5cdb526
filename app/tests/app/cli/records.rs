use std::fs;

use super::sandbox::{Outcome, Sandbox};
use crate::frozen::copy_client;

const PASSPHRASE: &str = "four quite unrelated words";

fn records(sandbox: &Sandbox, arguments: &str, passphrase: Option<&str>) -> Outcome {
    let mut command = sandbox.command(&format!("records {arguments}"));
    command.env("XDG_DATA_HOME", sandbox.path("data")).env_remove("MIEN_PASSPHRASE");
    Outcome::of(command.envs(passphrase.map(|passphrase| ("MIEN_PASSPHRASE", passphrase))))
}

#[test]
fn records_are_protected_listed_and_exported() {
    let sandbox = Sandbox::new();
    records(&sandbox, "list", None).exits(1).says("no records");
    copy_client(&sandbox.path("data/mien"));
    records(&sandbox, "list", None).exits(0).prints("P-001  1 visit, the last on 2026-12-25").says("not encrypted");
    records(&sandbox, "protect", None).exits(1).says("MIEN_PASSPHRASE");
    records(&sandbox, "protect", Some("short")).exits(1).says("at least 8");
    let printed =
        records(&sandbox, "protect", Some(PASSPHRASE)).exits(0).prints("lost for good").prints("1 client,").stdout;
    let key = printed.split_whitespace().find(|word| word.starts_with("AGE-SECRET-KEY-")).unwrap();
    assert!(!sandbox.path("data/mien/clients").exists());

    records(&sandbox, "list", Some("not the passphrase")).exits(1).says("Wrong passphrase");
    assert_eq!(records(&sandbox, "list --json", Some(PASSPHRASE)).exits(0).json()["clients"][0]["pseudonym"], "P-001");
    records(&sandbox, "protect", Some(key)).exits(0).prints("unchanged");
    records(&sandbox, "export P-002 --out copies", Some(key)).exits(1).says("no client called");
    let copy = records(&sandbox, "export p-001 --out copies --json", Some(key)).exits(0).json();
    let copy = sandbox.path(copy["folder"].as_str().unwrap());
    assert!(fs::read_to_string(copy.join("data.csv")).unwrap().contains("They will stare"));
    assert!(copy.file_name().unwrap().to_string_lossy().starts_with("mien-P-001-20"));

    records(&sandbox, "protect --clinician Oz", Some("a passphrase of Oz")).exits(0).prints("Oz has 0 clients");
    records(&sandbox, "list", Some(key)).exits(2).says("--clinician");
    records(&sandbox, "list --clinician Oz", Some(key)).exits(1).says("Wrong recovery key");
    records(&sandbox, "list --clinician clinician", Some(key)).exits(0).prints("P-001");
}

#[test]
fn protecting_fails_while_a_plain_copy_is_left() {
    let sandbox = Sandbox::new();
    copy_client(&sandbox.path("data/mien"));
    let copy = sandbox.path("data/mien/clients/notes.txt");
    fs::write(&copy, "They will stare").unwrap();
    records(&sandbox, "protect", Some(PASSPHRASE)).exits(1).prints("1 client,").says("notes.txt");
    fs::remove_file(copy).unwrap();
    records(&sandbox, "protect", Some(PASSPHRASE)).exits(0);
}
