//! What the benchmarks share: their options, and timing that stays meaningful on a busy machine.
#![allow(dead_code, reason = "no benchmark uses all of it")]

use std::env;
use std::fmt::Display;
use std::str::FromStr;
use std::time::Instant;

/// Linux reports CPU time to programs in hundredths of a second.
const CLOCK_TICKS_PER_S: f64 = 100.0;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub wall_s: f64,
    /// Over all threads. It is the wall time where the system does not say.
    pub cpu_s: f64,
}

impl Cost {
    /// Runs `work`, and adds what it took.
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (start, cpu_before) = (Instant::now(), cpu_s());
        let result = work();
        let wall_s = start.elapsed().as_secs_f64();
        self.wall_s += wall_s;
        self.cpu_s += cpu_s().zip(cpu_before).map_or(wall_s, |(after, before)| after - before);
        result
    }
}

fn cpu_s() -> Option<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    // User and system time are the 12th and 13th fields after the program's name.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    times.map(|field| Some(field.parse::<f64>().ok()? / CLOCK_TICKS_PER_S)).sum()
}

pub fn peak_memory_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok())
}

pub fn peak_memory_mb() -> String {
    peak_memory_kb().map_or("unknown".to_owned(), |kilobytes| format!("{} MB", kilobytes / 1024))
}

/// The cases whose names contain any word on the command line or, with no words, all of them.
pub fn selected<T>(cases: &[T], name: impl Fn(&T) -> &str) -> Result<Vec<&T>, String> {
    let words: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if let Some(word) = words.iter().find(|word| !cases.iter().any(|case| name(case).contains(*word))) {
        let names: Vec<_> = cases.iter().map(&name).collect();
        return Err(format!("No case has '{word}' in its name. The cases are: {}", names.join("; ")));
    }
    Ok(cases.iter().filter(|case| words.is_empty() || words.iter().any(|word| name(case).contains(word))).collect())
}

/// The value of an environment variable, or `usual` if it is not set.
pub fn setting<T: FromStr<Err: Display>>(name: &str, usual: T) -> Result<T, String> {
    env::var(name).map_or(Ok(usual), |text| text.parse().map_err(|error| format!("{name}={text}: {error}")))
}
