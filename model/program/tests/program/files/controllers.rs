//! Controllers and profiles, outside a run.

use mien_base::random::Rng;
use mien_program::compile::{Compiled, compile};
use mien_program::defs::AssumedScope;
use mien_program::defs::controller::{Signals, Timing};
use mien_program::files::format::Priority;
use mien_program::files::project::ProjectFiles;
use serde_json::{Value, json};

fn compiled(files: &[(&str, Value)]) -> Compiled {
    let text = |(name, value): &(&str, Value)| {
        let mut value = value.clone();
        value["format"] = json!(1);
        (format!("{name}.json"), value.to_string())
    };
    let texts: Vec<_> = files.iter().map(text).collect();
    compile(&ProjectFiles::from_texts(texts.iter().map(|(path, text)| (&**path, &**text))))
}

fn errors(files: &[(&str, Value)]) -> String {
    compiled(files).errors().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// The node `x` of the controller `c`.
#[track_caller]
fn value_of_x(files: &[(&str, Value)]) -> f64 {
    assert_eq!(errors(files), "");
    let program = &*compiled(files).program;
    let (controller, personality) =
        (program.controllers.get("c").expect("c, with a node x"), &program.vocabulary.default_personality());
    let mut signals = Signals::new(controller);
    signals.read(controller, &AssumedScope { program, personality, values: &[] }, |_| 0.5);
    signals.evaluate(controller, Timing::Settled);
    signals.values()[controller.slots.id("x").expect("c, with a node x").0 as usize]
}

#[test]
fn each_type_of_node_has_its_value() {
    let curve = |of: f64| json!({"type": "curve", "of": of, "points": [[2, 10], [0, 0], [4, 0]]});
    for (node, expected) in [
        (json!({"type": "parameter", "default": 3}), 3.0),
        (json!({"type": "input", "value": "extraversion > 40"}), 1.0),
        (json!({"type": "other", "node": "two"}), 0.5),
        (json!({"type": "sum", "terms": [{"of": "two"}, {"of": 3, "weight": "two"}]}), 8.0),
        (json!({"type": "product", "of": ["two", "two", -1]}), -4.0),
        (json!({"type": "positive", "of": -2}), 0.0),
        (json!({"type": "negative", "of": -2}), 2.0),
        (json!({"type": "switch", "if": -1, "then": "two"}), 2.0),
        (json!({"type": "switch", "if": 0, "then": "two"}), 0.0),
        (json!({"type": "gaze", "base": 0.5, "close": 1, "close_max": "two"}), 0.75),
        (json!({"type": "gaze", "base": 0.5, "distant": 3, "distant_max": "two"}), 0.0),
        (json!({"type": "gaze", "base": 0.5, "close": 1, "close_max": 0}), 1.0),
        (json!({"type": "gaze", "base": 0.5, "close": 0, "close_max": 0}), 0.5),
        (json!({"type": "gaze", "base": 1, "close": 1, "close_max": 0, "distant": 0.5}), 0.5),
        (json!({"type": "input", "value": "-1 / 0"}), -1e9),
        (json!({"type": "clamp", "of": "two"}), 1.0),
        (json!({"type": "smooth", "of": "two"}), 2.0),
        (curve(-5.0), 0.0),
        (curve(0.5), 2.5),
        (curve(3.0), 5.0),
    ] {
        let nodes = json!({"x": node, "two": {"type": "parameter", "default": 2}});
        assert_eq!(value_of_x(&[("c.controller", json!({"nodes": nodes}))]), expected, "{node}");
    }
}

#[test]
fn smoothing_gets_half_way_in_its_time() {
    let nodes = json!({"p": {"type": "parameter"}, "x": {"type": "smooth", "of": "p", "seconds": 2}});
    let program = compiled(&[("c.controller", json!({"nodes": nodes}))]).program;
    let (controller, rng) = (program.controllers.get("c").unwrap(), &mut Rng::new(1, &[]));
    let mut signals = Signals::new(controller);
    signals.evaluate(controller, Timing::Elapsed(0.1, rng));
    signals.set_parameters(controller, |_| Some(8.0));
    (0..20).for_each(|_| signals.evaluate(controller, Timing::Elapsed(0.1, rng)));
    assert!((signals.values()[1] - 4.0).abs() < 1e-9, "{:?}", signals.values());
}

#[test]
fn a_controller_can_be_a_node_of_another() {
    let inner = json!({
        "nodes": {"p": {"type": "parameter", "range": [0, 5]}, "q": {"type": "parameter", "default": 2}, "pq": {"type": "product", "of": ["p", "q"]}},
        "outputs": {"first": "pq", "second": 7},
    });
    let nodes = json!({
        "x": {"type": "sum", "terms": [{"of": "b"}, {"of": "a.second", "weight": 100}]},
        "b": {"type": "controller", "controller": "inner", "with": {"p": "a.first", "q": 3}},
        "a": {"type": "controller", "controller": "inner", "with": {"p": 4}},
    });
    assert_eq!(value_of_x(&[("c.controller", json!({"nodes": nodes})), ("inner.controller", inner)]), 715.0);
}

#[test]
fn faults_name_their_cause() {
    let of = |name: &str| json!({"type": "positive", "of": name});
    for (nodes, expected) in [
        (json!({"a": of("b"), "b": of("c"), "c": of("a")}), r#"in a cycle: "c" → "b" → "a" → "c""#),
        (json!({"a": of("a")}), r#"in a cycle: "a" → "a""#),
        (json!({"close": of("clse")}), r#"Unknown node "clse". Did you mean "close"?"#),
        (json!({"a.b": {"type": "parameter"}}), "holds a dot"),
        (json!({"a": {"type": "positive"}}), r#"Nothing is given for "of""#),
        (json!({"a": {"type": "mix", "of": 1, "parts": ["x", "x"]}}), "is there twice"),
        (json!({"a": {"type": "mix", "of": 1, "parts": ["x"], "every": [0, 0]}}), "both above 0"),
        (json!({"a": {"type": "controller", "controller": "c"}}), "in a circle, or deeper than the limit of 64"),
        (json!({"a": {"type": "parameter", "range": [1, 0]}}), "from a lower number"),
    ] {
        let found = errors(&[("c.controller", json!({"nodes": nodes}))]);
        assert!(found.contains(expected) && found.lines().count() == 1, "{found}");
    }
}

#[test]
fn controllers_that_double_at_each_depth_are_refused_and_a_long_chain_is_not() {
    let names: Vec<_> = (0..40).map(|depth| format!("{depth}.controller")).collect();
    let doubling = names.iter().enumerate().map(|(depth, name)| {
        let inner = json!({"type": "controller", "controller": (depth + 1).to_string()});
        (&**name, json!({"nodes": if depth < 39 { json!({"a": inner, "b": inner}) } else { json!({"p": {"type": "parameter"}}) }}))
    });
    assert!(errors(&doubling.collect::<Vec<_>>()).contains("the limit of 100,000"));

    let mut nodes = json!({"x": {"type": "positive", "of": "0"}, "20000": {"type": "parameter", "default": 4}});
    (0..20_000).for_each(|link| nodes[link.to_string()] = json!({"type": "positive", "of": (link + 1).to_string()}));
    assert_eq!(value_of_x(&[("c.controller", json!({"nodes": nodes}))]), 4.0);
}

#[test]
fn no_controller_gives_a_value_that_is_not_finite() {
    const NUMBERS: [f64; 7] = [0.0, 1.0, -1.0, f64::MAX, f64::MIN, 1e-320, 1e200];
    for seed in 0..200 {
        let (random, mut nodes) = (&mut Rng::new(seed, &["graph"]), json!({}));
        for index in 0..20 {
            let [x, y] = [(); 2].map(|()| NUMBERS[random.below(NUMBERS.len())]);
            let [a, b, c] = [(); 3].map(|()| match random.below(index + NUMBERS.len()).checked_sub(NUMBERS.len()) {
                Some(earlier) => json!(earlier.to_string()),
                None => json!(NUMBERS[random.below(NUMBERS.len())]),
            });
            let choices = [
                json!({"type": "sum", "terms": [{"of": a, "weight": b}, {"of": c, "weight": a}]}),
                json!({"type": "product", "of": [a, b, c]}),
                json!({"type": "gaze", "base": a, "close": b, "distant": b, "close_max": c, "distant_max": a}),
                json!({"type": "clamp", "of": a, "min": b, "max": c}),
                json!({"type": "curve", "of": a, "points": [[x, y], [y, x], [x, x]]}),
                json!({"type": "smooth", "of": a, "seconds": b}),
                json!({"type": "mix", "of": a, "parts": ["x", "y", "z"], "every": [1e-320, x.abs().max(1e-320)]}),
                json!({"type": "parameter"}),
            ];
            nodes[index.to_string()] = choices[random.below(choices.len())].clone();
        }
        let program = compiled(&[("c.controller", json!({"nodes": nodes}))]).program;
        let controller = program.controllers.get("c").unwrap();
        let mut signals = Signals::new(controller);
        for given in NUMBERS.into_iter().chain([f64::NAN, f64::INFINITY]) {
            signals.set_parameters(controller, |_| Some(given));
            signals.evaluate(controller, Timing::Elapsed(0.5, random));
            assert!(signals.values().iter().all(|value| value.is_finite()), "{nodes}: {:?}", signals.values());
        }
    }
}

#[test]
fn adjectives_are_summed_by_the_rule() {
    let required = json!({"value": 1, "priority": "required"});
    let program = compiled(&[
        (
            "a.profile",
            json!({"kind": "adjective", "values": {"p": required, "q": required, "extraversion": 90, "stability": 90}}),
        ),
        ("b.profile", json!({"kind": "adjective", "values": {"p": 2, "extraversion": 100}})),
        ("off.profile", json!({"kind": "adjective", "values": {"r": 1}})),
        ("m.profile", json!({"adjectives": {"a": 0.5, "b": 0.75, "off": 0}, "values": {"q": 9}})),
    ])
    .program;
    let values = program.profiles.get("m").unwrap().values.iter();
    let values: Vec<_> =
        values.map(|(&setting, given)| (&**program.vocabulary.name_of(setting), given.value, given.priority)).collect();
    let (optional, required) = (Priority::Optional, Priority::Required);
    assert_eq!(
        values,
        [
            ("p", 2.0, required),
            ("q", 9.0, optional),
            ("extraversion", 100.0, optional),
            ("neuroticism", 30.0, optional)
        ]
    );
    let listing = |other: &str| json!({"kind": "adjective", "adjectives": {other: 1}});
    assert!(errors(&[("a.profile", listing("b")), ("b.profile", listing("a"))]).contains("in a circle"));
}
