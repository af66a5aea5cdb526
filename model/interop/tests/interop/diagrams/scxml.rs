use super::{check, read_as, refused};

pub const GUARD: &str = r#"<?xml version="1.0"?><!DOCTYPE scxml>
<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:e="editor" initial="duty"><e:state id="drawn"/>
<final id="home"/>
<state id="duty"><initial><transition target="watch"/></initial><onentry><log expr="1"/></onentry>
 <transition event="bell" target="home"/><transition event="done.state.duty" target="rest"/>
 <state id="doze"><transition event="bell" target="watch"/></state>
 <state id="watch"><transition event="wait (0.3)" cond="hp &lt; 0.1" target="doze"/></state>
 <final id="relieved"/></state>
<state id="rest"/></scxml>"#;

fn chart(body: &str) -> String {
    format!("<scxml>{body}</scxml>")
}

#[test]
fn a_chart_keeps_its_starts_its_finals_and_the_priority_of_inner_states() {
    let outline =
        "watch | watch>home 0.5, relieved>home 0.5, relieved>rest 0.5, doze>watch 1, watch>doze 0.5 | home, rest";
    let text = check(GUARD, None, outline, &["flattened", "\"onentry\"", "not as a condition"]);
    assert!(text.contains("wait (0.3) [hp < 0.1]"), "{text}");
}

#[test]
fn the_first_state_is_the_start_where_none_is_named() {
    let body = r#"<state><state id="b"/><state id="a"><transition target="b"/></state></state>"#;
    read_as(&[(&chart(body), "b | a>b 1 | b")]);
}

#[test]
fn a_transition_that_another_always_comes_before_is_left_out() {
    let pair = |first: &str, second: &str| {
        let transitions = format!(r#"<transition {first} target="b"/><transition {second} target="c"/>"#);
        chart(&format!(r#"<state id="a">{transitions}</state><final id="b"/><final id="c"/>"#))
    };
    for (first, second) in [
        (r#"event="e""#, r#"event="e""#),
        (r#"event="e f""#, r#"event="f" cond="x""#),
        (r#"event="error.*""#, r#"event="error.send""#),
        (r#"event="*""#, r#"event="e""#),
        ("", ""),
    ] {
        check(&pair(first, second), None, "a | a>b 1 | b, c", &["always takes another"]);
    }
    check(&pair(r#"event="e""#, ""), None, "a | a>c 1 | b, c", &["always takes another"]);
    for (first, second) in [
        (r#"event="e" cond="x""#, r#"event="e""#),
        (r#"event="e""#, r#"event="e f""#),
        (r#"event="err""#, r#"event="error""#),
        (r#"event="e""#, r#"event="*""#),
    ] {
        read_as(&[(&pair(first, second), "a | a>b 0.5, a>c 0.5 | b, c")]);
    }
}

#[test]
fn an_inner_transition_hides_an_outer_one_even_with_no_target() {
    for inner in [r#"event="e.x""#, r#"event="e""#, r#"event="g e""#] {
        let body = format!(
            r#"<state id="p"><transition event="e.x" target="z"/><state id="a"><transition {inner}/>
            <transition event="f" target="b"/></state><state id="b"/></state><final id="z"/>"#
        );
        read_as(&[(&chart(&body), "a | b>z 1, a>b 1 | z")]);
    }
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
