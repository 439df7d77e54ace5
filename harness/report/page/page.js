// Draws the report. Whatever came from a user's files goes into the page only as text.
"use strict";

const VERDICTS = ["exact", "gave_up", "cut_short", "wrong", "crash", "hang"];
const STATUSES = ["pass", "fail", "xfail", "xpass", "error", "unsupported"];
const FAILING = ["fail", "xpass", "error"];
/** Functions are opened until this many instructions show. The rest are drawn when asked for. */
const OPEN_INSTRUCTIONS = 600;
const FINDINGS_IN_VIEW = 8;

const byId = id => document.getElementById(id);
const dataOf = id => (byId(id) ? JSON.parse(byId(id).textContent) : null);
const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const hex = offset => `+0x${offset.toString(16)}`;
/** Rounds down, so that 100% means all. */
const share = (part, whole) => `${(Math.floor((1000 * part) / whole) / 10).toFixed(1)}%`;
const shellWord = word =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

const {cases, problems} = dataOf("report-0");
/** The open case: its index, its listing, its walked instructions, and the chosen one. */
let view = null;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function markCurrent(container, element) {
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  element.setAttribute("aria-current", "true");
}

// The table of cases.

function caseLink(index) {
  const test = cases[index];
  const exact = test.stops ? ` ${share(test.verdicts.exact, test.stops)} exact` : "";
  const link = make("a", test.status, test.status + exact);
  link.href = `#${index}`;
  link.id = `case-${index}`;
  link.tabIndex = -1;
  link.addEventListener("click", event => {
    event.preventDefault();
    openCase(index);
    byId("case-title").focus();
  });
  return link;
}

function drawTable() {
  const unwinders = [...new Set(cases.map(test => test.unwinder))];
  const rows = new Map();
  cases.forEach((test, index) => {
    const key = JSON.stringify([test.scenario, test.arch]);
    if (!rows.has(key)) rows.set(key, []);
    rows.get(key).push(index);
  });
  const body = make("tbody");
  for (const indexes of rows.values()) {
    const {scenario, arch} = cases[indexes[0]];
    const cells = unwinders.map(name =>
      make("td", "", ...indexes.filter(i => cases[i].unwinder === name).map(caseLink)));
    const row = make("tr", "", make("th", "", scenario), make("th", "", arch ?? ""), ...cells);
    row.cells[0].scope = row.cells[1].scope = "row";
    row.fails = indexes.some(i => FAILING.includes(cases[i].status));
    body.append(row);
  }
  const headings = ["Scenario", "Architecture", ...unwinders].map(name => make("th", "", name));
  byId("cases").append(make("thead", "", make("tr", "", ...headings)), body);
}

/** The table is one stop for the Tab key. Arrows move within it. */
function makeTabStop(container, element) {
  container.querySelectorAll("[tabindex='0']").forEach(old => (old.tabIndex = -1));
  if (element) element.tabIndex = 0;
}

function filterTable() {
  const wanted = byId("filter").value.toLowerCase();
  for (const row of byId("cases").tBodies[0].rows)
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted) ||
                 (byId("only-failing").checked && !row.fails);
  makeTabStop(byId("cases"), byId("cases").querySelector("tr:not([hidden]) a"));
}

function moveInTable(event) {
  const all = [...byId("cases").querySelectorAll("tr:not([hidden]) a")];
  const column = event.target.parentElement.cellIndex;
  const isVertical = event.key === "ArrowUp" || event.key === "ArrowDown";
  const links = isVertical ? all.filter(link => link.parentElement.cellIndex === column) : all;
  const step = {ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1}[event.key];
  const next = links[links.indexOf(event.target) + step];
  if (!next || event.altKey) return;
  event.preventDefault();
  makeTabStop(byId("cases"), next);
  next.focus();
}

// One case: its findings and its code.

function drawFinding(finding) {
  const range = hex(finding.first_offset) +
    (finding.last_offset === finding.first_offset ? "" : `..${hex(finding.last_offset)}`);
  const title = `${finding.known ? "Known" : "New"}: ${finding.function}${range}, ` +
    `${finding.diagnosis} (${finding.verdict}) at ${count(finding.stops, "stop")}; ` +
    `blame: ${finding.blame}`;
  const notes = ["news", "why", "link", "replay"].filter(key => finding[key])
    .map(key => `   ${key === "news" ? "regression" : key}: ${finding[key]}\n`);
  return make("details", "", make("summary", "", title),
              make("pre", "", finding.explanation ?? "", ...notes));
}

/** A report from an earlier release does not say. */
function whatWasJudged(tests) {
  const words = key => [...new Set(tests.flatMap(test => test[key]?.split(" ") ?? []))];
  const total = key => sum(tests.map(test => test[key] ?? 0));
  if (!words("reports").length) return [];
  const parts = [`${tests[0].unwinder}: judged ${words("reports").join(", ")} at ` +
                 `${count(total("stops"), "stop")}, in ${count(total("true_frames"), "frame")}`];
  if (words("reports").includes("registers"))
    parts.push(`${count(total("recovered_registers"), "register")} recovered, ` +
               `${total("lost_registers").toLocaleString("en")} lost, ` +
               `${total("unjudged_registers").toLocaleString("en")} could not be judged`);
  if (words("hides").length) parts.push(`hides ${words("hides").join(", ")}`);
  if (words("without").length) parts.push(`without ${words("without").join(", ")}`);
  return [`${parts.join("; ")}.`, ...whatWasExcused(tests)];
}

