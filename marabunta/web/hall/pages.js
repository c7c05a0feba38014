/** Long lists, a screenful at a time. The browser lays a list out in columns, and so tells how much fits. */

/** Measuring costs a layout, so it is kept until the list or its room changes.
 * @type {WeakMap<Element, {room: string, pages: number[]}>} by the list's first item */
const measured = new WeakMap();

/** The page of each item. @param {Element} list @param {HTMLElement[]} items */
function measure(list, items) {
  for (const item of items) item.hidden = false;
  const { left, width } = list.getBoundingClientRect();
  const stride = width + Number.parseFloat(getComputedStyle(list).columnGap) || 1;
  return items.map((item) => Math.floor((item.getClientRects()[0]?.left - left + 1) / stride) || 0);
}

/**
 * Leave only one page's items in a list of class "paged". Its columns run on past its right edge.
 * @param {Element | null} list @param {number} page from 0, and round again @returns {number} how many pages there are
 */
export function turnTo(list, page) {
  const items = [...(list?.children ?? [])].filter((item) => item instanceof HTMLElement);
  if (!list || !items.length) return 1;
  const { clientWidth, clientHeight } = list.parentElement ?? list;
  const room = `${clientWidth}×${clientHeight}`;
  const known = measured.get(items[0]);
  const pages = known?.room === room ? known.pages : measure(list, items);
  measured.set(items[0], { room, pages });
  const count = Math.max(...pages) + 1;
  for (const [index, item] of items.entries()) item.toggleAttribute("hidden", pages[index] !== page % count);
  return count;
}
