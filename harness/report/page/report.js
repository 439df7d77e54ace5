// The report's data, and how bad each thing in it is.
"use strict";

/**
 * From best to worst.
 * @type {Verdict[]}
 */
const VERDICTS = ["exact", "gave_up", "cut_short", "wrong", "crash", "hang"];
/**
 * From worst to best.
 * @type {Status[]}
 */
const STATUSES = ["error", "fail", "xpass", "xfail", "pass", "unsupported"];

/**
 * From best to worst.
 * @type {Standing[]}
 */
const STANDINGS = ["passing", "known", "ignored", "failing"];

/** @param {string} id */
const dataOf = id => JSON.parse(document.getElementById(id)?.textContent ?? "null");

/** @type {ReportData} */
const report = dataOf("report-0");

/**
 * It is parsed only when it is asked for.
 * @type {(test: Case) => Listing | null}
 */
const listingOf = test => dataOf(`listing-${report.cases.indexOf(test)}`);

/** @param {Case} test */
const failsTheRun = test => ["fail", "xpass", "error"].includes(test.status);

/** @type {(finding: Finding) => Outcome} */
const outcomeOf = finding => ({
  standing: finding.known ? "known" : finding.ignored ? "ignored" : "failing",
  verdict: finding.verdict,
});

/**
 * Greater is worse.
 * @param {Outcome} outcome
 */
const badness = ({standing, verdict}) =>
  STANDINGS.indexOf(standing) * VERDICTS.length + VERDICTS.indexOf(verdict);

/** @type {(test: Case) => Finding[]} */
const findingsWorstFirst = test => [...test.findings].sort((a, b) =>
  badness(outcomeOf(b)) - badness(outcomeOf(a)) || a.group - b.group || b.stops - a.stops);

/** @param {Finding} finding */
const functionOf = finding => finding.name ?? finding.function;

/** @param {Case} test */
const nameOfCase = test => [test.scenario, test.arch, test.unwinder].filter(Boolean).join("  ");
