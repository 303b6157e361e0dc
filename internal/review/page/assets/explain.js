
for (const name of ["steps", "links", "histories", "lines"]) tables[name] = new Table(data[name]);

function getStep(id) {
  const [value, position, operation, callPosition, expression, name, inputs, reads, calls] = tables.steps.row(id);
  return {
    value: strings[value], operation: strings[operation], expression: strings[expression], name: strings[name],
    position, callPosition, inputs: expandList(inputs), reads: expandList(reads), calls: expandList(calls),
  };
}

const getTextAt = (index) => strings[tables.lines.get(data.output[index], 0)];
const getPathAt = (index) => tables.lines.get(data.output[index], 1);
const getHistoryAt = (index) => tables.lines.get(data.output[index], 2);

const getStepList = (history) => tables.histories.get(history, 0);
// getPositionAt returns the position of a line's last step.
const getPositionAt = (index) => tables.steps.get(tables.cells.get(getStepList(getHistoryAt(index)), 1), 1);
const isSeparator = (index) => getTextAt(index) === "---";

// findResourceAt returns the index of the resource that contains a line, or -1.
function findResourceAt(index) {
  let [low, high] = [0, data.resources.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (data.resources[middle].from <= index) low = middle + 1;
    else high = middle;
  }
  return low > 0 && index < data.resources[low - 1].to ? low - 1 : -1;
}

const getResourceNameAt = (index) => data.resources[findResourceAt(index)]?.name ?? "";

function formatPath(path) {
  const steps = expandList(path).map((step) => strings[step]);
  return steps.map((step, i) => (i === 0 || step.startsWith("[") ? step : `.${step}`)).join("");
}

// findPreviousValue returns the last different value that a line overwrote, if any.
function findPreviousValue(index) {
  const values = expandList(getStepList(getHistoryAt(index))).map((step) => getStep(step).value);
  return values.findLast((value) => value !== "" && value !== values.at(-1));
}

let highlightedFile = -1; // the lines of other files are dimmed

function renderLine(index) {
  if (isSeparator(index)) {
    const name = sanitizeText(getResourceNameAt(index) || "document");
    return createElement("div", "heading", highlightMatches(name, "text"));
  }
  const file = getFile(getPositionAt(index));
  const startsRun = isSeparator(index - 1) || getFile(getPositionAt(index - 1)) !== file;
  const gutter = renderTruncatedName(formatFileName(file), startsRun ? "gutter" : "gutter repeated");
  const row = applyFileColor(createElement("div", "", gutter, renderCode(getTextAt(index))), file);
  const startsValue = getHistoryAt(index - 1) !== getHistoryAt(index) || getPathAt(index - 1) !== getPathAt(index);
  const previous = startsValue && findPreviousValue(index);
  if (previous) row.append(createElement("span", "badge", `was ${sanitizeText(previous)}`));
  row.classList.toggle("dimmed", highlightedFile >= 0 && file !== highlightedFile);
  return row;
}

function renderOperation(step) {
  return createElement("span", "faint", ` ${sanitizeText(step.operation)}`,
    step.callPosition === 0 ? "" : " at ", source.createLink(step.callPosition));
}

function renderLink(id, prefix) {
  const [label, position] = tables.links.row(id);
  return createElement("div", "faint", `${prefix}${sanitizeText(strings[label])} `, source.createLink(position));
}

// renderInputs returns the expression and the inputs of step.
function renderInputs(step) {
  const inputs = step.inputs.map(getStep).map((input) => {
    const name = input.name && input.name + (input.name === "chosen by" ? " " : " = ");
    const value = createElement("code", "", sanitizeText(name + input.value));
    return createElement("div", "input", value, " ", source.createLink(input.position),
      renderOperation(input), ...renderInputs(input));
  });
  return step.expression ? [createElement("code", "expression", sanitizeText(step.expression)), ...inputs] : inputs;
}

