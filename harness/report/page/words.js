// Numbers and lists, as the page words them.
"use strict";

const NUMBER_FORMAT = new Intl.NumberFormat("en");

/** @param {number} n */
const number = n => NUMBER_FORMAT.format(n);
/** @type {(n: number, noun: string) => string} */
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
/** @param {number} offset */
const hex = offset => `+0x${offset.toString(16)}`;
/**
 * Rounds down, so that 100% means all.
 * @type {(part: number, whole: number) => string}
 */
const share = (part, whole) => `${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%`;

/** @type {<Item>(items: Item[], value: (item: Item) => number) => number} */
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
/** @type {<Item>(items: Item[]) => Item[]} */
const distinct = items => [...new Set(items)];

/** @param {string[]} names */
function listOf(names, separator = ", ", most = 6) {
  const all = distinct(names);
  return all.slice(0, most).join(separator) + (all.length > most ? ` and ${number(all.length - most)} more` : "");
}

/** @type {<Item, Key>(items: Item[], keyOf: (item: Item) => Key) => Map<Key, Item[]>} */
const groupBy = (items, keyOf) => {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
};

/**
 * Keeps the texts, and drops the values of conditions that did not hold.
 * @param {(string | number | boolean | undefined)[]} items
 */
const textsAmong = items => items.filter(Boolean).map(String);

/** @type {(text: string, part: string) => boolean} */
const mentions = (text, part) => text.toLowerCase().includes(part.trim().toLowerCase());
