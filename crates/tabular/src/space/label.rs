//! Labels and values in a plan are text, but people write `1` or `true` as readily as `"1"`.

use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "a value must be text or a number")]
enum Written {
    Text(String),
    Whole(i64),
    Number(f64),
    Flag(bool),
}

impl From<Written> for String {
    fn from(written: Written) -> Self {
        match written {
            Written::Text(text) => text,
            Written::Whole(number) => number.to_string(),
            Written::Number(number) => number.to_string(),
            Written::Flag(flag) => flag.to_string(),
        }
    }
}

pub fn one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Written::deserialize(deserializer).map(Into::into)
}

pub fn list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<Written>::deserialize(deserializer)?.into_iter().map(Into::into).collect())
}
