//! A formula's WGSL call, paired with its strategy, its bound and its Rust twin.

use std::any::Any;

use proptest::strategy::{BoxedStrategy, Strategy};

use super::bounds::{BORDER, Bound, EXACT};
use super::wire::ProbeValue;

/// Cases in one workgroup.
pub const WORKGROUP: usize = 64;

/// A probe's input. Its type is erased so that what runs the probes is compiled only once.
pub type Case = Box<dyn ProbeValue>;

type Twin = dyn Fn(&Case) -> Vec<u32> + Sync;
type ErrorMeasure = dyn Fn(&Case, &[u32], &[u32]) -> f64 + Sync;

/// A formula that can be probed.
pub struct Probe {
    /// The formula's name, in the table and as a program.
    pub name: &'static str,
    /// The probe's WGSL, before imports.
    pub wgsl: String,
    /// The most that `error` may give.
    pub bound: Bound,
    /// Makes the strategy of the cases, which cannot be shared between threads.
    pub strategy: Box<dyn Fn() -> BoxedStrategy<Case> + Sync>,
    /// The words that benilla-math gives.
    pub twin: Box<Twin>,
    /// How far the GPU's words, the last argument, are from the twin's.
    pub error: Box<ErrorMeasure>,
}

/// A formula's WGSL and its inputs, not yet paired with its Rust twin.
pub struct Call<S> {
    name: &'static str,
    wgsl: String,
    strategy: fn() -> S,
}

/// `body` is the WGSL that reads one case of `strategy` and writes the results. It can use the formula
/// file that `name` starts with, and any helpers in `prelude`.
pub fn call<S>(name: &'static str, prelude: &str, body: &str, strategy: fn() -> S) -> Call<S> {
    let (file, _) = name.split_once('_').unwrap_or_default();
    let harness = include_str!("probe.wgsl");
    let wgsl = format!(
        "//#import formulas/{file}\nconst WORKGROUP = {WORKGROUP};\n{harness}{prelude}\nfn probe() {{ {body}; }}"
    );
    Call { name, wgsl, strategy }
}

impl<S: Strategy<Value: ProbeValue + Copy> + 'static> Call<S> {
    /// Every word must be the twin's.
    pub fn exact<O: ProbeValue>(self, twin: fn(S::Value) -> O) -> Probe {
        self.judged(EXACT, twin, |_, wanted, got| f64::from(u8::from(wanted != got)))
    }

    /// Every word must be the twin's. It is asked three times, with a side of 0, −1 and 1, and moves
    /// whatever it rounds or compares that way by the rounding distance.
    pub fn near_border<O: ProbeValue>(self, twin: fn(S::Value, f32) -> O) -> Probe {
        self.judged(
            BORDER,
            move |input| twin(input, 0.0),
            move |input, wanted, got| {
                let passes = |at: usize| {
                    got[at] == wanted[at]
                        || [-1.0, 1.0].iter().any(|&side| twin(input, side).words()[at] == got[at])
                };
                f64::from(u8::from(!(0..got.len()).all(passes)))
            },
        )
    }

    /// Every float must be within `bound` of the twin's.
    pub fn within<O: ProbeValue>(self, bound: Bound, twin: fn(S::Value) -> O) -> Probe {
        self.within_scaled(bound, |_| 1.0, twin)
    }

    /// Like [`within`](Self::within), where a case's rounding errors are relative to `scale` rather
    /// than to 1.
    pub fn within_scaled<O: ProbeValue>(
        self,
        bound: Bound,
        scale: fn(S::Value) -> f32,
        twin: fn(S::Value) -> O,
    ) -> Probe {
        self.judged(bound, twin, move |input, wanted, got| float_error(wanted, got, scale(input)))
    }

    /// `error` takes a case, the twin's words and the GPU's.
    pub fn judged<O: ProbeValue>(
        self,
        bound: Bound,
        twin: impl Fn(S::Value) -> O + Sync + 'static,
        error: impl Fn(S::Value, &[u32], &[u32]) -> f64 + Sync + 'static,
    ) -> Probe {
        let Self { name, wgsl, strategy } = self;
        Probe {
            name,
            wgsl,
            bound,
            strategy: Box::new(move || {
                strategy().prop_map(|input| Box::new(input) as Case).boxed()
            }),
            twin: Box::new(move |case| twin(input(case)).words()),
            error: Box::new(move |case, wanted, got| error(input(case), wanted, got)),
        }
    }
}

fn input<T: Copy + Any>(case: &Case) -> T {
    *(&**case as &dyn Any)
        .downcast_ref()
        .expect("a probe is given only the cases of its own strategy")
}

/// The largest error among floats, each relative to the larger of its wanted value and `scale`.
fn float_error(wanted: &[u32], got: &[u32], scale: f32) -> f64 {
    let error = |(&wanted, &got)| {
        let [wanted, got] = [wanted, got].map(|word| f64::from(f32::from_bits(word)));
        let error =
            if got == wanted { 0.0 } else { (got - wanted).abs() / wanted.abs().max(scale.into()) };
        if error.is_nan() { f64::INFINITY } else { error }
    };
    wanted.iter().zip(got).map(error).fold(0.0, f64::max)
}
