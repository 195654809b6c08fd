// The model's section, which shows one trial as a tree or as a table, a page at a time.

const FIRST_NODES = 40; // A tree opens as deep as shows about so many.
const PAGE = 100; // Lines. With many more, an action would lag.
const MOST_PRINTED = 600; // Of a longer tree or table, only the page that is shown is printed.
const view = { page: 0, lines: PAGE, column: "number", ascending: true };

function conditionText([name, operator, values, band]) {
  return `${name} ${operator} ${operator === "in" ? `{${values.join(", ")}}` : values[0]}${band ? ` (${band})` : ""}`;
}

const pathTo = (node) => (node.parent ? [...pathTo(node.parent), node.condition] : []);
const isFork = (node) => node.end > node.place + 1;

function withShares(part) {
  part.right = part.cover ? 1 - part.errors / part.cover : null;
  part.testRight = part.testCover ? 1 - part.testErrors / part.testCover : null;
}

// A trial is made ready when it is first shown. A tree's nodes come depth first.
function currentTrial() {
  const trial = report.trials[byId("trial").value];
  if (trial.isReady) return trial;
  trial.isReady = true;
  if (isTree) growTree(trial);
  for (const row of trial.rows) {
    withShares(row);
    row.text = row.conditions.map(conditionText).join(" and ") || "All rows";
  }
  return trial;
}

function growTree(trial) {
  const { nodes, rows } = trial;
  const path = [];
  nodes.forEach((node, place) => {
    const errors = node.cover - (node.counts.find(([label]) => label === node.label)?.[1] ?? 0);
    Object.assign(node, { place, end: place + 1, parent: path[node.depth - 1], errors, leaves: 0, testCover: 0, testErrors: 0 });
    path[node.depth] = node;
  });
  trial.isSoft = nodes.some((node) => node.condition?.[3]);
  for (const row of rows) {
    const leaf = Object.assign(nodes[row.number - 1], { leaves: 1, testCover: row.testCover, testErrors: row.testErrors });
    if (trial.isSoft) row.conditions = pathTo(leaf); // Conditions with bands cannot be merged.
  }
  for (const node of nodes.slice(1).reverse()) {
    node.parent.end = Math.max(node.parent.end, node.end);
    for (const sum of ["leaves", "testCover"]) node.parent[sum] += node[sum];
  }
  let depth = 1;
  const within = (limit) => nodes.filter((node) => node.depth <= limit).length;
  while (within(depth) < nodes.length && within(depth + 1) <= FIRST_NODES) depth += 1;
  for (const node of nodes) {
    node.open = node.depth < depth;
    withShares(node);
  }
  trial.current = nodes[0];
}

function pageOf(lines, status) {
  view.page = Math.max(0, Math.min(view.page, Math.ceil(lines.length / view.lines) - 1));
  const start = view.page * view.lines;
  const shown = lines.slice(start, start + view.lines);
  const part = shown.length < lines.length ? ` Lines ${count(start + 1)} to ${count(start + shown.length)} of ${count(lines.length)} are shown.` : "";
  byId("count").textContent = status + part;
  byId("pages").hidden = !part;
  byId("previous").disabled = view.page === 0;
  byId("next").disabled = start + view.lines >= lines.length;
  const rest = lines.length - start - shown.length;
  byId("more").hidden = rest === 0;
  byId("rest").textContent = rest === 1 ? "1 more line follows." : `${count(rest)} more lines follow.`;
  return shown;
}

// The tree.

function nodesInView({ nodes }) {
  const found = [];
  for (let i = 0; i < nodes.length; i = nodes[i].open ? i + 1 : nodes[i].end) found.push(nodes[i]);
  return found;
}

