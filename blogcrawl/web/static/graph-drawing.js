// The graph as SVG. Nodes come by falling authority, which decides what is shown when not all fits.

const TONES = { seed: "amber", kept: "good", pruned: "calm", scouted: "blue" };
const MOST_EDGES = 2000;
const PIXELS_A_LABEL = 15000;
const LABEL = { letters: 26, letterWidth: 6.4, height: 22 };

const byId = (id) => document.getElementById(id);

function create(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function lines(pairs) {
  return pairs.map(([a, b]) => `M${a.x} ${a.y}L${b.x} ${b.y}`).join("");
}

// In a large graph each blog keeps its shortest links, which show its community without a haze.
function clearestEdges(nodes) {
  const each = Math.max(Math.floor(MOST_EDGES / nodes.length), 1);
  return nodes.flatMap((node) => {
    const distance = (other) => Math.hypot(node.x - other.x, node.y - other.y);
    const nearest = [...node.neighbours].sort((a, b) => distance(a) - distance(b));
    return nearest.slice(0, each).map((other) => [node, other]);
  });
}

export function drawGraph(svg, nodes) {
  for (const node of nodes) {
    const href = `${svg.dataset.blogPage}?${new URLSearchParams({ key: node.key })}`;
    const title = `${node.name}: ${node.kind}, authority ${node.authority.toFixed(4)}`;
    node.circle = create("circle", { cx: node.x, cy: node.y });
    node.link = create(
      "a",
      { href, class: TONES[node.kind] },
      create("title", {}, title),
      node.circle,
    );
  }
  const edges = clearestEdges(nodes);
  byId("nodes").replaceChildren(...nodes.map((node) => node.link));
  byId("edges").setAttribute("d", lines(edges));
  svg.style.setProperty("--edge-opacity", edges.length > 1000 ? 0.14 : 0.3);
}

export function drawView(svg, nodes, camera) {
  byId("scene").setAttribute(
    "transform",
    `translate(${camera.x} ${camera.y}) scale(${camera.scale})`,
  );
  const area = svg.clientWidth * svg.clientHeight;
  const room = Math.sqrt(area / nodes.length) * (camera.scale / camera.fittedScale) ** 0.6;
  const [smallest, largest] = [Math.min(room / 9, 5) + 0.5, Math.min(room / 5 + 6, 24)];
  for (const node of nodes) {
    const share = node.authority / (nodes[0].authority || 1);
    node.radius = smallest + (largest - smallest) * Math.sqrt(share);
    node.circle.setAttribute("r", node.radius / camera.scale);
  }
}

// `picked` stand out from the rest; `centre` is the node whose links are traced, if any.
export function drawPicked(nodes, picked, centre) {
  const chosen = new Set(picked);
  byId("nodes").classList.toggle("picking", Boolean(picked));
  for (const node of nodes) node.link.classList.toggle("picked", chosen.has(node));
  const links = [...(centre?.neighbours ?? [])].map((other) => [centre, other]);
  byId("near-edges").setAttribute("d", lines(links));
}

// The places where a node's name could stand, below it and above it; none if it is out of view.
function placesFor(node, camera, { width, height }) {
  const [middle, level] = camera.project(node);
  if (middle < 0 || middle > width || level < 0 || level > height) return [];
  const name =
    node.name.length > LABEL.letters ? `${node.name.slice(0, LABEL.letters)}…` : node.name;
  const half = (name.length * LABEL.letterWidth) / 2 + 4;
  const x = Math.min(Math.max(middle, half), width - half);
  return [level + node.radius + 13, level - node.radius - 5].map((y) => ({ x, y, half, name }));
}

function overlap(a, b) {
  return Math.abs(a.y - b.y) < LABEL.height && Math.abs(a.x - b.x) < a.half + b.half;
}

// Names for as many of `nodes` as are in view and leave each other room.
export function drawLabels(svg, nodes, camera) {
  const frame = svg.getBoundingClientRect();
  const placed = [];
  for (const node of nodes) {
    if (placed.length > (frame.width * frame.height) / PIXELS_A_LABEL) break;
    const isFree = (place) => !placed.some((other) => overlap(place, other));
    const place = placesFor(node, camera, frame).find(isFree);
    if (place) placed.push({ ...place, tone: TONES[node.kind] });
  }
  const labels = placed.map(({ x, y, name, tone }) => create("text", { x, y, class: tone }, name));
  byId("labels").replaceChildren(...labels);
}
