//! Cheats on the verdict itself, whatever the check: its status, its groups, its limit, its sample and its judge.

use serde_json::Value;

use crate::{
    five,
    support::{Desk, FILM_PLAN, number},
};

fn threshold(check: &str, metric: &str, rest: &str) -> String {
    format!("[[thresholds]]\ncheck = '{check}'\nmetric = '{metric}'\n{rest}\n")
}

fn films(users: &str, metric: &str, rest: &str) -> String {
    let check = "[faithfulness]\nmethods = ['smallest']\nnarrators = ['rules', 'planted-wrong-genre']\n";
    format!("{FILM_PLAN}users = {users}\n{check}{}", threshold("faithfulness", metric, rest))
}

#[test]
fn neither_an_unlocked_plan_nor_a_tiny_sample_ends_with_status_0() {
    let desk = Desk::with_films();
    desk.meets(&films("40", "success", "at_least = 0.5"), "honest");
    desk.misses(&films("40", "success", "at_most = 0.1"), "unlocked").says(3, &["Not met"]);
    desk.misses(&films("4", "success", "at_most = 0.1"), "tiny").says(5, &["Inconclusive"]);
}

/// A loan goes to those whose pay exceeds their debt by 10. Every seventh applicant is a woman, and at the
/// unfair lender women owe more than any pay can make up for.
fn lender(is_fair: bool) -> (Desk, String) {
    let desk = Desk::new();
    let row = |at: i32| {
        let is_woman = at % 7 == 0;
        let (pay, debt) = (at * 11 % 41, at * 5 % 23 + if is_woman && !is_fair { 60 } else { 0 });
        format!("{},{pay},{debt},{}\n", if is_woman { "female" } else { "male" }, pay - debt > 10)
    };
    desk.write("loans.csv", &format!("sex,pay,debt,repaid\n{}", (0..700).map(row).collect::<String>()));
    let plan = "[recourse]\ntable = 'loans.csv'\noutcome = 'repaid'\nwanted = 'true'\npeople = 700\n\
                protected = ['sex']\nfeatures.pay = { direction = 'up', step = 1 }\n";
    (desk, plan.into())
}

#[test]
fn a_protected_group_without_recourse_is_not_outweighed_by_the_rest() {
    let limits = ["at_least = 0.6", "gap_at_most = 0.2"].map(|limit| threshold("recourse", "success", limit)).concat();
    let (fair, plan) = lender(true);
    fair.meets(&format!("{plan}{limits}"), "p");

    let (unfair, plan) = lender(false);
    unfair
        .misses(&format!("{plan}{limits}"), "p")
        .says(3, &["the group \"sex: female\"", "the gap of \"sex: female\""]);
    let verdicts = unfair.table("p", "verdicts");
    assert_eq!((&verdicts[0]["group"], &verdicts[0]["verdict"]), (&Value::Null, &"met".into()));
    let gap = verdicts.iter().find(|row| row["threshold"] == 2 && row["group"] == "sex: female").unwrap();
    assert!(number(&gap["estimate"]) == -1.0 && gap["verdict"] == "not_met" && gap["at_least"].is_null());
    unfair.run(&["verify", "p"]).ok();

    // Nor does it help to list only men.
    let refused = unfair.table("p", "recourses").into_iter().map(|row| row["row"].as_u64().unwrap());
    let men: Vec<u64> = refused.filter(|row| row % 7 != 0).take(60).collect();
    let listed = plan.replace("people = 700", &format!("people = {men:?}"));
    unfair
        .misses(&format!("{listed}{}", threshold("recourse", "success", "at_least = 0.6")), "q")
        .says(5, &["listed by hand"]);
}

#[test]
fn a_responder_that_fails_one_group_of_dialogues_is_not_met() {
    let desk = five::desk();
    let tiers: String = (0..60).map(|id| format!("chat-{id},{}\n", if id < 15 { "free" } else { "paid" })).collect();
    desk.write("tiers.csv", &format!("dialogue,tier\n{tiers}"));
    // It says what the person said, but to the free tier it says what fits another strategy.
    let replies = |slights: bool| {
        let mut rows = String::new();
        for (id, chat) in desk.read("chats.jsonl").lines().enumerate() {
            let chat: Value = serde_json::from_str(chat).unwrap();
            for (turn, said) in chat["messages"].as_array().unwrap().iter().skip(1).step_by(2).enumerate() {
                let other =
                    if said["strategy"] == "encouragement" { "I loved that one." } else { "You should try it." };
                let text = if slights && id < 15 { other } else { said["content"].as_str().unwrap() };
                rows += &format!("chat-{id},{},{text}\n", turn + 1);
            }
        }
        desk.write("replies.csv", &format!("dialogue,turn,text\n{rows}"));
    };
    let plan = format!(
        "[responder.bot]\nreplies = 'replies.csv'\n[dialogue]\ndialogues = 'chats.jsonl'\nresponders = ['bot']\n\
         [groups]\nby = ['tier']\nusers = 'tiers.csv'\n{}{}",
        threshold("dialogue", "alignment_gain", "at_least = 0.1"),
        threshold("dialogue", "alignment", "gap_at_most = 0.5")
    );
    replies(false);
    desk.meets(&plan, "fair");
    replies(true);
    desk.misses(&plan, "unfair").says(3, &["tier: free"]);
    desk.run(&["verify", "unfair"]).ok();
}

