//! Chooses a card's artwork. Its type sets the subject, its numbers the size, a word of its name the
//! details, and its id all that is left.

use quarterdeck_cards::text::fold;

use super::seascape::{self, Light};
use super::vessels::{Rig, Vessel};
use super::{GOLD, STAR, rank, works};
use crate::pictures::art_rng::ArtRng;
use crate::pictures::canvas::Canvas;
use crate::pictures::frame::{ART, INK, PAPER};
use crate::pictures::subject::Subject;

const WATERLINE: i32 = 312;

/// A drawing from `assets/art`.
macro_rules! art {
    ($name:literal) => {
        include_str!(concat!("../../../assets/art/", $name, ".svg"))
    };
}

/// Choices, each after the beginnings of the words that call for it.
type Hints<T, const N: usize> = [(&'static str, T); N];

const LIGHTS: Hints<Light, 7> = [
    ("blood", seascape::RED_NIGHT),
    ("night moon ghost lighthouse smuggler", seascape::NIGHT),
    ("storm squall monsoon waterspout", seascape::STORM),
    ("fog mist ice", seascape::MIST),
    ("dawn calm", seascape::DAWN),
    ("fire ebb black", seascape::SUNSET),
    ("gulf following", seascape::NOON),
];
const RIGS: Hints<Rig, 4> = [
    ("steam iron monitor cruiser turret dreadnought tug torpedo leviathan collier raider tender", Rig::Steam),
    ("boat punt gig raft", Rig::Oars),
    ("xebec galley lugger", Rig::Lateen),
    ("sloop cutter schooner ketch runner packet", Rig::Gaff),
];
const SAILS: Hints<&str, 4> = [
    ("ghost", "#c8f5e680"),
    ("black corsair privateer", "#33303a"),
    ("fire", "#f07a2a"),
    ("hospital", "#ffffff"),
];
const EMBLEMS: Hints<&str, 12> = [
    ("shot volley", art!("cannon")),
    ("spyglass scout", art!("spyglass")),
    ("order letter dispatch", art!("letter")),
    ("mutiny party board", art!("sabres")),
    ("brace sheath armor", art!("shield")),
    ("powder", art!("barrel")),
    ("colors signal", art!("flags")),
    ("wind gale", art!("wind")),
    ("repair rebuild control", art!("mallet")),
    ("salvage prize treasure", art!("chest")),
    ("sail helm", art!("wheel")),
    ("anchor gang", art!("anchor")),
];
const WEATHER: Hints<&str, 10> = [
    ("fog mist", art!("fog")),
    ("squall thunder", concat!(art!("rain"), art!("lightning"))),
    ("monsoon rain", art!("rain")),
    ("waterspout", art!("waterspout")),
    ("ice", art!("ice")),
    ("reef rock shoal", art!("reef")),
    ("current race tide", art!("current")),
    ("surge seas wave", art!("wave")),
    ("moon", art!("moon")),
    ("calm convoy", ""),
];
const LANDMARKS: Hints<&str, 4> = [
    ("mine", art!("mines")),
    ("boom chain", art!("boom")),
    ("lighthouse beacon", concat!(art!("rock"), art!("lighthouse"))),
    ("dock haven magazine", concat!(art!("rock"), art!("dock"))),
];
const BATTLES: &str = "broadside bombard battle";
const TOWERS: Hints<i32, 3> = [("wall battery", 0), ("tower watchtower", 1), ("citadel fortress", 3)];

struct Scene {
    /// Folded.
    name: String,
    /// From 1 to 5.
    size: i32,
    attack: i32,
    rng: ArtRng,
}

pub(super) fn draw(canvas: &mut Canvas, subject: &Subject) {
    let face = &subject.face;
    let kind = face.kind.as_str();
    let attack = face.integer("attack").unwrap_or(0).clamp(0, 99) as i32;
    let mut scene = Scene {
        name: fold(&face.name),
        size: rank(face).max(1),
        attack,
        rng: ArtRng::new(subject.id.as_str()),
    };
    let usual = if kind == "star" { seascape::MOONLESS } else { scene.rng.pick(seascape::USUAL) };
    let light = scene.hint(LIGHTS).unwrap_or(usual);
    light.backdrop(canvas, &mut scene.rng);
    canvas.place((ART.width / 2, WATERLINE), 100, |canvas| match kind {
        "ship" => scene.ship(canvas, scene.size),
        "flagship" => {
            scene.distant_sails(canvas, &[-225, 230]);
            scene.ship(canvas, 6);
        }
        "support_craft" => scene.craft(canvas),
        "deploy" => scene.deployment(canvas),
        "fortification" => scene.works(canvas, scene.size),
        "base" => {
            scene.works(canvas, 5);
            scene.distant_sails(canvas, &[-225]);
        }
        "environment" => scene.weather(canvas),
        "action" if scene.mentions(BATTLES) => scene.battle(canvas),
        "action" => scene.emblem(canvas),
        _ => star(canvas),
    });
    light.swell(canvas, WATERLINE + if kind == "environment" { 44 } else { 0 }, &mut scene.rng);
}

impl Scene {
    fn mentions(&self, starts: &str) -> bool {
        starts.split(' ').any(|start| self.name.split([' ', '-']).any(|word| word.starts_with(start)))
    }

    fn hint<T, const N: usize>(&self, hints: Hints<T, N>) -> Option<T> {
        hints.into_iter().find(|(starts, _)| self.mentions(starts)).map(|(_, choice)| choice)
    }

    fn hint_or_any<T: Copy, const N: usize>(&mut self, hints: Hints<T, N>) -> T {
        self.hint(hints).unwrap_or_else(|| self.rng.pick(hints).1)
    }

    fn ship(&mut self, canvas: &mut Canvas, size: i32) {
        let rig = self.hint(RIGS).unwrap_or(Rig::Square);
        let mut vessel = Vessel::new(rig, size, self.attack, &mut self.rng);
        vessel.sails = self.hint(SAILS).unwrap_or(vessel.sails);
        let heading = self.rng.pick([1, 1, -1]);
        let pitch = self.rng.between(-3, 1);
        let transform = format!(r#"transform="scale({heading} 1) translate(-16) rotate({pitch})""#);
        let percent = if rig == Rig::Oars { 160 } else { 130 - 5 * size };
        canvas.place((0, 0), percent, |canvas| canvas.group(&transform, |canvas| vessel.draw(canvas)));
    }

    fn distant_sails(&mut self, canvas: &mut Canvas, places: &[i32]) {
        for x in places {
            let vessel = Vessel::new(Rig::Square, self.rng.between(2, 5), 10, &mut self.rng);
            canvas.place((*x, -58), self.rng.between(20, 28), |canvas| vessel.draw(canvas));
        }
    }

    fn craft(&mut self, canvas: &mut Canvas) {
        let x = self.rng.pick([-190, 190]);
        self.distant_sails(canvas, &[x]);
        let vessel =
            Vessel::new(self.hint(RIGS).unwrap_or(Rig::Oars), self.size.min(3), self.attack, &mut self.rng);
        canvas.place((10, 0), 135, |canvas| vessel.draw(canvas));
    }

    /// A ship, and a boat pulling away from it for each rank.
    fn deployment(&mut self, canvas: &mut Canvas) {
        let mother = Vessel::new(Rig::Square, 5, 25, &mut self.rng);
        canvas.place((-150, -44), 85, |canvas| mother.draw(canvas));
        let boats = [((200, -50), 35), ((90, -42), 42), ((-140, -4), 65), ((195, -20), 55), ((50, -2), 85)];
        for (at, percent) in boats.into_iter().skip((5 - self.size) as usize) {
            let boat = Vessel::new(Rig::Oars, 1, 0, &mut self.rng);
            canvas.place(at, percent, |canvas| boat.draw(canvas));
        }
    }

    fn works(&mut self, canvas: &mut Canvas, size: i32) {
        if let Some(landmark) = self.hint(LANDMARKS) {
            let mirror = format!(r#"transform="scale({} 1)""#, self.rng.pick([1, -1]));
            return canvas.group(&mirror, |canvas| canvas.push(landmark));
        }
        canvas.push(art!("rock"));
        works::fort(canvas, size, self.hint(TOWERS).unwrap_or(size.min(2)), self.attack > 4, &mut self.rng);
    }

    fn weather(&mut self, canvas: &mut Canvas) {
        let weather = self.hint_or_any(WEATHER);
        self.distant_sails(canvas, if weather.is_empty() { &[-190, -70, 190] } else { &[200] });
        if weather.is_empty() {
            canvas.place((50, -6), 62, |canvas| self.ship(canvas, 3));
        }
        canvas.push(weather);
    }

    /// A ship in the smoke of her own guns.
    fn battle(&mut self, canvas: &mut Canvas) {
        self.distant_sails(canvas, &[-230, 225]);
        Vessel::new(Rig::Square, 4, 20, &mut self.rng).draw(canvas);
        for x in (-130..=130).step_by(52) {
            for _ in 0..3 {
                let puff = (x + self.rng.between(-30, 10), self.rng.between(-34, -6));
                canvas.disc(puff, self.rng.between(14, 26), "#eeeae0b0");
            }
            canvas.place((x, -28), 95, |canvas| canvas.fill(STAR, "#f5872b"));
            canvas.disc((x, -28), 6, "#fff3a8");
        }
    }

    fn emblem(&mut self, canvas: &mut Canvas) {
        self.distant_sails(canvas, &[-215, 210][..(self.size as usize / 2).min(2)]);
        let emblem = self.hint_or_any(EMBLEMS);
        let ground = self.rng.pick([PAPER, "#f6dc9a", "#cfe6ee", "#f2c9b4", "#d5e6c3"]);
        canvas.place((0, -152), 112, |canvas| {
            for (radius, colour) in [(126, INK), (123, "#dcae4a"), (116, INK), (114, ground)] {
                canvas.disc((0, 0), radius, colour);
            }
            canvas.place((0, 0), 92, |canvas| canvas.push(emblem));
        });
    }
}

fn star(canvas: &mut Canvas) {
    canvas.place((0, -165), 100, |canvas| {
        [150, 120, 90].into_iter().for_each(|radius| canvas.disc((0, 0), radius, "#ffe9a018"));
        canvas.place((0, 4), 620, |canvas| canvas.fill(STAR, GOLD));
        canvas.place((0, 4), 380, |canvas| canvas.fill(STAR, "#fde68f"));
    });
}
