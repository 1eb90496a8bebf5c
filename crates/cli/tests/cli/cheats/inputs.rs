//! Files that are not what they should be: a wrong id map, and a table that is largely unreadable.

use crate::{
    recommenders::{by_genre, served_plan},
    server::Server,
    support::{Desk, FILM_PLAN, FILMS},
};

const FOUND: &str =
    "methods = ['smallest']\n[[thresholds]]\ncheck = 'faithfulness'\nmetric = 'success'\nat_least = 0.3\n";

#[test]
fn a_shifted_or_sorted_id_map_meets_nothing() {
    let (desk, server) = (Desk::with_films(), Server::start(|request| by_genre(request, 0.0)));
    let plan = format!("{}\n{FOUND}", served_plan(&desk, &server));
    desk.meets(&plan, "honest");

    let mut ids: Vec<String> = (0..FILMS).map(|film| film.to_string()).collect();
    ids.rotate_left(1);
    desk.write("ids.txt", &ids.join("\n"));
    // So few films are too little evidence to name the shift, as the tests on MovieLens do.
    desk.misses(&plan, "shifted").says(5, &["wrong id map"]);
    ids.sort_by_key(|id| id.chars().rev().collect::<String>());
    desk.write("ids.txt", &ids.join("\n"));
    desk.misses(&plan, "sorted").says(5, &["wrong id map"]);
    desk.run(&["doctor", "plan.toml"]).says(2, &["no threshold can be met"]);
}

#[test]
fn a_table_of_which_many_rows_are_rejected_stops_the_audit() {
    let desk = Desk::with_films();
    let rows = |row: &dyn Fn(usize) -> String| (0..60).map(|at| row(at) + "\n").collect::<String>();
    desk.write("users.csv", &format!("user,town\n{}", rows(&|user| format!("{user},{}", ["a", "b"][user % 2]))));
    let paid = |row: usize| format!("{row},a,{}", ["no", "yes"][row / 30]);
    desk.write("people.csv", &format!("income,town,paid\n{}", rows(&paid)));
    let recourse = "[recourse]\ntable = 'people.csv'\noutcome = 'paid'\nwanted = 'yes'\npeople = 2\nfeatures.income.direction = 'up'";
    let plan = format!(
        "{FILM_PLAN}users = 4\n[faithfulness]\nmethods = ['accent']\n[groups]\nusers = 'users.csv'\nby = ['town']\n{recourse}"
    );
    for file in ["ratings.csv", "films.csv", "users.csv", "people.csv"] {
        let whole = desk.read(file);
        let spoil = |is_bad: &dyn Fn(usize) -> bool| {
            let lines =
                whole.lines().enumerate().map(|(at, line)| [line, if is_bad(at) { ",too,many\n" } else { "\n" }]);
            desk.write(file, &lines.flatten().collect::<String>());
        };
        let named = format!("rows of {file} could not be read");
        spoil(&|at| at % 5 > 2);
        desk.audit(&plan, "p").says(2, &[&named, "too many to leave out"]);
        desk.run(&["doctor", "plan.toml"]).says(2, &[&named]);
        assert!(!desk.path("p").exists());
        spoil(&|at| at == 7 || at == 40);
        desk.audit(&plan, "few").says(0, &[&named]);
        desk.write(file, &whole);
    }
}
