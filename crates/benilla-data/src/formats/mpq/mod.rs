//! MPQ archives. Names are looked up by hash, so no list file is needed.

mod cipher;
mod codec;
mod hash_table;
mod list_file;

use std::{
    fmt,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use bytemuck::{Pod, Zeroable};
use cipher::{HashKind, decrypt, hash};
use hash_table::HashTable;
use list_file::ListFile;

use crate::{
    DiskStorage, Error, Name, Result, Source, Storage, StorageFile, files::source, limits,
    name::printable,
};

const IMPLODED: u32 = 0x0000_0100;
const COMPRESSED: u32 = 0x0000_0200;
const ENCRYPTED: u32 = 0x0001_0000;
const KEY_BY_OFFSET: u32 = 0x0002_0000;
const ONE_SECTOR: u32 = 0x0100_0000;
const DELETION: u32 = 0x0200_0000;
const EXISTS: u32 = 0x8000_0000;

/// The bytes of an entry in the hash table, and in the block table.
const ENTRY_BYTES: usize = 16;

/// The header of format 1, which format 2 extends. Offsets count from its start.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MpqHeader {
    magic: [u8; 4],
    header_size: u32,
    archive_size: u32,
    /// 0 for format 1.
    version: u16,
    /// A sector has 512 bytes, shifted left by this.
    sector_size_shift: u16,
    hash_table_offset: u32,
    block_table_offset: u32,
    slot_count: u32,
    block_count: u32,
}

/// An open MPQ archive. Only its two tables are held in memory.
///
/// ```no_run
/// use benilla_data::formats::mpq::Archive;
///
/// let archive = Archive::open("Data/dbc.MPQ")?;
/// if let Some(file) = archive.read(r"DBFilesClient\Map.dbc")? {
///     println!("{} bytes", file.bytes().len());
/// }
/// # Ok::<(), benilla_data::Error>(())
/// ```
pub struct Archive {
    file: ArchiveFile,
    sector_size: usize,
    slots: HashTable,
    blocks: Vec<u8>,
}

/// Where a file lies in its archive, and how it is stored.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Block {
    offset: u32,
    packed_size: u32,
    size: u32,
    flags: u32,
}

/// The archive's own file.
struct ArchiveFile {
    path: PathBuf,
    /// Locked for the read alone, not for unpacking.
    file: Mutex<Box<dyn StorageFile>>,
    length: u64,
    /// Where the header is. Other offsets count from there.
    start: u64,
}

