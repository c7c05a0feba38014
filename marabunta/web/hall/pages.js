/** Long lists, a screenful at a time. The browser lays a list out in columns, and so tells how much fits. */

/**
 * Leave only one page's items in a list of class "paged". Its columns run on past its right edge.
 * @param {Element | null} list @param {number} page from 0, and round again @returns {number} how many pages there are
 */
export function turnTo(list, page) {
  const items = [...(list?.children ?? [])].filter((item) => item instanceof HTMLElement);
  if (!list || !items.length) return 1;
  for (const item of items) item.hidden = false;
  const { left, width } = list.getBoundingClientRect();
  const stride = width + Number.parseFloat(getComputedStyle(list).columnGap) || 1;
  const pages = items.map((item) => Math.floor((item.getClientRects()[0]?.left - left + 1) / stride) || 0);
  const count = Math.max(...pages) + 1;
  for (const [index, item] of items.entries()) item.hidden = pages[index] !== page % count;
  return count;
}
