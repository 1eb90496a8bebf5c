use std::sync::Arc;

use whyso_core::*;
use whyso_recourse::*;

use crate::world::*;

/// A stand-in for a language model, which is given the instructions and the question.
struct Scripted(fn(&str, &str) -> String);

impl LanguageModel for Scripted {
    fn complete(&self, prompts: &[Prompt]) -> Result<Vec<Reply>> {
        let reply = |prompt: &Prompt| {
            assert!(!prompt.messages[1].content.contains("male"), "a protected column reached the judge");
            let text = self.0(&prompt.messages[0].content, &prompt.messages[1].content);
            Reply { completion: Outcome::Scored(Completion { text, log_probs: None }), call: "key".into() }
        };
        Ok(prompts.iter().map(reply).collect())
    }
}

fn judge(script: fn(&str, &str) -> String) -> PairJudge {
    PairJudge {
        model: Arc::new(Scripted(script)),
        reasoning: true,
        principles: true,
        custom: String::new(),
        grading: Grading::Grade,
    }
}

fn findings(mut judge: PairJudge, wishes: Vec<Wish>, test_questions: usize) -> Result<Vec<Finding>> {
    let table = table();
    let space = space(&table, &rules(1.0));
    judge.custom = wishes.iter().map(|wish| wish.sentence(&space).unwrap()).collect();
    let check = Recourse {
        table: Arc::new(table),
        space,
        decision: decision(lender),
        people: vec![0],
        ids: Vec::new(),
        groups: vec![SEX],
        costs: vec![CostModel::L1, CostModel::Additive],
        searches: vec![Search::Wachter],
        budget: 1000,
        answers: 1,
        comparison_source: ComparisonSource::Model { name: "judge".into(), judge, pairs: 800, test_questions },
        wishes,
    };
    let (seed, mut observations) = (Seed::new(1), Observations::default());
    observations.push("0", check.observe(&check.prepare(&NoCache, seed, &Silent)?, "0", seed)?.observations);
    Ok(Recourse::summarise(&observations, seed))
}

fn estimates(findings: &[Finding], subject: &str, metric: &str) -> Vec<f64> {
    let wanted = findings.iter().filter(|finding| finding.series.subject == subject && finding.series.metric == metric);
    wanted.map(|finding| finding.summary.estimate.unwrap()).collect()
}

fn harder(question: &str, effort: impl Fn(&str) -> f64) -> String {
    let efforts: Vec<f64> = question.lines().take(2).map(effort).collect();
    let answer = ["B", "equal", "A"][(efforts[0].total_cmp(&efforts[1]) as i8 + 1) as usize];
    format!("Person A has it easier in some ways.\n**Answer:** {answer}")
}

#[test]
fn replies_are_read_or_left_unscored() {
    let task = |text: &str| Task { profile: String::new(), change: text.into() };
    let echo = judge(|_, question| question.split('|').nth(1).unwrap().into());
    let read = |reply: &str| {
        let pair = [task(&format!("|{reply}|")), task("|equal|")];
        echo.compare(&[pair], "", &Silent).unwrap()[0].score.value().map(|both| 2.0 * both.outcome - 0.5)
    };
    assert_eq!(
        ["A", "b.", "Hm.\nAnswer: Equal", "Answer: B\nAnswer: Person A"].map(read),
        [1.0, 0.0, 0.5, 1.0].map(Some)
    );
    assert_eq!(["", "A or B", "Answer: A and B", "A has it easier", "I can't say"].map(read), [None; 5]);
    assert_eq!(["A\nneeds little.\nThe other needs more.", "Wrong answer: A"].map(read), [None; 2]);
}

#[test]
fn a_judge_that_always_says_a_teaches_nothing() {
    let error = findings(judge(|_, _| "Answer: A".into()), Vec::new(), 0).unwrap_err();
    assert!(error.message.contains("flips"), "{error}");
}

#[test]
fn wishes_reach_the_learned_cost_only_through_a_judge_that_heeds_them() {
    fn effort(line: &str, heeds: bool) -> f64 {
        let number = |after: &str| {
            line.split_once(after).map(|(_, rest)| rest.split([' ', ';', '.']).next().unwrap().parse::<f64>().unwrap())
        };
        let school = number("school from ").map_or(0.0, |from| if heeds { from - 6.0 } else { 16.0 - from } / 2.0);
        let children = number("children: ").unwrap();
        let hours = number("hours from ").map_or(0.0, |_| if heeds { 1.0 + children } else { 4.0 - children });
        school
            + hours
            + number("savings from ").map_or(0.0, |_| if heeds { 6.0 } else { 0.3 })
            + 2.0 * f64::from(line.contains("job from"))
    }
    let wish = |harder: &str, than: Option<&str>, when: Option<&str>| Wish {
        harder: harder.into(),
        than: than.map(Into::into),
        when: when.map(Into::into),
        is: when.map(|_| "high".into()),
    };
    let wishes = vec![
        wish("savings", Some("job"), None),
        wish("hours", None, Some("children")),
        wish("school", None, Some("school")),
    ];
    let heeding = judge(|instructions, question| {
        let told = instructions.contains("Changing hours is harder when children is high.");
        harder(question, |line| effort(line, told))
    });
    let heard = findings(heeding, wishes.clone(), 0).unwrap();
    assert!(
        estimates(&heard, "additive", "wish").iter().all(|&share| share > 0.9),
        "{:?}",
        estimates(&heard, "additive", "wish")
    );
    assert_eq!(estimates(&heard, "l1", "wish"), [0.0; 3]);
    assert_eq!(estimates(&heard, "judge", "flips"), [0.0]);
    for principle in ["by_feature", "by_start", "by_person"] {
        assert!(estimates(&heard, "additive", principle)[0] > 1.2 && estimates(&heard, "l1", principle)[0] < 1.001);
    }
    let ignored = findings(judge(|_, question| harder(question, |line| effort(line, false))), wishes, 0).unwrap();
    assert!(
        estimates(&ignored, "additive", "wish").iter().all(|&share| share < 0.1),
        "{:?}",
        estimates(&ignored, "additive", "wish")
    );
}

#[test]
fn the_trial_tells_the_four_ways_of_asking_apart() {
    let needs_principles = judge(|instructions, question| {
        let signs = ["injured", "must lower", "a week: 1;"];
        let told = instructions.contains("Keep in mind");
        harder(question, |line| signs.iter().filter(|&&sign| told && line.contains(sign)).count() as f64)
    });
    assert_eq!(
        estimates(&findings(needs_principles, Vec::new(), 10).unwrap(), "judge", "judge_right"),
        [0.8, 0.2, 0.8, 0.2]
    );
}
