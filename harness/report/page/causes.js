// The overview's findings, in groups by likely cause. The words are those of report/causes.c.
"use strict";

const FINDINGS_SHOWN = 20;

/** @type {{standing: Standing, title: string, shown: number}[]} */
const SECTIONS = [
  {standing: "failing", title: "Failing", shown: 20},
  {standing: "ignored", title: "Left out by --blame", shown: 5},
  {standing: "known", title: "Known", shown: 5},
];

/**
 * Worst first.
 * @param {Match[]} matches
 * @returns {Found[]}
 */
const foundIn = matches =>
  matches.flatMap(({test, findings}) => findings.map(finding => ({test, finding})))
    .sort((a, b) => a.finding.group - b.finding.group);

/** @param {Found[]} all */
const causesOf = all => [...groupBy(all, found => found.finding.group).values()];

/**
 * The group's own, unless the filters leave that out.
 * @param {Found[]} cause
 */
function exampleOf(cause) {
  const {example} = report.groups[cause[0].finding.group - 1];
  const smallest = report.cases[example.case].findings[example.finding];
  return cause.find(found => found.finding === smallest) ?? cause[0];
}

/** @param {Found[]} cause */
function extentOf(cause) {
  const tests = distinct(cause.map(found => found.test));
  const stops = sum(cause, found => found.finding.stops);
  return `${count(cause.length, "finding")} at ${count(stops, "stop")}, ` +
         `in ${count(tests.length, "case")} of ${listOf(tests.map(test => test.unwinder))} ` +
         `on ${listOf(tests.map(test => test.arch ?? ""))}`;
}

/** @param {Found} found */
const drawFound = ({test, finding}) =>
  linkTo(placeOfFinding(test, finding), "found", drawWhere(finding), " ", sourceOf(finding), " ",
         make("span", "faint", `${count(finding.stops, "stop")} in ${nameOfCase(test)}`));

/** @type {(cause: Found[], traits: string | undefined) => Child[]} */
const drawWithinCause = (cause, traits) => {
  const example = exampleOf(cause);
  const explained = [drawFound(example), ...drawExplanation(example.finding)];
  if (cause.length === 1) return explained;
  const symptoms = distinct(cause.map(({finding}) => `${finding.diagnosis} (${finding.verdict})`));
  const others = cause.filter(found => found !== example)
    .sort((a, b) => b.finding.stops - a.finding.stops);
  return [
    make("p", "note", symptoms.length > 1 ? `symptoms: ${listOf(symptoms)}` : ""),
    make("p", "note", traits ? `all have: ${traits}` : ""),
    make("h5", "", "For example"), ...explained,
    drawFolded("aside", [count(others.length, "more finding")],
               () => [appendSome(make("div", ""), others, drawFound, FINDINGS_SHOWN)]),
  ];
};

/** @type {(cause: Found[], isOpen: boolean) => HTMLElement} */
const drawCause = (cause, isOpen) => {
  const {finding} = cause[0];
  const {title, verdict, traits} = report.groups[finding.group - 1];
  const {standing} = outcomeOf(finding);
  const summary = [
    make("span", "badge", `${MARKS[standing]}cause ${finding.group}`), " ", make("strong", "", title),
    " ", make("span", "blame", blameOf(finding)), " ", make("span", "faint", extentOf(cause)),
  ];
  return drawFolded(`cause ${classesFor({standing, verdict})}`, summary,
                    () => drawWithinCause(cause, traits), isOpen);
};

/** @param {Found[]} all */
const sizeOf = all => `${count(all.length, "finding")} of ${count(causesOf(all).length, "cause")}`;

/** @param {Found[]} all */
function drawBlames(all) {
  const byBlame = groupBy(all, found => found.finding.blame);
  return make("p", "blames", "Blame:", ...Object.entries(report.blames).flatMap(([blame, words]) => {
    const own = byBlame.get(blame);
    return own ? [make("span", "", make("strong", "", words), ` for ${sizeOf(own)}`)] : [];
  }));
}

/** @param {Match[]} matches */
function drawCauses(matches) {
  const byStanding = groupBy(foundIn(matches), found => outcomeOf(found.finding).standing);
  byId("causes").replaceChildren(...SECTIONS.flatMap(({standing, title, shown}) => {
    const all = byStanding.get(standing);
    if (!all) return [];
    const causes = causesOf(all);
    const opened = standing === "failing" ? causes[0] : undefined;
    const section = make("section", "", make("h2", "", `${title}: ${sizeOf(all)}`), drawBlames(all));
    return [appendSome(section, causes, cause => drawCause(cause, cause === opened), shown)];
  }));
}
