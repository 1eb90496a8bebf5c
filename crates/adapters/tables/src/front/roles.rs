//! Which column plays which role: by the user's word, else by its name, else, in a file without a
//! header, by the order in which the public data sets have them.

use whyso_core::Result;

use super::pandas;
use crate::{
    Kind, ReadOptions,
    cells::{key, looks_like_number, looks_like_time},
    report::{Origin, counted, listed, quoted},
};

/// The columns of MovieLens 100K's `u.item`, which has no header.
const MOVIELENS_100K: &str = "movie id|title|release date|video release date|IMDb URL|unknown|Action|Adventure|\
    Animation|Children's|Comedy|Crime|Documentary|Drama|Fantasy|Film-Noir|Horror|Musical|Mystery|Romance|Sci-Fi|\
    Thriller|War|Western";

const ITEM_IDS: &str = "itemid movieid filmid productid bookid trackid songid articleid videoid gameid appid animeid \
    businessid recipeid contentid newsid showid iid asin isbn sku";

/// The names of a role's column, as [`key`]s. A name in an earlier group beats one in a later group.
fn names_of(role: &str, kind: Kind) -> &'static [&'static str] {
    match role {
        "text" if kind == Kind::Labels => &["text", "explanationtext", "explanation", "sentence", "narrative"],
        "item" if kind == Kind::Labels => &["item", "interactiondescription", "itemdescription", "attributes"],
        "label" if kind == Kind::Labels => {
            &["label", "score", "overall", "answer", "match fit", "readability readable"]
        }
        "row_a" => &["rowa"],
        "changes_a" => &["changesa changea"],
        "row_b" => &["rowb"],
        "changes_b" => &["changesb changeb"],
        "harder" => &["harder"],
        "user" => &[
            "userid uid",
            "customerid reviewerid visitorid memberid clientid viewerid accountid personid profileid",
            "user customer reviewer visitor member viewer username",
        ],
        "item" => {
            &["itemid recommendeditemid", ITEM_IDS, "item movie film product book track song recommendeditem target"]
        }
        "id" => &["itemid", ITEM_IDS, "id", "item movie film product"],
        "rating" => {
            &["rating ratings", "userrating bookrating movierating ratingvalue stars starrating overall", "score"]
        }
        "time" if kind == Kind::Explanations => &[
            "shownat shownon showntime timeshown dateshown showndate shown servedat displayedat recommendedat \
             impressiontime impressionat impressiontimestamp",
            "timestamp",
            "time datetime ts tstamp unixtime timestampms timestamputc timeutc eventtime eventtimestamp when",
            "date day eventdate createdat created loggedat sentat generatedat requesttime",
        ],
        "time" => &[
            "timestamp",
            "time datetime ts tstamp unixtime unixreviewtime timestampms ratingtimestamp eventtime eventtimestamp \
             ratedat watchedat viewedat",
            "date ratingdate reviewdate eventdate createdat",
        ],
        "title" => &[
            "title",
            "movietitle filmtitle booktitle itemtitle producttitle primarytitle",
            "name itemname moviename productname trackname",
            "originaltitle movie film product item",
        ],
        "year" => &["year", "releaseyear yearofpublication publicationyear startyear", "releasedate released"],
        "genres" => &["genres", "genre", "categories", "category class"],
        "text" => &["explanation explanationtext", "text", "narrative reason message content utterance utterancetext"],
        "dialogue" => {
            &["dialogue dialogueid dialogid conversationid", "chatid sessionid threadid convid conversation", "id"]
        }
        "speaker" => &["speaker role", "sender from"],
        "label" => &["expertlabel firstlabel strategy", "label"],
        "titles" => &["titles movies"],
        "order" => &["uttid utteranceid utterancepos order position", "turn turnid turnindex turnnumber messageindex"],
        _ => &[],
    }
}

/// Whether a cell is what people call a column of items' ids.
pub(crate) fn names_ids(cell: &str) -> bool {
    let key = key(cell);
    names_of("id", Kind::Items)
        .iter()
        .flat_map(|group| group.split(' '))
        .any(|name| key.strip_suffix('s').unwrap_or(&key) == name)
}

/// The columns with the best name for a role, out of those that are free.
fn best_named(role: &str, kind: Kind, keys: &[String], taken: &[Option<usize>]) -> Vec<usize> {
    let matches = |group: &&str| -> Vec<usize> {
        let fits = |at: &usize| !taken.contains(&Some(*at)) && group.split(' ').any(|name| name == keys[*at]);
        (0..keys.len()).filter(fits).collect()
    };
    names_of(role, kind).iter().map(matches).find(|found| !found.is_empty()).unwrap_or_default()
}

/// The column of a dialogue's role, by its name alone.
pub(crate) fn named(role: &str, names: &[String]) -> Option<usize> {
    let keys: Vec<String> = names.iter().map(|name| key(name)).collect();
    best_named(role, Kind::Dialogues, &keys, &[]).first().copied()
}

