// Give each search result an excerpt, from the sentences that excerpts.py saved.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const results = document.getElementById("search-results");
  if (!results || !window.SENTENCES) return;
  const query = new URLSearchParams(location.search).get("q") ?? "";
  const stemmer = new Stemmer();
  const stems = splitQuery(query.toLowerCase()).map((word) => stemmer.stemWord(word));

  function excerpt(link) {
    const [page, anchor] = link.getAttribute("href").split("#");
    const sections = window.SENTENCES[page] ?? {};
    const sentences = sections[`#${anchor}`] ?? Object.values(sections).flat();
    const counts = sentences.map((sentence) => {
      const words = splitQuery(sentence.toLowerCase()).map((word) => stemmer.stemWord(word));
      return stems.filter((stem) => words.some((word) => word.includes(stem))).length;
    });
    const best = counts.indexOf(Math.max(...counts));
    return sentences.slice(best, best + 2).join(" ");
  }

  new MutationObserver(() => {
    for (const item of results.querySelectorAll("li:not(.kind-object, :has(.context))")) {
      const paragraph = item.appendChild(document.createElement("p"));
      paragraph.className = "context";
      paragraph.textContent = excerpt(item.querySelector("a"));
      MathJax.startup.promise.then(() => MathJax.typeset([paragraph]));
    }
  }).observe(results, { childList: true, subtree: true });
});
