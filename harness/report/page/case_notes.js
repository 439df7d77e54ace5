// What there is to say of a case besides its findings.
"use strict";

/**
 * Those that bear on its status.
 * @param {Case} test
 */
const warningsOn = test => textsAmong([
  test.reason && (test.where ? `${test.where}: ${test.reason}` : test.reason),
  test.news,
  ...test.missed.map(missed => `The known finding in ${missed.function} ` +
                               `(${missed.baseline ?? test.scenario}:${missed.line}) did not occur.`),
  test.abandoned ? `${count(test.abandoned, "stop")} not walked, because it kept dying or hanging.`
                 : test.partial && "This result is partial: some stops were not walked.",
]);

/** @param {Case} test */
function whatWasJudged(test) {
  /** @param {string} words */
  const list = words => words.replaceAll(" ", ", ");
  return test.reports && [
    `Judged ${list(test.reports)} at ${count(test.stops, "stop")}, in ${count(test.true_frames, "frame")}`,
    test.reports.split(" ").includes("registers") &&
      `${count(test.recovered_registers, "register")} recovered, ${number(test.lost_registers)} lost, ` +
      `${number(test.unjudged_registers)} could not be judged`,
    test.hides && `hides ${list(test.hides)}`,
    test.without && `without ${list(test.without)}`,
  ].filter(Boolean).join("; ") + ".";
}

/** @param {Case} test */
function whatWasExcused(test) {
  const places = Object.entries(test.excused ?? {});
  return places.length &&
    `Excused ${count(sum(places, ([, stops]) => stops), "honest stop")} where the toolchain left ` +
    `no table: ${places.map(([place, stops]) => `${number(stops)} in ${place}`).join(", ")}.`;
}

/** @param {Case} test */
const remarksOn = test => [
  whatWasJudged(test),
  whatWasExcused(test),
  test.left_out && `${count(test.left_out, "stop")} left out by tag.`,
  test.not_judged && `${count(test.not_judged, "stop")} not judged, as the true stack is not known.`,
  test.repeats && `${count(test.repeats, "stop")} left out as not new.`,
  test.too_many_to_remember &&
    "There were too many stops to remember, so some may have been walked again.",
];

/** @type {(test: Case, hasListing: boolean) => void} */
const drawCaseNotes = (test, hasListing) => {
  const noCode = !hasListing && test.stops && "There is no code: the run that made this case had no --html.";
  byId("case-notes").replaceChildren(
    ...warningsOn(test).map(warning => make("p", "warning", warning)),
    make("p", "faint", textsAmong([...remarksOn(test), noCode]).join(" ")));
};
