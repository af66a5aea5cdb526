//! A discrete-time Markov chain in the PRISM language, which Storm reads too.

use indexmap::IndexMap;
use mien_json::diagnostic::quoted;

use super::dtmc::{Dtmc, DtmcRow};
use super::{MachineExport, identifiers, one_line};

/// The built-in labels, and the keywords of PRISM and of Storm.
const RESERVED: &str = "init deadlock A C E F G I P R S U W X Pmax Pmin Rmax Rmin bool ceil clock const ctmc ctmdp \
    double dtmc endinit endinvariant endmodule endobservables endplayer endrewards endsystem false filter floor formula \
    func global int invariant label log ma max mdp min mod module nondeterministic observable observables of player \
    pomdp popta pow prob probabilistic pta rate rewards round smg stochastic system true atLeastOneOf atMostOneOf \
    exactlyOneOf out_of_bounds overlap_guards";
/// Storm recurses once for each consecutive `|`, so a long list is bracketed in groups of this size.
const WIDEST_CHOICE: usize = 16;

/// Fails, with the reason and the way out, where the chain would not have the machine's odds.
pub fn prism(snapshot: &MachineExport<'_>, remarks: &mut Vec<String>) -> Result<String, String> {
    let Dtmc { start, rows } = Dtmc::of(snapshot)?;
    let count = snapshot.machine.states.len();
    if snapshot.dependencies.is_self_changing() && rows.len() > count {
        remarks.push(format!(
            "The machine changes {}, so a state has a value of s for each way that things can stand in it, the further \
             ones from {count} on. An end has only one, and a tag's label holds in all.",
            snapshot.dependencies.quoted_changes()
        ));
    }
    let mut lines = vec![format!("// {}. {}", one_line(snapshot.name), snapshot.caption())];
    lines.extend(remarks.iter().map(|remark| format!("// {}", one_line(remark))));
    lines.push(format!("dtmc\n\nmodule machine\n  s : [0..{}] init {start};", rows.len() - 1));
    for (number, row) in rows.iter().enumerate() {
        let update = |(to, chance): (&usize, &f64)| format!("{:?}:(s'={to})", chance.min(1.0));
        let updates = row.onward.iter().map(update).collect::<Vec<_>>().join(" + ");
        let updates = if updates.is_empty() { "true" } else { &updates };
        lines.push(format!("\n  // {}\n  [] s={number} -> {updates};", one_line(&row.title)));
    }
    lines.push("endmodule\n".to_owned());
    lines.extend(labels(snapshot, &rows, remarks));
    let moving: Vec<_> =
        (0..rows.len()).filter(|&at| rows[at].state.is_some() && !rows[at].onward.is_empty()).collect();
    lines.push(format!("\nrewards \"steps\"\n  {} : 1;\nendrewards\n", any_of(&moving)));
    Ok(lines.join("\n"))
}

fn labels(snapshot: &MachineExport<'_>, rows: &[DtmcRow], remarks: &mut Vec<String>) -> Vec<String> {
    let mut tagged = IndexMap::<&str, Vec<usize>>::new();
    for (number, row) in rows.iter().enumerate() {
        // A parent's name and tags hold in the states within it.
        let machine = snapshot.machine;
        let tags = row.state.into_iter().flat_map(|state| machine.lineage(state)).flat_map(|id| {
            machine.states[id].tags.iter().chain(machine.states[id].is_parent.then(|| machine.states.name(id)))
        });
        tags.filter(|tag| &***tag != "init").for_each(|tag| tagged.entry(tag).or_default().push(number));
    }
    let is_reserved = |name: &str| RESERVED.split_whitespace().any(|word| word == name);
    let names = identifiers(&tagged.keys().copied().collect::<Vec<_>>(), is_reserved);
    let label = |((tag, states), name): ((&str, Vec<usize>), String)| {
        let line = format!("label \"{name}\" = {};", any_of(&states));
        if name == tag {
            return line;
        }
        remarks.push(format!("The tag {} is the label \"{name}\".", quoted(tag)));
        format!("// The tag {}\n{line}", one_line(tag))
    };
    tagged.into_iter().zip(names).map(label).collect()
}

/// A PRISM condition that holds in exactly these states, which must be sorted.
fn any_of(states: &[usize]) -> String {
    let runs = states.chunk_by(|a, b| b - a <= 1).map(|run| match (run[0], run[run.len() - 1]) {
        (first, last) if first == last => format!("s={first}"),
        (first, last) => format!("(s>={first} & s<={last})"),
    });
    let mut terms: Vec<String> = runs.collect();
    while terms.len() > WIDEST_CHOICE {
        terms = terms.chunks(WIDEST_CHOICE).map(|part| format!("({})", part.join(" | "))).collect();
    }
    if terms.is_empty() { "false".to_owned() } else { terms.join(" | ") }
}
