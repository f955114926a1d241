// Give each search result an excerpt, and make it open there. excerpts.py saved the passages.
"use strict";

const wordsOf = (text) => text.split(/[^\p{Letter}\p{Number}_]+/u).filter(Boolean);

// Sphinx takes this in place of its own. It lets a page lack a short word, and then counts any
// other in its place: "Pareto k" would find every page that has a "k". So it gets no short words.
function splitQuery(query) {
  const long = wordsOf(query).filter((word) => word.length > 2);
  return long.length ? long : wordsOf(query);
}

document.addEventListener("DOMContentLoaded", () => {
  const results = document.getElementById("search-results");
  if (!results || !window.PASSAGES) return;
  const stemmer = new Stemmer();
  const stemsOf = (text) => wordsOf(text.toLowerCase()).map((word) => stemmer.stemWord(word)).join(" ");
  const query = stemsOf(new URLSearchParams(location.search).get("q") ?? "");

  // Return the place of the text that matches best, or -1 if none does. Each word of the query
  // counts, and so does the whole phrase. One that few of the texts have counts for more.
  function bestOf(texts, bonus = () => 0) {
    const stems = texts.map(stemsOf);
    const scores = texts.map(() => 0);
    for (const wanted of [query, ...query.split(" ")]) {
      const places = [...stems.keys()].filter((k) => stems[k].includes(wanted));
      for (const k of places) scores[k] += 1 + 1 / places.length + bonus(k);
    }
    return scores.some(Boolean) ? scores.indexOf(Math.max(...scores)) : -1;
  }

  function excerpt(kind, text) {
    if (kind === "folded") return "The match is in a folded answer, which this link opens.";
    const sentences = kind === "prose" ? text.split(/(?<=[.?]) (?=[A-Z])/) : text.match(/(\S+ ?){1,8}/g);
    const first = Math.max(0, bestOf(sentences));
    return sentences.slice(first, first + 2).map((one) => one.trim()).join(" ");
  }

  function describe(item) {
    const link = item.querySelector("a");
    const [page, section] = link.getAttribute("href").split("#");
    const paragraph = item.appendChild(document.createElement("p"));
    paragraph.className = "context";
    const passages = window.PASSAGES[page] ?? [];
    const bonus = { prose: 0.002, other: 0.001, folded: 0 }; // To settle ties.
    // Where a heading matched, the link leads there already, and the text under it is shown.
    const match = section
      ? passages.find(([, kind, , within]) => kind === "prose" && within === section)
      : passages[bestOf(passages.map(([, , text]) => text), (k) => bonus[passages[k][1]])];
    if (!match) return;
    const [anchor, kind, text] = match;
    if (!section) link.href = `${page}#${anchor}`;
    paragraph.textContent = excerpt(kind, text);
    MathJax.startup.promise.then(() => MathJax.typeset([paragraph]));
  }

  new MutationObserver(() => {
    results.querySelectorAll("li:not(.kind-object, :has(.context))").forEach(describe);
  }).observe(results, { childList: true, subtree: true });
});

// Formulas and pictures above the match take their room late, and would push it out of sight.
window.addEventListener("load", async () => {
  const match = document.querySelector("[id^=passage-]:target");
  if (!match || performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  for (let fold = match; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  await MathJax.startup.promise;
  match.scrollIntoView({ block: "center", behavior: "instant" });
});
