//! Moves weights and tunable numbers until scenes meet their targets.

use std::path::Path;
use std::sync::Arc;

use mien_base::progress::Progress;
use mien_json::Edit;
use mien_program::compile::{SceneTarget, compile};
use mien_program::defs::Program;

use super::check::next_batch;
use super::estimate::{Estimate, FEWEST_OF_A_KIND, Weighted};
use super::even_draws::EvenDraw;
use super::last_draws::nearest_cause;
use super::numbers::{TunableNumber, runs};
use super::sample::{Sample, factors};
use super::sampler::Sampler;
use super::step::{Gap, Lever, moves};
use super::weights::{WeightSite, WeightTable};

const MAX_ROUNDS: usize = 80;
/// The search ends once every figure is known to this share of what its target allows.
const PRECISION: f64 = 0.27;
/// It is given up after this many steps that bring the targets no nearer, or this many runs that show no way to step.
const MAX_IDLE_STEPS: usize = 8;
const MAX_IDLE_RUNS: usize = 600;
/// Slopes only hold nearby, so no step multiplies a weight by more than about 10.
const LONGEST_STEP: f64 = 2.3;
/// No weight ends up more than about a hundred million times larger or smaller.
const FURTHEST_SHIFT: f64 = 18.5;
/// From this chance on, nearly every run has a hit.
const SATURATED: f64 = 0.9;
/// In standard errors.
const CLEARLY_OFF: f64 = 1.5;
const RIVAL_COST: f64 = 30.0;
const RUNS_BEFORE_RIVALS: usize = 100;
/// A tunable number is tried this share of its range away, with this many runs.
const PROBE_STEP: f64 = 0.3;
const HALVINGS: usize = 10;
const PROBE_RUNS: usize = 32;

pub(crate) struct Search<'a> {
    pub program: &'a Arc<Program>,
    pub targets: &'a [SceneTarget],
    /// The only file that may change.
    pub only: Option<&'a Path>,
    /// Each search of one tuning has seeds of its own.
    pub attempt: u64,
    pub most_seeds: usize,
    /// Is told each target's figure, whenever they have come nearer.
    pub interim: &'a dyn Fn(&[Option<f64>]),
}

pub(crate) struct SearchResult {
    pub program: Arc<Program>,
    pub moved: Vec<WeightSite>,
    /// Whether it ended with every target met, as far as its own runs show.
    pub has_converged: bool,
}

/// A value for everything that may move.
#[derive(Clone)]
struct Point {
    shifts: Vec<f64>,
    /// Where each tunable number is in its range.
    places: Vec<f64>,
}

struct SearchState<'a> {
    search: &'a Search<'a>,
    table: &'a WeightTable,
    numbers: &'a [TunableNumber],
    point: Point,
    sampler: Sampler<'a>,
    samplers_made: u64,
    /// For each tunable number, how much each gap falls over its whole range. Empty until it is measured.
    number_slopes: Vec<Vec<f64>>,
}

impl<'a> Search<'a> {
    pub fn run(&self, progress: Progress<'_>) -> Option<SearchResult> {
        let mut even = EvenDraw::all(self.program);
        even.retain(|draw| self.may_edit(draw.file));
        let program = &EvenDraw::weighted(self.program, &even);
        let (search, table) = (&Search { program, ..*self }, WeightTable::of(program));
        let numbers = TunableNumber::all(&self.program.source, |file| self.may_edit(file));
        let point =
            Point { shifts: vec![0.0; table.len()], places: numbers.iter().map(TunableNumber::start).collect() };
        let sampler = search.sampler(&table, &numbers, &point.places, 1);
        let mut state = SearchState {
            search,
            table: &table,
            numbers: &numbers,
            point,
            sampler,
            samplers_made: 1,
            number_slopes: Vec::new(),
        };
        let has_converged = state.descend(progress)?;
        let Point { shifts, places } = &state.point;
        let weights = table.sites.iter().zip(shifts).flat_map(|(site, &shift)| site.edits(shift, 3));
        let moved = table.sites.iter().zip(shifts).filter(|(_, shift)| **shift != 0.0).map(|(site, _)| site.clone());
        let moved: Vec<WeightSite> = moved.collect();
        let bases = even.iter().filter(|draw| moved.iter().any(|site| draw.has(site))).flat_map(EvenDraw::edits);
        let edited = self.program.source.edited(bases).edited(weights.chain(number_edits(&numbers, places)));
        Some(SearchResult { program: compile(&edited).program, moved, has_converged })
    }

