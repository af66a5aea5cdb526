//! `mien records`.

use std::path::{Path, PathBuf};

use console::Term;
use jiff::civil::Date;
use mien_base::words::counted;
use mien_therapy::{Client, Clients, Clinician, EXPORT_WARNING, LOSS_WARNING, RecordError, Vault, export_client};
use serde_json::json;

use super::failure::Failure;
use super::output;
use super::report;
use crate::window::Platform;

const PASSPHRASE_VARIABLE: &str = "MIEN_PASSPHRASE";
/// For a computer's only clinician, where no name is given.
const DEFAULT_NAME: &str = "Clinician";

#[derive(clap::Args)]
#[command(after_help = "The passphrase is asked for, or taken from MIEN_PASSPHRASE. A recovery key does in its place.")]
pub struct RecordsArgs {
    #[command(subcommand)]
    action: RecordsAction,
    /// Whose records. It is needed only where there are several clinicians
    #[arg(long, global = true, value_name = "NAME")]
    clinician: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum RecordsAction {
    /// Set a clinician's passphrase, print their recovery key, and encrypt any records that are not yet
    Protect,
    /// List a clinician's clients
    List,
    /// Copy all of a client's records to a new folder, unencrypted
    Export {
        pseudonym: String,
        /// Where the new folder is made
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

pub fn execute(options: &RecordsArgs) -> Result<(), Failure> {
    let platform = Platform::native();
    let vault = Vault::within(&platform.data_folder);
    match &options.action {
        RecordsAction::Protect => protect(&vault, options),
        RecordsAction::List => list(&open(&vault, options)?, options.json),
        RecordsAction::Export { pseudonym, out } => {
            export(&open(&vault, options)?, pseudonym, out, (platform.now)().date(), options.json)
        }
    }
}

/// For a clinician who has a passphrase already, it only finishes a migration that was cut short.
fn protect(vault: &Vault, options: &RecordsArgs) -> Result<(), Failure> {
    let (clinicians, name) = (vault.clinicians(), options.clinician.as_deref());
    let is_new = clinicians.is_empty() || name.is_some_and(|name| named(&clinicians, name).is_empty());
    let (clients, key) = if is_new {
        let new = vault.new_clinician(name.unwrap_or(DEFAULT_NAME), &passphrase(true)?).map_err(Failure::input)?;
        let key = new.recovery_key();
        // The key is out before anything depends on it, in case this is killed.
        if options.json {
            output::json(&json!({"clinician": new.name(), "recovery_key": key}))?;
            report::note(LOSS_WARNING);
        } else {
            let advice = "Print it or write it down, and lock it away. It is shown only now.";
            output::lines(&[
                &format!("The recovery key of {}:", new.name()),
                "",
                &format!("    {key}"),
                "",
                advice,
                LOSS_WARNING,
            ])?;
        }
        (vault.add_clinician(new).map_err(Failure::input)?, Some(key))
    } else {
        (open(vault, options)?, None)
    };
    let count = readable(&clients).0.len();
    let name = clients.clinician().map_or(DEFAULT_NAME, |clinician| &clinician.name);
    match (options.json, key) {
        (true, Some(_)) => {}
        (true, None) => output::json(&json!({"clinician": name, "recovery_key": null}))?,
        (false, key) => {
            let already = if key.is_some() { "" } else { " The passphrase was set before, and is unchanged." };
            output::lines(&[format!("{name} has {}, encrypted.{already}", counted(count, "client", "clients"))])?;
        }
    }
    if vault.has_plain_records() {
        return Err(Failure::input(
            "Some files are still not encrypted. Deal with any that a warning names, and run this again as the computer's first clinician.",
        ));
    }
    Ok(())
}

fn list(clients: &Clients, as_json: bool) -> Result<(), Failure> {
    let ((readable, mut problems), mut rows, mut lines) = (readable(clients), Vec::new(), Vec::new());
    let width = readable.iter().map(|client| client.pseudonym.chars().count()).max().unwrap_or(0);
    for client in &readable {
        let visits = client.visits();
        let damage = visits
            .iter()
            .filter_map(|visit| visit.as_ref().map_or_else(|error| Some(error.to_string()), |record| record.warning()));
        problems.extend(damage.map(|why| format!("{}: {why}", client.pseudonym)));
        let last = visits.iter().flatten().last().map(|record| record.heading.began.date());
        let when = last.map(|date| format!(", the last on {date}")).unwrap_or_default();
        lines.push(format!("{:width$}  {}{when}", client.pseudonym, counted(visits.len(), "visit", "visits")));
        rows.push(json!({"pseudonym": client.pseudonym, "visits": visits.len(), "last_visit": last}));
    }
    if readable.is_empty() && problems.is_empty() {
        report::note("There are no clients yet.");
    }
    let name = clients.clinician().map(|clinician| &clinician.name);
    output::result(&json!({"clinician": name, "encrypted": name.is_some(), "clients": rows}), as_json, |_| lines)?;
    fail_on(&problems)
}

fn export(clients: &Clients, pseudonym: &str, out: &Path, today: Date, as_json: bool) -> Result<(), Failure> {
    let (readable, problems) = readable(clients);
    let found: Vec<_> = readable.iter().filter(|client| is_same_name(&client.pseudonym, pseudonym)).collect();
    let client = match found[..] {
        [client] => client,
        [] => {
            problems.iter().for_each(|why| report::warning(why));
            return Err(Failure::Input(format!(
                "There is no client called “{pseudonym}”. `mien records list` names them all."
            )));
        }
        _ => {
            return Err(Failure::Input(format!(
                "Several clients are called “{pseudonym}”. Rename one in the Therapy workspace."
            )));
        }
    };
    let copy = export_client(client, out, today).map_err(Failure::input)?;
    let folder = copy.path.to_string_lossy();
    output::result(&json!({"folder": folder, "encrypted": false}), as_json, |_| {
        vec![format!("The copy is in {folder}"), EXPORT_WARNING.to_owned()]
    })?;
    fail_on(&copy.problems)
}

/// Also gives why the others cannot be read, and shows what was repaired.
fn readable(clients: &Clients) -> (Vec<Client>, Vec<String>) {
    let all = clients.all();
    clients.take_warnings().iter().for_each(|warning| report::warning(warning));
    let problems = all.iter().filter_map(|client| client.as_ref().err()).map(RecordError::to_string).collect();
    (all.into_iter().flatten().collect(), problems)
}

fn fail_on(problems: &[String]) -> Result<(), Failure> {
    problems.iter().for_each(|why| report::error(why));
    if problems.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn open(vault: &Vault, options: &RecordsArgs) -> Result<Clients, Failure> {
    let clinicians = vault.clinicians();
    if clinicians.is_empty() {
        let plain = vault.plain_clients().ok_or_else(|| {
            Failure::input(
                "There are no records on this computer yet. Begin with `mien records protect` or `mien therapy`.",
            )
        })?;
        report::warning("These records are not encrypted. `mien records protect` encrypts them.");
        return Ok(plain);
    }
    let names = clinicians.iter().map(|clinician| &*clinician.name).collect::<Vec<_>>().join(", ");
    let candidates = match &options.clinician {
        Some(name) => named(&clinicians, name),
        None if clinicians.len() == 1 => clinicians.iter().collect(),
        None => {
            return Err(Failure::WrongCall(format!(
                "There are several clinicians: {names}. Say whose records with --clinician NAME."
            )));
        }
    };
    let (first, namesakes) = candidates
        .split_first()
        .ok_or_else(|| Failure::Input(format!("There is no clinician of that name. There are: {names}.")))?;
    let secret = passphrase(false)?;
    let unlocked = namesakes
        .iter()
        .fold(vault.unlock(first, &secret), |unlocked, other| unlocked.or_else(|_| vault.unlock(other, &secret)));
    unlocked.map_err(Failure::input)
}

/// A restored backup can bring a second clinician of the same name.
fn named<'a>(clinicians: &'a [Clinician], name: &str) -> Vec<&'a Clinician> {
    clinicians.iter().filter(|clinician| is_same_name(&clinician.name, name)).collect()
}

fn is_same_name(stored: &str, typed: &str) -> bool {
    stored.to_lowercase().split_whitespace().eq(typed.to_lowercase().split_whitespace())
}

fn passphrase(is_new: bool) -> Result<String, Failure> {
    if let Ok(given) = std::env::var(PASSPHRASE_VARIABLE) {
        return Ok(given);
    }
    let terminal = Term::stderr();
    if !terminal.is_term() {
        return Err(Failure::Input(format!(
            "There is no terminal to ask for the passphrase on. Put it in {PASSPHRASE_VARIABLE}."
        )));
    }
    let ask = |prompt: &str| {
        let typed = terminal.write_str(prompt).and_then(|()| terminal.read_secure_line());
        typed.map_err(|error| {
            Failure::Input(format!("The passphrase cannot be read: {error}. Put it in {PASSPHRASE_VARIABLE}."))
        })
    };
    let typed = ask(if is_new { "New passphrase: " } else { "Passphrase: " })?;
    if is_new && ask("The same again: ")? != typed {
        return Err(Failure::input("The two passphrases differ, so nothing was set. Try again."));
    }
    Ok(typed)
}
