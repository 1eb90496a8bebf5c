//! Reviews, runs compared, and the report.

use crate::{
    support::{Desk, FILM_PLAN, MovieLens, finding, number},
    thresholds::{CHECK, threshold},
};

#[test]
fn reviews_change_no_observation_and_stand_in_the_report_as_text() {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}{CHECK}{}", threshold("correctness", "at_least = 0.6")), "p").says(3, &[]);
    let before = desk.exports("p");
    let review = |rest: &[&str]| desk.run(&[&["review", "p", "faithfulness", "7", "--by", "Ana"], rest].concat());
    review(&["--comment", "--reason", "<script>alert(1)</script>"]).says(0, &["review 1"]);
    review(&["--override", "correctness=0.25", "--where", "narrator=rules", "--reason", "=Half is wrong"])
        .says(0, &["0.25 in place of"]);
    review(&["--flag", "--reason", "Slip"]).ok();
    review(&["--withdraw", "3", "--reason", "Wrong case"]).ok();
    review(&["--withdraw", "3", "--reason", "Again"]).says(2, &["no such review"]);
    review(&["--override", "size=1", "--reason", "x"]).says(2, &["measured, not judged"]);
    review(&["--override", "correctness=80", "--reason", "x"]).says(2, &["from −1 to 1"]);
    review(&["--override", "correctness=1", "--where", "narrator=rulez", "--reason", "x"]).says(2, &["`rules`"]);
    review(&["--flag", "--reason", " "]).says(2, &["a name and a reason"]);

    let observations = desk.table("p", "observations");
    let values = |metric: &'static str, subject: &'static str| {
        observations
            .iter()
            .filter(move |row| row["metric"] == metric && row["subject"] == subject && !row["value"].is_null())
    };
    let own = |metric, subject| number(&values(metric, subject).find(|row| row["case"] == "7").unwrap()["value"]);
    let (size, sizes) = (own("size", "smallest"), values("size", "smallest").map(|row| number(&row["value"])));
    let rarer =
        sizes.clone().filter(|&other| other >= size).count().min(sizes.clone().filter(|&other| other <= size).count());
    let how_common = format!("in {rarer} of {} cases", sizes.count());
    review(&["--pin", "size"]).says(0, &[&how_common]);
    let reviews = desk.table("p", "reviews");
    assert_eq!((reviews.len(), number(&reviews[1]["original"])), (5, own("correctness", "rules")));
    assert_eq!([&reviews[1]["withdrawn"], &reviews[2]["withdrawn"]], [false, true]);
    assert_eq!(desk.exports("p"), before);

    desk.run(&["report", "p", "-o", "report.html", "--figures", "figures"]).ok();
    let html = desk.read("report.html");
    let verified = desk.run(&["verify", "p"]).ok().out;
    let [hash, of_run] =
        ["Fingerprint ", "sealed with fingerprint "].map(|word| &verified.split(word).nth(1).unwrap()[..64]);
    for phrase in [
        "&lt;script&gt;",
        "Not met",
        "not locked",
        "Worst cases by",
        "Nobody knows how well",
        "Unscored cases",
        "Limits",
        "<svg",
        &how_common,
        hash,
        of_run,
    ] {
        assert!(html.contains(phrase), "no {phrase:?}");
    }
    for phrase in ["<script", ">Studies<", " src=", "href=\"http", "url(", "complian", &desk.path("").to_string_lossy()]
    {
        assert!(!html.contains(phrase), "{phrase:?} is there");
    }
    let figures = desk.files("figures");
    let file = |end: &str| {
        String::from_utf8_lossy(figures.iter().find(|(path, _)| path.to_string_lossy().ends_with(end)).unwrap().1)
    };
    assert!(file("set-size.svg").starts_with("<svg") && !file("set-size.svg").contains("var("));
    assert!(file("flags-comments-and-overrides.csv").contains("'=Half is wrong"));
    let all: Vec<f64> = values("correctness", "rules").map(|row| number(&row["value"])).collect();
    let with_override = (all.iter().sum::<f64>() - own("correctness", "rules") + 0.25) / all.len() as f64;
    assert!(file("would-change.csv").contains(&format!("),{with_override:.2} (")));
    desk.run(&["report", "p", "-o", "report.docx"]).says(2, &[".pdf or .html"]);

    let [first, second] = ["report.pdf", "again.PDF"].map(|name| {
        desk.run(&["report", "p", "-o", name]).ok();
        std::fs::read(desk.path(name)).unwrap()
    });
    assert!(first == second);
    let read = std::process::Command::new("pdftotext").arg(desk.path("report.pdf")).arg("-").output().unwrap();
    let text = String::from_utf8(read.stdout).unwrap();
    for phrase in ["<script>alert(1)</script>", "Not met", hash, of_run] {
        assert!(text.contains(phrase), "no {phrase:?}");
    }
}

