// The list of a case's functions, which can be sorted and filtered.
"use strict";

const FUNCTIONS_SHOWN = 100;

/** @param {Code} code */
const worstStops = code => code.stopsBy[code.worst.standing] * Number(code.worst.standing !== "passing");

/** @type {Record<string, (a: Code, b: Code) => number>} */
const FUNCTION_ORDERS = {
  "worst first": (a, b) => badness(b.worst) - badness(a.worst) || worstStops(b) - worstStops(a),
  "most failures": (a, b) => b.stopsBy.failing - a.stopsBy.failing || worstStops(b) - worstStops(a),
  "most stops": (a, b) => b.stops - a.stops,
  "by name": (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
  "as they ran": () => 0,
};

class FunctionsPane {
  /**
   * Those that pass the filter, in the chosen order.
   * @type {Code[]}
   */
  listed = [];
  /** @type {Map<Code, HTMLElement>} */
  #links = new Map();
  /** @type {Code | undefined} */
  #current;

  /** @param {Code[]} all */
  constructor(all) {
    const filter = controlById("function-filter");
    filter.value = "";
    filter.oninput = byId("function-order").oninput = () => this.#arrange(all);
    filter.onkeydown = event => {
      if (event.key === "Enter" && this.listed.length) go(addressOf(this.listed[0].place()));
    };
    byId("functions-pane").hidden = !all.length;
    this.#arrange(all);
  }

  /** @param {Code | undefined} code */
  choose(code) {
    this.#current = code;
    if (code && !this.#links.has(code) && this.listed.includes(code)) this.#draw(this.listed.indexOf(code));
    markCurrent(byId("functions"), code && this.#links.get(code));
  }

  /** @param {Code[]} all */
  #arrange(all) {
    const wanted = controlById("function-filter").value;
    this.listed = all.filter(code => mentions(`${code.name}\n${code.listed.name}`, wanted))
      .sort(FUNCTION_ORDERS[controlById("function-order").value]);
    byId("functions-title").textContent =
      (wanted ? `${number(this.listed.length)} of ` : "") + count(all.length, "function");
    this.#draw(0);
    markCurrent(byId("functions"), this.#current && this.#links.get(this.#current));
    byId("functions").scrollTop = 0;
  }

  /** @param {number} center */
  #draw(center) {
    this.#links.clear();
    byId("functions").replaceChildren(this.listed.length ? "" : make("p", "note", "No function matches."));
    appendSome(byId("functions"), this.listed, code => this.#drawLink(code), FUNCTIONS_SHOWN, center);
  }

  /** @param {Code} code */
  #drawLink(code) {
    const {standing} = code.worst;
    const tally = standing === "passing" ? make("span", "faint", number(code.stops))
      : make("span", `badge ${classesFor(code.worst)}`,
             `${MARKS[standing]}${number(worstStops(code))}/${number(code.stops)}`);
    const link = linkTo(code.place(), "function", drawName(code.name), " ", tally);
    link.title = stopsOfFunction(code);
    link.tabIndex = -1;
    this.#links.set(code, link);
    return link;
  }
}

/** @param {Code} code */
const stopsOfFunction = code => [
  count(code.stops, "stop"),
  ...STANDINGS.slice(1).reverse().filter(standing => code.stopsBy[standing])
    .map(standing => `${number(code.stopsBy[standing])} ${standing}`),
].join(", ");
