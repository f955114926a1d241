// An explorer's link to Python. It follows view.js, in one module.
const PATIENCE = 4000; // Milliseconds without an answer, before the learner is told.
const SILENT = "Python has not answered. If it is not busy, choose Run → Run All Cells.";

function render({ model, el }) {
  el.innerHTML = model.get("html");
  const view = new ExplorerView(el.firstElementChild, ask);
  let wanted = null; // Moves made while Python is at work go to it together, afterwards.
  let request = null;
  let timer;
  let settle; // Ends the wait for the code, and says whether the last move was accepted.

  function ask(changes) {
    wanted = { ...wanted, ...changes };
    if (request) return;
    view.isCodeCurrent = new Promise((resolve) => { settle = resolve; });
    send();
  }

  function send() {
    request = { id: String(Math.random()), changes: wanted };
    wanted = null;
    view.setBusy(true);
    clearTimeout(timer);
    timer = setTimeout(() => {
      view.setBusy(false); // A screen reader may hold back an alert from a part that is busy.
      view.refuse(SILENT);
    }, PATIENCE);
    model.send(request);
  }

  function draw() {
    const frame = model.get("frame");
    view.show(frame);
    view.refuse(frame.refusal);
    if (frame.answers === request?.id) {
      request = null;
      if (wanted) send();
    }
    if (request) return;
    view.setControls(frame.values);
    view.setBusy(false);
    clearTimeout(timer);
    settle?.(!frame.refusal);
    view.isCodeCurrent = true;
  }

  // Keys belong to the control in focus: to the notebook, "x" means cut the cell.
  el.addEventListener("keydown", (event) => {
    const runs = event.shiftKey && event.key === "Enter";
    if (!(event.ctrlKey || event.metaKey || event.key === "Escape" || runs)) event.stopPropagation();
  });
  model.on("change:frame", draw);
  draw();
}

export default { render };
