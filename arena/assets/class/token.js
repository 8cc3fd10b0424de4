// Where the token of a personal link is kept. Computers in a lab are shared, so nothing outlives the tab.

/** One host may serve several classes under different paths, and they share its storage. */
const STORAGE_PREFIX = new URL(".", location.href).pathname;

/** @param {string} name */
function stored(name) {
  try {
    return sessionStorage.getItem(STORAGE_PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * Returns false if the browser forbids storage, or has no room.
 * @param {string} name
 * @param {string | null} value Null removes it.
 */
function store(name, value) {
  try {
    if (value === null) sessionStorage.removeItem(STORAGE_PREFIX + name);
    else sessionStorage.setItem(STORAGE_PREFIX + name, value);
    return true;
  } catch {
    return false;
  }
}

/** The token in the address, if it has one. A mail program may have added a full stop or a bracket to the link. */
function tokenInAddress() {
  const fragment = location.hash.slice(1);
  return fragment && !document.getElementById(fragment) ? (fragment.match(/^[0-9a-f]{32,}/)?.[0] ?? fragment) : null;
}
