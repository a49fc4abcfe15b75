//! Stages that resume. Each is stored under a hash of its inputs, so a stale one is never picked up.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use bincode::config::standard;
use bincode::{Decode, Encode};
use reqlens_encoder::{Encoder, Gradients, Outputs, Trainer};

use super::examples::text_hash;

const CHECKPOINTS_PER_RUN: usize = 10;

pub struct Stage {
    name: &'static str,
    pub file: PathBuf,
}

impl Stage {
    pub fn new(folder: &Path, name: &'static str, inputs: impl Encode) -> Result<Self> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let hash = text_hash(bincode::encode_to_vec(inputs, standard())?);
        Ok(Self { name, file: folder.join(format!("{name}-{hash}.bin")) })
    }

    /// The next stage, whose inputs include this one's.
    pub fn then(&self, name: &'static str, inputs: impl Encode) -> Result<Self> {
        let earlier = self.file.file_name().map(|name| name.as_encoded_bytes());
        Self::new(self.file.parent().context("a stage has a folder")?, name, (earlier, inputs))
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
    pub fn train(
        &self,
        encoder: &mut Encoder,
        sentences: &[impl AsRef<[u32]> + Sync],
        mut trainer: Trainer,
        loss: impl Fn(usize, Outputs, Gradients) -> f32 + Sync,
    ) -> Result<()> {
        if let Some(stored) = self.load()? {
            (encoder.network, Arc::make_mut(&mut encoder.embeddings).words, trainer) = stored;
        }
        let (start, steps) = (Instant::now(), trainer.steps());
        while trainer.steps_done() < steps {
            let loss = trainer.train(encoder, sentences, steps.div_ceil(CHECKPOINTS_PER_RUN), &loss);
            self.store((&encoder.network, &encoder.embeddings.words, &trainer))?;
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
