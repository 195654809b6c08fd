"use strict";

const report = JSON.parse(document.getElementById("contents").textContent);
const isTested = report.evaluation !== null;
const isTree = "nodes" in report.trials[0];
const COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C9B800", "#777777"];
const FIRST_NODES = 40; // A tree opens as deep as shows about so many.
const FIRST_ROWS = 200;
const MOST_PRINTED = 600; // A larger tree or table prints as it is shown.

// Small pieces. Text always goes in through `append` or `textContent`, so it is never read as markup.

const byId = (id) => document.getElementById(id);
const colour = (label) => (label < COLOURS.length ? COLOURS[label] : `hsl(${(label * 137.5) % 360} 45% 55%)`);
const formatter = (options) => {
  const format = new Intl.NumberFormat("en", options);
  return (x) => (x === null || Number.isNaN(x) ? "\u2013" : format.format(x));
};
const count = formatter({ maximumFractionDigits: 1 });
const share = formatter({ style: "percent", minimumFractionDigits: 1 });
const ratio = formatter({ minimumFractionDigits: 2, maximumFractionDigits: 2 });

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fragment(elements) {
  const made = document.createDocumentFragment();
  for (const element of elements) made.append(element);
  return made;
}

const className = (label) => [html("span", { class: "swatch", style: `background:${colour(label)}` }), report.classes[label]];

function showFigures(list, figures) {
  for (const [name, value, note = ""] of figures) {
    list.append(html("div", {}, html("dt", {}, name), html("dd", {}, value, html("small", {}, note))));
  }
}

// The tree. Nodes come depth first, and only those in view are on the page.

class Tree {
  constructor(trial) {
    this.nodes = trial.nodes.map((node, place) => ({ ...node, place, end: place + 1, leaves: 0, testCover: 0, testErrors: 0 }));
    const path = [];
    for (const node of this.nodes) {
      node.parent = path[node.depth - 1];
      path[node.depth] = node;
    }
    for (const leaf of trial.rows) Object.assign(this.nodes[leaf.number - 1], leaf, { leaves: 1 });
    for (const node of this.nodes.slice(1).reverse()) {
      node.parent.end = Math.max(node.parent.end, node.end);
      for (const sum of ["leaves", "testCover", "testErrors"]) node.parent[sum] += node[sum];
    }
    let depth = 1;
    const within = (limit) => this.nodes.filter((node) => node.depth <= limit).length;
    while (within(depth) < this.nodes.length && within(depth + 1) <= FIRST_NODES) depth += 1;
    for (const node of this.nodes) node.open = node.depth < depth;
    this.current = this.nodes[0];
  }

  inView(start, end) {
    const nodes = [];
    for (let i = start; i < end; i = this.nodes[i].open ? i + 1 : this.nodes[i].end) nodes.push(this.nodes[i]);
    return nodes;
  }

  show() {
    const nodes = this.inView(0, this.nodes.length);
    byId("tree").replaceChildren(fragment(nodes.map((node) => this.row(node))));
    this.moveTo(nodes.includes(this.current) ? this.current : this.nodes[0]);
  }

  openAll(isOpen) {
    for (const node of this.nodes) node.open = isOpen || node.depth === 0;
    this.show();
  }

  row(node) {
    node.row ??= this.newRow(node);
    if (node.end > node.place + 1) node.row.setAttribute("aria-expanded", node.open);
    return node.row;
  }

