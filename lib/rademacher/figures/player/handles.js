// Controls that lie on the picture. A handle follows the pointer at once, and the frame follows it.
import { flipped, written } from "./controls.js";
import { button, clamp, closest, element } from "./dom.js";
import { Picture } from "./picture.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FEW = 150; // places; if a point has no more, their frames are fetched ahead, as a slider's are

/** The handles of one control. */
export class Handles {
  /** @type {HTMLElement[]} */ nodes = [];

  /** @param {Control} control @param {Picture} picture @param {Actions} actions @param {HTMLElement} field */
  constructor(control, picture, actions, field) {
    this.control = control;
    this.picture = picture;
    this.actions = actions;
    this.field = field;
    if (control.kind !== "points" || control.count[0] === control.count[1]) return;
    field.append(
      button("Add a point", () => this.add(this.emptyPlace())),
      button("Remove one", () => this.remove(this.value.length - 1)),
    );
    picture.node.addEventListener("click", (event) => {
      if (!picture.background || !(event.target instanceof SVGElement)) return;
      const { at, inside } = picture.point(control.panel, picture.pointer(event));
      if (inside) this.add(at);
    });
  }

  get value() {
    return this.actions.state()[this.control.name];
  }

  set value(value) {
    this.actions.set(this.control.name, value);
  }

  /** @returns {Frame["handles"][string] | undefined} */
  get places() {
    const { kind, name, panel } = this.control;
    if (kind === "points") return { panel, at: this.value, along: "x" };
    if (kind === "presets") return undefined;
    const found = this.picture.frame?.handles?.[name];
    if (kind !== "slider" || !found) return found;
    return {
      ...found,
      at: found.at.map(([x, y]) => (found.along === "x" ? [this.value, y] : [x, this.value])),
    };
  }

  show() {
    if (!this.picture.background) return;
    const { panel, at } = this.places ?? { panel: 0, at: [] };
    while (this.nodes.length > at.length) {
      const last = this.nodes.pop();
      if (last === document.activeElement) this.nodes.at(-1)?.focus();
      last?.remove();
    }
    while (this.nodes.length < at.length)
      this.nodes.push(this.picture.node.appendChild(this.make(this.nodes.length)));
    if (this.picture.frame?.background) this.field.classList.toggle("handled", at.length > 0);
    const places = at.map((point) => this.picture.place(panel, point));
    // Handles in a close row shrink, so that none covers its neighbour.
    const [width, height] = this.picture.background.size;
    const gaps = places
      .slice(1)
      .map(([x, y], i) => Math.hypot(x - places[i][0], ((y - places[i][1]) * height) / width));
    const room = this.control.kind === "points" ? 1 : Math.min(1, ...gaps);
    this.nodes.forEach((node, i) => {
      node.style.cssText = `left: ${100 * places[i][0]}%; top: ${100 * places[i][1]}%; max-width: max(12px, ${100 * room}%)`;
      node.setAttribute("aria-label", `${this.control.label}: ${this.describe(i)}`);
    });
  }

  /** @param {number} i */
  describe(i) {
    const { control, value } = this;
    if (control.kind === "slider") return `${written(control, value)}. Arrow keys move it.`;
    if (control.kind === "signs") return `${i + 1} is ${control.symbols[+(value[i] < 0)]}`;
    if (control.kind !== "points")
      return control.kind === "choice" ? control.names[i] : value ? "on" : "off";
    const [x, y, sign] = value[i];
    return `point ${i + 1} at ${x}, ${y}${sign ? `, sign ${sign}` : ""}. Arrow keys move it.`;
  }

  /** @param {number} i */
  make(i) {
    const moves = ["points", "slider"].includes(this.control.kind);
    const node = element("button", { type: "button", class: moves ? "handle moves" : "handle" });
    /** @type {{x: number, y: number, dragged: boolean} | undefined} */
    let grip;
    for (const type of ["pointerenter", "focus"])
      node.addEventListener(type, () => this.actions.prepare(this.control, this.reach(i)));
    node.addEventListener("click", (event) => {
      if (!(event.detail && grip?.dragged)) this.click(i);
    });
    if (!moves) return node;
    if (this.control.kind === "slider") node.classList.add("sliding", this.places?.along ?? "x");
    node.addEventListener("pointerdown", (event) => {
      grip = { x: event.clientX, y: event.clientY, dragged: false };
      node.setPointerCapture(event.pointerId);
    });
    node.addEventListener("pointermove", (event) => {
      if (!grip || !node.hasPointerCapture(event.pointerId)) return;
      grip.dragged ||= Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > 4;
      if (grip.dragged) this.move(i, this.picture.pointer(event));
    });
    node.addEventListener("dblclick", () => this.remove(i));
    node.addEventListener("keydown", (event) => {
      if (event.key in ARROWS) this.step(i, ARROWS[event.key]);
      else if (["Delete", "Backspace"].includes(event.key)) this.remove(i);
      else return;
      event.preventDefault();
    });
    return node;
  }

