//! The patches within a radius of a patch. Away from the edges they lie at the same steps from every patch.

use super::{Point, Radius, Topology};
use crate::maths::ROUNDER;

/// The steps for the last radius that was used.
#[derive(Default)]
pub struct Stencil {
    /// That radius, and the world's width.
    made_for: Option<(Radius, u32)>,
    /// From the top left of the square round the circle, in order.
    steps: Vec<u32>,
}

impl Stencil {
    /// A corner, and the steps from it to the patches within a radius of a point. None unless the point is a patch's centre, with no
    /// edge or seam in reach.
    #[inline]
    pub fn place(&mut self, topology: &Topology, centre: Point, radius: Radius) -> Option<(u32, &[u32])> {
        let reach = radius.length as u32;
        let square = topology.square_around(centre, reach).filter(|square| square.centre == [reach; 2])?;
        if square.size() != [2 * reach + 1; 2] || centre.iter().any(|&at| at + ROUNDER - ROUNDER != at) {
            return None;
        }
        let corner = square.start_of(0);
        if self.made_for != Some((radius, square.stride)) {
            self.made_for = Some((radius, square.stride));
            self.steps.clear();
            topology.patches_within(centre, radius.limit, &mut self.steps);
            self.steps.iter_mut().for_each(|step| *step -= corner);
        }
        Some((corner, &self.steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Edges;

    #[test]
    fn a_stencil_gives_the_patches_that_distances_give() {
        let (mut stencil, mut served) = (Stencil::default(), 0);
        for edges in [Edges::Wrap, Edges::Walls, Edges::Open] {
            for length in [-1.0, 0.0, 0.5, 1.0, 1.5, 2.0, 2.9, 3.0, 1e300] {
                for (width, height) in [(7, 7), (8, 9), (5, 12)] {
                    let topology = Topology::new(width.into(), height.into(), [edges; 2]).unwrap();
                    let radius = Radius::default().change_to(length);
                    for centre in (0..width * height).map(|patch| topology.centre(patch)) {
                        assert!(stencil.place(&topology, [centre[0], centre[1] + 0.25], radius).is_none());
                        let Some((corner, steps)) = stencil.place(&topology, centre, radius) else {
                            continue;
                        };
                        let patches = steps.iter().map(|step| corner + step);
                        let is_near =
                            |&patch: &u32| topology.square(centre, topology.centre(patch)).sqrt() <= length;
                        assert!(patches.eq((0..width * height).filter(is_near)), "{centre:?} {length}");
                        served += usize::from(length > 2.0);
                    }
                }
            }
        }
        assert!(served > 0);
    }
}
