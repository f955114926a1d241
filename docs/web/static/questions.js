// Questions that check themselves. Every verdict on a well-formed answer comes from the bank.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const wrong = (message) => ({ status: "wrong", message });

  function judge(question, text) {
    if (!text.trim()) return { status: "unanswered", message: "" };
    if (question.kind === "choice") return question.options[text];
    try {
      return judgeNumbers(question, readNumbers(text, question.size > 1));
    } catch (error) {
      if (error instanceof SyntaxError) return wrong(error.message);
      throw error;
    }
  }

  function judgeNumbers(question, values) {
    if (values.length !== question.size) {
      const wanted = question.size === 1 ? "one number" : `a list of ${question.size} numbers`;
      const advice = values.length > question.size ? ` ${ABOUT_COMMAS}` : "";
      return wrong(`I need ${wanted}, but I found ${values.length}.${advice}`);
    }
    if (!values.every(Number.isFinite)) {
      return wrong("That has no value. Look for a division by 0, or the root or log of a negative number.");
    }
    const fits = (rule) =>
      values.every((x, k) => rule.ranges[k].some(([low, high]) => low <= x && x <= high));
    return question.rules.find(fits) ?? question.otherwise;
  }

  const forms = [...document.querySelectorAll("form.question")];
  const questions = new Map(forms.map((form) => [form, JSON.parse(form.dataset.question)]));

  function showScore() {
    const points = (some) => some.reduce((sum, form) => sum + questions.get(form).points, 0);
    const right = forms.filter((form) => form.dataset.status === "right");
    document.getElementById("score").textContent =
      `You have ${points(right)} of the ${points(forms)} points that this page can check.`;
  }

  // The bank puts code between backticks.
  function withCode(message) {
    return message.split(/`([^`]+)`/).map((text, k) =>
      (k % 2 ? Object.assign(document.createElement("code"), { textContent: text }) : text));
  }

  function show(form, verdict) {
    const status = form.querySelector("[role=status]");
    if (verdict) {
      const title = document.createElement("b");
      title.textContent = questions.get(form).words[verdict.status];
      status.replaceChildren(title, "\n", ...withCode(verdict.message));
      form.dataset.status = verdict.status;
    } else {
      status.replaceChildren();
      delete form.dataset.status;
    }
    showScore();
  }

  // A verdict must never stand beside an answer that it did not judge, so none is ever stored.
  function update(form, checked) {
    show(form, checked && judge(questions.get(form), form.elements.answer.value));
  }

  function restore() {
    for (const form of forms) {
      const { answer, checked } = savedAnswers.read(form.id);
      form.reset();
      form.elements.answer.value = answer;
      update(form, checked);
    }
  }

  function keep(form, checked) {
    update(form, checked);
    if (savedAnswers.write(form.id, { answer: form.elements.answer.value, checked })) return;
    document.getElementById("keeping").textContent =
      "This browser does not let the page keep your answers, so they go when you leave it.";
  }

  function offerToClear(button, words, names) {
    document.getElementById(button)?.addEventListener("click", () => {
      if (!confirm(`Clear your answers on ${words}?`)) return;
      savedAnswers.clear(names);
      restore();
    });
  }

  for (const form of forms) {
    form.addEventListener("input", () => keep(form, false));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      keep(form, true);
    });
  }
  offerToClear("clear-sheet", "this sheet", forms.map((form) => form.id));
  offerToClear("clear-all", "all sheets");
  window.addEventListener("storage", restore); // The same sheet may be open in another tab.
  restore();
});
