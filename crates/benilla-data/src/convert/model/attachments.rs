//! An M2's attachment points.

use benilla_scene::{AttachmentId, AttachmentPoint};

use super::track::track;
use crate::{
    Result,
    convert::numbers::{checked_position, index_below},
    formats::m2::M2File,
};

/// The point that the attachment lookup gives for each id.
///
/// The records' own ids can repeat, so the game never reads them. A point that cannot be read is
/// noted as a flaw, and left out.
pub(super) fn attachment_points(m2: &M2File, bone_count: usize) -> Result<Vec<AttachmentPoint>> {
    let table = m2.attachments();
    let span = table.all()?.span;
    let mut points = Vec::new();
    for (id, index) in (0..=u16::MAX).zip(m2.attachment_lookup().all()?.iter()) {
        let Some(record) = table.get(index.into())? else { continue };
        let Some(position) = m2.flaws.note(checked_position(record.position, span)) else {
            continue;
        };
        let bone = index_below(record.bone, bone_count);
        let visible = m2.flaws.note(track::<u8>(m2, &record.visible, 1.0)).unwrap_or_default();
        points.push(AttachmentPoint { id: AttachmentId(id), bone, position, visible });
    }
    Ok(points)
}