function showTree() {
  const trial = currentTrial();
  const shown = pageOf(nodesInView(trial), `${parts(trial.rows.length)}.`);
  if (!shown.includes(trial.current)) trial.current = shown[0];
  const depths = shown.map((node) => node.depth);
  const [least, most] = [Math.min(...depths), Math.max(...depths)];
  byId("tree").style.setProperty("--span", Math.max(most - least, 1));
  byId("tree").replaceChildren(...shown.map((node) => nodeLine(node, least, most > 9, node === trial.current)));
  byId("path").textContent = trial.current.parent ? `Path: ${pathTo(trial.current).map(conditionText).join(" \u2192 ")}` : "";
}

function nodeLine(node, least, isDeep, isCurrent) {
  const total = node.counts.reduce((sum, [, weight]) => sum + weight, 0);
  let reached = 0;
  const stops = node.counts.map(([label, weight]) => `${colour(label)} 0 ${(100 * (reached += weight)) / total}%`);
  const about = (isDeep ? `level ${node.depth}, ` : "") + (isFork(node) ? parts(node.leaves) : `node ${node.place + 1}`);
  const counts = node.counts.map(([label, weight]) => `${report.classes[label]}: ${count(weight)}`).join(", ");
  const text = node.condition ? conditionText(node.condition) : "All rows";
  const line = html(
    "div",
    { class: "node", role: "treeitem", "aria-level": node.depth + 1, tabindex: isCurrent ? 0 : -1, "data-place": node.place },
    html("span", { class: "condition", style: `--depth:${node.depth - least}` }, text, html("small", {}, about)),
    html("span", { class: "class" }, ...className(node.label)),
    html("span", { class: "shares", title: counts, style: total ? `background:linear-gradient(90deg,${stops})` : "" }),
    html("span", { class: "number" }, count(node.cover)),
    html("span", { class: "number" }, share(node.right)),
  );
  if (isFork(node)) line.setAttribute("aria-expanded", node.open);
  if (isTested) line.append(html("span", { class: "number" }, count(node.testCover)), html("span", { class: "number" }, isFork(node) ? "" : share(node.testRight)));
  return line;
}

function goTo(node) {
  const trial = currentTrial();
  for (let above = node.parent; above; above = above.parent) above.open = true;
  trial.current = node;
  view.page = Math.floor(nodesInView(trial).indexOf(node) / view.lines);
  showModel();
  const line = byId("tree").querySelector('[tabindex="0"]');
  line.style.scrollMarginBottom = `${byId("path").offsetHeight + 8}px`; // The path stays in view, over the lines.
  line.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
}

function toggled(node) {
  node.open = !node.open;
  return node;
}

