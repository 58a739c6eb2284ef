//! Towers and walls. Their origin is on the waterline, under the rock that they stand on.

use crate::pictures::art_rng::ArtRng;
use crate::pictures::canvas::Canvas;
use crate::pictures::frame::INK;

const GROUND: i32 = -44;

/// A fort of `size` 1 to 5, with as many towers as it is given.
pub(super) fn fort(canvas: &mut Canvas, size: i32, towers: i32, is_armed: bool, rng: &mut ArtRng) {
    let [stone, shadow] = rng.pick([
        ["#cfc6b2", "#9b917e"],
        ["#d6b98c", "#a5865c"],
        ["#b4b9bc", "#80878d"],
        ["#c48a6c", "#925c46"],
    ]);
    let flag = rng.pick(["#d6352b", "#f2c230", "#2f6fd0"]);
    let half = 92 + 6 * size;
    let parapet = GROUND - 30 - 9 * size;
    if towers != 1 {
        canvas
            .fill(&format!("M-{half} {GROUND}l6 {}H{}L{half} {GROUND}z", parapet - GROUND, half - 6), shadow);
        canvas.dashes(&format!("M-{} {}H{}", half - 6, parapet - 4, half - 6), shadow, 12, (14, 9));
        canvas.dashes(&format!("M-{} {}H{}", half - 22, parapet + 20, half - 14), INK, 11, (11, 24));
    }
    for tower in 0..towers {
        let x = (2 * tower + 1 - towers) * (half - 22) / (towers - 1).max(1);
        let (radius, height) = if x == 0 { (22 + 6 * size, 150 + 5 * size) } else { (26, 84 + 9 * size) };
        let top = GROUND - height;
        let neck = radius - 6;
        canvas.place((x, 0), 100, |canvas| {
            canvas.stroke(&format!("M0 {top}v-52"), INK, 3);
            canvas.fill(&format!("M0 {}q12-6 22 0t20 0v20q-10 6-20 0t-22 0z", top - 52), flag);
            canvas.fill(
                &format!(
                    "M-{radius} {GROUND}L-{neck} {}l-6-6V{top}H{radius}v12l-6 6L{radius} {GROUND}z",
                    top + 18
                ),
                stone,
            );
            canvas.fill(
                &format!("M{} {top}H{radius}v12l-6 6L{radius} {GROUND}H{}z", radius / 3, radius / 2),
                "#00000020",
            );
            canvas.dashes(
                &format!("M-{radius} {}H{radius}", top - 4),
                stone,
                12,
                (2 * radius / 5, 2 * radius / 5),
            );
            canvas.dashes(&format!("M-2 {}V{}", top + 32, GROUND - 40), INK, 7, (16, 24));
        });
    }
    canvas.fill(&format!("M-12 {GROUND}v-16a12 12 0 0 1 24 0v16z"), INK);
    if is_armed {
        let (x, y) = if towers == 1 { (14 + 6 * size, GROUND - 100) } else { (half - 4, GROUND - 30) };
        canvas.stroke(&format!("M{x} {y}l34-8"), INK, 9);
        for puff in 1..4 {
            canvas.disc((x + 36 + 17 * puff, y - 7 - 6 * puff), 4 + 5 * puff, "#ffffffa0");
        }
    }
}
