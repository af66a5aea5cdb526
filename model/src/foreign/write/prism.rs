//! A discrete-time Markov chain in the PRISM language, which Storm reads too.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{Snapshot, identifiers, one_line};
use crate::diagnostic::quoted;
use crate::ids::{Id, MachineId};
use crate::odds::Odds;

/// The built-in labels, and the keywords of PRISM and of Storm.
const RESERVED: &str = "init deadlock A C E F G I P R S U W X Pmax Pmin Rmax Rmin bool ceil clock const ctmc ctmdp \
    double dtmc endinit endinvariant endmodule endobservables endplayer endrewards endsystem false filter floor formula \
    func global int invariant label log ma max mdp min mod module nondeterministic observable observables of player \
    pomdp popta pow prob probabilistic pta rate rewards round smg stochastic system true atLeastOneOf atMostOneOf \
    exactlyOneOf out_of_bounds overlap_guards";
/// Storm recurses once for each `|` in a row, so a long list is bracketed in parts of this many.
const WIDEST_CHOICE: usize = 16;

pub fn prism(snapshot: &Snapshot<'_>, remarks: &mut Vec<String>) -> String {
    let Snapshot { machine, scope, chances, .. } = snapshot;
    let count = machine.states.len();
    // Two further states take in what inner machines never give back.
    let inner = machine.transitions.values().filter_map(|transition| transition.inner);
    let mut lost = BTreeMap::<MachineId, [f64; 2]>::new();
    for id in inner {
        lost.entry(id).or_insert_with(|| Odds::of(id, scope).map_or([0.0; 2], |odds| [odds.stuck, odds.forever]));
    }
    let loses_runs = lost.values().any(|lost| *lost != [0.0; 2]);
    let last = if loses_runs { count + 1 } else { count - 1 };
    let mut lines = vec![
        format!("// {}. {}", one_line(snapshot.name), snapshot.caption()),
        format!("dtmc\n\nmodule machine\n  s : [0..{last}] init {};", snapshot.start.index()),
    ];
    let mut moving = Vec::new();
    for (id, name, state) in machine.states.iter() {
        let mut onward = IndexMap::<usize, f64>::new();
        for exit in &state.exits {
            let (transition, chance) = (&machine.transitions[*exit], chances[exit.index()].unwrap_or(0.0));
            let [stuck, forever] = transition.inner.map_or([0.0; 2], |id| lost[&id]);
            let shares = [(transition.to.index(), 1.0 - stuck - forever), (count, stuck), (count + 1, forever)];
            for (to, share) in shares.into_iter().filter(|(_, share)| chance * share > 0.0) {
                *onward.entry(to).or_default() += chance * share;
            }
        }
        let update = |(to, chance): (&usize, &f64)| format!("{:?}:(s'={to})", chance.min(1.0));
        let (updates, remark) = match (onward.is_empty(), state.is_end) {
            (true, true) => ("true".to_owned(), " (an end)"),
            (true, false) => ("true".to_owned(), " (stuck)"),
            (false, _) => (onward.iter().map(update).collect::<Vec<_>>().join(" + "), ""),
        };
        moving.extend((!onward.is_empty()).then_some(id.index()));
        lines.push(format!("\n  // {}{remark}\n  [] s={} -> {updates};", one_line(name), id.index()));
    }
    if loses_runs {
        lines.push(format!("\n  // Stuck ({count}) or going on for ever ({last}) in a machine that this one runs."));
        lines.push(format!("  [] s>={count} -> true;"));
    }
    lines.push("endmodule\n".to_owned());
    lines.extend(labels(snapshot, remarks));
    lines.push(format!("\nrewards \"steps\"\n  {} : 1;\nendrewards\n", any_of(&moving)));
    lines.join("\n")
}

fn labels(snapshot: &Snapshot<'_>, remarks: &mut Vec<String>) -> Vec<String> {
    let mut tagged = IndexMap::<&str, Vec<usize>>::new();
    for (id, _, state) in snapshot.machine.states.iter() {
        let tags = state.tags.iter().filter(|tag| &***tag != "init");
        tags.for_each(|tag| tagged.entry(tag).or_default().push(id.index()));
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

/// Holds in exactly these states, which are in order.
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
