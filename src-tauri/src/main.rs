//! The Whyso window: a web view, a menu and file dialogs around the engine's one API.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod menu;
mod pages;

use std::{env, ffi::OsString, path, process::ExitCode};

use serde_json::Value;
use tauri::{RunEvent, State, async_runtime};
use tauri_plugin_window_state::StateFlags;
use whyso_core::{Error, ErrorCode, Result};
use whyso_engine::Engine;

const USAGE: &str = "Usage: whyso-desktop [PROJECT_FOLDER]";

/// Not full screen, in which a study's kiosk may have been left.
const REMEMBERED: StateFlags = StateFlags::SIZE.union(StateFlags::POSITION).union(StateFlags::MAXIMIZED);

/// The project named on the command line.
struct LaunchProject(Option<String>);

#[tauri::command]
async fn call(engine: State<'_, Engine>, request: Value) -> Result<Value> {
    engine.call(request).await
}

#[tauri::command]
fn launch_project(project: State<'_, LaunchProject>) -> Option<String> {
    project.0.clone()
}

fn main() -> ExitCode {
    whyso_engine::start_process();
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    match arguments.first().and_then(|first| first.to_str()) {
        Some("-h" | "--help") => println!("Opens the Whyso window.\n\n{USAGE}"),
        Some("-V" | "--version") => println!("whyso-desktop {}", env!("CARGO_PKG_VERSION")),
        _ => {
            if let Err(error) = project_in(&arguments).and_then(open_window) {
                eprintln!("{error}");
                return ExitCode::from(if error.code == ErrorCode::Usage { 2 } else { 1 });
            }
        }
    }
    ExitCode::SUCCESS
}

fn project_in(arguments: &[OsString]) -> Result<LaunchProject> {
    match arguments {
        [] => Ok(LaunchProject(None)),
        [folder] if !folder.as_encoded_bytes().starts_with(b"-") => {
            let folder = path::absolute(folder).map_err(|cause| Error::reading(folder.as_ref(), &cause))?;
            Ok(LaunchProject(Some(folder.to_string_lossy().into_owned())))
        }
        _ => Err(Error::usage("The window takes one project folder, or nothing.", USAGE)),
    }
}

fn open_window(project: LaunchProject) -> Result<()> {
    // Without a display, GTK panics.
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(Error::unsupported(
            "There is no display on which to open the window.",
            "Run `whyso serve` (from the source folder, `npm run whyso -- serve`) to use Whyso in a browser.",
        ));
    }

    whyso_engine::start_log(false);
    let engine = Engine::new();
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(REMEMBERED).build())
        .plugin(pages::stay_at_home())
        .manage(engine.clone())
        .manage(project)
        .menu(menu::build)
        .on_menu_event(menu::chosen)
        .invoke_handler(tauri::generate_handler![call, launch_project])
        .build(tauri::generate_context!(assets = pages::Pages))
        .map_err(Error::internal)?;

    let handle = app.handle().clone();
    async_runtime::spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            handle.exit(0);
        }
    });
    app.run(move |_, event| {
        if let RunEvent::Exit = event {
            async_runtime::block_on(engine.shut_down());
        }
    });
    Ok(())
}
