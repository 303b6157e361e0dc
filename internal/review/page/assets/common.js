
const getElement = (id) => document.getElementById(id);
const data = JSON.parse(getElement("data").textContent);
const strings = data.strings;

// Table decodes rows of numbers, each delta-encoded against the previous row.
class Table {
  constructor({ width, deltas }) {
    this.width = width;
    this.numbers = Int32Array.from(deltas);
    for (let i = width; i < this.numbers.length; i++) this.numbers[i] += this.numbers[i - width];
  }

  get(id, column) {
    return this.numbers[id * this.width + column];
  }

  row(id) {
    return this.numbers.subarray(id * this.width, (id + 1) * this.width);
  }

  // map returns the result of callback for each row id.
  map(callback) {
    return Array.from({ length: this.numbers.length / this.width }, (_, id) => callback(id));
  }
}

const tables = { cells: new Table(data.cells), positions: new Table(data.positions) };

// expandList returns the items of a list, which is stored as its prefix and its last item.
function expandList(list) {
  const found = [];
  for (; list !== 0; list = tables.cells.get(list, 0)) found.push(tables.cells.get(list, 1));
  return found.reverse();
}

function formatCount(number, singular, plural = `${singular}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? singular : plural}`;
}

// sanitizeText truncates text, and escapes invisible and bidirectional control characters.
function sanitizeText(text) {
  const MAX_LENGTH = 5000;
  const truncated = text.length > MAX_LENGTH
    ? `${text.slice(0, MAX_LENGTH)}… (${formatCount(text.length, "character")})`
    : text;
  const escapeChar = (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return truncated.replace(/[\0-\x08\n-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069]/g, escapeChar);
}

let searchTerm = ""; // in lower case

// highlightMatches returns a span of text in which each occurrence of searchTerm is marked.
function highlightMatches(text, className = "") {
  const span = createElement("span", className);
  const lower = text.toLowerCase();
  let from = 0;
  for (let start; searchTerm && (start = lower.indexOf(searchTerm, from)) >= 0; from = start + searchTerm.length) {
    span.append(text.slice(from, start), createElement("mark", "", text.slice(start, start + searchTerm.length)));
  }
  span.append(text.slice(from));
  return span;
}

// renderCode returns a line with its key highlighted. A match may span the colon, so a matching line is not split.
function renderCode(line) {
  const text = sanitizeText(line);
  if (searchTerm && text.toLowerCase().includes(searchTerm)) return highlightMatches(text, "text");
  if (/^\s*#/.test(text)) return createElement("span", "text faint", text);
  const key = /^[\s-]*[\w./"<-]+:(?= |$)/.exec(text.slice(0, 200))?.[0] ?? "";
  return createElement("span", "text", createElement("span", "key", key), text.slice(key.length));
}

// applyFileColor sets the color of node to that of file. Golden-angle steps keep any few hues far apart.
function applyFileColor(node, file) {
  node.style.setProperty("--hue", (255 + (file - 1) * 137.5) % 360);
  node.classList.add(file === 0 ? "untinted" : "tinted");
  return node;
}

const getFile = (position) => tables.positions.get(position, 0);
const getLine = (position) => tables.positions.get(position, 1);

// commonDir is the directory prefix that all file names share, which is omitted to save space.
const commonDir = (() => {
  const paths = data.files.map((file) => file.name).filter((name) => name.includes("/"));
  let shared = paths[0] ?? "";
  for (const path of paths) {
    while (!path.startsWith(shared)) shared = shared.slice(0, -1);
  }
  const isShared = data.files.every((file) => !file.excerpts || file.name.startsWith(shared));
  return isShared ? shared.slice(0, shared.lastIndexOf("/") + 1) : "";
})();

function formatFileName(file) {
  const name = data.files[file].name;
  return sanitizeText(name.startsWith(commonDir) ? name.slice(commonDir.length) : name);
}

function formatPosition(position) {
  return formatFileName(getFile(position)) + (getLine(position) > 0 ? `:${getLine(position)}` : "");
}

// renderTruncatedName returns a span that is truncated at its start if it overflows.
function renderTruncatedName(name, className = "") {
  const node = createElement("span", `truncate-start ${className}`, createElement("bdi", "", name));
  node.title = name;
  return node;
}

// SourceView shows the excerpts of one file. onOpen(file, line) is called when the user opens a line.
class SourceView {
  file = 0;
  lines = [];

  constructor(onOpen) {
    this.list = new List("source", {
      renderRow: (index) => {
        const { number, text } = this.lines[index];
        const label = createElement("span", "number", number ? String(number) : "…");
        return createElement("div", "", label, renderCode(text));
      },
      onOpen: (index) => this.lines[index].number && onOpen(this.file, this.lines[index].number),
    });
    this.menu = getElement("file");
    const files = [...data.files.keys()].slice(1).sort((a, b) => formatFileName(a).localeCompare(formatFileName(b)));
    for (const file of files) this.menu.add(new Option(formatFileName(file), file));
    this.menu.addEventListener("change", () => this.showFile(Number(this.menu.value)));
  }

  showFile(file) {
    const { excerpts = [], omissionReason } = data.files[file];
    this.file = file;
    this.lines = excerpts.flatMap(({ firstLine, text }) => {
      const gap = firstLine > 1 ? [{ number: 0, text: "" }] : [];
      return gap.concat(text.split("\n").map((line, index) => ({ number: firstLine + index, text: line })));
    });
    this.menu.value = file;
    getElement("omission-reason").hidden = !omissionReason;
    getElement("omission-reason").textContent = omissionReason ?? "";
    this.list.view.classList.remove("tinted", "untinted");
    applyFileColor(this.list.view, file);
    this.list.reset(this.lines.length);
  }

  show(position) {
    if (getFile(position) !== this.file || position === 0) this.showFile(getFile(position));
    this.list.show(this.lines.findIndex((line) => line.number > 0 && line.number === getLine(position)), 6);
  }

  // createLink returns a button that shows position.
  createLink(position) {
    if (position === 0) return "";
    const button = applyFileColor(createElement("button", "position", formatPosition(position)), getFile(position));
    button.addEventListener("click", () => this.show(position));
    return button;
  }
}

// Search iterates over the rows of list that contain searchTerm. getText(index) returns the text of a row.
class Search {
  matches = [];

  constructor(list, getText) {
    Object.assign(this, { list, getText });
    const box = getElement("search");
    box.addEventListener("input", () => {
      searchTerm = box.value.toLowerCase();
      this.updateMatches();
      this.advance(0);
    });
    box.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.advance(event.shiftKey ? -1 : 1);
      if (event.key === "Escape") {
        event.preventDefault();
        list.view.focus();
      }
    });
    document.addEventListener("keydown", (event) => {
      if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "/") {
        event.preventDefault();
        box.focus();
        box.select();
      }
      if (event.key === "n") this.advance(1);
      if (event.key === "N") this.advance(-1);
    });
  }

  updateMatches() {
    this.matches = [];
    for (let index = 0; searchTerm && index < this.list.count; index++) {
      if (this.getText(index).toLowerCase().includes(searchTerm)) this.matches.push(index);
    }
    getElement("found").textContent = searchTerm ? formatCount(this.matches.length, "match", "matches") : "";
    this.list.render();
  }

  // advance selects the next match (1), the previous one (-1), or the first at or after the selected row (0).
  advance(direction) {
    const count = this.matches.length;
    if (count === 0) return;
    const from = this.list.selected + direction;
    const matchIndex = direction < 0
      ? (this.matches.findLastIndex((index) => index <= from) + count) % count
      : Math.max(0, this.matches.findIndex((index) => index >= from));
    getElement("found").textContent = `${(matchIndex + 1).toLocaleString("en")} of ${count.toLocaleString("en")}`;
    this.list.select(this.matches[matchIndex], 8);
  }
}

// selectNext selects the next row that isMatch accepts, wrapping around at the end.
function selectNext(list, isMatch) {
  for (let offset = 1; offset <= list.count; offset++) {
    const index = (list.selected + offset) % list.count;
    if (isMatch(index)) return list.select(index, 8);
  }
}

// renderCountRow returns a sidebar row with a name and a right-aligned number.
const renderCountRow = (name, number) =>
  createElement("div", "", name, createElement("span", "count", number.toLocaleString("en")));

getElement("title").textContent = sanitizeText(data.title);
document.title = `${data.title} · yisp`;
