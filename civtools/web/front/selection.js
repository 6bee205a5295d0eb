/** Selecting the rows of a table. */

/**
 * Give a selection with one row set or cleared. With an `anchor`, so are all from that to the row.
 * @param {string[]} chosen
 * @param {string[]} keys Those of all rows, in their order.
 * @param {{key: string, isOn: boolean, anchor?: string}} click
 */
export function afterClick(chosen, keys, { key, isOn, anchor = key }) {
  const ends = [keys.includes(anchor) ? anchor : key, key].map((each) => keys.indexOf(each));
  const touched = new Set(keys.slice(Math.min(...ends), Math.max(...ends) + 1));
  const before = new Set(chosen);
  return keys.filter((each) => (touched.has(each) ? isOn : before.has(each)));
}
