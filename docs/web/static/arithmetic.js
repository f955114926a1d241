// Read a typed answer: numbers or formulas, as people write them in Python, in R or on paper.
// The text is parsed, and never run.
"use strict";

const ABOUT_COMMAS = "A comma separates numbers: write 0.5, not 0,5, and 1200, not 1,200.";

const logit = (p) => Math.log(p / (1 - p));
const expit = (x) => 1 / (1 + Math.exp(-x));
const FUNCTIONS = new Map(Object.entries({
  sqrt: Math.sqrt, abs: Math.abs, exp: Math.exp, log: Math.log, ln: Math.log,
  log10: Math.log10, log2: Math.log2, sin: Math.sin, cos: Math.cos, tanh: Math.tanh,
  arcsin: Math.asin, asin: Math.asin, arccos: Math.acos, acos: Math.acos,
  arctanh: Math.atanh, atanh: Math.atanh, logit, qlogis: logit, expit, plogis: expit,
}));
const CONSTANTS = new Map([["pi", Math.PI], ["π", Math.PI], ["e", Math.E]]);

// Other ways to write what the parser knows. They are replaced in this order.
const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SPELLINGS = [
  [/^[a-z_]\w*\s*(=|<-)/, ""], // The answer's own name.
  [/\b(np|numpy|math)\./g, ""],
  [/^\s*(c|array)\s*(?=\()/, ""],
  [/[−–]/g, "-"],
  [/[×·⋅]|(?<=[\d\s)])x(?=[\d\s(])/g, "*"],
  [/÷/g, "/"],
  [/;/g, ","],
  [/\^/g, "**"],
  [/⁻?[⁰¹²³⁴-⁹]+/g, (power) => `**${[...power].map((c) => (c === "⁻" ? "-" : RAISED.indexOf(c))).join("")}`],
];
const TOKEN = /\s*((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|\p{L}\w*|\*\*|\S)/gu;

// Each token keeps the spaces before it, since in a list they can stand for a comma.
function tokensOf(text) {
  const plain = SPELLINGS.reduce((t, pair) => t.replace(...pair), text.trim().toLowerCase());
  let tokens = [...plain.matchAll(TOKEN)].map(([whole, text]) => ({ text, spaced: whole !== text }));
  while (isInBrackets(tokens.map((token) => token.text))) tokens = tokens.slice(1, -1);
  return tokens;
}

// Whether the bracket that opens first closes last, as in [1, 2] but not in (1 + 2) * (3 + 4).
function isInBrackets(texts) {
  let depth = 0;
  const depths = texts.map((text) => (depth += "([".includes(text) - ")]".includes(text)));
  const ends = `${texts[0]}${texts.at(-1)}`;
  return ["()", "[]"].includes(ends) && depths.indexOf(0) === texts.length - 1;
}

// Return the numbers in the text, or throw a SyntaxError that says what to change.
function readNumbers(text, isList) {
  const tokens = tokensOf(text);
  const bySpaces = isList && !tokens.some((token) => token.text === ",");
  let depth = 0;

  const next = (ahead = 0) => tokens[ahead]?.text ?? "";
  const take = (...wanted) => (wanted.includes(next()) ? tokens.shift().text : null);
  // "6 -1.5" is a list of two, and "6 - 1.5" and "6-1.5" are differences.
  const signStartsEntry = () => bySpaces && !depth && tokens[0]?.spaced && tokens[1]?.spaced === false;

  function refuse() {
    throw new SyntaxError(advice(next(), isList));
  }

  // One function for each level of precedence, the loosest first.
  function list() {
    const values = [sum()];
    while (bySpaces ? tokens[0]?.spaced : take(",") && tokens.length) values.push(sum());
    return tokens.length ? refuse() : values;
  }

  function sum() {
    let value = product();
    for (let sign; !signStartsEntry() && (sign = take("+", "-")); ) {
      value += sign === "+" ? product() : -product();
    }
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
    if (take("(")) return inBrackets();
    if (take("√")) return Math.sqrt(single());
    if (CONSTANTS.has(next())) return CONSTANTS.get(tokens.shift().text);
    if (FUNCTIONS.has(next()) && next(1) === "(") return FUNCTIONS.get(tokens.shift().text)(single());
    if (/^\.?\d/.test(next())) return Number(tokens.shift().text);
    return refuse();
  }

  function inBrackets() {
    depth += 1;
    const value = sum();
    depth -= 1;
    return take(")") ? value : refuse();
  }

  return list();
}

// What to change, where the reading stopped at this token.
function advice(token, isList) {
  if (!token) return "That is unfinished. Look for an open bracket, or a sign at the end.";
  if (token === "%") return "That is a percentage. Write 25% as 0.25.";
  if (token === ",") return "Write a decimal point, as in 0.5. A function takes one number.";
  const where = `I cannot read “${token}” there.`;
  if (FUNCTIONS.has(token)) return `${where} Write a function with its signs and brackets, as in 2 * ${token}(0.5).`;
  if (/^(\.?\d|[(√])/.test(token) || CONSTANTS.has(token)) {
    return `${where} Write * to multiply.${isList ? " Put a comma between every two entries." : ""} ${ABOUT_COMMAS}`;
  }
  return `${where} Leave out units. Use numbers, + - * / ^, round brackets, pi, and functions such as sqrt, exp and ln.`;
}
