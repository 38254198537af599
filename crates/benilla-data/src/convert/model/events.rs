//! An M2's events.

use benilla_scene::ModelEvent;

use crate::{
    Result,
    convert::numbers::{index_below, position_or_zero},
    formats::m2::{M2File, records::M2Event},
    limits,
};

/// The events. One that cannot be read is noted as a flaw, and left out.
pub(super) fn events(m2: &M2File, bone_count: usize) -> Result<Vec<ModelEvent>> {
    let records = m2.events().all()?;
    m2.file.limit("events", records.len(), limits::MODEL_EVENTS)?;
    Ok(records.iter().filter_map(|record| m2.flaws.note(event(m2, &record, bone_count))).collect())
}

fn event(m2: &M2File, record: &M2Event, bone_count: usize) -> Result<ModelEvent> {
    let mut event = ModelEvent {
        name: record.name,
        data: record.data,
        bone: index_below(record.bone, bone_count),
        position: position_or_zero(record.position),
        ..ModelEvent::default()
    };
    if record.times.count > 0 {
        event.times = m2.array("an event's times", record.times)?.iter().collect();
        event.ranges = m2.array("an event's ranges", record.ranges)?.iter().collect();
    }
    Ok(event)
}
