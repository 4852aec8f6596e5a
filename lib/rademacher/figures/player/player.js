// A live figure: controls, a picture and its sentence. It knows nothing of where frames come from.
import { FIELDS, withinReach } from "./controls.js";
import { button, element } from "./dom.js";
import { Handles } from "./handles.js";
import { Picture } from "./picture.js";
import { Store } from "./store.js";

const PHONE = 540; // pixels; in less room the panels are stacked

/**
 * Show a figure in `host`.
 * @param {HTMLElement} host
 * @param {Description} description
 * @param {Source} source
 * @param {{first?: Batch & {states: State[]}, state?: State, changed?: (state: State) => void,
 *   buttons?: HTMLElement[], notes?: HTMLElement[]}} options
 */
export function mount(
  host,
  { name: figure, controls },
  source,
  { first, state: start, changed, buttons = [], notes = [] } = {},
) {
  const defaults = Object.fromEntries(controls.map((control) => [control.name, control.default]));
  let state = { ...defaults, ...start };
  /** @type {Frame | undefined} */
  let exact;
  /** @type {Frame[]} Frames for places that the reader has already left, oldest first. */
  let late = [];
  let [fading, showing] = [0, 0];
  const store = new Store(source, controls, arrived);
  const picture = new Picture();

  /** @param {Control} control */
  const line = (control, values = withinReach(control, state[control.name])) =>
    values.map((value) => ({ ...state, [control.name]: value }));
  /** @type {Actions} */
  const actions = {
    state: () => state,
    drawn: () => exact !== undefined,
    prepare: (control, values) => store.ahead(line(control, values)),
    set(name, value, next) {
      go({ ...state, [name]: value });
      changed?.(state);
      for (const control of controls) if (control.name === name) actions.prepare(control, next);
    },
  };

  const fields = controls.map((control) => FIELDS[control.kind](control, actions));
  const handles = controls.map(
    (control, i) => new Handles(control, picture, actions, fields[i].node),
  );
  fields.forEach(({ node }, i) => {
    for (const type of ["pointerenter", "focusin"])
      node.addEventListener(type, () => actions.prepare(controls[i]));
  });
  const reset = button("Reset", () => {
    go(defaults);
    changed?.(state);
  });
  /** @param {Control["kind"][]} kinds */
  const nodes = (...kinds) =>
    fields.filter((_, i) => kinds.includes(controls[i].kind)).map(({ node }) => node);
  const sentence = element("div", { class: "sentence", role: "status" });
  const root = element(
    "div",
    {
      class: "live-figure",
      role: "group",
      "aria-label": figure.replaceAll("_", " "),
      "data-figure": figure,
      tabindex: "-1",
    },
    element("div", { class: "sliders" }, ...nodes("slider")),
    element(
      "div",
      { class: "buttons" },
      ...nodes("choice", "switch", "signs", "points", "presets"),
    ),
    picture.node,
    element(
      "div",
      { class: "foot" },
      sentence,
      ...nodes("seed"),
      ...(controls.length ? [reset] : []),
      ...buttons,
    ),
    ...notes,
  );

  /** @param {State} wanted */
  function go(wanted) {
    const from = state;
    state = wanted;
    fields.forEach((field, i) => field.show(state[controls[i].name]));
    if (store.key(state) !== store.key(from)) store.forgetFailures();
    draw();
  }

  /** Replies come in bunches, so late ones are shown one to a screen frame. @param {Frame} [frame] */
  function arrived(frame) {
    if (frame) late = [...late.slice(-2), frame];
    draw();
    if (late.length && !showing) showing = requestAnimationFrame(showLate);
  }

  function showLate() {
    draw(late.shift());
    showing = late.length && requestAnimationFrame(showLate);
  }

  /** Show the frame for the controls or, while that is on its way, one from just before. @param {Frame} [before] */
  function draw(before) {
    exact = store.want(state);
    if (exact) late = [];
    const frame = exact ?? before;
    if (root.ariaBusy !== `${!exact}`) root.setAttribute("aria-busy", `${!exact}`);
    // A picture fades when it is out of date and nothing newer has come for a while.
    if (frame) {
      clearTimeout(fading);
      fading = 0;
      root.classList.toggle("stale", false);
    }
    if (!exact) fading ||= window.setTimeout(() => root.classList.add("stale"), 600);
    if (frame && frame !== picture.frame) {
      picture.show(frame, store.backgrounds[frame.background]);
      sentence.textContent = frame.text;
      sentence.classList.toggle("failed", !!frame.failed);
    }
    for (const each of handles) each.show();
  }

  let width = 0;
  const sizes = new ResizeObserver(() => {
    if (!root.clientWidth) return;
    // The sentence keeps the greatest height that it has needed, so the page does not jump.
    sentence.style.minHeight = root.clientWidth === width ? `${sentence.offsetHeight}px` : "";
    width = root.clientWidth;
    if (store.narrow === width < PHONE) return;
    store.narrow = width < PHONE;
    go(state);
  });
  const view = new IntersectionObserver((entries) => {
    store.ahead(entries.at(-1)?.isIntersecting ? controls.flatMap((each) => line(each)) : []);
  });

  root.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      root.focus({ preventScroll: true });
      root.blur();
      root.parentElement
        ?.closest(/** @type {"div"} */ ("[tabindex]"))
        ?.focus({ preventScroll: true });
    }
    // Page keys are left for a presenter's remote, and chords for the application.
    if (event.key.startsWith("Page") && event.target instanceof HTMLInputElement)
      event.preventDefault();
    if (!event.key.startsWith("Page") && !event.ctrlKey && !event.metaKey) event.stopPropagation();
  });

  // On a slide, the keys go back to the presenter once the pointer has done its work.
  const letGo = () => {
    const field = document.activeElement;
    if (root.closest(".reveal > .slides") && root.contains(field) && !field?.matches("[type=text]"))
      /** @type {HTMLElement} */ (field).blur();
  };
  root.addEventListener("pointerup", () => setTimeout(letGo));
  root.addEventListener("click", (event) => {
    if (!event.detail) return;
    letGo(); // at once, since a busy page hears a key before it runs a timer
    setTimeout(letGo); // a label focuses its field only after the click
  });

  if (first) store.add(first.states, first, false);
  host.append(root);
  go(state);
  [root, sentence].forEach((node) => sizes.observe(node));
  view.observe(root);
  return {
    root,
    state: actions.state,
    /** @param {State} values */
    set: (values) => go({ ...state, ...values }),
    close() {
      sizes.disconnect();
      view.disconnect();
      store.ahead([]);
      root.remove();
    },
  };
}
