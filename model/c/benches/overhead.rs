//! What the C interface adds to a tick of 1,000 characters: the same game through the shared library's exported
//! functions, and in Rust. In each tick, everyone's step and bearing are read, and everyone is placed.

// The library is named `mien` for the sake of its file, and is not the program of that name.
extern crate mien as libmien;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::error::Error;
use std::ffi::{CString, c_char};
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};
use std::time::Instant;

use libloading::Library;
use libmien::{mien_bearing, mien_character, mien_game, mien_project, mien_status, mien_step};
use mien_model::host::{Character, Game, Options, Project, StepId};

const SQUARE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../projects/square");
const PEOPLE: usize = 1000;
/// The square's own density.
const SPACING_M: f64 = 8.0;
const TICK_S: f64 = 1.0 / 30.0;
/// Until people have begun to meet.
const WARM_UP: u64 = 600;
/// The two take turns, so that a busy spell slows both. A turn is long enough for the caches to be its own.
const TURNS: u64 = 120;
const TURN: u64 = 15;
/// Every walk arrives after this many ticks.
const WALK: u64 = 90;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// What a game does in a frame.
trait Face {
    fn advance(&mut self);
    /// Gives the step that the game must end, if there is one, and the speed.
    fn read(&mut self, index: usize) -> (Option<u64>, f64);
    fn finish(&mut self, index: usize, step_id: u64);
    fn place(&mut self, index: usize, position_m: [f64; 2], facing_deg: f64);
}

struct InRust(Game, Vec<Character>);

struct InC {
    game: *mut mien_game,
    people: Vec<mien_character>,
    advance: unsafe extern "C" fn(*mut mien_game, f64, *mut u32) -> mien_status,
    step: unsafe extern "C" fn(*mut mien_game, mien_character, *mut mien_step, usize) -> mien_status,
    bearing: unsafe extern "C" fn(*mut mien_game, mien_character, *mut mien_bearing, usize) -> mien_status,
    finish: extern "C" fn(*mut mien_game, mien_character, u64) -> mien_status,
    place: extern "C" fn(*mut mien_game, mien_character, f64, f64, f64) -> mien_status,
}

/// People pace up and down their own stretch of ground.
struct World<F> {
    face: F,
    tick: u64,
    walked_m: Vec<f64>,
}

