//! `index.html`, which shows an export.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use twox_hash::XxHash3_64;

use super::{leaflet, manifest::Manifest};
use crate::atomic;

const TEMPLATE: &str = include_str!("page.html");
const SCRIPT: &str = include_str!("page.js");
const MARKERS: &str = "markers.json";
/// The most bytes that the markers' file may have.
const MARKER_BYTES: usize = 16 << 20;
/// A page's last line starts so, and holds the hash of all before it.
const SEAL: &str = "<!-- benilla ";
const MANIFEST_TAG: &str = r#"<script id="manifest" type="application/json">"#;
/// The pages of the first exports have no seal. This is their hash without their manifest.
const FIRST_PAGE_HASH: u64 = 0x6885_0221_0424_43e9;

/// The page of the export in `root`. It holds its own copies of the manifest and the markers, since a
/// page that is opened from disk may read no other file.
pub fn text(root: &Path, manifest: &Manifest) -> Result<String> {
    // With no `<`, nothing in a name can end the script element.
    let manifest = serde_json::to_string(manifest)?.replace('<', "\\u003c");
    let body = TEMPLATE
        .replace("{{leaflet}}", leaflet::tags(root))
        .replace("{{script}}", SCRIPT)
        .replace("{{markers}}", &BASE64_STANDARD.encode(read_markers(root)?))
        .replace("{{manifest}}", &manifest);
    Ok(sealed(&body))
}

fn read_markers(root: &Path) -> Result<Vec<u8>> {
    let path = root.join(MARKERS);
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let bytes = atomic::read_start(&path, MARKER_BYTES + 1)
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() <= MARKER_BYTES, "{} has more than {MARKER_BYTES} bytes", path.display());
    Ok(bytes)
}

fn sealed(body: &str) -> String {
    format!("{body}{SEAL}{:016x} -->\n", XxHash3_64::oneshot(body.as_bytes()))
}

/// Whether `earlier` is neither `current`, nor an edit of it.
pub fn is_outdated(earlier: &str, current: &str) -> bool {
    current.lines().last().is_none_or(|seal| !earlier.contains(seal))
}

/// Whether `text` is the page of some export, with no edits.
pub fn is_unedited(text: &str) -> bool {
    if let Some((body, _)) = text.rsplit_once(SEAL) {
        return sealed(body) == text;
    }
    let Some((before, rest)) = text.split_once(MANIFEST_TAG) else { return false };
    let after = rest.trim_start_matches(|character| character != '<');
    XxHash3_64::oneshot([before, after].concat().as_bytes()) == FIRST_PAGE_HASH
}
