//! Ships and boats. Each heads to the right, with its origin amidships on the waterline.

use crate::pictures::art_rng::ArtRng;
use crate::pictures::canvas::Canvas;
use crate::pictures::frame::INK;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rig {
    Square,
    Gaff,
    Lateen,
    Steam,
    Oars,
}

pub(super) struct Vessel {
    rig: Rig,
    /// From 1 to 6.
    size: i32,
    gun_decks: i32,
    hull: &'static str,
    trim: &'static str,
    pub(super) sails: &'static str,
    flag: &'static str,
}

impl Vessel {
    pub(super) fn new(rig: Rig, size: i32, attack: i32, rng: &mut ArtRng) -> Self {
        Self {
            rig,
            size,
            gun_decks: ((attack + 5) / 10).min((size + 1) / 2),
            hull: rng.pick(["#2a211d", "#4a2c1a", "#1f2a38", "#5a2420", "#22362e"]),
            trim: rng.pick(["#e0b04c", "#f0e6cc", "#c8452f", "#e0b04c"]),
            sails: rng.pick(["#f8f0da", "#f8f0da", "#ffffff", "#ecd6a4", "#c9683f"]),
            flag: rng.pick(["#d6352b", "#f2c230", "#2f6fd0", "#2e9a5c"]),
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        match self.rig {
            Rig::Steam => self.steamer(canvas),
            Rig::Oars => self.boat(canvas),
            Rig::Square | Rig::Gaff | Rig::Lateen => self.sailing_ship(canvas),
        }
    }

    fn half_length(&self) -> i32 {
        72 + 19 * self.size
    }

    fn sailing_ship(&self, canvas: &mut Canvas) {
        let half = self.half_length();
        let deck = -20 - 6 * self.size;
        let masts = (self.size + 3) / 2 - i32::from(self.size == 1);
        let spacing = half * 16 / 10 / masts;
        let tallest = -182 - 16 * self.size;
        let mast = |index: i32| {
            let from_middle = 2 * index - (masts - 1);
            (from_middle * spacing / 2, tallest + 14 * from_middle.abs() - 3 * from_middle)
        };
        let ((aft, aft_top), (fore, fore_top), sprit) = (mast(0), mast(masts - 1), (half + 52, deck - 34));
        canvas.stroke(
            &format!("M-{half} {deck}L{aft} {aft_top}L{fore} {fore_top}L{} {}", sprit.0, sprit.1),
            "#221a1790",
            1,
        );
        self.sail(
            canvas,
            &format!(
                "M{} {}L{} {}Q{} {} {} {}z",
                fore + 22,
                fore_top + 34,
                sprit.0 - 6,
                sprit.1 - 6,
                half,
                deck - 40,
                half - 30,
                deck - 18
            ),
        );
        canvas.stroke(&format!("M{} {deck}L{} {}", half - 24, sprit.0, sprit.1), INK, 4);
        for (x, top) in (0..masts).map(mast) {
            canvas.stroke(&format!("M{x} {deck}V{}", top - 14), INK, 4);
            canvas.fill(&format!("M{x} {}q14-5 24 1t24 3q-14 7-24 4t-24 4z", top - 15), self.flag);
            canvas.place((x, deck - 16), 100, |canvas| {
                self.canvas_on(canvas, deck - 22 - top, spacing.min(130) * 45 / 100)
            });
        }
        let poop = deck - 6 - 2 * self.size;
        let bow = half - 36;
        let sheer =
            format!("M-{half} {poop}h{}l6 {}Q0 {} {half} {}", half / 3, deck - poop, deck + 8, deck - 10);
        canvas.fill(
            &format!("{sheer}Q{} -6 {bow} 12H-{}Q-{half} -10 -{half} {poop}z", half - 12, half - 22),
            self.hull,
        );
        canvas.stroke(&sheer, self.trim, 2);
        for row in 0..self.gun_decks {
            let y = deck + 12 + 13 * row;
            let end = half - 16 - 6 * row;
            let strake = format!("M-{end} {y}Q0 {} {end} {}", y + 6, y - 3);
            canvas.stroke(&strake, self.trim, 8);
            canvas.dashes(&strake, INK, 5, (6, 12));
        }
    }

    /// One mast's sails, which rise `height` from the origin and reach `reach` to each side.
    fn canvas_on(&self, canvas: &mut Canvas, height: i32, reach: i32) {
        match self.rig {
            Rig::Lateen => {
                let yard = format!("M{} -8L-{reach} -{}", reach + 22, height + 8);
                self.sail(
                    canvas,
                    &format!("{yard}Q-{} -{} -{reach} 0Q0 -16 {} -8z", reach / 2, height / 2, reach + 22),
                );
                canvas.stroke(&yard, INK, 3);
            }
            Rig::Gaff => {
                let boom = reach * 18 / 10;
                let peak = height * 8 / 10;
                let throat = height * 6 / 10;
                self.sail(
                    canvas,
                    &format!("M-3 0V-{throat}L-{reach} -{peak}Q-{} -{} -{boom} -4z", reach + 6, height / 3),
                );
                self.sail(canvas, &format!("M-3 -{}V-{height}L-{reach} -{}z", throat + 6, peak + 5));
                canvas.stroke(&format!("M0 0L-{boom} -4M0 -{throat}L-{reach} -{peak}"), INK, 3);
            }
            _ => {
                let tiers = if self.size > 3 { 4 } else { 3 };
                let mut foot = 0;
                for tier in 0..tiers {
                    let drop = height * (2 * tiers - tier) * 2 / (tiers * (3 * tiers + 1));
                    let below = reach - reach * tier / 6;
                    let above = reach - reach * (tier + 1) / 6;
                    let head = foot - drop + 4;
                    let belly = foot - drop / 2;
                    let leech = format!("M-{above} {head}H{above}Q{} {belly} {below} {foot}", below + 12);
                    self.sail(
                        canvas,
                        &format!(
                            "{leech}Q4 {} -{below} {foot}Q-{} {belly} -{above} {head}z",
                            foot - 16,
                            above - 8
                        ),
                    );
                    canvas.stroke(&format!("M-{} {head}H{}", above + 5, above + 5), INK, 3);
                    foot -= drop;
                }
            }
        }
    }

    fn sail(&self, canvas: &mut Canvas, outline: &str) {
        canvas.group(r##"stroke="#221a1770" stroke-width="1.5""##, |canvas| canvas.fill(outline, self.sails));
    }

    fn steamer(&self, canvas: &mut Canvas) {
        const PLATE: &str = "#9aa4ab";
        let half = self.half_length() + 30;
        let deck = -22 - 3 * self.size;
        let funnels = (self.size + 1) / 2;
        let house = half * 45 / 100;
        let roof = deck - 30;
        for funnel in 0..funnels {
            let x = funnel * 40 - funnels * 20;
            let top = roof - 62;
            for puff in 0..5 {
                canvas.disc(
                    (x - puff * puff * 5 - puff * 10, top - 10 - puff * 19),
                    11 + puff * 6,
                    "#2a2a3048",
                );
            }
            canvas.stroke(&format!("M{x} {roof}V{top}"), self.hull, 22);
            canvas.stroke(&format!("M{x} {}v9", top + 9), self.flag, 22);
        }
        let mast = house - 14;
        canvas.stroke(&format!("M{mast} {roof}v-120m-20 30h40m-32 26h24"), INK, 4);
        canvas.stroke(&format!("M{half} {deck}L{mast} {}L-{half} {deck}", roof - 112), "#221a1790", 1);
        canvas.fill(&format!("M{mast} {}l-34 7 34 8z", roof - 121), self.flag);
        canvas.fill(
            &format!("M-{house} {}V{roof}H{}v-24h36v24H{house}V{}z", deck + 4, mast - 22, deck + 4),
            PLATE,
        );
        canvas.dashes(
            &format!("M-{} {}H{}M{} {}h28", house - 8, roof + 13, house - 4, mast - 17, roof - 14),
            INK,
            6,
            (7, 10),
        );
        for side in [1, -1].into_iter().take(self.gun_decks as usize) {
            let x = side * (house + 32);
            canvas.stroke(&format!("M{x} {}l{} -14", deck - 10, side * (40 + 5 * self.size)), INK, 5);
            canvas.fill(&format!("M{} {}v-16l8-10h32l8 10v16z", x - 24, deck + 3), PLATE);
        }
        canvas.fill(
            &format!("M-{half} {deck}H{}L{half} {}l-10 {}H-{}z", half / 2, deck - 6, 18 - deck, half - 20),
            self.hull,
        );
        canvas.dashes(&format!("M-{} {}H{}", half - 24, deck + 11, half - 20), self.trim, 4, (4, 16));
    }

    fn boat(&self, canvas: &mut Canvas) {
        let half = self.half_length();
        let rowers = 2 + self.size;
        let seats = (0..rowers).map(|seat| (2 * seat + 1 - rowers) * half * 7 / 10 / rowers - 8);
        canvas.stroke(&format!("M-{} -20l-10-66", half - 10), INK, 3);
        canvas.fill(&format!("M-{half} -86q-16-4-38 6l5 24q20-10 37-6z"), self.flag);
        for x in seats.clone() {
            canvas.fill(&format!("M{} -20l-4-24q10-9 20-2l4 26z", x - 8), self.sails);
            canvas.disc((x - 4, -57), 8, "#c98f66");
            canvas.fill(&format!("M{} -60q11-15 24-2z", x - 16), INK);
        }
        if self.gun_decks > 0 {
            canvas.stroke(&format!("M{} -34l42-12", half - 34), "#3d434b", 11);
        }
        let sheer = format!("M-{half} -30Q0 -16 {half} -34");
        canvas.fill(&format!("{sheer}q-8 34-36 44H-{}z", half - 16), self.hull);
        canvas.stroke(&sheer, self.trim, 5);
        canvas.stroke(&seats.map(|x| format!("M{} -36l-36 52", x + 12)).collect::<String>(), "#c79a5b", 4);
    }
}
