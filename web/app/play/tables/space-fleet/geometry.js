// The table's geometry, in the API's units: thousandths of an inch, and degrees from the x axis.

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Schema<"SpaceFleetPose">} Pose
 * @typedef {{ turn: number, distance: number }} Leg
 * @typedef {Schema<"SpaceFleetTurnCost">[]} TurnCosts
 */

export const INCH = 1000;
/** Each quarter's middle, in degrees from the heading. */
export const BEARINGS = { front: 0, port: 90, rear: 180, starboard: -90, all: 0 };

/** @param {number} length */
export const inches = (length) => `${Number((length / INCH).toFixed(2))}″`;

/** @type {(value: number, span: { min: number, max: number }) => number} */
export const clamp = (value, { min, max }) => Math.min(max, Math.max(min, value));

/** @type {(one: Point, other: Point) => number} */
export const distance = (one, other) => Math.hypot(other.x - one.x, other.y - one.y);

/** @type {(from: Point, to: Point) => number} */
export const headingTo = (from, to) =>
  (Math.round((Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI) + 360) % 360;

/**
 * @param {Point} from
 * @param {number} degrees
 * @param {number} length
 */
export function offset({ x, y }, degrees, length) {
  const angle = (degrees * Math.PI) / 180;
  return { x: x + Math.round(length * Math.cos(angle)), y: y + Math.round(length * Math.sin(angle)) };
}

/** @type {(turn: number, costs: TurnCosts) => number} */
export const turnCost = (turn, costs) => costs.find(({ up_to }) => Math.abs(turn) <= up_to)?.cost ?? Infinity;

/** @type {(legs: Leg[], costs: TurnCosts) => number} */
export const courseCost = (legs, costs) =>
  legs.reduce((sum, leg) => sum + turnCost(leg.turn, costs) + leg.distance, 0);

/**
 * Where a unit stands after each leg.
 * @param {Pose} from
 * @param {Leg[]} legs
 */
export function waypoints(from, legs) {
  let pose = from;
  return legs.map((leg) => {
    const heading = (pose.heading + leg.turn + 360) % 360;
    return (pose = { ...offset(pose, heading, leg.distance), heading });
  });
}

/** No hand can click dead ahead, and the least turn costs a whole inch. */
const STRAIGHT_ENOUGH = 4;

/**
 * The leg that goes as far towards a point as `budget` pays for, or null if even its turn is too dear.
 * @param {Pose} from
 * @param {Point} to
 * @param {number} budget
 * @param {TurnCosts} costs
 */
export function legTowards(from, to, budget, costs) {
  const exact = ((headingTo(from, to) - from.heading + 540) % 360) - 180;
  const turn = Math.abs(exact) <= STRAIGHT_ENOUGH ? 0 : exact;
  const left = budget - turnCost(turn, costs);
  const length = Math.min(left, Math.round(distance(from, to) / 100) * 100);
  return left < 0 || (turn === 0 && length === 0) ? null : { turn, distance: length };
}

/**
 * An SVG path round the origin, between two angles: a wedge, or its rim alone.
 * @param {number} radius
 * @param {number} from
 * @param {number} to
 * @param {{ rim?: boolean }} [options]
 */
export function arcPath(radius, from, to, { rim = false } = {}) {
  const [start, middle, end] = [from, (from + to) / 2, to].map((angle) => {
    const { x, y } = offset({ x: 0, y: 0 }, angle, radius);
    return `${x} ${y}`;
  });
  const curve = `${start}A${radius} ${radius} 0 0 1 ${middle}A${radius} ${radius} 0 0 1 ${end}`;
  return rim || to - from >= 360 ? `M${curve}` : `M0 0L${curve}z`;
}
