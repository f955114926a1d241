// Two things that the theme leaves undone on a narrow screen.
"use strict";

// A drawer of contents closes when one of its links is tapped.
document.addEventListener("click", (event) => {
  const link = event.target.closest("dialog a[href]");
  const drawer = link?.closest("dialog");
  if (!drawer) return;
  drawer.close();
  // The theme then gives the focus back to its button. Go to the section after that.
  const section = link.getAttribute("href").startsWith("#") && document.getElementById(link.hash.slice(1));
  if (section) drawer.addEventListener("close", () => section.scrollIntoView(), { once: true });
});

// A formula that cannot be broken, such as a wide matrix, shrinks until it fits.
window.addEventListener("load", async () => {
  await MathJax.startup.promise;

  function fit(block) {
    for (const formula of block.querySelectorAll("mjx-math")) {
      formula.style.fontSize = "";
      const share = (block.clientWidth + 1) / formula.getBoundingClientRect().width;
      if (share > 0 && share < 1) formula.style.fontSize = `${Math.floor(97 * share)}%`;
    }
  }

  const watcher = new ResizeObserver((changes) => {
    requestAnimationFrame(() => changes.forEach((change) => fit(change.target)));
  });
  for (const formula of document.querySelectorAll("article mjx-container")) {
    watcher.observe(formula.closest("div, p, li, summary, h1, h2, h3"));
  }
});
