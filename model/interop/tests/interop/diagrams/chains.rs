use super::{check, refused};

pub const PRISM: [&str; 2] = [
    "# Transitions (DTMC)\n3 4\n0 0 1\n1 0 0.25\n1 2 0.75 go\n2 2 1\n",
    "0=\"init\" 1=\"deadlock\" 2=\"won\"\n1: 0\n2: 2\n",
];
pub const STORM: [&str; 2] = ["dtmc\n1 0 1/4\n1 2 7.5e-1\n2 2 1\n", "#DECLARATION\ninit won\n#END\n1 init\n2 won\n"];

#[test]
fn both_dialects_give_the_same_machine_with_labels_as_tags() {
    for [chain, labels] in [PRISM, STORM] {
        let text = check(chain, Some(labels), "1 | 1>0 0.25, 1>2 0.75 | 0, 2", &["only to"]);
        assert!(text.contains(r#""2": {"end": true, "tags": ["won"]}"#) && text.contains("\"layout\""), "{text}");
    }
}

#[test]
fn what_a_chain_lacks_or_loses_is_said() {
    check("2 1\r\n0 1 1\r\n", None, "0 | 0>1 1 | 1", &["no .lab"]);
    check("ctmc\n0 1 3\n", Some("#DECLARATION\ninit x\n#END\n0 init"), "0 | 0>1 3 | 1", &["rates", "not 1", "\"x\""]);
}

#[test]
fn a_faulty_chain_is_refused_at_its_line() {
    refused("mdp\n0 0 1 1\n", None, "MDP");
    refused("# Transitions (LTS)\n3 3 3\n0 0 1\n0 1 2\n1 0 2\n", None, "LTS");
    refused("3 3 3\n0 0 1\n0 1 2\n1 0 2\n", None, "an MDP or an LTS");
    refused("3 2\n0 1 [0.8,0.9]\n0 2 [0.1,0.2]\n", None, "interval");
    refused("3 2\n0 1 1\n", None, "promises 2");
    refused("2 1\n0 5 1\n", None, ":2:3: There is no state");
    refused("dtmc\n0 1 -1\n", None, "negative");
    refused("dtmc\n0 1 nan\n", None, "not a chance");
    refused("dtmc\n0 99999999999 1\n", None, "1,000,000");
    refused(STORM[0], Some("#DECLARATION\ninit\n#END\n7 init"), "no state \"7\"");
    refused("dtmc\nmodule m\nendmodule", None, "PRISM language");
}
