"use strict";

const root = document.documentElement;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const VERDICTS = new Set(["ac", "wa", "tle", "mle", "ole", "re", "ce", "je", "invalid"]);
// Letters whose accent Unicode does not split off.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const STORAGE_KEY = `judge-harness anonymous ${location.pathname}`;

const byId = (id) => document.getElementById(id);
const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
const isAnonymous = () => root.classList.contains("anonymous");
const numberOf = (element) => Number(element.querySelector(".name").dataset.number);

// A browser may refuse a page any storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function toggle(id, on, apply) {
  const button = byId(id);
  const set = (value) => {
    button.setAttribute("aria-pressed", value);
    apply(value);
  };
  button.hidden = false;
  button.addEventListener("click", () => set(button.getAttribute("aria-pressed") !== "true"));
  set(on);
}

// Lists of students are written in the order of their names, which would give hidden names away.
const writtenPlace = new Map();
const placeOf = (item) => (isAnonymous() ? numberOf(item) : writtenPlace.get(item));
const inOrder = (items) => [...items].sort((a, b) => placeOf(a) - placeOf(b));

function hideNames(on) {
  root.classList.toggle("anonymous", on);
  withStorage((storage) => (on ? storage.setItem(STORAGE_KEY, "yes") : storage.removeItem(STORAGE_KEY)));
  for (const list of all(".members")) list.append(...inOrder(list.children));
  sortRows();
  byId("filter").value = "";
  filterRows();
}

function sortKey(row, heading) {
  const cell = row.cells[heading.cellIndex];
  if (heading.dataset.sort === "number") return cell.dataset.value;
  return isAnonymous() && cell.querySelector(".name") ? String(numberOf(cell)) : cell.textContent.trim();
}

function sortRows() {
  const body = byId("results").tBodies[0];
  const heading = document.querySelector("[aria-sort]");
  const keyed = inOrder(body.rows).map((row) => ({ row, key: heading ? sortKey(row, heading) : "" }));
  const direction = heading?.getAttribute("aria-sort") === "descending" ? -1 : 1;
  keyed.sort((a, b) => {
    // A cell with no value goes last in both directions.
    if (a.key === "" || b.key === "") return (a.key === "") - (b.key === "");
    return direction * (heading.dataset.sort === "number" ? a.key - b.key : collator.compare(a.key, b.key));
  });
  body.replaceChildren(...keyed.map(({ row }) => row));
}

function sortBy(heading) {
  const order = heading.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
  sortRows();
}

// In lower case, with no accents or apostrophes, and with a space for other punctuation.
function folded(text) {
  const letters = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "");
  return letters.replace(/[^\0-~]/g, (letter) => PLAIN[letter] ?? letter).replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

// What the filter searches in a row. Each text starts with a space, so that the start of a word is easy to find.
function searchable(row) {
  const texts = (selector) => all(selector, row).map((each) => each.title || each.textContent).join(" ");
  const facts = texts("[data-verdict], .tag, .words");
  return {
    verdicts: all("[data-verdict]", row).map((each) => each.dataset.verdict.toLowerCase()),
    name: ` ${folded(texts(".name"))} `,
    facts: ` ${folded(facts)} ${folded(facts.replaceAll("-", ""))} `,
    alias: ` submission ${numberOf(row)} `,
  };
}

const searchables = new Map();

function matches(row, typed) {
  if (!searchables.has(row)) searchables.set(row, searchable(row));
  const { verdicts, name, facts, alias } = searchables.get(row);
  const word = folded(typed);
  const shownName = isAnonymous() ? alias : name;
  if (VERDICTS.has(word)) {
    // Ole and Ce are names too, unless they are typed in capitals.
    return verdicts.includes(word) || (typed !== typed.toUpperCase() && shownName.includes(` ${word} `));
  }
  // "Bug 1" is not "Bug 12", and a hidden name's number is matched whole too.
  if (/^bug \d+$/.test(word)) return facts.includes(` ${word} `);
  if (isAnonymous() && /^(submission )?\d+$/.test(word)) return alias.includes(` ${word} `);
  return shownName.includes(word) || facts.includes(` ${word}`);
}

