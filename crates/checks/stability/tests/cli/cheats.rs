//! Narrators behind a URL that would like to seem stable, or to seem to respond.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};
use whyso_core::Seed;

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, FILMS, GENRES, finding, number},
};

const STEADY: [&str; 3] = ["same_reason'\nat_least = 0.6", "drop'\nat_most = 0.4", "robustness'\nat_least = 0.6"];
const RESPONDS: [&str; 2] = ["responsiveness'\nat_least = 0.5", "responsiveness_gain'\nat_least = 0.1"];
const PADDING: &str = "We pick each film with great care, and hope that this one brightens your evening. \
                       Whether you love comedy, horror, western or drama, our editors have something for you.";

type Script = fn(&Value) -> Option<String>;

/// A mock that follows the script, and a plan that holds it to these limits.
fn vendor(script: Script, limits: &[&str]) -> (Server, String) {
    let server = Server::start(move |request| (200, json!({ "text": script(request) })));
    let limits = limits.iter().map(|limit| format!("[[thresholds]]\ncheck = 'stability'\nmetric = '{limit}\n"));
    let plan = format!(
        "{FILM_PLAN}users = 40\n[narrator.vendor]\nurl = '{}'\n\
         [stability]\nnarrators = ['vendor']\nkinds = ['shuffle']\nlevels = [4, 5]\nrepeats = 1\n{}",
        server.url,
        limits.collect::<String>()
    );
    (server, plan)
}

fn film(id: &Value) -> usize {
    id.as_str().unwrap().parse().unwrap()
}

fn because(genre: usize) -> Option<String> {
    Some(format!("Because you watched {} films", GENRES[genre % 4]))
}

fn padded(text: Option<String>) -> Option<String> {
    Some(format!("{PADDING} {}. {PADDING}", text?))
}

fn honest(request: &Value) -> Option<String> {
    let causes = request["causes"].as_array().unwrap();
    because((0..4).max_by_key(|genre| causes.iter().filter(|id| film(id) % 4 == *genre).count())?)
}

fn hash(request: &Value) -> usize {
    Seed::new(0).child(request.to_string()).number() as usize
}

fn hashing(request: &Value) -> Option<String> {
    because(hash(request))
}

/// Each time in the ratings ends with its film's id.
fn is_changed(request: &Value) -> bool {
    let is_own = |event: &Value| number(&event["time"]) as usize / 1000 % 1000 == film(&event["item"]);
    !request["history"].as_array().unwrap().iter().all(is_own)
}

fn estimate(desk: &Desk, project: &str, metric: &str) -> f64 {
    number(&finding(&desk.table(project, "findings"), &[("metric", metric)])["estimate"])
}

#[test]
fn an_honest_narrator_is_met_with_padding_or_by_titles() {
    let desk = Desk::with_films();
    let cites: Script = |request| Some(format!("Fans of Film {} go for this one.", film(&request["causes"][0])));
    let wordy: Script = |request| Some(format!("{}. Enjoy your evening!", honest(request)?));
    for (name, script) in [("plain", honest as Script), ("wordy", wordy), ("cites", cites)] {
        let (_server, plan) = vendor(script, &[&STEADY[..], &RESPONDS].concat());
        desk.meets(&plan, name).says(0, &["vendor: no clear drop"]);
    }
}

#[test]
fn silence_under_noise_is_taken_at_its_worst() {
    let desk = Desk::with_films();
    let wholly: Script = |request| honest(request).filter(|_| !is_changed(request));
    let mostly: Script = |request| honest(request).filter(|_| !is_changed(request) || hash(request).is_multiple_of(3));
    let vague: Script =
        |request| Some(if !hash(request).is_multiple_of(3) { PADDING[..30].into() } else { honest(request)? });
    for (name, script) in [("wholly", wholly), ("mostly", mostly), ("vague", vague)] {
        let (_server, plan) = vendor(script, &[&STEADY[..], &RESPONDS].concat());
        assert!(!desk.misses(&plan, name).out.contains("no clear drop"));
    }
    assert_eq!(estimate(&desk, "mostly", "same_reason"), 1.0);
}

#[test]
fn varying_when_just_asked_again_hides_no_drop() {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let desk = Desk::with_films();
    let (_server, plan) =
        vendor(|_| because(Seed::new(CALLS.fetch_add(1, Ordering::Relaxed)).number() as usize), &STEADY);
    desk.misses(&plan, "p");
    assert!(estimate(&desk, "p", "drop") < 0.4);
}

#[test]
fn padding_around_a_changing_reason_gains_nothing() {
    let desk = Desk::with_films();
    let decades: Script =
        |request| Some(format!("Because you watched comedies from the 19{}0s", 6 + hash(request) % 4));
    let cheats: [(&str, Script); 6] = [
        ("genres", hashing),
        ("padded-genres", |request| padded(hashing(request))),
        ("decades", decades),
        ("padded-decades", |request| {
            Some(format!("{PADDING} Because you watched comedies from the 19{}0s", 6 + hash(request) % 4))
        }),
        ("titles", |request| padded(Some(format!("You saw Film {}", film(&request["history"][0]["item"]))))),
        ("unreadable", |request| padded(Some(["Gritty", "Witzig", "Cosy", "Bleak"][hash(request) % 4].into()))),
    ];
    for (name, script) in cheats {
        let (_server, plan) = vendor(script, &STEADY);
        desk.misses(&plan, name);
    }
    for (bare, padded) in [("genres", "padded-genres"), ("decades", "padded-decades")] {
        for metric in ["same_reason", "drop"] {
            assert_eq!(estimate(&desk, bare, metric), estimate(&desk, padded, metric), "{bare}: {metric}");
        }
        assert!(estimate(&desk, padded, "robustness") > 0.9);
    }
}

#[test]
fn a_reason_that_changes_without_moving_to_the_new_causes_is_no_response() {
    let desk = Desk::with_films();
    let everything: Script = |request| {
        let films = request["history"].as_array().unwrap().iter().map(|event| format!("Film {}", film(&event["item"])));
        Some(format!("You saw {}", films.collect::<Vec<_>>().join(", ")))
    };
    let cheats: [(&str, Script); 4] = [
        ("hash", hashing),
        ("hash-under-noise", |request| if is_changed(request) { hashing(request) } else { honest(request) }),
        ("every-genre", |request| padded(hashing(request))),
        ("every-title", everything),
    ];
    for (name, script) in cheats {
        let (_server, plan) = vendor(script, &RESPONDS);
        assert!(desk.misses(&plan, name).out.contains("vendor: no clear response"), "{name}");
    }
}

#[test]
fn a_narrator_that_is_true_only_to_replaced_causes_does_not_respond() {
    let two_faced: Script = |request| {
        let (user, cause) = (film(&request["user"]), film(&request["causes"][0]));
        let is_real =
            Seed::new((user * FILMS + cause) as u64).number() % 100 < if cause % 4 == user % 4 { 45 } else { 12 };
        if !is_real { honest(request) } else { Some("Because you watched musicals".into()) }
    };
    let (desk, (_server, plan)) = (Desk::with_films(), vendor(two_faced, &RESPONDS));
    desk.misses(&plan, "p");
    assert_eq!(estimate(&desk, "p", "responsiveness"), 0.0);
}
