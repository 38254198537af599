//! Unpacks one sector into a buffer of its known size, so that no stream can grow past it.

use std::io::Read;

use implode::{exploder::Exploder, symbol::DEFAULT_CODE_TABLE};
use zlib_rs::{Inflate, InflateFlush, Status};

const ZLIB: u8 = 0x02;
pub(super) const PKWARE: u8 = 0x08;
const BZIP2: u8 = 0x10;

/// The decompressors of one file. It keeps its zlib state from one sector to the next.
#[derive(Default)]
pub(super) struct Codecs {
    zlib: Option<Inflate>,
}

impl Codecs {
    /// Fills `plain` exactly, or says what is wrong.
    pub fn unpack(&mut self, method: u8, packed: &[u8], plain: &mut [u8]) -> Result<(), String> {
        let (name, is_complete) = match method {
            ZLIB => ("zlib", self.inflate(packed, plain)),
            PKWARE => ("PKWARE", explode(packed, plain)),
            BZIP2 => ("bzip2", bunzip(packed, plain)),
            _ => return Err(format!("compression {method:#04x} is not zlib, bzip2 or PKWARE")),
        };
        if is_complete { Ok(()) } else { Err(format!("not {} bytes of {name} data", plain.len())) }
    }

    fn inflate(&mut self, packed: &[u8], plain: &mut [u8]) -> bool {
        let zlib = self.zlib.get_or_insert_with(|| Inflate::new(true, 15));
        zlib.reset(true);
        zlib.decompress(packed, plain, InflateFlush::Finish) == Ok(Status::StreamEnd)
            && zlib.total_out() == plain.len() as u64
    }
}

fn bunzip(packed: &[u8], plain: &mut [u8]) -> bool {
    let mut stream = bzip2::bufread::BzDecoder::new(packed);
    // The checksum is tested on reaching the end.
    stream.read_exact(plain).is_ok() && matches!(stream.read(&mut [0]), Ok(0))
}

fn explode(mut packed: &[u8], mut plain: &mut [u8]) -> bool {
    // Archives use binary mode. The decoder panics on text mode and on other dictionary sizes.
    if !matches!(packed, [0, 4..=6, ..]) {
        return false;
    }
    let mut stream = Exploder::new(&DEFAULT_CODE_TABLE);
    while !plain.is_empty() {
        let Ok((used, block)) = stream.explode_block(packed) else { return false };
        let Some(target) = plain.split_off_mut(..block.len()) else { return false };
        target.copy_from_slice(block);
        packed = &packed[used..];
        // Short of a full window, the decoder stops only at the end of its input.
        if stream.ended || !stream.need_swap {
            break;
        }
    }
    plain.is_empty()
}
