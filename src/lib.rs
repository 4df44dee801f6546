//! Starling: a Logo for crowds of turtles on a grid of patches.

mod render;
mod scene;
