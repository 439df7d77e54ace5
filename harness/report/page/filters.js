// Narrowing the overview to some cases and findings.
"use strict";

/**
 * A menu of values. It narrows either cases or findings.
 * @typedef {object} Menu
 * @property {string} key Its name in an address, and the id of its element.
 * @property {string} label
 * @property {(test: Case) => string[]} [ofCase]
 * @property {(finding: Finding) => string[]} [ofFinding]
 * @property {(value: string) => string} [words]
 */

/** @type {Menu[]} */
const MENUS = [
  {key: "only-unwinder", label: "Unwinder", ofCase: test => [test.unwinder]},
  {key: "only-arch", label: "Architecture", ofCase: test => (test.arch ? [test.arch] : [])},
  {key: "only-status", label: "Status",
   ofCase: test => (failsTheRun(test) ? ["failing", test.status] : [test.status]),
   words: value => (value === "failing" ? "any that fails the run" : value)},
  {key: "only-failure", label: "Failure", ofFinding: finding => [finding.verdict, finding.diagnosis]},
  {key: "only-blame", label: "Blame", ofFinding: finding => [finding.blame],
   words: value => report.blames[value] ?? value},
];

/** @type {(from: Address) => Address} */
const filtersOf = from =>
  Object.fromEntries(["filter", ...MENUS.map(menu => menu.key)].map(key => [key, from[key]]));

/** @type {(filters: Address) => Match[]} */
const matchesOf = filters => {
  const text = filters.filter ?? "";
  const chosen = MENUS.flatMap(menu => {
    const value = filters[menu.key];
    return value ? [{...menu, value}] : [];
  });
  return report.cases.flatMap(test => {
    if (!chosen.every(menu => menu.ofCase?.(test).includes(menu.value) ?? true)) return [];
    const isNamed = mentions(test.scenario, text);
    const findings = test.findings.filter(finding =>
      (isNamed || mentions(`${finding.function}\n${functionOf(finding)}`, text)) &&
      chosen.every(menu => menu.ofFinding?.(finding).includes(menu.value) ?? true));
    const needsFinding = !isNamed || chosen.some(menu => menu.ofFinding);
    return findings.length || !needsFinding ? [{test, findings}] : [];
  });
};

/** @type {(menu: Menu, match: Match) => string[]} */
const valuesIn = ({ofCase, ofFinding}, {test, findings}) =>
  ofCase?.(test) ?? distinct(findings.flatMap(finding => ofFinding?.(finding) ?? []));

/**
 * Each value has the number of cases that choosing it would leave.
 * @param {Menu} menu
 */
function fillMenu(menu) {
  const chosen = address[menu.key] ?? "";
  const others = matchesOf({...address, [menu.key]: undefined});
  const found = groupBy(others.flatMap(match => valuesIn(menu, match)), value => value);
  const all = report.cases.flatMap(test => valuesIn(menu, {test, findings: test.findings}));
  const options = distinct([...all, chosen]).filter(Boolean).sort().map(value =>
    new Option(`${menu.words?.(value) ?? value} (${number(found.get(value)?.length ?? 0)})`, value));
  const select = controlById(menu.key);
  select.replaceChildren(new Option(`all (${number(others.length)})`, ""), ...options);
  select.value = chosen;
  select.classList.toggle("is-set", chosen !== "");
}

function drawFilters() {
  controlById("filter").value = address.filter ?? "";
  MENUS.forEach(fillMenu);
}

function startFilters() {
  for (const {key, label} of MENUS)
    byId("filters").append(make("label", "", label, Object.assign(make("select", ""), {id: key})));
  byId("filters").addEventListener("input", event => {
    const {id, value} = /** @type {HTMLInputElement} */ (event.target);
    go({...filtersOf(address), [id]: value}, {kind: id});
  });
}
