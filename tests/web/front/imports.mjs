/** Lets Node find `page/NAME.js` and `viewer/NAME.js`, as the page's import map does. */

const FOLDERS = { page: "web/front", viewer: "maps/viewer" };

export function resolve(specifier, context, next) {
  const [prefix, name] = specifier.split("/");
  if (!(prefix in FOLDERS)) return next(specifier, context);
  const url = new URL(`../../../civtools/${FOLDERS[prefix]}/${name}`, import.meta.url);
  return { url: url.href, format: "module", shortCircuit: true };
}