  /** @param {number} i */
  click(i) {
    const { kind, values } = this.control;
    if (kind === "signs") this.value = flipped(this.value, i);
    if (kind === "choice") this.value = values[i];
    if (kind === "switch") this.value = !this.value;
    if (kind === "points") this.value = this.value.with(i, flipped(this.value[i], 2));
  }

  /** @param {number} i @param {number[]} place */
  move(i, place) {
    const { kind, values } = this.control;
    const { panel, along } = this.places ?? { panel: 0, along: "x" };
    if (kind === "points") {
      const point = this.snap(this.picture.point(panel, place).at, this.value[i]);
      this.actions.set(this.control.name, this.value.with(i, point), this.reach(i));
    } else {
      const axis = +(along === "y");
      this.value =
        values[
          closest(
            values.map((value) => this.picture.place(panel, [value, value])[axis]),
            place[axis],
          )
        ];
    }
  }

  /** @param {number} i @param {number[]} arrow */
  step(i, [right, down]) {
    const { kind, values, panel } = this.control;
    if (kind === "slider") {
      this.value = values[clamp(closest(values, this.value) + right - down, 0, values.length - 1)];
      return;
    }
    const before = `${this.value[i]}`;
    const [x, y] = this.picture.place(panel, this.value[i]);
    // The shortest push that reaches another place on the grid.
    for (let push = 0.015; push < 0.5 && `${this.value[i]}` === before; push *= 1.4) {
      this.move(i, [x + right * push * 0.6, y + down * push * 1.4]);
    }
  }

  /** In steps, the least and the greatest place of a point on each axis. */
  get limits() {
    const { step, panel } = this.control;
    const { x, y } = /** @type {Background} */ (this.picture.background).panels[panel];
    return [x, y].map((scale) => [
      Math.ceil(Math.min(...scale) / step - 1e-6),
      Math.floor(Math.max(...scale) / step + 1e-6),
    ]);
  }

  /** The values that moving this point can give, nearest first, if there are few. @param {number} i */
  reach(i) {
    const { kind, step, along } = this.control;
    if (kind !== "points") return;
    const [old, [[left, right], [bottom, top]]] = [this.value[i], this.limits];
    const [wide, high] = [
      along === "y" ? 1 : right - left + 1,
      along === "x" ? 1 : top - bottom + 1,
    ];
    if (wide * high > FEW) return;
    const distance = (/** @type {number[]} */ [x, y]) => Math.hypot(x - old[0], y - old[1]);
    return Array.from({ length: wide * high }, (_, k) =>
      this.snap([(left + (k % wide)) * step, (bottom + Math.floor(k / wide)) * step], old),
    )
      .sort((a, b) => distance(a) - distance(b))
      .map((point) => this.value.with(i, point));
  }

  /** @param {number[]} point @param {number[]} old */
  snap(point, old) {
    const { step, along } = this.control;
    const rounded = this.limits.map(([low, high], axis) =>
      Number((clamp(Math.round(point[axis] / step), low, high) * step).toPrecision(10)),
    );
    return [
      along === "y" ? old[0] : rounded[0],
      along === "x" ? old[1] : rounded[1],
      ...old.slice(2),
    ];
  }

  /** @param {number[]} point */
  add(point) {
    const [first] = this.control.default;
    if (this.value.length < this.control.count[1])
      this.value = [...this.value, this.snap(point, first.length > 2 ? first.with(2, 1) : first)];
  }

  /** @param {number} i */
  remove(i) {
    const { kind, count } = this.control;
    if (kind === "points" && this.value.length > count[0]) this.value = this.value.toSpliced(i, 1);
  }

  /** Where a point added by keyboard goes: of some places in the panel, the least crowded. */
  emptyPlace() {
    const { x, y } = /** @type {Background} */ (this.picture.background).panels[this.control.panel];
    /** @param {number[]} scale @param {number} part */
    const inside = (scale, part) => scale[0] + part * (scale[scale.length - 1] - scale[0]);
    const parts = [0.2, 0.35, 0.5, 0.65, 0.8];
    const places = parts.flatMap((a) =>
      parts.map((b) => this.snap([inside(x, a), inside(y, b)], this.value[0])),
    );
    /** @type {number[][]} */
    const points = this.value;
    const room = places.map(([px, py]) =>
      Math.min(...points.map(([qx, qy]) => Math.hypot(px - qx, py - qy))),
    );
    return places[room.indexOf(Math.max(...room))];
  }
}
