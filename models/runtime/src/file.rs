//! The model file: a magic number, a version, a bincode header, then aligned arrays that are used in place.

use std::fmt;

use bincode::{Decode, Encode};
use bytemuck::Pod;

use crate::kernels::TILE;
use crate::prediction::{Calibration, outputs};
use crate::tokenizer::{UNKNOWN, WINDOW};

const MAGIC: &[u8; 8] = b"REQLENS\0";
const VERSION: u32 = 1;
const ALIGNMENT: usize = 64;
const HEADER_LIMIT: usize = 4096;

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Header {
    /// Differs whenever the weights do.
    pub name: String,
    pub hidden: usize,
    pub head_size: usize,
    pub heads: usize,
    pub feed_forward: usize,
    pub layers: usize,
    /// So many layers have a row for each token; the others have one for each two.
    pub unpaired_layers: usize,
    pub vocabulary: usize,
    pub trie_bytes: usize,
    pub epsilon: f32,
    pub calibration: Calibration,
}

/// The arrays after the header, whether borrowed from a file or about to be written to one.
pub struct Weights<'a> {
    pub header: Header,
    pub trie: &'a [u8],
    pub piece_scores: &'a [f32],
    /// A row for each piece, to be multiplied by its scale.
    pub words: &'a [i8],
    pub word_scales: &'a [f32],
    pub positions: &'a [f32],
    pub input_norm: Norm<'a>,
    pub layers: Vec<Layer<'a>>,
    /// A row for each of the encoder's features, a column for each output.
    pub head_weights: &'a [f32],
    pub head_bias: &'a [f32],
}

pub struct Layer<'a> {
    pub query: Linear<'a>,
    pub key_value: Linear<'a>,
    pub attended: Linear<'a>,
    pub attention_norm: Norm<'a>,
    pub expand: Linear<'a>,
    pub contract: Linear<'a>,
    pub output_norm: Norm<'a>,
}

/// A row for each input and a column for each output. Weights keep to seven bits, so that processors
/// without VNNI, whose products would saturate, give the same sums.
#[derive(Clone, Copy)]
pub struct Linear<'a> {
    pub weights: &'a [i8],
    pub scales: &'a [f32],
    pub bias: &'a [f32],
}

#[derive(Clone, Copy)]
pub struct Norm<'a> {
    pub gain: &'a [f32],
    pub bias: &'a [f32],
}

#[derive(Debug, PartialEq, Eq)]
pub enum FileError {
    NotAModel,
    Version(u32),
    Damaged,
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAModel => write!(formatter, "not a reqlens model"),
            Self::Version(found) => {
                write!(formatter, "a model of format {found}; this build reads {VERSION}")
            }
            Self::Damaged => write!(formatter, "the model is damaged"),
        }
    }
}

impl std::error::Error for FileError {}

impl Header {
    fn is_sound(&self) -> bool {
        let widths = [self.hidden, self.head_size, self.heads, self.feed_forward, self.layers];
        widths.iter().all(|width| (1..=8192).contains(width))
            && self.head_size.is_multiple_of(TILE)
            && (UNKNOWN as usize + 1..1 << 18).contains(&self.vocabulary)
    }
}

impl<'a> Weights<'a> {
    /// `bytes` must be aligned for `f32`.
    pub fn read(bytes: &'a [u8]) -> Result<Self, FileError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(FileError::NotAModel)?;
        let (version, rest) = rest.split_first_chunk().ok_or(FileError::Damaged)?;
        if u32::from_le_bytes(*version) != VERSION {
            return Err(FileError::Version(u32::from_le_bytes(*version)));
        }
        let limited = bincode::config::standard().with_limit::<HEADER_LIMIT>();
        let (header, length): (Header, _) =
            bincode::decode_from_slice(rest, limited).map_err(|_| FileError::Damaged)?;
        let mut arrays = Arrays { bytes, offset: bytes.len() - rest.len() + length };
        let weights = header.is_sound().then(|| arrays.weights(header)).flatten();
        weights.filter(|_| arrays.offset == bytes.len()).ok_or(FileError::Damaged)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        fn floats(values: &[f32]) -> &[u8] {
            bytemuck::cast_slice(values)
        }
        fn linear<'a>(linear: &Linear<'a>) -> [&'a [u8]; 3] {
            [bytemuck::cast_slice(linear.weights), floats(linear.scales), floats(linear.bias)]
        }
        fn norm<'a>(norm: &Norm<'a>) -> [&'a [u8]; 2] {
            [floats(norm.gain), floats(norm.bias)]
        }
        let mut arrays = vec![self.trie, floats(self.piece_scores), bytemuck::cast_slice(self.words)];
        arrays.extend([floats(self.word_scales), floats(self.positions)]);
        arrays.extend(norm(&self.input_norm));
        for layer in &self.layers {
            arrays.extend([&layer.query, &layer.key_value, &layer.attended].into_iter().flat_map(linear));
            arrays.extend(norm(&layer.attention_norm));
            arrays.extend([&layer.expand, &layer.contract].into_iter().flat_map(linear));
            arrays.extend(norm(&layer.output_norm));
        }
        arrays.extend([floats(self.head_weights), floats(self.head_bias)]);

        let header =
            bincode::encode_to_vec(&self.header, bincode::config::standard()).expect("a header encodes");
        let mut bytes = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &header].concat();
        for array in arrays {
            bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
            bytes.extend_from_slice(array);
        }
        bytes
    }
}

struct Arrays<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Arrays<'a> {
    fn weights(&mut self, header: Header) -> Option<Weights<'a>> {
        Some(Weights {
            trie: self.take(header.trie_bytes)?,
            piece_scores: self.take(header.vocabulary)?,
            words: self.take(header.vocabulary * header.hidden)?,
            word_scales: self.take(header.vocabulary)?,
            positions: self.take(WINDOW * header.hidden)?,
            input_norm: self.norm(header.hidden)?,
            layers: (0..header.layers).map(|_| self.layer(&header)).collect::<Option<_>>()?,
            head_weights: self.take(header.hidden * outputs::COUNT)?,
            head_bias: self.take(outputs::COUNT)?,
            header,
        })
    }

    fn layer(&mut self, header: &Header) -> Option<Layer<'a>> {
        let (hidden, inner) = (header.hidden, header.heads * header.head_size);
        Some(Layer {
            query: self.linear(hidden, inner)?,
            key_value: self.linear(hidden, 2 * inner)?,
            attended: self.linear(inner, hidden)?,
            attention_norm: self.norm(hidden)?,
            expand: self.linear(hidden, header.feed_forward)?,
            contract: self.linear(header.feed_forward, hidden)?,
            output_norm: self.norm(hidden)?,
        })
    }

    fn linear(&mut self, inputs: usize, outputs: usize) -> Option<Linear<'a>> {
        Some(Linear {
            weights: self.take(inputs * outputs)?,
            scales: self.take(outputs)?,
            bias: self.take(outputs)?,
        })
    }

    fn norm(&mut self, width: usize) -> Option<Norm<'a>> {
        Some(Norm { gain: self.take(width)?, bias: self.take(width)? })
    }

    fn take<T: Pod>(&mut self, count: usize) -> Option<&'a [T]> {
        let start = self.offset.next_multiple_of(ALIGNMENT);
        self.offset = start.checked_add(count.checked_mul(size_of::<T>())?)?;
        bytemuck::try_cast_slice(self.bytes.get(start..self.offset)?).ok()
    }
}
