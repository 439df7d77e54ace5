// The fragment of the page's address says what is shown, by names that hold in another run too:
// #scenario=a.yaml&arch=x86_64&unwinder=cfi&at=f+0x4
"use strict";

/** @returns {Address} */
const readAddress = (fragment = location.hash) =>
  Object.fromEntries(new URLSearchParams(fragment.slice(1).replaceAll("+", "%2B")));

/** @param {Address} address */
function fragmentOf(address) {
  /** @param {string} value */
  const encode = value => encodeURIComponent(value).replace(/%(2B|2F|3A|40)/g, decodeURIComponent);
  const pairs = Object.entries(address).flatMap(([key, value]) =>
    (value ? [`${key}=${encode(value)}`] : []));
  return `#${pairs.join("&")}`;
}

/** What is shown. It runs ahead of the browser's address while a key is held down. */
let address = readAddress();

/**
 * The filters go along, so that they hold on the way back.
 * @type {(place: Place) => Address}
 */
const addressOf = place => ({...place, ...filtersOf(address)});

/** @type {(test: Case) => Place} */
const placeOfCase = ({scenario, arch, unwinder}) => ({scenario, arch: arch ?? undefined, unwinder});

/** @param {Finding} finding */
const findingKey = finding =>
  [finding.function, finding.diagnosis.replaceAll(" ", "-"), finding.verdict, finding.blame].join("/");

/** @type {(test: Case, finding: Finding) => Place} */
const placeOfFinding = (test, finding) => ({...placeOfCase(test), finding: findingKey(finding)});

const caseAtAddress = () => report.cases.find(test =>
  test.scenario === address.scenario && test.unwinder === address.unwinder &&
  (test.arch ?? undefined) === address.arch);

/** @type {(place: Place, className: string, ...children: Child[]) => HTMLAnchorElement} */
const linkTo = (place, className, ...children) =>
  Object.assign(make("a", className, ...children), {href: fragmentOf(addressOf(place))});

/** Browsers allow only so many of these in a second. */
function catchUpWithAddress() {
  if (fragmentOf(address) !== fragmentOf(readAddress()))
    history.replaceState(history.state, "", fragmentOf(address));
}

/**
 * Shows another address. Back undoes a run of small steps of one `kind` at once.
 * @param {Address} next
 * @param {{kind?: string, isHeld?: boolean}} step
 */
function go(next, {kind, isHeld} = {}) {
  const continues = kind !== undefined && history.state === kind;
  if (!continues && fragmentOf(next) !== fragmentOf(address)) {
    catchUpWithAddress();
    history.pushState(kind, "", fragmentOf(next));
  }
  address = next;
  if (!isHeld) catchUpWithAddress();
  drawPage();
}

/**
 * Unlike the browser, this also follows a link to where the page already is.
 * @param {MouseEvent} event
 */
function followLink(event) {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(readAddress(link.hash));
}
