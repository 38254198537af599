//! One HTML page with every shot's pictures, difference maps and numbers.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use benilla::{Picture, Size};
use rayon::prelude::*;

use super::frames::{Drawn, FIGURES, FrameResults, LEGEND, Shot, errors};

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
    let mut shots: Vec<_> = outcome.shots.iter().collect();
    shots.sort_by_key(|shot| shot.faults.is_empty());
    let sections: Result<String> = shots.par_iter().map(|shot| section(shot, folder)).collect();
    let preface = escape(&format!("{}\n\n{LEGEND}", outcome.adapters.join("\n")));
    let page = format!("{HEAD}<pre>{preface}</pre>\n{}", sections.with_context(context)?);
    let path = folder.join("index.html");
    std::fs::write(&path, page).with_context(context)?;
    Ok(path)
}

fn section(shot: &Shot, folder: &Path) -> Result<String> {
    let mut html = format!("<h2 id=\"{0}\">{0}</h2>\n", shot.name);
    let headings = FIGURES.join("<th>");
    let figures = shot.figures().join("<td>");
    writeln!(html, "<table><tr><th>{headings}<tr><td>{figures}</table>\n<ul>")?;
    for fault in &shot.faults {
        writeln!(html, "<li class=\"fault\">{}", escape(fault))?;
    }
    for law in &shot.laws {
        writeln!(html, "<li>{}", escape(law))?;
    }
    html += "</ul>\n";

    let mut row = |stage: &str, picture: fn(&Drawn) -> &Picture, bound, edges| -> Result<()> {
        let difference = difference_map(shot, picture, bound, edges)?;
        let pictures = shot.drawn.iter().map(|drawn| (drawn.backend, picture(drawn)));
        html += "<div>";
        for (label, picture) in pictures.chain([("difference", &difference)]) {
            let file = format!("{}-{stage}-{label}.png", shot.name);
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
    row("before", |drawn| &drawn.before, shot.sampling.bound(), &shot.edges[..])?;
    row("after", |drawn| &drawn.after, shot.sampling.glowed_bound(), &[])?;
    Ok(html)
}

fn difference_map(
    shot: &Shot,
    picture: fn(&Drawn) -> &Picture,
    bound: u8,
    edges: &[bool],
) -> Result<Picture> {
    let (cpu, gpus) = shot.drawn.split_last().context("the shot has no pictures")?;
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
