//! Which turtles hold which, by who number.

use crate::value::NOBODY;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Grabs {
    /// For each holder, its partners from the outermost `grab` inward, each with the job that took it.
    partners: BTreeMap<u64, Vec<(u64, u64)>>,
    /// For each turtle that is held, its holder.
    holders: BTreeMap<u64, u64>,
}

impl Grabs {
    pub fn is_empty(&self) -> bool {
        self.partners.is_empty()
    }

    pub fn is_grabbed(&self, who: f64) -> bool {
        self.holders.contains_key(&(who as u64))
    }

    pub fn partner(&self, who: f64) -> f64 {
        self.partners
            .get(&(who as u64))
            .and_then(|partners| partners.last())
            .map_or(NOBODY, |last| last.0 as f64)
    }

    /// Takes hold of a living turtle if it is free.
    pub fn grab(&mut self, holder: f64, partner: f64, job: u64) -> bool {
        let (holder, partner) = (holder as u64, partner as u64);
        let free = holder != partner
            && !self.holders.contains_key(&partner)
            && !self.partners.contains_key(&partner);
        if free {
            self.hold(holder, partner, job);
        }
        free
    }

    pub fn hold(&mut self, holder: u64, partner: u64, job: u64) {
        self.holders.insert(partner, holder);
        self.partners.entry(holder).or_default().push((partner, job));
    }

    /// The inputs of each [`Grabs::hold`] that lasts.
    pub fn all(&self) -> impl Iterator<Item = [u64; 3]> {
        self.partners.iter().flat_map(|(&holder, partners)| {
            partners.iter().map(move |&(partner, job)| [holder, partner, job])
        })
    }

    /// Lets go of the last partner that a turtle took in a job.
    pub fn release(&mut self, holder: f64, job: u64) {
        let Some(partners) = self.partners.get_mut(&(holder as u64)) else { return };
        if let Some(last) = partners.iter().rposition(|partner| partner.1 == job) {
            self.holders.remove(&partners.remove(last).0);
        }
        if partners.is_empty() {
            self.partners.remove(&(holder as u64));
        }
    }

    pub fn release_turtle(&mut self, holder: f64) {
        for (partner, _) in self.partners.remove(&(holder as u64)).unwrap_or_default() {
            self.holders.remove(&partner);
        }
    }

    pub fn release_job(&mut self, job: u64) {
        self.partners.retain(|_, partners| {
            for (partner, _) in partners.extract_if(.., |partner| partner.1 == job) {
                self.holders.remove(&partner);
            }
            !partners.is_empty()
        });
    }
}
