//! The sky and the sea behind every naval scene.

use crate::pictures::art_rng::ArtRng;
use crate::pictures::canvas::{Area, Canvas};
use crate::pictures::frame::ART;

const HORIZON: i32 = 245;

/// The colours of one time of day, or one kind of weather.
#[derive(Clone, Copy)]
pub(super) struct Light {
    sky: [&'static str; 2],
    sea: [&'static str; 2],
    cloud: &'static str,
    /// The sun's or the moon's, where one shows.
    orb: Option<&'static str>,
    is_starry: bool,
}

const fn day(
    sky: [&'static str; 2],
    sea: [&'static str; 2],
    cloud: &'static str,
    sun: &'static str,
) -> Light {
    Light { sky, sea, cloud, orb: Some(sun), is_starry: false }
}

pub(super) const NOON: Light = day(["#3f8fd2", "#cfeaf5"], ["#2f86ad", "#12456b"], "#ffffffd0", "#fffbe0");
pub(super) const DAWN: Light = day(["#7a86c2", "#ffd9b8"], ["#7f8fb5", "#2b4470"], "#ffe3dcb0", "#fff4d6");
const TROPIC: Light = day(["#23a7c4", "#e6f7d9"], ["#2bb5ad", "#0c6277"], "#ffffffc0", "#fffbe0");
const AMBER: Light = day(["#d99a45", "#fcecb4"], ["#7d9a86", "#28525a"], "#fff6dab0", "#fffdf0");
pub(super) const SUNSET: Light = day(["#6b3572", "#fb9b4b"], ["#a3585a", "#2a2850"], "#f9b58a90", "#ffe9a8");
pub(super) const NIGHT: Light =
    Light { is_starry: true, ..day(["#0d1636", "#3f5c94"], ["#27406e", "#0b1730"], "#8fa3d040", "#eef2ff") };
pub(super) const MOONLESS: Light = Light { orb: None, ..NIGHT };
pub(super) const RED_NIGHT: Light =
    Light { sky: ["#1a0d22", "#7a2630"], sea: ["#5a2030", "#170d20"], ..MOONLESS };
pub(super) const STORM: Light = Light {
    sky: ["#2f3846", "#93a39f"],
    sea: ["#43666a", "#152c36"],
    cloud: "#1f263290",
    orb: None,
    is_starry: false,
};
pub(super) const MIST: Light =
    Light { sky: ["#8d9ba6", "#dde3e2"], sea: ["#93a8ab", "#4c6772"], cloud: "#ffffff50", ..STORM };
pub(super) const USUAL: [Light; 7] = [NOON, DAWN, TROPIC, AMBER, SUNSET, NIGHT, STORM];

impl Light {
    pub(super) fn backdrop(self, canvas: &mut Canvas, rng: &mut ArtRng) {
        canvas.blend("sky", Area::new(0, 0, ART.width, HORIZON + 1), 0, self.sky);
        if self.is_starry {
            for _ in 0..36 {
                canvas.disc(
                    (rng.between(0, ART.width), rng.between(0, 200)),
                    rng.pick([1, 1, 2]),
                    "#ffffffc0",
                );
            }
        }
        let orb = (rng.pick([70, 470]) + rng.between(-25, 25), rng.between(55, 200));
        if let Some(colour) = self.orb {
            for (radius, opacity) in [(70, "20"), (46, "38"), (28, "ff")] {
                canvas.disc(orb, radius, &format!("{colour}{opacity}"));
            }
        }
        for band in 0..rng.between(2, 4) {
            let at = (rng.between(-40, ART.width - 60), 55 + band * 45);
            let size = rng.between(70, 130) - band * 10;
            let cloud = "M0 0a18 18 0 0 1 26-18a30 30 0 0 1 56-10a22 22 0 0 1 36 10a17 17 0 0 1 26 18z";
            canvas.place(at, size, |canvas| canvas.fill(cloud, self.cloud));
        }
        let shore = rng.pick([-60, 380]) + rng.between(-30, 60);
        let peak = rng.between(12, 44);
        let hills =
            format!("M{shore} {HORIZON}q40-{peak} 70-{peak}t50 {}q40-12 110 {}z", peak / 2, peak - peak / 2);
        canvas.fill(&hills, &format!("{}70", self.sea[1]));

        canvas.blend("sea", Area::new(0, HORIZON, ART.width, ART.height - HORIZON), 0, self.sea);
        if let Some(colour) = self.orb {
            let glint = |row: i32| {
                let half = rng.between(8, 20) + row * 4;
                format!("M{} {}h{}", orb.0 - half + rng.between(-8, 8), HORIZON + 5 + row * 9, 2 * half)
            };
            canvas.stroke(&(0..7).map(glint).collect::<String>(), &format!("{colour}70"), 3);
        }
        let ripple =
            |_| format!("M{} {}q9-6 18 0t18 0", rng.between(-20, ART.width), rng.between(HORIZON + 10, 320));
        canvas.stroke(&(0..16).map(ripple).collect::<String>(), "#ffffff38", 2);
    }

    /// The nearest waves, which lap over whatever floats at `waterline`.
    pub(super) fn swell(self, canvas: &mut Canvas, waterline: i32, rng: &mut ArtRng) {
        for (depth, length, opacity) in [(4, 44, "c0"), (26, 60, "90"), (48, 80, "ff")] {
            let crests = format!("q{} {} {length} 0", length / 2, length / 4)
                .repeat((ART.width / length + 2) as usize);
            let surface = format!("M-{} {}{crests}", rng.between(0, length), waterline + depth - 6);
            canvas.fill(&format!("{surface}V{}H0z", ART.height), &format!("{}{opacity}", self.sea[1]));
            canvas.stroke(&surface, "#ffffff48", 2);
        }
    }
}
