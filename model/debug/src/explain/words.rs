use mien_base::percent::{self, Precision};
use mien_base::time::{Tick, seconds};
use mien_program::defs::expr::shown;
use mien_sim::trace::{Clause, GoalRefusal};

/// Formats a number to three decimals, without trailing zeros.
pub(super) fn number(value: f64) -> String {
    shown(value, 3)
}

/// Formats a chance as a percentage with one decimal, which is left out if it is 0.
pub(super) fn percent(chance: f64) -> String {
    percent::percent(chance, Precision::Decimals(1)).replace(".0%", "%")
}

pub(super) fn failed(clause: &Clause) -> String {
    tested(clause, "failed", "never")
}

pub(super) fn held(clause: &Clause) -> String {
    tested(clause, "held", "always")
}

fn tested(Clause { clause, values }: &Clause, verb: &str, how_often: &str) -> String {
    let reading = |(name, value, is_truth): &(String, f64, bool)| match is_truth {
        true => format!("{name} was {}", *value != 0.0),
        false => format!("{name} was {}", number(*value)),
    };
    match &values[..] {
        [] => format!("“{clause}” is {how_often} true"),
        [only] if only.0 == *clause => reading(only),
        values => format!("“{clause}” {verb}, as {}", values.iter().map(reading).collect::<Vec<_>>().join(" and ")),
    }
}

pub(super) fn refused(refusal: &GoalRefusal, now: Tick) -> String {
    match refusal {
        GoalRefusal::BarredUntil(Tick::MAX) => "it is done only once".to_owned(),
        GoalRefusal::BarredUntil(until) => {
            format!("it ended too lately, and could not be repeated for {:.1} s more", seconds(until - now))
        }
        GoalRefusal::Unwanted(failed_clause) => {
            format!("it holds only while its condition does, and {}", failed(failed_clause))
        }
        GoalRefusal::Full(limit) => format!("they hold at most {limit} goals, and none mattered less"),
    }
}
