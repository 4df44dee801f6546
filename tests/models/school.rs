//! Couzin's zonal model. The expected figures are those of an independent program in C, at step 1,000 over 20 seeds.

use crate::{Model, expect, near};
use std::ops::Range;

/// The median polarisation and rotation. Now and then a torus is slow to form, which would spoil a mean of few runs.
fn form(orientation: f64, seeds: Range<u64>) -> [f64; 2] {
    let runs = seeds.map(|seed| {
        let mut model = Model::new("school", seed, &format!("orientation={orientation}"));
        [model.steps(1000).monitor("polarisation"), model.monitor("rotation")]
    });
    let runs: Vec<_> = runs.collect();
    [0, 1].map(|figure| {
        let mut all: Vec<f64> = runs.iter().map(|run| run[figure]).collect();
        all.sort_by(f64::total_cmp);
        all[all.len() / 2]
    })
}

/// `spread` is how many of one run's standard deviations the median may be off by.
fn takes_its_three_forms(seeds: Range<u64>, spread: f64) {
    let [polarisation, rotation] = form(0.0, seeds.clone());
    expect("a swarm's polarisation", polarisation, near(0.17, 0.06 * spread));
    expect("a swarm's rotation", rotation, near(0.15, 0.09 * spread));
    let [polarisation, rotation] = form(1.5, seeds.clone());
    expect("a torus's polarisation", polarisation, near(0.11, 0.04 * spread));
    expect("a torus's rotation", rotation, near(0.89, 0.01 * spread + 0.01));
    let [polarisation, rotation] = form(10.0, seeds);
    expect("a parallel group's polarisation", polarisation, near(0.999, 0.001));
    expect("a parallel group's rotation", rotation, near(0.02, 0.01 * spread + 0.01));
}

#[test]
fn one_zone_makes_a_swarm_a_torus_or_a_parallel_group() {
    takes_its_three_forms(0..3, 2.5);
}

#[test]
#[ignore = "a longer study"]
fn the_three_forms_hold_over_many_seeds() {
    takes_its_three_forms(0..20, 1.0);
}