#[test]
fn two_runs_and_two_systems_are_paired_by_case() {
    let desk = Desk::with_films();
    let plan = |users: u32, narrator: &str| {
        format!("{FILM_PLAN}users = {users}\n[faithfulness]\nmethods = ['smallest']\nnarrators = ['{narrator}']\n")
    };
    desk.audit(&plan(30, "rules"), "p").ok();
    desk.run(&["compare", "p"]).says(2, &["no earlier run"]);
    let first = desk.exports("p");
    desk.audit(&plan(40, "planted-wrong-genre"), "p").ok();
    desk.run(&["compare", "p", "-o", "pairs.jsonl"]).says(
        0,
        &[
            "30 of this run's 40 cases are the same",
            "`recommender.users` went from 30 to 40",
            "smallest: no clear difference",
            "planted-wrong-genre (against rules): worse on",
        ],
    );
    assert_eq!(desk.run(&["export", "p", "observations", "--run", "1"]).ok().out, first[1]);
    desk.run(&["export", "p", "findings", "--run", "3"]).says(2, &["no run 3"]);

    let earlier = desk.run(&["export", "p", "observations", "--run", "1"]).rows();
    let pairs: Vec<serde_json::Value> =
        desk.read("pairs.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let pairs: Vec<_> = pairs.iter().filter(|row| row["metric"] == "correctness").collect();
    assert_eq!(pairs.len(), 30);
    for pair in pairs {
        let was = earlier.iter().find(|row| row["case"] == pair["case"] && row["metric"] == "correctness").unwrap();
        assert_eq!(pair["other"], was["value"]);
    }
    desk.audit(&plan(30, "rules"), "other").ok();
    desk.run(&["compare", "p", "other", "--run", "1"])
        .says(0, &["against other", "same plan and inputs", "unchanged in 30"]);
    desk.run(&["verify", "p"]).says(0, &["Faithfulness of run 1, findings"]);
}

#[test]
fn the_warning_of_a_wrong_id_map_stays_with_the_findings() {
    let (desk, Some(data)) = (Desk::new(), MovieLens::with("vae.onnx")) else { return };
    let ids = std::fs::read_to_string(&data.ids).unwrap();
    desk.write("reversed.txt", &ids.lines().rev().flat_map(|id| [id, "\n"]).collect::<String>());
    let plan = MovieLens { ids: desk.path("reversed.txt"), ..data }.plan()
        + "users = 2\n[faithfulness]\nmethods = ['cosine']\nnarrators = []\n";
    desk.audit(&plan, "p").ok();
    assert!(desk.audit(&plan, "p").says(0, &["already finished"]).out.contains("wrong id map"));
    let findings = desk.run(&["export", "p", "findings"]).says(0, &["wrong id map"]).rows();
    assert_eq!(finding(&findings, &[("metric", "success")])["scored"], 2);
    desk.run(&["report", "p", "-o", "report.html"]).ok();
    assert!(desk.read("report.html").contains("wrong id map"));
}

#[test]
fn the_thresholds_of_a_check_with_no_case_are_in_the_summary() {
    let desk = Desk::with_films();
    // The cap on calls pauses the audit between the two checks.
    let server = crate::server::Server::start(|_| (200, serde_json::json!({ "text": "Because" })));
    let later = format!(
        "[limits]\ncalls = 1\n[narrator.shop]\nurl = '{}'\n[stability]\nnarrators = ['shop']\n\
         [[thresholds]]\ncheck = 'stability'\nmetric = 'responsiveness'\nat_least = 0.5\n",
        server.url
    );
    desk.audit(&format!("{FILM_PLAN}users = 12\n{CHECK}{}{later}", threshold("size", "at_most = 80")), "p")
        .says(4, &[]);
    desk.run(&["report", "p", "-o", "report.html"]).ok();
    let html = desk.read("report.html");
    assert!(html.contains("1 met and 1 inconclusive") && html.contains("the check has no case yet"));
}

/// Part of the sample's own test, since the sample is slow to build.
pub fn the_sample_s_report_has_its_study_with_the_corrected_figures(desk: &Desk) {
    desk.run(&["report", "sample", "-o", "report.html", "--figures", "figures"]).ok();
    let html = desk.read("report.html");
    for phrase in
        [">Studies<", "Study simulated-raters", "Its raters are simulated", "Corrected figure", "Raters alone"]
    {
        assert!(html.contains(phrase), "no {phrase:?}");
    }
    assert!(!html.contains("drawn from other results") && html.contains("They are stand-ins"));
    let figures = desk.files("figures");
    let of_studies =
        figures.iter().filter(|(path, _)| path.file_name().unwrap().to_string_lossy().contains("-studies-"));
    let tables: String = of_studies.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
    let findings = desk.run(&["study", "export", "sample", "simulated-raters", "findings"]).ok().rows();
    let corrected: Vec<_> =
        findings.iter().filter(|row| row["metric"] == "corrected" && row["estimate"].is_number()).collect();
    assert!(
        !corrected.is_empty()
            && corrected.iter().all(|row| tables.contains(&format!("{:.10}", row["estimate"].to_string())))
    );
}
