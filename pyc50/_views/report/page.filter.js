// The filter of the table: terms joined by "and", each of which some condition of a row must answer.

const folded = (text) => text.toLowerCase().replace(/[\u2068\u2069]/g, "").trim();
const unquoted = (text) => (/^".*"$/s.test(text) ? text.slice(1, -1).replace(/\\(["\\])/g, "$1") : text.replace(/^`(.*)`$/s, "$1"));
const bare = (text) => unquoted(folded(text));
const isCut = (operator) => operator === "<=" || operator === ">";
const PREDICTORS = new Map(report.predictors.map((name) => [bare(name), name]));
const LONGEST_FIRST = [...PREDICTORS.keys()].sort((a, b) => b.length - a.length);

// A cut as a number that can be compared. It may be a date, a time of day or a duration.
function magnitude(text) {
  const clock = text.match(/^(-?)(\d+):(\d\d)(?::([\d.]+))?$/);
  if (clock) return (clock[1] ? -1 : 1) * (3600 * clock[2] + 60 * clock[3] + Number(clock[4] ?? 0));
  const day = text.match(/^(\d{4}-\d\d-\d\d)(?:[ t](.+))?$/);
  return day ? Date.parse(`${day[1]}T${day[2] ?? "00:00"}Z`) : Number(text);
}

// A term that names a predictor, with an operator and a value if it has them.
function parsed(term) {
  for (const name of LONGEST_FIRST) {
    const written = [`\`${name}\``, name].find((each) => term.startsWith(each));
    const match = written && term.slice(written.length).match(/^\s*(?:(<=?|>=?|==?|!=|(?<=\s)in\b)\s*(.*))?$/s);
    if (match) return { name, sign: match[1], value: match[2] ?? "" };
  }
  return null;
}

// `Age > 30` finds the conditions that keep only such rows, as `Age > 45` does.
function cutTest(sign, value) {
  const [side, limit] = [sign[0] === "<" ? "<=" : ">", magnitude(value)];
  const isWithin = (cut) => (side === ">" ? cut >= limit : sign === "<" ? cut < limit : cut <= limit);
  return ([, operator, [cut]]) => operator === side && (value === "" || isWithin(magnitude(cut)));
}

function levelTest(sign, value) {
  const inner = value.replace(/^\{(.*?)\}?$/s, "$1");
  const pieces = sign === "in" ? (inner.match(/\s*"(?:[^"\\]|\\.)*"|[^,]+/g) ?? []) : [inner].filter(Boolean);
  const lists = (levels) => levels.includes(bare(inner)) || pieces.every((piece) => levels.includes(bare(piece)));
  return ([, operator, levels]) => !isCut(operator) && operator !== "is" && lists(levels) !== (sign === "!=");
}

function testOf(term) {
  if (term.endsWith(" is missing")) return ([own, operator]) => operator === "is" && own === bare(term.slice(0, -11));
  const { name, sign, value } = parsed(term) ?? {};
  if (name === undefined) {
    const begins = (text) => text.startsWith(bare(term));
    return ([own, operator, values]) => begins(own) || own.includes(`(${term})`) || (!isCut(operator) && values.some(begins));
  }
  if (!sign) return ([own]) => own === name || own.includes(`(${name})`);
  const test = "<>".includes(sign[0]) ? cutTest(sign, value) : levelTest(sign, value);
  return (condition) => condition[0] === name && test(condition);
}

// A name or a level may itself hold "and", so the longest run of pieces that finds anything is one term.
function termsOf(query, conditions) {
  const [pieces, terms] = [query.split(/\s+and\s+/), []];
  const isTerm = (text) => PREDICTORS.has(bare(text)) || conditions.some(testOf(text));
  while (pieces.length) {
    let length = pieces.length;
    while (length > 1 && !isTerm(pieces.slice(0, length).join(" and "))) length -= 1;
    terms.push(pieces.splice(0, length).join(" and "));
  }
  return terms;
}

// What a term was taken to mean, or why it finds nothing.
function remarkOn(term, conditions) {
  const { name, sign, value } = parsed(term) ?? {};
  const isFound = conditions.some(testOf(term));
  if (name === undefined) return isFound ? "" : ` No predictor or level that is tested begins with \u201c${term}\u201d.`;
  const [own, shown] = [conditions.filter(([own, operator]) => own === name && operator !== "is"), PREDICTORS.get(name)];
  if (!own.length) return isFound ? "" : ` No condition here tests ${shown}.`;
  if (!isCut(own[0][1])) return isFound ? "" : ` No condition on ${shown} ${sign === "!=" ? "leaves out" : "lists"} that level.`;
  if (isFound) return sign && value ? ` These allow only values of ${shown} ${sign} ${value}.` : "";
  const cuts = [...new Set(own.map(([, operator, [cut]]) => `${operator} ${cut}`))];
  return ` No condition allows only such values. Those on ${shown} are ${cuts.slice(0, 12).join(", ")}${cuts.length > 12 ? ", and more" : ""}.`;
}

function filterFor(query, rows) {
  if (!query) return { matches: () => true, remark: "" };
  for (const row of rows) row.keys ??= row.conditions.map(([name, operator, values]) => [bare(name), operator, values.map(bare)]);
  const conditions = rows.flatMap((row) => row.keys);
  const terms = termsOf(folded(query), conditions);
  const tests = terms.map(testOf);
  return { matches: (row) => tests.every((test) => row.keys.some(test)), remark: terms.map((term) => remarkOn(term, conditions)).join("") };
}