/// How many roles a row names, if it names all those that a header must.
pub(crate) fn named_in(cells: &[String], kind: Kind, options: &ReadOptions) -> Option<usize> {
    if kind == Kind::Table {
        let kinds = [Kind::Interactions, Kind::Items, Kind::Explanations];
        return kinds.into_iter().filter_map(|kind| named_in(cells, kind, options)).max().filter(|&named| named > 1);
    }
    if cells.len() < 2 {
        return None;
    }
    let keys: Vec<String> = cells.iter().map(|cell| key(cell)).collect();
    let mut places = Vec::new();
    for &role in kind.roles() {
        places.push(match options.columns.get(role) {
            Some(name) if !name.is_empty() && name.parse::<usize>().is_err() => {
                keys.iter().position(|other| *other == key(name))
            }
            _ => best_named(role, kind, &keys, &places).first().copied(),
        });
    }
    let named = places.iter().flatten().count();
    // "Movie" alone is as likely to be a cell of data as the name of a column.
    let is_telling =
        named > 1 || places[0].is_some_and(|at| keys[at].ends_with("id") || options.columns.contains_key("id"));
    (is_telling && places[..kind.required_roles().len()].iter().all(Option::is_some)).then_some(named)
}

/// Names for the columns of a file without a header.
pub(crate) fn made_up_names(width: usize, sample: &[Vec<String>]) -> Vec<String> {
    if is_movielens_100k(width, sample) {
        return MOVIELENS_100K.split('|').map(String::from).collect();
    }
    (1..=width).map(|number| format!("column {number}")).collect()
}

fn is_movielens_100k(width: usize, sample: &[Vec<String>]) -> bool {
    width == 24
        && sample.iter().any(|row| row[4].contains("imdb.com"))
        && (5..24).all(|at| mostly(sample, at, |cell| cell == "0" || cell == "1"))
}

fn mostly(sample: &[Vec<String>], column: usize, holds: impl Fn(&str) -> bool) -> bool {
    let filled = || sample.iter().map(|row| row[column].as_str()).filter(|cell| !cell.is_empty());
    filled().filter(|cell| holds(cell)).count() * 2 > filled().count()
}

/// The usual place of a role in a file without a header, if the cells there bear it out.
fn by_place(role: &str, kind: Kind, width: usize, sample: &[Vec<String>]) -> Option<usize> {
    let is_time = |at: &usize| mostly(sample, *at, looks_like_time);
    let is_text = |at: &usize| *at < width && mostly(sample, *at, |cell| !looks_like_number(cell));
    let is_year =
        |at: &usize| mostly(sample, *at, |cell| cell.parse().is_ok_and(|year: u16| (1800..2100).contains(&year)));
    match (kind, role) {
        (Kind::Labels | Kind::Comparisons | Kind::Dialogues, _) => None,
        (Kind::Interactions, _) if width > 4 => None,
        (Kind::Explanations, _) if !(3..=4).contains(&width) => None,
        (Kind::Explanations, "time") => (2..width).find(is_time).filter(|_| width == 4),
        (Kind::Explanations, "text") if width == 4 => (2..4).find(|at| is_text(at) && is_time(&(5 - at))),
        (_, "user" | "id") => Some(0),
        (_, "item") => Some(1).filter(|_| width > 1),
        (_, "text") => Some(2).filter(is_text),
        (_, "rating") => (2..width).find(|at| !is_time(at) && mostly(sample, *at, looks_like_number)),
        (_, "time") => (2..width).find(is_time).or(Some(3).filter(|_| width == 4)),
        (_, "title") => (1..width.min(3)).find(is_text),
        (_, "year") => (1..width.min(4)).find(is_year),
        (_, "genres") if width <= 4 => (1..width).filter(is_text).nth(1),
        _ => None,
    }
}

/// The column that a setting names. An empty choice names none.
pub(super) fn chosen(role: &str, choice: &str, names: &[String], origin: &Origin) -> Result<Option<usize>> {
    if choice.is_empty() {
        return Ok(None);
    }
    let only = |fits: &dyn Fn(&String) -> bool| {
        let mut found = (0..names.len()).filter(|&at| fits(&names[at]));
        found.next().filter(|_| found.next().is_none())
    };
    let numbered = || choice.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len());
    only(&|name| name == choice)
        .or_else(numbered)
        .or_else(|| only(&|name| key(name) == key(choice)))
        .map(Some)
        .ok_or_else(|| {
            origin.unsettled(
                format_args!("has no column {}; its columns are {}", quoted(choice), listed(names)),
                &format!("columns.{role}"),
                format_args!("to one of these, or to a number from 1 to {}", names.len()),
            )
        })
}