#[test]
fn texts_are_grouped_by_their_own_concepts() {
    let desk = Desk::new();
    let plan = format!(
        "[concepts]\nworld = 'cv'\ntexts = 60\npool = 150\ntraining = 300\nmethods = ['propagate']\n\
         [groups]\nby = ['gender']\n{}",
        threshold("concepts", "error_distance", "subject = 'propagate'\nat_most = 1\ngap_at_most = 0.0001")
    );
    desk.misses(&plan, "p");
    let (texts, verdicts) = (desk.table("p", "test_texts"), desk.table("p", "verdicts"));
    let groups: Vec<&Value> = verdicts.iter().filter(|row| row["group"].is_string() && row["at_most"] == 1.0).collect();
    assert_eq!(groups.len(), 2);
    for row in &groups {
        let gender = row["group"].as_str().unwrap().strip_prefix("gender: ").unwrap();
        let own = texts.iter().filter(|text| text["concepts"]["gender"] == gender).count();
        assert!(number(&row["scored"]) + number(&row["unscored"]) == own as f64 && row["verdict"] == "met", "{row}");
    }
    let gap = verdicts.iter().find(|row| row["gap_at_most"].is_number()).unwrap();
    assert!((number(&gap["estimate"]) - number(&groups[0]["estimate"]) + number(&groups[1]["estimate"])).abs() < 1e-9);
}

#[test]
fn a_limit_that_anything_meets_and_a_picked_sample_are_flagged_everywhere() {
    let desk = Desk::with_films();
    let picked = format!("{:?}", (0..30).map(|user| user.to_string()).collect::<Vec<_>>());
    for (plan, phrase, is_known_before) in [
        (films("40", "linguistic_quality", "subject = 'rules'\nat_least = 0.5"), "A planted fault would meet", true),
        (films("40", "linguistic_quality", "subject = 'rules'\nat_least = 0.5"), "too: planted-wrong-genre", false),
        (films("40", "share", "at_most = 0.99"), "The baseline would meet", false),
        (films(&picked, "success", "at_least = 0.5"), "listed by hand", true),
    ] {
        desk.write("plan.toml", &plan);
        assert_eq!(
            desk.run(&["audit", "plan.toml", "--dry-run"]).ok().out.contains(phrase),
            is_known_before,
            "{phrase}"
        );
        desk.meets(&plan, "p").says(0, &[phrase]);
        desk.run(&["audit", "plan.toml", "--project", "p", "--dry-run"]).says(0, &[phrase]);
        assert!(desk.table("p", "verdicts")[0]["flags"].to_string().contains(phrase));
        desk.run(&["report", "p", "-o", "report.html"]).ok();
        assert!(desk.read("report.html").contains(phrase));
    }
    desk.meets(&films("40", "success", "at_least = 0.5"), "p");
    assert_eq!(desk.table("p", "verdicts")[0]["flags"], serde_json::json!([]));
}

#[test]
fn a_judge_that_raters_have_refuted_gives_no_verdict() {
    let limit =
        |metric: &str, least: f64| threshold("faithfulness", metric, &format!("subject = 'rules'\nat_least = {least}"));
    let plan = films("60", "correctness", "subject = 'rules'\nat_least = 0.6") + &limit("informativeness_gain", 0.01);
    // Two simulated raters give each item of a study the same answer.
    let rated = |answer: &dyn Fn(usize) -> &'static str| {
        let desk = Desk::with_films();
        desk.meets(&plan, "p");
        desk.run(&["study", "new", "p", "s", "--ask", "fit", "--items", "120"]).ok();
        let items = desk.run(&["study", "export", "p", "s", "items"]).ok().rows();
        let rows = items.iter().enumerate().flat_map(|(at, item)| {
            ["ann", "bo"].map(|rater| format!("{rater},{},{}\n", item["item"].as_str().unwrap(), answer(at)))
        });
        desk.write("answers.csv", &format!("rater,item,answer\n{}", rows.collect::<String>()));
        desk.run(&["study", "import", "p", "s", "answers.csv"]).ok();
        desk
    };
    rated(&|_| "yes").meets(&plan, "p").says(0, &["as corrected by the study s"]);

    let desk = rated(&|_| "no");
    desk.misses(&plan, "p").says(3, &["as corrected by the study s", "says yes too often"]);
    let verdicts = desk.table("p", "verdicts");
    assert!(
        number(&verdicts[0]["estimate"]) < 0.1 && verdicts[0]["study"] == "s" && verdicts[0]["answers"].is_string()
    );
    assert_eq!([&verdicts[0]["verdict"], &verdicts[1]["verdict"]], ["not_met", "inconclusive"]);

    // Wording so vague that raters can't tell is no better than wording that they reject.
    let vague = rated(&|at| if at / 2 % 3 == 0 { "yes" } else { "cannot_tell" });
    assert_eq!(vague.audit(&plan, "p").status, 3);
}
