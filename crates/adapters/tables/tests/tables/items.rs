use whyso_core::AttributeKind;
use whyso_tables::{Kind::Items, read_items};
use whyso_testing::shared;

use crate::*;

#[test]
fn the_published_catalogues_are_read_whole() {
    for (name, count) in [("ml-latest-small/movies.csv", 9_742), ("movietweetings-100k/movies.dat", 10_506)] {
        let Some(path) = shared(&format!("data/{name}")) else { return };
        let (catalogue, report) = read_items(&path, &options(&[])).unwrap();
        assert_eq!((catalogue.entries.len(), report.rejected), (count, 0));
        let attributes: Vec<_> =
            catalogue.attributes.iter().map(|attribute| (&*attribute.name, attribute.kind)).collect();
        assert_eq!(attributes, [("genres", AttributeKind::Labels), ("year", AttributeKind::Year)]);
        assert_eq!((&*catalogue.wording.verb, &*catalogue.wording.noun), ("watched", "films"));
    }
}

#[test]
fn missing_stays_missing() {
    let text = "movieId,title,genres\n1,\"Thing, The (Das Ding) (1982)\",Horror|Sci-Fi\n2,2001: A Space Odyssey,(no genres listed)\n\
        3,Towers (1975-1979),horror\n1,Again (1990),Drama\n";
    let (rows, report) = read(text, Items, &[]);
    assert_eq!(rows[0]["title"], "Thing, The (Das Ding) (1982)");
    assert_eq!(column(&rows, "year"), json!([1982, null, 1975]));
    assert_eq!(column(&rows, "genres"), json!([["Horror", "Sci-Fi"], null, ["Horror"]]));
    assert_eq!(report.rejections[0].reason, "the id \"1\" was already given on line 2");
}

#[test]
fn genres_as_columns_of_0_and_1() {
    let row = |id: usize, title: &str, set: &[usize]| {
        let flags: Vec<&str> = (0..19).map(|at| if set.contains(&at) { "1" } else { "0" }).collect();
        format!("{id}|{title}|0{id}-Jan-1995||http://us.imdb.com/{id}|{}\n", flags.join("|"))
    };
    let text = row(1, "Small, The (1995)", &[3, 4]) + &row(2, "unknown", &[0]) + &row(3, "Dust (1961)", &[18]);
    let (rows, _) = read(text, Items, &[]);
    assert_eq!(
        rows[0],
        json!({"id": "1", "title": "Small, The (1995)", "genres": ["Animation", "Children's"], "year": 1995})
    );
    assert_eq!(column(&rows[1..], "genres"), json!([null, ["Western"]]));
    let (rows, _) = read("id,title,genre_Noir,genre_Heist\n1,A,1,1\n2,B,0,1\n", Items, &[]);
    assert_eq!(column(&rows, "genres"), json!([["Noir", "Heist"], ["Heist"]]));
}

#[test]
fn lists_of_genres_in_every_spelling() {
    let spellings = [
        "Children's|Film Noir",
        "Children's, Film Noir",
        "Children's; Film Noir",
        r#"["Children's", "Film Noir"]"#,
        r#"["Children's", 'Film Noir']"#,
        r#"[{"id": 1, "name": "Children's"}, {"id": 2, "name": "Film Noir"}]"#,
        r#"[{'id': 1, 'name': "Children's"}, {'id': 2, 'name': 'Film Noir'}]"#,
    ];
    for cell in spellings {
        let (rows, _) = read(format!("id,genres\n1,\"{}\"\n", cell.replace('"', "\"\"")), Items, &[]);
        assert_eq!(rows[0]["genres"], json!(["Children's", "Film Noir"]), "{cell}");
    }
    let recbole =
        "item_id:token\tmovie_title:token_seq\trelease_year:token\tclass:token_seq\n1\tBig Sky\t1995\tDrama War\n";
    assert_eq!(
        read(recbole, Items, &[]).0,
        [json!({"id": "1", "title": "Big Sky", "genres": ["Drama", "War"], "year": 1995})]
    );
}

#[test]
fn other_catalogues_keep_what_items_share() {
    let row = |at: usize| {
        let author = ["Le Guin, Ursula", "Lem, Stanisław", "Butler, Octavia"][at % 3];
        format!(
            "{at};0{at}X;Book {at};{author};{at},50 €;{};https://example.org/{at};One of the finest tales in {at} years;S{at};{}\n",
            at % 2,
            at % 4 + 7
        )
    };
    let text = format!(
        ";ISBN;Title;Author;list_price;is_hardback;Cover;Blurb;Shelf;publisher_id\n{}",
        (0..12).map(row).collect::<String>()
    );
    let (rows, report) = read(&text, Items, &[]);
    assert_eq!(
        rows[1],
        json!({"id": "01X", "title": "Book 1", "features": ["hardback"], "author": ["Lem, Stanisław"], "list price": 1.5})
    );
    for words in ["holds links", "free text", "a value of its own", "holds ids", "books that a user read"] {
        assert_noted(&report, words);
    }
    assert_eq!(read_items(file("id,title\n1,A\n").path(), &options(&[])).unwrap().0.wording, Default::default());
}
