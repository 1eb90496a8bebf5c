//! The native menu. The page does the work: it hears a choice as the event "menu", with the item's id.

use tauri::{
    AppHandle, Emitter, Wry,
    menu::{Menu, MenuEvent, MenuItem, SubmenuBuilder},
};

const NEW: &str = "new";
const OPEN: &str = "open";
const SAMPLE: &str = "sample";
const QUIT: &str = "quit";

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let item = |id: &str, text: &str, keys: Option<&str>| MenuItem::with_id(app, id, text, true, keys);
    let menu = Menu::new(app)?;
    let mut file = SubmenuBuilder::new(app, "&File")
        .item(&item(NEW, "&New from my files…", Some("CmdOrCtrl+N"))?)
        .item(&item(OPEN, "&Open project…", Some("CmdOrCtrl+O"))?)
        .item(&item(SAMPLE, "Open the &sample", None)?);
    if cfg!(target_os = "macos") {
        menu.append(&SubmenuBuilder::new(app, "Whyso").about(None).separator().hide().quit().build()?)?;
    } else {
        // The predefined Quit item does not exist on Linux.
        file = file.separator().item(&item(QUIT, "&Quit", Some("CmdOrCtrl+Q"))?);
    }
    let edit = SubmenuBuilder::new(app, "&Edit").undo().redo().separator().cut().copy().paste().select_all();
    menu.append_items(&[&file.build()?, &edit.build()?])?;
    Ok(menu)
}

pub fn chosen(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        QUIT => app.exit(0),
        choice @ (NEW | OPEN | SAMPLE) => {
            if let Err(cause) = app.emit("menu", choice) {
                eprintln!("{}", whyso_core::Error::internal(cause));
            }
        }
        _ => {}
    }
}
