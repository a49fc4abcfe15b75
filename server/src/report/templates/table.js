// The table of requirements. Only one page of rows is in the document at a time, which keeps it quick at any size.
// Text from the specification goes in as text nodes, never as markup.

const PAGE_ROWS = 100;
const PRINTED_ROWS = 2000;
/** A link to this fragment sets the filters from its query, so that Back and bookmarks work. */
const SHOW = "#show?";

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const sortButtons = [...document.querySelectorAll("[data-sort]")];
const documentNames = [...form.elements.document.options].slice(1).map((option) => option.text);
const rows = JSON.parse(byId("data").textContent);
const grouped = new Intl.NumberFormat("en").format;
const alphabetical = new Intl.Collator("en", { numeric: true }).compare;

const details = (row) => (row.subtype ? [row.subtype, ...row.categories] : row.categories);
const className = (row) => (row.className ??= [row.kind, ...details(row)].join(" "));
const ORDERS = {
  place: (a, b) => a.document - b.document || a.line - b.line,
  id: (a, b) => !a.id - !b.id || alphabetical(a.id, b.id),
  text: (a, b) => alphabetical(a.text, b.text),
  class: (a, b) => alphabetical(className(a), className(b)),
  certainty: (a, b) => (a.certainty ?? 100) - (b.certainty ?? 100),
};

const view = { order: "", descending: false, sorted: rows, matching: rows, page: 0 };

/** Without case or accents, so that "guvenlik" finds "Güvenlik". */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ı", "i");
}

/** Whether a person stated the subtype or category `detail` or, without one, the kind. */
function isConfirmed(row, detail) {
  if (!detail) return row.confirmed.kind;
  return detail === row.subtype ? row.confirmed.subtype : row.confirmed.categories;
}

function matcher(wanted) {
  const words = folded(wanted.search).split(/\s+/).filter(Boolean);
  const searched = (row) => (row.searched ??= folded(`${row.id} ${row.text} ${row.section}`));
  const hasBasis = {
    confirmed: (row) => isConfirmed(row, wanted.detail),
    guessed: (row) => !isConfirmed(row, wanted.detail),
    unsure: (row) => row.unsure,
    elsewhere: (row) => row.overruled.length > 0,
  }[wanted.basis];
  const classes = wanted.basis === "elsewhere" ? (row) => row.overruled : details;
  const isWanted = ({ rule, severity }) =>
    (!wanted.rule || rule === wanted.rule) && (!wanted.severity || severity === wanted.severity);
  return (row) =>
    (!wanted.kind || row.kind === wanted.kind) &&
    (!wanted.detail || classes(row).includes(wanted.detail)) &&
    (!wanted.basis || hasBasis(row)) &&
    (!(wanted.rule || wanted.severity) || row.findings.some(isWanted)) &&
    (!wanted.document || row.document === Number(wanted.document)) &&
    words.every((word) => searched(row).includes(word));
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function chip(row, detail) {
  const basis = isConfirmed(row, detail) ? "confirmed" : "guessed";
  return element("span", `chip ${basis}`, detail ?? row.kind, element("span", "spoken", ` (${basis}) `));
}

function certainty(row) {
  if (row.certainty === null) return element("td", "muted", "confirmed");
  const level = element("i", "");
  level.style.width = `${row.certainty}%`;
  return element("td", row.unsure ? "unsure" : "", `${row.certainty}%`, element("span", "meter", level));
}

function tableRow(row) {
  const file = documentNames.length > 1 ? [element("span", "", documentNames[row.document])] : [];
  const findings = row.findings.map(({ rule, severity, message }) =>
    element("p", "finding", element("span", `severity ${severity}`, `${rule} ${severity}`), " ", message),
  );
  const overruled = row.overruled.length ? [element("small", "", `perhaps ${row.overruled.join(", ")}`)] : [];
  const text = Object.assign(element("p", "text", row.text), { dir: "auto" });
  return element(
    "tr",
    row.kind,
    element("td", "place", ...file, `line ${row.line}`),
    element("td", "id", row.id),
    element("td", "", text, element("small", "", row.section), ...findings),
    element("td", "", chip(row), ...details(row).map((detail) => chip(row, detail)), ...overruled),
    certainty(row),
  );
}

function draw(start, count) {
  const shown = view.matching.slice(start, start + count);
  byId("rows").replaceChildren(...shown.map(tableRow));
  const filters = [...form.querySelectorAll("input, select")]
    .filter((field) => field.value)
    .map((field) => field.selectedOptions?.[0].text ?? `“${field.value}”`);
  const found = filters.length
    ? `${grouped(view.matching.length)} of ${grouped(rows.length)} match: ${filters.join(", ")}.`
    : `${grouped(rows.length)} in all.`;
  const part =
    shown.length < view.matching.length ? ` Showing ${grouped(start + 1)} to ${grouped(start + shown.length)}.` : "";
  const leastSureFirst = view.order === "certainty" && !view.descending && shown.length > 1;
  byId("status").textContent = found + part + (leastSureFirst ? " The least sure come first." : "");
}

function showPage(page) {
  const pages = Math.ceil(view.matching.length / PAGE_ROWS);
  view.page = page;
  draw(page * PAGE_ROWS, PAGE_ROWS);
  byId("pages").hidden = pages < 2;
  byId("page").textContent = `Page ${grouped(page + 1)} of ${grouped(pages)}`;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page + 1 >= pages;
}

function filter() {
  view.matching = view.sorted.filter(matcher(Object.fromEntries(new FormData(form))));
  showPage(0);
}

function sort(order) {
  view.descending = order === view.order && !view.descending;
  view.order = order;
  const direction = view.descending ? -1 : 1;
  view.sorted = [...rows].sort((a, b) => direction * ORDERS[order](a, b));
  for (const button of sortButtons) {
    const state = view.descending ? "descending" : "ascending";
    button.parentElement.ariaSort = button.dataset.sort === order ? state : null;
  }
  filter();
}

function goToTable() {
  byId("requirements").scrollIntoView();
  byId("requirements").querySelector("h2").focus({ preventScroll: true });
}

function setFilters(query) {
  form.reset();
  for (const [name, value] of new URLSearchParams(query)) {
    const field = form.elements.namedItem(name);
    if (field) field.value = value;
    if (field?.selectedIndex === -1) field.value = "";
  }
  filter();
}

function follow(fragment) {
  if (!fragment.startsWith(SHOW)) return;
  setFilters(fragment.slice(SHOW.length));
  goToTable();
}

for (const button of sortButtons) button.addEventListener("click", () => sort(button.dataset.sort));
for (const [id, step] of Object.entries({ previous: -1, next: 1 })) {
  byId(id).addEventListener("click", () => {
    showPage(view.page + step);
    goToTable();
  });
}
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => setFilters(""));
addEventListener("hashchange", () => follow(location.hash));
// A link to the fragment that the page already has changes no hash.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.hash === location.hash) follow(location.hash);
});
addEventListener("beforeprint", () => draw(0, PRINTED_ROWS));
addEventListener("afterprint", () => showPage(view.page));

sort("certainty");
follow(location.hash);
