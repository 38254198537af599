//! Counts the bytes of the assets that are loaded, against a limit.

use std::sync::Mutex;

use benilla_scene::low_level::WeakShared;

use super::cache::lock;
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct AssetMeter {
    limit: usize,
    ledger: Mutex<Ledger>,
}

#[derive(Debug, Default)]
struct Ledger {
    /// The bytes of `assets`, and of those that are being loaded.
    bytes: u64,
    /// Each asset with its bytes. Some may have been dropped since.
    assets: Vec<(WeakShared, u64)>,
    /// Whether a claim has been refused since the last [`AssetMeter::settle`].
    has_refused: bool,
}

impl Ledger {
    fn forget_dropped_assets(&mut self) {
        for (_, bytes) in self.assets.extract_if(.., |(asset, _)| !asset.is_alive()) {
            self.bytes -= bytes;
        }
    }
}

/// Room for an asset that is being loaded. Dropping the claim gives the room back.
pub(super) struct Claim<'a> {
    meter: &'a AssetMeter,
    bytes: u64,
}

impl AssetMeter {
    pub fn new(limit: usize) -> Self {
        Self { limit, ledger: Mutex::default() }
    }

    /// Claims `bytes` for what is about to be made of `file`, unless that would pass the limit.
    pub fn claim(&self, file: &str, bytes: usize) -> Result<Claim<'_>> {
        let mut claim = Claim { meter: self, bytes: 0 };
        claim.add(file, bytes)?;
        Ok(claim)
    }

    /// Stops counting the assets that have been dropped. Says whether a claim was refused since the
    /// last call, and may be worth making again.
    pub fn settle(&self) -> bool {
        let mut ledger = lock(&self.ledger);
        ledger.forget_dropped_assets();
        std::mem::take(&mut ledger.has_refused)
    }
}

impl Claim<'_> {
    /// Claims `bytes` more, unless that would pass the limit.
    pub fn add(&mut self, file: &str, bytes: usize) -> Result<()> {
        let limit = self.meter.limit;
        let mut ledger = lock(&self.meter.ledger);
        let bytes = bytes as u64;
        if ledger.bytes + bytes > limit as u64 {
            ledger.forget_dropped_assets();
        }
        if ledger.bytes + bytes > limit as u64 {
            ledger.has_refused = true;
            return Err(Error::AssetLimit { file: file.to_owned(), limit });
        }
        ledger.bytes += bytes;
        self.bytes += bytes;
        Ok(())
    }

    /// Keeps the bytes counted for as long as `asset` lives.
    pub fn keep_for(mut self, asset: WeakShared) {
        lock(&self.meter.ledger).assets.push((asset, std::mem::take(&mut self.bytes)));
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        lock(&self.meter.ledger).bytes -= self.bytes;
    }
}
