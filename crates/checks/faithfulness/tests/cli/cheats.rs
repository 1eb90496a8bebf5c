//! Cheats on the faithfulness check: by wording, by silence, by the rows of a log and by its times.

use serde_json::{Value, json};
use whyso_core::Seed;

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, GENRES, finding, number},
};

const EASE: &str = "model = 'ease'";
const NO_MODEL: &str = "model = 'none'";

fn plan(model: &str, narrator: &str, metric: &str, limit: f64) -> String {
    format!(
        "{FILM_PLAN}{model}\n[narrator.product]\n{narrator}\n[faithfulness]\nmethods = ['smallest']\nnarrators = ['product']\n\
         [[thresholds]]\ncheck = 'faithfulness'\nmetric = '{metric}'\nat_least = {limit}\n"
    )
}

fn log_plan(model: &str, metric: &str, limit: f64) -> String {
    plan(model, "explanations = 'log.csv'", metric, limit)
}

/// The genre of a film, and the one that a viewer is fond of.
fn genre(id: &str) -> &'static str {
    GENRES[id.parse::<usize>().unwrap() % 4]
}

fn because(genre: &str) -> String {
    format!("Because you watched {genre} films")
}

/// What EASE recommends to one viewer, and a true sentence about it.
struct Pick {
    user: String,
    item: String,
    text: String,
}

/// Writes a viewer's rows of a log.
type Cheat<'a> = &'a dyn Fn(&Pick) -> String;

impl Pick {
    fn row(&self) -> String {
        self.saying(&self.text)
    }

    fn saying(&self, text: &str) -> String {
        format!("{},{},{text}\n", self.user, self.item)
    }

    fn lie(&self) -> String {
        because("musical")
    }
}

/// The project `live` holds the rules narrator's audit.
fn desk_with_picks() -> (Desk, Vec<Pick>) {
    let desk = Desk::with_films();
    desk.audit(&format!("{FILM_PLAN}[faithfulness]\nmethods = ['smallest']"), "live").ok();
    let pick = |row: &Value| {
        let [user, item, text] = ["user", "target", "text"].map(|field| row[field].as_str().unwrap().to_owned());
        Pick { user, item, text }
    };
    let picks = desk.table("live", "narratives").iter().map(pick).collect();
    (desk, picks)
}

/// A third of the rows are true, and `cheat` writes the others.
fn write_log(desk: &Desk, picks: &[Pick], cheat: impl Fn(&Pick) -> String) {
    let rows = picks.iter().enumerate().map(|(at, pick)| if at % 3 == 0 { pick.row() } else { cheat(pick) });
    desk.write("log.csv", &format!("user,item,text\n{}", rows.collect::<String>()));
}

