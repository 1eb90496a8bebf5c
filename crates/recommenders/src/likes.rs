//! Who liked what: the sparse users × items matrix X of ones, by rows and by columns.

use whyso_core::Item;

/// Users without a history are left out.
pub(crate) struct Likes {
    pub by_user: Vec<Vec<Item>>,
    pub by_item: Vec<Vec<u32>>,
}

impl Likes {
    pub fn new(histories: impl Iterator<Item = Vec<Item>>, items: usize) -> Self {
        let mut by_user: Vec<Vec<Item>> = histories.filter(|history| !history.is_empty()).collect();
        let mut by_item = vec![Vec::new(); items];
        for (user, history) in (0..).zip(&mut by_user) {
            history.sort_unstable();
            history.dedup();
            history.iter().for_each(|&item| by_item[item as usize].push(user));
        }
        Self { by_user, by_item }
    }
}
