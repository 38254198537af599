//! The devices that a backend can run on, and the choice among them.

use crate::error::BackendError;
use crate::samples::Samples;

/// How to open a backend that owns its device.
#[derive(Clone, Debug, Default)]
pub struct BackendOptions {
    /// Part of an adapter's name, in any case, or its index in the backend's list. By default the
    /// most capable usable one.
    pub adapter: Option<String>,
    /// Turns on the Vulkan validation layer, with its synchronisation checks, if it is installed.
    pub validation: bool,
    /// Times every pass.
    pub timings: bool,
}

/// A device that a backend runs on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adapter {
    /// `wgpu`, `vulkan` or `cpu`.
    pub backend: &'static str,
    /// The device's own name.
    pub name: String,
    /// The driver and its version.
    pub driver: String,
    /// What sort of device it is.
    pub kind: AdapterKind,
    /// The sizes that the planner must stay within.
    pub limits: Limits,
    /// Whether a validation layer is watching.
    pub validated: bool,
}

/// What sort of device an adapter is, the most capable first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    /// A separate graphics card.
    Discrete,
    /// A GPU that is built into the processor.
    Integrated,
    /// A virtual device, or one whose driver does not say.
    Other,
    /// A renderer that runs on the processor, such as lavapipe.
    Software,
}

/// An adapter that a backend found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    /// What the backend knows of the adapter.
    pub adapter: Adapter,
    /// Why the adapter cannot be used, if it cannot.
    pub unusable: Option<String>,
}

impl BackendOptions {
    /// The index in `candidates` of the most capable usable adapter that these options ask for.
    ///
    /// # Errors
    ///
    /// [`BackendError::NoAdapter`], naming each candidate and why it is unusable, if there is none.
    pub fn choose(&self, candidates: &[Candidate]) -> Result<usize, BackendError> {
        let mut suitable: Vec<usize> = self.matching(candidates);
        suitable.retain(|&index| candidates[index].unusable.is_none());
        if let Some(best) = suitable.into_iter().min_by_key(|&index| candidates[index].adapter.kind)
        {
            return Ok(best);
        }
        let mut found = Vec::new();
        for Candidate { adapter, unusable } in candidates {
            found.push(match unusable {
                Some(reason) => format!("{} ({reason})", adapter.name),
                None => adapter.name.clone(),
            });
        }
        let found = found.join(", ");
        Err(BackendError::NoAdapter(match &self.adapter {
            _ if candidates.is_empty() => "the driver lists none".into(),
            Some(asked) => format!("none matches {asked:?}; found {found}"),
            None => format!("found {found}"),
        }))
    }

    /// The indices of the candidates that [`adapter`](Self::adapter) names, usable or not.
    fn matching(&self, candidates: &[Candidate]) -> Vec<usize> {
        let asked = self.adapter.as_deref().unwrap_or_default().to_lowercase();
        if let Ok(index) = asked.parse::<usize>()
            && index < candidates.len()
        {
            return vec![index];
        }
        let has_name =
            |&index: &usize| candidates[index].adapter.name.to_lowercase().contains(&asked);
        (0..candidates.len()).filter(has_name).collect()
    }
}

/// The largest resources that a device takes, and the optional formats that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Pixels along the side of an image or a target.
    pub image_side: u32,
    /// Bytes in a buffer that is bound whole as storage, or read back.
    pub buffer_bytes: u64,
    /// Whether images may be in the BC1, BC2 and BC3 formats.
    pub block_compression: bool,
    /// The most samples in a pixel of a target, at their standard positions.
    pub samples: Samples,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidates() -> [Candidate; 3] {
        let limits = Limits {
            image_side: 1,
            buffer_bytes: 1,
            block_compression: false,
            samples: Samples::One,
        };
        let candidate = |name: &str, kind, unusable: Option<&str>| Candidate {
            adapter: Adapter {
                backend: "test",
                name: name.into(),
                driver: String::new(),
                kind,
                limits,
                validated: false,
            },
            unusable: unusable.map(String::from),
        };
        [
            candidate("llvmpipe", AdapterKind::Software, None),
            candidate("Old 980", AdapterKind::Discrete, Some("too old")),
            candidate("Iris 640", AdapterKind::Integrated, None),
        ]
    }

    fn choose(asked: Option<&str>) -> Result<usize, BackendError> {
        let options = BackendOptions { adapter: asked.map(String::from), ..Default::default() };
        options.choose(&candidates())
    }

    #[test]
    fn the_default_is_the_most_capable_usable_adapter() {
        assert_eq!(choose(None), Ok(2));
    }

    #[test]
    fn a_number_is_an_index_if_it_can_be_and_else_part_of_a_name() {
        assert_eq!(choose(Some("0")), Ok(0));
        assert_eq!(choose(Some("640")), Ok(2));
        assert_eq!(choose(Some("LLVM")), Ok(0));
    }

    #[test]
    fn a_refusal_names_each_adapter_and_why_it_is_unusable() {
        let message = r#"none matches "old"; found llvmpipe, Old 980 (too old), Iris 640"#;
        assert_eq!(choose(Some("old")), Err(BackendError::NoAdapter(message.into())));
    }
}