function renderStep(step, isOverwritten) {
  const item = createElement("li", isOverwritten ? "overwritten" : "",
    createElement("code", "value", sanitizeText(step.name || step.value || "(removed)")),
    createElement("div", "", source.createLink(step.position), renderOperation(step)),
    ...renderInputs(step),
    ...step.reads.map((read) => renderLink(read, "read by ")));
  if (step.calls.length > 0) {
    const summary = createElement("summary", "faint", "call stack");
    item.append(createElement("details", "", summary, ...step.calls.map((call) => renderLink(call, ""))));
  }
  return applyFileColor(item, getFile(step.position));
}

function showHistory(index) {
  const [stepList, removedList, isTruncated] = tables.histories.row(getHistoryAt(index));
  const steps = expandList(stepList).map(getStep);
  const removed = expandList(removedList).map(getStep);
  const parts = [
    createElement("p", "faint", sanitizeText(getResourceNameAt(index))),
    createElement("h3", "", sanitizeText(formatPath(getPathAt(index)))),
    createElement("ol", "steps", ...steps.map((step) => renderStep(step, step.value !== steps.at(-1).value))),
  ];
  if (isTruncated) {
    parts.push(createElement("p", "faint", "This is only the last step. yisp explain PATH FIELD shows all."));
  }
  if (removed.length > 0) {
    parts.push(createElement("h3", "", "Removed from it"),
      createElement("ol", "steps", ...removed.map((s) => renderStep(s, true))));
  }
  getElement("history").replaceChildren(...parts);
  source.show(getPositionAt(index));
  resources.show(findResourceAt(index));
}

// referencesLine reports whether a step, or one of its inputs, is at line of file.
function referencesLine(id, file, line) {
  const step = getStep(id);
  const isOnLine = getFile(step.position) === file && getLine(step.position) === line;
  return isOnLine || step.inputs.some((input) => referencesLine(input, file, line));
}

const output = new List("output", {
  renderRow: renderLine,
  onSelect: showHistory,
  // The URL fragment identifies the line, so that a link can open the report there.
  onOpen: (index) => location.replace(`#L${index}`),
});

const source = new SourceView((file, line) => {
  const isMatch = (index) =>
    expandList(getStepList(getHistoryAt(index))).some((step) => referencesLine(step, file, line));
  selectNext(output, (index) => !isSeparator(index) && isMatch(index));
});

const resources = new List("resources", {
  renderRow: (index) =>
    createElement("div", "", createElement("span", "name", sanitizeText(data.resources[index].name || "document"))),
  onSelect: (index) => output.select(data.resources[index].from, 0),
  onOpen: () => output.view.focus(),
});

const lineCounts = data.files.map(() => 0);
for (const index of data.output.keys()) {
  if (!isSeparator(index)) lineCounts[getFile(getPositionAt(index))]++;
}
const sourceFiles = [...lineCounts.keys()].filter((file) => file !== 0 && lineCounts[file] > 0);
sourceFiles.sort((a, b) => lineCounts[b] - lineCounts[a]);
const lineCount = lineCounts.reduce((sum, count) => sum + count);

// The first row selects all files.
const files = new List("files", {
  renderRow(index) {
    if (index === 0) return renderCountRow(createElement("span", "name", "All files"), lineCount);
    const file = sourceFiles[index - 1];
    return applyFileColor(renderCountRow(renderTruncatedName(formatFileName(file), "dotted"), lineCounts[file]), file);
  },
  onSelect(index) {
    highlightedFile = sourceFiles[index - 1] ?? -1;
    output.render();
  },
  onOpen: () => selectNext(output, (index) => !isSeparator(index) && getFile(getPositionAt(index)) === highlightedFile),
});

new Search(output, (index) => (isSeparator(index) ? getResourceNameAt(index) : getTextAt(index)));
getElement("summary").textContent = `${formatCount(lineCount, "line")} from ${formatCount(sourceFiles.length, "file")}`;
resources.reset(data.resources.length);
files.reset(1 + sourceFiles.length);
output.reset(data.output.length);
output.select(Number(/^#L(\d+)$/.exec(location.hash)?.[1] ?? 1), 8);
output.view.focus();
