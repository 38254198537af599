//! A lost device and exhausted memory, injected below the backends.

use benilla::wgpu::WgpuBackend;
use benilla::{Backend, BackendError, Error, Picture, Renderer, Scene, View};

use crate::driver::{Wrapped, state};
use crate::scenes;

/// One chunk with no sky, which needs every kind of object but only a few pipelines.
fn small_frame() -> (Scene, View, Picture) {
    let mut scene = Scene::new();
    let mut view = scenes::view(16, 9);
    scene.set_chunk(scenes::home(), scenes::ground(scenes::home(), &scenes::textures(0))).unwrap();
    view.show.sky = false;
    let picture = Renderer::new(WgpuBackend::new().unwrap()).render(&scene, &view).unwrap();
    (scene, view, picture)
}

/// Makes each call of a first frame in turn run out of memory. Returns how many there were.
fn exhaust_each_call(mut attempt: impl FnMut(usize) -> bool) -> usize {
    (1..).take_while(|&call| attempt(call)).count()
}

/// Makes the call with this number, counted from now, run out of memory.
fn exhaust(call: usize) {
    let mut state = state();
    state.calls = 0;
    state.exhausted_at = Some(call);
}

/// Lets every call succeed again, and says whether the one that was to fail was reached.
fn stop_exhausting() -> bool {
    let mut state = state();
    state.exhausted_at.take() <= Some(state.calls)
}

#[test]
fn vulkan_names_exhausted_memory_wherever_it_strikes_and_then_goes_on() {
    let (scene, view, expected) = small_frame();
    let device = Wrapped::vulkan();
    let calls = exhaust_each_call(|call| {
        exhaust(call);
        let mut renderer = device.backend().map(Renderer::new);
        let drawn = match &mut renderer {
            Ok(renderer) => renderer.render(&scene, &view),
            Err(error) => Err(error.clone().into()),
        };
        let struck = stop_exhausting();
        let named = matches!(drawn, Err(Error::Backend(BackendError::OutOfMemory(_))));
        assert_eq!(named, struck, "call {call} gave {:?}", drawn.err());
        if let Ok(renderer) = &mut renderer {
            assert!(renderer.render(&scene, &view).unwrap() == expected, "after call {call}");
        }
        struck
    });
    println!("{calls} calls failed");
    assert!(calls > 30);
}

/// wgpu gives its device up when most calls fail, and says only that.
#[test]
fn wgpu_names_exhausted_memory_or_a_lost_device_wherever_it_strikes() {
    let (scene, view, expected) = small_frame();
    let mut named = 0;
    let calls = exhaust_each_call(|call| {
        let device = Wrapped::wgpu();
        let mut renderer = Renderer::new(device.backend().unwrap());
        exhaust(call);
        let drawn = renderer.render(&scene, &view);
        let struck = stop_exhausting();
        match drawn {
            Ok(picture) => assert!(picture == expected, "call {call} spoilt the picture"),
            Err(Error::Backend(BackendError::OutOfMemory(_))) => named += 1,
            Err(Error::Backend(BackendError::DeviceLost(_))) => {}
            Err(other) => panic!("call {call} gave {other:?}"),
        }
        match renderer.render(&scene, &view) {
            Ok(picture) => assert!(picture == expected, "after call {call}"),
            Err(Error::Backend(BackendError::DeviceLost(_))) => {}
            Err(other) => panic!("after call {call} came {other:?}"),
        }
        struck
    });
    println!("{calls} calls failed, {named} of them as exhausted memory");
    assert!(calls > 30 && named > 0);
}

#[track_caller]
fn assert_lost<T>(result: Result<T, impl Into<Error>>) {
    let error = result.err().map(Into::into);
    assert!(matches!(error, Some(Error::Backend(BackendError::DeviceLost(_)))), "{error:?}");
}

#[test]
fn a_lost_device_is_named_and_the_scene_draws_on_a_new_backend() {
    let (scene, view, expected) = small_frame();
    for (open, function) in
        Wrapped::BOTH.into_iter().flat_map(|it| [(it, "vkQueueSubmit"), (it, "wait")])
    {
        {
            let device = open();
            let mut renderer = Renderer::new(device.backend().unwrap());
            renderer.render(&scene, &view).unwrap();
            state().lost_in = Some(function);
            assert_lost(renderer.render(&scene, &view));
            assert_lost(renderer.render(&scene, &view));
        }
        let device = open();
        let mut renderer = Renderer::new(device.backend().unwrap());
        assert!(renderer.render(&scene, &view).unwrap() == expected);
    }
}

#[test]
fn a_destroyed_wgpu_device_is_lost_to_its_owner_and_to_a_guest() {
    let (scene, view, _) = small_frame();
    let owner = WgpuBackend::new().unwrap();
    let (device, queue) = owner.device();
    let guest = WgpuBackend::on_device(device, queue).unwrap();
    let device = device.clone();
    let mut renderers = [owner, guest].map(Renderer::new);
    for renderer in &mut renderers {
        renderer.submit(&scene, &view).unwrap();
    }
    device.destroy();
    for renderer in &mut renderers {
        assert_lost(renderer.render(&scene, &view));
        assert_lost(renderer.backend_mut().wait());
    }
}

#[test]
fn anything_can_be_dropped_with_frames_in_flight() {
    for open in Wrapped::BOTH {
        let device = open();
        let view = scenes::view(16, 9);
        for scene_first in [true, false] {
            let (mut scene, _) = scenes::glade();
            let mut renderer = Renderer::new(device.backend().unwrap());
            let expected = renderer.render(&scene, &view).unwrap();
            (0..3).for_each(|_| renderer.submit(&scene, &view).unwrap());
            if scene_first {
                scene = Scene::new();
                renderer.submit(&scene, &view).unwrap();
                assert!(renderer.read().unwrap() == expected);
                // A new planner on a backend that still holds the old one's pictures.
                renderer = Renderer::new(renderer.into_backend());
                assert!(renderer.render(&scene, &view).unwrap() != expected);
            }
        }
    }
}
