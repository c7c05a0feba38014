/** Building and refreshing elements. Strings only ever become text nodes, so no name can be markup. */

/** Whether the main pointer is a finger, so that there is likely no keyboard. */
export const BY_TOUCH = matchMedia("(pointer: coarse)").matches;

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

/** @template {Element} E @param {E} element @param {(Attributes | Child)[]} content */
function furnish(element, content) {
  for (const item of content) {
    if (item?.constructor !== Object) {
      element.append(...nodes(/** @type {Child} */ (item)));
      continue;
    }
    for (const [name, value] of Object.entries(item)) {
      if (typeof value === "function") element.addEventListener(name.slice(2), value);
      else if (value === false || value === null || value === undefined) continue;
      // The Content-Security-Policy forbids style attributes, but not the style object.
      else if (name.startsWith("--") && "style" in element) setVariable(element, name, value);
      else element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return element;
}

/** @param {Element} element @param {string} name @param {string | number} value */
export function setVariable(element, name, value) {
  /** @type {HTMLElement} */ (element).style.setProperty(name, String(value));
}

/**
 * An element from "tag.class.class". Objects give attributes, `on…` listeners and `--…` style variables.
 * @template {string} S @param {S} selector @param {(Attributes | Child)[]} content
 */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = furnish(document.createElement(tag), content);
  if (classes.length) element.classList.add(...classes);
  return /** @type {ElementOf<S>} */ (element);
}

/** @param {string} tag @param {(Attributes | Child)[]} content */
export function svg(tag, ...content) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), content);
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/** @param {Element} control */
const identity = (control) => control.getAttribute("aria-label") ?? control.textContent;

/**
 * Rebuild an element only if `data` changed, and keep the keyboard on the control that had it.
 * @param {Element} element @param {unknown} data @param {() => Child} build
 */
export function refresh(element, data, build) {
  const state = JSON.stringify(data);
  if (shown.has(element) && shown.get(element) === state) return;
  shown.set(element, state);
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, build());
  if (!focused) return;
  const twin = [...element.querySelectorAll(focused.tagName)].find((other) => identity(other) === identity(focused));
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/**
 * Shortcuts by lower-case key name, for as long as `signal` lasts. Keys that a focused control needs stay its own.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions @param {AbortSignal} signal
 */
export function shortcuts(actions, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const key = event.key.toLowerCase();
    const target = /** @type {Element} */ (event.target);
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("input:not([type=checkbox], [type=range]), select, textarea, dialog")) return;
    if ((key === " " || key === "enter") && target.closest("button, a, summary, [type=checkbox]")) return;
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key](event);
  }
  document.addEventListener("keydown", press, { signal });
}

/** Run `task` now, then at an interval for as long as `signal` lasts.
 * @param {number} ms @param {AbortSignal} signal @param {() => unknown} task */
export function every(ms, signal, task) {
  if (signal.aborted) return;
  const timer = setInterval(task, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
  task();
}
