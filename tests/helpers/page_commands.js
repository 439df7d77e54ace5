// Evaluated in the HTML report, with a case open. It goes to every walked instruction, and gives a
// line "VERDICT COMMAND" for each different command that it sees.
(async () => {
  const lines = new Set();
  const hold = key => {
    const before = document.querySelector("#walks-title").textContent;
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, repeat: true, bubbles: true}));
    return document.querySelector("#walks-title").textContent !== before;
  };
  const collect = async () => {
    for (let folded; (folded = document.querySelector("#walks .explained:not([open])"));)
      await new Promise(done => Object.assign(folded, {ontoggle: done, open: true}));
    for (const code of document.querySelectorAll("#walks .command code")) {
      const badge = code.closest(".explained, .walks").querySelector(".badge");
      lines.add(`${badge.textContent.split(" ").at(-1)} ${code.textContent}`);
    }
  };
  while (hold("ArrowLeft"));
  do {
    hold("Home");
    do await collect(); while (hold("ArrowDown"));
  } while (hold("ArrowRight"));
  return [...lines].join("\n");
})()
