//! The simulated shop of *RobustExplain* (arXiv 2601.19120), made to its description: 200 products in
//! 7 categories, and shoppers with 10 to 50 purchases, 70% of them in two favourite categories.

use std::{fmt::Write, path::Path};

use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use whyso_audit::{DataFiles, DataSet};
use whyso_core::{Result, Seed, words::count};
use whyso_project::paths;

pub(crate) struct Shop {
    pub name: &'static str,
    shoppers: usize,
}

/// The larger begins with the shoppers of the smaller.
pub(crate) const SHOPS: [Shop; 2] = [Shop { name: "shop", shoppers: 100 }, Shop { name: "shop-1000", shoppers: 1000 }];

const PLAN: &str = include_str!("../../../../assets/shop/plan.toml");

const PRODUCTS: usize = 200;
const CATEGORIES: [(&str, [&str; 4]); 7] = [
    ("Audio", ["Speaker", "Headset", "Radio", "Turntable"]),
    ("Beauty", ["Soap", "Comb", "Lotion", "Mirror"]),
    ("Clothing", ["Scarf", "Jacket", "Shirt", "Cap"]),
    ("Garden", ["Trowel", "Hose", "Planter", "Rake"]),
    ("Kitchen", ["Kettle", "Whisk", "Skillet", "Grater"]),
    ("Office", ["Stapler", "Notebook", "Lamp", "Pen"]),
    ("Sports", ["Racket", "Helmet", "Skates", "Paddle"]),
];
const STYLES: [&str; 8] = ["Basic", "Compact", "Deluxe", "Everyday", "Handy", "Sturdy", "Slim", "Travel"];
const BRANDS: [&str; 6] = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Rowan"];
/// The first second of 2024.
const OPENING: i64 = 1_704_067_200;
const DAY: i64 = 86_400;

impl Shop {
    pub fn view(&self) -> DataSet {
        let shoppers = count(self.shoppers);
        DataSet {
            name: self.name.into(),
            title: format!("Simulated shop, {shoppers} shoppers"),
            description: format!(
                "{shoppers} simulated shoppers and 200 made-up products, with a plan for the stability check."
            ),
            credit: "Made to the description in RobustExplain (arXiv 2601.19120).".into(),
            terms: "Whyso writes it on this machine, and nothing is fetched. Use it freely.".into(),
            terms_url: String::new(),
            url: String::new(),
            megabytes: (self.shoppers as f64 / 150.0).ceil() / 10.0,
            simulated: true,
            is_table: false,
            is_dialogues: false,
        }
    }

    /// Into a folder of its name. Files that are there already, such as an edited plan, are kept.
    pub fn write(&self, parent: &Path) -> Result<DataFiles> {
        let folder = parent.join(self.name);
        paths::make_folder(&folder)?;
        let write = |name: &str, text: &str| -> Result<_> {
            let path = folder.join(name);
            paths::write_once(&path, || Ok(text.into())).map(|()| path)
        };
        let seed = Seed::new(0).child("shop");
        Ok(DataFiles {
            interactions: write("simulated-purchases.csv", &self.purchases(seed))?,
            items: write("products.csv", &products(seed))?,
            plan: Some(write("plan.toml", PLAN)?),
        })
    }

    fn purchases(&self, seed: Seed) -> String {
        let mut csv = String::from("user_id,product_id,rating,timestamp\n");
        for shopper in 1..=self.shoppers {
            let random = &mut seed.child("shopper").child(shopper.to_string()).random();
            let favourites = rand::seq::index::sample(random, CATEGORIES.len(), 2).into_vec();
            let is_favourite = |product: &usize| favourites.contains(&(product % CATEGORIES.len()));
            let (liked, rest): (Vec<usize>, Vec<usize>) = (0..PRODUCTS).partition(is_favourite);
            let length: usize = random.random_range(10..=50);
            let usual = (length * 7 + 5) / 10;
            let mut bought: Vec<usize> = liked.choose_multiple(random, usual).copied().collect();
            bought.extend(rest.choose_multiple(random, length - usual));
            bought.shuffle(random);
            let mut time = OPENING + random.random_range(0..90 * DAY);
            for product in bought {
                time += random.random_range(DAY / 2..10 * DAY);
                let rating = random.random_range(if is_favourite(&product) { 4..=5 } else { 2..=5 });
                let _ = writeln!(csv, "{shopper},{},{rating},{time}", product + 1);
            }
        }
        csv
    }
}

fn products(seed: Seed) -> String {
    let random = &mut seed.child("products").random();
    let mut csv = String::from("product_id,title,category,brand,price\n");
    for product in 0..PRODUCTS {
        let ((category, things), nth) = (CATEGORIES[product % CATEGORIES.len()], product / CATEGORIES.len());
        let (style, thing) = (STYLES[nth / things.len()], things[nth % things.len()]);
        let brand = BRANDS[random.random_range(0..BRANDS.len())];
        let price = random.random_range(8_f64.ln()..200_f64.ln()).exp().round();
        let _ = writeln!(csv, "{},{style} {thing},{category},{brand},{price}", product + 1);
    }
    csv
}
