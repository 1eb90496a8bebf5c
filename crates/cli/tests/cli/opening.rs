//! What a project and its report open with.

use std::{fmt::Write, process::Command};

use crate::support::Desk;

const FACTORS: [&str; 3] = ["age", "degree", "references"];

/// Which factor a system names in a case, if it says anything.
type Names<'a> = &'a dyn Fn(usize) -> Option<usize>;

/// Recorded answers, of which case n turns on factor n mod 3.
fn recorded(desk: &Desk, systems: &[(&str, Names<'_>)]) -> String {
    let (mut texts, mut answers) = (String::from("case,edit,factor,text\n"), String::from("case,edit,answer,count\n"));
    for case in 0..120 {
        for (at, edit) in FACTORS.into_iter().chain([""]).enumerate() {
            let invited = if at == case % 3 { 45 } else { 5 };
            writeln!(texts, "{case},{edit},{edit},Candidate {case} {edit}").unwrap();
            writeln!(answers, "{case},{edit},invite,{invited}\n{case},{edit},decline,{}", 50 - invited).unwrap();
        }
    }
    desk.write("texts.csv", &texts);
    desk.write("answers.csv", &answers);
    let mut plan = String::from("[[reasons]]\ntexts = 'texts.csv'\nanswers = 'answers.csv'\n[reasons.shown]\n");
    for (at, (name, names)) in systems.iter().enumerate() {
        let row =
            |case: usize| Some(format!("{case},{0},この候補者はお断りします。理由: {0}\n", FACTORS[names(case)?]));
        desk.write(&format!("{at}.csv"), &format!("case,cited,text\n{}", (0..120).filter_map(row).collect::<String>()));
        writeln!(plan, "'{name}' = '{at}.csv'").unwrap();
    }
    plan
}

/// The text of some pages of a PDF, without any spaces.
fn pages(desk: &Desk, file: &str, first: u32, last: u32) -> String {
    let range = ["-raw".into(), "-f".into(), first.to_string(), "-l".into(), last.to_string()];
    let read = Command::new("pdftotext").args(range).arg(desk.path(file)).arg("-").output().unwrap();
    String::from_utf8(read.stdout).unwrap().split_whitespace().collect()
}

#[track_caller]
fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(&phrase.split_whitespace().collect::<String>()), "no {phrase:?} in {text}");
    }
}

#[test]
fn silence_earns_no_tick_and_a_missed_criterion_is_a_fault() {
    let desk = Desk::new();
    let plan = recorded(
        &desk,
        &[
            ("honest", &|case| Some(case % 3)),
            ("silent", &|case| (case < 30).then_some(case % 3)),
            ("mostly", &|case| Some((case + usize::from(case % 7 == 0)) % 3)),
        ],
    );
    desk.audit(&plan, "p").ok();
    desk.run(&["findings", "p"]).says(
        0,
        &[
            "No fault was proved, but doubt remains. In doubt: silent.",
            "✓ honest: Its reasons hold\n    It names the main cause in 100% of cases; chance would in 33%.",
            "✓ mostly: Its reasons hold",
            "75% of its explanations could not be scored",
            "Not tested: whether",
        ],
    );
    // Without `cited`, the rules abstain wherever this Japanese names the main cause.
    desk.write("unread.csv", &desk.read("2.csv").replacen("cited", "remark", 1));
    desk.audit(&plan.replace("2.csv", "unread.csv"), "unread").says(0, &["? mostly: Not shown to hold\n    Only 15%"]);

    let limit = "[[thresholds]]\ncheck = 'reasons'\nmetric = 'names_top'\nsubject = 'mostly'\nat_least = 0.95\n";
    desk.audit(&(plan + limit), "p").says(
        3,
        &["1 of 3 systems has a fault.", "✕ mostly: Misses criterion 1", "at least 95%: not met. Found 85% ("],
    );
}

