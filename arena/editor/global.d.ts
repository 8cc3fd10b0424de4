// The one name that bundle.js gives to the page's scripts.
declare const Editor: typeof import("./editor.js");
