// Filters, sorts and opens runs. The sums are those of ledger.py, and the cells' texts those of tables.py.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("filters");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const Z = 1.959963984540054;
const ROWS_AT_FIRST = 12;

function tally(key, chosen) {
  const flat = data.entries[key], figures = data.figures[key], rows = [];
  for (let at = 0; at < flat.length; at += 3) {
    const [mean, error, runs] = figures ? figures[data.runs[flat[at]][0]] : [0, 0, 0];
    if (chosen[flat[at]]) rows.push({ amount: flat[at + 1], outOf: flat[at + 2], mean, error, runs });
  }
  const runs = rows.length, amount = sum(rows, row => row.amount), outOf = sum(rows, row => row.outOf);
  const peers = sum(rows, row => row.outOf * row.mean) / outOf;
  const spread = sum(rows, row => row.outOf * row.error * Math.sqrt(row.runs)) / outOf;
  const gap = amount / outOf - peers;
  const squares = sum(rows, row => (row.amount - (row.mean + gap) * row.outOf) ** 2);
  const ours = Math.max(squares / outOf ** 2 * runs / Math.max(runs - 1, 1), spread ** 2 / runs);
  const errors = new Map();
  for (const row of rows) {
    const figure = `${row.mean} ${row.error} ${row.runs}`;
    errors.set(figure, (errors.get(figure) ?? 0) + row.outOf / outOf * row.error);
  }
  const margin = Z * Math.sqrt(ours + sum([...errors.values()], error => error ** 2));
  return { runs, amount, outOf, peers: figures ? peers : null, gap, margin };
}

function tallier(chosen) {
  const tallies = new Map();
  return key => tallies.get(key) ?? tallies.set(key, tally(key, chosen)).get(key);
}

// Wilson's, with a continuity correction.
function lowerBound(wins, runs) {
  const share = (wins - 0.5) / runs, reach = Z ** 2 / runs;
  return wins ? (share + reach / 2 - Math.sqrt(reach * (share * (1 - share) + reach / 4))) / (1 + reach) : 0;
}

function cellText(one, kind, isShare) {
  if (!one.runs || (one.peers === null && (kind === "peers" || kind === "gap"))) return "";
  const whole = value => value.toLocaleString("en-US");
  const number = (value, share = isShare) =>
    share ? `${Math.floor(100 * value + 0.500001)}%` : (Math.floor(10 * value + 0.500001) / 10).toFixed(1);
  switch (kind) {
    case "mean": return number(one.amount / one.outOf);
    case "peers": return number(one.peers);
    case "gap": return `${number(one.gap).replace(/^\d/, "+$&")} ± ${number(one.margin)}`;
    case "count": return `${whole(one.amount)} of ${whole(one.outOf)}`;
    case "interval": {
      const ends = [lowerBound(one.amount, one.runs), 1 - lowerBound(one.runs - one.amount, one.runs)];
      return ends.map(end => number(end, true)).join(" to ");
    }
    default: return whole(one[kind]);
  }
}

class Grid {
  constructor(table) {
    this.table = table;
    this.name = table.dataset.name;
    this.rows = [...table.tBodies[0].rows];
    this.kept = this.rows;
    this.box = table.parentElement;
    this.isFolded = this.box.previousElementSibling?.tagName === "SUMMARY";
    this.title = this.box.previousElementSibling?.tagName === "H3" ? this.box.previousElementSibling : {};
    this.isCut = !this.isFolded;
    this.more = Object.assign(document.createElement("button"), { className: "plain more" });
    this.more.onclick = () => { this.isCut = false; this.show(); };
    this.box.after(this.more);
    for (const heading of all("th", table)) asButton(heading, () => this.sortBy(heading));
  }

  sortBy(heading) {
    const orders = ["ascending", "descending"];
    const [first, second] = heading.classList.contains("number") ? orders.reverse() : orders;
    const order = heading.getAttribute("aria-sort") === first ? second : first;
    for (const other of all("th", this.table)) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    this.show();
  }

  filter(chosen, tallyOf) {
    if (this.name === "runs") {
      this.kept = this.rows.filter((_, place) => chosen[chosen.length - 1 - place]);
    } else if (this.name) {
      this.kept = this.rows.filter((row, place) => {
        const cells = data.cells[this.name][place];
        cells.forEach(([key, ...how], at) => row.cells[at + 1].textContent = cellText(tallyOf(key), ...how));
        return cells.some(([key]) => tallyOf(key).runs);
      });
    }
    this.show();
  }

