//! The public data sets that Whyso can fetch. None may be shipped with it.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Source {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub credit: &'static str,
    /// A summary, to be shown before fetching. What binds is the text at `terms_url`.
    pub terms: &'static str,
    pub terms_url: &'static str,
    /// Of a zip file. Its MD5 checksum is published at this address plus ".md5".
    pub url: &'static str,
    pub megabytes: f64,
    /// The checksum to go by where none is published. A data set that gets updates has none.
    pub md5: Option<&'static str>,
    /// The members to unpack, from the archive's folder `name` or its top. For one of [`TABLES`],
    /// the first two are the table and its codebook.
    pub interactions: &'static str,
    pub items: &'static str,
    pub readme: &'static str,
}

const CREDIT: &str = "GroupLens Research, University of Minnesota. Cite Harper and Konstan, “The MovieLens Datasets: \
                      History and Context”, ACM TiiS 5(4), 2015.";

const NOT_TO_BE_PASSED_ON: &str = "For research. Credit the data set in what you publish, and don't suggest that \
                                   GroupLens or its university backs your work. You need their permission to pass \
                                   the data on or to earn money with it. It comes with no warranty.";

pub const DATA_SETS: &[Source] = &[
    Source {
        name: "ml-1m",
        title: "MovieLens 1M",
        description: "A million ratings of some 3,900 films by 6,040 people, with genres and years. Released in 2003.",
        credit: CREDIT,
        terms: NOT_TO_BE_PASSED_ON,
        terms_url: "https://files.grouplens.org/datasets/movielens/ml-1m-README.txt",
        url: "https://files.grouplens.org/datasets/movielens/ml-1m.zip",
        megabytes: 5.9,
        md5: Some("c4d9eecfca2ab87c1945afe126590906"),
        interactions: "ratings.dat",
        items: "movies.dat",
        readme: "README",
    },
    Source {
        name: "ml-100k",
        title: "MovieLens 100K",
        description: "100,000 ratings of 1,682 films by 943 people, with genres and years. Released in 1998.",
        credit: CREDIT,
        terms: NOT_TO_BE_PASSED_ON,
        terms_url: "https://files.grouplens.org/datasets/movielens/ml-100k-README.txt",
        url: "https://files.grouplens.org/datasets/movielens/ml-100k.zip",
        megabytes: 4.9,
        md5: Some("0e33842e24a9c977be4e0107933c0723"),
        interactions: "u.data",
        items: "u.item",
        readme: "README",
    },
    Source {
        name: "ml-latest-small",
        title: "MovieLens latest, small",
        description: "About 100,000 ratings of 9,700 films by 610 people, with genres and years. Its publisher may \
                      update it.",
        credit: CREDIT,
        terms: "For research. Credit the data set in what you publish, and don't suggest that GroupLens or its \
                university backs your work. You may pass the data on under these same terms, but need their \
                permission to earn money with it. It comes with no warranty.",
        terms_url: "https://files.grouplens.org/datasets/movielens/ml-latest-small-README.html",
        url: "https://files.grouplens.org/datasets/movielens/ml-latest-small.zip",
        megabytes: 1.0,
        md5: None,
        interactions: "ratings.csv",
        items: "movies.csv",
        readme: "README.txt",
    },
];

pub(super) const FREE_WITH_CREDIT: &str = "Creative Commons Attribution 4.0: you may use, change and pass on the data \
                                           for any purpose, if you credit its makers.";

/// Tables of people, each with an outcome.
pub const TABLES: &[Source] = &[
    Source {
        name: "adult",
        title: "Adult",
        description: "32,561 people from the US census of 1994, and whether each earned over $50,000.",
        credit: "Becker and Kohavi 1996, UCI Machine Learning Repository.",
        terms: FREE_WITH_CREDIT,
        terms_url: "https://archive.ics.uci.edu/dataset/2/adult",
        url: "https://archive.ics.uci.edu/static/public/2/adult.zip",
        megabytes: 0.6,
        md5: None,
        interactions: "adult.data",
        items: "adult.names",
        readme: "Index",
    },
    Source {
        name: "german-credit",
        title: "German Credit",
        description: "1,000 loans of a German bank in the 1970s, and whether each went well.",
        credit: "Hofmann 1994, UCI Machine Learning Repository. The preset's codes follow Grömping 2019, not the \
                 codebook.",
        terms: FREE_WITH_CREDIT,
        terms_url: "https://archive.ics.uci.edu/dataset/144/statlog+german+credit+data",
        url: "https://archive.ics.uci.edu/static/public/144/statlog+german+credit+data.zip",
        megabytes: 0.1,
        md5: None,
        interactions: "german.data",
        items: "german.doc",
        readme: "Index",
    },
];
