// Text that was laid out for a terminal, made to fit a window of any width.
"use strict";

/** How far harness/explain indents every line. */
const MARGIN = 3;
const FRAMES_HEADING = /^ +(\S.*?) {2,}reported$/;
const LINE_OF_FRAMES = /^ {3}(#\d|\.\.\.$| {5})/;

/**
 * A line that wraps under its own beginning.
 * @param {string} line
 */
function drawLine(line) {
  const text = line.trimStart();
  // A terminal's column of rules lies beyond most panes.
  const element = make("div", "line", text.replace(/ {4,}(?=cfa=)/, "   "));
  element.style.marginLeft = `${Math.max(0, line.length - text.length - MARGIN)}ch`;
  return element;
}

/**
 * A row of list_frames(): a frame, or a logical frame within it.
 * @param {string} line
 * @param {number} column Where the reported frames begin, unless a long name is in the way.
 */
function drawFrame(line, column) {
  const [start, index] = /** @type {RegExpMatchArray} */ (line.match(/^ *(#\d+)? */));
  const rest = line.slice(start.length);
  const pattern = index ? /^(.*?) +(sp=\S+) *(.*)$/ : /^(.*?(?= {2})|.*? \([^()]*\)(?= )|.*)() *(.*)$/;
  const [, name = "", sp = "", reported = rest] = (start.length < column && rest.match(pattern)) || [];
  const agrees = /^(same|\(hidden\)|)$/.test(reported);
  return make("tr", agrees ? "agrees" : index ? "differs" : "", make("th", "", index ?? ""),
              make("td", index ? "name" : "name logical", ...breakable(name)), make("td", "sp", sp),
              make("td", "reported", ...breakable(reported)));
}

/** @param {string} text */
function drawText(text) {
  const box = make("div", "text");
  const lines = text.split("\n").filter(Boolean);
  for (let next = 0; next < lines.length;) {
    const line = lines[next++];
    const chain = line.match(FRAMES_HEADING)?.[1];
    if (!chain) {
      box.append(drawLine(line));
      continue;
    }
    const heading = make("tr", "", make("td", ""), make("th", "name", chain), make("td", ""),
                         make("th", "reported", "reported"));
    const rows = make("tbody", "");
    while (LINE_OF_FRAMES.test(lines[next] ?? ""))
      rows.append(drawFrame(lines[next++], line.lastIndexOf("reported")));
    box.append(make("table", "frames", make("thead", "", heading), rows));
  }
  return box;
}
