//! A plain reader of ratings files for the benchmarks, which spares them linking polars.

use std::{collections::HashMap, error::Error, fs};

use whyso_core::{Histories, Interaction, Interactions};

/// The histories in a file of user, item, rating and time, split by commas or `::`, and the number of items.
pub fn read(path: &str, min_rating: f64) -> Result<(Histories, usize), Box<dyn Error>> {
    let text = fs::read_to_string(path).map_err(|cause| format!("{path}: {cause}"))?.replace("::", ",");
    let mut data = Interactions::default();
    let (mut users, mut items) = (HashMap::new(), HashMap::new());
    let place = |places: &mut HashMap<String, u32>, ids: &mut Vec<String>, id: &str| {
        *places.entry(id.into()).or_insert_with(|| {
            ids.push(id.into());
            ids.len() as u32 - 1
        })
    };
    for line in text.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit())) {
        let [user, item, rating, time] = line.split(',').collect::<Vec<_>>()[..] else {
            return Err(format!("{path}: the line {line:?} does not have four fields").into());
        };
        data.rows.push(Interaction {
            user: place(&mut users, &mut data.users, user),
            item: place(&mut items, &mut data.items, item),
            rating: Some(rating.parse()?),
            time: Some(time.parse()?),
        });
    }
    let columns = data.liked_items(Some(min_rating), 1);
    Ok((Histories::gather(&data, Some(min_rating), &columns).0, columns.len()))
}