    /// Runs with other numbers cannot be reweighted, so each set of them starts afresh, with the seeds of its `serial`.
    fn sampler(&self, table: &'a WeightTable, numbers: &[TunableNumber], places: &[f64], serial: u64) -> Sampler<'a> {
        let program = compile(&self.program.source.edited(number_edits(numbers, places))).program;
        let mut sampler = Sampler::new(program, table, self.targets, ((self.attempt + 1) << 44) + (serial << 32));
        sampler.tilts_never = true;
        sampler
    }

    fn may_edit(&self, file: &Path) -> bool {
        self.only.is_none_or(|only| only == file)
    }
}

impl<'a> SearchState<'a> {
    /// How far one number can go from `places` toward `to`, before the project has an error.
    fn furthest(&self, places: &[f64], index: usize, to: f64) -> f64 {
        let is_sound = |place: f64| {
            let mut places = places.to_vec();
            places[index] = place;
            runs(&self.search.program.source.edited(number_edits(self.numbers, &places)))
        };
        let (mut good, mut bad) = (places[index], self.numbers[index].nearest(to));
        if is_sound(bad) {
            return bad;
        }
        for _ in 0..HALVINGS {
            let middle = self.numbers[index].nearest((good + bad) / 2.0);
            *if is_sound(middle) { &mut good } else { &mut bad } = middle;
        }
        good
    }

    fn sampler_at(&mut self, places: &[f64]) -> Sampler<'a> {
        self.samplers_made += 1;
        self.search.sampler(self.table, self.numbers, places, self.samplers_made)
    }

    /// Returns whether the targets were met. If not, the point is the nearest that was found.
    fn descend(&mut self, progress: Progress<'_>) -> Option<bool> {
        let all: Vec<usize> = (0..self.search.targets.len()).collect();
        let (mut best, mut idle_steps, mut idle_runs) = ((f64::INFINITY, self.point.clone()), 0, 0);
        let mut was_best_saturated = false;
        for _ in 0..MAX_ROUNDS {
            let count = next_batch(2 * idle_runs);
            self.sampler.extend(&all, &self.point.shifts, count, progress)?;
            idle_runs += count;
            let gaps = gaps(&self.sampler, &self.point.shifts);
            let known = || gaps.iter().flatten();
            let distance =
                known().map(|gap| gap.size.powi(2)).sum::<f64>() + 1e6 * (gaps.len() - known().count()) as f64;
            let is_saturated = all.iter().any(|&index| self.is_saturated(index));
            // The distance of a saturated point is only the least that it can be.
            let is_nearer = distance < 0.9 * best.0 || was_best_saturated && !is_saturated;
            if is_nearer {
                (best, was_best_saturated) = ((distance, self.point.clone()), is_saturated);
                (self.search.interim)(&Vec::from_iter(gaps.iter().map(|gap| gap.map(|gap| gap.figure))));
            }
            let is_spent =
                self.sampler.plain_runs() >= self.search.most_seeds || all.iter().any(|&it| self.sampler.is_full(it));
            let is_near = known().count() == gaps.len() && known().all(|gap| gap.size.abs() <= 1.0);
            if is_near && (is_spent || known().all(|gap| gap.standard_error <= PRECISION)) {
                // The last correction is small, so the slopes hold for it.
                if known().any(|gap| gap.size.abs() > 0.15) {
                    self.step(&gaps, true, progress)?;
                }
                return Some(true);
            }
            let is_off =
                |gap: &Option<Gap>| gap.is_none_or(|gap| gap.size.abs() > (CLEARLY_OFF * gap.standard_error).max(0.8));
            if is_saturated || gaps.iter().any(is_off) {
                if self.step(&gaps, false, progress)? {
                    idle_steps = if is_nearer || is_saturated { 0 } else { idle_steps + 1 };
                    idle_runs = 0;
                } else if idle_runs >= MAX_IDLE_RUNS {
                    break;
                }
            }
            if idle_steps >= MAX_IDLE_STEPS || is_spent {
                break;
            }
        }
        self.point = best.1;
        Some(false)
    }

