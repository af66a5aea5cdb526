//! A discrete-time Markov chain that has a machine's odds, or the reason why there is none.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use mien_analysis::forecasts::{StateSpace, Unfolding};
use mien_analysis::odds::{Odds, representable_chances};
use mien_analysis::stay::Stay;
use mien_base::ids::{Id, Name, StateId};
use mien_base::limits::written;
use mien_json::diagnostic::quoted;
use mien_program::defs::expr::{ExprRole, Var};
use mien_program::defs::machine::State;

use super::MachineExport;

const MAX_UNFOLDED: usize = 100_000;
const TOO_FAR_APART: &str =
    "The weights of one state lie so far apart that a chance cannot be written. Bring them closer together.";

/// The first rows are the machine's states, in their order.
pub struct Dtmc {
    pub start: usize,
    pub rows: Vec<DtmcRow>,
}

pub struct DtmcRow {
    pub title: String,
    /// Missing within an inner machine.
    pub state: Option<StateId>,
    /// The chance of each next row. Empty where runs stop.
    pub onward: IndexMap<usize, f64>,
}

impl Dtmc {
    pub fn of(snapshot: &MachineExport<'_>) -> Result<Self, String> {
        let MachineExport { scope, dependencies, .. } = snapshot;
        // To give a value is to ask for the odds with it held still.
        for held in dependencies.held.iter().filter(|held| scope.given(held.var).is_none()) {
            if let Some(changer) = held.changers.iter().find(|changer| changer.is_within_run()) {
                let remedy = match held.var {
                    Var::Trait(ExprRole::Me, _) => "Export it as DOT, Mermaid or SVG instead",
                    _ => "To leave that out, give it a value, under the machine's \"assume\" or with --set",
                };
                let name = quoted(&held.name);
                return Err(format!(
                    "The odds rest on {name}, which {changer} changes in a way that a Markov chain cannot hold. {remedy}."
                ));
            }
        }
        if dependencies.is_self_changing() { Self::unfolded(snapshot) } else { Self::plain(snapshot) }
    }

    fn plain(snapshot: &MachineExport<'_>) -> Result<Self, String> {
        let MachineExport { machine, scope, .. } = snapshot;
        let (count, (offers, raised)) = (machine.states.len(), representable_chances(machine, scope));
        if !raised.offers.is_empty() {
            return Err(TOO_FAR_APART.to_owned());
        }
        let mut inner_shares = BTreeMap::new();
        for id in machine.transitions.values().filter_map(|transition| transition.inner) {
            if inner_shares.contains_key(&id) {
                continue;
            }
            let odds = Odds::of(id, scope).filter(|odds| odds.is_exact).ok_or_else(|| {
                let name = quoted(scope.program.machines.name(id));
                format!("The machine {name}, which this one runs, has no exact odds. Export that one by itself.")
            })?;
            inner_shares.insert(id, [odds.ending(), odds.stuck, odds.forever]);
        }
        let (mut rows, mut offers) = (Vec::new(), offers.into_iter().peekable());
        for (id, name, state) in machine.states.iter() {
            let mut onward = IndexMap::new();
            while let Some(offer) = offers.next_if(|offer| offer.state == id) {
                let (transition, chance) = (&machine.transitions[offer.transition], offer.chance);
                let shares = transition.inner.map_or([1.0, 0.0, 0.0], |id| inner_shares[&id]);
                let ways = [transition.to.index(), count, count + 1].into_iter().zip(shares);
                for (to, share) in ways.filter(|(_, share)| chance * share > 0.0) {
                    *onward.entry(to).or_default() += chance * share;
                }
            }
            rows.push(DtmcRow::new(name, state, Some(id), onward));
        }
        // Two further states take in what inner machines never give back.
        if inner_shares.values().any(|[_, stuck, forever]| stuck + forever > 0.0) {
            let title = |fate| format!("{fate} in a machine that this one runs");
            let lost = |fate| DtmcRow { title: title(fate), state: None, onward: IndexMap::new() };
            rows.extend(["Stuck", "Going on for ever"].map(lost));
        }
        Ok(Self { start: snapshot.start.index(), rows })
    }

    fn unfolded(snapshot: &MachineExport<'_>) -> Result<Self, String> {
        let MachineExport { machine, scope, dependencies, .. } = snapshot;
        let space = StateSpace::of(snapshot.id, (scope, dependencies), Unfolding::AsWeighed, MAX_UNFOLDED);
        let space = space.filter(|space| space.is_complete).ok_or_else(|| {
            format!(
                "The machine changes {}, and its chain would have more than {} states. Bound what it changes, as with \
                 a fact's \"range\", or use its sampled odds.",
                dependencies.quoted_changes(),
                written(MAX_UNFOLDED)
            )
        })?;
        // The first node in each state takes that state's number.
        let (mut is_taken, mut next) = (vec![false; machine.states.len()], machine.states.len()..);
        let numbers = space.nodes.iter().filter_map(|node| {
            let own = node.own_state().map(Id::index);
            own.filter(|&own| !std::mem::replace(&mut is_taken[own], true)).or_else(|| next.next())
        });
        let numbers: Vec<_> = numbers.collect();

        let unreached = |(id, name, _): (StateId, &Name, _)| {
            (id.index(), DtmcRow { title: format!("{name} (never reached)"), state: Some(id), onward: IndexMap::new() })
        };
        let mut rows: BTreeMap<_, _> = machine.states.iter().map(unreached).collect();
        let (machines, mut stay) = (&scope.program.machines, Stay::default());
        for (node, &number) in space.nodes.iter().zip(&numbers) {
            let (id, state) = node.innermost();
            stay.weigh(&machines[id], state, &node.run);
            let mut onward = IndexMap::new();
            for exit in &node.exits {
                let chance =
                    stay.ways()[exit.position].chance().filter(|chance| chance.is_normal()).ok_or(TOO_FAR_APART)?;
                *onward.entry(numbers[exit.to]).or_default() += exit.share * chance;
            }
            let within = node.own_state().is_none().then(|| format!(" in {}", machines.name(id)));
            let changes = Some(node.run.describe()).filter(|it| !it.is_empty()).map(|it| format!(": {it}"));
            let title =
                [machines[id].states.name(state).to_string(), within.unwrap_or_default(), changes.unwrap_or_default()];
            rows.insert(number, DtmcRow::new(&title.concat(), &machines[id].states[state], node.own_state(), onward));
        }
        Ok(Self { start: numbers[0], rows: rows.into_values().collect() })
    }
}

impl DtmcRow {
    fn new(title: &str, of: &State, state: Option<StateId>, onward: IndexMap<usize, f64>) -> Self {
        let fate = match (onward.is_empty(), of.is_end) {
            _ if of.is_parent => " (a parent: runs are only ever in the states within it)",
            (true, true) => " (an end)",
            (true, false) => " (stuck)",
            (false, _) => "",
        };
        Self { title: format!("{title}{fate}"), state, onward }
    }
}
