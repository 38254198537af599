//! Runs one formula on the GPU, judges the results, and shrinks a mismatch.

use anyhow::{Result, anyhow, ensure};
use benilla_frame::Backend;
use benilla_frame::frame::{Binding, Dispatch, Layout, Program, Readback, Recorder, Slot};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rayon::prelude::*;

use super::bounds::{BORDER, Bound, EXACT};
use super::wire::Wire;
use super::{Cell, Row};

const LAYOUTS: &[Layout] = &[&[Slot::Uniform, Slot::Storage, Slot::StorageMut]];
const WORKGROUP: usize = 64;
/// Cases drawn from one generator. Any of them can be drawn again, to be shrunk.
const RUN: usize = 1024;
/// Cases in one dispatch.
const BATCH: usize = 32 * RUN;
/// Dispatches spent on shrinking one mismatch.
const SHRINKS: usize = 1500;

/// A formula that can be probed.
pub trait Probe: Sync {
    /// Its name, in the table and as a program.
    fn name(&self) -> &'static str;
    /// Its module, before imports.
    fn wgsl(&self) -> &str;
    /// Runs the same `cases` on each backend. It stops after a batch with a mismatch.
    fn run(&self, gpus: &mut [Box<dyn Backend>], seed: u64, cases: usize) -> Result<Row>;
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

impl<S: Strategy<Value: Wire + Copy> + 'static> Call<S> {
    /// Every word must be the twin's.
    pub fn exact<O: Wire>(self, twin: fn(S::Value) -> O) -> Box<dyn Probe> {
        self.judged(EXACT, twin, |_, wanted, got| f64::from(u8::from(wanted != got)))
    }

    /// Every word must be the twin's. It is asked three times, with a side of 0, −1 and 1, and moves
    /// whatever it rounds or compares that way by the rounding distance.
    pub fn near_border<O: Wire>(self, twin: fn(S::Value, f32) -> O) -> Box<dyn Probe> {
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
    pub fn within<O: Wire>(self, bound: Bound, twin: fn(S::Value) -> O) -> Box<dyn Probe> {
        self.within_scaled(bound, |_| 1.0, twin)
    }

    /// The same, where a case's rounding errors are relative to `scale` rather than to 1.
    pub fn within_scaled<O: Wire>(
        self,
        bound: Bound,
        scale: fn(S::Value) -> f32,
        twin: fn(S::Value) -> O,
    ) -> Box<dyn Probe> {
        self.judged(bound, twin, move |input, wanted, got| {
            let scale = f64::from(scale(input));
            let error = |(&wanted, &got)| {
                let [wanted, got] = [wanted, got].map(|word| f64::from(f32::from_bits(word)));
                let error = if got == wanted {
                    0.0
                } else {
                    (got - wanted).abs() / wanted.abs().max(scale)
                };
                if error.is_nan() { f64::INFINITY } else { error }
            };
            wanted.iter().zip(got).map(error).fold(0.0, f64::max)
        })
    }

    /// `error` takes a case, the twin's words and the GPU's.
    pub fn judged<O: Wire>(
        self,
        bound: Bound,
        twin: impl Fn(S::Value) -> O + Sync + 'static,
        error: impl Fn(S::Value, &[u32], &[u32]) -> f64 + Sync + 'static,
    ) -> Box<dyn Probe> {
        let twin = Box::new(move |input| twin(input).words());
        Box::new(Pair { call: self, bound, twin, error: Box::new(error) })
    }
}

type Twin<I> = dyn Fn(I) -> Vec<u32> + Sync;
type Error<I> = dyn Fn(I, &[u32], &[u32]) -> f64 + Sync;

struct Pair<S: Strategy> {
    call: Call<S>,
    bound: Bound,
    twin: Box<Twin<S::Value>>,
    error: Box<Error<S::Value>>,
}

impl<S: Strategy<Value: Wire + Copy>> Probe for Pair<S> {
    fn name(&self) -> &'static str {
        self.call.name
    }

    fn wgsl(&self) -> &str {
        &self.call.wgsl
    }

    fn run(&self, gpus: &mut [Box<dyn Backend>], seed: u64, cases: usize) -> Result<Row> {
        let cell = |gpu: &dyn Backend| Cell {
            backend: gpu.adapter().backend,
            cases: 0,
            worst: 0.0,
            mismatch: None,
        };
        let mut cells: Vec<_> = gpus.iter().map(|gpu| cell(gpu)).collect();
        for start in (0..cases).step_by(BATCH) {
            let runs =
                (start..cases.min(start + BATCH)).into_par_iter().step_by(RUN).map(|first| {
                    let trees = self.trees(seed, first).take(RUN.min(cases - first));
                    trees.map(|tree| Ok(tree?.current())).collect::<Result<Vec<_>>>()
                });
            let inputs = runs.collect::<Result<Vec<_>>>()?.concat();
            for (gpu, cell) in gpus.iter_mut().zip(&mut cells) {
                let (errors, _) = self.errors(gpu, &inputs)?;
                cell.cases += errors.len();
                cell.worst = errors.iter().copied().fold(cell.worst, f64::max);
                if let Some(at) = errors.iter().position(|&error| error > self.bound.limit) {
                    cell.mismatch = Some(self.shrink(gpu, seed, start + at)?);
                }
            }
            if cells.iter().any(|cell| cell.mismatch.is_some()) {
                break;
            }
        }
        Ok(Row { formula: self.call.name, bound: self.bound, cells })
    }
}

