// The keys that page.html lists. They work wherever the focus is, but in a field or a menu.
"use strict";

/** @typedef {Record<string, (() => void) | undefined>} Keys */

/** @type {Keys} */
const OVERVIEW_KEYS = {
  ArrowDown: () => moveInOverview(1, true),
  ArrowUp: () => moveInOverview(-1, true),
  ArrowRight: () => moveInOverview(1, false),
  ArrowLeft: () => moveInOverview(-1, false),
  n: () => goToWorstFailure(),
  "/": () => byId("filter").focus(),
};

/** @type {(view: CaseView, event: KeyboardEvent) => Keys} */
const keysOfCase = (view, event) => {
  /** @type {(place: Place | undefined, kind: string) => void} */
  const visit = (place, kind) => place && go(addressOf(place), {kind, isHeld: event.repeat});
  /** @param {number} step */
  const move = step => () => visit(view.instructionAfter(step), "instruction");
  // Among the walks these scroll.
  const moves = byId("walks").contains(document.activeElement) ? {} : {
    ArrowDown: move(1), ArrowUp: move(-1), PageDown: move(20), PageUp: move(-20),
    End: move(Infinity), Home: move(-Infinity),
  };
  return {
    ...moves,
    ArrowRight: () => visit(view.functionAfter(1), "function"),
    ArrowLeft: () => visit(view.functionAfter(-1), "function"),
    n: () => visit(view.failureAfter(1), "failure"),
    p: () => visit(view.failureAfter(-1), "failure"),
    c: () => byId("walks").querySelector(/** @type {"button"} */ (".command button"))?.click(),
    "/": () => byId("function-filter").focus(),
    Escape: () => go(addressOf({})),
  };
};

/** @type {(event: KeyboardEvent, view: CaseView | undefined) => void} */
const takeKey = (event, view) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input, select")) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    return target.blur();
  }
  const action = (view ? keysOfCase(view, event) : OVERVIEW_KEYS)[event.key];
  if (!action || (event.shiftKey && event.key !== "/")) return;
  event.preventDefault();
  action();
};
