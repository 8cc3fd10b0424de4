// The secret of this browser's seat at the card table. All its tabs share it, and the address bar never shows it.

const ownSeat = (() => {
  const inAddress = location.pathname.split("/").filter(Boolean).at(-1) ?? "";
  const { invitation = inAddress, seated } = document.body.dataset;

  const [secretKey, takenKey] = [`${invitation} secret`, `${invitation} taken`];
  const newSecret = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

  // A seat also has an address of its own. Opening it takes that seat, and leads on to the invitation's address.
  const given = inAddress === invitation ? null : inAddress;
  if (given) history.replaceState(null, "", `/${invitation}/`);
  const secret = (seated ? given : null) ?? recall(secretKey) ?? given ?? newSecret();
  let wasTaken = Boolean(recall(takenKey));

  return {
    headers: { "Arena-Seat": secret },
    /** Whether a reload will find it again. A link that leads to no table leaves nothing behind. */
    isKept: "invitation" in document.body.dataset && remember(secretKey, secret),
    wasTaken: () => wasTaken,
    noteTaken() {
      if (!wasTaken) remember(takenKey, "yes");
      wasTaken = true;
    },
  };
})();