fn main() -> Outcome<()> {
    let (mut rust, mut c) = (World::new(InRust::new()?), World::new(InC::new()?));
    _ = (rust.ms_a_tick(WARM_UP), c.ms_a_tick(WARM_UP));
    let turns: Vec<_> = (0..TURNS).map(|_| (rust.ms_a_tick(TURN), c.ms_a_tick(TURN))).collect();
    assert!(
        rust.walked_m == c.walked_m && rust.walked_m.iter().sum::<f64>() > 0.0,
        "the games differ, or nobody walked"
    );

    let median = |of: fn(&(f64, f64)) -> f64| {
        let mut values: Vec<_> = turns.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    println!("{PEOPLE} characters; medians of {TURNS} turns of {TURN} ticks");
    println!("in Rust: {:.3} ms a tick", median(|(rust, _)| *rust));
    println!("in C:    {:.3} ms a tick", median(|(_, c)| *c));
    println!("the C interface adds {:.1}%", median(|(rust, c)| (c / rust - 1.0) * 100.0));
    Ok(())
}

impl<F: Face> World<F> {
    fn new(face: F) -> Self {
        Self { face, tick: 0, walked_m: vec![0.0; PEOPLE] }
    }

    fn ms_a_tick(&mut self, ticks: u64) -> f64 {
        let start = Instant::now();
        (0..ticks).for_each(|_| self.frame());
        start.elapsed().as_secs_f64() * 1000.0 / ticks as f64
    }

    fn frame(&mut self) {
        for (index, walked_m) in self.walked_m.iter_mut().enumerate() {
            match self.face.read(index) {
                (Some(step_id), _) if (self.tick + index as u64).is_multiple_of(WALK) => {
                    self.face.finish(index, step_id)
                }
                (Some(_), speed_m_per_s) => *walked_m += speed_m_per_s * TICK_S,
                (None, _) => {}
            }
            let along_m = (*walked_m + index as f64 * 3.7) % (4.0 * SPACING_M) - 2.0 * SPACING_M;
            let [east, south] = [index % 32, index / 32].map(|cell| cell as f64 * SPACING_M);
            self.face.place(index, [east + along_m.abs(), south], if along_m < 0.0 { 180.0 } else { 0.0 });
        }
        self.face.advance();
        self.tick += 1;
    }
}

impl InRust {
    fn new() -> Outcome<Self> {
        let mut game = Game::new(&Project::load(SQUARE)?, &Options::seeded(1))?;
        let people = (0..PEOPLE).map(|index| game.add(&index.to_string(), "citizen")).collect::<Result<_, _>>()?;
        Ok(Self(game, people))
    }
}

impl Face for InRust {
    fn advance(&mut self) {
        self.0.advance(TICK_S).expect("a tick");
    }

    fn read(&mut self, index: usize) -> (Option<u64>, f64) {
        let step = black_box(self.0.step(self.1[index]).expect("a step"));
        let bearing = black_box(self.0.bearing(self.1[index]).expect("a bearing"));
        (step.filter(|step| !step.action.is_timed()).map(|step| step.id.to_bits()), bearing.speed_m_per_s)
    }

    fn finish(&mut self, index: usize, step_id: u64) {
        self.0.finish(self.1[index], StepId::from_bits(step_id)).expect("an end");
    }

    fn place(&mut self, index: usize, position_m: [f64; 2], facing_deg: f64) {
        self.0.place(self.1[index], position_m, facing_deg).expect("a place");
    }
}

impl InC {
    fn new() -> Outcome<Self> {
        type Load = unsafe extern "C" fn(*const c_char, *mut *mut mien_project) -> mien_status;
        type New = unsafe extern "C" fn(*const mien_project, u64, *const c_char, *mut *mut mien_game) -> mien_status;
        type Add =
            unsafe extern "C" fn(*mut mien_game, *const c_char, *const c_char, *mut mien_character) -> mien_status;
        // Cargo builds it beside this program. It is never unloaded, since it keeps threads.
        let path = std::env::current_exe()?.with_file_name(format!("{DLL_PREFIX}mien{DLL_SUFFIX}"));
        let (mut project, mut game, mut people) = (null_mut(), null_mut(), vec![0; PEOPLE]);
        unsafe {
            let library = Box::leak(Box::new(Library::new(path)?));
            check(library.get::<Load>(b"mien_project_load")?(CString::new(SQUARE)?.as_ptr(), &mut project));
            check(library.get::<New>(b"mien_game_new")?(project, 1, null(), &mut game));
            for (index, added) in people.iter_mut().enumerate() {
                let name = CString::new(index.to_string())?;
                check(library.get::<Add>(b"mien_game_add")?(game, name.as_ptr(), c"citizen".as_ptr(), added));
            }
            Ok(Self {
                game,
                people,
                advance: *library.get(b"mien_game_advance")?,
                step: *library.get(b"mien_game_step")?,
                bearing: *library.get(b"mien_game_bearing")?,
                finish: *library.get(b"mien_game_finish")?,
                place: *library.get(b"mien_game_place")?,
            })
        }
    }
}

impl Face for InC {
    fn advance(&mut self) {
        check(unsafe { (self.advance)(self.game, TICK_S, null_mut()) });
    }

    fn read(&mut self, index: usize) -> (Option<u64>, f64) {
        let (mut step, mut bearing) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        let (step, bearing) = unsafe {
            check((self.step)(self.game, self.people[index], step.as_mut_ptr(), size_of::<mien_step>()));
            check((self.bearing)(self.game, self.people[index], bearing.as_mut_ptr(), size_of::<mien_bearing>()));
            (step.assume_init_ref(), bearing.assume_init_ref())
        };
        ((step.id != 0 && !step.is_timed).then_some(step.id), bearing.speed_m_per_s)
    }

    fn finish(&mut self, index: usize, step_id: u64) {
        check((self.finish)(self.game, self.people[index], step_id));
    }

    fn place(&mut self, index: usize, [east_m, south_m]: [f64; 2], facing_deg: f64) {
        check((self.place)(self.game, self.people[index], east_m, south_m, facing_deg));
    }
}

fn check(status: mien_status) {
    assert_eq!(status, mien_status::MIEN_OK);
}
