"use strict";

// createElement returns a new element. Strings among its children become text nodes, never markup.
function createElement(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const ROW_HEIGHT = 22; // as in the style sheet
const MAX_HEIGHT = 8_000_000; // Browsers truncate an element that is much taller.

// List is a virtualized list: only the visible rows are in the document.
// renderRow(index) creates a row. onSelect(index) is called when the user selects a row, and
// onOpen(index) on a click or the Enter key.
class List {
  count = 0;
  selected = -1;
  renderedRange = ""; // the range of rows that is in the document

  constructor(id, { renderRow, onSelect = () => {}, onOpen = () => {} }) {
    Object.assign(this, { id, renderRow, onSelect, onOpen });
    this.rows = createElement("div", "rows");
    this.spacer = createElement("div", "spacer", this.rows);
    this.view = document.getElementById(id);
    this.view.classList.add("list");
    this.view.setAttribute("role", "listbox");
    this.view.tabIndex = 0;
    this.view.append(this.spacer);
    this.view.addEventListener("scroll", () => this.updateViewport());
    this.view.addEventListener("keydown", (event) => this.handleKeyDown(event));
    this.view.addEventListener("click", (event) => this.handleClick(event));
    new ResizeObserver(() => this.updateViewport()).observe(this.view);
  }

  // reset sets the row count and scrolls to the top.
  reset(count) {
    this.count = count;
    this.selected = -1;
    this.spacer.style.height = `${Math.min(count * ROW_HEIGHT, MAX_HEIGHT)}px`;
    this.view.scrollTo(0, 0);
    this.render();
  }

  // scale is the number of row pixels per scrolled pixel.
  get scale() {
    const height = this.view.clientHeight;
    return Math.max(1, (this.count * ROW_HEIGHT - height) / (MAX_HEIGHT - height));
  }

  // render recreates the visible rows.
  render() {
    this.renderedRange = "";
    this.updateViewport();
  }

  // updateViewport keeps the rows while the visible range is unchanged, because a click on a replaced row is lost.
  updateViewport() {
    const scrolled = this.view.scrollTop;
    const offset = scrolled * this.scale;
    const first = Math.floor(offset / ROW_HEIGHT);
    const end = Math.min(this.count, Math.ceil((offset + this.view.clientHeight) / ROW_HEIGHT));
    this.rows.style.top = `${scrolled - (offset - first * ROW_HEIGHT)}px`;
    if (this.renderedRange === `${first}-${end}`) return;
    this.renderedRange = `${first}-${end}`;
    const rows = [];
    for (let index = first; index < end; index++) {
      const row = this.renderRow(index);
      row.classList.add("row");
      row.id = `${this.id}-${index}`;
      row.dataset.index = index;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", index === this.selected);
      row.setAttribute("aria-posinset", index + 1);
      row.setAttribute("aria-setsize", this.count);
      rows.push(row);
    }
    this.rows.replaceChildren(...rows);
    this.view.setAttribute("aria-activedescendant", `${this.id}-${this.selected}`);
  }

  // show selects a row, and scrolls to it if necessary. margin is the number of rows to keep visible above it.
  show(index, margin) {
    this.selected = index;
    const top = index * ROW_HEIGHT;
    const offset = this.view.scrollTop * this.scale;
    const height = this.view.clientHeight;
    const isAbove = top < offset;
    const isBelow = top + ROW_HEIGHT > offset + height;
    if (index >= 0 && (isAbove || isBelow)) {
      const nearest = isAbove ? 0 : height - ROW_HEIGHT;
      const above = margin === undefined ? nearest : Math.min(margin * ROW_HEIGHT, height / 2);
      this.view.scrollTop = (top - above) / this.scale;
    }
    this.render();
  }

  // select is show followed by onSelect.
  select(index, margin) {
    if (this.count === 0) return;
    this.show(Math.max(0, Math.min(this.count - 1, index)), margin);
    this.onSelect(this.selected);
  }

  handleClick(event) {
    const row = event.target.closest(".row");
    // Rendering the rows again would clear a text selection.
    const selection = getSelection();
    if (!row || (!selection.isCollapsed && this.view.contains(selection.anchorNode))) return;
    this.select(Number(row.dataset.index));
    this.onOpen(this.selected);
  }

  handleKeyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const page = Math.floor(this.view.clientHeight / ROW_HEIGHT) - 1;
    const moves = {
      ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity,
    };
    if (Object.hasOwn(moves, event.key)) {
      event.preventDefault();
      this.select(this.selected + moves[event.key]);
    } else if (event.key === "Enter" && this.selected >= 0) {
      this.onOpen(this.selected);
    }
  }
}
