// Read a typed answer: numbers or formulas as Python writes them, with commas between.
// The text is parsed, and never run.
"use strict";

function readNumbers(text) {
  const functions = new Map(Object.entries({
    sqrt: Math.sqrt, exp: Math.exp, log: Math.log, abs: Math.abs,
    arcsin: Math.asin, asin: Math.asin,
  }));
  const constants = new Map([["pi", Math.PI], ["π", Math.PI], ["e", Math.E]]);
  const tokens = text
    .replace(/[−–]/g, "-").replace(/×/g, "*").replace(/\^/g, "**").replace(/\b(np|math)\./g, "")
    .match(/(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|\p{L}\w*|\*\*|\S/giu) ?? [];

  const take = (...wanted) => (wanted.includes(tokens[0]) ? tokens.shift() : null);

  function refuse() {
    if (tokens[0] === "%") throw new SyntaxError("That is a percentage. Write 25% as 0.25.");
    if (tokens[0] === ",") {
      throw new SyntaxError("Write a decimal point, as in 0.5, and a list as [1, 2].");
    }
    const where = tokens.length ? `I cannot read “${tokens[0]}” there.` : "That is unfinished.";
    const names = [...functions.keys()].slice(0, 5).join(", ");
    throw new SyntaxError(`${where} Use numbers, + - * / **, brackets, pi, and ${names}.`);
  }

  // One function for each level of precedence, the loosest first.
  function sum() {
    let value = product();
    for (let sign; (sign = take("+", "-")); ) value += sign === "+" ? product() : -product();
    return value;
  }

  function product() {
    let value = signed();
    for (let sign; (sign = take("*", "/")); ) {
      value = sign === "*" ? value * signed() : value / signed();
    }
    return value;
  }

  function signed() {
    if (take("-")) return -signed();
    if (take("+")) return signed();
    const base = single();
    return take("**") ? base ** signed() : base;
  }

  function single() {
    if (take("(")) return closed(sum());
    if (constants.has(tokens[0])) return constants.get(tokens.shift());
    if (functions.has(tokens[0]) && tokens[1] === "(") return functions.get(tokens.shift())(single());
    if (/^\.?\d/.test(tokens[0] ?? "")) return Number(tokens.shift());
    return refuse();
  }

  function closed(value) {
    return take(")") ? value : refuse();
  }

  function list() {
    const values = [sum()];
    while (take(",")) values.push(sum());
    return values;
  }

  if (isInBrackets(tokens)) {
    tokens.shift();
    tokens.pop();
  }
  const values = list();
  return tokens.length ? refuse() : values;
}

// Whether the bracket that opens first closes last, as in [1, 2] but not in (1 + 2) * (3 + 4).
function isInBrackets(tokens) {
  let depth = 0;
  const depths = tokens.map((token) => (depth += "([".includes(token) - ")]".includes(token)));
  const ends = `${tokens[0]}${tokens.at(-1)}`;
  return ["()", "[]"].includes(ends) && depths.indexOf(0) === tokens.length - 1;
}
