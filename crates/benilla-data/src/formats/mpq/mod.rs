//! MPQ archives. Names are looked up by hash, so no list file is needed.

mod cipher;
mod codec;
mod hash_table;

use std::{
    fmt,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use cipher::{Use, decrypt, hash};
use hash_table::HashTable;

use super::span::Fields;
use crate::{
    DiskStorage, Error, Name, Result, Source, Storage, StorageFile, files::source, limits,
    name::printable,
};

const IMPLODED: u32 = 0x0000_0100;
const COMPRESSED: u32 = 0x0000_0200;
const ENCRYPTED: u32 = 0x0001_0000;
const KEY_BY_PLACE: u32 = 0x0002_0000;
const ONE_SECTOR: u32 = 0x0100_0000;
const DELETION: u32 = 0x0200_0000;
const EXISTS: u32 = 0x8000_0000;

/// An open archive. Only its two tables are held in memory.
pub struct Archive {
    disk: Disk,
    sector_size: usize,
    slots: HashTable,
    blocks: Vec<u8>,
}

/// Where a file lies in its archive, and how it is stored.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    offset: u32,
    packed_size: u32,
    size: u32,
    flags: u32,
}

struct Disk {
    path: PathBuf,
    /// Locked for the read alone, not for unpacking.
    file: Mutex<Box<dyn StorageFile>>,
    length: u64,
    /// Where the header is. Other offsets count from there.
    start: u64,
}

impl Archive {
    /// Reads the header and the tables.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&DiskStorage, path.as_ref())
    }

    pub(crate) fn open_in(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let mut disk = Disk::open(storage, path)?;
        let header = disk.find_header()?;
        let origin = disk.origin();
        // Version 1 adds only offsets above 4 GiB, and mod tools often write it.
        let version: u16 = header.at(12);
        if version > 1 {
            let (found, supported) = (format!("MPQ format {}", version as u32 + 1), "1 and 2");
            return Err(Error::Unsupported { file: origin, found, supported: supported.into() });
        }
        let sector_size = 512 << header.at::<u16>(14).min(48);
        let sector_size = Error::limit(&origin, "bytes a sector", sector_size, limits::FILE_BYTES)?;
        let table = |place: &str, field: usize| {
            let count = header.at::<u32>(field + 8).into();
            let count = Error::limit(&origin, "table entries", count, limits::ARCHIVE_ENTRIES)?;
            let mut bytes = disk.read(&format!("the {place}"), header.at(field), 16 * count)?;
            decrypt(&mut bytes, hash(&format!("({place})").into(), Use::Key));
            Ok::<_, Error>(bytes)
        };
        let slots = HashTable::new(&table("hash table", 16)?);
        let blocks = table("block table", 20)?;
        if slots.is_garbled(blocks.len() / 16) {
            let problem = format!("it names blocks past the {} there are", blocks.len() / 16);
            return Err(disk.damaged("the hash table", header.at::<u32>(16).into(), problem));
        }
        Ok(Self { disk, sector_size, slots, blocks })
    }

    /// Reads a file, unless it is absent or marked as deleted.
    pub fn read(&self, name: impl Into<Name>) -> Result<Option<Source>> {
        let name = name.into();
        let block = self.find(&name).filter(|block| !block.is_deletion());
        block.map(|block| self.unpack(&name, block)).transpose()
    }

    /// Every stored file and delete marker.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = Block> {
        let blocks = self.blocks.as_chunks().0.iter().map(Block::new);
        blocks.filter(|block| block.flags & (EXISTS | DELETION) != 0)
    }

    /// The entry for `name`: the one for every language, or failing that the first.
    pub(crate) fn find(&self, name: &Name) -> Option<Block> {
        let blocks = self.blocks.as_chunks().0;
        self.slots.find(name, blocks.len()).map(|number| Block::new(&blocks[number]))
    }

    pub(crate) fn unpack(&self, name: &Name, block: Block) -> Result<Source> {
        let origin = format!("{name} in {}", self.disk.origin());
        let damaged = |offset: usize, problem: String| {
            self.disk.damaged(&name.to_string(), u64::from(block.offset) + offset as u64, problem)
        };
        let size = Error::limit(&origin, "bytes", block.size.into(), limits::FILE_BYTES)?;
        if size == 0 {
            return Ok(Source::new(origin, Vec::new()));
        }
        let stored = block.packed_size.into();
        let stored = Error::limit(&origin, "packed bytes", stored, 2 * limits::FILE_BYTES)?;
        let mut packed = self.disk.read(&name.to_string(), block.offset, stored)?;

        let key = block.key(name);
        let sector_size = if block.has(ONE_SECTOR) { size } else { self.sector_size };
        let sectors = size.div_ceil(sector_size);
        // Some writers give a sector table to a file that is not compressed.
        let table_size = 4 * (sectors + 1);
        let has_table = block.has(COMPRESSED | IMPLODED) || stored == table_size + size;
        let bounds: Vec<usize> = if block.has(ONE_SECTOR) {
            vec![0, stored]
        } else if has_table {
            let table = packed.get_mut(..table_size);
            let table = table.ok_or_else(|| damaged(0, "its sector table is cut short".into()))?;
            key.inspect(|key| decrypt(table, key.wrapping_sub(1)));
            table.as_chunks::<4>().0.iter().map(|word| word.at::<u32>(0) as usize).collect()
        } else {
            (0..=sectors).map(|sector| size.min(sector * sector_size)).collect()
        };

        // The size is only a claim until the sectors bear it out.
        let mut bytes = Vec::with_capacity(size.min(stored.saturating_mul(16)));
        let mut codecs = codec::Codecs::default();
        for (number, &[start, end]) in bounds.array_windows().enumerate() {
            let bad = |problem: String| damaged(start, format!("sector {number}: {problem}"));
            let sector = packed.get_mut(start..end).filter(|sector| !sector.is_empty());
            let sector = sector.ok_or_else(|| bad("it lies outside the file".into()))?;
            key.inspect(|key| decrypt(sector, key.wrapping_add(number as u32)));
            let (done, length) = (bytes.len(), sector_size.min(size - bytes.len()));
            if sector.len() >= length {
                bytes.extend_from_slice(&sector[..length]);
                continue;
            }
            let (method, stream) = match block.flags & (COMPRESSED | IMPLODED) {
                0 => return Err(bad("it is cut short".into())),
                IMPLODED => (codec::PKWARE, &sector[..]),
                _ => (sector[0], &sector[1..]),
            };
            bytes.resize(done + length, 0);
            codecs.unpack(method, stream, &mut bytes[done..]).map_err(bad)?;
        }
        Ok(Source::new(origin, bytes))
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Archive").field(&self.disk.path).finish()
    }
}

