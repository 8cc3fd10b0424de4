// The secret of this browser's seat at the card table. All its tabs share it, and the address bar never shows it.

const ownSeat = (() => {
  const inAddress = location.pathname.split("/").filter(Boolean).at(-1) ?? "";
  const { invitation = inAddress, seated } = document.body.dataset;

  /** @param {string} name */
  const recall = (name) => {
    try {
      return localStorage.getItem(`${invitation} ${name}`);
    } catch {
      return null;
    }
  };
  /**
   * Returns false if the browser forbids storage, or has no room.
   * @param {string} name
   * @param {string} value
   */
  const keep = (name, value) => {
    try {
      localStorage.setItem(`${invitation} ${name}`, value);
      return true;
    } catch {
      return false;
    }
  };
  const newSecret = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

  // A seat also has an address of its own. Opening it takes that seat, and leads on to the invitation's address.
  const given = inAddress === invitation ? null : inAddress;
  if (given) history.replaceState(null, "", `/${invitation}/`);
  const secret = (seated ? given : null) ?? recall("secret") ?? given ?? newSecret();
  let wasTaken = Boolean(recall("taken"));

  return {
    headers: { "Arena-Seat": secret },
    /** Whether a reload will find it again. A link that leads to no table leaves nothing behind. */
    isKept: "invitation" in document.body.dataset && keep("secret", secret),
    wasTaken: () => wasTaken,
    noteTaken() {
      if (!wasTaken) keep("taken", "yes");
      wasTaken = true;
    },
  };
})();
