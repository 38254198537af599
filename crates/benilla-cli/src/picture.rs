//! Pictures as PNG files.

use std::{
    fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use benilla::{Picture, Size, limits::IMAGE_SIDE};
use image::{DynamicImage, ImageDecoder, ImageFormat, codecs::png::PngDecoder};

use crate::{atomic, console};

/// The most bytes that one byte of a deflate stream can stand for.
const DEFLATE_RATIO: usize = 1032;

/// Reads a PNG of any colour type and depth as RGBA bytes.
pub fn load(path: &Path) -> Result<Picture> {
    let decode = || {
        let file = fs::read(path)?;
        ensure!(image::guess_format(&file).ok() == Some(ImageFormat::Png), "it is not a PNG");
        let decoder = PngDecoder::with_limits(Cursor::new(&file), image::Limits::default())?;
        let (width, height) = decoder.dimensions();
        let size = Size::new(width, height);
        ensure!(width.max(height) <= IMAGE_SIDE, "it is {size}; the limit is {IMAGE_SIDE} a side");
        ensure!(size.area() / 8 <= file.len() * DEFLATE_RATIO, "it is too short to hold {size}");
        Ok(Picture::new(size, DynamicImage::from_decoder(decoder)?.into_rgba8().into_raw())?)
    };
    decode().with_context(|| format!("cannot read {}", path.display()))
}

/// An encoder of RGBA bytes that favours speed.
pub fn encoder<W: Write>(to: W, size: Size) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(to, size.width, size.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    // A third quicker to write and to read than choosing a filter for each row, and 3% larger.
    encoder.set_filter(png::Filter::Sub);
    encoder
}

/// Writes a PNG to `path`, or else under a name in the working folder that nothing has yet.
pub fn save(path: Option<&Path>, picture: &Picture) -> Result<PathBuf> {
    let mut bytes = Vec::new();
    encoder(&mut bytes, picture.size()).write_header()?.write_image_data(picture.rgba())?;
    if let Some(path) = path {
        return atomic::write(path, &bytes).map(|()| path.into());
    }
    let (mut name, mut number) = (PathBuf::from("benilla.png"), 1);
    while name.exists() || !atomic::create(&name, &bytes)? {
        number += 1;
        name = format!("benilla-{number}.png").into();
    }
    Ok(name)
}

/// Refuses a path that no PNG can be saved under, before any work is spent on one.
pub fn check_destination(path: &Path) -> Result<()> {
    let (name, folder) = (path.display(), atomic::folder_of(path));
    if ImageFormat::from_path(path).is_ok_and(|format| format != ImageFormat::Png) {
        return Err(console::usage(format!("cannot write {name}: the only format is PNG")));
    }
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
    ensure!(folder.is_dir(), "cannot write {name}: there is no folder {}", folder.display());
    Ok(())
}
