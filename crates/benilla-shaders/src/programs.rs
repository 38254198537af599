//! The modules that a backend builds its pipelines from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A shader module, both as valid WGSL and as SPIR-V.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    wgsl: Cow<'static, str>,
    spirv: Cow<'static, [u32]>,
}

impl Module {
    /// The module's whole WGSL, imports included.
    pub fn wgsl(&self) -> &str {
        &self.wgsl
    }

    /// SPIR-V 1.3 with all the entry points. It expects a viewport of negative height.
    /// In WebAssembly the built-in modules have none.
    pub fn spirv(&self) -> &[u32] {
        &self.spirv
    }

    /// Validates and translates `wgsl`, whose imports [`Sources::compose`](crate::Sources::compose)
    /// has already resolved.
    ///
    /// # Errors
    ///
    /// If naga cannot parse, validate or translate the text. The error shows where.
    #[cfg(feature = "compile")]
    pub fn compile(wgsl: impl Into<String>) -> Result<Self, InvalidWgsl> {
        let wgsl = wgsl.into();
        let spirv = crate::spirv::translate(&wgsl).map_err(InvalidWgsl)?;
        Ok(Self { wgsl: wgsl.into(), spirv: spirv.into() })
    }
}

/// What naga found wrong with a module, and where.
#[cfg(feature = "compile")]
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid WGSL: {0}")]
pub struct InvalidWgsl(String);

/// Shader modules by name. The default is the built-in programs, and cloning is cheap.
///
/// ```
/// let programs = benilla_shaders::Programs::default();
/// assert!(programs.get("model").unwrap().wgsl().contains("@vertex"));
/// ```
#[derive(Clone, Debug)]
pub struct Programs(Arc<BTreeMap<String, Module>>);

/// The name, WGSL and SPIR-V of each built-in program.
static BUILT_IN: &[(&str, &str, &[u32])] = include!(concat!(env!("OUT_DIR"), "/programs.rs"));

impl Default for Programs {
    fn default() -> Self {
        let modules = BUILT_IN.iter().map(|&(name, wgsl, spirv)| {
            (name.to_owned(), Module { wgsl: wgsl.into(), spirv: spirv.into() })
        });
        Self(Arc::new(modules.collect()))
    }
}

impl Programs {
    /// The module of this name.
    pub fn get(&self, name: &str) -> Option<&Module> {
        self.0.get(name)
    }

    /// Every module, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Module)> {
        self.0.iter().map(|(name, module)| (name.as_str(), module))
    }

    /// Adds a module, or replaces the one of this name.
    ///
    /// # Safety
    ///
    /// Its entry points and bindings must be those that frames expect of a program of this name.
    /// The Vulkan backend does not check them.
    #[allow(unsafe_code)]
    pub unsafe fn insert(&mut self, name: impl Into<String>, module: Module) {
        Arc::make_mut(&mut self.0).insert(name.into(), module);
    }
}