  newRow(node) {
    const total = node.counts.reduce((sum, [, weight]) => sum + weight, 0);
    const own = node.counts.find(([label]) => label === node.label)?.[1] ?? 0;
    let reached = 0;
    const stops = node.counts.map(([label, weight]) => `${colour(label)} 0 ${(100 * (reached += weight)) / total}%`);
    const about = node.end > node.place + 1 ? `${count(node.leaves)} leaves` : `node ${node.place + 1}`;
    const counts = node.counts.map(([label, weight]) => `${report.classes[label]}: ${count(weight)}`).join(", ");
    const row = html(
      "div",
      { class: "node", role: "treeitem", "aria-level": node.depth + 1, tabindex: -1, "data-place": node.place },
      html("span", { class: "condition", style: `--depth:${node.depth}` }, node.condition || "All rows", html("small", {}, about)),
      html("span", { class: "class" }, ...className(node.label)),
      html("span", { class: "shares", title: counts, style: total ? `background:linear-gradient(90deg,${stops})` : "" }),
      html("span", { class: "number narrow" }, count(node.cover)),
      html("span", { class: "number" }, share(own / total)),
    );
    if (isTested) {
      const right = node.end > node.place + 1 ? "" : share(node.testConfidence);
      row.append(html("span", { class: "number wide" }, count(node.testCover)), html("span", { class: "number" }, right));
    }
    return row;
  }

  toggle(node) {
    if (node.end === node.place + 1) return;
    const below = this.inView(node.place + 1, node.end);
    node.open = !node.open;
    if (node.open) this.row(node).after(fragment(below.map((each) => this.row(each))));
    else for (const each of below) each.row.remove();
    this.row(node);
  }

  moveTo(node) {
    if (this.current.row) this.current.row.tabIndex = -1;
    node.row.tabIndex = 0;
    this.current = node;
  }

  at(row) {
    return row && this.nodes[row.dataset.place];
  }

  press(key) {
    const node = this.current;
    const isOpen = node.open && node.end > node.place + 1;
    const actions = {
      ArrowDown: () => this.at(node.row.nextElementSibling),
      ArrowUp: () => this.at(node.row.previousElementSibling),
      ArrowRight: () => (isOpen ? this.nodes[node.place + 1] : this.toggle(node)),
      ArrowLeft: () => (isOpen ? this.toggle(node) : node.parent),
      Home: () => this.nodes[0],
      End: () => this.at(byId("tree").lastElementChild),
      Enter: () => this.toggle(node),
      " ": () => this.toggle(node),
    };
    if (!(key in actions)) return false;
    this.moveTo(actions[key]() ?? node);
    this.current.row.focus();
    return true;
  }
}

// The table of rules or leaves.

const COLUMNS = [
  ["number", isTree ? "Node" : "Rule", String],
  ["conditions", "Conditions"],
  ["label", "Class"],
  ["cover", "Cover", count],
  ["errors", "Errors", count],
  ["confidence", "Confidence", share],
  ["lift", "Lift", ratio],
  ...(isTested ? [["testCover", "New rows", count], ["testErrors", "New errors", count], ["testConfidence", "New rows right", share]] : []),
];
const listing = { column: "number", ascending: true, most: FIRST_ROWS };

function cell(row, [name, title, format]) {
  if (format) return html("td", { class: "number", "data-title": title }, format(row[name]));
  if (name === "label") return html("td", { class: "class" }, ...className(row.label));
  return html("td", { class: "conditions" }, row.conditions || "All rows");
}

function compared(a, b) {
  const [x, y] = [a[listing.column], b[listing.column]];
  if (x === null || y === null) return (x === null) - (y === null); // What has no value goes last, either way.
  return ((x > y) - (x < y)) * (listing.ascending ? 1 : -1);
}

