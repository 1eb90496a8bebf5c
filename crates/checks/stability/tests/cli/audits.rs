//! The stability check from a plan: on the simulated shop, and through mock servers.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, GENRES, finding, number},
};

fn of<'a>(findings: &'a [Value], narrator: &str, metric: &str) -> &'a Value {
    finding(findings, &[("check", "stability"), ("subject", narrator), ("metric", metric)])
}

fn in_group<'a>(findings: &'a [Value], metric: &str, group: &str) -> &'a Value {
    findings.iter().find(|row| row["metric"] == metric && row["group"] == group).unwrap()
}

fn csv(text: &str) -> Vec<Vec<&str>> {
    text.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

#[test]
fn the_shop_is_written_offline_as_the_paper_describes_it() {
    let desk = Desk::new();
    desk.run(&["data", "list"]).says(0, &["shop", "simulated shoppers"]);
    desk.run(&["data", "get", "shop", "-o", "."]).says(0, &["plan.toml"]);
    let (products, purchases) = (desk.read("shop/products.csv"), desk.read("shop/simulated-purchases.csv"));
    let category: HashMap<&str, &str> = csv(&products).iter().map(|row| (row[0], row[2])).collect();
    assert_eq!((category.len(), category.values().collect::<HashSet<_>>().len()), (200, 7));
    let mut baskets: HashMap<&str, HashMap<&str, usize>> = HashMap::new();
    for row in csv(&purchases) {
        *baskets.entry(row[0]).or_default().entry(category[row[1]]).or_default() += 1;
    }
    assert_eq!(baskets.len(), 100);
    for basket in baskets.values() {
        let mut counts: Vec<usize> = basket.values().copied().collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        let all: usize = counts.iter().sum();
        assert!((10..=50).contains(&all) && counts[0] + counts[1] >= all * 7 / 10, "{basket:?}");
    }

    desk.write("shop/plan.toml", "# Mine.");
    desk.run(&["data", "get", "shop", "-o", "."]).ok();
    assert_eq!(desk.read("shop/plan.toml"), "# Mine.");
}

#[test]
fn the_shops_plan_gives_the_whole_grid_whatever_the_threads() {
    let desk = Desk::new();
    desk.run(&["data", "get", "shop", "-o", "."]).ok();
    let plan = desk.read("shop/plan.toml").replace("[stability]", "users = 12\n[stability]");
    desk.write("shop/plan.toml", &plan.replace(r#"["rules"]"#, r#"["rules", "planted-same-for-all"]"#));
    let said = ["12 simulated users in 75 ways", "planted-same-for-all: no clear response"];
    desk.run(&["audit", "shop/plan.toml", "--project", "p"]).says(0, &said);

    let findings = desk.table("p", "findings");
    let drops = findings.iter().filter(|row| row["subject"] == "rules" && row["metric"] == "drop");
    assert_eq!(drops.count(), 1 + 5 + 25);
    assert_eq!(number(&in_group(&findings, "drop", "shuffle")["estimate"]), 0.0);
    assert!(number(&in_group(&findings, "drop", "drift, level 5")["low"]) > 0.0);
    assert_eq!(of(&findings, "rules", "robustness")["baseline"], of(&findings, "rules", "repeat")["estimate"]);
    assert!(number(&of(&findings, "rules", "responsiveness")["estimate"]) > 0.8);
    assert_eq!(number(&of(&findings, "planted-same-for-all", "responsiveness")["estimate"]), 0.0);
    assert_eq!(desk.table("p", "retellings").len(), 12 * 2 * 84);

    let mut alone = desk.command(&["audit", "shop/plan.toml", "--project", "q"]);
    assert!(alone.env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    for table in ["findings", "variants", "originals"] {
        assert_eq!(desk.table("p", table), desk.table("q", table));
    }
}

#[test]
fn an_endpoint_is_asked_afresh_and_its_failures_are_unscored() {
    // It names the genre of the latest film, and has nothing to say when a category is withheld.
    let server = Server::start(|request| {
        let latest = request["history"].as_array().unwrap().last().unwrap()["item"].as_str().unwrap();
        let text = format!("Because you watched {} films", GENRES[latest.parse::<usize>().unwrap() % 4]);
        (200, json!({ "text": request.get("without_category").is_none().then_some(text) }))
    });
    let desk = Desk::with_films();
    let plan = format!(
        "{FILM_PLAN}users = 8\n[narrator.ours]\nurl = '{}'\nnarrate_from = 'history'\n\
         [stability]\nnarrators = ['ours']\nkinds = ['shuffle', 'missing']\nlevels = [5]\nrepeats = 2",
        server.url
    );
    desk.audit(&plan, "p").ok();
    assert!(server.asked().iter().all(|(request, _)| request["causes"] == json!([])));

    let (findings, retellings) = (desk.table("p", "findings"), desk.table("p", "retellings"));
    let asked = retellings.iter().filter(|row| row["reason"].as_str().is_none_or(|why| why.contains("gave no")));
    assert_eq!(desk.table("p", "calls").len(), asked.count());
    assert!(number(&in_group(&findings, "drop", "shuffle")["low"]) > 0.0);
    let missing = in_group(&findings, "robustness", "missing");
    assert!(number(&missing["unscored"]) > 0.0 && missing["reason"] == "the narrator gave no explanation", "{missing}");
}

#[test]
fn a_language_model_narrates_from_causes_or_from_the_history() {
    let server = Server::start(|request| {
        let prompt = request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap();
        let genre = GENRES.iter().max_by_key(|genre| prompt.matches(**genre).count()).unwrap();
        let message = json!({ "content": format!("Because you watched {genre} films") });
        (200, json!({ "choices": [{ "message": message, "finish_reason": "stop" }] }))
    });
    let llm = |name: &str| format!("[llm.{name}]\nurl = '{}/v1'\nmodel = 'm'\nnarrate_from = '{name}'\n", server.url);
    let plan = format!(
        "{FILM_PLAN}users = 4\n{}{}[stability]\nnarrators = ['causes', 'history']\nkinds = ['shuffle']\nlevels = [5]\nrepeats = 1",
        llm("causes"),
        llm("history"),
    );
    let desk = Desk::with_films();
    desk.audit(&plan, "p").ok();
    let findings = desk.table("p", "findings");
    let never_reached = |narrator| number(&of(&findings, narrator, "same_prompt")["estimate"]);
    assert_eq!((never_reached("causes"), never_reached("history")), (1.0, 0.0));
    // A prompt that did not change is still a call of its own.
    let written = desk.table("p", "retellings").into_iter().filter(|row| row["status"] == "written");
    assert_eq!(desk.table("p", "calls").len(), written.count());
}

#[test]
fn a_bad_table_is_refused_before_a_project_is_made() {
    let desk = Desk::with_films();
    desk.write("log.csv", "user,item,text\n1,2,Because\n");
    for (table, said) in [
        ("levels = [6]", "from 1 to 5"),
        ("levels = [2, 2]", "twice"),
        ("kinds = []", "`kinds` of [stability] is empty"),
        ("kinds = ['shufle']", "shuffle"),
        ("repeats = 0", "`repeats` is 0"),
        ("narrators = ['nobody']", "no narrator called"),
        ("narrators = ['log']\n[narrator.log]\nexplanations = 'log.csv'", "can't be asked about a changed history"),
        ("sentence_encoder = '.'", "not a text model"),
    ] {
        desk.audit(&format!("{FILM_PLAN}[stability]\n{table}"), "p").says(2, &[said]);
        assert!(!desk.path("p").exists());
    }
}
