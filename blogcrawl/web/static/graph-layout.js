// A worker that places the nodes: links pull, nodes push each other away, and all drift inwards.
// Nothing is random, so one graph always has one picture.

const ROUNDS = 160;
const EXACT_ROUNDS = 12;
const SAMPLE = 200;
const SPACING = 30;
const GRAVITY = 0.03;
const MOST_STRETCH = 1.8;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

// With a `stride` above 1 only some pairs push, harder, and other pairs in the next round.
function repel({ x, y, dx, dy, mass }, stride, round) {
  const strength = stride * SPACING;
  const softening = stride * stride;
  for (let a = 0; a < x.length; a++) {
    // This loop is most of the layout's time, so all that belongs to `a` is kept in variables.
    const ownX = x[a];
    const ownY = y[a];
    const ownMass = mass[a];
    let pushX = 0;
    let pushY = 0;
    for (let b = (a + round) % stride; b < a; b += stride) {
      const apartX = ownX - x[b];
      const apartY = ownY - y[b];
      const force = strength / (apartX * apartX + apartY * apartY + softening);
      pushX += apartX * force * mass[b];
      pushY += apartY * force * mass[b];
      dx[b] -= apartX * force * ownMass;
      dy[b] -= apartY * force * ownMass;
    }
    dx[a] += pushX;
    dy[a] += pushY;
  }
}

// A link pulls less between two busy blogs, or a dense community would fall into one point.
function attract({ x, y, dx, dy, degree, ends }) {
  for (let end = 0; end < ends.length; end += 2) {
    const a = ends[end];
    const b = ends[end + 1];
    const apartX = x[a] - x[b];
    const apartY = y[a] - y[b];
    const stretch = 1 - SPACING / Math.max(Math.sqrt(apartX ** 2 + apartY ** 2), SPACING);
    const pull = (0.25 * stretch) / Math.sqrt(degree[a] * degree[b]);
    dx[a] -= apartX * pull;
    dy[a] -= apartY * pull;
    dx[b] += apartX * pull;
    dy[b] += apartY * pull;
  }
}

// The pull inwards is weaker along the frame's longer side.
function move({ x, y, dx, dy }, heat, aspect) {
  for (let node = 0; node < x.length; node++) {
    dx[node] -= (x[node] * GRAVITY) / aspect;
    dy[node] -= y[node] * GRAVITY * aspect;
    x[node] += dx[node] * heat;
    y[node] += dy[node] * heat;
    dx[node] *= 0.6;
    dy[node] *= 0.6;
  }
}

// A blog of high authority is drawn large, so it has more mass, which clears room around it.
function start(authorities, edges) {
  const column = (value) => Float64Array.from(authorities, (_, node) => value(node));
  const spiral = (turn) => column((node) => SPACING * Math.sqrt(node) * turn(node * GOLDEN_ANGLE));
  const mean = authorities.reduce((sum, authority) => sum + authority, 0) / authorities.length;
  const mass = column((node) => 0.5 + 0.5 * (authorities[node] / (mean || 1)) ** 0.75);
  const [dx, dy, degree] = [0, 0, 0].map((zero) => column(() => zero));
  const ends = Int32Array.from(edges.flat());
  for (const node of ends) degree[node]++;
  return { x: spiral(Math.cos), y: spiral(Math.sin), dx, dy, mass, degree, ends };
}

function stretchToFrame({ x, y }, aspect) {
  const extent = (values) => Math.max(...values) - Math.min(...values) + SPACING;
  const wanted = (aspect * extent(y)) / extent(x);
  const factor = Math.min(Math.max(wanted, 1 / MOST_STRETCH), MOST_STRETCH);
  return { x: x.map((value) => value * factor), y };
}

onmessage = ({ data: { authorities, edges, aspect } }) => {
  const state = start(authorities, edges);
  for (let round = 0; round < ROUNDS; round++) {
    const isExact = round >= ROUNDS - EXACT_ROUNDS;
    repel(state, isExact ? 1 : Math.ceil(authorities.length / SAMPLE), round);
    attract(state);
    move(state, 1.5 * (1 - round / ROUNDS), aspect ** 0.4);
  }
  postMessage(stretchToFrame(state, aspect));
};
