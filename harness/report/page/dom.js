// Making elements. Strings go into the page only through append(), and so stay text.
"use strict";

/** @param {string} id */
const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const controlById = id => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Child} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * A name that, if it must, breaks before its offset or after a scope.
 * @param {string} name
 */
const breakable = name => name.split(/(?=\+0x)|(?<=::)/).flatMap(part => [part, make("wbr", "")]);

/** @param {string} name */
const drawName = name => make("code", "", ...breakable(name));

/**
 * Appends `size` of the items, from about `center`, with buttons that add those before and after.
 * @template Item
 * @param {HTMLElement} container
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {number} size
 */
function appendSome(container, items, draw, size, center = 0) {
  /** @type {(first: number, end: number, isBefore: boolean) => HTMLElement[]} */
  const offer = (first, end, isBefore) => {
    if (first >= end) return [];
    const button = make("button", "more", `${number(end - first)} ${isBefore ? "earlier" : "more"}…`);
    button.addEventListener("click", () => {
      const cut = isBefore ? Math.max(first, end - 4 * size) : Math.min(end, first + 4 * size);
      const added = (isBefore ? items.slice(cut, end) : items.slice(first, cut)).map(draw);
      button.replaceWith(...(isBefore ? [...offer(first, cut, true), ...added]
                                      : [...added, ...offer(cut, end, false)]));
      const next = added[isBefore ? added.length - 1 : 0];
      /** @type {HTMLElement} */ (next.querySelector("a, summary") ?? next).focus();
    });
    return [button];
  };
  const first = Math.max(0, Math.min(center - (size >> 1), items.length - size));
  container.append(...offer(0, first, true), ...items.slice(first, first + size).map(draw),
                   ...offer(first + size, items.length, false));
  return container;
}

/**
 * A box that can be opened, whose content is made only then.
 * @param {string} className
 * @param {Child[]} summary
 * @param {() => Child[]} drawContent
 */
function drawFolded(className, summary, drawContent, isOpen = false) {
  const box = make("details", className, make("summary", "", ...summary));
  const fill = () => box.open && box.children.length === 1 && box.append(...drawContent());
  box.addEventListener("toggle", fill);
  box.open = isOpen;
  fill();
  return box;
}

/** @param {Element} element */
const isUnfolded = element => !element.closest("details:not([open]) > :not(summary)");

/**
 * Makes `element` the current one in a list that scrolls, and the list's one stop for the Tab key.
 * @param {HTMLElement} list
 * @param {HTMLElement | undefined} element
 */
function markCurrent(list, element) {
  const old = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  old?.removeAttribute("aria-current");
  old?.setAttribute("tabindex", "-1");
  if (!element) return;
  element.setAttribute("aria-current", "true");
  element.tabIndex = 0;
  // Unlike scrollIntoView(), this leaves the window where it is.
  const view = list.getBoundingClientRect();
  const box = element.getBoundingClientRect();
  if (box.top < view.top || box.bottom > view.bottom)
    list.scrollTop += box.top - view.top - (view.height - box.height) / 2;
}

/** @param {string} command */
function drawCommand(command) {
  // A line breaks between options, not inside "--stop f+0x4".
  const words = command.split(/(?<! -[\w-]+)( )/).map(word => (word === " " ? word : make("span", "", word)));
  const code = make("code", "", ...words);
  const button = make("button", "", "Copy");
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 3000);
  });
  return make("div", "command", code, button);
}
