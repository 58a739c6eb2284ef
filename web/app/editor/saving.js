import { api, isRefusal, randomKey } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago } from "../core/text.js";
import { changeList } from "../decks/changes.js";
import { difference } from "../decks/list.js";
import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { withAccount } from "../ui/sign-in.js";
import { deferred } from "../ui/states.js";
import { changedDetails, differs } from "./draft.js";

/** @import { Content, Draft } from "./draft.js" */

const UNTITLED = "Untitled deck";
const PROMPT = { reason: "Decks are saved with an account. Your draft stays just as it is." };

/** @type {WeakMap<Content, string>} Trying the same content again, after a lost answer, must not make two decks. */
const keys = new WeakMap();
/** @type {WeakMap<Draft, Promise<unknown>>} */
const underWay = new WeakMap();

/**
 * Saves any changes, asking for an account or about a conflict if it has to. Saves of one draft take turns.
 * @param {Draft} draft
 * @param {Deck["visibility"]} [visibility]
 * @returns {Promise<Deck | undefined>} Undefined if the user backed out.
 */
export function save(draft, visibility) {
  const run = async () => {
    if (draft.saved && !draft.isDirty && !visibility) return draft.saved;
    return withAccount(PROMPT, () => (draft.saved ? update(draft, draft.saved, visibility) : create(draft)));
  };
  const turn = (underWay.get(draft) ?? Promise.resolve()).then(run, run);
  underWay.set(draft, turn);
  return turn;
}

/** @param {Content} content */
const bodyOf = (content) => ({ ...content, name: content.name.trim() || UNTITLED });

/** @param {Draft} draft */
async function create(draft) {
  const { content } = draft;
  const key = keys.get(content) ?? randomKey();
  keys.set(content, key);
  const deck = await api.post("/decks", { body: bodyOf(content), key });
  draft.markSaved(deck, content);
  return deck;
}

/**
 * @param {Draft} draft
 * @param {Deck} over The revision to replace.
 * @param {Deck["visibility"]} [visibility]
 * @returns {Promise<Deck | undefined>}
 */
async function update(draft, over, visibility) {
  const [{ content }, path] = [draft, { id: over.id }];
  try {
    const headers = { "If-Match": `"${over.revision}"` };
    const deck = await api.put("/decks/{id}", { path, headers, body: { ...bodyOf(content), visibility } });
    draft.markSaved(deck, content);
    return deck;
  } catch (error) {
    if (isRefusal(error, 404)) return (await askAboutLoss()) && create(draft);
    if (!isRefusal(error, 412)) throw error;
  }
  const [base, theirs] = [draft.saved ?? over, await api.get("/decks/{id}", { path })];
  const isClash = draft.isDirty && differs(base, theirs) && differs(draft.content, theirs);
  const choice = isClash ? await askAboutConflict(base, draft.content, theirs) : "merge";
  if (choice === "merge") draft.mergeWith(theirs);
  return choice && (choice === "copy" ? create(draft) : update(draft, theirs, visibility));
}

/** @returns {Promise<true | undefined>} */
function askAboutLoss() {
  return openDialog("This deck is gone", (close) => [
    h("p", "It has been deleted since you opened it. Your draft is still here."),
    h(
      "div.row.end",
      button("Save as a new deck", () => close(true), { class: "primary" }),
    ),
  ]);
}

/**
 * @param {Deck} base
 * @param {Content} mine
 * @param {Deck} theirs
 * @returns {Promise<"merge" | "overwrite" | "copy" | undefined>}
 */
function askAboutConflict(base, mine, theirs) {
  /**
   * @param {string} title
   * @param {Content} content
   */
  const side = (title, content) => {
    const details = Object.keys(changedDetails(base, content));
    const cards = deferred(() => changeList(difference(base.cards, content.cards)));
    return h(
      "section.panel.stack.tight",
      { "aria-label": title },
      h("h3", title),
      cards,
      details.length > 0 && h("small", `Also changed: ${details.join(", ")}`),
    );
  };
  /** @param {(choice?: "merge" | "overwrite" | "copy") => void} close */
  const content = (close) => [
    h(
      "p",
      `Revision ${theirs.revision} was saved ${ago(theirs.updated_at)}, while you were editing revision ${base.revision}. It stays in the history whatever you choose.`,
    ),
    h("div.columns", side("Changed elsewhere", theirs), side("Changed here", mine)),
    h("small", "Where both changed the same card, a merge takes your count."),
    h(
      "div.row.end",
      button("Save mine as a new deck", () => close("copy")),
      button("Keep only mine", () => close("overwrite")),
      // Lists from two systems cannot be one deck.
      theirs.system === base.system &&
        button("Merge both", () => close("merge"), { class: "primary", autofocus: true }),
    ),
  ];
  return openDialog("This deck was saved elsewhere", content, { wide: true });
}
