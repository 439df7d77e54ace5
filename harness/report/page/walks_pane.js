// The walks from one instruction: for each way that they went, a sample and its command.
"use strict";

const WAYS_SHOWN = 5;

/** @type {(listing: Listing, walks: Walks) => Child[]} */
const drawShowCommand = ({show, stops, launch}, {stop, history}) => {
  if (!stop) return [];
  const [options, note] =
    history === true ? [`${stops} --only ${stop}`, "Earlier walks change this unwinder's answers, so this repeats them."]
    : history        ? [` --stop ${history} --stop ${stop} --only ${stop}`, `It goes so only after a walk from ${history}.`]
                     : [` --stop ${stop}`, ""];
  return [make("h5", "", "Show this stop"), make("p", "note", note), drawCommand(show + options + launch)];
};

/** @type {(finding: Finding, isOpen: boolean) => HTMLElement} */
const drawOwnFinding = (finding, isOpen) =>
  drawFolded("explained",
             [drawOutcome(outcomeOf(finding)), ` Finding: ${finding.diagnosis} in `,
              drawWhere(finding)],
             () => [make("p", "note", sourceOf(finding)), make("h5", "", "At its first stop"),
                    ...drawExplanation(finding)], isOpen);

/** @type {(listing: Listing, walks: Walks, chosen: Finding | undefined) => HTMLElement} */
const drawWalks = (listing, walks, chosen) => {
  const sample = walks.sample ? sampleOf(listing, walks) : null;
  const findings = walks.findings.map(finding =>
    drawOwnFinding(finding, finding === chosen || !sample));
  const section = make("section", "walks",
    make("h4", "", drawOutcome(walks), ` at ${count(walks.count, "stop")}`));
  if (!sample) {
    section.append(make("p", "note", "The page has no room for this walk."),
                   ...drawShowCommand(listing, walks), ...findings);
    return section;
  }
  section.append(
    drawText(sample.diagnosis),
    make("h5", "", walks.stop ? `Frames at ${walks.stop}` : "Frames"),
    drawText(sample.frames), ...drawShowCommand(listing, walks), ...findings,
    make("h5", "", "Reads"), drawText(sample.reads.trim() ? sample.reads : "none"),
    make("h5", "", "Slots"), drawText(sample.slots.replace("[Describe stack layout]\n", "")));
  return section;
};

/**
 * The walks that have the chosen finding come first.
 * @type {(listing: Listing, position: Position, chosen: Finding | undefined) => void}
 */
const drawWalksPane = (listing, {code, instruction}, chosen) => {
  /** @param {Walks} walks */
  const lacksChosen = walks => Number(!chosen || !walks.findings.includes(chosen));
  const all = [...instruction.walks].sort((a, b) => lacksChosen(a) - lacksChosen(b));
  byId("walks-title").replaceChildren(
    "Walks from ", drawName(code.name + hex(instruction.offset)), " ",
    make("span", "faint", instruction.rule));
  byId("walks").replaceChildren(all.length ? "" : make("p", "note", "No walk began here."));
  appendSome(byId("walks"), all, walks => drawWalks(listing, walks, chosen), WAYS_SHOWN);
  byId("walks").scrollTop = 0;
};

/**
 * For a finding that leads to no instruction.
 * @param {Finding | undefined} finding
 */
function drawFindingAlone(finding) {
  byId("walks-title").textContent = "Finding";
  byId("walks").replaceChildren(finding ? drawOwnFinding(finding, true) : "");
}
