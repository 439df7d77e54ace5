// A finding, as both views show it.
"use strict";

/** With these, words say all that the colours do. */
const MARKS = {passing: "", known: "known ", ignored: "ignored ", failing: "✗ "};

/** @param {Outcome} outcome */
const wordsFor = ({standing, verdict}) => MARKS[standing] + verdict;

/** @param {Outcome} outcome */
const classesFor = ({standing, verdict}) => `${standing} ${verdict}`;

/** @param {Outcome} outcome */
const drawOutcome = outcome => make("span", `badge ${classesFor(outcome)}`, wordsFor(outcome));

/** @param {Status} status */
const drawStatus = status => make("span", `badge ${status}`, status);

/** @param {Finding} finding */
const blameOf = finding => `blame: ${report.blames[finding.blame]}`;

/** @param {Finding} finding */
function drawWhere(finding) {
  const {first_offset: first, last_offset: last} = finding;
  // A stub's offsets may be from the start of the whole PLT.
  if (finding.name?.includes("@plt")) return drawName(finding.name);
  return drawName(functionOf(finding) + hex(first) + (last === first ? "" : `..${hex(last)}`));
}

/** @param {Finding} finding */
const sourceOf = ({source, library, thread}) =>
  [source && `at ${source}`, library && `in ${library}`, thread && `first in thread ${thread}`]
    .filter(Boolean).join(", ");

/** @param {Finding} finding */
function drawExplanation(finding) {
  const notes = Object.entries({regression: finding.news, known: finding.why, link: finding.link});
  const table = finding.side_by_side;
  return [
    drawText(finding.explanation),
    ...notes.flatMap(([name, note]) => (note ? [make("p", "note", `${name}: ${note}`)] : [])),
    make("h5", "", "Replay this finding"),
    drawCommand(finding.replay),
    ...(table ? [drawFolded("aside", ["The other unwinders at this stop"], () => [make("pre", "", table)])]
              : []),
  ];
}
