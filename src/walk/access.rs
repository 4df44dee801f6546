//! The two ways of holding the world, so that code for both is written once.

use crate::world::World;
use std::ops::Deref;

pub trait Access: Sized + 'static {
    type World<'w>: Deref<Target = World>;

    fn reborrow<'s>(world: &'s mut Self::World<'_>) -> Self::World<'s>;

    fn writable<'s>(world: &'s mut Self::World<'_>) -> Option<&'s mut World>;
}

pub enum Read {}

pub enum Write {}

impl Access for Read {
    type World<'w> = &'w World;

    #[inline(always)]
    fn reborrow<'s>(world: &'s mut &World) -> &'s World {
        world
    }

    #[inline(always)]
    fn writable<'s>(_: &'s mut &World) -> Option<&'s mut World> {
        None
    }
}

impl Access for Write {
    type World<'w> = &'w mut World;

    #[inline(always)]
    fn reborrow<'s>(world: &'s mut &mut World) -> &'s mut World {
        world
    }

    #[inline(always)]
    fn writable<'s>(world: &'s mut &mut World) -> Option<&'s mut World> {
        Some(world)
    }
}