    fn may_move(&self, site: &WeightSite) -> bool {
        !site.is_locked && self.search.may_edit(&site.file)
    }

    fn room(&self, site: usize) -> [f64; 2] {
        let is_free = self.may_move(&self.table.sites[site]);
        [-FURTHEST_SHIFT, FURTHEST_SHIFT].map(|end| if is_free { end - self.point.shifts[site] } else { 0.0 })
    }

    /// Whether nearly every run with the present weights has a hit, where fewer should. There are then too few misses to
    /// show a slope.
    fn is_saturated(&self, index: usize) -> bool {
        let (target, factors) = (&self.search.targets[index], factors(&self.point.shifts));
        let made = self.sampler.samples[index].made_with(&factors);
        let (runs, misses) = (made.clone().count(), made.filter(|run| !run.is_hit()).count());
        let chance = 1.0 - misses as f64 / runs as f64;
        target.measure.is_chance()
            && misses < FEWEST_OF_A_KIND
            && chance >= SATURATED
            && Estimate::counted(chance, runs as f64).interval(CLEARLY_OFF)[0] > target.wanted + target.within
    }

    /// Returns whether anything moved. The `last` step is not followed by runs.
    fn step(&mut self, gaps: &[Option<Gap>], is_last: bool, progress: Progress<'_>) -> Option<bool> {
        let factors = factors(&self.point.shifts);
        for index in (0..gaps.len()).filter(|&index| !is_last && self.is_saturated(index)) {
            let has_room = |site: usize, sign: f64| self.room(site)[usize::from(sign < 0.0)].abs() >= LONGEST_STEP;
            if let Some((site, sign)) = nearest_cause(&self.sampler.samples[index], &factors, has_room) {
                self.point.shifts[site] -= sign * LONGEST_STEP;
                return Some(true);
            }
        }
        if !is_last && self.number_slopes.len() < self.numbers.len() {
            self.measure_numbers(gaps, progress)?;
        }
        let sizes: Vec<f64> = gaps.iter().map(|gap| gap.map_or(0.0, |gap| gap.size)).collect();
        let moves = moves(&sizes, &self.levers(gaps, &factors));
        let (weight_moves, number_moves) = moves.split_at(self.table.len());
        let longest = weight_moves.iter().fold(0.0, |longest: f64, size| longest.max(size.abs()));
        let share = (LONGEST_STEP / longest).min(1.0);
        self.point.shifts.iter_mut().zip(weight_moves).for_each(|(shift, size)| *shift += share * size);
        let mut places = self.point.places.clone();
        for (index, size) in number_moves.iter().enumerate().filter(|(_, size)| **size != 0.0) {
            places[index] = self.furthest(&places, index, places[index] + share * size);
        }
        let travel = places.iter().zip(&self.point.places).map(|(new, old)| (new - old).abs()).fold(0.0, f64::max);
        if travel > 0.0 {
            self.sampler = self.sampler_at(&places);
            self.point.places = places;
        }
        if travel > PROBE_STEP / 2.0 || longest > LONGEST_STEP / 2.0 {
            self.number_slopes.clear();
        }
        Some(longest > 1e-3 || travel > 0.0)
    }

