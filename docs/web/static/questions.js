// Questions that check themselves. Every verdict on a well-formed answer comes from the bank.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const wrong = (message) => ({ status: "wrong", message });

  function judge(question, text) {
    if (!text.trim()) return { status: "unanswered", message: "" };
    if (question.kind === "choice") return question.options[text];
    try {
      return judgeNumbers(question, readNumbers(text));
    } catch (error) {
      if (error instanceof SyntaxError) return wrong(error.message);
      throw error;
    }
  }

  function judgeNumbers(question, values) {
    if (values.length !== question.size) {
      const wanted = question.size === 1 ? "one number" : `a list of ${question.size} numbers`;
      const advice = values.length > question.size ? " A comma separates numbers: write 0.5, not 0,5." : "";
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

  function show(form, verdict) {
    const title = document.createElement("b");
    title.textContent = questions.get(form).words[verdict.status];
    form.querySelector("[role=status]").replaceChildren(title, `\n${verdict.message}`);
    form.dataset.status = verdict.status;
    showScore();
  }

  for (const [form, question] of questions) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      show(form, judge(question, form.elements.answer.value));
    });
    // A verdict must never stand beside an answer that it did not judge.
    form.addEventListener("input", () => {
      form.querySelector("[role=status]").replaceChildren();
      delete form.dataset.status;
      showScore();
    });
  }
  if (forms.length) showScore();
});
