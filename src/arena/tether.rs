//! Ties an engine, and whatever it starts, to the life of the runner.
//!
//! The engine dies when its [`Tether`] is dropped or the runner ends, even by `SIGKILL`. Ctrl-C at
//! the terminal does not reach it, so an interruption is never taken for a crash.
#![cfg_attr(windows, allow(unsafe_code))]

use std::io;
use std::process::{Child, Command};

/// A shell that leads the engine's process group, and kills the group when its input closes.
/// Linux's parent-death signal would miss an engine that a wrapper script started.
#[cfg(unix)]
pub struct Tether(Child);

#[cfg(unix)]
impl Tether {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut watcher = Command::new("/bin/sh");
        watcher.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        watcher.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let tether = Self(watcher.spawn()?);
        Ok((command.process_group(tether.0.id().cast_signed()).spawn()?, tether))
    }
}

#[cfg(unix)]
impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes the shell's input first.
        let _ = self.0.wait();
    }
}

/// A job object that kills its processes when its last handle closes.
#[cfg(windows)]
pub struct Tether {
    _job: std::os::windows::io::OwnedHandle,
}

#[cfg(windows)]
impl Tether {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
        use std::os::windows::process::CommandExt;
        use std::ptr::null;

        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn CreateJobObjectW(attributes: *const u8, name: *const u16) -> HandleOrNull;
            fn SetInformationJobObject(job: RawHandle, class: i32, at: *const u64, len: u32)
            -> i32;
            fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
        }
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        const EXTENDED_LIMITS: i32 = 9;
        const KILL_ON_JOB_CLOSE: u64 = 0x2000;

        // JOBOBJECT_EXTENDED_LIMIT_INFORMATION, all zero but for `LimitFlags` at byte 16.
        let mut limits = [0; if cfg!(target_pointer_width = "64") { 18 } else { 14 }];
        limits[2] = KILL_ON_JOB_CLOSE;
        // SAFETY: both arguments may be null.
        let job = OwnedHandle::try_from(unsafe { CreateJobObjectW(null(), null()) })
            .map_err(|_| io::Error::last_os_error())?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let (handle, length) = (job.as_raw_handle(), size_of_val(&limits) as u32);
        // SAFETY: both handles are open, and `limits` has the length given.
        let tied = unsafe {
            SetInformationJobObject(handle, EXTENDED_LIMITS, limits.as_ptr(), length) != 0
                && AssignProcessToJobObject(handle, child.as_raw_handle()) != 0
        };
        if !tied {
            log::warn!("the engine may outlive a killed runner: {}", io::Error::last_os_error());
        }
        Ok((child, Self { _job: job }))
    }
}
