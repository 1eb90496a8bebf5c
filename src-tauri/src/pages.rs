//! What the window may show: the same files that `whyso serve` gives a browser, and nothing else.

use std::{borrow::Cow, iter};

use tauri::{
    Assets, Wry,
    plugin::{self, TauriPlugin},
    utils::assets::{AssetKey, AssetsIter, CspHash},
};

pub struct Pages;

impl Assets<Wry> for Pages {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        whyso_server::page_file(key.as_ref())
    }

    /// Only `AssetResolver::iter` lists the files, and Whyso does not call it.
    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(iter::empty())
    }

    /// The pages hold no inline script or style that the content policy would have to allow.
    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(iter::empty())
    }
}

/// A content policy does not govern links, so this keeps the window from following one to the web.
pub fn stay_at_home() -> TauriPlugin<Wry> {
    plugin::Builder::new("stay-at-home")
        .on_navigation(|_, url| match cfg!(windows) {
            true => url.host_str() == Some("tauri.localhost"),
            false => url.scheme() == "tauri",
        })
        .build()
}