function whatWasExcused(tests) {
  const places = [...new Set(tests.flatMap(test => Object.keys(test.excused ?? {})))];
  const stops = places.map(place => sum(tests.map(test => test.excused?.[place] ?? 0)));
  if (!places.length) return [];
  return [`${tests[0].unwinder}: excused ${count(sum(stops), "honest stop")} where the toolchain ` +
          `left no table: ${places.map((place, i) => `${stops[i]} in ${place}`).join(", ")}.`];
}

function drawFindings(test) {
  const notes = (test.missed ?? []).map(missed =>
    `The known finding in ${missed.function} (${missed.baseline ?? test.scenario}:${missed.line}) ` +
    "did not occur.");
  notes.unshift(...whatWasJudged([test]));
  if (test.news) notes.push(test.news);
  if (test.reason) notes.push(test.where ? `${test.where}: ${test.reason}` : test.reason);
  if (test.abandoned)
    notes.push(`${count(test.abandoned, "stop")} not walked, because it kept dying or hanging.`);
  else if (test.partial) notes.push("This result is partial: some stops were not walked.");
  if (test.left_out) notes.push(`${count(test.left_out, "stop")} left out by tag.`);
  if (test.repeats) notes.push(`${count(test.repeats, "stop")} left out as not new.`);
  if (test.too_many_to_remember)
    notes.push("There were too many stops to remember, so some may have been walked again.");
  const findings = [...(test.findings ?? [])].sort((a, b) => a.known - b.known).map(drawFinding);
  const rest = findings.splice(FINDINGS_IN_VIEW);
  const more = make("details", "", make("summary", "", count(rest.length, "more finding")));
  rest.forEach(finding => more.append(finding));
  byId("findings").replaceChildren(...notes.map(note => make("p", "", note)), ...findings,
                                   ...(rest.length ? [more] : []));
}

/** A function's instructions in order, each with the walks that began there, worst first. */
function instructionsOf(listed) {
  const found = new Map(listed.code.map(([offset, text, rule]) =>
    [offset, {offset, text, rule, walks: []}]));
  for (const [offset, text, verdict, fails, stops, sample] of listed.walks) {
    if (!found.has(offset)) found.set(offset, {offset, text, rule: "", walks: []});
    found.get(offset).walks.push({verdict, fails, stops, sample});
  }
  const badness = walks => walks.fails * VERDICTS.length + VERDICTS.indexOf(walks.verdict);
  for (const {walks} of found.values()) walks.sort((a, b) => badness(b) - badness(a));
  return [...found.values()].sort((a, b) => a.offset - b.offset);
}

const isFailing = instruction => instruction.walks.some(walks => walks.fails);

function drawInstruction(instruction) {
  const [worst] = instruction.walks;
  const stops = sum(instruction.walks.map(walks => walks.stops));
  const tally = !worst ? "" : worst.stops < stops ? ` ${worst.stops}/${stops}`
                            : stops > 1 ? ` ×${stops}` : "";
  const row = make("div", `instruction ${worst?.verdict ?? "unwalked"}`,
    make("span", "", worst?.fails ? "✗" : ""), make("span", "offset", hex(instruction.offset)),
    make("span", "", instruction.text), make("span", "rule", instruction.rule),
    make("span", "", (worst?.verdict ?? "not walked") + tally));
  if (worst) {
    row.classList.toggle("failing", worst.fails);
    row.tabIndex = -1;
    row.setAttribute("role", "button");
    row.addEventListener("focus", () => choose(instruction));
  }
  instruction.row = row;
  return row;
}

function drawFunction(listed) {
  const instructions = instructionsOf(listed);
  const walked = instructions.filter(instruction => instruction.walks.length);
  const all = walked.flatMap(instruction => instruction.walks);
  const failing = sum(all.map(walks => (walks.fails ? walks.stops : 0)));
  const title = `${listed.name}: ${count(sum(all.map(walks => walks.stops)), "stop")}` +
    (failing ? `, ✗ ${failing.toLocaleString("en")} failing` : "");
  const box = make("details", "", make("summary", "", title));
  const part = {name: listed.name, box, size: instructions.length, failing, open() {
    if (box.children.length === 1) instructions.forEach(i => box.append(drawInstruction(i)));
    box.open = true;
  }};
  box.firstChild.tabIndex = -1;
  box.addEventListener("toggle", () => box.open && part.open());
  for (const instruction of walked) view.walked.push(Object.assign(instruction, {part}));
  return part;
}

function drawCode(listing) {
  const parts = (listing?.functions ?? []).map(drawFunction);
  byId("functions").replaceChildren();
  parts.forEach(part => byId("functions").append(part.box));
  let shown = 0;
  for (const part of [...parts].sort((a, b) => !a.failing - !b.failing))
    if ((shown += part.size) <= OPEN_INSTRUCTIONS) part.open();
  byId("walks").replaceChildren();
  if (!listing) byId("functions").append("No code: the run that made this case had no --html.");
}

