// Keeps a page current. The server draws it, with all text escaped.

/** The page's own address, with a slash at its end. */
const HERE = location.pathname.replace(/\/?$/, "/");

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Hands each new drawing to `show`, for as long as the page is open.
 * @param {(page: string) => void} show
 * @param {{headers?: Record<string, string>, onGone?: () => void}} options With `onGone`, it ends there once the server no longer knows this address.
 */
async function follow(show, { headers, onGone } = {}) {
  const [notice] = all("#alert");
  let [version, shown] = ["", ""];
  for (;;) {
    try {
      const response = await fetch(`${HERE}now?after=${version}`, { headers, signal: AbortSignal.timeout(20000) });
      const page = await response.text();
      if (response.status === 404 && onGone) {
        notice.textContent = "";
        return onGone();
      }
      if (!response.ok) throw new Error(page);
      if (!version) notice.textContent = "";
      version = response.headers.get("arena-version") ?? "";
      if (page !== shown) show((shown = page));
    } catch {
      notice.textContent = "The arena doesn't answer. This page tries again by itself.";
      version = "";
      await pause(1500);
    }
  }
}