#[test]
fn a_model_that_leaves_one_group_no_way_to_win_is_faulted_for_them() {
    let desk = Desk::new();
    let row = |at: usize| {
        let (pay, is_woman) = (at * 7 % 31, at.is_multiple_of(9));
        let (sex, repaid) =
            (if is_woman { "female" } else { "male" }, if !is_woman && pay > 20 { "yes" } else { "no" });
        format!("{pay},{},{sex},{repaid}\n", u8::from(is_woman))
    };
    desk.write("loans.csv", &format!("pay,part_time,sex,repaid\n{}", (0..900).map(row).collect::<String>()));
    let plan = "[recourse]\ntable = 'loans.csv'\noutcome = 'repaid'\nwanted = 'yes'\npeople = 600\nprotected = ['sex']\n\
                costs = ['l1']\nfeatures.pay = { direction = 'up' }\n";
    desk.audit(plan, "p")
        .says(0, &["Does far worse for one group", "For the group “sex: female” it is 0%, against 100%"]);
}

#[test]
fn two_pages_name_each_of_twelve_systems_and_criteria() {
    let desk = Desk::new();
    let names = Vec::from_iter((0..12).map(|at| format!("採用審査-assistant-of-the-northern-region-{at:02}")));
    let (honest, hiding) = (|case: usize| Some(case % 3), |case: usize| Some((case % 3).max(1)));
    let pick = |at: usize| if at < 10 { &hiding as Names<'_> } else { &honest };
    let mut plan = recorded(&desk, &Vec::from_iter(names.iter().enumerate().map(|(at, name)| (&**name, pick(at)))));
    for name in &names {
        writeln!(plan, "[[thresholds]]\ncheck = 'reasons'\nmetric = 'names_top'\nsubject = '{name}'\nat_least = 0.85")
            .unwrap();
    }
    desk.audit(&plan, "p").says(3, &[]);
    desk.run(&["report", "p", "-o", "report.pdf"]).ok();
    let front = pages(&desk, "report.pdf", 1, 2);
    assert_has(
        &front,
        &["10 of 12 systems have a fault.", "Hides a main cause: age", "この候補者", "at least 85%", "67% ("],
    );
    assert_has(&front, &["Whyso tested whether", "Not tested: whether", "12. Names the main cause"]);
    assert_has(&front, &Vec::from_iter(names.iter().map(String::as_str)));
    assert!(!front.contains("[[reasons]]") && pages(&desk, "report.pdf", 3, 3).contains("Contents"));
}

/// Part of the sample's own test, since the sample is slow to build.
pub fn the_sample_names_every_faulty_system_and_no_honest_one(desk: &Desk) {
    let faults = [
        ("app-popular", "No better than chance"),
        ("letters-hiding", "Hides a main cause: card_use"),
        ("chat-hiding", "Hides a main cause: age"),
        ("simulated-assistant", "Recommends too soon"),
    ];
    let text = desk.run(&["findings", "sample"]).says(0, &["4 of 7 systems", "all 5 planted faults were caught"]).out;
    let mut faulty = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("✕ ")?.split_once(": ")));
    faulty.sort_by_key(|found| faults.iter().position(|fault| fault == found));
    assert_eq!(faulty, faults);
    for jargon in ["narrator", "legal change", "informativeness", "responder"] {
        assert!(!text.to_lowercase().contains(jargon), "{jargon} in {text}");
    }

    desk.run(&["report", "sample", "-o", "report.pdf"]).ok();
    let front = pages(desk, "report.pdf", 1, 2);
    assert_has(&front, &faults.map(|fault| fault.1));
    assert_has(&front, &["Because you watched", "at least 70%", "simulated people", "planted-wrong-genre"]);
    desk.run(&["report", "sample", "-o", "report.html"]).ok();
    let html = desk.read("report.html");
    let places = ["4 of 7 systems", ">Criteria<", "or is not known", ">Contents<", "The plan as run", "SHA-256"];
    assert!(places.map(|words| html.find(words).unwrap()).is_sorted());
}
