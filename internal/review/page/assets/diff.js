
const CLASS_BY_SIGN = { "+": "added", "-": "removed" };
const STATE_LABELS = { created: "new", deleted: "deleted", mended: "builds again", broken: "fails" };

tables.changes = new Table(data.changes);

// A change may occur in many resources of many entry points.
const changes = tables.changes.map((id) => {
  const [path, kind, lines, oldPosition, newPosition, cause] = tables.changes.row(id);
  return { path: strings[path], kind: strings[kind], lines, oldPosition, newPosition, cause, occurrences: [] };
});
const entries = data.entries.map(({ name, state, occurrences, destroyed }) => {
  const entry = { name, state, destroyed: destroyed.map((id) => strings[id]) };
  entry.occurrences = occurrences.map(([resource, change]) =>
    ({ entry, resource: strings[resource], change: changes[change] }));
  return entry;
});
const occurrences = entries.flatMap((entry) => entry.occurrences);
for (const occurrence of occurrences) occurrence.change.occurrences.push(occurrence);

// groupBy groups items by key, in order of first occurrence.
function groupBy(all, getKey) {
  const groups = new Map();
  for (const item of all) {
    const key = getKey(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const listDistinct = (all, getKey) => [...new Set(all.map(getKey))];

// truncateNames returns the first maxCount names, followed by a count of the rest.
function truncateNames(names, maxCount) {
  const rest = names.length - maxCount;
  return rest > 0 ? [...names.slice(0, maxCount), `and ${rest.toLocaleString("en")} more`] : names;
}

const listResources = (subset) => listDistinct(subset, (occurrence) => occurrence.resource).filter(Boolean);
const listEntryNames = (subset) => listDistinct(subset, (occurrence) => occurrence.entry.name);

// Each row has a class and a text, and most have the change that they belong to.
let rows = [];

const notices = data.notices ?? [];

function addNotices() {
  for (const { title, lines } of notices) {
    rows.push({ className: "heading removed", text: title });
    for (const text of lines) rows.push({ className: "", sign: "", text });
    rows.push({ className: "", text: "" });
  }
}

function addDestroyed(shownEntries) {
  for (const entry of shownEntries.filter((entry) => entry.destroyed.length > 0)) {
    rows.push({ className: "heading removed", text: `Applying ${entry.name} would destroy` });
    for (const text of entry.destroyed) rows.push({ className: "removed", sign: "", text });
    rows.push({ className: "", text: "" });
  }
}

// addChanges adds each change once, under a heading that names its resources.
function addChanges(shownOccurrences, showsEntryNames) {
  let lastHeading;
  for (const [change, group] of groupBy(shownOccurrences, (occurrence) => occurrence.change)) {
    const text = truncateNames(listResources(group), 1).join(" ") || "document";
    const badges = showsEntryNames ? truncateNames(listEntryNames(group), 2) : [];
    const heading = JSON.stringify([listResources(group), showsEntryNames && listEntryNames(group)]);
    if (heading !== lastHeading) {
      if (lastHeading !== undefined) rows.push({ className: "", text: "" });
      rows.push({ className: "heading", text, badges, change });
    }
    lastHeading = heading;
    const field = change.path + (change.kind === "reordered" ? " (reordered)" : "");
    rows.push({ className: "field", text: field || `${change.kind} as a whole`, change });
    for (const line of expandList(change.lines).map((id) => strings[id])) {
      rows.push({ className: CLASS_BY_SIGN[line[0]] ?? "faint", sign: line[0], text: line.slice(1), change });
    }
  }
}

// showChanges lists shownOccurrences, below the destroyed resources of shownEntries.
function showChanges(heading, shownOccurrences, shownEntries) {
  rows = [];
  if (shownEntries === entries) addNotices();
  addDestroyed(shownEntries);
  addChanges(shownOccurrences, entries.length > 1 && shownEntries.length !== 1);
  if (rows.length === 0) rows.push({ className: "faint", text: "No changes." });
  getElement("heading").textContent = sanitizeText(heading);
  output.reset(rows.length);
  output.select(Math.max(0, rows.findIndex((row) => row.className === "field")));
  search.updateMatches();
}

function renderChangeRow(index) {
  const { className, sign, text, badges = [], change } = rows[index];
  const row = createElement("div", className);
  if (sign === undefined) row.append(highlightMatches(sanitizeText(text), "text"));
  else row.append(createElement("span", "sign", sign), renderCode(text));
  row.append(...badges.map((name) => highlightMatches(sanitizeText(name), "badge")));
  if (className === "field" && change.cause !== 0) {
    row.append(applyFileColor(createElement("span", "cause", formatPosition(change.cause)), getFile(change.cause)));
  }
  row.classList.toggle("current", change !== undefined && change === rows[output.selected]?.change);
  return row;
}

function showChange(index) {
  const change = rows[index].change;
  if (!change) return getElement("history").replaceChildren();
  const details = createElement("dl", "change-details");
  const add = (name, ...parts) => details.append(createElement("dt", "", name), createElement("dd", "", ...parts));
  const positions = { "Caused by": change.cause, Before: change.oldPosition, After: change.newPosition };
  for (const [name, position] of Object.entries(positions)) {
    if (position !== 0) add(name, source.createLink(position));
  }
  const renderNames = (names) => truncateNames(names, 200).map((name) => createElement("div", "", sanitizeText(name)));
  const [names, resources] = [listEntryNames(change.occurrences), listResources(change.occurrences)];
  add(formatCount(names.length, "entry", "entries"), ...renderNames(names));
  if (resources.length > 0) add("In", ...renderNames(resources));
  const title = createElement("h3", "", sanitizeText(change.path || resources[0] || "document"));
  getElement("history").replaceChildren(title, createElement("p", "faint", change.kind), details);
  source.show(change.cause || change.newPosition || change.oldPosition);
}

const output = new List("output", { renderRow: renderChangeRow, onSelect: showChange });

const source = new SourceView((file, line) => {
  const isOnLine = (position) => getFile(position) === file && getLine(position) === line;
  const isMatch = ({ className, change }) =>
    className === "field" && [change.cause, change.oldPosition, change.newPosition].some(isOnLine);
  selectNext(output, (index) => isMatch(rows[index]));
});

// The first row selects all entry points.
const entryList = new List("entries", {
  renderRow(index) {
    if (index === 0) return renderCountRow(createElement("span", "name", "All entries"), occurrences.length);
    const entry = entries[index - 1];
    const row = renderCountRow(renderTruncatedName(sanitizeText(entry.name)), entry.occurrences.length);
    if (STATE_LABELS[entry.state]) row.firstChild.after(createElement("span", "badge", STATE_LABELS[entry.state]));
    return row;
  },
  onSelect(index) {
    causeList.show(-1);
    const entry = entries[index - 1];
    if (entry) showChanges(`Changes to ${entry.name}`, entry.occurrences, [entry]);
    else showChanges("All changes, each shown once", occurrences, entries);
  },
});

const causes = [...groupBy(occurrences, ({ change }) => change.cause)].filter(([position]) => position !== 0);
causes.sort((a, b) => b[1].length - a[1].length);

const causeList = new List("causes", {
  renderRow(index) {
    const [position, caused] = causes[index];
    const row = renderCountRow(renderTruncatedName(formatPosition(position)), caused.length);
    return applyFileColor(row, getFile(position));
  },
  onSelect(index) {
    entryList.show(-1);
    const [position, caused] = causes[index];
    showChanges(`Caused by ${formatPosition(position)}`, caused, []);
  },
});

// A field row also matches the entry points and resources that its heading omits.
const search = new Search(output, (index) => {
  const { className, text, change } = rows[index];
  if (className !== "field" || (entries.length === 1 && change.occurrences.length === 1)) return text;
  return [text, ...listEntryNames(change.occurrences), ...listResources(change.occurrences).slice(1)].join("\n");
});

const kinds = groupBy(occurrences, ({ change }) => (change.kind === "reordered" ? "changed" : change.kind));
const counts = ["added", "changed", "removed"].map((kind) => formatCount(kinds.get(kind)?.length ?? 0, kind, kind));
const entrySummary = data.compared > 1 ? `${entries.length} of ${data.compared} entries differ: ` : "";
const summary = [entrySummary + counts.join(", "), ...truncateNames(notices.map(({ title }) => title), 2)].join("; ");
const isEmpty = occurrences.length + entries.length + notices.length === 0;
getElement("summary").textContent = isEmpty ? "No changes" : sanitizeText(summary);
entryList.reset(1 + entries.length);
causeList.reset(causes.length);
entryList.select(0);
output.view.focus();
