// Shows the view that the address asks for, now and whenever that changes.
"use strict";

/**
 * Undefined while the overview is shown.
 * @type {CaseView | undefined}
 */
let caseView;

function drawPage() {
  const test = caseAtAddress();
  const wasInCase = caseView !== undefined;
  const asked = [address.scenario, address.arch, address.unwinder].filter(Boolean).join(", ");
  byId("notice").textContent = asked && !test ? `This report has no case ${asked}.` : "";
  byId("overview").hidden = test !== undefined;
  byId("case").hidden = !test;
  document.title = test ? `${nameOfCase(test)} - truestack report` : "truestack report";
  if (test) {
    if (!wasInCase) scrollTo(0, 0);
    if (caseView?.test !== test) caseView = new CaseView(test);
    caseView.draw();
  } else {
    caseView = undefined;
    drawOverview();
    if (wasInCase) overviewFocus?.focus();
  }
}

byId("function-order").append(...Object.keys(FUNCTION_ORDERS).map(name => new Option(name)));
startOverview();
drawPage();
addEventListener("popstate", () => {
  address = readAddress();
  drawPage();
});
addEventListener("click", followLink);
addEventListener("keydown", event => takeKey(event, caseView));
addEventListener("keyup", catchUpWithAddress);
