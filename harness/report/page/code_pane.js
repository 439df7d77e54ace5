// One function's instructions, each with the verdicts of the walks that began there.
"use strict";

const INSTRUCTIONS_SHOWN = 300;

/**
 * Such as "exact ×3", or "all 5,951 fail: ✗ wrong ×1, ✗ cut_short ×5,950".
 * @param {Walks[]} all
 */
function tallyOf(all) {
  const total = sum(all, walks => walks.count);
  const ways = [...groupBy(all, wordsFor)].map(([words, same]) =>
    (total > 1 ? `${words} ×${number(sum(same, walks => walks.count))}` : words));
  if (ways.length < 2) return ways[0] ?? "not walked";
  const failing = sum(all, walks => (walks.standing === "failing" ? walks.count : 0));
  const lead = failing === total ? `all ${number(total)} fail`
    : failing ? `${number(failing)} of ${number(total)} fail` : count(total, "stop");
  return `${lead}: ${ways.join(", ")}`;
}

class CodePane {
  /** @type {Code | undefined} */
  #code;
  /** @type {Map<Instruction, HTMLElement>} */
  #rows = new Map();

  /**
   * Returns the instruction's row.
   * @param {Position | undefined} position
   */
  choose(position) {
    byId("code-pane").hidden = !position;
    if (!position) return undefined;
    const {code, instruction} = position;
    if (code !== this.#code || !this.#rows.has(instruction)) this.#draw(position);
    const row = this.#rows.get(instruction);
    markCurrent(byId("code"), row);
    return row;
  }

  /** @param {Position} position */
  #draw({code, instruction}) {
    this.#code = code;
    this.#rows.clear();
    byId("code-title").replaceChildren(drawName(code.name), " ",
                                       make("span", "faint", stopsOfFunction(code)));
    byId("code").replaceChildren();
    const all = code.instructions;
    appendSome(byId("code"), [...all.keys()], i => this.#drawRow(code, all[i], all[i - 1]),
               INSTRUCTIONS_SHOWN, all.indexOf(instruction));
    byId("code").scrollTop = 0;
  }

  /**
   * @param {Code} code
   * @param {Instruction} instruction
   * @param {Instruction | undefined} previous
   */
  #drawRow(code, instruction, previous) {
    const {offset, text, rule, walks} = instruction;
    const tally = tallyOf(walks);
    const row = linkTo(code.place(instruction),
      `instruction ${walks.length ? classesFor(walks[0]) : "unwalked"}`,
      make("span", "offset", hex(offset)), make("span", "mnemonic", text),
      make("span", rule === (previous?.rule ?? "") ? "rule repeated" : "rule", rule || "no rule"),
      make("span", tally.includes(":") ? "tally mixed" : "tally", tally));
    row.tabIndex = -1;
    row.draggable = false;
    this.#rows.set(instruction, row);
    return row;
  }
}
