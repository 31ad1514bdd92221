//! A GPU that fails, played by `mocks/gpu.c`, on a machine that also has a software driver.

use super::{Desktop, Folder, LEVEL, build_mock};

/// A folder with the level, and the variables that offer both drivers in the order of `names`.
fn machine(names: [&str; 2]) -> (Folder, Vec<(&'static str, String)>) {
    let folder = Folder::with(&[("level.json", LEVEL)]);
    let mock = build_mock(&folder, "gpu");
    for (name, library) in [("gpu", &*mock), ("software", "libvulkan_lvp.so")] {
        let driver = serde_json::json!({"library_path": library, "api_version": "1.3.0"});
        let manifest = serde_json::json!({"file_format_version": "1.0.0", "ICD": driver});
        folder.write(&format!("{name}.json"), manifest.to_string());
    }
    let files = names.map(|name| format!("{}/{name}.json", folder.0.path().display()));
    let variables = vec![
        ("VK_ICD_FILENAMES", files.join(":")),
        ("VK_DRIVER_FILES", files.join(":")),
        ("WGPU_BACKEND", "vulkan".into()),
        // These keep the loader and Mesa from sorting. Nothing sorts across APIs, or on other systems.
        ("VK_LOADER_DISABLE_SELECT", "1".into()),
        ("NODEVICE_SELECT", "1".into()),
    ];
    (folder, variables)
}

/// The game draws on the GPU again after the failure, and ends well.
fn survives(flags: &str, failure: &[(&str, &str)]) {
    let (folder, variables) = machine(["gpu", "software"]);
    let mut variables = Vec::from_iter(variables.iter().map(|(name, value)| (*name, &**value)));
    variables.extend(failure);
    let mut desktop = Desktop::launch_with(folder, 1.0, flags, &variables);
    desktop.wait_for_log("mock: failing", "mock: showing frames");
    if !flags.contains("--edit") {
        // The picture from before the failure has the square somewhere else.
        desktop.window = desktop.xdotool("search --onlyvisible --name Quadrille");
        desktop.xdotool("windowsize --sync WINDOW 400 300");
        desktop.wait_for_square(100.0, 249.0);
    }
    crate::signal(&desktop.game.0, "INT");
    desktop.finish();
    let log = desktop.log();
    assert!(!log.contains("panicked"), "{failure:?}\n{log}");
}

fn failure<'a>(call: &'a str, count: &'a str, error: &'a str) -> Vec<(&'a str, &'a str)> {
    vec![
        ("MOCK_CALL", call),
        ("MOCK_COUNT", count),
        ("MOCK_ERROR", error),
    ]
}

#[test]
fn a_device_that_is_lost_before_a_frame_is_replaced() {
    survives(
        "--threads 2",
        &failure("vkAcquireNextImageKHR", "5", "device"),
    );
    survives(
        "--threads 2",
        &failure("vkCreateSwapchainKHR", "1", "device"),
    );
}

#[test]
fn a_device_that_is_lost_during_a_frame_is_replaced() {
    survives("--threads 1", &failure("vkQueueSubmit", "5", "device"));
    survives(
        "--threads 2",
        &failure("vkGetSemaphoreCounterValue", "9", "device"),
    );
    survives("--threads 2", &failure("vkQueuePresentKHR", "5", "device"));
}

#[cfg(feature = "editor")]
#[test]
fn the_editor_outlives_a_device_that_is_lost_under_either_of_its_pictures() {
    for count in ["4", "5"] {
        survives("--edit", &failure("vkQueueSubmit", count, "device"));
    }
}

#[test]
fn a_surface_that_is_lost_is_replaced_even_while_it_is_configured() {
    survives("", &failure("vkCreateSwapchainKHR", "1", "surface"));
    survives("", &failure("vkAcquireNextImageKHR", "5", "surface"));
    survives("", &failure("vkAcquireNextImageKHR", "5", "outdated"));
}

#[test]
fn a_driver_that_is_slow_to_return_is_waited_for_and_not_given_up_for_software() {
    for delay in ["MOCK_REFUSALS", "MOCK_ABSENCES"] {
        let mut failure = failure("vkQueuePresentKHR", "5", "device");
        failure.push((delay, "3"));
        survives("", &failure);
    }
}

const SCREENSHOT: &str = "run level.json --headless --ticks 1 --screenshot out.png";

#[test]
fn a_gpu_is_chosen_over_software_whichever_is_listed_first() {
    for names in [["gpu", "software"], ["software", "gpu"]] {
        let (folder, variables) = machine(names);
        let output = folder.command(SCREENSHOT).envs(variables).output();
        crate::Outcome::from(output.unwrap()).assert_fails(0, "mock: opened");
    }
}

#[test]
fn a_device_that_is_lost_during_a_screenshot_is_an_error() {
    let (folder, variables) = machine(["gpu", "software"]);
    let mut command = folder.command(SCREENSHOT);
    command
        .envs(variables)
        .envs(failure("vkQueueSubmit", "1", "device"));
    let outcome = crate::Outcome::from(command.output().unwrap());
    outcome.assert_fails(1, "the graphics device failed");
    assert!(!outcome.stderr.contains("panicked"), "{outcome:?}");
}
