use super::{check, read_as, refused};

pub const GUARD: &str = r#"<?xml version="1.0"?><!DOCTYPE scxml>
<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:e="editor" initial="duty"><e:state id="drawn"/>
<final id="home"/>
<state id="duty"><initial><transition target="watch"/></initial><onentry><log expr="1"/></onentry>
 <transition event="bell" target="home"/><transition event="done.state.duty" target="rest"/>
 <state id="doze"><transition event="bell" target="watch"/></state>
 <state id="watch"><transition event="bored" cond="hp &lt; 0.1" target="doze"/></state>
 <final id="relieved"/></state>
<state id="rest"/></scxml>"#;

fn chart(body: &str) -> String {
    format!("<scxml>{body}</scxml>")
}

#[test]
fn a_chart_keeps_its_starts_its_finals_and_the_priority_of_inner_states() {
    let outline = "watch | watch>home on bell, relieved>home on bell, relieved>rest 1, doze>watch on bell, \
        watch>doze on bored | home, rest | duty: doze, *watch, relieved";
    let text = check(GUARD, None, outline, &["\"onentry\"", "\"doze\" has one that comes first", "not as a condition"]);
    assert!(text.contains("bored [hp < 0.1]"), "{text}");
}

#[test]
fn the_first_state_is_the_start_where_none_is_named() {
    let body = r#"<state><state id="b"/><state id="a"><transition target="b"/></state></state>"#;
    read_as(&[(&chart(body), "b | a>b 1 | b | state: *b, a")]);
}

#[test]
fn a_transition_that_another_always_comes_before_is_left_out() {
    let pair = |first: &str, second: &str| {
        let transitions = format!(r#"<transition {first} target="b"/><transition {second} target="c"/>"#);
        chart(&format!(r#"<state id="a">{transitions}</state><final id="b"/><final id="c"/>"#))
    };
    for (first, second, kept) in [
        (r#"event="e""#, r#"event="e""#, "a>b on e"),
        (r#"event="e f""#, r#"event="f" cond="x""#, "a>b on e, a>b on f"),
        (r#"event="error""#, r#"event="error.send""#, "a>b on error, a>b on error.send"),
        (r#"event="e""#, "", "a>c 1"),
        ("", "", "a>b 1"),
    ] {
        check(&pair(first, second), None, &format!("a | {kept} | b, c"), &["always takes another"]);
    }
    let only_named = "only those that the chart names";
    check(&pair(r#"event="*""#, r#"event="e""#), None, "a | a>b on e | b, c", &[only_named, "always takes another"]);
    check(&pair(r#"event="e""#, r#"event="*""#), None, "a | a>b on e, a>c on * | b, c", &[only_named]);
    check(
        &pair(r#"cond="x""#, r#"event="e""#),
        None,
        "a | a>b 1, a>c on e | b, c",
        &["not as a condition", "no trigger"],
    );
    read_as(&[
        (&pair(r#"event="e" cond="x""#, r#"event="e""#), "a | a>b on e, a>c on e | b, c"),
        (&pair(r#"event="e""#, r#"event="e f""#), "a | a>b on e, a>c on f | b, c"),
        (&pair(r#"event="err""#, r#"event="error""#), "a | a>b on err, a>c on error | b, c"),
    ]);
}

#[test]
fn an_inner_transition_hides_an_outer_one_even_with_no_target() {
    let nested = |inner: &str| {
        chart(&format!(
            r#"<state id="p"><transition event="e.x" target="z"/><state id="a"><transition event="{inner}"/>
            <transition event="f" target="b"/></state><state id="b"/></state><final id="z"/>"#
        ))
    };
    for inner in ["e.x", "e", "g e"] {
        read_as(&[(&nested(inner), "a | b>z on e.x, a>b on f | z | p: *a, b")]);
    }
    read_as(&[(&nested("g"), "a | p>z on e.x, a>b on f | z | p: *a, b")]);
}

#[test]
fn a_transition_of_the_whole_chart_leaves_from_anywhere() {
    let whole = |inner: &str| {
        chart(&format!(
            r#"<transition event="e" target="z"/><state id="a"/><state id="b">{inner}</state><final id="z"/>"#
        ))
    };
    check(&whole(""), None, "a | anywhere>z on e | z", &[]);
    check(&whole(r#"<transition event="e" target="a"/>"#), None, "a | a>z on e, b>a on e | z", &["comes first"]);
}

#[test]
fn an_event_that_a_state_sends_itself_on_entry_is_a_timer() {
    let send = r#"<onentry><send id="t" event="tired" delay="1500ms"/></onentry>"#;
    let (cancel, tire) = (r#"<onexit><cancel sendid="t"/></onexit>"#, r#"<transition event="tired" target="z"/>"#);
    let bell = r#"<transition event="bell" target="z"/>"#;
    let nested = |outer: &str, inner: &str| {
        chart(&format!(r#"<state id="p">{outer}<state id="a">{inner}</state></state><final id="z"/>"#))
    };
    let raise = r#"<transition event="bell" target="p"><raise event="tired"/></transition>"#;
    let elsewhere = send.replace("id=\"t\"", "target=\"#_parent\"");
    for (outer, inner, expected, warnings) in [
        (String::new(), [send, tire].concat(), "a>z after 1.5", &[][..]),
        ([send, tire].concat(), String::new(), "p>z after 1.5", &[]),
        (tire.to_owned(), send.replace("delay=\"1500ms\"", "delayexpr=\"'2s'\""), "a>z after 2", &[]),
        (bell.to_owned(), [send, cancel, tire].concat(), "p>z on bell, a>z after 1.5", &[]),
        (bell.to_owned(), [send, tire].concat(), "p>z on bell, a>z after 1.5", &["never cancelled"]),
        (send.to_owned(), tire.to_owned(), "a>z on tired", &["\"onentry\"", "by another state"]),
        (String::new(), [&elsewhere, tire].concat(), "a>z on tired", &["\"onentry\""]),
        (raise.to_owned(), [send, cancel, tire].concat(), "p>p on bell, a>z after 1.5, a>z on tired", &["\"raise\""]),
    ] {
        check(&nested(&outer, &inner), None, &format!("a | {expected} | z | p: *a"), warnings);
    }
}

#[test]
fn an_inner_final_ends_the_machine_only_where_nothing_leads_on() {
    let nested = |rest: &str| {
        chart(&format!(r#"<state id="p">{rest}<state id="a"><transition target="f"/></state><final id="f"/></state>"#))
    };
    check(&nested(r#"<transition event="e" target="p"/>"#), None, "a | p>p on e, a>f 1 |  | p: *a, f", &[]);
    check(&nested(r#"<transition event="done.state.p" target="p"/>"#), None, "a | f>p 1, a>f 1 |  | p: *a, f", &[]);
    check(&nested(""), None, "a | a>f 1 | f | p: *a, f", &["\"f\" ends only \"p\""]);
}

#[test]
fn what_has_no_meaning_is_refused_by_name() {
    for (body, words) in [
        (r#"<parallel id="p"><state id="a"/><state id="b"/></parallel>"#, "\"p\" has concurrent regions"),
        (r#"<state id="a"><history id="h"/><state id="b"/><transition target="h"/></state>"#, "history"),
        (r#"<state id="a"><transition target="b"/></state>"#, "no state \"b\""),
        (r#"<state id="a"/><state id="a"/>"#, "already"),
        (r#"<state id="a">"#, "not well-formed"),
    ] {
        refused(&chart(body), None, words);
    }
    refused(&chart(&("<state>".repeat(50_000) + &"</state>".repeat(50_000))), None, "limit of 64");
}
