use mien_testing::Files;
use serde_json::json;

#[test]
fn patrons_come_drink_gossip_now_and_then_brawl_and_all_go_home() {
    let mut brawls = Vec::new();
    for mut run in Files::shipped("tavern").runs(8) {
        let longest = run.sample(100.0, |run| run.0.minds().queues().first().map_or(0, |line| line.spots_m.len() - 1));
        assert!(longest.into_iter().max() >= Some(2));
        let trace = run.play(320.0);
        let count = |chosen: &str| trace.count(json!({"chosen": chosen}));
        assert!(count("be served") >= 8 && count("sit and drink") >= 8 && count("tire of waiting") == 0);
        assert!(trace.count(json!({"event": "rumour"})) >= 1);
        assert_eq!(count("cool off"), 0, "the guard comes first");
        assert_eq!(run.0.scene().people.names().collect::<Vec<_>>(), ["user"]);
        brawls.push(count("be thrown out"));
    }
    assert!(brawls.contains(&0) && brawls.iter().any(|&count| count > 0), "{brawls:?}");
}
