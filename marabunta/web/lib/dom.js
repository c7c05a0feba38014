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
/** The timer of each rebuild that waits for a click to end. @type {WeakMap<Element, number>} */
const postponed = new WeakMap();
const POSTPONE_MS = 50;

/** @param {Element} control */
const identity = (control) => control.getAttribute("aria-label") ?? control.textContent;

/**
 * Rebuild an element only if `data` changed, and keep the keyboard on the control that had it.
 * @param {Element} element @param {unknown} data @param {() => Child} build
 */
export function refresh(element, data, build) {
  const state = JSON.stringify(data);
  clearTimeout(postponed.get(element));
  if (shown.has(element) && shown.get(element) === state) return;
  // A control that is replaced between the press and the release gets no click.
  if (element.querySelector(":is(button, a):active")) {
    postponed.set(element, setTimeout(refresh, POSTPONE_MS, element, data, build));
    return;
  }
  shown.set(element, state);
  const focused = element.contains(document.activeElement) && document.activeElement;
  fill(element, build());
  if (!focused) return;
  const twin = [...element.querySelectorAll(focused.tagName)].find((other) => identity(other) === identity(focused));
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

const DOUBLE_CLICK_MS = 400;
const DOUBLE_CLICK_PIXELS = 6;

/** The first click of two may change the page. The second must not work a control that has since come under it. */
export function guardDoubleClicks() {
  let last = { name: /** @type {string | null} */ (null), x: 0, y: 0, at: -Infinity };
  /** @param {MouseEvent} event */
  function check(event) {
    const control = /** @type {Element} */ (event.target).closest("button, a");
    if (!control || !event.detail) return;
    const { clientX: x, clientY: y, timeStamp: at } = event;
    // Not every touch screen counts its taps in `detail`.
    const again = Math.hypot(x - last.x, y - last.y) < DOUBLE_CLICK_PIXELS && at - last.at < DOUBLE_CLICK_MS;
    if ((again || event.detail > 1) && identity(control) !== last.name) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { name: identity(control), x, y, at };
  }
  document.addEventListener("click", check, { capture: true });
}

/** @param {Element} focused @param {string} key */
function needsKey(focused, key) {
  if (focused.closest("input:not([type=checkbox], [type=range]), textarea, dialog")) return true;
  // Up and down are enough for a menu, which keeps the focus long after its use.
  if (focused.closest("select")) return key !== "arrowleft" && key !== "arrowright";
  return (key === " " || key === "enter") && Boolean(focused.closest("button, a, summary, [type=checkbox]"));
}

/**
 * Shortcuts, for as long as `signal` lasts. Keys that a focused control needs stay its own.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions by what the key types, in lower case, or by its
 *   place on any keyboard, such as "KeyW"
 * @param {AbortSignal} signal
 */
export function shortcuts(actions, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const key = event.key.toLowerCase();
    const name = [event.code, key].find((each) => Object.hasOwn(actions, each));
    if (!name || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (needsKey(/** @type {Element} */ (event.target), key)) return;
    event.preventDefault();
    actions[name](event);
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
