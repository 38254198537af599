//! One HTML page with every comparison's pictures, difference maps and numbers.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use benilla::{Picture, Size};
use benilla_parity::{BackendPictures, Comparison, errors};
use rayon::prelude::*;

use super::frames::{FIGURES, FrameResults, LEGEND, figures};

const HEAD: &str = r#"<!doctype html>
<meta charset="utf-8">
<title>benilla: frame parity</title>
<style>
  body { font: 14px system-ui, sans-serif; margin: 2em; background: #1c1c1e; color: #ddd }
  figure { display: inline-block; margin: 0 6px 6px 0 }
  img { image-rendering: pixelated; display: block }
  td, th { padding: 2px 12px 2px 0; text-align: left }
  .fault { color: #ff7b72 }
</style>
<h1>Frame parity</h1>
<p>Failed scenes come first. A difference map shows the GPU backend that is farthest from the CPU:
black where they are equal, grey within the bound, red past it. Edge pixels are blue, or yellow
where they are past it.</p>
"#;

/// Writes `index.html` and its pictures into `folder`, and returns the page's path.
pub fn write(outcome: &FrameResults, folder: &Path) -> Result<PathBuf> {
    let context = || format!("cannot write the report into {}", folder.display());
    std::fs::create_dir_all(folder).with_context(context)?;
    let mut comparisons: Vec<_> = outcome.comparisons.iter().collect();
    comparisons.sort_by_key(|comparison| comparison.faults.is_empty());
    let sections: Result<String> =
        comparisons.par_iter().map(|comparison| section(comparison, folder)).collect();
    let preface = escape(&format!("{}\n\n{LEGEND}", outcome.adapters.join("\n")));
    let page = format!("{HEAD}<pre>{preface}</pre>\n{}", sections.with_context(context)?);
    let path = folder.join("index.html");
    std::fs::write(&path, page).with_context(context)?;
    Ok(path)
}

fn section(comparison: &Comparison, folder: &Path) -> Result<String> {
    let mut html = format!("<h2 id=\"{0}\">{0}</h2>\n", comparison.name);
    let headings = FIGURES.join("<th>");
    let figures = figures(comparison).join("<td>");
    writeln!(html, "<table><tr><th>{headings}<tr><td>{figures}</table>\n<ul>")?;
    for fault in &comparison.faults {
        writeln!(html, "<li class=\"fault\">{}", escape(fault))?;
    }
    for law in &comparison.laws {
        writeln!(html, "<li>{}", escape(law))?;
    }
    html += "</ul>\n";

    let mut row = |stage: &str,
                   picture: fn(&BackendPictures) -> &Picture,
                   bound,
                   edges|
     -> Result<()> {
        let difference = difference_map(comparison, picture, bound, edges)?;
        let pictures = comparison.drawn.iter().map(|drawn| (drawn.backend, picture(drawn)));
        html += "<div>";
        for (label, picture) in pictures.chain([("difference", &difference)]) {
            let file = format!("{}-{stage}-{label}.png", comparison.name);
            let Size { width, height } = picture.size();
            image::save_buffer(
                folder.join(&file),
                picture.rgba(),
                width,
                height,
                image::ColorType::Rgba8,
            )?;
            writeln!(
                html,
                "<figure><img src=\"{file}\" alt=\"\"><figcaption>{label}, {stage} glow</figcaption></figure>"
            )?;
        }
        html += "</div>\n";
        Ok(())
    };
    row("before", |drawn| &drawn.before, comparison.sampling.bound(), &comparison.edges[..])?;
    row("after", |drawn| &drawn.after, comparison.sampling.glowed_bound(), &[])?;
    Ok(html)
}

fn difference_map(
    comparison: &Comparison,
    picture: fn(&BackendPictures) -> &Picture,
    bound: u8,
    edges: &[bool],
) -> Result<Picture> {
    let (cpu, gpus) = comparison.drawn.split_last().context("the comparison has no pictures")?;
    let errors: Vec<_> = gpus.iter().map(|gpu| errors(picture(gpu), picture(cpu))).collect();
    let size = picture(cpu).size();
    let pixel = |at: usize| {
        let error = errors.iter().fold(0, |most, errors| errors[at].max(most));
        match (edges.get(at) == Some(&true), error > bound) {
            (false, false) => [40 * error, 40 * error, 40 * error, 255],
            (false, true) => [255, 0, 0, 255],
            (true, false) => [0, 40, 140, 255],
            (true, true) => [255, 255, 0, 255],
        }
    };
    Ok(Picture::new(size, (0..size.area()).flat_map(pixel).collect())?)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
