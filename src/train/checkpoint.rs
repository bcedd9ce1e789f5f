//! The file from which a training run that was stopped carries on, as `docs/training.md` lays it out.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec};
use thiserror::Error;

use super::optimiser::OptimiserState;
use crate::base::file::replace;

const MAGIC: [u8; 8] = *b"ShishiCk";
const VERSION: u32 = 1;

#[derive(Debug, Error)]
#[error("{}: {fault}", path.display())]
pub struct CheckpointError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug, Error)]
enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("will not replace what is not a checkpoint")]
    Foreign,
    #[error("the checkpoint's format has version {0}, and this program reads version {VERSION}")]
    Version(u32),
    #[error("the checkpoint is damaged: delete it to train without it")]
    Damaged,
    #[error("it is of a run with other games, settings or networks: restore those, or delete it")]
    OtherRun,
}

/// How far a run has come.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Progress {
    /// From 1.
    pub epoch: u32,
    /// How many of this epoch's shuffle buffers are done.
    pub buffers: u32,
    /// Trained on in all epochs.
    pub positions: u64,
    /// This epoch's total squared error.
    pub error: f64,
    /// The validation loss that an epoch must go under to be saved.
    pub loss_to_beat: f64,
    /// That of the weights in the output file.
    pub output_checksum: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// The CRC-32 of the rest of the file.
    checksum: u32,
    fingerprint: u64,
    progress: Progress,
    steps: u64,
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, fingerprint);

/// The checkpoint of one run.
pub struct Checkpoint {
    path: PathBuf,
    /// Of the run's games and settings.
    fingerprint: u64,
}

/// What a checkpoint holds.
pub struct SavedRun {
    pub progress: Progress,
    /// The weights that the run started from.
    pub start: Vec<i16>,
    pub state: OptimiserState,
}

impl Checkpoint {
    pub fn beside(output: &Path, fingerprint: u64) -> Self {
        Self { path: output.with_added_extension("checkpoint"), fingerprint }
    }

    pub fn save(
        &self,
        progress: Progress,
        start: &[i16],
        state: &OptimiserState,
    ) -> Result<(), CheckpointError> {
        let (fingerprint, steps) = (self.fingerprint, state.steps.into());
        let header =
            Header { magic: MAGIC, version: VERSION, checksum: 0, fingerprint, progress, steps };
        let (last_steps, factors) = (cast_slice(&state.last_steps), cast_slice(&state.factors));
        let mut bytes = [bytes_of(&header), cast_slice(start), last_steps, factors].concat();
        let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        bytes[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        replace(&self.path, &bytes).map_err(|error| self.error(error.into()))
    }

    /// `None` if there is no file. The arguments give the sizes to expect.
    pub fn load(
        &self,
        start: &[i16],
        state: &OptimiserState,
    ) -> Result<Option<SavedRun>, CheckpointError> {
        self.read(start, state).map_err(|fault| self.error(fault))
    }

    fn read(&self, start: &[i16], state: &OptimiserState) -> Result<Option<SavedRun>, Fault> {
        let mut file = match self.path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(metadata) if !metadata.is_file() => return Err(Fault::Foreign),
            _ => File::open(&self.path)?,
        };
        let mut bytes = Vec::new();
        (&mut file).take(size_of::<Header>() as u64).read_to_end(&mut bytes)?;
        let header = bytemuck::try_pod_read_unaligned::<Header>(&bytes).ok();
        let header = header.filter(|header| header.magic == MAGIC).ok_or(Fault::Foreign)?;
        if header.version != VERSION {
            return Err(Fault::Version(header.version));
        } else if header.fingerprint != self.fingerprint {
            return Err(Fault::OtherRun);
        }
        let sizes =
            [size_of_val(start), size_of_val(&*state.last_steps), size_of_val(&*state.factors)];
        let length: usize = sizes.iter().sum();
        if file.take(length as u64 + 1).read_to_end(&mut bytes)? != length
            || crc32fast::hash(&bytes[CHECKED_FROM..]) != header.checksum
        {
            return Err(Fault::Damaged);
        }
        let (start, rest) = bytes[size_of::<Header>()..].split_at(sizes[0]);
        let (last_steps, factors) = rest.split_at(sizes[1]);
        let state = OptimiserState {
            steps: header.steps as u32,
            last_steps: pod_collect_to_vec(last_steps),
            factors: pod_collect_to_vec(factors),
        };
        Ok(Some(SavedRun { progress: header.progress, start: pod_collect_to_vec(start), state }))
    }

    pub fn remove(&self) -> Result<(), CheckpointError> {
        match std::fs::remove_file(&self.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(self.error(error.into())),
            _ => Ok(()),
        }
    }

    pub fn of_other_run(&self) -> CheckpointError {
        self.error(Fault::OtherRun)
    }

    fn error(&self, fault: Fault) -> CheckpointError {
        CheckpointError { path: self.path.clone(), fault }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chu::Chu;
    use crate::shogi::Shogi;
    use crate::train::factors::Factors;

    #[test]
    fn version_1_keeps_its_layout() {
        let floats: Vec<f32> = (0..96u8).map(f32::from).collect();
        let checked = [
            cast_slice(&[7u64]),
            cast_slice(&[2u32, 3]),
            cast_slice(&[40u64]),
            cast_slice(&[0.5, 0.25]),
            cast_slice(&[60u64, 9]),
            cast_slice(&[-1i16, 1]),
            cast_slice(&[8u32]),
            cast_slice::<_, u8>(&floats),
        ]
        .concat();
        let bytes = [b"ShishiCk", cast_slice(&[1, crc32fast::hash(&checked)]), &*checked].concat();
        let folder = tempfile::tempdir().unwrap();
        let checkpoint = Checkpoint::beside(&folder.path().join("output"), 7);
        std::fs::write(&checkpoint.path, &bytes).unwrap();

        let sizes =
            OptimiserState { steps: 0, last_steps: vec![0], factors: vec![Zeroable::zeroed()] };
        let SavedRun { progress: p, start, state } =
            checkpoint.load(&[0; 2], &sizes).unwrap().unwrap();
        assert_eq!((p.epoch, p.buffers, p.positions), (2, 3, 40));
        assert_eq!((p.error, p.loss_to_beat, p.output_checksum), (0.5, 0.25, 60));
        assert_eq!((&*start, state.steps, &*state.last_steps), (&[-1, 1][..], 9, &[8][..]));
        checkpoint.save(p, &start, &state).unwrap();
        assert_eq!(std::fs::read(&checkpoint.path).unwrap(), bytes);
    }

    #[test]
    fn version_1_keeps_its_numbering_of_factors() {
        let checksum = |factors: Factors| {
            let numbers: Vec<_> = factors.of_row.concat().into_iter().map(|it| it as u32).collect();
            crc32fast::hash(cast_slice(&numbers))
        };
        assert_eq!(
            [Factors::new::<Shogi>(), Factors::new::<Chu>()].map(checksum),
            [1_865_120_780, 3_974_506_597]
        );
    }
}
