const ESCAPE = '\u001b';
const SEQUENCES = new RegExp(
  `${ESCAPE}(?:\\[[0-?]*[ -/]*[@-~]|\\][^\\u0007${ESCAPE}\\n]*(?:\\u0007|${ESCAPE}\\\\))`,
  'g',
);
/** C0 and C1 controls, line separators, the marks that reorder text, and the tags that can hide it. */
const CONTROLS = /[^ -~\u00a0-\u061b\u061d-\u200d\u2010-\u2027\u202f-\u2065\u206a-\uffff]|\udb40[\udc00-\udc7f]/g;

/** Makes text from a file safe for a terminal, a clipboard or a command line. Each control becomes a space. */
export const withoutControls = (text: string): string => text.replace(SEQUENCES, '').replace(CONTROLS, ' ');

/** The openings of well-known keys. Labels end up in reports that people paste, and in the terminal's title. */
const KEYS =
  /\b(sk-(?=[\w-]{0,99}[A-Z]|[a-z\d]{24})|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|A[KS]IA|AIza|(?:npm|hf)_(?=[A-Za-z\d]{30})|eyJ)[\w-]{16,}(?:\.[\w-]{16,})*/g;

const LABEL_LENGTH = 160;

/** One short, safe line. */
export function toLabel(text: string, length = LABEL_LENGTH): string {
  const line = withoutControls(text.slice(0, length * 2))
    .replace(KEYS, '$1…')
    .replace(/ {2,}/g, ' ')

    .trim();
  const isCut = line.length > length || text.length > length * 2;
  // Copied, because a slice would keep the whole of a large text in memory.
  return Buffer.from(isCut ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line).toString();
}

const PLAIN_ID = /^[!-~]{1,160}$/;

/** Ids are nearly always safe as they are, and there is one in every record. */
export const toId = (text: string): string => (PLAIN_ID.test(text) ? text : toLabel(text));

/** A path as it is shown: safe, and from ~ where it can be. */
export const homeRelative = (path: string, home: string): string =>
  withoutControls(
    home.length > 1 && path.startsWith(home) && /^$|[\\/]/.test(path.charAt(home.length))
      ? `~${path.slice(home.length)}`
      : path,
  );

export const expandHome = (path: string, home: string): string => path.replace(/^~(?=$|[\\/])/, () => home);

/** Paths inside the project are shown from its root. */
export function shortPath(path: string, cwd: string): string {
  return cwd && path.startsWith(cwd) && /[\\/]/.test(path.charAt(cwd.length)) ? path.slice(cwd.length + 1) : path;
}

/** As `homeRelative`, but from the working folder where it lies in it. */
export const nearPath = (path: string, cwd: string, home: string): string => homeRelative(shortPath(path, cwd), home);

export const projectName = (folder: string | null): string => folder?.split(/[\\/]/).findLast(Boolean) ?? '';

/** One word for a POSIX shell, which the clients use on Windows too. */
export const shellWord = (word: string): string =>
  /^[\w/.:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** An id that opens with a time needs more of its length to be unique. */
export const shortId = (id: string): string => id.slice(0, /^(ses_|[\da-f]{8}-[\da-f]{4}-7)/.test(id) ? 13 : 8);
