use mien_program::compile::{ExprContext, check_expression, compile, completions, parse_setting};
use mien_program::defs::AssumedScope;
use mien_program::defs::expr::written;
use mien_program::files::project::ProjectFiles;
use mien_testing::check;

const MANIFEST: (&str, &str) = (
    "mien.json",
    r#"{"format": 1, "groups": {"guards": {}}, "traits": {"courage": {"opposite": "cowardice", "default": 70}},
        "moods": {"joy": {"rest": "extraversion / 20"}},
        "facts": {"gold coins": {"default": 7}, "雨": {"default": true}, "debt": {"scope": "pair"}}}"#,
);

/// For someone with extraversion 80 and confidence 4, who is 3 metres from their target and likes the user.
#[track_caller]
fn check_values(cases: &[(&str, f64)]) {
    let program = compile(&ProjectFiles::from_texts([MANIFEST])).program;
    let words = &program.vocabulary;
    let personality = words.default_personality().with(words.trait_value("extraversion", 80.0));
    let values = [("confidence", 4.0), ("target_distance", 3.0), ("liking(user)", 2.0), ("member(guards)", 1.0)];
    let values =
        values.map(|(name, value)| parse_setting(words, ExprContext::Goal, name, value).expect("a known name"));
    let scope = AssumedScope { program: &program, personality: &personality, values: &values };
    for &(source, expected) in cases {
        let value = check_expression(words, ExprContext::Goal, source).map(|expr| expr.value(&scope));
        assert_eq!(value, Ok(expected), "{source}");
    }
}

#[test]
fn arithmetic_has_the_usual_precedence() {
    check_values(&[("1 + 2 * 3", 7.0), ("(1 + 2) * 3", 9.0), ("8 - 2 - 1", 5.0), ("8 / 2 / 2", 2.0), ("2 * -3", -6.0)]);
    check_values(&[("--1", 1.0), (".5 + 1e2 - 25e-2", 100.25), ("min(3, 1, 2) + max(1, 5)", 6.0), ("abs(-2)", 2.0)]);
    check_values(&[("clamp(7, 0, 5)", 5.0), ("clamp(-7, 0, 5)", 0.0)]);
}

#[test]
fn logic_works_in_words_and_in_signs() {
    check_values(&[("1 < 2 and 2 <= 2 and 3 > 2 and 2 >= 2 and 1 == 1 and 1 != 2", 1.0), ("true + true", 2.0)]);
    check_values(&[("true or false and false", 1.0), ("not 1 > 2", 1.0), ("!true || 5 && 0", 0.0), ("NOT False", 1.0)]);
}

#[test]
fn every_value_is_finite() {
    check_values(&[
        ("5 / 0", f64::MAX),
        ("-5 / 0", f64::MIN),
        ("1e308 * 10", f64::MAX),
        ("1e308 * 10 - 1e308 * 10", 0.0),
    ]);
}

#[test]
fn division_by_zero_is_infinite_with_the_sign_of_the_dividend() {
    check_values(&[("5 / 0 >= 2", 1.0), ("-5 / 0 < -1e308", 1.0), ("5 / (0 * -1) > 0", 1.0), ("0 / 0", 0.0)]);
    check_values(&[("min(5 / 0, 3)", 3.0), ("1 / (5 / 0)", 0.0), ("5 / 0 / 1e308 == 1 / 0", 1.0)]);
}

#[test]
fn what_has_no_value_is_0_within_an_expression_too() {
    for undefined in ["0 / 0", "1 / 0 - 1 / 0", "-1 / 0 + 1 / 0", "0 * (1 / 0)", "(1 / 0) / (1 / 0)"] {
        check_values(&[(&format!("({undefined}) + 3"), 3.0), (&format!("not ({undefined})"), 1.0)]);
        check_values(&[(&format!("({undefined}) == 0"), 1.0), (&format!("min({undefined}, 4)"), 0.0)]);
    }
}

#[test]
fn a_pole_gives_its_value_in_its_own_range() {
    check_values(&[("extraversion", 80.0), ("introversion", 20.0), ("EXTROVERSION", 80.0), ("fear", -4.0)]);
    check_values(&[("cowardice", 30.0), ("joy", 4.0), ("target.extraversion", 50.0), ("dislike(user)", -2.0)]);
}

#[test]
fn facts_are_built_in_or_declared() {
    check_values(&[("`gold coins` + 雨", 8.0), ("target_distance + target.distance", 6.0), ("debt + liking", 0.0)]);
    check_values(&[("member(guards)", 1.0), ("member(target, guards)", 0.0)]);
}

#[test]
fn a_mistake_is_pointed_at_within_its_string() {
    for (source, expected) in [
        ("1 +§", "ends where a value should follow"),
        ("(1§", "closing bracket"),
        ("joy §= 1", "Compare with =="),
        ("joy > 0§,5", "decimal comma"),
        ("1 < joy §< 3", "a < b and b < c"),
        ("雨 and §extraverson", "Unknown name … Did you mean \"extraversion\"?"),
        ("§`gold coins", "never closed"),
        ("§1.2.3", "not a number"),
        ("§clamp(1, 2)", "wrong number of values"),
        ("§sqrt(joy)", "not a function"),
        ("§actor.joy", "no \"actor\" here"),
        ("target.§liking", "liking(target)"),
        ("member(§gards)", "\"guards\""),
    ] {
        let goal = format!(r#"{{"format": 1, "priority": "{source}"}}"#);
        check(&[MANIFEST, ("a.goal.json", &goal)], &[&format!("Error … {expected}")]);
    }
}

#[test]
fn every_name_that_is_offered_compiles() {
    let program = compile(&ProjectFiles::from_texts([MANIFEST])).program;
    for context in [
        ExprContext::Traits,
        ExprContext::Alone,
        ExprContext::Goal,
        ExprContext::Rule { has_event: true, ranges: true },
    ] {
        let offered = completions(&program.vocabulary, context);
        assert!(offered.iter().any(|completion| completion.name == "courage"));
        for completion in offered {
            let source = completion.name.split('.').map(written).collect::<Vec<_>>().join(".");
            assert_eq!(check_expression(&program.vocabulary, context, &source).err(), None, "{source} in {context:?}");
        }
    }
}