function openCase(index) {
  const test = cases[index];
  const listing = dataOf(`listing-${index}`);
  view = {index, listing, walked: [], chosen: null};
  markCurrent(byId("cases"), byId(`case-${index}`));
  makeTabStop(byId("cases"), byId(`case-${index}`));
  byId("case").hidden = false;
  byId("case-title").textContent = `${test.status.toUpperCase()} ${test.scenario}, ` +
    `${test.arch ? test.arch + ", " : ""}${test.unwinder}` +
    `${test.version ? ` (${test.version})` : ""}: ${count(test.stops ?? 0, "stop")}`;
  drawFindings(test);
  drawCode(listing);
  history.replaceState(null, "", `#${index}`);
  const first = view.walked.find(isFailing) ?? view.walked[0];
  if (!first) return;
  choose(first);
  const pane = byId("functions");
  pane.scrollTop = 0;
  pane.scrollTop = first.row.offsetTop - pane.offsetTop - pane.clientHeight / 2;
}

// One instruction: a sample of the walks that began there.

function sectionsOf(sample) {
  const sections = [[]];
  for (const range of sample.split(" ")) {
    const [first, last = first] = range.split("-").map(Number);
    for (const line of view.listing.lines.slice(first, last + 1))
      if (line === "\f") sections.push([]);
      else sections.at(-1).push(line);
  }
  return sections.map(lines => lines.join("\n"));
}

function showCommand(stop) {
  const {scenario, unwinder, arch} = cases[view.index];
  const path = scenario.startsWith("-") ? `./${scenario}` : scenario;
  const options = ["call", "args", "timeout"].filter(key => view.listing[key])
    .flatMap(key => [`--${key}`, view.listing[key]]);
  return ["truestack", "show", path, ...options, "-u", unwinder, "--arch", arch, "--stop", stop]
    .map(shellWord).join(" ") + (view.listing.launch ?? "");
}

function drawWalks(instruction, walks) {
  const place = instruction.part.name + hex(instruction.offset);
  const heading = make("h3", walks.verdict,
    `${walks.fails ? "✗ " : ""}${place}: ${walks.verdict} at ${count(walks.stops, "stop")}`);
  if (!walks.sample)
    return make("section", "", heading,
                make("pre", "", `The page has no room for this walk. To see it:\n${showCommand(place)}`));
  const [stop, diagnosis, frames, slots, reads] = sectionsOf(walks.sample);
  return make("section", "", heading, make("pre", "diagnosis", diagnosis),
    make("h4", "", `Frames at ${stop}, where S is the caller's sp`), make("pre", "frames", frames),
    make("h4", "", "Reads"), make("pre", "reads", reads || "     none"),
    make("h4", "", "Slots"), make("pre", "slots", slots.replace("[Describe stack layout]\n", "")),
    make("h4", "", "Show this stop"), make("pre", "command", showCommand(stop)));
}

function choose(instruction) {
  instruction.part.open();
  view.chosen = instruction;
  markCurrent(byId("functions"), instruction.row);
  makeTabStop(byId("functions"), instruction.row);
  byId("walks").replaceChildren(...instruction.walks.map(walks => drawWalks(instruction, walks)));
  byId("walks").scrollTop = 0;
}

function moveInCode(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") return byId(`case-${view.index}`).focus();
  const at = view.walked.indexOf(view.chosen);
  const moves = {
    n: () => view.walked.find((instruction, i) => i > at && isFailing(instruction)),
    p: () => view.walked.findLast((instruction, i) => i < at && isFailing(instruction)),
  };
  // Elsewhere these keys scroll.
  if (event.target.closest("#functions, #case-title"))
    Object.assign(moves, {
      ArrowDown: () => view.walked[at + 1], ArrowUp: () => view.walked[at - 1],
      Home: () => view.walked[0], End: () => view.walked.at(-1),
    });
  const next = moves[event.key]?.();
  if (!next) return;
  event.preventDefault();
  next.part.open();
  next.row.focus();
}

function start() {
  const statuses = STATUSES.map(status => [cases.filter(test => test.status === status).length, status])
    .filter(([n]) => n).map(pair => pair.join(" "));
  byId("summary").textContent = `${count(cases.length, "case")}: ${statuses.join(", ")}; ` +
    count(sum(cases.map(test => test.stops ?? 0)), "stop");
  byId("problems").textContent = problems;
  drawTable();
  byId("filter").addEventListener("input", filterTable);
  byId("only-failing").addEventListener("change", filterTable);
  byId("cases").addEventListener("keydown", moveInTable);
  byId("case").addEventListener("keydown", moveInCode);
  const asked = /^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : -1;
  const failing = cases.findIndex(test => FAILING.includes(test.status));
  if (!cases.length) return;
  openCase(cases[asked] ? asked : Math.max(failing, 0));
  byId(`case-${view.index}`).scrollIntoView({block: "nearest"});
}

start();
