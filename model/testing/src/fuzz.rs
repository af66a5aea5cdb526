//! Feeds damaged input to a reader, for `MIEN_FUZZ_SECONDS`. A finding names its seed.
//!
//! Run these tests with `cargo test --workspace --test '*' -- --ignored --test-threads=1 --nocapture fuzz`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use mien_base::random::Rng;

const NUMBERS: [&str; 12] = [
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "70000",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "-1e-320",
];
const PIECES: [&str; 18] =
    ["", "user", "null", "[]", "{}", "(", ")", "`", "\"", "\\", ",", ".", "\n", "é", "挨", "\u{0}", "-->", "../"];

/// Counts panics on every thread, since the link reads on a thread of its own.
static PANICS: AtomicUsize = AtomicUsize::new(0);

/// Swaps a few words, numbers or marks for awkward ones, or for others from the same text.
fn damaged(text: &str, dice: &mut Rng) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens: Vec<&str> = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let (token, later) = rest.split_at(length);
        tokens.push(token);
        rest = later;
    }
    let words: Vec<_> = (0..tokens.len()).filter(|&index| tokens[index].starts_with(is_word)).collect();
    for _ in 0..=dice.below(3) {
        let [at, other] = [(); 2].map(|()| words[dice.below(words.len())]);
        match dice.below(8) {
            0 => tokens[(at + dice.below(3)).min(words[words.len() - 1])] = PIECES[dice.below(PIECES.len())],
            1..6 if tokens[at].starts_with(|c: char| c.is_ascii_digit()) => {
                tokens[at] = NUMBERS[dice.below(NUMBERS.len())]
            }
            _ => tokens[at] = tokens[other],
        }
    }
    tokens.concat()
}

/// `read` returns whether it accepted the input. Some inputs must be accepted and some refused, or the test proves
/// nothing.
pub fn fuzz(name: &str, samples: &[String], mut read: impl FnMut(&str) -> bool) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICS.fetch_add(1, Ordering::Relaxed);
            report(panic);
        }));
    });
    let seconds: u64 = std::env::var("MIEN_FUZZ_SECONDS").map_or(5, |given| given.parse().expect("whole seconds"));
    let (start, mut taken, mut cases) = (Instant::now(), 0, 0);
    while cases < 100 || start.elapsed().as_secs() < seconds {
        let mut dice = Rng::new(cases, &[name]);
        let input = damaged(&samples[dice.below(samples.len())], &mut dice);
        taken += u64::from(catch_unwind(AssertUnwindSafe(|| read(&input))).unwrap_or_default());
        assert_eq!(PANICS.load(Ordering::Relaxed), 0, "{name}, seed {cases}: {input:.2000}");
        cases += 1;
    }
    println!("{name}: {cases} cases, of which {taken} were taken");
    assert!(0 < taken && taken < cases);
}
