// Answers, kept in the reader's own browser. Each has its own key, so two tabs lose nothing.
// Format 1: under PREFIX and a question's name, the JSON of { answer: text, checked: boolean }.
"use strict";

const savedAnswers = (() => {
  const PREFIX = "covcourse-answer-1:";

  // A browser can be set to refuse storage. The questions must still check themselves.
  function attempt(action) {
    try {
      return action();
    } catch {
      return null;
    }
  }

  return {
    read: (name) => ({
      answer: "",
      checked: false,
      ...attempt(() => JSON.parse(localStorage.getItem(PREFIX + name))),
    }),

    // Say whether it was kept.
    write: (name, entry) => attempt(() => {
      localStorage.setItem(PREFIX + name, JSON.stringify(entry));
      return true;
    }),

    // Without names, clear every answer. Other sites may share this storage, and keep theirs.
    clear: (names) => attempt(() => {
      const keys = names?.map((name) => PREFIX + name) ?? Object.keys(localStorage);
      for (const key of keys) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
    }),
  };
})();
