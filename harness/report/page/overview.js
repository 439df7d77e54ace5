// The first view: what went wrong in the run, and a table of its cases.
"use strict";

const ROWS_SHOWN = 100;
const OTHER_FAILURES_SHOWN = 10;

/** The fragment of the filters that the overview is drawn for. While they hold it stays as it is. */
let drawnFilters = "";
/**
 * The link that had the focus when the overview was left.
 * @type {HTMLElement | null}
 */
let overviewFocus = null;

/** @param {Case} test */
function drawCaseLink(test) {
  const exact = test.stops ? `${share(test.verdicts.exact, test.stops)} exact` : "";
  return linkTo(placeOfCase(test), "", make("span", "unwinder", test.unwinder), " ",
                drawStatus(test.status), " ", make("span", "faint", exact));
}

/**
 * A row for each scenario and architecture, worst first, and a column for each unwinder.
 * @param {Case[]} tests
 */
function drawCases(tests) {
  const unwinders = distinct(tests.map(test => test.unwinder));
  /** @param {Case[]} row */
  const rank = row => Math.min(...row.map(test => STATUSES.indexOf(test.status)));
  const rows = [...groupBy(tests, test => `${test.arch} ${test.scenario}`).values()]
    .sort((a, b) => rank(a) - rank(b));
  /** @param {Case[]} row */
  const drawRow = row => make("tr", "",
    Object.assign(make("th", "", row[0].scenario), {scope: "row"}), make("td", "arch", row[0].arch ?? ""),
    ...unwinders.map(name =>
      make("td", "", ...row.filter(test => test.unwinder === name).map(drawCaseLink))));
  const headings = ["Scenario", "Architecture", ...unwinders].map(name => make("th", "", name));
  byId("cases").replaceChildren(
    make("h2", "", count(tests.length, "case")),
    make("table", "", make("thead", "", make("tr", "", ...headings)),
         appendSome(make("tbody", ""), rows, drawRow, ROWS_SHOWN)));
}

/**
 * Errors, known findings that did not occur, and whatever else no cause accounts for.
 * @param {Case[]} tests
 */
function drawOtherFailures(tests) {
  const failed = tests.filter(test => failsTheRun(test) && warningsOn(test).length);
  /** @param {Case} test */
  const draw = test => make("div", `cause ${test.status}`,
    linkTo(placeOfCase(test), "", drawStatus(test.status), " ", nameOfCase(test)),
    make("p", "note", listOf(warningsOn(test), " ")));
  byId("other-failures").hidden = !failed.length;
  byId("other-failures").replaceChildren(make("h2", "", `Other failures: ${count(failed.length, "case")}`));
  appendSome(byId("other-failures"), failed, draw, OTHER_FAILURES_SHOWN);
}

function drawOverview() {
  const filters = fragmentOf(filtersOf(address));
  if (filters === drawnFilters) return;
  drawnFilters = filters;
  const matches = matchesOf(address);
  const isFiltered = filters !== "#";
  byId("matches").textContent =
    !isFiltered    ? ""
    : matches.length ? `${number(matches.length)} of ${count(report.cases.length, "case")}.`
                     : "No case matches these filters.";
  byId("clear-filters").hidden = !isFiltered;
  byId("cases").hidden = !matches.length;
  drawFilters();
  drawCauses(matches);
  const tests = matches.map(match => match.test);
  drawOtherFailures(tests);
  drawCases(tests);
}

function goToWorstFailure() {
  const matches = matchesOf(address);
  const tests = matches.map(match => match.test);
  const found = foundIn(matches);
  const [worst] = causesOf(found.filter(({finding}) => outcomeOf(finding).standing === "failing"));
  const example = worst && exampleOf(worst);
  const test = tests.find(failsTheRun) ?? found[0]?.test ?? tests[0];
  if (test) go(addressOf(example ? placeOfFinding(example.test, example.finding) : placeOfCase(test)));
}

/**
 * Up and down keep to a column of the table.
 * @type {(step: number, isVertical: boolean) => void}
 */
const moveInOverview = (step, isVertical) => {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const selector = /** @type {"a"} */ (":is(#causes, #other-failures, #cases) :is(summary, a, .more)");
  const all = [...document.querySelectorAll(selector)].filter(isUnfolded);
  const column = focused.closest("td")?.cellIndex;
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = all.filter(other => focused.compareDocumentPosition(other) & side &&
    (!isVertical || !column || (other.closest("td")?.cellIndex ?? column) === column));
  (beyond.at(step > 0 ? 0 : -1) ?? (focused.matches(selector) ? focused : all[0]))?.focus();
};

function startOverview() {
  const {cases} = report;
  const byStatus = groupBy(cases, test => test.status);
  byId("summary").append(
    `${count(cases.length, "case")}, ${count(sum(cases, test => test.stops), "stop")}`,
    ...STATUSES.filter(status => byStatus.has(status)).map(status =>
      make("span", `badge ${status}`, `${number(byStatus.get(status)?.length ?? 0)} ${status}`)));
  byId("problems").textContent = report.problems;
  byId("overview").addEventListener("focusin", event => {
    overviewFocus = /** @type {HTMLElement} */ (event.target).closest("a");
  });
  startFilters();
}