/// The first rows of a file without a header, less the `index` columns that pandas put before the data.
/// `None` if the first column may be such an index, and may be the ids.
fn past_index(sample: &[Vec<String>], index: usize, kind: Kind) -> Option<Vec<Vec<String>>> {
    let rest: Vec<Vec<String>> = sample.iter().map(|row| row[index..].to_vec()).collect();
    let width = rest.first().map_or(0, Vec::len);
    let is_number = |at: usize| mostly(&rest, at, looks_like_number);
    let is_doubtful = match kind {
        Kind::Items if index > 0 => width == 0 || !is_number(0),
        Kind::Items => width > 2 && pandas::may_be_index(&rest) && rest[0][0] == "0" && is_number(1) && !is_number(2),
        // Without a rating, `,0,1` may as well be items and their ratings under each user.
        Kind::Interactions if index > 0 => width < 3 && !pandas::counts_rows(sample, 0),
        Kind::Interactions => width > 2 && pandas::may_be_index(&rest),
        _ => false,
    };
    (!is_doubtful).then_some(rest)
}

/// The column of each of the kind's roles. For a file without a header, `sample` is given, with the
/// number of its first columns that are pandas' index.
pub(crate) fn assign(
    names: &[String],
    sample: Option<(&[Vec<String>], usize)>,
    options: &ReadOptions,
    origin: &Origin,
) -> Result<Vec<Option<usize>>> {
    let (kind, roles) = (origin.kind, origin.kind.roles());
    let mut places = vec![None; roles.len()];
    for (role, choice) in options.columns.iter().filter(|_| kind != Kind::Table) {
        let Some(at) = roles.iter().position(|known| known == role) else {
            return Err(origin.unsettled(
                format_args!("is read as {}, which have no role {}", kind.name(), quoted(role)),
                "columns",
                format_args!("for {} only", listed(roles)),
            ));
        };
        if let Some(place) = chosen(role, choice, names, origin)? {
            if places.contains(&Some(place)) {
                return Err(origin.unsettled(
                    format_args!("cannot have its column {} in two roles", quoted(&names[place])),
                    &format!("columns.{role}"),
                    "to another column",
                ));
            }
            places[at] = Some(place);
        }
    }
    // Repeated names were told apart as "rating" and "rating (2)", but are rivals for a role.
    let keys: Vec<String> = names.iter().map(|name| key(name.strip_suffix(" (2)").unwrap_or(name))).collect();
    // The other roles follow the first, so the column that is named for it settles whether there is an index.
    let index = match (sample, places.first().copied().flatten()) {
        (Some((sample, 0)), Some(1)) if pandas::may_be_index(sample) && !places.contains(&Some(0)) => 1,
        (Some((_, index)), first) => index.min(first.unwrap_or(index)),
        (None, _) => 0,
    };
    let data = sample.and_then(|(sample, _)| match places.first().copied().flatten() {
        Some(_) => Some(sample.iter().map(|row| row[index..].to_vec()).collect()),
        None => past_index(sample, index, kind),
    });
    if sample.is_some() && data.is_none() {
        return Err(origin.unsettled(
            format_args!(
                "has no names for its columns, and the first may be the {} or pandas' index of the rows",
                roles[0]
            ),
            &format!("columns.{}", roles[0]),
            "to the number of its column, from 1",
        ));
    }
    for (at, &role) in roles.iter().enumerate().filter(|(_, role)| !options.columns.contains_key(**role)) {
        let found = match &data {
            Some(data) => Vec::from_iter(by_place(role, kind, names.len() - index, data).map(|place| index + place)),
            None => best_named(role, kind, &keys, &places),
        };
        if found.len() > 1 {
            let rivals = listed(found.iter().map(|&at| &names[at]));
            return Err(origin.unsettled(
                format_args!("has more than one column that could be the {role}: {rivals}"),
                &format!("columns.{role}"),
                "to the right one",
            ));
        }
        places[at] = found.first().copied().filter(|&place| !places.contains(&Some(place)));
    }
    let absent: Vec<&str> =
        kind.required_roles().iter().zip(&places).filter(|(_, place)| place.is_none()).map(|(role, _)| *role).collect();
    if absent.is_empty() {
        return Ok(places);
    }
    let has = match sample {
        Some(_) => format!("it has {} and no header", counted(names.len(), "column", "columns")),
        None => format!("its columns are {}", listed(names)),
    };
    let others: String = absent[1..].iter().map(|role| format!("and `columns.{role}` ")).collect();
    let or_separator = if names.len() == 1 { ", or `separator` if it has more than one column" } else { "" };
    Err(origin.unsettled(
        format_args!("does not show which column is the {}: {has}", absent.join(" or the ")),
        &format!("columns.{}", absent[0]),
        format_args!("{others}to the column's name or its number from 1{or_separator}"),
    ))
}
