//! Runs a probe on the GPU, judges the results, and shrinks a mismatch.

use anyhow::{Result, anyhow, ensure};
use benilla_frame::Backend;
use benilla_frame::{Binding, Dispatch, Layout, Program, Readback, Recorder, Slot};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRunner};
use rayon::prelude::*;
use serde::Serialize;

use super::bounds::Bound;
use super::probe::{Case, Probe, WORKGROUP};

const LAYOUTS: &[Layout] = &[&[Slot::Uniform, Slot::Storage, Slot::StorageMut]];
/// Cases drawn from one generator. Any of them can be drawn again, to be shrunk.
const RUN: usize = 1024;
/// Cases in one dispatch.
const BATCH: usize = 32 * RUN;
/// Dispatches spent on shrinking one mismatch.
const SHRINKS: usize = 1500;

/// One formula, with a cell for each backend.
#[derive(Debug, Serialize)]
pub struct FormulaRow {
    pub formula: &'static str,
    pub bound: Bound,
    pub cells: Vec<FormulaCell>,
}

/// One formula on one backend.
#[derive(Debug, Serialize)]
pub struct FormulaCell {
    pub backend: &'static str,
    pub cases: usize,
    pub worst: f64,
    /// The first case over the bound, shrunk.
    pub mismatch: Option<String>,
}

impl Probe {
    /// Runs the same `cases` on each backend. It stops after a batch with a mismatch.
    pub fn run(
        &self,
        gpus: &mut [Box<dyn Backend>],
        seed: u64,
        cases: usize,
    ) -> Result<FormulaRow> {
        let cell = |backend| FormulaCell { backend, cases: 0, worst: 0.0, mismatch: None };
        let mut cells: Vec<_> = gpus.iter().map(|gpu| cell(gpu.adapter().backend)).collect();
        for start in (0..cases).step_by(BATCH) {
            let runs =
                (start..cases.min(start + BATCH)).into_par_iter().step_by(RUN).map(|first| {
                    self.trees(seed, first)
                        .take(cases - first)
                        .map(|tree| Ok(tree?.current()))
                        .collect()
                });
            let batch: Vec<_> =
                runs.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect();
            for (gpu, cell) in gpus.iter_mut().zip(&mut cells) {
                let (errors, _) = self.errors(gpu, &batch)?;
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
        Ok(FormulaRow { formula: self.name, bound: self.bound, cells })
    }

    /// The cases of the run that starts at case `first`.
    fn trees(
        &self,
        seed: u64,
        first: usize,
    ) -> impl Iterator<Item = Result<Box<dyn ValueTree<Value = Case>>>> {
        let strategy = (self.strategy)();
        let mut runner = runner(seed, first);
        (0..RUN).map(move |_| strategy.new_tree(&mut runner).map_err(|reason| anyhow!("{reason}")))
    }

    /// The error of each case, and all the words that the GPU gave.
    fn errors(&self, gpu: &mut dyn Backend, cases: &[Case]) -> Result<(Vec<f64>, Vec<u32>)> {
        let mut words = Vec::new();
        cases.iter().for_each(|case| case.put(&mut words));
        let stride = (self.twin)(&cases[0]).len();
        let got = dispatch(gpu, self.name, cases.len(), &words, stride)?;
        let mut errors = Vec::with_capacity(cases.len());
        for (case, got) in cases.iter().zip(got.chunks(stride)) {
            errors.push((self.error)(case, &(self.twin)(case), got));
        }
        Ok((errors, got))
    }

    fn shrink(&self, gpu: &mut dyn Backend, seed: u64, case: usize) -> Result<String> {
        let tree = self.trees(seed, case - case % RUN).nth(case % RUN);
        let mut tree = tree.ok_or_else(|| anyhow!("case {case} cannot be drawn again"))??;
        let mut smallest = [tree.current()];
        for _ in 0..SHRINKS {
            let tried = [tree.current()];
            let moved = if self.errors(gpu, &tried)?.0[0] > self.bound.limit {
                smallest = tried;
                tree.simplify()
            } else {
                tree.complicate()
            };
            if !moved {
                break;
            }
        }
        let (errors, got) = self.errors(gpu, &smallest)?;
        let [smallest] = smallest;
        let [wanted, got] = [(self.twin)(&smallest), got].map(|words| show(self.bound, &words));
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
        rng_algorithm: RngAlgorithm::XorShift,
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
