//! Seeded weights that come into being when a layer first asks for them, so a network is one function.

use std::collections::BTreeMap;
use std::sync::Mutex;

use candle_core::{DType, Device, Result, Shape, Tensor, Var, bail};
use candle_nn::var_builder::SimpleBackend;
use candle_nn::{Init, Module, VarBuilder};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::papers::store::lock;

pub type Saved = BTreeMap<String, Vec<f32>>;

/// candle's own store draws from a generator that cannot be seeded on the CPU.
pub struct Weights(Mutex<State>);

struct State {
    variables: BTreeMap<String, Var>,
    saved: Saved,
    random: StdRng,
}

impl Weights {
    /// Weights that are not in `saved` start at random.
    pub fn new(saved: Saved, seed: u64) -> Self {
        Self(Mutex::new(State { variables: BTreeMap::new(), saved, random: StdRng::seed_from_u64(seed) }))
    }

    pub fn variables(&self) -> Vec<Var> {
        lock(&self.0).variables.values().cloned().collect()
    }

    pub fn save(&self) -> Result<Saved> {
        let values =
            |(name, variable): (&String, &Var)| Ok((name.clone(), variable.flatten_all()?.to_vec1()?));
        lock(&self.0).variables.iter().map(values).collect()
    }
}

impl SimpleBackend for &Weights {
    fn get(&self, shape: Shape, name: &str, init: Init, _: DType, device: &Device) -> Result<Tensor> {
        let State { variables, saved, random } = &mut *lock(&self.0);
        if !variables.contains_key(name) {
            let glorot = (6.0 / shape.dims().iter().sum::<usize>() as f64).sqrt();
            let (low, high) = match init {
                Init::Const(value) => (value, value),
                Init::Uniform { lo, up } => (lo, up),
                Init::Randn { .. } | Init::Kaiming { .. } => (-glorot, glorot),
            };
            let drawn = || (0..shape.elem_count()).map(|_| random.random_range(low..=high) as f32).collect();
            let values = saved.remove(name).unwrap_or_else(drawn);
            variables.insert(name.to_owned(), Var::from_vec(values, shape, device)?);
        }
        Ok(variables[name].as_tensor().clone())
    }

    fn get_unchecked(&self, name: &str, _: DType, _: &Device) -> Result<Tensor> {
        bail!("the weights `{name}` need a shape")
    }

    fn contains_tensor(&self, name: &str) -> bool {
        lock(&self.0).variables.contains_key(name)
    }
}

/// One run through a network. Layers are numbered in the order in which they are used.
pub struct Pass<'a> {
    pub weights: VarBuilder<'a>,
    layers: usize,
    /// The rate of dropout and its randomness, in training only.
    noise: Option<(f32, &'a mut StdRng)>,
}

impl<'a> Pass<'a> {
    pub fn new(weights: &'a Weights, noise: Option<(f32, &'a mut StdRng)>) -> Self {
        Self {
            weights: VarBuilder::from_backend(Box::new(weights), DType::F32, Device::Cpu),
            layers: 0,
            noise,
        }
    }

    pub fn next_layer(&mut self) -> VarBuilder<'a> {
        self.layers += 1;
        self.weights.pp(self.layers)
    }

    pub fn dense(&mut self, x: &Tensor, outputs: usize) -> Result<Tensor> {
        candle_nn::linear(x.dims()[x.rank() - 1], outputs, self.next_layer())?.forward(x)
    }

    pub fn dropout(&mut self, x: &Tensor) -> Result<Tensor> {
        let Some((rate, random)) = &mut self.noise else { return Ok(x.clone()) };
        let kept = (0..x.elem_count()).map(|_| f32::from(random.random::<f32>() >= *rate) / (1.0 - *rate));
        x * Tensor::from_vec(kept.collect(), x.shape(), x.device())?
    }
}