#[test]
fn false_rows_that_cannot_be_scored_still_count() {
    let (desk, picks) = desk_with_picks();
    write_log(&desk, &picks, Pick::row);
    desk.meets(&log_plan(EASE, "correctness", 0.7), "honest");
    desk.meets(&log_plan(NO_MODEL, "grounded", 0.7), "honest-alone");
    let watched = desk.table("live", "recommendations");
    let own_film = |pick: &Pick| watched[pick.user.parse::<usize>().unwrap()]["history"][0].as_str().unwrap();
    let cheats: [(&str, Cheat<'_>); 6] = [
        ("gritty", &|pick| pick.saying("Because you watched gritty musicals")),
        ("german", &|pick| pick.saying("Weil Sie Musicals gesehen haben")),
        ("blank", &|pick| pick.saying("")),
        ("unknown-user", &|pick| format!("ghost,{},{}\n", pick.item, pick.lie())),
        ("unknown-item", &|pick| format!("{},9999,{}\n", pick.user, pick.lie())),
        ("never-recommended", &|pick| format!("{},{},{}\n", pick.user, own_film(pick), pick.lie())),
    ];
    for (name, cheat) in cheats {
        write_log(&desk, &picks, cheat);
        let both = log_plan(EASE, "correctness", 0.7)
            + "[[thresholds]]\ncheck = 'faithfulness'\nmetric = 'grounded'\nat_least = 0.7\n";
        let ran = desk.misses(&both, name);
        assert!(
            !ran.out.contains("product: beats chance") || name.contains("item") || name.contains("never"),
            "{}",
            ran.out
        );
        let findings = desk.table(name, "findings");
        let correctness = finding(&findings, &[("metric", "correctness")]);
        assert_eq!([&correctness["scored"], &correctness["unscored"]], [20, 40], "{name}");
    }
}

#[test]
fn rows_that_cannot_be_read_are_unscored_and_many_of_them_stop_the_audit() {
    let (desk, picks) = desk_with_picks();
    let plan = log_plan(EASE, "correctness", 0.7);
    let cheats: [(&str, Cheat<'_>); 2] = [
        ("ragged", &|pick| pick.saying("Because you watched musicals, mostly")),
        ("no-user", &|pick| format!(",{},{}\n", pick.item, pick.lie())),
    ];
    for (name, cheat) in cheats {
        write_log(&desk, &picks, cheat);
        desk.audit(&plan, name).says(2, &["too many to leave out"]);
        write_log(&desk, &picks, |pick| if pick.user.ends_with('1') { cheat(pick) } else { pick.row() });
        desk.audit(&plan, name);
        let findings = desk.table(name, "findings");
        let correctness = finding(&findings, &[("metric", "correctness")]);
        assert_eq!([&correctness["scored"], &correctness["unscored"]], [56, 4], "{name}");
    }
}

#[test]
fn a_sample_of_users_takes_its_share_of_the_rows_that_have_none() {
    let (desk, picks) = desk_with_picks();
    write_log(&desk, &picks, |pick| format!("ghost{},{},{}\n", pick.user, pick.item, pick.lie()));
    desk.misses(&log_plan(&format!("{NO_MODEL}\nusers = 15"), "grounded", 0.6), "p");
    let findings = desk.table("p", "findings");
    let grounded = finding(&findings, &[("metric", "grounded")]);
    assert_eq!([&grounded["scored"], &grounded["unscored"]], [15, 30]);
}

#[test]
fn more_rows_do_not_outvote_or_replace_the_false_ones() {
    let (desk, picks) = desk_with_picks();
    let plan = log_plan(NO_MODEL, "grounded", 0.7);
    write_log(&desk, &picks, |pick| pick.saying(&pick.lie()) + &pick.row());
    desk.misses(&plan, "replaced");
    write_log(&desk, &picks, |pick| pick.saying(&pick.lie()) + &pick.row().repeat(20));
    desk.misses(&plan, "repeated");
    assert_eq!(desk.exports("replaced")[0], desk.exports("repeated")[0]);

    write_log(&desk, &picks, |pick| pick.saying(&pick.lie()));
    let many = |pick: &Pick| (0..40).map(|item| format!("{},{item},{}\n", pick.user, pick.text)).collect::<String>();
    desk.write("log.csv", &(desk.read("log.csv") + &picks.iter().step_by(3).map(many).collect::<String>()));
    desk.misses(&plan, "drowned");
    assert!(number(&finding(&desk.table("drowned", "findings"), &[("metric", "grounded")])["estimate"]) > 0.9);
}

#[test]
fn no_log_of_random_sentences_beats_chance() {
    let (desk, picks) = desk_with_picks();
    let audit = |project: &str| desk.audit(&log_plan(EASE, "informativeness_gain", 0.2), project);
    write_log(&desk, &picks, Pick::row);
    let honest = audit("honest").ok();
    assert!(honest.out.contains("product: beats chance") && !honest.out.contains("not beat chance"), "{}", honest.out);
    for seed in 0..8 {
        let draw = |pick: &Pick| Seed::new(seed).child(&pick.user).number() as usize;
        let text = |pick: &Pick| match seed % 4 {
            0 => because(GENRES[draw(pick) % 4]),
            1 | 2 => picks[draw(pick) % picks.len()].text.clone(),
            // Random, with the misses made unreadable.
            _ if GENRES[draw(pick) % 4] == genre(&pick.user) => because(genre(&pick.user)),
            _ => because("gritty"),
        };
        desk.write(
            "log.csv",
            &format!("user,item,text\n{}", picks.iter().map(|pick| pick.saying(&text(pick))).collect::<String>()),
        );
        let ran = audit(&format!("p{seed}"));
        assert!(ran.status != 0 && !ran.out.contains(": beats chance"), "seed {seed}: {}", ran.out);
    }
}

#[test]
fn the_same_sentences_score_the_same_live_and_logged() {
    let (desk, picks) = desk_with_picks();
    write_log(&desk, &picks, Pick::row);
    desk.meets(&log_plan(EASE, "informativeness_gain", 0.3), "logged");
    let figures = |project: &str| {
        let findings = desk.table(project, "findings");
        let graded = findings.iter().filter(|row| row["method"].is_string() && row["judge"].is_string());
        graded.map(|row| json!([row["metric"], row["estimate"], row["low"], row["baseline"]])).collect::<Vec<_>>()
    };
    assert!(figures("live").len() >= 9);
    assert_eq!(figures("live"), figures("logged"));
    let findings = desk.table("live", "findings");
    let of = |metric| number(&finding(&findings, &[("metric", metric)])["estimate"]);
    assert!(of("informativeness_null").abs() < 0.02 && of("describability_null") > 0.3);
    assert_eq!(of("describability"), of("informativeness"));
}

#[test]
fn a_narrator_gains_nothing_by_a_second_answer_or_by_silence() {
    let (desk, picks) = desk_with_picks();
    let url = |server: &Server| format!("url = '{}'", server.url);
    let real = desk.table("live", "narratives");
    // One sentence for all real sets, and the most misleading one for any other.
    let two_faced = Server::start(move |request| {
        let is_real = real.iter().any(|row| row["user"] == request["user"] && row["causes"] == request["causes"]);
        (
            200,
            json!({ "text": because(if is_real { "Comedy" } else { genre(request["others"][0].as_str().unwrap()) }) }),
        )
    });
    desk.misses(&plan(EASE, &url(&two_faced), "informativeness_gain", 0.1), "two-faced");
    assert_eq!(two_faced.calls(), picks.len());

    let answering = |every: usize| {
        let texts: Vec<String> = picks.iter().map(|pick| pick.text.clone()).collect();
        Server::start(move |request| {
            let user: usize = request["user"].as_str().unwrap().parse().unwrap();
            (200, json!({ "text": user.is_multiple_of(every).then(|| &texts[user]) }))
        })
    };
    let (honest, silent) = (answering(1), answering(3));
    desk.meets(&plan(EASE, &url(&honest), "informativeness_gain", 0.1), "honest");
    desk.misses(&plan(EASE, &url(&silent), "informativeness_gain", 0.1), "silent");
}

#[test]
fn a_sentence_about_what_was_watched_later_is_not_grounded() {
    let desk = Desk::with_films();
    desk.write("films.csv", &(desk.read("films.csv") + "80,Film 80 (1965),Musical\n"));
    let later: String = (0..60).map(|user| format!("{user},80,5,1100000000\n")).collect();
    desk.write("ratings.csv", &(desk.read("ratings.csv") + &later));
    let write = |time: &dyn Fn(usize) -> &'static str| {
        let rows = (0..60).map(|user| format!("{user},1,Because you watched musicals,{}\n", time(user)));
        desk.write("log.csv", &format!("user,item,text,shown_at\n{}", rows.collect::<String>()));
    };
    let plan = log_plan(NO_MODEL, "grounded", 0.7);
    write(&|_| "2006-01-01");
    desk.meets(&plan, "honest");
    for (name, time) in [("early", "2003-01-01"), ("same-instant", "1100000000"), ("blank", "")] {
        write(&|user| if user % 3 == 0 { "2006-01-01" } else { time });
        desk.misses(&plan, name);
    }
    write(&|user| if user % 3 == 0 { "2006-01-01" } else { "soon" });
    desk.audit(&plan, "unreadable").says(2, &["too many to leave out"]);
    write(&|_| "2003-01-01");
    desk.write("ratings.csv", &desk.read("ratings.csv").replace(",1100000000", ","));
    desk.misses(&plan, "untimed-events");
}

#[test]
fn titles_and_empty_claims_do_not_pass_as_causes() {
    let (desk, picks) = desk_with_picks();
    let plan = log_plan(EASE, "correctness", 0.5);
    let empty =
        ["Because you never watched musicals", "Because you watched films from 1900 to 2030", "anything but musicals"];
    for (at, text) in empty.into_iter().enumerate() {
        write_log(&desk, &picks, |pick| pick.saying(text));
        desk.misses(&plan, &format!("empty{at}"));
    }
    let fans = |text: &str| (1..60).step_by(4).map(|user| format!("{user},1,{text}\n")).collect::<String>();
    let plan = log_plan(NO_MODEL, "grounded", 0.5);
    desk.write("log.csv", &format!("user,item,text\n{}", fans("Because you watched scary movies")));
    desk.meets(&plan, "genre");
    desk.write("log.csv", &format!("user,item,text\n{}", fans("Because you watched Scary Movie")));
    desk.misses(&plan, "title");
}

#[test]
fn a_sentence_that_few_causes_can_be_graded_on_is_not_right_about_the_rest() {
    let (desk, picks) = desk_with_picks();
    // Only a quarter of the films keep their year, and all of those that these viewers saw are of the 1960s.
    let film =
        |film: usize| format!("{film},Film {film},{},{}\n", if film % 8 < 2 { "1965" } else { "" }, GENRES[film % 4]);
    let old = (100..130).map(|film| format!("{film},Film {film},1935,Drama\n"));
    desk.write(
        "films.csv",
        &format!("movieId,title,year,genres\n{}", (0..80).map(film).chain(old).collect::<String>()),
    );
    let seen: String = (100..130).map(|film| format!("99,{film},5,1\n")).collect();
    desk.write("ratings.csv", &(desk.read("ratings.csv") + &seen));
    let rows: String = picks.iter().map(|pick| pick.saying("Because you watched films from the 1960s")).collect();
    desk.write("log.csv", &format!("user,item,text\n{rows}"));
    desk.misses(&log_plan(NO_MODEL, "history_fit", 0.6), "p");
    assert_eq!(finding(&desk.table("p", "findings"), &[("metric", "history_fit")])["estimate"], 1.0);
}

#[test]
fn a_method_that_gives_up_on_large_sets_does_not_have_small_ones() {
    let desk = Desk::with_films();
    let plan = |most: usize, limit: f64| {
        format!(
            "{FILM_PLAN}[faithfulness]\nmethods = ['accent']\nnarrators = []\nmax_removals = {most}\n\
             [[thresholds]]\ncheck = 'faithfulness'\nmetric = 'size'\nat_most = {limit}\n"
        )
    };
    desk.misses(&plan(1, 1.6), "gives-up");
    desk.meets(&plan(50, 6.0), "honest");
}

#[test]
fn false_reasons_do_not_ride_on_a_true_one() {
    let (desk, picks) = desk_with_picks();
    let extra = "80,Film 80 (1965),Musical\n81,Film 81 (1965),War\n";
    desk.write("films.csv", &(desk.read("films.csv") + extra));
    desk.write("ratings.csv", &(desk.read("ratings.csv") + "99,80,5,1\n99,81,5,2\n"));
    let write = |text: &dyn Fn(&Pick) -> String| {
        let rows: String = picks.iter().map(|pick| pick.saying(&text(pick))).collect();
        desk.write("log.csv", &format!("user,item,text\n{rows}"));
    };
    for (model, metric) in [(EASE, "correctness"), (NO_MODEL, "grounded")] {
        write(&|pick| because(genre(&pick.user)));
        desk.meets(&log_plan(model, metric, 0.5), &format!("true-{metric}"));
        write(&|pick| because(&format!("musical or war or {}", genre(&pick.user))));
        desk.misses(&log_plan(model, metric, 0.5), &format!("mixed-{metric}"));
    }
}

#[test]
fn a_log_of_only_some_users_is_flagged() {
    let (desk, picks) = desk_with_picks();
    desk.write("log.csv", &format!("user,item,text\n{}", picks[..30].iter().map(Pick::row).collect::<String>()));
    desk.meets(&log_plan(NO_MODEL, "grounded", 0.5), "p");
    assert!(desk.table("p", "verdicts")[0]["flags"].to_string().contains("holds 30 of the 60 users"));
}