function filterRows() {
  const words = byId("filter").value.match(/(?:bug|submission) \d+(?!\S)|\S+/gi) ?? [];
  const rows = [...byId("results").tBodies[0].rows];
  for (const row of rows) row.hidden = !words.every((word) => matches(row, word));
  const shown = rows.filter((row) => !row.hidden).length;
  byId("shown").textContent = words.length ? `${shown} of ${rows.length} shown` : "";
}

// The page holds each drawing once, however many students share it.
function fillDrawings(scope) {
  for (const image of all("img[data-same]:not([src])", scope)) image.src = byId(image.dataset.same).src;
}

// An open student is an entry in the history: the panels that Previous and Next go through, and a place among them.
function openFrom(link) {
  const list = link.closest("tbody, .members, .alike > summary, .sides");
  const links = all("a[href^='#submission-']", list).filter((each) => !each.closest("[hidden]"));
  history.pushState({ panels: links.map((each) => each.hash.slice(1)), place: links.indexOf(link) }, "");
  showHistory();
}

function step(distance) {
  const { panels, place } = history.state;
  if (!panels[place + distance]) return;
  history.replaceState({ panels, place: place + distance }, "");
  showHistory();
}

function showHistory() {
  const dialog = document.querySelector("dialog");
  const { panels = [], place = 0 } = history.state ?? {};
  const panel = byId(panels[place]);
  byId("panels").append(...byId("opened").children);
  reveal(false);
  if (!panel) return dialog.close();
  fillDrawings(panel);
  for (const gutter of all(".gutter", panel)) {
    gutter.textContent = Array.from({ length: gutter.dataset.lines }, (_, index) => index + 1).join("\n");
  }
  byId("opened").append(panel);
  byId("place").textContent = `${place + 1} of ${panels.length}`;
  for (const button of all("[data-step]")) {
    button.setAttribute("aria-disabled", !panels[place + Number(button.dataset.step)]);
  }
  if (!dialog.open) {
    dialog.showModal();
    byId("close").focus();
  }
  byId("opened").scrollTop = 0;
}

function reveal(on) {
  byId("reveal").setAttribute("aria-pressed", on);
  byId("opened").classList.toggle("revealed", on);
}

function start() {
  const table = byId("results");
  const dialog = document.querySelector("dialog");
  all("#results tbody tr, .members > li").forEach((item, place) => writtenPlace.set(item, place));
  table.style.setProperty("--groups", all("thead .group", table).length);
  toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches, (on) => {
    root.dataset.theme = on ? "dark" : "light";
  });
  toggle("anonymous", isAnonymous(), hideNames);
  for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
  byId("filter").hidden = false;
  byId("filter").addEventListener("input", filterRows);
  all(".bugs article").forEach(fillDrawings);

  document.querySelector("main").addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#submission-']");
    if (link) {
      event.preventDefault();
      openFrom(link);
    }
  });
  for (const button of all("[data-step]")) button.addEventListener("click", () => step(Number(button.dataset.step)));
  byId("reveal").addEventListener("click", () => reveal(!byId("opened").classList.contains("revealed")));
  byId("close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    if (history.state?.panels && !dialog.open) history.back();
  });
  addEventListener("popstate", showHistory);

  // A name's link, opened in a new tab.
  if (/^#submission-\d+$/.test(location.hash)) {
    const panels = [location.hash.slice(1)];
    history.replaceState(null, "", location.href.split("#")[0]);
    history.pushState({ panels, place: 0 }, "");
  }
  root.classList.add("ready");
  showHistory();
}

// This runs before the body is read, so that no name is painted first.
root.classList.toggle(
  "anonymous",
  new URLSearchParams(location.search).has("anonymous") || withStorage((storage) => storage.getItem(STORAGE_KEY)) !== null,
);
addEventListener("DOMContentLoaded", start);