    /// The options, and then the tunable numbers whose slopes are known.
    fn levers(&self, gaps: &[Option<Gap>], factors: &[f64]) -> Vec<Lever> {
        let lever = |site| Lever { slopes: vec![0.0; gaps.len()], cost: 0.0, room: self.room(site) };
        let mut levers: Vec<Lever> = (0..self.table.len()).map(lever).collect();
        for (row, ((target, sample), gap)) in
            self.search.targets.iter().zip(&self.sampler.samples).zip(gaps).enumerate()
        {
            let Some((weighted, gap)) = Weighted::new(sample, target.measure, factors).zip(*gap) else { continue };
            for ((lever, slope), shift) in levers.iter_mut().zip(weighted.slopes(0)).zip(&self.point.shifts) {
                // An option that has been moved already is moved again sooner than another.
                let has_moved = *shift != 0.0;
                if slope.is_clear() || has_moved && slope.value.abs() > 1.5 * slope.standard_error {
                    lever.slopes[row] = slope.value * gap.per_unit;
                }
                lever.cost = lever.cost.max((1.0 + slope.information) * if has_moved { 0.2 } else { 1.0 });
            }
        }
        // Moving what leads to a result changes less else than moving all that competes with it. A rival waits until there
        // are enough runs to show such an option.
        let is_early = self.sampler.plain_runs() < RUNS_BEFORE_RIVALS;
        for (lever, &shift) in levers.iter_mut().zip(&self.point.shifts) {
            if lever.slopes.iter().all(|&slope| slope <= 0.0) {
                lever.cost *= RIVAL_COST;
                lever.room = if is_early && shift == 0.0 { [0.0; 2] } else { lever.room };
            }
        }
        // A number costs least, since the designer has offered it.
        let places = &self.point.places;
        levers.extend(self.number_slopes.iter().enumerate().map(|(index, slopes)| {
            let room = [0.0, 1.0].map(|end| self.furthest(places, index, end) - places[index]);
            Lever { slopes: slopes.clone(), cost: 0.01, room: [room[0].min(0.0), room[1].max(0.0)] }
        }));
        levers
    }

    /// Tries each number nearby and, if that shows nothing, at the ends of its range.
    fn measure_numbers(&mut self, gaps: &[Option<Gap>], progress: Progress<'_>) -> Option<()> {
        let all: Vec<usize> = (0..gaps.len()).collect();
        for index in 0..self.numbers.len() {
            let from = self.point.places[index];
            let (near, far) =
                if from > 0.5 { (from - PROBE_STEP, [0.0, 1.0]) } else { (from + PROBE_STEP, [1.0, 0.0]) };
            let mut slopes = vec![0.0; gaps.len()];
            for to in [near, far[0], far[1]]
                .map(|to| self.furthest(&self.point.places, index, to))
                .into_iter()
                .filter(|&to| to != from)
            {
                let mut places = self.point.places.clone();
                places[index] = to;
                let mut sampler = self.sampler_at(&places);
                sampler.extend(&all, &self.point.shifts, PROBE_RUNS, progress)?;
                for ((slope, here), there) in slopes.iter_mut().zip(gaps).zip(self::gaps(&sampler, &self.point.shifts))
                {
                    let Some((here, there)) = here.zip(there) else { continue };
                    if (here.size - there.size).abs() > 2.5 * libm::hypot(here.standard_error, there.standard_error) {
                        *slope = (here.size - there.size) / (to - from);
                    }
                }
                if slopes.iter().any(|&slope| slope != 0.0) {
                    break;
                }
            }
            self.number_slopes.push(slopes);
        }
        Some(())
    }
}

fn number_edits<'a>(numbers: &'a [TunableNumber], places: &[f64]) -> Vec<(&'a Path, Edit)> {
    numbers.iter().zip(places).filter_map(|(number, &place)| number.edit(place)).collect()
}

/// One for each target, unless there is nothing to measure.
fn gaps(sampler: &Sampler<'_>, shifts: &[f64]) -> Vec<Option<Gap>> {
    let factors = factors(shifts);
    let gap = |(target, sample): (&SceneTarget, &Sample)| {
        Weighted::new(sample, target.measure, &factors).map(|weighted| Gap::of(target, &weighted.estimate))
    };
    sampler.targets.iter().zip(&sampler.samples).map(gap).collect()
}