impl Block {
    fn new(record: &[u8; 16]) -> Self {
        let [offset, packed_size, size, flags] = record.at(0);
        Self { offset, packed_size, size, flags }
    }

    fn has(self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn is_deletion(self) -> bool {
        self.has(DELETION)
    }

    /// The key of the first sector, which comes from the name without its folders.
    fn key(self, name: &Name) -> Option<u32> {
        let key = self.has(ENCRYPTED).then(|| hash(&name.base(), Use::Key))?;
        Some(if self.has(KEY_BY_PLACE) { key.wrapping_add(self.offset) ^ self.size } else { key })
    }
}

impl Disk {
    fn open(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let (file, length) = source::open(storage, path)?;
        Ok(Self { path: path.to_owned(), file: Mutex::new(file), length, start: 0 })
    }

    /// The header is on a 512-byte boundary, since an archive may follow other data.
    fn find_header(&mut self) -> Result<[u8; 32]> {
        for start in (0..self.length.min(limits::FILE_BYTES as u64)).step_by(512) {
            self.start = start;
            let mut header = [0; 32];
            header.copy_from_slice(&self.read("the header", 0, 32)?);
            if header.starts_with(b"MPQ\x1A") {
                return Ok(header);
            }
        }
        self.start = 0;
        Err(self.damaged("the header", 0, "there is no MPQ signature".into()))
    }

    fn origin(&self) -> String {
        printable(self.path.display())
    }

    fn damaged(&self, place: &str, offset: u64, problem: String) -> Error {
        let (place, offset) = (place.to_owned(), self.start + offset);
        Error::Damaged { file: self.origin(), place, offset, problem }
    }

    fn read(&self, place: &str, offset: u32, length: usize) -> Result<Vec<u8>> {
        let position = self.start + u64::from(offset);
        let left = self.length.saturating_sub(position);
        if length as u64 > left {
            let problem = format!("it needs {length} bytes, and the archive has {left} left");
            return Err(self.damaged(place, offset.into(), problem));
        }
        let mut bytes = vec![0; length];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let read = file.seek(SeekFrom::Start(position)).and_then(|_| file.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(Error::io(&self.path))
    }
}
