//! Pictures as PNG files.

use std::{
    fs::{self, File, FileType},
    io::{self, Cursor, ErrorKind, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use benilla::{Picture, Size, limits::IMAGE_SIDE};
use image::{DynamicImage, ImageDecoder, ImageFormat, codecs::png::PngDecoder};

use crate::{atomic, console};

/// The first bytes of every PNG.
pub const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1A\n";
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
    save_with(path, |to| Ok(to.write_all(&bytes)?))
}

/// Like [`save`], for a PNG that `fill` writes piece by piece.
pub fn save_with(
    path: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<PathBuf> {
    let Some(path) = path else {
        let numbered = (2..).map(|number: u32| format!("benilla-{number}.png"));
        let names = ["benilla.png".to_owned()].into_iter().chain(numbered).map(PathBuf::from);
        return atomic::create_first(names, |file| fill(file));
    };
    // Something may have appeared there while the picture was drawn.
    check_destination(path)?;
    if is_stdout(path) {
        let mut stdout = io::stdout().lock();
        fill(&mut stdout).and_then(|()| Ok(stdout.flush()?)).context("cannot write to stdout")?;
    } else {
        atomic::write_with(path, |file| fill(file))?;
    }
    Ok(path.into())
}

/// Whether `path` is `-`, which stands for stdout.
pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `path` is the file or the pipe that stdout writes to, as `/dev/stdout` is.
#[cfg(unix)]
pub fn leads_to_stdout(path: &Path) -> bool {
    use std::os::{
        fd::AsFd,
        unix::fs::{FileTypeExt, MetadataExt},
    };
    let stdout = io::stdout().as_fd().try_clone_to_owned().and_then(|fd| File::from(fd).metadata());
    let (Ok(stdout), Ok(file)) = (stdout, fs::metadata(path)) else { return false };
    // A device such as /dev/null keeps nothing that two writers could spoil.
    !file.file_type().is_char_device() && file.dev() == stdout.dev() && file.ino() == stdout.ino()
}

#[cfg(not(unix))]
pub fn leads_to_stdout(_: &Path) -> bool {
    false
}

/// Refuses a path that no PNG can be saved under, or where saving one would destroy something.
pub fn check_destination(path: &Path) -> Result<()> {
    if is_stdout(path) {
        if io::stdout().is_terminal() {
            return Err(console::usage("cannot write a PNG to a terminal; redirect stdout"));
        }
        return Ok(());
    }
    let name = path.display();
    let folder = atomic::folder_of(path);
    if ImageFormat::from_path(path).is_ok_and(|format| format != ImageFormat::Png) {
        return Err(console::usage(format!("cannot write {name}: the only format is PNG")));
    }
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
    ensure!(folder.is_dir(), "cannot write {name}: there is no folder {}", folder.display());
    check_replaceable(path).with_context(|| format!("cannot write {name}"))
}

/// Accepts a free name, a stream, or an earlier PNG that may be written. Links are followed.
fn check_replaceable(path: &Path) -> Result<()> {
    let earlier = match fs::metadata(path) {
        Ok(earlier) => earlier,
        Err(error) => {
            ensure!(!path.is_symlink(), "it is a link that leads nowhere");
            // Any other cause, such as a device that Windows cannot describe, shows in writing.
            ensure!(error.kind() != ErrorKind::PermissionDenied, error);
            return Ok(());
        }
    };
    if !earlier.is_file() {
        ensure!(is_stream(earlier.file_type()), "it is neither a file nor a pipe");
        return Ok(());
    }
    // Scripts make an empty file to reserve a name. Among game files an empty one has a meaning.
    let is_reserved = earlier.len() == 0
        && path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(
        is_reserved || atomic::read_start(path, SIGNATURE.len())? == SIGNATURE,
        "it is there already, and only a PNG is replaced"
    );
    // Renaming over a file asks for no right to the file itself.
    let opened = File::options().write(true).open(path);
    let is_denied = opened.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied);
    ensure!(!is_denied && !earlier.permissions().readonly(), "it is read-only");
    Ok(())
}

/// Whether something that is not a plain file passes bytes on, where a disk would store them.
#[cfg(unix)]
fn is_stream(kind: FileType) -> bool {
    use std::os::unix::fs::FileTypeExt;
    kind.is_fifo() || kind.is_char_device()
}

#[cfg(not(unix))]
fn is_stream(_: FileType) -> bool {
    false
}
