// The second view: one case, with its findings and functions, one function's code, and the walks
// from one instruction.
"use strict";

const CASE_FINDINGS_SHOWN = 50;

class CaseView {
  /** @type {Position | undefined} */
  #position;

  /** @param {Case} test */
  constructor(test) {
    this.test = test;
    this.listing = listingOf(test);
    this.functions = this.listing ? functionsIn(test, this.listing) : [];
    this.findings = findingsWorstFirst(test);
    this.functionsPane = new FunctionsPane(this.functions);
    this.codePane = new CodePane();
    const version = test.version ? ` (${test.version})` : "";
    byId("case-title").replaceChildren(drawStatus(test.status), " ", nameOfCase(test) + version);
    drawCaseNotes(test, this.listing !== null);
    this.#drawFindings();
  }

  /** Shows the instruction or finding that the address names, or else the worst. */
  draw() {
    const named = this.findings.find(finding => findingKey(finding) === address.finding);
    const asked = address.at ? positionAt(this.functions, address) : undefined;
    if (address.at ? !asked : address.finding && !named)
      byId("notice").textContent = `This case has no ${address.at ?? address.finding}.`;
    const finding = named ?? this.findings[0];
    this.#position = asked ?? (finding && positionOfFinding(this.functions, finding));
    // A stored shard's walks may not say which finding is theirs.
    const isAlone = !this.#position && finding !== undefined;
    this.#position ??= this.functionsPane.listed[0]?.worstPosition;

    /** @type {HTMLAnchorElement} */ (byId("to-overview")).href = fragmentOf(addressOf({}));
    byId("walks-pane").hidden = !this.#position && !finding;
    this.#markFindings();
    this.functionsPane.choose(this.#position?.code);
    const row = this.codePane.choose(this.#position);
    if (this.listing && this.#position && !isAlone) drawWalksPane(this.listing, this.#position, named);
    else drawFindingAlone(finding);
    (row ?? byId("case-title")).focus();
  }

  /**
   * The walked instruction so many after the current one, within its function.
   * @param {number} step
   */
  instructionAfter(step) {
    if (!this.#position) return undefined;
    const {code, instruction: {offset}} = this.#position;
    const beyond = code.walked.filter(other => (other.offset - offset) * step > 0);
    if (step < 0) beyond.reverse();
    const next = beyond[Math.min(Math.abs(step), beyond.length) - 1];
    return next && code.place(next);
  }

  /** @param {1 | -1} step */
  functionAfter(step) {
    const {listed} = this.functionsPane;
    return listed[listed.findIndex(code => code === this.#position?.code) + step]?.place();
  }

  /**
   * Goes round the listed functions. Known failures count only where there are no others.
   * @param {1 | -1} step
   */
  failureAfter(step) {
    const standing = this.findings.length ? outcomeOf(this.findings[0]).standing : "failing";
    const all = this.functionsPane.listed.filter(code => code.worst.standing === standing);
    /** @type {(code: Code) => Instruction[]} */
    const failuresIn = code => code.walked.filter(({walks}) => walks[0].standing === standing);
    if (!this.#position || !all.length) return undefined;
    const {code, instruction: {offset}} = this.#position;
    const nearest = step > 0 ? 0 : -1;
    const near = failuresIn(code).filter(other => (other.offset - offset) * step > 0).at(nearest);
    if (near) return code.place(near);
    const next = all.at(all.includes(code) ? (all.indexOf(code) + step) % all.length : nearest);
    return next?.place(failuresIn(next).at(nearest));
  }

  #drawFindings() {
    const byStanding = groupBy(this.findings, finding => outcomeOf(finding).standing);
    const counts = [...byStanding].map(([standing, all]) => `${number(all.length)} ${standing}`);
    byId("findings-pane").hidden = !this.findings.length;
    byId("findings-title").replaceChildren(count(this.findings.length, "finding"), " ",
                                           make("span", "faint", counts.length > 1 ? counts.join(", ") : ""));
    byId("findings").replaceChildren();
    appendSome(byId("findings"), this.findings, finding => {
      const link = linkTo(placeOfFinding(this.test, finding), "finding",
        drawOutcome(outcomeOf(finding)), ` ${finding.diagnosis}`, drawWhere(finding),
        make("span", "faint", `${count(finding.stops, "stop")}; ${blameOf(finding)}`));
      link.dataset.key = findingKey(finding);
      return link;
    }, CASE_FINDINGS_SHOWN);
  }

  /** Those of the current instruction. */
  #markFindings() {
    const walks = this.#position?.instruction.walks ?? [];
    const keys = [address.finding, ...walks.flatMap(each => each.findings.map(findingKey))];
    for (const link of byId("findings").querySelectorAll("a"))
      link.classList.toggle("is-here", keys.includes(link.dataset.key));
  }
}
