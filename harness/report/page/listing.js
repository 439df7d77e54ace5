// A case's functions, instructions and walks. A listing may have a million, so a function's
// instructions are unpacked only when it is opened.
"use strict";

/** @type {(test: Case, listed: ListedWalks) => Walks} */
const unpackWalks = (test, [, , verdict, fails, count, sample, stop, places = [], history]) => {
  const findings = places.map(place => test.findings[place])
    .sort((a, b) => badness(outcomeOf(b)) - badness(outcomeOf(a)));
  const standing = findings.length ? outcomeOf(findings[0]).standing : fails ? "failing" : "passing";
  return {standing, verdict, count, sample, stop, history, findings};
};

/** One function of a case. */
class Code {
  /** @type {Instruction[] | undefined} */
  #instructions;

  /**
   * @param {Case} test
   * @param {ListedFunction} listed
   * @param {number} nth Among the functions of its name, from 1.
   */
  constructor(test, listed, nth) {
    this.test = test;
    this.listed = listed;
    this.nth = nth;
    this.name = listed.label ?? listed.name;
    /** @type {Outcome} */
    this.worst = {standing: "passing", verdict: "exact"};
    this.stops = 0;
    /** @type {Record<Standing, number>} */
    this.stopsBy = {passing: 0, ignored: 0, known: 0, failing: 0};
    for (const each of listed.walks) {
      const walks = unpackWalks(test, each);
      this.stops += walks.count;
      this.stopsBy[walks.standing] += walks.count;
      if (badness(walks) > badness(this.worst)) this.worst = walks;
    }
  }

  /** In the order of their offsets. */
  get instructions() {
    return (this.#instructions ??= this.#unpack());
  }

  get walked() {
    return this.instructions.filter(instruction => instruction.walks.length);
  }

  get worstPosition() {
    return this.#positionOf(({walks}) => walks.length > 0 && badness(walks[0]) === badness(this.worst));
  }

  /** @param {number} offset */
  positionAt(offset) {
    return this.#positionOf(instruction => instruction.offset === offset);
  }

  /**
   * @param {Instruction} [instruction]
   * @returns {Place}
   */
  place(instruction) {
    return {...placeOfCase(this.test), at: this.listed.name + (instruction ? hex(instruction.offset) : ""),
            nth: this.nth > 1 ? `${this.nth}` : undefined};
  }

  /**
   * @param {(instruction: Instruction) => boolean} isWanted
   * @returns {Position | undefined}
   */
  #positionOf(isWanted) {
    const instruction = this.instructions.find(isWanted);
    return instruction && {code: this, instruction};
  }

  #unpack() {
    /** @type {Map<number, Instruction>} */
    const found = new Map(this.listed.code.map(([offset, text, rule]) =>
      [offset, {offset, text, rule, walks: []}]));
    for (const listed of this.listed.walks) {
      const [offset, text] = listed;
      if (!found.has(offset)) found.set(offset, {offset, text, rule: "", walks: []});
      found.get(offset)?.walks.push(unpackWalks(this.test, listed));
    }
    for (const {walks} of found.values())
      walks.sort((a, b) => badness(b) - badness(a) || b.count - a.count);
    return [...found.values()].sort((a, b) => a.offset - b.offset);
  }
}

/** @type {(test: Case, listing: Listing) => Code[]} */
const functionsIn = (test, listing) => {
  const seen = new Map();
  return listing.functions.map(listed => {
    seen.set(listed.name, (seen.get(listed.name) ?? 0) + 1);
    return new Code(test, listed, seen.get(listed.name));
  });
};

/** @type {(functions: Code[], place: Place) => Position | undefined} */
const positionAt = (functions, {at = "", nth = "1"}) => {
  const [, name = at, offset] = at.match(/^(.*)\+(0x[\da-f]+|\d+)$/is) ?? [];
  const code = functions.find(each =>
    (each.listed.name === name || each.name === name) && each.nth === Number(nth));
  return offset ? code?.positionAt(Number(offset)) : code?.worstPosition;
};

/**
 * Where a walk with this finding began: in the finding's own function if one did, for that may be
 * a caller further out.
 * @type {(functions: Code[], finding: Finding) => Position | undefined}
 */
const positionOfFinding = (functions, finding) => {
  const own = functions.filter(code => code.name === functionOf(finding));
  for (const code of [...own, ...functions]) {
    const place = code.test.findings.indexOf(finding);
    const [offset] = code.listed.walks.find(([, , , , , , , places]) => places?.includes(place)) ?? [];
    if (offset !== undefined) return code.positionAt(offset);
  }
  return undefined;
};

/** @type {(listing: Listing, walks: Walks) => Record<"diagnosis" | "frames" | "slots" | "reads", string>} */
const sampleOf = (listing, walks) => {
  const lines = walks.sample.split(" ").flatMap(range => {
    const [first, last] = range.split("-").map(Number);
    return listing.lines.slice(first, (last ?? first) + 1);
  });
  const [diagnosis, frames, slots, reads] = lines.join("\n").split("\f").slice(-4);
  return {diagnosis, frames, slots, reads};
};
