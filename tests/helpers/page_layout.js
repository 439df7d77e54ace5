// Evaluated in the HTML report. It gives a line for each piece of text that is hard to read: beyond
// the sides of the window or of its pane, or broken into lines of a few letters.
(() => {
  const FEWEST_LETTERS = 6;
  const faults = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const {parentElement: element, data} = texts.currentNode;
    if (!data.trim() || element.closest("select") || !element.checkVisibility()) continue;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const lines = new Set([...range.getClientRects()].map(line => line.top)).size;
    const box = range.getBoundingClientRect();
    const room = (element.closest(".scrolls") ?? document.documentElement).getBoundingClientRect();
    // Spaces may hang beyond the end of a line.
    const isCut = box.left < room.left || (box.right > room.right && !/ {3}/.test(data));
    if (isCut) faults.push(`cut off: ${data}`);
    if (lines > 2 && data.length / lines < FEWEST_LETTERS) faults.push(`squeezed: ${data}`);
  }
  for (const pane of document.querySelectorAll("html, .scrolls"))
    if (pane.scrollWidth > pane.clientWidth) faults.push(`scrolls sideways: ${pane.id}`);
  return faults.join("\n");
})()
