//! Ties an engine, and whatever it starts, to the life of the runner.
//!
//! The engine dies when its [`ChildGuard`] is dropped or the runner ends, even by `SIGKILL`. Ctrl-C
//! at the terminal does not reach it, so an interruption is never taken for a crash.
#![cfg_attr(windows, allow(unsafe_code))]

use std::io;
use std::process::{Child, Command};

/// A shell that leads the engine's process group, and kills the group when its input closes.
/// Linux's parent-death signal would miss an engine that a wrapper script started.
#[cfg(unix)]
pub struct ChildGuard(Child);

#[cfg(unix)]
impl ChildGuard {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut watcher = Command::new("/bin/sh");
        watcher.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        watcher.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = Self(watcher.spawn()?);
        Ok((command.process_group(guard.0.id().cast_signed()).spawn()?, guard))
    }
}

#[cfg(unix)]
impl Drop for ChildGuard {
    fn drop(&mut self) {
        // Waiting closes the shell's input first.
        let _ = self.0.wait();
    }
}

/// A job object that kills its processes when its last handle closes.
#[cfg(windows)]
pub struct ChildGuard {
    _job: std::os::windows::io::OwnedHandle,
}

#[cfg(windows)]
impl ChildGuard {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
        use std::os::windows::process::CommandExt;
        use std::ptr::null;

        use windows_sys::Win32::System::JobObjects::{
            AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
            JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
            SetInformationJobObject,
        };
        use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: both arguments may be null, and the result is null or a handle of our own.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let (handle, class) = (job.as_raw_handle(), JobObjectExtendedLimitInformation);
        let (address, length) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: both handles are open, and `limits` has the class and the length given.
        let tied = unsafe {
            SetInformationJobObject(handle, class, address, length) != 0
                && AssignProcessToJobObject(handle, child.as_raw_handle()) != 0
        };
        if !tied {
            log::warn!("the engine may outlive a killed runner: {}", io::Error::last_os_error());
        }
        Ok((child, Self { _job: job }))
    }
}
