"use strict";

const root = document.documentElement;
const table = document.getElementById("results");
const body = table.tBodies[0];
const dialog = document.querySelector("dialog");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function toggle(id, on, apply) {
  const button = document.getElementById(id);
  const set = (value) => {
    button.setAttribute("aria-pressed", value);
    apply(value);
  };
  button.hidden = false;
  button.addEventListener("click", () => set(button.getAttribute("aria-pressed") !== "true"));
  set(on);
}

function sortBy(heading) {
  const numeric = heading.dataset.sort === "number";
  const current = heading.getAttribute("aria-sort");
  const direction = current === "ascending" ? -1 : 1;
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: numeric ? cell.dataset.value : cell.textContent.trim() };
  });
  keyed.sort((a, b) => {
    // A cell with no value goes last in both directions.
    if (a.key === "" || b.key === "") return (a.key === "") - (b.key === "");
    return direction * (numeric ? a.key - b.key : collator.compare(a.key, b.key));
  });
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  body.replaceChildren(...keyed.map(({ row }) => row));
}

function filterBy(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  let shown = 0;
  for (const row of body.rows) {
    const cells = [...row.cells].filter((cell) => !("value" in cell.dataset));
    const text = cells.map((cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
    shown += !row.hidden;
  }
  document.getElementById("shown").textContent = words.length ? `${shown} of ${body.rows.length} shown` : "";
}

// The page holds each drawing once, however many students share it.
function fillDrawings(scope) {
  for (const image of scope.querySelectorAll("img[data-same]:not([src])")) {
    image.src = document.getElementById(image.dataset.same).src;
  }
}

function putPanelBack() {
  document.getElementById("panels").append(...dialog.querySelectorAll(".panel"));
}

function showPanel(hash) {
  const panel = document.getElementById(hash.slice(1));
  putPanelBack();
  fillDrawings(panel);
  for (const gutter of panel.querySelectorAll(".gutter")) {
    gutter.textContent = Array.from({ length: gutter.dataset.lines }, (_, index) => index + 1).join("\n");
  }
  dialog.append(panel);
  if (!dialog.open) {
    dialog.showModal();
    document.getElementById("close").focus();
  }
  dialog.scrollTop = 0;
}

// To the neighbour in the table as it is now sorted and filtered.
function step(distance) {
  const hashes = [...body.querySelectorAll("tr:not([hidden]) a")].map((link) => link.hash);
  const next = hashes[hashes.indexOf(`#${dialog.querySelector(".panel").id}`) + distance];
  if (next) showPanel(next);
}

toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches, (on) => {
  root.dataset.theme = on ? "dark" : "light";
});
toggle("anonymous", false, (on) => root.classList.toggle("anonymous", on));

for (const heading of table.tHead.rows[0].cells) {
  heading.addEventListener("click", () => sortBy(heading));
}

const filter = document.getElementById("filter");
filter.hidden = false;
filter.addEventListener("input", () => filterBy(filter.value));

for (const card of document.querySelectorAll(".bugs article")) fillDrawings(card);

document.addEventListener("click", ({ target }) => {
  if (target.dataset.step) step(Number(target.dataset.step));
  if (target.id === "close") dialog.close();
});
document.querySelector("main").addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#submission-']");
  if (link) {
    event.preventDefault();
    showPanel(link.hash);
  }
});