function showTable() {
  const every = report.trials[byId("trial").value].rows;
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const label = byId("class").value;
  const matches = (row) => words.every((word) => `${row.conditions} ${report.classes[row.label]}`.toLowerCase().includes(word));
  const rows = every.filter((row) => (label === "" || row.label === Number(label)) && matches(row)).sort(compared);
  const shown = rows.slice(0, listing.most);
  const lines = shown.map((row) => html("tr", {}, ...COLUMNS.map((column) => cell(row, column))));
  byId("table").tBodies[0].replaceChildren(fragment(lines));
  byId("count").textContent = `Showing ${count(shown.length)} of ${count(every.length)} ${isTree ? "leaves" : "rules"}.`;
  byId("more").hidden = shown.length === rows.length;
  COLUMNS.forEach(([name], place) => {
    const heading = byId("table").tHead.rows[0].cells[place];
    if (name === listing.column) heading.setAttribute("aria-sort", listing.ascending ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  });
}

function sortBy(name) {
  listing.ascending = name === listing.column ? !listing.ascending : ["number", "conditions", "label"].includes(name);
  listing.column = name;
  showTable();
}

// The model's section, which shows one trial in one view.

const trees = new Map();

function currentTree() {
  const trial = byId("trial").value;
  if (!trees.has(trial)) trees.set(trial, new Tree(report.trials[trial]));
  return trees.get(trial);
}

const showsTree = () => isTree && byId("view").value === "tree";

function showModel() {
  const trial = byId("trial").value;
  const isBoosted = report.trials.length > 1;
  byId("model-title").textContent = (isTree ? "The tree" : "The rules") + (isBoosted ? ` of trial ${trial}` : "");
  byId("about").textContent = [
    isTree
      ? "A row follows the conditions that hold for it, and is divided where it lacks a value."
      : `Every rule that holds for a row votes. If none does, the class is ${report.classes[report.trials[trial].otherwise]}.`,
    isBoosted ? `The model is the vote of ${report.trials.length} trials, and those after the first count weighted rows.` : "",
  ].join(" ");
  byId("tree-view").hidden = byId("tree-controls").hidden = byId("key").hidden = !showsTree();
  byId("table-view").hidden = byId("table-controls").hidden = showsTree();
  if (showsTree()) currentTree().show();
  else showTable();
}

function setUpModel() {
  byId("trial").append(...report.trials.map((_, trial) => new Option(trial, trial)));
  byId("class").append(...report.classes.map((name, label) => new Option(name, label)));
  byId("key").append(...report.classes.slice(0, 40).map((_, label) => html("li", {}, ...className(label))));
  byId("trial-control").hidden = report.trials.length === 1;
  byId("view-control").hidden = !isTree;
  byId("model").classList.toggle("tested", isTested);

  const headings = [["", "Condition"], ["", "Class"], ["wide", "Training classes"], ["number narrow", "Rows"], ["number", "Right"]];
  if (isTested) headings.push(["number wide", "New rows"], ["number", "New right"]);
  byId("tree-head").append(...headings.map(([kind, title]) => html("span", { class: kind }, title)));
  for (const [name, title, format] of COLUMNS) {
    const button = html("button", { type: "button" }, title);
    button.addEventListener("click", () => sortBy(name));
    byId("table").tHead.rows[0].append(html("th", { scope: "col", class: format ? "number" : "" }, button));
  }

  const on = (id, event, action) => byId(id).addEventListener(event, action);
  on("trial", "change", showModel);
  on("view", "change", showModel);
  on("filter", "input", showTable);
  on("class", "change", showTable);
  on("unfold", "click", () => currentTree().openAll(true));
  on("fold", "click", () => currentTree().openAll(false));
  on("more", "click", () => {
    listing.most = Infinity;
    showTable();
  });
  on("tree", "click", (event) => {
    const node = currentTree().at(event.target.closest(".node"));
    if (!node) return;
    currentTree().moveTo(node);
    if (getSelection().isCollapsed) currentTree().toggle(node);
  });
  on("tree", "keydown", (event) => {
    if (!event.altKey && !event.ctrlKey && !event.metaKey && currentTree().press(event.key)) event.preventDefault();
  });
  addEventListener("beforeprint", openForPrinting);
  showModel();
}

function openForPrinting() {
  const nodes = showsTree() && currentTree().nodes.length <= MOST_PRINTED ? currentTree().nodes : [];
  const [wereOpen, most] = [nodes.map((node) => node.open), listing.most];
  for (const node of nodes) node.open = true;
  listing.most = Math.max(most, MOST_PRINTED);
  showModel();
  const restore = () => {
    nodes.forEach((node, place) => (node.open = wereOpen[place]));
    listing.most = most;
    showModel();
  };
  addEventListener("afterprint", restore, { once: true });
}

// The evaluation, and importance.

function chart({ kind, titles: [title, across, up], curves }) {
  const [x, y] = [(value) => 40 + 190 * value, (value) => 200 - 190 * value];
  const line = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1: x(x1), y1: y(y1), x2: x(x2), y2: y(y2) });
  const picture = svg("svg", { viewBox: "0 0 240 240", role: "img", "aria-label": `${title}: ${up} against ${across}` });
  for (const tick of [0, 0.5, 1]) {
    picture.append(line("grid", tick, 0, tick, 1), line("grid", 0, tick, 1, tick));
    picture.append(svg("text", { x: x(tick), y: 215 }, String(tick)), svg("text", { x: 28, y: y(tick) + 4 }, String(tick)));
  }
  picture.append(svg("text", { x: 135, y: 232 }, across), svg("text", { transform: "translate(11 105) rotate(-90)" }, up));
  for (const { label, baseline, points } of curves) {
    const isStepped = kind === "precision-recall";
    const corners = points.flatMap(([a, b], i) => (isStepped && i ? [[points[i - 1][0], b], [a, b]] : [[a, b]]));
    picture.append(line("baseline", 0, baseline[0], 1, baseline[1]));
    picture.append(svg("polyline", { stroke: colour(label), points: corners.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }));
    for (const [a, b] of kind === "calibration" ? points : []) {
      picture.append(svg("circle", { cx: x(a), cy: y(b), r: 3, fill: colour(label) }));
    }
  }
  const key = curves.map(({ label, note }) => html("li", {}, ...className(label), note && `: ${note}`));
  return html("figure", {}, html("figcaption", {}, title), picture, html("ul", { class: "key" }, ...key));
}

