//! The pictures and films of a run without a window.

use super::CommandError;
use super::ffmpeg::{self, Mp4};
use crate::app::console;
use crate::app::files::{self, Draft};
use crate::app::fonts;
use crate::diagnostic::Error;
use crate::limits::PICTURE_SIDE;
use crate::render::{Gif, Painter, Picture, View};
use crate::scene::{Orbit, Scene};
use crate::simulation::Simulation;
use clap::value_parser;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct PictureArgs {
    /// Save a picture of the world at the end
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Save that picture as vector graphics
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Record the run as an animated picture
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Record one frame of the GIF for every N steps
    #[arg(long, value_name = "N", default_value_t = 1, requires = "gif", value_parser = value_parser!(u32).range(1..))]
    gif_every: u32,
    /// Record the run as an MP4 film, through ffmpeg
    #[arg(long, value_name = "FILE")]
    film: Option<PathBuf>,
    /// Record one frame of the film for every N steps
    #[arg(long, value_name = "N", default_value_t = 1, requires = "film", value_parser = value_parser!(u32).range(1..))]
    film_every: u32,
    /// Frames of the film in a second
    #[arg(long, value_name = "N", default_value_t = 30, requires = "film", value_parser = value_parser!(u32).range(1..=240))]
    film_rate: u32,
    /// Keep a turtle in the middle of pictures and films: a who number, or code that reports one
    #[arg(long, value_name = "WHO")]
    follow: Option<String>,
    /// Where the camera stands in a world with a height, as `setview` says it: 90,20 looks east and 20 degrees down
    #[arg(long, value_name = "HEADING,TILT[,ZOOM]", value_parser = orbit, allow_hyphen_values = true)]
    view: Option<Orbit>,
    /// The longer side of pictures and films
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(1..=PICTURE_SIDE as i64))]
    size: Option<u32>,
}

fn orbit(text: &str) -> Result<Orbit, &'static str> {
    match text.split(',').map(|part| part.trim().parse()).collect::<Result<Vec<f64>, _>>().as_deref() {
        Ok(&[heading, tilt]) => Orbit::checked(heading, tilt, 1.0),
        Ok(&[heading, tilt, zoom]) => Orbit::checked(heading, tilt, zoom),
        _ => Err("give two or three numbers with commas between them, such as 90,20 or 90,20,1.5"),
    }
}

impl PictureArgs {
    /// Each with its option and its format.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &'static str, &'static str)> {
        let all = [
            (&self.png, "--png", "png"),
            (&self.svg, "--svg", "svg"),
            (&self.gif, "--gif", "gif"),
            (&self.film, "--film", "mp4"),
        ];
        all.into_iter().filter_map(|(path, option, format)| Some((path.as_deref()?, option, format)))
    }

    pub fn check(&self) -> Result<(), CommandError> {
        let options = [
            (self.size.is_some(), "--size", "; --world sets the size of the world"),
            (self.follow.is_some(), "--follow", ""),
            (self.view.is_some(), "--view", ""),
        ];
        if self.files().next().is_none()
            && let Some((_, option, hint)) = options.iter().find(|each| each.0)
        {
            return Err(CommandError::usage(format!("{option} is for --png, --svg, --gif or --film{hint}")));
        }
        Ok(self.film.iter().try_for_each(|_| ffmpeg::check_installed())?)
    }
}

/// Where the middle of the picture is.
struct Follower<'a> {
    code: Option<&'a str>,
    /// Where the turtle was last seen.
    place: Option<[f64; 3]>,
    has_told_of_loss: bool,
}

const FOLLOW: &str = "--follow";

impl Follower<'_> {
    fn centre(&mut self, simulation: &Simulation) -> Result<Option<[f64; 3]>, Error> {
        let Some(code) = self.code else { return Ok(None) };
        let found = simulation.subject(code).and_then(|subject| {
            simulation.place_of(subject).ok_or_else(|| Error::plain(format!("{subject} is dead")))
        });
        match found {
            Ok((place, _)) => self.place = Some(place),
            Err(error) if error.is_halt() => return Err(error),
            Err(error) if !std::mem::replace(&mut self.has_told_of_loss, true) => {
                let (step, cause) = (simulation.ticks(), error.summary());
                console::warn(&format!(
                    "{FOLLOW} finds nobody at step {step}, so the view stands still: {cause}"
                ));
            }
            Err(_) => {}
        }
        Ok(self.place)
    }
}

enum Encoder {
    Gif(Gif<Draft>),
    Mp4(Mp4),
}

/// A film that has at least one frame. It keeps the size that it began with.
struct Film {
    encoder: Encoder,
    painter: Painter,
    view: View,
}

/// A film that is wanted.
struct Reel<'a> {
    path: &'a Path,
    every: u32,
    is_gif: bool,
    /// None before the first frame and after a failure, so that neither replaces an older file.
    film: Option<Film>,
}

fn painter(simulation: &Simulation) -> Painter {
    Painter::new(fonts::find, simulation.options().halt.clone())
}

