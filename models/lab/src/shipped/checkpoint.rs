//! Stages that resume. Each is stored under a hash of its inputs, so a stale one is never picked up.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bincode::config::standard;
use bincode::{Decode, Encode};
use reqlens_encoder::{Array, Encoder, Gradients, Outputs, Trainer};

use super::examples::text_hash;

const REPORTS_PER_RUN: usize = 20;
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(300);

pub struct Stage {
    name: &'static str,
    pub hash: String,
    file: PathBuf,
}

impl Stage {
    pub fn new(folder: &Path, name: &'static str, inputs: impl Encode) -> Result<Self> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let hash = text_hash(bincode::encode_to_vec(inputs, standard())?);
        Ok(Self { name, file: folder.join(format!("{name}-{hash}.bin")), hash })
    }

    /// The next stage, whose inputs include this one's.
    pub fn then(&self, name: &'static str, inputs: impl Encode) -> Result<Self> {
        Self::new(self.file.parent().context("a stage has a folder")?, name, (&self.hash, inputs))
    }

    pub fn cached<T: Encode + Decode<()>>(&self, compute: impl FnOnce() -> T) -> Result<T> {
        if let Some(stored) = self.load()? {
            return Ok(stored);
        }
        eprintln!("{}: computing", self.name);
        let computed = compute();
        self.store(&computed)?;
        Ok(computed)
    }

    /// Trains to the end of the schedule, from the last checkpoint if there is one.
    pub fn train<A: Array>(
        &self,
        encoder: &mut Encoder<A>,
        sentences: &[impl AsRef<[u32]> + Sync],
        mut trainer: Trainer<A>,
        loss: impl Fn(usize, Outputs, Gradients) -> f32 + Sync,
    ) -> Result<()> {
        if let Some(stored) = self.load()? {
            (encoder.network, Arc::make_mut(&mut encoder.embeddings).words, trainer) = stored;
        }
        let (start, steps) = (Instant::now(), trainer.steps());
        let mut stored = start;
        while trainer.steps_done() < steps {
            let loss = trainer.train(encoder, sentences, steps.div_ceil(REPORTS_PER_RUN), &loss);
            if stored.elapsed() >= BETWEEN_CHECKPOINTS || trainer.steps_done() == steps {
                self.store((&encoder.network, &encoder.embeddings.words, &trainer))?;
                stored = Instant::now();
            }
            eprintln!(
                "{}: step {} of {steps}, loss {loss:.3}, {:.0?}",
                self.name,
                trainer.steps_done(),
                start.elapsed()
            );
        }
        Ok(())
    }

    fn load<T: Decode<()>>(&self) -> Result<Option<T>> {
        let read = || Ok(bincode::decode_from_reader(BufReader::new(File::open(&self.file)?), standard())?);
        let stored: Result<Option<T>> = self.file.exists().then(read).transpose();
        stored.with_context(|| format!("cannot read {}", self.file.display()))
    }

    fn store(&self, value: impl Encode) -> Result<()> {
        let partial = self.file.with_extension("partial");
        let mut writer = BufWriter::new(File::create(&partial)?);
        bincode::encode_into_std_write(value, &mut writer, standard())?;
        writer.into_inner()?;
        Ok(std::fs::rename(partial, &self.file)?)
    }
}
