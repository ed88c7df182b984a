//! The safetensors file under a model or a checkpoint: a JSON header, tensors and a checksum.

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::Range;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{BundleError, FORMAT_VERSION};

const CHECKSUM: &str = "checksum";

/// The most that a compressed table may inflate to. A list of ten million forms fits.
const MAX_TABLE_BYTES: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    header: T,
}

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut deflated = Vec::new();
    DeflateEncoder::new(bytes, Compression::best())
        .read_to_end(&mut deflated)
        .expect("memory can be read");
    deflated
}

/// Fails on more than `limit` bytes, without reading on.
pub fn inflate(deflated: &[u8], limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (DeflateDecoder::new(deflated).take(limit + 1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::other("a part of it is absurdly large"));
    }
    Ok(bytes)
}

/// Collects tensors.
#[derive(Default)]
pub struct Writer {
    tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)>,
}

impl Writer {
    pub fn tensor(&mut self, name: String, dtype: Dtype, shape: &[usize], bytes: Vec<u8>) {
        self.tensors.push((name, dtype, shape.into(), bytes));
    }

    /// Stores a table as deflated JSON.
    pub fn table(&mut self, name: &str, table: &impl Serialize) {
        let json = serde_json::to_vec(table).expect("tables have string keys");
        let bytes = deflate(&json);
        self.tensor(name.into(), Dtype::U8, &[bytes.len()], bytes);
    }

    /// The file, with `header` as the one metadata entry, named `kind`. Several entries would be
    /// written in a random order, and one seed would not give one file.
    pub fn finish(mut self, kind: &str, header: &impl Serialize) -> Vec<u8> {
        self.tensor(CHECKSUM.into(), Dtype::U8, &[4], vec![0; 4]);
        let header = serde_json::to_string(&Versioned {
            format: FORMAT_VERSION,
            header,
        })
        .expect("headers have string keys");
        let views = self.tensors.iter().map(|(name, dtype, shape, bytes)| {
            (
                name,
                TensorView::new(*dtype, shape.clone(), bytes)
                    .expect("a tensor has the size of its shape"),
            )
        });
        let mut file = safetensors::serialize(views, Some(HashMap::from([(kind.into(), header)])))
            .expect("the header is small");
        let place = checksum_place(&file).expect("the file was just written");
        let checksum = checksum(&file, &place);
        file[place].copy_from_slice(&checksum);
        file
    }
}

fn checksum_place(file: &[u8]) -> Option<Range<usize>> {
    let (header_length, metadata) = SafeTensors::read_metadata(file).ok()?;
    let (start, end) = metadata.info(CHECKSUM)?.data_offsets;
    Some(8 + header_length + start..8 + header_length + end)
}

/// The CRC-32 of all of the file but the checksum's own place.
fn checksum(file: &[u8], place: &Range<usize>) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&file[..place.start]);
    hasher.update(&file[place.end..]);
    hasher.finalize().to_le_bytes()
}

/// A file whose sizes, version and checksum have been checked.
pub struct Reader<'a> {
    pub tensors: SafeTensors<'a>,
    pub format: u32,
}

impl<'a> Reader<'a> {
    pub fn open<T: DeserializeOwned>(file: &'a [u8], kind: &str) -> Result<(Self, T), BundleError> {
        let (_, metadata) = SafeTensors::read_metadata(file).map_err(|error| match error {
            SafeTensorError::InvalidHeaderLength | SafeTensorError::MetadataIncompleteBuffer
                if file.get(8) == Some(&b'{') =>
            {
                BundleError::Incomplete
            }
            _ => BundleError::NotAModel,
        })?;
        let header = metadata
            .metadata()
            .as_ref()
            .and_then(|entries| entries.get(kind))
            .ok_or(BundleError::NotAModel)?;

        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let Version { format } = serde_json::from_str(header).map_err(BundleError::damaged)?;
        if format > FORMAT_VERSION {
            return Err(BundleError::Newer { format });
        }
        if checksum_place(file).is_none_or(|place| checksum(file, &place) != file[place]) {
            return Err(BundleError::damaged("its checksum does not match"));
        }
        let Versioned { header, .. } =
            serde_json::from_str(header).map_err(BundleError::damaged)?;
        Ok((
            Self {
                format,
                tensors: SafeTensors::deserialize(file).map_err(BundleError::damaged)?,
            },
            header,
        ))
    }

    /// Reads what [`Writer::table`] stored.
    pub fn table<T: DeserializeOwned>(&self, name: &str) -> Result<T, BundleError> {
        let bytes = self
            .tensors
            .tensor(name)
            .map_err(BundleError::damaged)?
            .data();
        let json = inflate(bytes, MAX_TABLE_BYTES).map_err(BundleError::damaged)?;
        serde_json::from_slice(&json).map_err(BundleError::damaged)
    }
}