  show() {
    const rows = [...this.kept], heading = this.table.querySelector("th[aria-sort]");
    if (heading) {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? 1 : -1;
      const text = row => row.cells[heading.cellIndex].textContent;
      const value = row => parseFloat(text(row).replaceAll(",", ""));
      const compare = heading.classList.contains("number") && !rows.some(row => /^\d{4}-/.test(text(row)))
        ? (a, b) => value(a) - value(b)
        : (a, b) => text(a).localeCompare(text(b), "en", { numeric: true });
      rows.sort((a, b) => !text(a) - !text(b) || sign * compare(a, b) || 0);
    }
    const isCut = this.isCut && rows.length > ROWS_AT_FIRST + 3;
    this.table.tBodies[0].replaceChildren(...(isCut ? rows.slice(0, ROWS_AT_FIRST) : rows));
    this.more.textContent = `Show all ${rows.length.toLocaleString("en-US")}`;
    this.more.hidden = !isCut;
    if (this.name) (this.isFolded ? this.box.parentElement : this.box).hidden = this.title.hidden = !rows.length;
  }
}

function asButton(cell, onclick) {
  cell.replaceChildren(Object.assign(document.createElement("button"), { textContent: cell.textContent, onclick }));
}

function openRun(place) {
  const dialog = document.querySelector("dialog");
  dialog.lastElementChild.replaceChildren(all("template")[place].content.cloneNode(true));
  dialog.showModal();
  dialog.scrollTop = 0;
}

function applyFilters() {
  const { character, ascension, since, until } = Object.fromEntries(new FormData(form));
  const chosen = data.runs.map(([who, level, day]) =>
    (!character || who === +character) && (!ascension || level === +ascension) &&
    (!since || day >= since) && (!until || (day !== "" && day <= until)));
  const alike = chosen.map((isChosen, number) => isChosen && data.likePeers[number]);
  const ofChosen = tallier(chosen), ofScope = sum(alike, Number) >= data.fewestRuns ? tallier(alike) : ofChosen;
  for (const grid of grids) grid.filter(chosen, data.scoped.includes(grid.name) ? ofScope : ofChosen);

  const runs = data.runs.filter((_, number) => chosen[number]), isFiltered = runs.length < data.runs.length;
  const wins = sum(runs, run => run[3]).toLocaleString("en-US");
  form.elements.count.value = `${runs.length.toLocaleString("en-US")} run${runs.length === 1 ? "" : "s"}, ${wins} won`;
  form.elements.clear.hidden = !(character || ascension || since || until);
  for (const block of ofAllRuns) block.hidden = isFiltered;
  for (const fold of all("details[data-name]")) {
    fold.hidden = character !== "" && fold.dataset.name !== character;
    if (fold.dataset.name === character) fold.open = true;
  }
  const hasOwnLessons = document.querySelector(`[data-name=lessons] > [data-name="${character}"]`) !== null;
  for (const block of all("[data-name=lessons] > :is(ol, p)")) block.hidden = hasOwnLessons;
  const latest = document.querySelector("section[data-name=latest]");
  latest.hidden = document.querySelector(`nav [href="#${latest.id}"]`).hidden = !chosen[data.latest];
}

const ofAllRuns = all("[data-name=filtered] > :is(p:not(:first-of-type), .charts, .figures, details)")
  .filter(block => !block.querySelector("table[data-name]"));
const grids = all("main table").map(table => new Grid(table));
grids.find(grid => grid.name === "runs").rows.forEach((row, place) => asButton(row.cells[0], () => openRun(place)));
document.querySelector("dialog").onclick = event => {
  const box = event.currentTarget.getBoundingClientRect();
  const isOutside = event.clientX < box.left || event.clientX > box.right;
  if (event.target === event.currentTarget && isOutside) event.currentTarget.close();
};
document.querySelector("header").after(form);
form.hidden = false;
form.onchange = applyFilters;
form.onreset = () => setTimeout(applyFilters);
form.onsubmit = event => event.preventDefault();
applyFilters();
