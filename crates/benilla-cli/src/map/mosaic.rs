//! Reads a rectangle of an export's pictures as one image, a row of pixels at a time.

use std::{fs::File, io::BufReader, path::Path};

use anyhow::{Context, Result, ensure};
use benilla::glam::uvec2;

use super::{folder::ExportFolder, grid::Area, stamp};

type Reader = png::Reader<BufReader<File>>;

/// Gives `take` each row of RGBA bytes, from the top. A missing picture is transparent.
pub fn read_rows(
    folder: &ExportFolder,
    zoom: u32,
    area: Area,
    side: u32,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let part = side as usize * 4;
    let mut pixels = vec![0; area.size().x as usize * part];
    let cannot_read = |path: &Path| format!("cannot read {}; delete it and rerun", path.display());
    for row in area.rows {
        let mut readers = Vec::new();
        for (place, column) in area.columns.clone().enumerate() {
            let path = folder.picture(zoom, uvec2(column, row));
            if stamp::digest(&path).is_some() {
                readers.push((place, open(&path, side).with_context(|| cannot_read(&path))?, path));
            }
        }
        pixels.fill(0);
        for _ in 0..side {
            for (place, reader, path) in &mut readers {
                reader
                    .read_row(&mut pixels[*place * part..][..part])
                    .with_context(|| cannot_read(path))?;
            }
            take(&pixels)?;
        }
    }
    Ok(())
}

fn open(path: &Path, side: u32) -> Result<Reader> {
    let reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    let rgba = reader.output_color_type() == (png::ColorType::Rgba, png::BitDepth::Eight);
    let info = reader.info();
    ensure!(rgba && info.size() == (side, side) && !info.interlaced, "it is not of this export");
    Ok(reader)
}
