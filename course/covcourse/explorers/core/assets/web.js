// An explorer on a static page: it shows frames that Python recorded. It follows view.js.
// Each frames.js calls this function, and its script element stands beside its explorer.
function playExplorer({ small, opening, frames }) {
  const script = document.currentScript;
  const root = script.parentElement.querySelector(".cov-explorer");
  const view = new ExplorerView(root, ask);
  const picture = view.part("picture");
  const panels = panelsBeside(picture);
  const fetcher = new FrameFetcher(script.src, arrived);
  let wanted = opening; // Where the controls stand.
  let shown = opening; // The last setting whose picture was on show.

  const frameAt = (values) => frames[[...view.rows.keys()].map((name) => values[name]).join("|")];

  // The sentence follows the controls at once. Until its picture is there, none is on show.
  function settle(values, refusal = "") {
    const frame = frameAt((wanted = values));
    view.setControls(values);
    view.refuse(refusal);
    view.show({ ...frame, source: fetcher.has(frame) ? fetcher.address(frame) : picture.src });
    fetcher.want(frame);
    uncover();
  }

  function uncover() {
    const frame = frameAt(wanted);
    const isThere = picture.src === fetcher.address(frame) && picture.complete && picture.naturalWidth > 0;
    view.setBusy(!isThere);
    if (!isThere) return;
    shown = wanted;
    paintPanels(panels, picture, frame);
  }

  function arrived(frame, isWhole) {
    if (frame !== frameAt(wanted)) return;
    if (isWhole) settle(wanted, view.part("refusal").textContent);
    else if (frame !== frameAt(shown)) settle(shown, "That picture did not load. Try again.");
    else view.refuse("The picture did not load. Move a control to try again.");
  }

  function ask(changes) {
    const values = { ...wanted, ...changes };
    const { refusal } = frameAt(values);
    settle(refusal ? wanted : values, refusal);
    const [name, ...others] = Object.keys(changes);
    if (!others.length) prepare(name);
  }

  // Fetch the frames along one control, nearest first, as soon as it is approached.
  function prepare(name) {
    const { stops, input } = view.rows.get(name);
    if (input.disabled) return;
    const gap = (stop) => Math.abs(stops.indexOf(stop) - stops.indexOf(wanted[name]));
    const nearest = [...stops].sort((one, other) => gap(one) - gap(other));
    fetcher.plan(nearest.map((stop) => frameAt({ ...wanted, [name]: stop })).filter((frame) => frame?.file));
  }

  for (const [name, row] of view.rows) {
    row.input.addEventListener("focus", () => prepare(name));
    row.input.addEventListener("pointerenter", () => prepare(name));
  }
  picture.addEventListener("load", uncover);
  window.addEventListener("resize", uncover); // A phone may be turned.
  view.onlyMarked = !small;
  if (!small) view.mark(root.querySelector("[data-start]"));
  settle(opening);
  script.parentElement.classList.remove("cov-waiting");
}

// Fetches a few pictures at a time. So the one that is wanted never waits behind a long queue.
class FrameFetcher {
  constructor(base, arrived) {
    Object.assign(this, { base, arrived, planned: [], underWay: new Set() });
    this.images = new Map(); // Holding an image keeps it in the browser's memory.
  }

  address(frame) {
    return new URL(frame.file, this.base).href;
  }

  has(frame) {
    return this.images.has(frame);
  }

  want(frame) {
    this.wanted = frame;
    this.advance();
  }

  plan(frames) {
    this.planned = frames;
    this.advance();
  }

  advance() {
    if (this.wanted && this.underWay.size < 5) {
      this.fetch(this.wanted);
      this.wanted = null;
    }
    while (this.planned.length && this.underWay.size < 3) this.fetch(this.planned.shift());
  }

  fetch(frame) {
    if (this.has(frame) || this.underWay.has(frame)) return;
    this.underWay.add(frame);
    const image = new Image();
    image.onload = image.onerror = ({ type }) => {
      this.underWay.delete(frame);
      if (type === "load") this.images.set(frame, image);
      this.arrived(frame, type === "load");
      this.advance();
    };
    image.src = this.address(frame);
  }
}

// On a phone, web.css shows this canvas in the picture's place.
function panelsBeside(picture) {
  const canvas = document.createElement("canvas");
  canvas.className = "cov-picture cov-panels";
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", picture.alt);
  picture.after(canvas);
  return canvas;
}

// Put the last panel, which starts at `cut`, below the others, so that all of them are larger.
// The first `head` rows of pixels hold a legend for all panels, and stay on top.
function paintPanels(canvas, picture, { cut, head }) {
  if (!canvas.getClientRects().length) return;
  const { naturalWidth: width, naturalHeight: height } = picture;
  const pieces = [[0, 0, width, head], [0, head, cut, height - head], [cut, head, width - cut, height - head]]
    .filter(([, , wide, high]) => wide && high);
  canvas.width = Math.max(cut, width - cut, head && (2 * width) / 3);
  canvas.height = pieces.reduce((sum, [, , , high]) => sum + high, 0);
  const pen = canvas.getContext("2d");
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  for (const [left, top, wide, high] of pieces) {
    pen.drawImage(picture, left, top, wide, high, Math.round((canvas.width - wide) / 2), 0, wide, high);
    pen.translate(0, high);
  }
}
