//! Writes MPQ archives, and changes them in ways that the writer cannot.

use std::{fs, path::Path};

use wow_mpq::{ArchiveBuilder, FormatVersion, ListfileOption};

use super::{Folder, bytes};

impl Folder {
    /// Writes an archive of named files.
    pub fn pack(&self, name: &str, files: &[(&str, &[u8])]) -> &Self {
        let add =
            |to: ArchiveBuilder, file: &(&str, &[u8])| to.add_file_data(file.1.into(), file.0);
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        files.iter().fold(archive(), add).build(self.path(name)).unwrap();
        self
    }
}

/// An archive with no list file, as the game's base archives are.
pub fn archive() -> ArchiveBuilder {
    ArchiveBuilder::new().version(FormatVersion::V1).listfile_option(ListfileOption::None)
}

/// Changes the block table of an archive: offset, packed size, size and flags of each file.
pub fn edit_blocks(path: &Path, edit: impl FnMut(&mut [u32])) {
    let mut file = fs::read(path).unwrap();
    let header: Vec<u32> = bytemuck::pod_collect_to_vec(&file[..32]);
    let table = &mut file[header[5] as usize..][..16 * header[7] as usize];
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(table);
    let key = wow_mpq::hash_string("(block table)", wow_mpq::hash_type::FILE_KEY);
    wow_mpq::decrypt_block(&mut words, key);
    words.chunks_mut(4).for_each(edit);
    wow_mpq::encrypt_block(&mut words, key);
    table.copy_from_slice(&bytes(&words));
    fs::write(path, file).unwrap();
}

/// `AIAIAIAIAIAIA` in PKWARE's format.
pub const IMPLODED: [u8; 8] = [0x00, 0x04, 0x82, 0x24, 0x25, 0x8F, 0x80, 0x7F];

/// The block flag of an encrypted file.
pub const ENCRYPTED: u32 = 0x1_0000;
/// The block flag of a file whose key depends on its offset and its size.
pub const KEY_BY_PLACE: u32 = 0x2_0000;
/// The block flag of a file that is not cut into sectors.
const ONE_SECTOR: u32 = 0x0100_0000;

/// Encrypts the one file of an archive. The writer's own encryption takes the key from the whole
/// name and alters the bytes after the last word, which the game's does not.
pub fn encrypt(path: &Path, base_name: &str, flags: u32) {
    let mut entry = [0; 4];
    edit_blocks(path, |block| {
        block[3] |= flags;
        entry.copy_from_slice(block);
    });
    let [offset, packed_size, size, flags] = entry;
    let key = wow_mpq::hash_string(base_name, wow_mpq::hash_type::FILE_KEY);
    let key = if flags & KEY_BY_PLACE == 0 { key } else { key.wrapping_add(offset) ^ size };
    let encrypt = |part: &mut [u8], key| {
        let whole = part.len() & !3;
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(&part[..whole]);
        wow_mpq::encrypt_block(&mut words, key);
        part[..whole].copy_from_slice(&bytes(&words));
    };
    let mut file = fs::read(path).unwrap();
    let packed = &mut file[offset as usize..][..packed_size as usize];
    if flags & ONE_SECTOR != 0 {
        encrypt(packed, key);
    } else {
        let table_size = bytemuck::pod_read_unaligned::<u32>(&packed[..4]) as usize;
        let table: Vec<u32> = bytemuck::pod_collect_to_vec(&packed[..table_size]);
        for (n, ends) in (0..).zip(table.windows(2)) {
            encrypt(&mut packed[ends[0] as usize..ends[1] as usize], key.wrapping_add(n));
        }
        encrypt(&mut packed[..table_size], key.wrapping_sub(1));
    }
    fs::write(path, file).unwrap();
}
