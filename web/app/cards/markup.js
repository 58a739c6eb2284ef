// Reads bold, italics and symbols in a card's text, as `crates/cards/src/markup` does. Both are tested against the
// same cases. Whatever is not recognised, or has no partner, stays text.

/** @typedef {System["symbols"]} Symbols */
/** @typedef {{ text: string, symbol?: Symbols[string], isBold: boolean, isItalic: boolean }} Span */
/** @typedef {"bold" | "italic"} Emphasis */
/**
 * An opening mark counts as text until its partner is found.
 * @typedef {{ text: string, symbol?: Symbols[string], emphasis?: Emphasis, step?: 1 | -1 }} Token
 */

const WORD = /[\p{Alphabetic}\p{N}]/u;
const MARKS = String.raw`\\(?<escaped>[*_])|<(?<slash>/?)(?<tag>[bB]|[iI]|[eE][mM]|[sS][tT][rR][oO][nN][gG])>|(?<run>\*+|_+)`;

/** @type {WeakMap<Symbols, RegExp>} */
const patterns = new WeakMap();

/**
 * Matches a symbol, the longest first, or else a mark. A code that is a word does not match within a longer word.
 * @param {Symbols} symbols
 */
function patternFor(symbols) {
  const known = patterns.get(symbols);
  if (known) return known;
  const codes = Object.keys(symbols)
    .sort((a, b) => b.length - a.length)
    .map((code) =>
      [
        /^\p{Alphabetic}/u.test(code) ? String.raw`(?<!\p{Alphabetic})` : "",
        code.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"),
        /\p{Alphabetic}$/u.test(code) ? String.raw`(?!\p{Alphabetic})` : "",
      ].join(""),
    );
  const pattern = new RegExp(`(?<code>${codes.join("|") || "(?!)"})|${MARKS}`, "gu");
  patterns.set(symbols, pattern);
  return pattern;
}

class Reader {
  /** @type {Token[]} */
  tokens = [];
  /** @type {Map<string, number[]>} By notation and emphasis, the indexes of the marks that wait for a partner. */
  #open = new Map();
  /** The index of the last token that holds a letter, a digit or a symbol. */
  #lastWord = 0;

  /** @param {Token} token */
  add(token) {
    if (token.symbol || WORD.test(token.text)) this.#lastWord = this.tokens.length;
    // Markdown does not reach past the end of its line.
    if (/[\n\r]/.test(token.text))
      for (const key of this.#open.keys()) if (!key.startsWith("<")) this.#open.delete(key);
    if (token.text) this.tokens.push(token);
  }

  /**
   * @param {string} text
   * @param {Emphasis} emphasis
   * @param {boolean} mayOpen
   * @param {boolean} mayClose
   */
  mark(text, emphasis, mayOpen, mayClose) {
    const key = text[0] + emphasis;
    const open = this.#open.get(key) ?? [];
    this.#open.set(key, open);
    const opening = mayClose ? this.tokens[open.pop() ?? -1] : undefined;
    if (opening) Object.assign(opening, { emphasis, step: 1 });
    else if (mayOpen) open.push(this.tokens.length);
    this.tokens.push(opening ? { text, emphasis, step: -1 } : { text });
  }

  /**
   * A run of `*` or `_`. Only `**` works within a word, so that `2*X*3` and `hit_points` stay as they are.
   * @param {string} run
   * @param {string} before
   * @param {string} after
   */
  delimiters(run, before, after) {
    if (run.length > 3) return this.add({ text: run });
    const worksInWord = run.startsWith("**");
    const mayOpen = /\S/.test(after) && (worksInWord || !WORD.test(before));
    const mayClose = /\S/.test(before) && (worksInWord || !WORD.test(after));
    if (run.length > 1) this.mark(run.slice(0, 2), "bold", mayOpen, mayClose);
    if (run.length === 2) return;
    // Two marks that enclose no word stand for numbers.
    const open = this.#open.get(`${run[0]}italic`) ?? [];
    const enclosesNoWord = mayClose && this.#lastWord <= (open.at(-1) ?? -1);
    if (enclosesNoWord) open.pop();
    this.mark(run.slice(0, 1), "italic", mayOpen && !enclosesNoWord, mayClose && !enclosesNoWord);
  }
}

/**
 * @param {string} text
 * @param {Symbols} symbols
 * @returns {Span[]}
 */
export function parseMarkup(text, symbols) {
  const reader = new Reader();
  let end = 0;
  for (const { 0: found, index, groups = {} } of text.matchAll(patternFor(symbols))) {
    reader.add({ text: text.slice(end, index) });
    end = index + found.length;
    const { code, escaped, tag, slash } = groups;
    if (code) reader.add({ text: code, symbol: symbols[code] });
    else if (escaped) reader.add({ text: escaped });
    else if (tag) reader.mark(found, /^[bs]/i.test(tag) ? "bold" : "italic", !slash, Boolean(slash));
    else reader.delimiters(found, text.charAt(index - 1), text.charAt(end));
  }
  reader.add({ text: text.slice(end) });

  const depths = { bold: 0, italic: 0 };
  return reader.tokens.flatMap(({ text, symbol, emphasis, step = 0 }) => {
    if (!emphasis) return { text, symbol, isBold: depths.bold > 0, isItalic: depths.italic > 0 };
    depths[emphasis] += step;
    return [];
  });
}
