// Follow each notebook that JupyterLab or Notebook opens.
import { source, tags } from "./cells.js";
import { showNotices } from "./notices.js";
import { previews } from "./previews.js";
import { askQuestions } from "./questions.js";
import { Starter } from "./starter.js";
import { statements } from "./statements.js";
import { followWork } from "./work.js";

const PHONE = 760; // pixels; in less room the file browser leaves none for a chapter

for (const name of ["reading.css", "chapter.css"]) {
  const href = new URL(name, import.meta.url).href;
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
}

/** Other notebooks keep Jupyter's own look. @param {any} cell */
const ofTheCourse = (cell) =>
  tags(cell).some((tag) => ["predict", "definition"].includes(tag)) ||
  /^(from|import) rademacher|\]\(\d\d_\w+\.ipynb/m.test(source(cell));

/** @param {HTMLElement} node @returns {Promise<void>} */
const visible = (node) =>
  new Promise((resolve) => {
    const size = new ResizeObserver(() => node.clientWidth && resolve(size.disconnect()));
    size.observe(node);
  });

/**
 * @param {string} base The address of the package's server extension.
 * @param {any} app
 * @param {any} tracker JupyterLab's INotebookTracker.
 * @param {any} lab The exports of JupyterLab's apputils, notebook, cells and services packages.
 */
export function activate(base, app, tracker, lab) {
  const autosaves = () => app.commands.isToggled("docmanager:toggle-autosave");
  const makeRoom = () => innerWidth < PHONE && app.shell.collapseLeft();
  // JupyterLab would take Enter and Space from a focused option, button or link.
  addEventListener("focusin", ({ target }) => {
    const ours = ".predict summary, .prediction-button, .cell-notice button, .chapter a";
    if (target instanceof Element && target.matches(ours))
      target.setAttribute("data-lm-suppress-shortcuts", "true");
  });

  /** @param {any} panel */
  async function follow(panel) {
    await panel.context.ready;
    const predictions = askQuestions(panel, autosaves);
    if (panel.content.widgets.some(ofTheCourse)) {
      panel.addClass("chapter");
      previews(panel.node, statements(panel, app.serviceManager.contents));
      app.restored.then(makeRoom);
    }
    const starter = new Starter(panel, base, lab, () => showNotices(starter, predictions));
    // Chapters in the other tabs would keep the one in view waiting.
    if (!panel.isVisible) await visible(panel.node);
    await starter.startOwnCells();
  }

  /** JupyterLab would ask for the kernel only five round trips later. @param {any} panel */
  function prepare({ context, sessionContext }) {
    if (sessionContext.kernelPreference.shouldStart === false) return;
    const { makeRequest, makeSettings } = lab.ServerConnection;
    const path = context.localPath.split("/").map(encodeURIComponent).join("/");
    makeRequest(`${base}prepare/${path}`, { method: "POST" }, makeSettings()).catch(console.warn);
  }
  // Not for the tabs that come back with the page, whose imports would delay the one in view.
  app.restored.then(() =>
    tracker.widgetAdded.connect((/** @type {unknown} */ _, /** @type {any} */ panel) =>
      prepare(panel),
    ),
  );
  followWork(base, app, tracker, lab);
  tracker.forEach(follow);
  tracker.widgetAdded.connect((/** @type {unknown} */ _, /** @type {any} */ panel) =>
    follow(panel),
  );
}
