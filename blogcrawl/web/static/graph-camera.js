// Which part of the graph is in view, and moving it by pointer, wheel and keys.

const MARGIN = { x: 48, y: 68 };
const CLOSEST_FIT = 7;
const DRAG_PIXELS = 4;
const ARROWS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  fittedScale = 1;

  constructor(svg, onChange) {
    this.svg = svg;
    this.onChange = onChange;
    svg.addEventListener("pointerdown", (event) => this.#drag(event));
    svg.addEventListener("dragstart", (event) => event.preventDefault());
    svg.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    svg.addEventListener("keydown", (event) => this.#key(event));
  }

  // What the controls and the names along the edges leave of the frame.
  get room() {
    const { clientWidth, clientHeight } = this.svg;
    return {
      width: Math.max(clientWidth - 2 * MARGIN.x, 1),
      height: Math.max(clientHeight - 2 * MARGIN.y, 1),
    };
  }

  project(node) {
    return [node.x * this.scale + this.x, node.y * this.scale + this.y];
  }

  fit(nodes) {
    const [xs, ys] = [nodes.map((node) => node.x), nodes.map((node) => node.y)];
    const [left, right] = [Math.min(...xs), Math.max(...xs)];
    const [top, bottom] = [Math.min(...ys), Math.max(...ys)];
    const across = this.room.width / (right - left);
    const down = this.room.height / (bottom - top);
    this.scale = this.fittedScale = Math.min(across, down, CLOSEST_FIT);
    this.centre({ x: (left + right) / 2, y: (top + bottom) / 2 });
  }

  centre(point) {
    const [x, y] = this.project(point);
    this.#pan(this.svg.clientWidth / 2 - x, this.svg.clientHeight / 2 - y);
  }

  zoom(factor, x = this.svg.clientWidth / 2, y = this.svg.clientHeight / 2) {
    const scale = Math.min(
      Math.max(this.scale * factor, this.fittedScale / 2),
      this.fittedScale * 40,
    );
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.#pan((this.x - x) * growth, (this.y - y) * growth);
  }

  #pan(x, y) {
    this.x += x;
    this.y += y;
    this.onChange();
  }

  #drag(start) {
    const done = new AbortController();
    let last = start;
    const follow = (event) => {
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (event.pointerId !== start.pointerId) return;
      if (last === start && Math.hypot(x, y) < DRAG_PIXELS) return;
      this.svg.setPointerCapture(event.pointerId); // from here on it is no click on a node
      last = event;
      this.#pan(x, y);
    };
    addEventListener("pointermove", follow, { signal: done.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => done.abort(), { signal: done.signal });
    }
  }

  #wheel(event) {
    event.preventDefault();
    const frame = this.svg.getBoundingClientRect();
    this.zoom(Math.exp(-event.deltaY / 400), event.clientX - frame.left, event.clientY - frame.top);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) this.#pan(...ARROWS[event.key]);
    else if (event.key === "+" || event.key === "-") this.zoom(event.key === "+" ? 1.5 : 1 / 1.5);
    else return;
    event.preventDefault();
  }
}