function showEvaluation({ rows, figures, charts, confusion: { labels, counts } }) {
  byId("evaluation").hidden = false;
  byId("tested").textContent = `The model's predictions beside the true classes of ${rows}.`;
  showFigures(byId("figures"), figures);
  byId("charts").append(...charts.map(chart));
  const heading = (scope, label) => html("th", { scope }, report.classes[label]);
  const some = labels.length < report.classes.length ? `, for the ${labels.length} commonest classes` : "";
  byId("confusion").append(
    html("caption", {}, `Confusion matrix${some}`),
    html("tr", {}, html("th", {}, "Predicted\u00a0\u2193 Actual\u00a0\u2192"), ...labels.map((label) => heading("col", label))),
    ...counts.map((row, i) =>
      html("tr", {}, heading("row", labels[i]), ...row.map((n, j) => html("td", { class: i === j ? "number right" : "number" }, count(n)))),
    ),
  );
}

function showImportance({ metric, scores }) {
  byId("importance-meaning").textContent =
    metric === "usage" ? "The share of the training rows whose classification consults each predictor." : "Each predictor's share of the tests.";
  const used = scores.filter(([, score]) => score > 0);
  for (const [name, score] of used.slice(0, 50)) {
    const bar = html("div", { class: "shares", style: `width:${score}%` });
    byId("importance").append(
      html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, bar), html("td", { class: "number" }, share(score / 100))),
    );
  }
  const [fewer, unused] = [used.length - 50, scores.length - used.length];
  byId("unused").textContent = [fewer > 0 && `${count(fewer)} more are used less.`, unused > 0 && `Not used: ${count(unused)} of ${count(scores.length)} predictors.`]
    .filter(Boolean)
    .join(" ");
}

byId("call").textContent = report.call;
byId("credit").textContent = `Made with pyc50 ${report.version}.`;
showFigures(byId("facts"), report.facts);
if (isTested) showEvaluation(report.evaluation);
setUpModel();
showImportance(report.importance);
