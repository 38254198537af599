//! What four samples cost, and where they are refused.

use benilla_frame::{Format, Limits, Samples, Size};
use benilla_plan::MemoryBudget;
use benilla_scene::{Error, View};

use crate::meter::{WEB, metered};
use crate::props::*;

fn view(samples: Samples) -> View {
    View { size: Size::new(63, 37), samples, ..from_above() }
}

#[test]
fn going_back_to_one_sample_frees_the_others_and_gives_the_same_picture() {
    let scene = land(1, |at| painted(at, 1));
    let mut renderer = metered(WEB);
    let mut draw = |samples| {
        let picture = renderer.render(&scene, &view(samples)).unwrap();
        (picture, renderer.backend().images(|format| format == Format::Rgba8))
    };
    let first = draw(Samples::One);
    let (smooth, images) = draw(Samples::Four);
    assert!(smooth != first.0);
    assert_eq!(images, first.1 + 1);
    assert!(draw(Samples::One) == first);
}

#[test]
fn the_budget_counts_32_bytes_for_each_pixel() {
    let scene = land(1, |at| painted(at, 1));
    let mut renderer = metered(WEB);
    renderer.draw(&scene, &view(Samples::One)).unwrap();
    let needed = renderer.stats().resident_bytes + 63 * 37 * 32;
    let mut draw = |limit_bytes, samples| {
        renderer.set_memory_budget(MemoryBudget { limit_bytes, ..MemoryBudget::default() });
        renderer.draw(&scene, &view(samples))
    };
    assert_eq!(draw(needed, Samples::Four), Ok(()));
    assert!(matches!(draw(needed - 1, Samples::Four), Err(Error::Limit { .. })));
    assert_eq!(draw(needed - 1, Samples::One), Ok(()));
}

#[test]
fn samples_that_cannot_be_drawn_are_refused_before_a_frame_is_made() {
    let scene = land(1, |at| painted(at, 1));
    let mut renderer = metered(Limits { samples: Samples::One, ..WEB });
    let lacking = Error::Limit { what: "samples in a pixel", asked: 4, limit: 1 };
    assert_eq!(renderer.draw(&scene, &view(Samples::Four)), Err(lacking));
    assert!(renderer.backend().staged.is_empty());
    renderer.draw(&scene, &view(Samples::One)).unwrap();

    let mut renderer = metered(Limits { image_side: 16384, buffer_bytes: 1 << 30, ..WEB });
    let huge = View { size: Size::new(16384, 4097), ..view(Samples::Four) };
    let refusal = renderer.draw(&scene, &huge);
    assert!(matches!(refusal, Err(Error::Limit { what: "samples in a frame", .. })), "{refusal:?}");
}