impl Encoder {
    fn add(&mut self, picture: Picture, path: &Path) -> Result<(), Error> {
        match self {
            Encoder::Gif(gif) => gif.add(picture).map_err(|error| files::cannot_write(path, &error)),
            Encoder::Mp4(mp4) => mp4.add(&picture),
        }
    }

    fn keep(self, path: &Path) -> Result<(), Error> {
        match self {
            Encoder::Gif(gif) => gif.finish().map_err(|error| files::cannot_write(path, &error))?.keep(),
            Encoder::Mp4(mp4) => mp4.keep(),
        }
    }
}

impl Reel<'_> {
    fn begin(&self, simulation: &Simulation, scene: &Scene, args: &PictureArgs) -> Result<Film, Error> {
        let size = args.size;
        let (view, encoder) = if self.is_gif {
            let view = View::whole(scene, size.unwrap_or_else(|| View::natural_side(scene, 500)));
            let gif = Gif::new(Draft::create(self.path)?, [view.width, view.height], self.every);
            (view, Encoder::Gif(gif.map_err(|error| files::cannot_write(self.path, &error))?))
        } else {
            let view = View::of_picture(scene, size);
            // Video keeps one colour for each square of four pixels, so its sides must be even.
            let [width, height] = [view.width, view.height].map(|side| (side / 2 * 2).max(2));
            (
                View { width, height, ..view },
                Encoder::Mp4(Mp4::new(self.path, [width, height], args.film_rate)?),
            )
        };
        Ok(Film { encoder, painter: painter(simulation), view })
    }

    fn add(
        &mut self,
        simulation: &Simulation,
        centre: Option<[f64; 3]>,
        args: &PictureArgs,
    ) -> Result<(), Error> {
        let scene = simulation.scene();
        let has_frames = self.film.is_some();
        let mut film = self.film.take().map_or_else(|| self.begin(simulation, &scene, args), Ok)?;
        let Some(picture) = film.painter.paint(&scene, &film.view.aimed(&scene, centre, args.view)) else {
            self.film = has_frames.then_some(film);
            return Err(Error::halted());
        };
        film.encoder.add(picture, self.path)?;
        self.film = Some(film);
        Ok(())
    }
}

pub struct Pictures<'a> {
    args: &'a PictureArgs,
    reels: Vec<Reel<'a>>,
    follower: Follower<'a>,
}

impl<'a> Pictures<'a> {
    pub fn new(args: &'a PictureArgs, simulation: &Simulation) -> Result<Pictures<'a>, Error> {
        if args.view.is_some() && !simulation.has_air() {
            return Err(Error::plain(
                "--view is for a world with a height, such as `world 101 101 60`, and this one is flat",
            ));
        }
        let code = args.follow.as_deref();
        code.map(|code| simulation.clone().probe(FOLLOW, code)).transpose()?;
        let wanted = [(&args.gif, args.gif_every, true), (&args.film, args.film_every, false)];
        let reels = wanted.into_iter().filter_map(|(path, every, is_gif)| {
            Some(Reel { path: path.as_deref()?, every, is_gif, film: None })
        });
        Ok(Pictures {
            args,
            reels: reels.collect(),
            follower: Follower { code, place: None, has_told_of_loss: false },
        })
    }

    pub fn take(&mut self, simulation: &Simulation, step: u64) -> Result<(), Error> {
        let mut due = self.reels.iter_mut().filter(|reel| step.is_multiple_of(reel.every.into()));
        due.try_for_each(|reel| reel.add(simulation, self.follower.centre(simulation)?, self.args))
    }

    /// `outcome` is the run's. A world is worth a picture after a halt, but not after an error.
    pub fn finish(mut self, simulation: &Simulation, outcome: &Result<(), Error>) -> Result<(), Error> {
        // One file that fails must not cost the others.
        let mut kept = Ok(());
        for Reel { path, film, .. } in std::mem::take(&mut self.reels) {
            kept = kept.and(film.map_or(Ok(()), |film| film.encoder.keep(path)));
        }
        for (path, draw) in [(&self.args.png, Painter::png_of as Draw), (&self.args.svg, Painter::svg_of)] {
            let Some(path) = path else { continue };
            match outcome {
                Ok(()) => {}
                // That signal was for the run. Another gives up the picture.
                Err(error) if error.is_halt() => simulation.options().halt.lower(),
                Err(_) => break,
            }
            kept = kept.and(self.write_still(simulation, path, draw));
        }
        kept
    }

    fn write_still(&mut self, simulation: &Simulation, path: &Path, draw: Draw) -> Result<(), Error> {
        let scene = simulation.scene();
        let view = View::of_picture(&scene, self.args.size).aimed(
            &scene,
            self.follower.centre(simulation)?,
            self.args.view,
        );
        let picture = draw(&mut painter(simulation), &scene, &view);
        if picture.as_ref().is_err_and(Error::is_halt) {
            console::tell(&format!("The drawing was stopped, so {} is not written.", path.display()));
        }
        files::write_whole(path, &picture?)
    }
}

type Draw = fn(&mut Painter, &Scene, &View) -> Result<Vec<u8>, Error>;
