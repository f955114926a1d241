// The controls, picture and sentence of one explorer, in a notebook and on the web alike.
// It knows no mathematics. Values are texts, as Python wrote them.
class ExplorerView {
  // `ask(changes)` is called with the values that the learner wants, by the controls' names.
  constructor(root, ask) {
    this.root = root;
    this.rows = new Map();
    this.onlyMarked = false; // Whether the other controls are locked during a thing to try.
    this.isCodeCurrent = true; // While Python is at work, a promise of whether it will be.
    for (const element of root.querySelectorAll(".cov-control")) {
      const name = element.dataset.name;
      const row = {
        element,
        stops: JSON.parse(element.dataset.stops),
        when: Object.entries(JSON.parse(element.dataset.when)),
        input: element.querySelector("[type=range], select"),
        field: element.querySelector(".cov-value"),
      };
      this.rows.set(name, row);
      row.input.addEventListener("input", () => {
        const value = row.field ? row.stops[row.input.value] : row.input.value;
        this.setControl(row, value);
        ask({ [name]: value });
      });
      row.field?.addEventListener("input", () => { row.typing = true; });
      row.field?.addEventListener("blur", () => { row.typing = false; });
      const submit = () => {
        row.typing = false;
        ask({ [name]: row.field.value });
      };
      row.field?.addEventListener("change", () => { if (row.typing) submit(); });
      // With Shift or Ctrl too, Enter submits the number. Running the cell would start afresh.
      row.field?.addEventListener("keydown", (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        event.stopPropagation();
        submit();
      });
    }
    this.part("copy").addEventListener("click", () => this.copy());
    // The browser shows only the control that Tab reaches. Bring its picture and sentence too.
    this.part("controls").addEventListener("keyup", (event) => {
      if (event.key === "Tab") this.reveal(event.target);
    });
    // A longer sentence takes room from the controls. The one in focus must stay in sight.
    new ResizeObserver(([{ target: box }]) => {
      const row = box.querySelector(".cov-control:focus-within");
      if (!row) return;
      const below = row.getBoundingClientRect().bottom - box.getBoundingClientRect().bottom;
      if (below > 0) box.scrollTop += below;
    }).observe(this.part("controls"));
    for (const button of root.querySelectorAll("[data-start]")) {
      button.addEventListener("click", () => {
        const start = JSON.parse(button.dataset.start);
        this.mark(button);
        this.setControls(start);
        ask(start);
        this.reveal(this.rows.get(button.dataset.move).input);
      });
    }
  }

  part(name) {
    return this.root.querySelector(`.cov-${name}`);
  }

  // Show which thing to try is under way, and which control it moves.
  mark(button) {
    for (const other of this.root.querySelectorAll("[data-start]")) {
      other.setAttribute("aria-current", other === button);
    }
    for (const [name, row] of this.rows) {
      row.element.classList.toggle("cov-marked", name === button.dataset.move);
      row.input.disabled = this.onlyMarked && name !== button.dataset.move;
    }
  }

  reveal(input) {
    input.focus({ preventScroll: true });
    for (const part of [input.parentElement, this.part("stage")]) {
      part.scrollIntoView({ block: "nearest", behavior: "instant" });
    }
  }

  setControl(row, value) {
    if (!row.field) {
      row.input.value = value;
      return;
    }
    // A typed number may lie between the stops: the handle then goes to the nearest one.
    const gaps = row.stops.map((stop) => Math.abs(stop - value));
    row.input.value = gaps.indexOf(Math.min(...gaps));
    row.input.setAttribute("aria-valuetext", value);
    if (!row.typing && row.field.value !== value) row.field.value = value;
  }

  setControls(values) {
    for (const [name, row] of this.rows) {
      this.setControl(row, values[name]);
      row.element.hidden = !row.when.every(([other, wanted]) => wanted.includes(values[other]));
    }
  }

  show({ source, sentence, code }) {
    this.part("picture").src = source;
    this.part("sentence").textContent = sentence;
    this.part("code").textContent = code;
    this.part("listing").hidden = !code;
    this.part("copy").textContent = "Copy";
  }

  // Busy means that the controls stand at a setting whose answer has not come yet.
  setBusy(isBusy) {
    this.root.setAttribute("aria-busy", isBusy);
  }

  // A click on the button also submits a number that was being typed. Its code must come first.
  async copy() {
    this.part("copy").textContent = "Waiting for Python";
    const isCurrent = await this.isCodeCurrent;
    this.part("copy").textContent = "Not copied";
    if (!isCurrent) return;
    try {
      await navigator.clipboard.writeText(this.part("code").textContent);
      this.part("copy").textContent = "Copied";
    } catch { // A browser keeps its clipboard from some pages, such as those on plain http.
      getSelection().selectAllChildren(this.part("code"));
      this.part("copy").textContent = "Selected: now copy it";
    }
  }

  refuse(message) {
    this.part("refusal").textContent = message;
  }
}
