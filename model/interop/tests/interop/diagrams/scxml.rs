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
