//! Timing that stays meaningful on a busy machine.
#![allow(dead_code, reason = "no benchmark uses all of it")]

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