impl<S: Strategy<Value: Wire + Copy>> Pair<S> {
    /// The cases of the run that starts at case `first`.
    fn trees(&self, seed: u64, first: usize) -> impl Iterator<Item = Result<S::Tree>> {
        let (strategy, mut runner) = ((self.call.strategy)(), runner(seed, first));
        (0..RUN).map(move |_| strategy.new_tree(&mut runner).map_err(|reason| anyhow!("{reason}")))
    }

    /// The error of each case, and all the words that the GPU gave.
    fn errors(&self, gpu: &mut dyn Backend, inputs: &[S::Value]) -> Result<(Vec<f64>, Vec<u32>)> {
        let mut words = Vec::new();
        inputs.iter().for_each(|input| input.put(&mut words));
        let stride = (self.twin)(inputs[0]).len();
        let got = dispatch(gpu, self.call.name, inputs.len(), &words, stride)?;
        let error = |(&input, got)| (self.error)(input, &(self.twin)(input), got);
        Ok((inputs.iter().zip(got.chunks(stride)).map(error).collect(), got))
    }

    fn shrink(&self, gpu: &mut dyn Backend, seed: u64, case: usize) -> Result<String> {
        let tree = self.trees(seed, case - case % RUN).nth(case % RUN);
        let mut tree = tree.ok_or_else(|| anyhow!("case {case} cannot be drawn again"))??;
        let mut smallest = tree.current();
        for _ in 0..SHRINKS {
            let fails = self.errors(gpu, &[tree.current()])?.0[0] > self.bound.limit;
            if fails {
                smallest = tree.current();
            }
            if !if fails { tree.simplify() } else { tree.complicate() } {
                break;
            }
        }
        let (errors, got) = self.errors(gpu, &[smallest])?;
        let [wanted, got] = [(self.twin)(smallest), got].map(|words| show(self.bound, &words));
        Ok(format!(
            "case {case} shrinks to {smallest:?}: wanted {wanted}, got {got}, an error of {:.1e}",
            errors[0]
        ))
    }
}

fn runner(seed: u64, first: usize) -> TestRunner {
    let seed = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(first as u64);
    TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(seed),
        rng_algorithm: proptest::test_runner::RngAlgorithm::XorShift,
        ..Config::default()
    })
}

fn show(bound: Bound, words: &[u32]) -> String {
    if bound.limit == 0.0 {
        format!("{words:08x?}")
    } else {
        format!("{:?}", bytemuck::cast_slice::<_, f32>(words))
    }
}

/// Runs the program `name` on `cases` cases, each of which gives `stride` words.
fn dispatch(
    gpu: &mut dyn Backend,
    name: &'static str,
    cases: usize,
    input: &[u32],
    stride: usize,
) -> Result<Vec<u32>> {
    #[allow(unsafe_code)]
    // SAFETY: the frame makes its own three buffers, none empty and each of a few megabytes at most,
    // writes within them, and binds them as LAYOUTS says.
    let mut recorder = unsafe { Recorder::unchecked() };
    let batch = [cases, input.len() / cases, stride, 0].map(|count| count as u32);
    // Filled with a NaN that no formula gives, so that a word left unwritten is a mismatch.
    let unwritten = vec![0x7FED_CBA9; cases * stride];
    let [batch_id, input, output] = [&batch[..], input, &unwritten].map(|words| {
        let id = recorder.buffer(size_of_val(words) as u64);
        recorder.write_buffer(id, 0, words);
        id
    });
    let bindings = [
        Binding::Uniform(batch_id, size_of_val(&batch) as u32),
        Binding::Storage(input),
        Binding::Storage(output),
    ];
    let group = recorder.group(LAYOUTS[0], &bindings);
    let program = Program::Foreign { name, layouts: LAYOUTS };
    recorder.dispatch(Dispatch {
        label: name,
        program,
        group,
        workgroups: [cases.div_ceil(WORKGROUP) as u32, 1],
    });
    recorder.read(Readback::Buffer(output));
    gpu.submit(recorder.finish())?;
    let bytes = gpu.read()?;
    ensure!(bytes.len() == size_of_val(&unwritten[..]), "the readback has {} bytes", bytes.len());
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