function press(event) {
  const [node, nodes] = [currentTrial().current, nodesInView(currentTrial())];
  const [place, isOpen] = [nodes.indexOf(node), node.open && isFork(node)];
  const action = {
    ArrowDown: () => nodes[place + 1],
    ArrowUp: () => nodes[place - 1],
    ArrowRight: () => (isOpen ? nodes[place + 1] : toggled(node)),
    ArrowLeft: () => (isOpen ? toggled(node) : node.parent),
    Home: () => nodes[0],
    End: () => nodes.at(-1),
    Enter: () => toggled(node),
    " ": () => toggled(node),
  }[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  goTo(action() ?? node);
}

function openAll(isOpen) {
  for (const node of currentTrial().nodes) node.open = isOpen || node.depth === 0;
  fromTheTop();
}

// The table of rules or leaves. It shares the titles of its figures with the tree.

const SHARED = [["cover", "Training rows", count], ["right", "Training right", share]];
if (isTested) SHARED.push(["testCover", "New rows", count], ["testRight", "New right", share]);
const NAMING = [["number", isTree ? "Node" : "Rule"], ["text", "Conditions"], ["label", "Class"]];
const { columns: COLUMNS, meanings: MEANINGS } = isCard ? cardColumns() : confidenceColumns();

function confidenceColumns() {
  const columns = [...NAMING, ["confidence", "Confidence", share], ["lift", "Lift", ratio], ...SHARED];
  const everyRow = report.trials.flatMap((trial) => trial.rows);
  const hasOwnVotes = !isTree && everyRow.some((row) => Math.abs(row.vote - 1000 * row.confidence) > 1.5);
  const hasAlone = everyRow.some((row) => "alone" in row);
  if (hasOwnVotes) columns.splice(4, 0, ["vote", "Vote", (vote) => figure(vote / 1000)]);
  if (hasAlone) columns.splice(4, 0, ["alone", "Alone", share]);
  if (isTested) columns.push(["testErrors", "New wrong", count]);
  const meanings = [
    isTree ? "The confidence is the probability that the class is given there." : "The confidence is the share of a rule's rows that are of its class, smoothed.",
    hasAlone && "Alone is the probability of that class for a row that no other rule covers.",
    hasOwnVotes && "The vote is the confidence among the rows as the fit weighted them.",
    "The lift is how many times commoner the class is there than among all rows.",
  ];
  return { columns, meanings };
}

function cardColumns() {
  const columns = [...NAMING, ["points", "Points", formatter({ signDisplay: "exceptZero" })], ["cover", "Training rows", count]];
  if (isTested) columns.push(["testCover", "New rows", count], ["testRight", "New in class", share]);
  const meanings = [
    "Rows are those that meet the conditions. A rule's points allow for the other rules, so read them together.",
    isTested && "New in class is the share of its new rows that are of the class shown.",
  ];
  return { columns, meanings };
}

function showScale() {
  const [[title, totals], [meaning, shares]] = report.trials[0].scale;
  const scale = table("From points to probability", [title, ...totals], [[meaning, ...shares.map(numberCell)]]);
  byId("table-view").append(scroller("scale", scale));
}

function cell(row, [name, title, format]) {
  if (format) return html("td", { class: "number", "data-title": title }, format(row[name]));
  if (name === "label") return html("td", { class: "class" }, ...className(row.label));
  if (name === "text") return html("td", { class: "conditions" }, row.text);
  const link = html("a", { href: "#model", title: "Show it in the tree", "data-place": row.number - 1 }, String(row.number));
  return html("td", {}, isTree ? link : String(row.number || "base"));
}

function compared(a, b) {
  const [x, y] = [a[view.column], b[view.column]];
  if (x === null || y === null) return (x === null) - (y === null); // What has no value goes last, either way.
  return ((x > y) - (x < y)) * (view.ascending ? 1 : -1);
}

function showTable() {
  const trial = currentTrial();
  const [query, label] = [byId("filter").value.trim(), byId("class").value];
  const { matches, remark } = filterFor(query, trial.rows);
  const rows = trial.rows.filter((row) => (label === "" || row.label === Number(label)) && matches(row)).sort(compared);
  const limits = [query && `the filter \u201c${query}\u201d`, label && `the class ${report.classes[label]}`].filter(Boolean);
  const isCounted = (row) => row.number > 0; // Base points are no rule.
  const all = parts(trial.rows.filter(isCounted).length);
  const shown = pageOf(rows, (limits.length ? `${count(rows.filter(isCounted).length)} of ${all} match ${limits.join(" and ")}.` : `${all}.`) + remark);
  byId("table").tBodies[0].replaceChildren(...shown.map((row) => html("tr", {}, ...COLUMNS.map((column) => cell(row, column)))));
  COLUMNS.forEach(([name], place) => {
    const heading = byId("table").tHead.rows[0].cells[place];
    if (name === view.column) heading.setAttribute("aria-sort", view.ascending ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  });
}

function sortBy(name) {
  view.ascending = name === view.column ? !view.ascending : ["number", "text", "label"].includes(name);
  view.column = name;
  fromTheTop();
}

// The section as a whole.

const showsTree = () => isTree && byId("view").value === "tree";

function showModel() {
  const [trial, isBoosted] = [currentTrial(), report.trials.length > 1];
  byId("model-title").textContent = { trees: "The tree", rules: "The rules", scorecard: "The scorecard" }[report.kind] + (isBoosted ? ` of trial ${byId("trial").value}` : "");
  byId("about").textContent = [
    isTree && "A row follows the conditions that hold for it, and is divided where it lacks a value.",
    isCard && `${trial.howToUse} A missing value meets only a condition that says so.`,
    report.kind === "rules" && `Every rule that holds for a row votes. If none does, the ${isBoosted ? "trial's vote is for" : "class is"} ${report.classes[trial.otherwise]}.`,
    report.kind === "rules" && isTested && `No rule holds for ${count(trial.uncovered)} of the new rows.`,
    trial.isSoft && "Its cuts are soft: within a band, a row goes partly each way, and the parts are added up.",
    isBoosted && `The model is the vote of ${report.trials.length} trials, each of which weighted the rows in its own way.`,
  ].filter(Boolean).join(" ");
  byId("tree-view").hidden = byId("tree-controls").hidden = byId("key").hidden = byId("keys").hidden = !showsTree();
  byId("table-view").hidden = byId("table-controls").hidden = byId("meanings").hidden = showsTree();
  if (showsTree()) showTree();
  else showTable();
}

function fromTheTop() {
  view.page = 0;
  showModel();
}

function openForPrinting() {
  const lines = showsTree() ? currentTrial().nodes : currentTrial().rows;
  const [before, wereOpen] = [{ ...view }, lines.map((line) => line.open)];
  if (lines.length <= MOST_PRINTED) {
    for (const line of lines) line.open = true;
    view.lines = MOST_PRINTED;
  }
  showModel();
  const restore = () => {
    lines.forEach((line, place) => (line.open = wereOpen[place]));
    Object.assign(view, before);
    showModel();
  };
  addEventListener("afterprint", restore, { once: true });
}

function setUpModel() {
  byId("trial").append(...report.trials.map((_, trial) => new Option(trial, trial)));
  byId("class").append(...report.classes.map((name, label) => new Option(name, label)));
  byId("key").append(...report.classes.slice(0, 40).map((_, label) => html("li", {}, ...className(label))));
  byId("trial-control").hidden = report.trials.length === 1;
  byId("view-control").hidden = !isTree;
  byId("right-note").hidden = isCard;
  if (isCard) showScale();
  byId("model").classList.toggle("tested", isTested);
  byId("table").style.setProperty("--columns", COLUMNS.length - 3);
  byId("meanings").textContent = MEANINGS.filter(Boolean).join(" ");

  const headings = [["", "Condition"], ["", "Class"], ["wide", "Training classes"], ...SHARED.map(([, title]) => ["number", title])];
  byId("tree-head").append(...headings.map(([kind, title]) => html("span", { class: kind }, title)));
  for (const [name, title, format] of COLUMNS) {
    const button = html("button", { type: "button" }, title);
    button.addEventListener("click", () => sortBy(name));
    byId("table").tHead.rows[0].append(html("th", { scope: "col", class: format ? "number" : name }, button, html("span", {}, title)));
  }

  const on = (id, event, action) => byId(id).addEventListener(event, action);
  const nodeAt = (event) => currentTrial().nodes?.[event.target.closest("[data-place]")?.dataset.place];
  for (const id of ["trial", "view", "class"]) on(id, "change", fromTheTop);
  on("filter", "input", fromTheTop);
  on("unfold", "click", () => openAll(true));
  on("fold", "click", () => openAll(false));
  for (const [id, step] of [["previous", -1], ["next", 1], ["further", 1]]) {
    on(id, "click", () => {
      view.page += step;
      showModel();
      if (id === "further") byId("count").scrollIntoView();
    });
  }
  on("tree", "keydown", press);
  on("tree", "click", (event) => nodeAt(event) && getSelection().isCollapsed && goTo(toggled(nodeAt(event))));
  on("table", "click", (event) => {
    if (!nodeAt(event)) return;
    event.preventDefault();
    byId("view").value = "tree";
    goTo(nodeAt(event));
  });
  addEventListener("beforeprint", openForPrinting);
  addEventListener("pageshow", () => setTimeout(showModel)); // After Back, the browser may put the controls as they were.
  showModel();
}

setUpModel();