impl Archive {
    /// Opens an archive on disk, and reads its header and its tables.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, is damaged, is of a format after 2, or has more entries
    /// than [`limits::ARCHIVE_ENTRIES`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&DiskStorage, path.as_ref())
    }

    pub(crate) fn open_in(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let mut file = ArchiveFile::open(storage, path)?;
        let header = file.find_header()?;
        let origin = file.origin();
        // Version 1 adds only offsets above 4 GiB, and mod tools often write it.
        if header.version > 1 {
            let found = format!("MPQ format {}", u32::from(header.version) + 1);
            return Err(Error::Unsupported { file: origin, found, supported: "1 and 2".into() });
        }
        let sector_size = 512 << header.sector_size_shift.min(48);
        let sector_size = Error::limit(&origin, "bytes a sector", sector_size, limits::FILE_BYTES)?;
        let slots = file.read_table("hash table", header.hash_table_offset, header.slot_count)?;
        let slots = HashTable::new(&slots);
        let blocks =
            file.read_table("block table", header.block_table_offset, header.block_count)?;
        if slots.is_garbled(header.block_count as usize) {
            let problem = format!("it names blocks past the {} there are", header.block_count);
            return Err(file.damaged("the hash table", header.hash_table_offset.into(), problem));
        }
        Ok(Self { file, sector_size, slots, blocks })
    }

    /// Reads a file, unless it is absent or marked as deleted.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read or unpacked, or is larger than [`limits::FILE_BYTES`].
    pub fn read(&self, name: impl Into<Name>) -> Result<Option<Source>> {
        let name = name.into();
        let block = self.find(&name).filter(|block| !block.is_deletion());
        block.map(|block| self.unpack(&name, block)).transpose()
    }

    pub(crate) fn read_list_file(&self) -> Result<Option<ListFile>> {
        Ok(self.read("(listfile)")?.map(ListFile))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file.path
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
        let origin = format!("{name} in {}", self.file.origin());
        let size = Error::limit(&origin, "bytes", block.size.into(), limits::FILE_BYTES)?;
        if size == 0 {
            return Ok(Source::new(origin, Vec::new()));
        }
        let stored = block.packed_size.into();
        let stored = Error::limit(&origin, "packed bytes", stored, 2 * limits::FILE_BYTES)?;
        let mut packed = self.file.read(&name.to_string(), block.offset, stored)?;

        let key = block.key(name);
        let sector_size = if block.has(ONE_SECTOR) { size } else { self.sector_size };
        let Some(bounds) = block.sector_bounds(&mut packed, sector_size, key) else {
            return Err(self.damaged_file(name, block, 0, "its sector table is cut short".into()));
        };

        // The size is only a claim until the sectors bear it out.
        let mut bytes = Vec::with_capacity(size.min(stored.saturating_mul(16)));
        let mut codecs = codec::Codecs::default();
        for (number, &[start, end]) in bounds.array_windows().enumerate() {
            let bad = |problem: String| {
                self.damaged_file(name, block, start, format!("sector {number}: {problem}"))
            };
            let sector = packed.get_mut(start..end).filter(|sector| !sector.is_empty());
            let sector = sector.ok_or_else(|| bad("it lies outside the file".into()))?;
            if let Some(key) = key {
                decrypt(sector, key.wrapping_add(number as u32));
            }
            let done = bytes.len();
            let length = sector_size.min(size - done);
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

    /// The error for a fault `offset` bytes into the stored file `name`.
    fn damaged_file(&self, name: &Name, block: Block, offset: usize, problem: String) -> Error {
        self.file.damaged(&name.to_string(), u64::from(block.offset) + offset as u64, problem)
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Archive").field(&self.file.path).finish()
    }
}

impl Block {
    fn new(record: &[u8; ENTRY_BYTES]) -> Self {
        bytemuck::cast(*record)
    }

    fn has(self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn is_deletion(self) -> bool {
        self.has(DELETION)
    }

    /// Where each sector starts in `packed`, and then where the last ends. `None` if the table
    /// that says so is cut short.
    fn sector_bounds(
        self,
        packed: &mut [u8],
        sector_size: usize,
        key: Option<u32>,
    ) -> Option<Vec<usize>> {
        if self.has(ONE_SECTOR) {
            return Some(vec![0, packed.len()]);
        }
        let size = self.size as usize;
        let sectors = size.div_ceil(sector_size);
        let table_size = size_of::<u32>() * (sectors + 1);
        // Some writers give a sector table to a file that is not compressed.
        let has_table = self.has(COMPRESSED | IMPLODED) || packed.len() == table_size + size;
        if !has_table {
            return Some((0..=sectors).map(|sector| size.min(sector * sector_size)).collect());
        }
        let table = packed.get_mut(..table_size)?;
        if let Some(key) = key {
            decrypt(table, key.wrapping_sub(1));
        }
        Some(table.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize).collect())
    }

    /// The key of the first sector, which comes from the name without its folders.
    fn key(self, name: &Name) -> Option<u32> {
        let key = self.has(ENCRYPTED).then(|| hash(&name.base(), HashKind::Key))?;
        Some(if self.has(KEY_BY_OFFSET) { key.wrapping_add(self.offset) ^ self.size } else { key })
    }
}

impl ArchiveFile {
    fn open(storage: &dyn Storage, path: &Path) -> Result<Self> {
        let (file, length) = source::open(storage, path)?;
        Ok(Self { path: path.to_owned(), file: Mutex::new(file), length, start: 0 })
    }

    /// The header is on a 512-byte boundary, since an archive may follow other data.
    fn find_header(&mut self) -> Result<MpqHeader> {
        const BOUNDARY: usize = 512;
        let end = self.length.min(limits::FILE_BYTES as u64);
        let mut searched = 0;
        while searched < end {
            // Each read doubles what has been searched, since it may be a request to a web host.
            let length = searched.clamp(BOUNDARY as u64, 1 << 20).min(end - searched);
            let bytes = self.read("the header", searched as u32, length as usize)?;
            let mut sectors = bytes.chunks(BOUNDARY);
            if let Some(number) = sectors.position(|sector| sector.starts_with(b"MPQ\x1A")) {
                self.start = searched + (number * BOUNDARY) as u64;
                let header = self.read("the header", 0, size_of::<MpqHeader>())?;
                return Ok(bytemuck::pod_read_unaligned(&header));
            }
            searched += length;
        }
        Err(self.damaged("the header", 0, "there is no MPQ signature".into()))
    }

    /// Reads and decrypts the hash table or the block table, whose key comes from its `name`.
    fn read_table(&self, name: &str, offset: u32, count: u32) -> Result<Vec<u8>> {
        let count =
            Error::limit(&self.origin(), "table entries", count.into(), limits::ARCHIVE_ENTRIES)?;
        let mut bytes = self.read(&format!("the {name}"), offset, count * ENTRY_BYTES)?;
        decrypt(&mut bytes, hash(&format!("({name})").into(), HashKind::Key));
        Ok(bytes)
    }

    fn origin(&self) -> String {
        printable(self.path.display())
    }

    fn damaged(&self, place: &str, offset: u64, problem: String) -> Error {
        Error::Damaged {
            file: self.origin(),
            place: place.to_owned(),
            offset: self.start + offset,
            problem,
        }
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
