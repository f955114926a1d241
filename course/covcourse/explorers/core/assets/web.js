// An explorer on a static page: it shows frames that Python recorded. It follows view.js.
// Each frames.js calls this function, and its script element stands beside its explorer.
function playExplorer({ small, opening, frames }) {
  const script = document.currentScript;
  const root = script.parentElement.querySelector(".cov-explorer");
  const view = new ExplorerView(root, ask);
  const pictures = new Map();
  let wanted = opening; // Where the controls stand.
  let shown = opening; // What the picture shows, which lags while a frame loads.

  const frameAt = (values) => frames[[...view.rows.keys()].map((name) => values[name]).join("|")];
  const address = (frame) => new URL(frame.file, script.src).href;

  function load(frame) {
    if (!pictures.has(frame.file)) {
      const image = new Image();
      pictures.set(frame.file, new Promise((resolve, reject) => {
        image.onload = () => resolve(image);
        image.onerror = () => reject(pictures.delete(frame.file));
        image.src = address(frame);
      }));
    }
    return pictures.get(frame.file);
  }

  // Fetch the frames along one control, nearest first, as soon as it is approached.
  function prepare(name) {
    const { stops, input } = view.rows.get(name);
    if (input.disabled) return;
    const gap = (stop) => Math.abs(stops.indexOf(stop) - stops.indexOf(wanted[name]));
    for (const stop of [...stops].sort((one, other) => gap(one) - gap(other))) {
      const frame = frameAt({ ...wanted, [name]: stop });
      if (frame?.file) load(frame).catch(() => {}); // If it is ever wanted, `ask` tries again.
    }
  }

  function settle(values, refusal) {
    wanted = values;
    view.setControls(values);
    view.refuse(refusal);
  }

  async function ask(changes) {
    const values = { ...wanted, ...changes };
    const frame = frameAt(values);
    if (frame.refusal) return settle(wanted, frame.refusal);
    settle(values, "");
    try {
      await load(frame);
    } catch {
      if (values === wanted) settle(shown, "That picture did not load. Try again.");
      return;
    }
    if (values !== wanted) return;
    shown = values;
    view.show({ ...frame, source: address(frame) });
  }

  for (const [name, row] of view.rows) {
    row.input.addEventListener("focus", () => prepare(name));
    row.input.addEventListener("pointerenter", () => prepare(name));
  }
  view.onlyMarked = !small;
  if (!small) view.mark(root.querySelector("[data-start]"));
  view.setControls(opening);
  view.show({ ...frameAt(opening), source: address(frameAt(opening)) });
}
